"""Each feature has `install(shell)`. Their order is that of the menus and panels."""

from collections.abc import Iterator

from PySide6.QtWidgets import QToolBar

from sightwalk.app.window.features import wayfinding
from sightwalk.app.window.features.evidence import observations, rooms, scatter, tracks
from sightwalk.app.window.features.files import exports, movies, open_command, recent, studies
from sightwalk.app.window.features.frame import help_menu, panels, undo, view_menu
from sightwalk.app.window.features.maps import (
    colours,
    comparison,
    entrances,
    explore,
    landmarks,
    map_page,
    memory_settings,
    no_glass,
    origin,
    readout,
    targets,
    view_choice,
    why_here,
)
from sightwalk.app.window.features.maze import (
    agent_page,
    breadcrumbs,
    editor,
    layouts,
    learning_curves,
    memory_panel,
    people_page,
    person_trial,
)
from sightwalk.app.window.features.model import doubts, model_page, plan_layers, storeys, what_if
from sightwalk.app.window.features.views import cutaway, first_person, report
from sightwalk.app.window.features.walk import (
    coverage,
    moments,
    path,
    playback,
    walk_list,
    waypoints,
)
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow

FEATURES = (
    open_command,
    recent,
    studies,
    layouts,
    undo,
    plan_layers,
    model_page,
    doubts,
    storeys,
    explore,
    waypoints,
    walk_list,
    what_if,
    editor,
    path,
    moments,
    coverage,
    breadcrumbs,
    playback,
    first_person,
    cutaway,
    memory_panel,
    learning_curves,
    map_page,
    view_choice,
    entrances,
    origin,
    targets,
    wayfinding,
    no_glass,
    colours,
    readout,
    landmarks,
    comparison,
    scatter,
    observations,
    rooms,
    tracks,
    memory_settings,
    why_here,
    exports,
    report,
    movies,
    agent_page,
    people_page,
    person_trial,
    view_menu,
    panels,
    help_menu,
)
_JOINED = (report, rooms, studies, waypoints, view_menu)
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
