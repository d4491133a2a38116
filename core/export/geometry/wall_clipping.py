"""A pixel is right only at its centre, so shave off what a wall parts from the centres."""

from itertools import combinations

import numpy as np
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.floors.raster import PIXEL

_SLIT = 2e-4
_TILE = 1.0
CORNERS = [0, 1, 2, 1, 2, 3, 0, 3]
"""Picks the x and y of each corner from a box, anticlockwise."""
_INWARD = np.array([1, 1, -1, -1])


def shaved(walls: Array, boxes: Array) -> tuple[Array, Array, Array]:
    """The boxes of pixels that (n, 2, 2) `walls` cross, the polygons left, and the box of each."""
    box, wall = _crossings(walls, boxes + _SLIT * _INWARD)
    centres = (boxes + PIXEL / 2 * _INWARD)[:, CORNERS].reshape(-1, 4, 2)
    inside = (boxes[box] + _SLIT / 2 * _INWARD)[:, None]
    ends_here = ((walls[wall] > inside[..., :2]) & (walls[wall] < inside[..., 2:])).all(axis=2)
    # Walls that run right across a box leave convex parts. The few other boxes need GEOS.
    hard = np.isin(box, box[ends_here.any(axis=1)])
    corners, part, source = _clipped(boxes, centres, box[~hard], walls[wall[~hard]])
    convex = shapely.polygons(shapely.linearrings(corners, indices=part)) if len(part) else []
    others, origin = _slit(boxes, centres, box[hard], walls[wall[hard]])
    return np.unique(box), np.concatenate([convex, others]), np.r_[source, origin]


def _crossings(walls: Array, boxes: Array) -> tuple[Array, Array]:
    """Each box and wall that meet, in the order of the boxes."""
    column, row = ((boxes[:, :2] - boxes[0, :2]) // _TILE).astype(int).T
    tile = row * (np.ptp(column) + 1) + column
    order = np.argsort(tile, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(tile[order]) != 0])
    low = np.minimum.reduceat(boxes[order, :2], starts)
    high = np.maximum.reduceat(boxes[order, 2:], starts)
    tree = shapely.STRtree(shapely.linestrings(walls))
    tile, wall = tree.query(shapely.box(*low.T, *high.T), "intersects")
    sizes = np.diff(starts, append=len(order))[tile]
    box = order[np.arange(sizes.sum()) + (starts[tile] - np.cumsum(sizes) + sizes).repeat(sizes)]
    wall = wall.repeat(sizes)
    meet = np.flatnonzero(_meet(boxes, walls, box, wall))
    meet = meet[np.argsort(box[meet], kind="stable")]
    return box[meet], wall[meet]


@kernel
def _meet(boxes: Array, walls: Array, box: Array, wall: Array) -> Array:
    meet = np.empty(len(box), np.bool_)
    for pair in range(len(box)):
        left, bottom, right, top = boxes[box[pair]]
        (x, y), (to_x, to_y) = walls[wall[pair], 0], walls[wall[pair], 1]
        dx, dy, width, height = to_x - x, to_y - y, right - left, top - bottom
        u, v = left + right - x - to_x, bottom + top - y - to_y
        near = abs(u) <= width + abs(dx) and abs(v) <= height + abs(dy)
        meet[pair] = near and abs(u * dy - v * dx) <= width * abs(dy) + height * abs(dx)
    return meet


def _clipped(boxes: Array, centres: Array, box: Array, walls: Array) -> tuple[Array, Array, Array]:
    """The corners of the parts that hold a centre, the part of each, and the box of each part."""
    base, end = (walls @ (1, 1j)).T
    turn = np.conj(end - base) / np.abs(end - base)
    away = ((centres[box] @ (1, 1j) - base[:, None]) * turn[:, None]).imag
    sides = np.sign(away) * (np.abs(away) >= _SLIT)
    crossed, starts, counts = np.unique(box, return_index=True, return_counts=True)
    is_new = np.logical_and.reduceat(sides != 0, starts)
    for one, other in combinations(range(4), 2):
        is_new[:, other] &= np.logical_or.reduceat(sides[:, one] != sides[:, other], starts)
    number, centre = np.nonzero(is_new)
    rings = boxes[crossed[number]][:, CORNERS].reshape(-1, 4, 2) @ (1, 1j)
    first, turns = starts[number], turn[:, None] * sides
    corners, part = _cut(rings, centre, first, first + counts[number], base.copy(), turns)
    return np.column_stack([corners.real, corners.imag]), part, crossed[number]


@kernel
def _cut(
    rings: Array, centre: Array, first: Array, last: Array, base: Array, turns: Array
) -> tuple[Array, Array]:
    room = 4 * len(rings) + 4 * len(base)
    corners, parts, count = np.empty(room, np.complex128), np.empty(room, np.int64), 0
    for part in range(len(rings)):
        ring = [rings[part, 0], rings[part, 1], rings[part, 2], rings[part, 3]]
        for wall in range(first[part], last[part]):
            ring = _beside(ring, base[wall], turns[wall, centre[part]])
        for corner in ring:
            corners[count], parts[count], count = corner, part, count + 1
    return corners[:count], parts[:count]


@kernel
def _beside(ring: list[complex], base: complex, turn: complex) -> list[complex]:
    """What lies to the left of a wall through `base`, which `turn` would lay along +x."""
    kept, last = ring[:0], ring[-1]
    for corner in ring:
        was, now = ((last - base) * turn).imag - _SLIT, ((corner - base) * turn).imag - _SLIT
        if min(was, now) < -1e-8 and max(was, now) > 1e-8:
            kept.append(last + (corner - last) * (was / (was - now)))
        if now >= -1e-8:
            kept.append(corner)
        last = corner
    return kept


def _slit(boxes: Array, centres: Array, box: Array, walls: Array) -> tuple[Array, Array]:
    """The parts that hold a centre, and the box of each."""
    crossed, number = np.unique(box, return_inverse=True)
    lines, line = np.unique(walls, axis=0, return_inverse=True)
    slits = shapely.buffer(shapely.linestrings(lines), _SLIT, cap_style="square")[line]
    shapes, turn = shapely.box(*boxes[crossed].T), np.arange(len(box)) - np.searchsorted(box, box)
    for each in np.unique(turn):
        rows = turn == each
        shapes[number[rows]] = shapely.difference(shapes[number[rows]], slits[rows])
    parts, source = shapely.get_parts(shapes, return_index=True)
    kept = shapely.intersects_xy(parts, *centres[crossed[source]].T).any(axis=0)
    return parts[kept], crossed[source[kept]]
