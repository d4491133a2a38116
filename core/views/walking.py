"""Walking by hand, on the same surface as routes: through no wall or glass, and off no edge."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.building import Building
from sightwalk.core.building.settings import Place
from sightwalk.core.building.surface import STEP
from sightwalk.core.isovist import sight_of


_REACH = 0.8 * STEP
"""How far feet may be from a node: past a lattice cell's corner, and short of a missing node."""
_STRIDE = 0.3 * STEP
_SWERVES = np.radians([0, *(side * angle for angle in range(10, 81, 10) for side in (1, -1))])
_FEELER = 1.5 * STEP
"""A swerve must be clear this far ahead, or it would catch in the notches of the surface's rim."""


class Pose(NamedTuple):
    place: Place
    """Of the feet."""
    heading: float = 0.0
    """Radians anticlockwise from +x."""
    pitch: float = 0.0


def step(building: Building, place: Place, dx: float, dy: float) -> Place:
    """Where a step of (dx, dy) metres ends. It slides along walls, and climbs ramps and stairs."""
    surface, walkable = building.surface, building.layout.walkable
    here = np.array([place], float)
    if surface.nearest(here, _REACH, among=walkable)[0] < 0:  # as on an imported path
        if (node := surface.nearest(here, 1.0, 1.0, walkable)[0]) < 0:
            return place
        here = surface.points[[node]]
    strides = math.ceil(math.hypot(dx, dy) / _STRIDE)
    angles = math.atan2(dy, dx) + _SWERVES
    ways = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(len(angles))])
    moves = ways * np.cos(_SWERVES)[:, None] * math.hypot(dx, dy) / max(strides, 1)
    probes = np.concatenate([moves, moves[:1], ways[1:] * _FEELER])
    for _ in range(strides):
        under, ahead = surface.nearest(here + probes, _REACH, among=walkable).reshape(2, -1)
        if not len(clear := np.flatnonzero((under >= 0) & (ahead >= 0))):
            break
        here = here + moves[clear[0]]
        here[0, 2] = surface.nodes.z[under[clear[0]]]
    x, y, z = here[0].tolist()
    return x, y, z


def vantage(building: Building, storey: int) -> Pose | None:
    """An open place near the middle of a storey, facing its longest view."""
    surface = building.surface
    nodes = np.flatnonzero(building.layout.mapped & (building.storey_of(surface.nodes.z) == storey))
    if not len(nodes):
        return None
    points = surface.points[nodes[surface.clearance[nodes] >= 0.9 * surface.clearance[nodes].max()]]
    point = points[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
    outline = sight_of(building).isovist(point).polygon - point[:2]
    dx, dy = max(outline.tolist(), key=lambda corner: math.hypot(*corner), default=(1, 0))
    x, y, z = point.tolist()
    return Pose((x, y, z), math.atan2(dy, dx))
