"""Tidying a soup of segments into lines that meet only at their ends."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.segments import straightened
from sightwalk.core.outlines import line_segments, unshared


def noded(segments: Array, footprint: shapely.Geometry, grid: float) -> Array:
    """The parts (m, 2, 2) of `segments` within `footprint`, each once, with corners on `grid`."""
    segments = straightened(segments)
    lines = shapely.linestrings(segments)
    shapely.prepare(footprint := unshared(footprint))
    leaving = ~shapely.contains_xy(footprint, segments[..., 0], segments[..., 1]).all(axis=1)
    if leaving.any():
        lines[leaving] = shapely.intersection(lines[leaving], footprint)
        lines = lines[shapely.length(lines) > 0]
    if not len(lines):
        return np.empty((0, 2, 2))
    union = shapely.union_all(shapely.multilinestrings(lines), grid_size=grid)
    return line_segments(shapely.get_parts(union))
