"""Snap rounding: a soup of segments (n, 2, 2) as lines that meet only at corners on a grid."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.segments import numbered
from sightwalk.core.outlines import line_segments


def snap_rounded(segments: Array, grid: float) -> Array:
    """GEOS snaps ten times slower than it cuts, so it snaps only where a corner grazes a line."""
    corners, pairs = numbered(_union(segments))
    if not len(pairs):
        return np.empty((0, 2, 2))
    pieces = corners[pairs]
    lines = shapely.linestrings(pieces)
    line, corner = shapely.STRtree(shapely.points(corners)).query(lines, "dwithin", 2 * grid)
    grazes = (pairs[line] != corner[:, None]).all(axis=1)
    is_tight = np.isin(pairs[:, 0], corner[grazes]) | np.isin(pairs[:, 1], corner[grazes])
    is_tight[line[grazes]] = True
    # GEOS rounds these too, so that both sets break a tie the same way.
    rounded = shapely.set_precision(shapely.linestrings(corners), grid, "pointwise")
    clear = shapely.get_coordinates(rounded)[pairs[~is_tight]]
    clear = clear[(clear[:, 0] != clear[:, 1]).any(axis=1)]
    return np.concatenate([clear, _union(pieces[is_tight], grid)])


def faces_of(lines: Array) -> Array:
    """The polygons that `snap_rounded` lines enclose."""
    if not len(lines):
        return np.empty(0, object)
    chains = shapely.line_merge([shapely.multilinestrings(lines)])  # polygonize holds the GIL
    return shapely.get_parts(shapely.polygonize(shapely.get_parts(chains)))


def _union(segments: Array, grid: float | None = None) -> Array:
    if not len(segments):
        return np.empty((0, 2, 2))
    with np.errstate(all="ignore"):  # GEOS divides by the length of a speck, and copes
        union = shapely.union_all(shapely.multilinestrings(segments), grid_size=grid)
    return line_segments(shapely.get_parts(union))
