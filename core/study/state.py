"""What a user has made, as one immutable value. Importing this loads no analysis code."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from sightwalk.core.settings import whole_of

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
    exact: bool = False
    """Walked point to point as given, like a recording, instead of along the cheapest routes."""
    is_strided: ClassVar[bool] = True


@dataclass(frozen=True)
class Viewpoints(Walk):
    """A walk that looks from exactly its waypoints, whatever the stride."""

    is_strided = False


@dataclass(frozen=True)
class Study:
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
    lineage: object = field(default_factory=object, compare=False, repr=False)
    """Shared by all the states that are edits of one study, which tells whose file it is."""

    def get(self, kind: type[Group]) -> Group:
        if (whole := whole_of(kind)) is not kind:
            return kind(**{name: getattr(self.get(whole), name) for name in vars(kind())})
        return next((group for group in self.groups if type(group) is kind), kind())

    def having(self, group: Any) -> Study:
        if (whole := whole_of(type(group))) is not type(group):
            group = replace(self.get(whole), **vars(group))
        others = frozenset(other for other in self.groups if type(other) is not type(group))
        return replace(self, groups=others if group == type(group)() else others | {group})

    @property
    def subject(self) -> Scene | Maze | None:
        return self.maze or self.scene

    @property
    def walk(self) -> Walk:
        return self.walks[self.current_walk]

    def with_waypoints(self, waypoints: tuple[Point, ...]) -> Study:
        walks = list(self.walks)
        walks[self.current_walk] = replace(self.walk, waypoints=waypoints)
        return replace(self, walks=tuple(walks))
