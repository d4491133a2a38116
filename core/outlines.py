"""Polygons as triangles and as lines."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array


def sheet(outline: shapely.Geometry, height: float) -> Array:
    """Level triangles that fill a polygon."""
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline))
    return np.insert(rings.reshape(-1, 4, 2)[:, :3], 2, height, axis=2)


def outline_segments(areas: shapely.Geometry) -> Array:
    """The sides of polygons as lines, holes included."""
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(areas)), return_index=True
    )
    return np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]
