"""Walking by hand, on the same surface as routes: through no wall or glass, and off no edge."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.floors.outdoors import Site
from sightwalk.core.building.floors.surface import STEP
from sightwalk.core.building.settings import Place
from sightwalk.core.isovist import sight_of

_REACH = 0.8 * STEP
"""How far feet may be from a node: past a lattice cell's corner, and short of a missing node."""
_STRIDE = 0.3 * STEP
_AROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_FEELERS = 2 * STEP * np.column_stack([np.cos(_AROUND), np.sin(_AROUND), 0 * _AROUND])
"""They find the run of a wall, which the jagged rim of the lattice hides from a single step."""
_PUSHES = np.linspace(0, STEP, 41)[:, None]


class Pose(NamedTuple):
    place: Place
    """Of the feet."""
    heading: float = 0.0
    """Radians anticlockwise from +x."""
    pitch: float = 0.0


def step(building: Building, place: Place, dx: float, dy: float, site: Site | None = None) -> Place:
    """Where a step of (dx, dy) metres ends. It slides along walls, and climbs ramps and stairs.

    With the building's `site`, it may lead out of doors.
    """
    surface, walkable = site or (building.surface, building.layout.walkable)

    def under(points: Array) -> Array:
        return surface.nearest(points, _REACH, among=walkable)

    here = np.array(place, float)
    if under(here[None])[0] < 0:  # as on an imported path
        if (node := surface.nearest(here[None], 1.0, 1.0, walkable)[0]) < 0:
            return place
        here = surface.points[node]
    strides = math.ceil(math.hypot(dx, dy) / _STRIDE)
    move = np.array([dx, dy, 0]) / max(strides, 1)
    for _ in range(strides):
        inwards = _FEELERS[under(here + _FEELERS) >= 0].sum(axis=0)
        tries = here + move + _PUSHES * inwards / max(np.linalg.norm(inwards), 1e-6)
        nodes = under(tries)
        if nodes[first := np.argmax(nodes >= 0)] < 0:
            break
        here = np.append(tries[first, :2], surface.nodes.z[nodes[first]])
    x, y, z = here.tolist()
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
