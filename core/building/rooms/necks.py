"""Parts a floor into rooms where it narrows between walls, and between the names written on it."""

from collections.abc import Sequence

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.floors.surface import NODE_AREA
from sightwalk.core.building.geometry.segments import straightened
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.rooms.basins import (
    LEAST_CLEARANCE,
    LEAST_NARROWING,
    NECK,
    basins_of,
    centimetres_to_walls,
)
from sightwalk.core.building.rooms.doorways import border_steps
from sightwalk.core.building.rooms.outlines import tall_walls
from sightwalk.core.building.rooms.room import Room

_ROUGHNESS = 4  # centimetres of clearance
_AMPLE = 2.5
"""Metres of clearance past which all is as wide, so an opening over 3.9 m parts no rooms."""
_BESIDE_WALL = 0.42
_IN_DOOR, _TOUCH, _WIDEST_DOOR = 0.1, 0.06, 1.2
_SMALLEST_ROOM, _SMALLEST_PASSAGE = 0.5, 2.5
"""Square metres of standing places."""


def parted_at_necks(building: Building, floor: Array, named: Array) -> Array:
    """A room from 0 for each node of the mask `floor`, or else -1."""
    surface, width = building.surface, _widths(building, floor)
    basin = basins_of(building, width, np.flatnonzero(floor), 1.0, _ROUGHNESS)
    for shared in np.flatnonzero(np.bincount(basin[named]) > 1):
        own = named[basin[named] == shared]
        # The name of a cupboard that is too small to stand in would take half the room before it.
        own = own[width[own] >= min(LEAST_CLEARANCE, width[own].max())]
        tree = surface.graph.by_length().tree(own, basin == shared)
        basin[tree.order] = own[tree.source[tree.order]]
    basin[floor] = np.unique(basin[floor], return_inverse=True)[1]
    count = basin.max() + 1
    area, widest = np.bincount(basin[floor]) * NODE_AREA, np.zeros(count)
    np.maximum.at(widest, basin[floor], width[floor].astype(float))
    is_named, root = np.isin(np.arange(count), basin[named]), list(range(count))

    def top(at: int) -> int:
        while root[at] != at:
            root[at] = root[root[at]]
            at = root[at]
        return at

    def is_open(a: int, b: int, gap: float) -> bool:
        narrower = min(widest[a], widest[b])
        return gap > min(NECK * narrower, narrower - LEAST_NARROWING)

    def has_nook(a: int, b: int, gap: float) -> bool:
        return any(
            not is_named[at]
            and area[at] < (_SMALLEST_ROOM if widest[at] >= LEAST_CLEARANCE else _SMALLEST_PASSAGE)
            for at in (a, b)
        )

    borders = _borders(building, basin, width)
    for joins in (is_open, has_nook):
        for first, second, gap in borders:
            a, b = top(first), top(second)
            if a != b and not (is_named[a] and is_named[b]) and joins(a, b, gap):
                root[b], area[a], widest[a] = a, area[a] + area[b], max(widest[a], widest[b])
                is_named[a] |= is_named[b]
    rooms = np.unique([top(at) for at in range(count)], return_inverse=True)[1]
    return np.append(rooms, -1)[basin]


def parted_by_furniture(building: Building, rooms: Sequence[Room], first: int) -> list[int]:
    """Which room each belongs to. From `first` on, those join that no wall parts at eye height."""
    root = list(range(len(rooms)))
    if building.scene.is_drawing:  # all that it draws is as tall as a wall
        return root
    for storey in {room.storey for room in rooms[first:]}:
        here = [at for at in range(first, len(rooms)) if rooms[at].storey == storey]
        outlines = np.array([rooms[at].outline for at in here], object)
        pairs = shapely.STRtree(outlines).query(outlines, "dwithin", _TOUCH)
        pairs = pairs[:, pairs[0] < pairs[1]]
        widths = 2 * shapely.length(shapely.maximum_inscribed_circle(outlines, 0.05))
        edges, near = shapely.boundary(outlines), shapely.buffer(outlines, _TOUCH, quad_segs=1)
        walls = shapely.STRtree(shapely.linestrings(tall_walls(building, storey)))
        for (a, b), shared in zip(pairs.T, edges[pairs[0]] & near[pairs[1]], strict=True):
            if shared.length <= (least := max(min(widths[a], widths[b]), _WIDEST_DOOR)):
                continue
            shut = shapely.union_all(walls.geometries[walls.query(shared, "dwithin", _TOUCH)])
            if (shared - shut.buffer(2 * _TOUCH, quad_segs=1)).length > least:
                joined, kept = root[here[b]], root[here[a]]
                root = [kept if each == joined else each for each in root]
    return root


def _borders(building: Building, basin: Array, width: Array) -> list[list[int]]:
    """Each two basins that meet on one storey, and the clearance there, the widest first."""
    here, there = border_steps(building.surface.graph, basin)
    z = building.surface.nodes.z
    steps = np.column_stack([basin[here], basin[there], np.minimum(width[here], width[there])])
    steps = steps[building.storey_of(z[here]) == building.storey_of(z[there])].astype(np.int64)
    steps = steps[np.argsort(-steps[:, 2], kind="stable")]
    firsts = np.unique(steps[:, 0] * len(basin) + steps[:, 1], return_index=True)[1]
    return steps[np.sort(firsts)].tolist()


def _widths(building: Building, floor: Array) -> Array:
    """Centimetres to the walls. Low furniture narrows nothing, and a model's doors always do."""
    surface = building.surface
    if building.scene.is_drawing:
        return centimetres_to_walls(surface, surface.rim, _AMPLE)
    storey = building.storey_of(surface.nodes.z)
    is_sloping = np.abs(surface.nodes.z - building.elevations[storey]) > MAX_RISER
    is_by_wall, in_door = ~surface.beside_wall | is_sloping, np.zeros(len(floor), bool)
    for each in np.unique(storey[floor]):
        here, eye = (
            floor & (storey == each),
            building.elevation(each) + building.settings.eye_height,
        )
        rim = np.flatnonzero(here & surface.rim)
        is_by_wall[_near(surface.points, rim, tall_walls(building, each), _BESIDE_WALL)] = True
        tight = np.flatnonzero(here & (surface.clearance < 1))
        in_door[_near(surface.points, tight, building.section(eye, Role.DOOR), _IN_DOOR)] = True
    width = centimetres_to_walls(surface, is_by_wall, _AMPLE)
    width[in_door] //= 3
    return width


def _near(points: Array, nodes: Array, lines: Array, reach: float) -> Array:
    if not len(lines):
        return nodes[:0]
    tree = shapely.STRtree(shapely.linestrings(straightened(lines)))
    return nodes[tree.query(shapely.points(points[nodes, :2]), "dwithin", reach)[0]]
