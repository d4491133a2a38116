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
    return line_segments(shapely.get_rings(shapely.get_parts(areas)))


def line_segments(lines: Array) -> Array:
    """The (n, 2, 2) straight pieces of an array of line strings or rings."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    return np.stack([points[:-1], points[1:]], axis=1)[line[:-1] == line[1:]]


def polygons_of(shapes: object) -> shapely.Geometry:
    """All that has an area, as one multipolygon."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    return shapely.multipolygons(parts[shapely.area(parts) > 0])


def unshared(shape: shapely.Geometry) -> shapely.Geometry:
    """A copy for `prepare`, `contains_xy` or `intersects_xy`, of a shape that other jobs may use.

    Those build an index inside the shape, and two threads that do so at once corrupt the heap.
    """
    return shapely.from_wkb(shape.wkb)
