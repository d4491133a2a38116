"""The timeline: play, pause and scrub the walk. The plan follows the visitor's storey."""

import math

from PySide6.QtCore import QElapsedTimer, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sightwalk.app.window.features.curves import CURVES, Curves
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label
from sightwalk.app.window.workspace import MAZE, Watched, Workspace
from sightwalk.core.layers import LAYERS, reading
from sightwalk.core.maze import CELL
from sightwalk.core.surprise import WalkSettings

WALKING_PACE = 1.4  # metres a second
SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)


def install(shell: Shell) -> None:
    workspace = shell.workspace
    player, playing = workspace.shared(Player), workspace.view.playing
    route = workspace.shared(Walks).route
    play = shell.add_command("Walk", "&Play", player.toggle, shortcut="Space", tip="Play or pause")
    rewind = shell.add_command(
        "Walk", "Back to &Start", player.rewind, icon="skip-backward", shortcut="Home"
    )
    back = shell.add_command(
        "Walk", "Step &Back", lambda: player.step(-1), icon="step-backward", shortcut=","
    )
    forward = shell.add_command(
        "Walk", "Step &Forward", lambda: player.step(1), icon="step-forward", shortcut="."
    )

    def show_state() -> None:
        play.setText("&Pause" if playing.value else "&Play")
        play.setIcon(workspace.theme.icon("pause" if playing.value else "play"))
        for action in (play, rewind, back, forward):
            action.setEnabled(route.value is not None and route.value.length > 0)

    follow(show_state, playing.changed, route.changed, workspace.theme.changed)
    timeline = Timeline(workspace, rewind, back, play, forward)
    dock = shell.add_dock("Timeline", timeline, Qt.DockWidgetArea.BottomDockWidgetArea)
    kind = workspace.view.kind

    def suit() -> None:
        height, speed = (205, 8.0) if kind.value == MAZE else (160, 2.0)
        shell.resizeDocks([dock], [height], Qt.Orientation.Vertical)
        player.speed.set(speed)

    follow(suit, kind.changed)


class Player(QObject):
    """Moves the time cursor by the clock, so that a slow frame does not slow the visitor."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.speed = Watched(2.0, self)
        self._document, self._view = workspace.document, workspace.view
        self._walks = workspace.shared(Walks)
        self._route = self._walks.route
        self._clock = QElapsedTimer()
        self._frames = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._advance)
        self._view.playing.changed.connect(self._start_or_stop)
        self._view.cursor.changed.connect(self._follow_visitor)
        self._route.changed.connect(self._stay_on_route)
        self._document.changed.connect(self._stay_on_route)

    @property
    def _length(self) -> float:
        return self._route.value.length if self._route.value else 0.0

    def toggle(self) -> None:
        if not self._view.playing.value and self._view.cursor.value >= self._length:
            self.begin_attempt(self._next_attempt())
        self._view.playing.set(not self._view.playing.value)

    def rewind(self) -> None:
        self.begin_attempt(0)

    def begin_attempt(self, attempt: int) -> None:
        self.seek(0.0)
        self._view.attempt.set(attempt)

    def seek(self, metres: float) -> None:
        self._view.cursor.set(min(max(metres, 0.0), self._length))
        self._follow_visitor()

    def step(self, strides: int) -> None:
        """One stride forward (1) or back (-1), or in a maze one junction, dead end or goal."""
        stride, now = self._document.state.get(WalkSettings).stride, self._view.cursor.value
        self._view.playing.set(False)
        if (route := self._walks.agent_route) is None:
            self.seek((round(now / stride) + strides) * stride)
        elif strides < 0 and now == 0 and route.attempt > 0:
            self._view.attempt.set(route.attempt - 1)
            self._view.cursor.set(CELL * (len(route.run.attempts[route.attempt - 1].cells) - 1))
        elif strides < 0:
            self.seek(float(route.stops[route.stops < now].max(initial=0.0)))
        elif now >= route.length and self._next_attempt():
            self.begin_attempt(self._next_attempt())
        else:
            self.seek(float(route.stops[route.stops > now].min(initial=route.length)))

    def _next_attempt(self) -> int:
        """0 when there is none."""
        route = self._walks.agent_route
        return (route.attempt + 1) % len(route.run.attempts) if route else 0

    def _start_or_stop(self) -> None:
        self._clock.start()
        if self._view.playing.value:
            self._frames.start()
        else:
            self._frames.stop()

    def _advance(self) -> None:
        seconds = self._clock.restart() / 1000
        self.seek(self._view.cursor.value + seconds * WALKING_PACE * self.speed.value)
        if self._view.cursor.value < self._length:
            return
        if self._next_attempt():
            self.begin_attempt(self._next_attempt())
        else:
            self._view.playing.set(False)

    def _follow_visitor(self) -> None:
        if self._route.value is not None:
            self._view.storey.set(self._route.value.storey_at(self._view.cursor.value))

    def _stay_on_route(self) -> None:
        state = self._document.state
        if self._route.is_current or not (state.walk.waypoints or state.maze):
            self._view.cursor.set(min(self._view.cursor.value, self._length))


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
        follow(lambda: self.speeds.setCurrentIndex(SPEEDS.index(speed.value)), speed.changed)
        self.speeds.currentIndexChanged.connect(lambda index: speed.set(SPEEDS[index]))
        self.position = label(role="muted")
        self.position.setIndent(8)
        _fix_size(self.position, "00,000.0 of 00,000.0 m  ")
        row.addWidget(self.speeds)
        row.addWidget(self.position)
        row.addStretch(1)
        self._readings = {name: label() for name in CURVES}
        for name, caption in self._readings.items():
            caption.setToolTip(LAYERS[name].help)
            _fix_size(caption, "— AMB 000.0")
            row.addWidget(caption)
        self._profiles, self.chosen = workspace.shared(Profiles), label()
        self.chosen.setAlignment(Qt.AlignmentFlag.AlignRight)
        _fix_size(self.chosen, "— Walking distance 000,000 cells")
        row.addWidget(self.chosen)
        self.curves = Curves(workspace)
        self.curves.setMinimumHeight(90)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 14, 2)
        layout.setSpacing(2)
        layout.addLayout(row)
        self.hint = label(role="muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._body = QStackedWidget()
        self._body.addWidget(self.curves)
        self._body.addWidget(self.hint)
        layout.addWidget(self._body, 1)
        results = self._walks.route, self._walks.experience, self._profiles, workspace.document
        follow(self._guide, *(each.changed for each in results))
        follow(self._colour, workspace.theme.changed)
        follow(
            self._read,
            workspace.view.cursor.changed,
            workspace.view.kind.changed,
            self._walks.route.changed,
            self._walks.experience.changed,
            self._profiles.changed,
        )

    def _colour(self) -> None:
        self.chosen.setStyleSheet(f"color: {self._workspace.theme.colours.accent}")
        for name, caption in self._readings.items():
            caption.setStyleSheet(f"color: {getattr(self._workspace.theme.colours, name)}")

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
        for caption in self._readings.values():
            caption.setVisible(has_curves and not profile)
        self.chosen.setVisible(has_curves and profile is not None)

    def _read(self) -> None:
        route, experience = self._walks.route.value, self._walks.experience.value
        metres = self._workspace.view.cursor.value
        # In a maze the charts leave no room for it, and the cursor shows it.
        self.position.setVisible(route is not None and self._workspace.view.kind.value != MAZE)
        if route:
            self.position.setText(f"{metres:,.1f} of {route.length:,.1f} m")
        for name, each in self._readings.items():
            value = f"{experience.value_at(name, metres):.1f}" if experience else ""
            each.setText(f"— {name.upper()} {value}")
        if profile := self._profiles.shown:
            now = profile.value_at(layer := self._workspace.view.layer.value, metres)
            value = reading(layer, now) if math.isfinite(now) else ""
            self.chosen.setText(f"— {LAYERS[layer].label} {value}")
            self.chosen.setToolTip(LAYERS[layer].help)
