"""Horizontal cuts through the mesh."""

import numpy as np

from sightwalk.core.arrays import Array, kernel

HAIR = 1e-5
"""Cuts lie this much higher, so that a sill at eye height never blocks by the luck of rounding."""
_LEVEL_STEP = 0.1


def sight_levels(z: Array, floors: Array, eye_height: float) -> Array:
    """Eye heights in steps of 0.1 m from each point's storey, so that few sections serve all."""
    steps = np.round((z - floors) / _LEVEL_STEP)
    return np.round(floors + eye_height + steps * _LEVEL_STEP, 6)


def cut(triangles: Array, chosen: Array, height: float) -> Array:
    """(n, 2, 2) segments where the `chosen` triangles cross a height."""
    return _cut(triangles, chosen, height + HAIR)


@kernel
def _cut(triangles: Array, chosen: Array, height: float) -> Array:
    segments = np.empty((len(triangles), 2, 2))
    count = 0
    for index in range(len(triangles)):
        if not chosen[index]:
            continue
        ends = 0
        for k in range(3):
            low, high = k, (k + 1) % 3
            if triangles[index, low, 2] > triangles[index, high, 2]:
                low, high = high, low  # both triangles of an edge then compute the same point
            bottom, top = triangles[index, low, 2], triangles[index, high, 2]
            if bottom <= height < top:
                for axis in range(2):
                    a, b = triangles[index, low, axis], triangles[index, high, axis]
                    segments[count, ends, axis] = a + (b - a) * (height - bottom) / (top - bottom)
                ends += 1
        count += ends // 2
    return segments[:count].copy()
