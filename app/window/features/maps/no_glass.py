"""Says why a map of the view out may be blank."""

from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label
from sightwalk.core.isovist.view_out import NO_GLASS, lacks_glass


def install(shell: Shell) -> None:
    maps = shell.workspace.shared(Maps)
    panel = shell.add_panel("right", "", label(NO_GLASS, "muted", wrap=True), page="Map")

    def show() -> None:
        shown = maps.shown if shell.page == "Map" else None
        panel.setVisible(bool(shown and lacks_glass(shown.building, shown.cells.layers)))

    follow(show, maps, shell.pages.currentChanged)
