"""Each feature has `install(shell)`. Their order is that of the menus and panels."""

from collections.abc import Iterator

from PySide6.QtWidgets import QToolBar

from sightwalk.app.window.features import (
    agent,
    comparing,
    coverage,
    cutaway,
    drawing,
    entrances,
    explaining,
    exporting,
    filming,
    first_person,
    helping,
    history,
    importing,
    landmarks,
    layout,
    learning,
    mapping,
    maze_editing,
    maze_opening,
    memory,
    mind,
    opening,
    origin,
    path,
    people,
    playback,
    pointing,
    readout,
    recent,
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
from sightwalk.app.window.features.evidence import observations, scatter
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow

FEATURES = (
    opening,
    recent,
    studies,
    maze_opening,
    history,
    importing,
    drawing,
    storeys,
    pointing,
    waypoints,
    walk_list,
    what_if,
    maze_editing,
    path,
    coverage,
    trail,
    playback,
    first_person,
    cutaway,
    mind,
    learning,
    mapping,
    entrances,
    origin,
    styling,
    readout,
    landmarks,
    comparing,
    scatter,
    observations,
    memory,
    explaining,
    exporting,
    filming,
    agent,
    people,
    subject,
    viewing,
    layout,
    helping,
)
_JOINED = (studies, waypoints, viewing)
"""Their buttons belong with those before them."""


def install(shell: Shell) -> Iterator[bool]:
    """Yields after each feature, so that the window can breathe."""
    for feature in FEATURES:
        counts = {bar: len(bar.actions()) for bar in (shell.toolbar, shell.tool_strip)}
        feature.install(shell)
        for bar, count in counts.items():
            if feature not in _JOINED:
                _rule_before(bar, count)
        for menu in shell.menus.values():
            menu.addSeparator()  # a menu shows a run of these as one
        yield True


def _rule_before(bar: QToolBar, index: int) -> None:
    """Set a feature's buttons apart, by a rule that shows whenever the first of them does."""
    if 0 < index < len(bar.actions()):
        first = bar.actions()[index]
        rule = bar.insertSeparator(first)
        follow(lambda: rule.setVisible(first.isVisible()), first.visibleChanged)
