"""Plays, pauses and steps through the walk. The plan follows the visitor's storey."""

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer

from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.surprise import WalkSettings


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
        """One stride forward (1) or back (-1), or to the agent's next or last halt."""
        stride, now = self._document.state.get(WalkSettings).stride, self._view.cursor.value
        self._view.playing.set(False)
        if (route := self._walks.agent_route) is None:
            self.seek((round(now / stride) + strides) * stride)
        elif strides < 0 and now == 0 and route.attempt > 0:
            self._view.attempt.set(route.attempt - 1)
            self._view.cursor.set(float(route.practice.trails[route.attempt - 1].walked[-1]))
        elif strides < 0:
            self.seek(float(route.stops[route.stops < now].max(initial=0.0)))
        elif now >= route.length and self._next_attempt():
            self.begin_attempt(self._next_attempt())
        else:
            self.seek(float(route.stops[route.stops > now].min(initial=route.length)))

    def _next_attempt(self) -> int:
        """0 when there is none."""
        route = self._walks.agent_route
        return (route.attempt + 1) % len(route.practice.trails) if route else 0

    def _start_or_stop(self) -> None:
        self._clock.start()
        if self._view.playing.value:
            self._frames.start()
        else:
            self._frames.stop()

    def _advance(self) -> None:
        seconds = self._clock.restart() / 1000
        if (route := self._route.value) is not None:
            self.seek(route.later(self._view.cursor.value, seconds * self.speed.value))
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
