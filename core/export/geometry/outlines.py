"""The outlines of groups of patches, found by cancelling the edges that neighbours share."""

from typing import NamedTuple

import msgspec
import numpy as np
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.export.geometry.patches import Patches

_PER_METRE = 1e7


class Rings(NamedTuple):
    """Anticlockwise round an area and clockwise round a hole, without the closing corner."""

    corners: Array
    sizes: Array
    group: Array


def outlines_of(patches: Patches, group: Array) -> Rings:
    """In the order of the groups. The patches of a group must not overlap."""
    is_cut = patches.is_cut
    rings, patch = shapely.get_rings(
        shapely.orient_polygons(patches.cut[is_cut]), return_index=True
    )
    xy, ring = shapely.get_coordinates(rings, return_index=True)
    joined = np.flatnonzero(np.diff(ring) == 0)
    sides = patches.boxes[~is_cut][:, [0, 1, 2, 1, 2, 1, 2, 3, 2, 3, 0, 3, 0, 3, 0, 1]]
    edges = np.concatenate([sides.reshape(-1, 4), np.hstack([xy[joined], xy[joined + 1]])])
    owner = np.r_[group[~is_cut].repeat(4), group[is_cut][patch[ring[joined]]]]
    order = np.argsort(owner, kind="stable")
    edges, owner = _unshared(np.rint(edges[order] * _PER_METRE).astype(np.int64), owner[order])
    order, sizes = _traced(_following(edges, owner))
    return Rings(edges[order, :2] / _PER_METRE, sizes, owner[order[np.cumsum(sizes) - 1]])


def numerals(values: Array) -> tuple[str, ...]:
    """Each value in full. msgspec writes them many times as fast as `repr`."""
    return tuple(msgspec.json.encode(values.ravel().tolist()).decode()[1:-1].split(","))


def ring_areas(corners: Array, sizes: Array) -> Array:
    """Negative if clockwise."""
    starts = np.cumsum(sizes) - sizes
    x, y = (corners - corners[starts].repeat(sizes, axis=0)).T
    return np.add.reduceat(x * np.roll(y, -1) - y * np.roll(x, -1), starts) / 2


@kernel
def _ordered(owner: Array, major: Array, minor: Array) -> Array:
    """Sorts rows that are already in the order of their `owner`. Most owners have few rows."""
    order, start = np.arange(len(owner)), 0
    for end in range(1, len(owner) + 1):
        if end < len(owner) and owner[end] == owner[start]:
            continue
        gap = (end - start) // 3 + 1
        while gap:  # Shell's sort
            for row in range(start + gap, end):
                one, to = order[row], row
                while to - gap >= start:
                    other = order[to - gap]
                    if (major[other], minor[other]) <= (major[one], minor[one]):
                        break
                    order[to], to = other, to - gap
                order[to] = one
            gap = 0 if gap == 1 else gap // 3 + 1 if gap > 2 else 1
        start = end
    return order


def _unshared(edges: Array, owner: Array) -> tuple[Array, Array]:
    """Opposite edges along an axis cancel, and like ones merge. Slanting ones lie on walls."""
    moves = edges[:, :2] != edges[:, 2:]
    slants = moves[:, 0] & moves[:, 1]
    kept, owners = [edges[slants]], [owner[slants]]
    for axis in range(2):
        rows = np.flatnonzero(~moves[:, 1 - axis])
        whose, line = owner[rows].repeat(2), edges[rows, 1 - axis].repeat(2)
        place = edges[:, axis::2][rows].ravel()
        order = _ordered(whose, line, place)
        # How many more edges run forwards than backwards, from each place along a line.
        net = np.cumsum(1 - 2 * (order & 1))
        is_last = np.ones(len(order), bool)
        is_last[:-1] = np.any([np.diff(each[order]) != 0 for each in (whose, line, place)], axis=0)
        order, net = order[is_last], net[is_last]
        changes = np.diff(net, prepend=0) != 0
        order, net = order[changes], net[changes]
        runs = np.arange(len(net)).repeat(np.abs(net))
        start, end = order[runs + (net[runs] < 0)], order[runs + (net[runs] > 0)]
        along = np.column_stack([place[start], line[start], place[end], line[end]])
        kept.append(along[:, [1, 0, 3, 2]] if axis else along)
        owners.append(whose[start])
    owner = np.concatenate(owners)
    order = np.argsort(owner, kind="stable")
    return np.concatenate(kept)[order], owner[order]


def _following(edges: Array, owner: Array) -> Array:
    """The edge that starts where each ends."""
    x, y, to_x, to_y = edges.T.copy()
    leaving, arriving = _ordered(owner, x, y), _ordered(owner, to_x, to_y)
    # Where two areas touch at a corner, each ring turns left and so keeps to its own.
    same = [np.diff(each[leaving]) == 0 for each in (owner, x, y)]
    forks = np.flatnonzero(np.all(same, axis=0))
    forks = forks[np.diff(forks, prepend=-2) > 1]
    step = to_x - x + 1j * (to_y - y)
    wrong = forks[(step[leaving[forks]] / step[arriving[forks]]).imag < 0]
    leaving[wrong], leaving[wrong + 1] = leaving[wrong + 1], leaving[wrong]
    following = np.empty_like(leaving)
    following[arriving] = leaving
    return following


@kernel
def _traced(following: Array) -> tuple[Array, Array]:
    """The edges ring by ring, and the size of each ring."""
    order, sizes = np.empty_like(following), np.empty_like(following)
    count, rings, seen = 0, 0, np.zeros(len(following), np.bool_)
    for first in range(len(following)):
        edge, start = first, count
        while not seen[edge]:
            order[count], seen[edge] = edge, True
            count, edge = count + 1, following[edge]
        if count > start:
            sizes[rings], rings = count - start, rings + 1
    return order, sizes[:rings]
