"""How far scattered points are from the nearest triangle, in six directions."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.geometry.triangles import spans


def probe(triangles: Array, points: Array, facing: Array) -> Array:
    """(n, 3, 2) distances: ahead and behind, left and right, up and down. A miss is infinite.

    `facing` holds each point's unit vector in plan.
    """
    found = np.full((len(points), 3, 2), np.inf)
    _sideways(triangles, points, facing, *_spanned(triangles, points, 2), found)
    _vertically(triangles, points, *_spanned(triangles, points, 0), found)
    return found


def _spanned(triangles: Array, points: Array, axis: int) -> tuple[Array, Array]:
    """The points' order along an axis, and the (2, n) range of it that each triangle spans."""
    order = np.argsort(points[:, axis])
    return order, np.searchsorted(points[order, axis], spans(triangles, axis))


@kernel
def _record(found: Array, point: int, axis: int, distance: float) -> None:
    side = int(distance < 0)
    found[point, axis, side] = min(found[point, axis, side], abs(distance))


@kernel
def _sideways(
    triangles: Array, points: Array, facing: Array, order: Array, ranks: Array, found: Array
) -> None:
    ends = np.empty((2, 2))
    for index in range(len(triangles)):
        t = triangles[index]
        for rank in range(ranks[0, index], ranks[1, index]):
            point, z, count = order[rank], points[order[rank], 2], 0
            for k in range(3):
                if (t[k, 2] <= z) != (t[k - 1, 2] <= z):
                    share = (z - t[k, 2]) / (t[k - 1, 2] - t[k, 2])
                    x = t[k, 0] + share * (t[k - 1, 0] - t[k, 0]) - points[point, 0]
                    y = t[k, 1] + share * (t[k - 1, 1] - t[k, 1]) - points[point, 1]
                    ends[count, 0] = x * facing[point, 0] + y * facing[point, 1]
                    ends[count, 1] = y * facing[point, 0] - x * facing[point, 1]
                    count += 1
            for axis in range(2):
                a, b = ends[0, 1 - axis], ends[1, 1 - axis]
                if (a <= 0) != (b <= 0):
                    _record(found, point, axis, (a * ends[1, axis] - b * ends[0, axis]) / (a - b))


@kernel
def _vertically(triangles: Array, points: Array, order: Array, ranks: Array, found: Array) -> None:
    for index in range(len(triangles)):
        t = triangles[index]
        ux, uy, vx, vy = t[1, 0] - t[0, 0], t[1, 1] - t[0, 1], t[2, 0] - t[0, 0], t[2, 1] - t[0, 1]
        twice = ux * vy - uy * vx
        if abs(twice) <= 1e-9 * (ux * ux + uy * uy + vx * vx + vy * vy):
            continue
        for rank in range(ranks[0, index], ranks[1, index]):
            point = order[rank]
            x, y = points[point, 0] - t[0, 0], points[point, 1] - t[0, 1]
            u, v = (x * vy - y * vx) / twice, (ux * y - uy * x) / twice
            if u >= 0 and v >= 0 and u + v <= 1:
                z = t[0, 2] + u * (t[1, 2] - t[0, 2]) + v * (t[2, 2] - t[0, 2])
                _record(found, point, 2, z - points[point, 2])
