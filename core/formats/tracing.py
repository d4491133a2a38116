"""Straight, sub-pixel outlines of the shapes in an image."""

import numpy as np
import shapely
from contourpy import contour_generator

from sightwalk.core.arrays import Array

_TOLERANCE = 0.9
"""Pixels. The steps of a slanting edge stray less than this from a straight line."""
_CHAMFER = 2.5
"""A side shorter than this, between two long ones, is a corner that the pixels have blunted."""


def trace(field: Array, level: float, zoom: int = 1) -> shapely.Geometry:
    """The polygons where a (y, x) `field` passes `level`. Pixel (0, 0) spans 0 to 1.

    `zoom` says how many times the field has been enlarged, and its flaws with it.
    """
    contours = contour_generator(z=np.pad(field, 1), fill_type="ChunkCombinedOffsetOffset")
    (points,), (starts,), (shells,) = contours.filled(level, np.inf)  # type: ignore[misc]
    if points is None:
        return shapely.MultiPolygon()
    points = (np.asarray(points) - 0.5) / zoom
    # Each point's number rides along as its height, to tell which ones a side stands for.
    numbered = np.column_stack([points, np.arange(len(points))])
    offsets = np.asarray(starts, np.int64), np.asarray(shells, np.int64)
    rings = shapely.linestrings(numbered, indices=_owners(offsets[0]))
    kept, ring = shapely.get_coordinates(
        shapely.simplify(rings, _TOLERANCE), include_z=True, return_index=True
    )
    corners, ring = _fitted_corners(points, kept[:, 2].astype(int), ring, zoom)
    rings = shapely.linearrings(corners * zoom, indices=ring)
    polygons = shapely.polygons(rings, indices=_owners(offsets[1]))
    return shapely.multipolygons(polygons)


def _owners(starts: Array) -> Array:
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def _fitted_corners(points: Array, kept: Array, ring: Array, zoom: int) -> tuple[Array, Array]:
    """Fit a line to the points between each two `kept`, and return where the lines meet."""
    joined = ring[:-1] == ring[1:]
    first, last, ring = kept[:-1][joined], kept[1:][joined], ring[1:][joined]
    length = np.linalg.norm(points[last] - points[first], axis=1)
    before = _previous(ring)
    after = np.argsort(before)
    blunt = (length < _CHAMFER) & (np.minimum(length[before], length[after]) > 2 * _CHAMFER)
    blunt &= np.bincount(ring, ~blunt)[ring] >= 4
    chord = points[last] - points[first]
    blunt &= np.abs(_cross(chord[before], chord[after])) > 0.5 * length[before] * length[after]
    first, last, ring = first[~blunt], last[~blunt], ring[~blunt]

    centre, along = _fit_lines(points, first, last, zoom)
    before = _previous(ring)
    rough = (points[first] + points[last[before]]) / 2
    sine = _cross(along, along[before])
    reach = _cross(centre[before] - centre, along[before]) / np.where(sine == 0, 1e-12, sine)
    met = centre + reach[:, None] * along
    near = np.linalg.norm(met - rough, axis=1) < _CHAMFER
    # Lines that meet far off are nearly parallel: a step joins them, and neither is tilted.
    ends = [
        centre[side] + along[side] * ((at - centre[side]) * along[side]).sum(axis=1, keepdims=True)
        for side, at in ((before, points[last[before]]), (slice(None), points[first]))
    ]
    corners = np.stack([np.where(near[:, None], met, ends[0]), ends[1]], axis=1)
    used = np.column_stack([np.ones_like(near), ~near])
    return corners[used], np.repeat(ring, used.sum(axis=1))


def _previous(ring: Array) -> Array:
    before = np.arange(len(ring)) - 1
    sizes = np.bincount(ring)
    before[np.cumsum(sizes) - sizes] += sizes
    return before


def _fit_lines(points: Array, first: Array, last: Array, zoom: int) -> tuple[Array, Array]:
    """A point and a direction for each run of points, less its ends, which round the corners."""
    trim = np.minimum((last - first) // 4, 2 * zoom)
    sizes = last - first - 2 * trim + 1
    starts = np.cumsum(sizes) - sizes
    run = points[np.arange(sizes.sum()) + np.repeat(first + trim - starts, sizes)]
    centre = np.add.reduceat(run, starts) / sizes[:, None]
    x, y = (run - np.repeat(centre, sizes, axis=0)).T
    angle = np.arctan2(np.add.reduceat(2 * x * y, starts), np.add.reduceat(x * x - y * y, starts))
    return centre, np.column_stack([np.cos(angle / 2), np.sin(angle / 2)])


def _cross(a: Array, b: Array) -> Array:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
