"""The triangles and polylines of single Rhino objects. The library cannot make meshes itself."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import rhino3dm
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.formats.linework import ARC_STEP
from sightwalk.core.formats.polygons import triangulate, triangulate_loops

_STEPS = 24
"""Across a curved face, each way that it bends."""


def surfaces(geometry: Any) -> list[Array | None]:
    """(n, 3, 3) triangles for each face, or None for one that cannot be read."""
    if isinstance(geometry, rhino3dm.Mesh):
        return [_triangles(geometry)]
    if isinstance(geometry, rhino3dm.SubD):
        geometry.Subdivide(2)
        return [_triangles(rhino3dm.Mesh.CreateFromSubDControlNet(geometry))]
    if isinstance(geometry, rhino3dm.Extrusion):
        if (stored := geometry.GetMesh(rhino3dm.MeshType.Any)) is not None:
            return [_triangles(stored)]
        geometry = geometry.ToBrep(True)
    elif isinstance(geometry, rhino3dm.Surface):
        geometry = rhino3dm.Brep.CreateFromSurface(geometry)
    if not isinstance(geometry, rhino3dm.Brep):
        return [None]
    faces: Any = geometry.Faces  # the library's types omit that it can be iterated
    return [_face(face) for face in faces]


def polyline(curve: Any) -> Array:
    """(n, 3) points along a curve."""
    places: list[float] = []
    for start, end in pairwise(list(curve.SpanVector())):
        steps = 1
        if curve.Degree > 1:
            legs = np.diff(_points(map(curve.PointAt, np.linspace(start, end, 9))), axis=0)
            sines = np.linalg.norm(np.cross(legs[:-1], legs[1:]), axis=1)
            turn = np.arctan2(sines, (legs[:-1] * legs[1:]).sum(axis=1)).sum() * 8 / 7
            steps = max(math.ceil(turn / ARC_STEP - 1e-3), 1)
        places += np.linspace(start, end, steps, endpoint=False).tolist()
    points = _points([*map(curve.PointAt, places), curve.PointAtEnd])
    if curve.IsClosed:
        points[-1] = points[0]
    return points


def loops(face: Any) -> list[Array]:
    """The face's outer edge, then its holes."""
    ordered = sorted(face.Loops, key=lambda loop: loop.LoopIndex != face.OuterLoop.LoopIndex)
    return [polyline(loop.To3dCurve()) for loop in ordered]


def _points(points: Any) -> Array:
    return np.array([(point.X, point.Y, point.Z) for point in points], float).reshape(-1, 3)


def _triangles(mesh: Any) -> Array:
    vertices = _points(mesh.Vertices.ToPoint3dArray())
    corners = np.array(mesh.Faces.ToIntArray(False), int).reshape(-1, 4)
    sizes = np.where(corners[:, 2] == corners[:, 3], 3, 4)
    return vertices[triangulate(vertices, corners[np.arange(4) < sizes[:, None]], sizes)[0]]


def _face(face: Any) -> Array | None:
    if (stored := face.GetMesh(rhino3dm.MeshType.Any)) is not None and len(stored.Faces):
        return _triangles(stored)
    try:
        triangles = _flat_face(face) if face.IsPlanar() else _curved_face(face)
    except (AttributeError, ValueError, shapely.errors.ShapelyError):  # its edges are broken
        return None
    return triangles if len(triangles) else None


def _flat_face(face: Any) -> Array:
    rings = [ring[:-1] for ring in loops(face)]
    ends = pairwise(np.cumsum([0, *map(len, rings)]))
    vertices = np.concatenate(rings)
    return vertices[triangulate_loops(vertices, [[range(*pair) for pair in ends]])]


def _curved_face(face: Any) -> Array:
    """A grid over the surface's own coordinates, cut to the face's edges."""
    rings = [shapely.Polygon(polyline(loop.To2dCurve())[:, :2]) for loop in face.Loops]
    *holes, outer = sorted(shapely.make_valid(rings, method="structure"), key=shapely.area)
    area = outer - shapely.union_all(holes)
    u, v = (_grid(face, direction) for direction in (0, 1))
    cells = shapely.box(u[:-1, None], v[:-1], u[1:, None], v[1:]).ravel()
    pieces = shapely.get_parts(shapely.intersection(cells, area))
    cut = shapely.constrained_delaunay_triangles(pieces[shapely.area(pieces) > 0])
    corners = shapely.get_coordinates(cut).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    places, which = np.unique(corners, axis=0, return_inverse=True)
    return _points(face.PointAt(*place) for place in places.tolist())[which].reshape(-1, 3, 3)


def _grid(face: Any, direction: int) -> Array:
    knots = np.array(face.GetSpanVector(direction))
    spans = len(knots) - 1
    steps = spans * (1 if face.Degree(direction) == 1 else math.ceil(_STEPS / spans))
    return np.interp(np.linspace(0, spans, steps + 1), np.arange(spans + 1), knots)
