"""The distinct, whole lines in a soup of segments (n, 2, 2)."""

import math

import numpy as np

from sightwalk.core.arrays import Array, kernel

_GRID = 2.0**-30  # m; corners are rounded to this, so that equal ones stay equal


def numbered(segments: Array) -> tuple[Array, Array]:
    """Corners (v, 2) sorted by x then y, and each distinct segment as a sorted pair of them."""
    points = np.ascontiguousarray(segments).view(np.complex128).ravel()
    unique, number = np.unique(points, return_inverse=True)
    a, b = number[::2], number[1::2]
    keys = np.unique((np.minimum(a, b) * len(unique) + np.maximum(a, b))[a != b])
    return unique.view(np.float64).reshape(-1, 2), np.column_stack(np.divmod(keys, len(unique)))


def straightened(segments: Array) -> Array:
    """Join the parts that a cut through triangulated faces makes of one straight wall."""
    corners, pairs = numbered(np.rint(segments / _GRID) * _GRID)
    onward = np.full(len(corners), -1)
    onward[pairs[:, 0]] = np.arange(len(pairs))
    onward[np.bincount(pairs.ravel(), minlength=len(corners)) != 2] = -1
    _join(corners, pairs, onward)
    return corners[pairs[pairs[:, 0] >= 0]]


@kernel
def _join(corners: Array, pairs: Array, onward: Array) -> None:
    """Extend each pair over the `onward` pairs in line with it, and mark those with -1."""
    for first in range(len(pairs)):
        start = pairs[first, 0]
        while start >= 0:
            joint = pairs[first, 1]
            following = onward[joint]
            if following < 0:
                break
            end = pairs[following, 1]
            jx, jy = corners[joint, 0] - corners[start, 0], corners[joint, 1] - corners[start, 1]
            ex, ey = corners[end, 0] - corners[start, 0], corners[end, 1] - corners[start, 1]
            doubles_back = jx * (ex - jx) + jy * (ey - jy) <= 0
            if doubles_back or abs(jx * ey - jy * ex) > 2 * _GRID * math.hypot(ex, ey):
                break
            pairs[first, 1], pairs[following, 0] = end, -1
