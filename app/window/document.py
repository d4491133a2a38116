"""What the user has made: one immutable state, replaced by named edits that can be undone."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

if TYPE_CHECKING:
    from sightwalk.core.formats.scene import Scene
    from sightwalk.core.maze import Maze

Group = TypeVar("Group")
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Walk:
    name: str = "Walk"
    waypoints: tuple[Point, ...] = ()
    """Standing places, in metres."""


@dataclass(frozen=True)
class State:
    source: str = ""
    scene: Scene | None = None
    maze: Maze | None = None
    """What is open is a scene or a maze, never both."""
    walks: tuple[Walk, ...] = (Walk(),)
    current_walk: int = 0
    groups: frozenset[Any] = frozenset()
    """Frozen dataclasses that differ from their defaults, one of each type at most.

    Import and analysis settings live here, as can whatever else a feature wants undone and saved.
    """

    def get(self, kind: type[Group]) -> Group:
        return next((group for group in self.groups if type(group) is kind), kind())

    def having(self, group: Any) -> State:
        others = frozenset(other for other in self.groups if type(other) is not type(group))
        return replace(self, groups=others if group == type(group)() else others | {group})

    @property
    def subject(self) -> Scene | Maze | None:
        return self.maze or self.scene

    @property
    def walk(self) -> Walk:
        return self.walks[self.current_walk]

    def with_waypoints(self, waypoints: tuple[Point, ...]) -> State:
        walks = list(self.walks)
        walks[self.current_walk] = replace(self.walk, waypoints=waypoints)
        return replace(self, walks=tuple(walks))


class Document(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State()
        self.history = QUndoStack(self)

    def edit(self, name: str, state: State) -> None:
        """Replace the state. `name` follows "Undo" in the Edit menu."""
        if state != self.state:
            self.history.push(_Edit(name, self, state))

    def _become(self, state: State) -> None:
        self.state = state
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, name: str, document: Document, after: State) -> None:
        super().__init__(name)
        self._document, self._before, self._after = document, document.state, after

    def redo(self) -> None:
        self._document._become(self._after)

    def undo(self) -> None:
        self._document._become(self._before)
