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
    storeys,
    mapping,
    memory,
    exporting,
    viewing,
)


def install(shell: Shell) -> None:
    for feature in FEATURES:
        before = shell.toolbar.actions()
        feature.install(shell)
        if before and (added := shell.toolbar.actions()[len(before) :]):
            shell.toolbar.insertSeparator(added[0])
        for menu in shell.menus.values():
            menu.addSeparator()  # a menu shows a run of these as one
