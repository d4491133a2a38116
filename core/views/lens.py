"""A pinhole camera."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array

FIELD = math.radians(88)
"""The angle that a picture's longer side spans."""


class Lens(NamedTuple):
    """Pixel (i, j) looks along (i + ½ − width / 2, j + ½ − height / 2, focal) in `axes`."""

    eye: Array
    axes: Array
    """Rows: right, down and forward."""
    focal: float
    width: int
    height: int


def lens_at(
    eye: Array, heading: float, pitch: float, size: tuple[int, int], field: float = FIELD
) -> Lens:
    """`heading` is anticlockwise from +x and `pitch` upwards, in radians. `size` is (w, h)."""
    right = np.array([math.sin(heading), -math.cos(heading), 0.0])
    forward = np.array([-right[1] * math.cos(pitch), right[0] * math.cos(pitch), math.sin(pitch)])
    axes = np.array([right, np.cross(forward, right), forward])
    focal = max(size) / 2 / math.tan(field / 2)
    return Lens(np.array(eye, float), axes, focal, int(size[0]), int(size[1]))


def field_of_view(size: tuple[int, int]) -> float:
    """The angle from the left edge of a picture to its right."""
    return 2 * math.atan(math.tan(FIELD / 2) * size[0] / max(size))
