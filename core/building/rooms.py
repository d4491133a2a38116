"""Rooms are where the floor is wide, and doorways are where it narrows between them."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.building import Building
from sightwalk.core.building.surface import NODE_AREA
from sightwalk.core.work import checkpoint

_NECK = 0.78
"""A passage parts two rooms if it is less than this share of the narrower one's width."""
_LEAST_NARROWING = 12  # centimetres of clearance: less is the lattice's own roughness
_LEAST_CLEARANCE = 50
_LEAST_AREA = 0.6


def room_centres(building: Building) -> Array:
    """One surface node in the middle of each room, the largest room first."""
    surface, mapped = building.surface, building.layout.mapped
    checkpoint("Finding the rooms")
    width = np.rint(100 * surface.clearance).astype(np.uint8)
    nodes = np.flatnonzero(mapped)
    widest_first = nodes[np.argsort(~width[nodes], kind="stable")]
    storey = building.storey_of(surface.nodes.z)
    peak = _basins(surface.graph.start, surface.graph.target, width, storey, widest_first)[nodes]
    checkpoint("Finding the rooms", 0.7)
    count = np.bincount(peak)
    peaks = np.flatnonzero(count * NODE_AREA >= _LEAST_AREA)
    peaks = peaks[(width[peaks] >= _LEAST_CLEARANCE) | (count[peaks] == count.max())]
    centres = _middles(surface.points, width, nodes, peak, peaks)
    return centres[np.argsort(-count[peaks], kind="stable")]


@kernel
def _basins(start: Array, target: Array, width: Array, storey: Array, order: Array) -> Array:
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
            if width[node] > min(_NECK * width[narrow], float(width[narrow]) - _LEAST_NARROWING):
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
def _middles(points: Array, width: Array, nodes: Array, peak: Array, peaks: Array) -> Array:
    """For each room of `peaks`, the roomy node that is nearest its centroid."""
    index = np.full(len(width), len(peaks), np.int32)  # the last row gathers the other nooks
    for room in range(len(peaks)):
        index[peaks[room]] = room
    sums = np.zeros((len(peaks) + 1, 4))
    for k, node in enumerate(nodes):
        for axis in range(3):
            sums[index[peak[k]], axis] += points[node, axis]
        sums[index[peak[k]], 3] += 1
    best, middles = np.full(len(sums), np.inf), np.zeros(len(sums), np.int32)
    for k, node in enumerate(nodes):
        room, distance = index[peak[k]], 0.0
        for axis in range(3):
            distance += (points[node, axis] - sums[room, axis] / sums[room, 3]) ** 2
        if width[node] >= 0.85 * width[peak[k]] and distance < best[room]:
            best[room], middles[room] = distance, node
    return middles[:-1]
