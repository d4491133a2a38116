"""Making, measuring and trimming arrays of triangles (n, 3, 3) and lines (n, 2, 2)."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.errors import InputError


@kernel
def area_vectors(triangles: Array) -> Array:
    vectors = np.empty((len(triangles), 3))
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        for axis in range(3):
            u, v = (axis + 1) % 3, (axis + 2) % 3
            twice = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
            vectors[index, axis] = twice / 2
    return vectors


def areas_of(triangles: Array) -> Array:
    vectors = area_vectors(triangles)
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


@kernel
def spans(shapes: Array, axis: int) -> tuple[Array, Array]:
    """The least and greatest coordinate of each triangle or line."""
    low, high = np.empty(len(shapes)), np.empty(len(shapes))
    for index in range(len(shapes)):
        ends = shapes[index, 0, axis], shapes[index, 1, axis], shapes[index, -1, axis]
        low[index], high[index] = min(ends), max(ends)
    return low, high


def box_of(shapes: Array) -> Array:
    """The least and the greatest corner of triangles or lines."""
    along = [shapes[..., axis] for axis in range(shapes.shape[-1])]
    return np.array([[each.min() for each in along], [each.max() for each in along]])


def extrude(lines: Array, bottom: float, top: float) -> Array:
    """Two upright triangles for each line."""
    triangles = np.empty((len(lines), 6, 3))
    triangles[:, :, :2] = lines[:, [0, 1, 1, 0, 1, 0]]
    triangles[:, :, 2] = [bottom, bottom, top, bottom, top, top]
    return triangles.reshape(-1, 3, 3)


def convex_hull(points: Array) -> Array:
    """The (m, 2) corners, anticlockwise."""
    hull = shapely.linestrings(_outer(points)).convex_hull if len(points) > 1 else None
    if not isinstance(hull, shapely.Polygon):
        raise InputError("The model covers no area in plan. Check its up axis and its parts.")
    return shapely.get_coordinates(shapely.orient_polygons(hull))[:-1]


def _outer(points: Array) -> Array:
    """Drop the points inside a sample's hull, which spares GEOS most of a large model."""
    if len(points) < 10_000:
        return points
    inner = shapely.linestrings(points[:: len(points) // 2000]).convex_hull
    corners = shapely.get_coordinates(shapely.orient_polygons(inner))
    x, y = np.ascontiguousarray((points - corners[0]).T)
    outside = np.zeros(len(points), bool)
    for (ax, ay), (dx, dy) in zip(corners - corners[0], np.diff(corners, axis=0), strict=False):
        outside |= dx * y - dy * x < dx * ay - dy * ax
    return np.concatenate([corners, points[outside]]) if inner.area else points


def behind(triangles: Array, normal: Array, offset: float) -> tuple[Array, Array]:
    """What lies where point · normal ≤ offset, and the triangle that each piece came from."""
    depth = triangles @ normal - offset
    beyond = (depth > 0).sum(axis=1)
    pieces, sources = [triangles[beyond == 0]], [np.flatnonzero(beyond == 0)]
    for count in (1, 2):
        rows = np.flatnonzero(beyond == count)
        alone = ((depth[rows] > 0) == (count == 1)).argmax(axis=1)
        order = (alone[:, None] + np.arange(3)) % 3
        a, b, c = triangles[rows[:, None], order].swapaxes(0, 1)
        da, db, dc = depth[rows[:, None], order].T[..., None]
        ab, ac = a + (b - a) * da / (da - db), a + (c - a) * da / (da - dc)
        for corners in [(ab, b, c), (ab, c, ac)] if count == 1 else [(a, ab, ac)]:
            pieces.append(np.stack(corners, axis=1))
            sources.append(rows)
    return np.concatenate(pieces), np.concatenate(sources)


def cropped(triangles: Array, box: Array) -> tuple[Array, Array]:
    """What lies over a box [[x0, y0], [x1, y1]], and the triangle that each piece came from."""
    source = np.arange(len(triangles))
    for axis in range(2):
        for sign, limit in zip((-1, 1), box[:, axis], strict=True):
            if (sign * triangles[..., axis] > sign * limit).any():
                triangles, kept = behind(triangles, sign * np.eye(3)[axis], sign * limit)
                source = source[kept]
    return triangles, source
