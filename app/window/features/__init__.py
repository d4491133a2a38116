"""Each feature is a module with `install(shell)`. Their order is that of the menus and panels."""

from sightwalk.app.window.features import (
    agent,
    cutaway,
    drawing,
    exporting,
    first_person,
    history,
    importing,
    learning,
    mapping,
    maze_editing,
    maze_opening,
    memory,
    mind,
    opening,
    path,
    people,
    playback,
    pointing,
    storeys,
    studies,
    styling,
    subject,
    trail,
    viewing,
    walk_list,
    waypoints,
    what_if,
)
from sightwalk.app.window.shell import Shell

FEATURES = (
    opening,
    studies,
    maze_opening,
    history,
    importing,
    drawing,
    pointing,
    waypoints,
    walk_list,
    what_if,
    maze_editing,
    path,
    trail,
    playback,
    first_person,
    cutaway,
    mind,
    learning,
    storeys,
    mapping,
    styling,
    memory,
    exporting,
    agent,
    people,
    subject,
    viewing,
)


def install(shell: Shell) -> None:
    for feature in FEATURES:
        before = shell.toolbar.actions()
        feature.install(shell)
        if before and (added := shell.toolbar.actions()[len(before) :]):
            separator = shell.toolbar.insertSeparator(added[0])
            separator.setVisible(added[0].isVisible())
            added[0].visibleChanged.connect(
                lambda line=separator, first=added[0]: line.setVisible(first.isVisible())
            )
        for menu in shell.menus.values():
            menu.addSeparator()  # a menu shows a run of these as one
