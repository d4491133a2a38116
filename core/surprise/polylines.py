"""From a walk's waypoints to the line that is walked, for the window and the command line."""

from typing import Protocol

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.floors.links import polyline
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.building.floors.surface import STEP
from sightwalk.core.errors import InputError
from sightwalk.core.surprise.walks import steps_along

MAX_METRES = 200_000


class Course(Protocol):
    """What a study's `Walk` says about the way."""

    @property
    def waypoints(self) -> tuple[tuple[float, float, float], ...]: ...
    @property
    def exact(self) -> bool: ...
    @property
    def is_strided(self) -> bool: ...


def steps_of(building: Building, walk: Course, stride: float) -> Array:
    """(n, 3) places where the walker looks."""
    if not walk.is_strided:
        return np.array(walk.waypoints, float)
    return steps_along(walk_polyline(building, walk), stride)


def walk_polyline(building: Building, walk: Course) -> Array:
    """(m, 3) points, about 0.1 m apart, from a walk's first waypoint to its last."""
    return walk_course(building, walk)[0]


def walk_course(building: Building, walk: Course) -> tuple[Array, Array]:
    """The polyline, and the index in it of each waypoint."""
    if not walk.waypoints:
        raise InputError("The walk has no waypoints. Add some, or choose another walk.")
    waypoints = np.array(walk.waypoints, float)
    if walk.exact:
        return _as_given(building, waypoints)
    legs = building.legs(waypoints)
    line = polyline(np.concatenate(legs), building.surface.link_ends)
    return line, np.cumsum([len(leg) for leg in legs]) - 1


def can_walk_straight(building: Building, waypoints: Array) -> bool:
    """Whether straight lines between (n, 3) points keep to the floor and meet no wall."""
    nodes = _under(building, waypoints, 2 * STEP)
    if (nodes < 0).any():
        return False
    costs = building.surface.straight_costs(np.column_stack([nodes[:-1], nodes[1:]]))
    line = _as_given(building, waypoints)[0]
    return bool(np.isfinite(costs).all() and (_under(building, line, 2 * STEP) >= 0).all())


def _under(building: Building, points: Array, reach: float) -> Array:
    return building.surface.nearest(points, reach, WAYPOINT_RISE, building.layout.walkable)


def _as_given(building: Building, waypoints: Array) -> tuple[Array, Array]:
    """Straight lines, which follow the floor's height between the waypoints."""
    lengths = np.linalg.norm(np.diff(waypoints, axis=0), axis=1)
    if not lengths.sum() <= MAX_METRES:
        raise InputError(f"The walk is longer than {MAX_METRES // 1000} km. Check its unit.")
    marks = np.r_[0, np.maximum(np.rint(lengths / STEP), 1).cumsum()].astype(int)
    line = np.column_stack([np.interp(np.arange(marks[-1] + 1), marks, v) for v in waypoints.T])
    nodes = _under(building, line, 2 * STEP)
    nodes[marks] = -1
    line[nodes >= 0, 2] = building.surface.nodes.z[nodes[nodes >= 0]]
    return line, marks
