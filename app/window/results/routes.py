"""A route that can be asked about any distance along it, and what was met there."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.floors.links import metres_along, rides
from sightwalk.core.maze.trails import Practice, Trail
from sightwalk.core.study.looks import walk_span
from sightwalk.core.study.state import Point, Walk
from sightwalk.core.surprise.polylines import walk_course
from sightwalk.core.surprise.settings import WALKING_PACE
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.surprise.walks import steps_along
from sightwalk.core.tracks import Track

_GAZE = np.linspace(-0.6, 2.2, 29)
"""Metres before and after the visitor over which the direction of the route is averaged."""
_ATTENTION = np.hanning(len(_GAZE) + 1)[1:-1]


@dataclass(frozen=True, eq=False)
class Route:
    building: Building
    points: Array
    """(m, 3) polyline."""
    walked: Array
    """(m,) metres from the start."""
    storeys: Array
    marks: tuple[int, ...] = field(default=(), kw_only=True)
    """The index in `points` of each waypoint."""

    @cached_property
    def _axes(self) -> Array:
        return self.points.T.copy()  # `interp` would copy a column at every call

    @cached_property
    def rides(self) -> Array:
        """Which segments are links."""
        return rides(self.points)

    @cached_property
    def _trodden(self) -> Array:
        """x and y as if links went nowhere, so that none turns the visitor's head."""
        leaps = np.diff(self._axes[:2]) * self.rides
        return self._axes[:2] - np.insert(leaps.cumsum(axis=1), 0, 0, axis=1)

    @property
    def length(self) -> float:
        return float(self.walked[-1])

    def at(self, metres: float) -> Point:
        x, y, z = (float(np.interp(metres, self.walked, axis)) for axis in self._axes)
        return x, y, z

    def heading_at(self, metres: float) -> float:
        """Radians anticlockwise from the x axis. It looks ahead, and turns smoothly at corners."""
        stops = min(max(metres, 0.0), self.length) + _GAZE
        x, y = (np.diff(np.interp(stops, self.walked, axis)) for axis in self._trodden)
        return math.atan2(y @ _ATTENTION, x @ _ATTENTION)

    def looks(self, stride: float) -> tuple[Array, Array]:
        """The steps that the visitor remembers, and the way it faces at each, in degrees."""
        steps = steps_along(self.points, stride)
        return steps, self.headings(steps, stride)

    def headings(self, steps: Array, stride: float) -> Array:
        return headings_along(steps)

    def later(self, metres: float, seconds: float) -> float:
        """How far the visitor has come, this long after being at `metres`."""
        return metres + seconds * WALKING_PACE

    def storey_at(self, metres: float) -> int:
        return int(self.storeys[np.searchsorted(self.walked, max(metres, 0), side="right") - 1])


@dataclass(frozen=True, eq=False)
class AgentRoute(Route):
    """One of an agent's attempts."""

    practice: Practice
    attempt: int

    @staticmethod
    def of(building: Building, practice: Practice, attempt: int) -> "AgentRoute":
        trail = practice.trails[attempt]
        storeys = building.storey_of(trail.points[:, 2])
        return AgentRoute(building, trail.points, trail.walked, storeys, practice, attempt)

    @property
    def trail(self) -> Trail:
        return self.practice.trails[self.attempt]

    @cached_property
    def shortest(self) -> Route:
        points = self.practice.shortest
        storeys = self.building.storey_of(points[:, 2])
        return Route(self.building, points, metres_along(points), storeys)

    @cached_property
    def stops(self) -> Array:
        """Metres walked at each halt."""
        return self.walked[[halt.step for halt in self.trail.halts]]

    def step_at(self, metres: float) -> int:
        return int(np.searchsorted(self.walked, max(metres, 0) + 1e-6)) - 1

    def halt_at(self, metres: float) -> int:
        """The index of the latest halt, or -1 before the first."""
        return int(np.searchsorted(self.stops, metres + 1e-6)) - 1


@dataclass(frozen=True, eq=False)
class TrackRoute(Route):
    """A recording, with its own clock and, if it has them, its own headings."""

    track: Track

    @staticmethod
    def of(building: Building, track: Track) -> "TrackRoute":
        storeys = building.storey_of(track.points[:, 2])
        return TrackRoute(building, track.line, track.walked, storeys, track)

    def heading_at(self, metres: float) -> float:
        if not self.track.has_headings:
            return super().heading_at(metres)
        return math.radians(np.interp(metres, self.walked, self.track.headings))

    def headings(self, steps: Array, stride: float) -> Array:
        return self.track.facing(steps, stride)

    def later(self, metres: float, seconds: float) -> float:
        now = np.interp(metres, self.walked, self.track.times)
        return float(np.interp(now + seconds, self.track.times, self.walked))


@dataclass(frozen=True, eq=False)
class Experience:
    """What the visitor met at each stride of a route."""

    route: Route
    table: Table
    walked: Array
    _spans: dict[str, tuple[float, float]] = field(default_factory=dict)

    def value_at(self, layer: str, metres: float) -> float:
        return float(self.table[layer][np.abs(self.walked - metres).argmin()])

    def colour_range(self, layer: str) -> tuple[float, float]:
        if layer not in self._spans:
            self._spans[layer] = walk_span(self.table[layer])
        return self._spans[layer]


def find_route(building: Building, walk: Walk) -> Route:
    points, marks = walk_course(building, walk)
    storeys = building.storey_of(points[:, 2])
    return Route(building, points, metres_along(points), storeys, marks=tuple(marks.tolist()))
