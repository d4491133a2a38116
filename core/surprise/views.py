"""What a visitor takes in at a place: the isovist's shape, and three features of it."""

import math
from contextvars import Context
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building
from sightwalk.core.isovist import sight_of
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.memory.shapes import empty_rows, encode_shapes
from sightwalk.core.work import in_parallel

DIRECTIONS = np.exp(1j * np.radians(np.arange(360)))
_AREA_WEIGHT = 0.1
_LEAST_AREA = 1e-12  # m²; keeps the logarithm finite for a point that sees nothing
_CHUNK = 128


class Views(NamedTuple):
    shapes: Array  # (n, ·) encoded patterns for the IMB
    features: Array  # (n, 3) patterns for the AMB: 0.1 ln area, circularity, eccentricity

    @property
    def area(self) -> Array:
        return np.exp(self.features[:, 0] / _AREA_WEIGHT)


def views_of_rays(rays: Array) -> Views:
    """From (n, 360) ray lengths in metres."""
    outlines = rays * DIRECTIONS
    return Views(encode_shapes(outlines), _features(outlines))


def views_at(building: Building, points: Array) -> Views:
    """From (n, 3) points underfoot."""
    sight, count = sight_of(building), len(points)
    views = Views(empty_rows(count), np.empty((count, 3)))

    def look(rows: Array) -> None:
        rays = Context().run(sight.rays, points[rows])  # unwatched: progress is reported here
        views.shapes[rows], views.features[rows] = views_of_rays(rays)

    for _ in in_parallel("Looking around", look, by_height(points, _CHUNK)):
        pass
    return views


@kernel
def _features(outlines: Array) -> Array:
    features = np.empty((len(outlines), 3))
    for n in range(len(outlines)):
        area = perimeter = x = y = xx = yy = xy = 0.0
        a = outlines[n, -1]
        for b in outlines[n]:
            # The moments of the triangle (viewpoint, a, b), less their constant factors.
            part = (a.real * b.imag - a.imag * b.real) / 2
            both, edge = a + b, b - a
            area += part
            perimeter += math.sqrt(edge.real**2 + edge.imag**2)
            x += part * both.real
            y += part * both.imag
            xx += part * (both.real**2 + a.real**2 + b.real**2)
            yy += part * (both.imag**2 + a.imag**2 + b.imag**2)
            xy += part * (both.real * both.imag + a.real * a.imag + b.real * b.imag)
            a = b
        circularity = eccentricity = 0.0
        if area > _LEAST_AREA:
            x, y = x / (3 * area), y / (3 * area)
            xx, yy, xy = (
                xx / (12 * area) - x * x,
                yy / (12 * area) - y * y,
                xy / (12 * area) - x * y,
            )
            spread = math.hypot(xx - yy, 2 * xy)  # the difference of the eigenvalues
            circularity = 4 * math.pi * area / perimeter**2
            eccentricity = math.sqrt(2 * spread / (xx + yy + spread))
        features[n, 0] = _AREA_WEIGHT * math.log(max(area, _LEAST_AREA))
        features[n, 1], features[n, 2] = circularity, eccentricity
    return features
