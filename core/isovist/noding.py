"""Tidying a soup of segments into lines that meet only at their ends."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.segments import straightened
from sightwalk.core.building.geometry.snapping import snap_rounded
from sightwalk.core.outlines import line_segments, unshared


def noded(segments: Array, footprint: shapely.Geometry, grid: float) -> Array:
    """The parts (m, 2, 2) of `segments` within `footprint`, each once, with corners on `grid`."""
    segments = straightened(segments)
    shapely.prepare(footprint := unshared(footprint))
    within = shapely.contains_xy(footprint, segments[..., 0], segments[..., 1]).all(axis=1)
    cut = shapely.intersection(shapely.linestrings(segments[~within]), footprint)
    kept = np.concatenate([segments[within], line_segments(shapely.get_parts(cut))])
    return snap_rounded(kept, grid)
