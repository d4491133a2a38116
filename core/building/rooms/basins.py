"""Rooms are where the floor is wide, and doorways are where it narrows between them."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.standing_places import BODY_RADIUS
from sightwalk.core.building.floors.surface import NODE_AREA, STEP, Surface
from sightwalk.core.work import checkpoint

NECK = 0.78
"""A passage parts two rooms if it is less than this share of the narrower one's width."""
LEAST_NARROWING = 12  # centimetres of clearance: less is the lattice's own roughness
LEAST_CLEARANCE = 50
_LEAST_AREA = 0.6
_AMPLE = 1.8
_LARGEST_ISLAND = 2.6
"""Metres across the walk round a column or a desk, which does not part rooms."""


def room_centres(building: Building) -> Array:
    """One surface node in the middle of each room, the largest room first."""
    surface, mapped = building.surface, building.layout.mapped
    checkpoint("Finding the rooms")
    width, nodes = centimetres_to_walls(surface, surface.rim, _AMPLE), np.flatnonzero(mapped)
    peak = basins_of(building, width, nodes, NECK, LEAST_NARROWING)[nodes]
    checkpoint("Finding the rooms", 0.7)
    count = np.bincount(peak)
    peaks = np.flatnonzero(count * NODE_AREA >= _LEAST_AREA)
    peaks = peaks[(width[peaks] >= LEAST_CLEARANCE) | (count[peaks] == count.max())]
    centres = _middles(surface.points, surface.clearance, nodes, peak, peaks)
    return centres[np.argsort(-count[peaks], kind="stable")]


def basins_of(building: Building, width: Array, nodes: Array, neck: float, least: int) -> Array:
    """The widest node of the basin of each of `nodes`, and -1 for the surface's other nodes."""
    graph, storey = building.surface.graph, building.storey_of(building.surface.nodes.z)
    widest_first = nodes[np.argsort(~width[nodes], kind="stable")]
    return _basins(graph.start, graph.target, width, storey, widest_first, neck, least)


def centimetres_to_walls(surface: Surface, is_by_wall: Array, ample: float) -> Array:
    """Like the surface's clearance, but blind to small things that one can walk round."""
    rim, plan = np.flatnonzero(surface.rim), surface.points[:, :2]
    loop = surface.graph.components(surface.rim)[rim]
    low, high = np.full((len(rim), 2), np.inf), np.full((len(rim), 2), -np.inf)
    np.minimum.at(low, loop, plan[rim])
    np.maximum.at(high, loop, plan[rim])
    walls = rim[np.hypot(*(high - low)[loop].T) > _LARGEST_ISLAND]
    walls = walls[is_by_wall[walls]]
    tree = surface.graph.by_length().tree(walls, limit=2 * ample)
    metres, near = np.full(len(plan), ample), np.flatnonzero(tree.source >= 0)
    metres[near] = np.hypot(*(plan[near] - plan[walls[tree.source[near]]]).T)
    return np.rint(100 * np.minimum(metres + BODY_RADIUS + STEP / 2, ample)).astype(np.uint8)


@kernel
def _basins(
    start: Array, target: Array, width: Array, storey: Array, order: Array, neck: float, least: int
) -> Array:
    """Each node's room, as its widest node. Rooms grow from there, and merge unless at a neck."""
    room = np.full(len(width), -1, np.int32)
    for node in order:
        widest = node
        for other in target[start[node] : start[node + 1]]:
            is_met = room[other] >= 0 and storey[other] == storey[node]
            if is_met and (widest == node or width[other] > width[widest]):
                widest = other
        room[node] = node if widest == node else _root(room, widest)
        for other in target[start[node] : start[node + 1]]:
            if room[other] < 0 or storey[other] != storey[node]:
                continue
            wide, narrow = _root(room, node), _root(room, other)
            if width[wide] < width[narrow]:
                wide, narrow = narrow, wide
            if width[node] > min(neck * width[narrow], float(width[narrow]) - least):
                room[narrow] = wide
    for node in order:
        room[node] = _root(room, node)
    return room


@kernel(inline="always")
def _root(room: Array, node: int) -> int:
    root = room[node]
    while room[root] != root:
        room[root] = room[room[root]]
        root = room[root]
    return root


@kernel
def _middles(points: Array, clearance: Array, nodes: Array, peak: Array, peaks: Array) -> Array:
    """For each room of `peaks`, the roomy node that is nearest its centroid."""
    index = np.full(len(points), len(peaks), np.int32)  # the last row gathers the other nooks
    for room in range(len(peaks)):
        index[peaks[room]] = room
    sums, most = np.zeros((len(peaks) + 1, 4)), np.zeros(len(peaks) + 1)
    for k, node in enumerate(nodes):
        for axis in range(3):
            sums[index[peak[k]], axis] += points[node, axis]
        sums[index[peak[k]], 3] += 1
        most[index[peak[k]]] = max(most[index[peak[k]]], clearance[node])
    best, middles = np.full(len(sums), np.inf), np.zeros(len(sums), np.int32)
    for k, node in enumerate(nodes):
        room, distance = index[peak[k]], 0.0
        for axis in range(3):
            distance += (points[node, axis] - sums[room, axis] / sums[room, 3]) ** 2
        if clearance[node] >= 0.85 * most[room] and distance < best[room]:
            best[room], middles[room] = distance, node
    return middles[:-1]
