"""What every view shares: the document, the jobs, the theme and where the user is looking."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.document import Document
from sightwalk.app.window.jobs import JobRunner
from sightwalk.app.window.theme import Theme

Value = TypeVar("Value")
BUILDING, MAZE = "building", "maze"
WALKING, WAYFINDING, AGENT = "walking", "wayfinding", "agent"
"""A building shows the user's walks or the agent's wayfinding. The agent also runs in a maze."""


class Watched(QObject, Generic[Value]):
    """One value that several views show and set."""

    changed = Signal()

    def __init__(self, value: Value, parent: QObject) -> None:
        super().__init__(parent)
        self.value = value

    def set(self, value: Value) -> None:
        if value != self.value:
            self.value = value
            self.changed.emit()


class ViewState:
    """Links the views. It is no part of the document, so undo leaves it alone."""

    def __init__(self, parent: QObject) -> None:
        self.kind = Watched(BUILDING, parent)
        """What is open: `BUILDING` or `MAZE`."""
        self.wayfinding = Watched(False, parent)
        self.modes: Watched[tuple[str, ...]] = Watched(("", BUILDING, WALKING), parent)
        """Each value of `only_for` that applies now."""
        self.attempt = Watched(0, parent)
        self.storey = Watched(0, parent)
        self.cursor = Watched(0.0, parent)
        """The time cursor, in metres along the walk."""
        self.pointer: Watched[tuple[float, float] | None] = Watched(None, parent)
        """The mouse's place in the plan, in metres, or None while it is elsewhere."""
        self.playing = Watched(False, parent)
        self.layer = Watched("surprise", parent)
        """The column that colours the map and the path."""
        for each in (self.kind, self.wayfinding):
            each.changed.connect(self._find_modes)

    def _find_modes(self) -> None:
        in_building = (WAYFINDING, AGENT) if self.wayfinding.value else (WALKING,)
        self.modes.set(
            ("", self.kind.value, *((AGENT,) if self.kind.value == MAZE else in_building))
        )


class Workspace(QObject):
    told = Signal(str)
    warned = Signal(str)
    """Both carry plain text to the message bar."""
    leaving = Signal()
    """The study is about to be closed or replaced, so work in hand must join it now."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.document = Document(self)
        self.jobs = JobRunner(self)
        self.preferences = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Sightwalk", "Sightwalk", self
        )
        self.theme = Theme(window, self.preferences)
        self.view = ViewState(self)
        self._shared: dict[Any, Any] = {}
        self.jobs.failed.connect(self.warned)
        self.document.changed.connect(
            lambda: self.view.kind.set(MAZE if self.document.state.maze else BUILDING)
        )

    def shared(self, kind: Callable[["Workspace"], Value]) -> Value:
        """This workspace's one `kind(workspace)`, made on first use: how features share results."""
        if kind not in self._shared:
            self._shared[kind] = kind(self)
        return self._shared[kind]
