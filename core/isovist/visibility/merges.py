"""Links in the visibility graph: the two ends count as one node, as depthmapX's merges do."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.floors.regions import PLACE_REACH, WAYPOINT_RISE
from sightwalk.core.isovist.visibility.bit_operations import ONE
from sightwalk.core.isovist.visibility.graph import VisibilityGraph


def linked_points(building: Building, points: Array) -> Array:
    """(k, 2) for each link, the points that are the shortest walk from its ends, on their storeys.

    A link with no such point at one end is left out.
    """
    if not building.settings.links or not len(points):
        return np.empty((0, 2), int)
    surface = building.surface
    nodes = surface.nearest(points, PLACE_REACH, WAYPOINT_RISE, building.layout.walkable)
    stood = np.flatnonzero(nodes >= 0)
    ends = surface.links.ravel()
    storeys, found = building.storey_of(surface.nodes.z[ends]), np.full(len(ends), -1)
    for storey in np.unique(storeys).tolist():
        tree = surface.graph.by_length().tree(nodes[stood], building.walkable_on(storey))
        found[storeys == storey] = np.append(stood, -1)[tree.source[ends[storeys == storey]]]
    pairs = found.reshape(-1, 2)
    return pairs[(pairs >= 0).all(axis=1)]


def heads_of(order: Array, pairs: Array) -> Array:
    """For each node, the one that stands for it once the (k, 2) `pairs` of points are merged."""
    head = np.arange(len(order))
    for kept, gone in np.argsort(order)[pairs]:
        head[head == head[gone]] = head[kept]
    return head


def merge(graph: VisibilityGraph, pairs: Array) -> Array:
    """Give each of the `heads_of` its nodes' neighbours, in the bits only, and return them."""
    bits, head = graph.bits, heads_of(graph.order, pairs)
    for gone in np.flatnonzero(head != np.arange(graph.size)).tolist():
        kept = int(head[gone])
        bits[kept] |= bits[gone]
        bits[gone] = 0
        old, new = np.uint64(gone % 64), np.uint64(kept % 64)
        sees = (bits[:, gone // 64] >> old) & ONE
        bits[:, gone // 64] &= ~(ONE << old)
        bits[:, kept // 64] |= sees << new
        bits[kept, kept // 64] &= ~(ONE << new)
    return head
