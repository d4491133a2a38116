"""Each feature is a module with `install(shell)`. Their order is that of the menus and panels."""

from sightwalk.app.window.features import (
    drawing,
    exporting,
    history,
    importing,
    mapping,
    memory,
    opening,
    path,
    playback,
    storeys,
    viewing,
    waypoints,
)
from sightwalk.app.window.shell import Shell

FEATURES = (
    opening,
    history,
    importing,
    drawing,
    waypoints,
    path,
    playback,
    mapping,
    memory,
    storeys,
    exporting,
    viewing,
)


def install(shell: Shell) -> None:
    for feature in FEATURES:
        feature.install(shell)
        shell.toolbar.addSeparator()  # Qt shows a run of these as one
        for menu in shell.menus.values():
            menu.addSeparator()
