"""The playback buttons and readings, above the curves."""

import math

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from sightwalk.app.window.features.walk.playback.curves import Curves
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.retraced import Retraced, surprise_for
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.widgets import follow, label, stack
from sightwalk.app.window.workspace import AGENT, WAYFINDING, Workspace
from sightwalk.core.layers import LAYERS, reading
from sightwalk.core.surprise.moments import REACH
from sightwalk.core.surprise.settings import SPEEDS, WALKING_PACE


def _fix_size(caption: QLabel, longest: str) -> None:
    """Or each new text would lay out and repaint the whole row."""
    caption.setFixedSize(caption.fontMetrics().size(0, longest))


class Timeline(QWidget):
    def __init__(self, workspace: Workspace, *actions: QAction) -> None:
        super().__init__()
        self._workspace, self._walks = workspace, workspace.shared(Walks)
        row = QHBoxLayout()
        for action in actions:
            button = QToolButton()
            button.setIconSize(QSize(22, 22))
            button.setDefaultAction(action)
            row.addWidget(button)
        speed = workspace.shared(Player).speed
        self.speeds = QComboBox()
        self.speeds.setToolTip(f"Speed, in multiples of a walking pace of {WALKING_PACE} m/s")
        self.speeds.addItems([f"{each:g}×" for each in SPEEDS])
        follow(lambda: self.speeds.setCurrentIndex(SPEEDS.index(speed.value)), speed)
        self.speeds.currentIndexChanged.connect(lambda index: speed.set(SPEEDS[index]))
        self.position = label(role="muted")
        self.position.setIndent(8)
        _fix_size(self.position, "00,000.0 of 00,000.0 m  ")
        row.addWidget(self.speeds)
        row.addWidget(self.position)
        self._retraced, self.happening = workspace.shared(Retraced), label()
        self.happening.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row.addWidget(self.happening, 1)
        self._profiles, self.chosen = workspace.shared(Profiles), label()
        self.chosen.setAlignment(Qt.AlignmentFlag.AlignRight)
        _fix_size(self.chosen, "— Walking distance 000,000 cells")
        row.addWidget(self.chosen)
        self.curves = Curves(workspace)
        self.curves.setMinimumHeight(90)
        layout = stack(self, margins=(10, 4, 14, 2))
        layout.setSpacing(2)
        layout.addLayout(row)
        self.hint = label(role="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        self._body.addWidget(self.curves)
        self._body.addWidget(self.hint)
        layout.addWidget(self._body, 1)
        results = self._walks.route, self._walks.experience, self._profiles, workspace.document
        follow(self._guide, *results, workspace.view.modes)
        follow(self._colour, workspace.theme)
        follow(
            self._read,
            workspace.view.cursor,
            workspace.view.modes,
            self._walks.route,
            self._walks.experience,
            self._profiles,
            self._retraced,
        )

    def _colour(self) -> None:
        self.chosen.setStyleSheet(f"color: {self._workspace.theme.colours.accent}")

    def _guide(self) -> None:
        """Say what to do next, until there are curves to show."""
        state, route = self._workspace.document.state, self._walks.route.value
        profile = self._profiles.shown
        experience = profile or self._walks.experience.value
        has_curves = experience is not None and experience.route.length > 0
        if state.subject is None:
            hint = "Open a building, and the surprise along a walk through it shows here."
        elif state.maze or (route and route.length > 0):
            hint = "Measuring the walk…"
        elif WAYFINDING in self._workspace.view.modes.value:
            hint = "Click a start and a goal in the plan, or name two rooms at the right."
        elif not state.walk.waypoints:
            hint = (
                "Press W and click the floor to lay out a walk, or choose Walk ▸ Tour Every Room."
            )
        elif route:
            hint = "Add a second waypoint, on any storey, and the route finds its way there."
        else:
            hint = "The curves show once a route joins all the waypoints."
        self.hint.setText(hint)
        self._body.setCurrentWidget(self.curves if has_curves else self.hint)
        self.chosen.setVisible(has_curves)

    def _read(self) -> None:
        route, experience = self._walks.route.value, self._walks.experience.value
        metres = self._workspace.view.cursor.value
        # The agent's charts leave no room for it, and the cursor shows it.
        self.position.setVisible(
            route is not None and AGENT not in self._workspace.view.modes.value
        )
        if route:
            self.position.setText(f"{metres:,.1f} of {route.length:,.1f} m")
        profile, layer = self._profiles.shown, self._workspace.view.layer.value
        moments = self._retraced.shown.moments if self._retraced.shown else ()
        near = [each for each in moments if each.seen_at == metres]
        near += [each for each in moments if abs(each.metres - metres) <= 1.5 * REACH]
        words, room = near[0].change.words if near else "", self.happening.width()
        self.happening.setText(
            self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room)
        )
        if walk := profile or experience:
            now = walk.value_at(layer := layer if profile else surprise_for(layer), metres)
            value = reading(layer, now) if math.isfinite(now) else ""
            text = f"— {LAYERS[layer].label} {value}"
            fits = self.fontMetrics().horizontalAdvance(text) <= self.chosen.width()
            self.chosen.setText(text if fits else f"— {value}")
            self.chosen.setToolTip(LAYERS[layer].help)
