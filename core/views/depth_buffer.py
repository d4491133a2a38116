"""A z-buffer: which triangle each pixel sees, and how near it is.

Nearness is 1 / depth, which is linear across a plane's picture. Edges are planes through the eye,
so a triangle that reaches behind the eye needs no clipping.
"""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.geometry.triangles import spans
from sightwalk.core.views.lens import Lens

_CLUSTER = 32
_TILE = 16
_NEAR = 1e-3
_FLUSH = 1.0005
"""Glass that lies in a wall's face loses to the wall."""

Vector = tuple[float, float, float]


class Clusters(NamedTuple):
    """Triangles in runs of neighbours, so that a run out of sight is skipped whole."""

    triangles: Array
    source: Array
    """The index that each had when given."""
    boxes: Array
    """(runs, 2, 3) lowest and highest corners."""


class DepthBuffer(NamedTuple):
    nearness: Array
    """(h, w), and 0 where there is nothing."""
    triangle: Array
    """(h, w) indices, and -1 where there is nothing."""


def clustered(triangles: Array, among: Array) -> Clusters:
    """Of the `among` mask of (n, 3, 3) triangles, which should lie near the origin."""
    source = np.flatnonzero(among).astype(np.int32)
    if not len(source):
        return Clusters(triangles[source], source, np.empty((0, 2, 3)))
    low, high = np.array([spans(triangles, axis) for axis in range(3)])[:, :, source].swapaxes(0, 1)
    order = np.argsort(_curve_keys(low, high))
    starts = np.arange(0, len(order), _CLUSTER)
    corners = (
        np.minimum.reduceat(low[:, order], starts, axis=1).T,
        np.maximum.reduceat(high[:, order], starts, axis=1).T,
    )
    boxes = np.ascontiguousarray(np.stack(corners, axis=1), float)
    return Clusters(triangles[source[order]], source[order], boxes)


def see(clusters: Clusters, lens: Lens, behind: DepthBuffer | None = None) -> DepthBuffer:
    """The nearest triangles, of those in front of `behind`."""
    shape = lens.height, lens.width
    nearness = np.zeros(shape, np.float32) if behind is None else behind.nearness * _FLUSH
    seen = DepthBuffer(nearness, np.full(shape, -1, np.int32))
    _draw(*clusters, lens, *seen)
    return seen


@kernel
def _curve_keys(low: Array, high: Array) -> Array:
    """Places on a Z-order curve, with large triangles apart from the small."""
    keys = np.zeros(low.shape[1], np.int64)
    for index in range(len(keys)):
        size = 0.0
        for axis in range(3):
            size = max(size, high[axis, index] - low[axis, index])
            cell = int((low[axis, index] + high[axis, index]) * 8) + 2**19
            for bit in range(20):
                keys[index] |= (cell >> bit & 1) << (3 * bit + axis)
        keys[index] |= (int(size > 1.5) + int(size > 12)) << 60
    return keys


@kernel(inline="always")
def _viewed(lens: Lens, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Column and row, each times the depth, and the depth."""
    x, y, z, axes = x - lens.eye[0], y - lens.eye[1], z - lens.eye[2], lens.axes
    depth = axes[2, 0] * x + axes[2, 1] * y + axes[2, 2] * z
    across = (axes[0, 0] * x + axes[0, 1] * y + axes[0, 2] * z) * lens.focal
    down = (axes[1, 0] * x + axes[1, 1] * y + axes[1, 2] * z) * lens.focal
    return across + (lens.width - 1) / 2 * depth, down + (lens.height - 1) / 2 * depth, depth


@kernel(inline="always")
def _beyond(lens: Lens, viewed: Vector) -> int:
    """A bit for each side of the field of view that a point is outside."""
    u, v, depth = viewed
    past = 8 * (u > lens.width * depth) + 16 * (v > lens.height * depth)
    return (depth < _NEAR) + 2 * (u < 0) + 4 * (v < 0) + past


@kernel
def window_of(box: Array, lens: Lens) -> tuple[int, int, int, int, float]:
    """The columns and rows, as two ranges, that a box may cover, and its greatest nearness."""
    left, right, top, bottom, least = np.inf, -np.inf, np.inf, -np.inf, np.inf
    outside = 31
    for k in range(8):
        u, v, depth = _viewed(lens, box[k & 1, 0], box[k >> 1 & 1, 1], box[k >> 2, 2])
        outside &= _beyond(lens, (u, v, depth))
        left, right = min(left, u / depth), max(right, u / depth)
        top, bottom = min(top, v / depth), max(bottom, v / depth)
        least = min(least, depth)
    if outside:
        return 0, 0, 0, 0, 0.0
    if least < _NEAR:
        return 0, lens.width, 0, lens.height, np.inf
    return (*_between(left, right, lens.width), *_between(top, bottom, lens.height), 1 / least)


@kernel(inline="always")
def _between(low: float, high: float, count: int) -> tuple[int, int]:
    first = np.ceil(min(max(low - 1e-6, 0.0), count))
    return int(first), int(np.floor(min(max(high + 1e-6, -1.0), count - 1))) + 1


@kernel
def _draw(
    triangles: Array, source: Array, boxes: Array, lens: Lens, nearness: Array, found: Array
) -> None:
    """Near runs go first, so that they hide the far ones."""
    runs, distances = np.empty(len(boxes), np.int64), np.zeros(len(boxes))
    count = 0
    for run in range(len(boxes)):
        left, right, top, bottom, _ = window_of(boxes[run], lens)
        if left < right and top < bottom:
            for axis in range(3):
                at = lens.eye[axis]
                distances[count] += max(boxes[run, 0, axis] - at, at - boxes[run, 1, axis], 0) ** 2
            runs[count] = run
            count += 1
    farthest = np.zeros((lens.height // _TILE + 1, lens.width // _TILE + 1), np.float32)
    ends = np.empty((2, lens.height), np.int32)
    for run in runs[np.argsort(distances[:count])]:
        if _is_hidden(window_of(boxes[run], lens), nearness, farthest):
            continue
        for k in range(run * _CLUSTER, min((run + 1) * _CLUSTER, len(triangles))):
            a = _viewed(lens, triangles[k, 0, 0], triangles[k, 0, 1], triangles[k, 0, 2])
            b = _viewed(lens, triangles[k, 1, 0], triangles[k, 1, 1], triangles[k, 1, 2])
            c = _viewed(lens, triangles[k, 2, 0], triangles[k, 2, 1], triangles[k, 2, 2])
            if _beyond(lens, a) & _beyond(lens, b) & _beyond(lens, c):
                continue
            top, bottom = 0, lens.height
            if min(a[2], b[2], c[2]) > _NEAR:
                rows = a[1] / a[2], b[1] / b[2], c[1] / c[2]
                top, bottom = _between(min(rows), max(rows), lens.height)
            if top < bottom:
                _fill(a, b, c, top, bottom, source[k], nearness, found, ends)


@kernel
def _is_hidden(window: tuple[int, int, int, int, float], nearness: Array, farthest: Array) -> bool:
    """`farthest` bounds each tile's nearness from below, and is tightened only when it fails."""
    left, right, top, bottom, near = window
    for j in range(top // _TILE, (bottom - 1) // _TILE + 1):
        for i in range(left // _TILE, (right - 1) // _TILE + 1):
            if farthest[j, i] > near:
                continue
            least = np.float32(np.inf)
            for row in range(j * _TILE, min((j + 1) * _TILE, nearness.shape[0])):
                for column in range(i * _TILE, min((i + 1) * _TILE, nearness.shape[1])):
                    value = nearness[row, column]
                    if value <= near and top <= row < bottom and left <= column < right:
                        return False
                    least = min(least, value)
            farthest[j, i] = least
    return True


@kernel(inline="always")
def _cross(a: Vector, b: Vector, sign: float) -> Vector:
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return sign * x, sign * y, sign * z


@kernel(inline="always")
def _narrowed(edge: Vector, row: int, left: float, right: float) -> tuple[float, float]:
    """The part of a row's span that is inside an edge."""
    rest = edge[1] * row + edge[2]
    if edge[0] > 0:
        return max(left, rest * (-1 / edge[0])), right
    if edge[0] < 0:
        return left, min(right, rest * (-1 / edge[0]))
    return left, right if rest >= 0 else -1.0


@kernel
def _fill(
    a: Vector,
    b: Vector,
    c: Vector,
    top: int,
    bottom: int,
    index: int,
    near: Array,
    found: Array,
    ends: Array,
) -> None:
    p = _cross(b, c, 1.0)
    volume = a[0] * p[0] + a[1] * p[1] + a[2] * p[2]
    if not abs(volume) > 1e-9:
        return
    sign, width = np.sign(volume), near.shape[1]
    p, q, r = _cross(b, c, sign), _cross(c, a, sign), _cross(a, b, sign)
    slope = np.float32((p[0] + q[0] + r[0]) / abs(volume))
    # Every row's span comes first, in a loop that takes several rows at once.
    for k in range(bottom - top):
        row = int(np.int32(top + k))
        left, right = _narrowed(p, row, 0.0, float(width))
        left, right = _narrowed(q, row, left, right)
        left, right = _narrowed(r, row, left, right)
        ends[0, k], ends[1, k] = _between(left, right, width)
    for row in range(top, bottom):
        first, stop = ends[0, np.uint64(row - top)], ends[1, np.uint64(row - top)]
        if first >= stop:
            continue
        total = (p[0] + q[0] + r[0]) * first + (p[1] + q[1] + r[1]) * row + p[2] + q[2] + r[2]
        start = np.float32(total * (1 / abs(volume)))
        for k in range(stop - first):
            at = np.uint64(row), np.uint64(first + k)  # unsigned, to skip the test for negatives
            value, before = start + slope * np.float32(np.int32(k)), near[at]
            found[at] = index if value > before else found[at]
            near[at] = max(value, before)
