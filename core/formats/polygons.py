"""Triangles for the polygonal faces of a mesh."""

from collections.abc import Sequence
from itertools import chain

import mapbox_earcut
import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import ProgramError


def triangulate(vertices: Array, corners: Array, sizes: Array) -> tuple[Array, Array]:
    """Split faces, concave ones and those with a slit to a hole included.

    `corners` lists the vertex numbers of every face in turn, and `sizes` how many each face has.
    Returns (n, 3) vertex numbers and the (n,) face of each triangle.
    """
    starts = np.cumsum(sizes) - sizes
    triangles, owners = [np.empty((0, 3), int)], [np.empty(0, int)]
    for size in np.unique(sizes[sizes >= 3]):
        faces = np.flatnonzero(sizes == size)
        rings = corners[starts[faces, None] + np.arange(size)]
        if size > 3:
            points = vertices[rings] - vertices[rings[:, :1]]
            fan = np.cross(points[:, 1:-1], points[:, 2:])
            normals = fan.sum(axis=1)
            # A fan covers its face exactly unless one of its triangles is turned over.
            folded = (np.einsum("ftk,fk->ft", fan, normals) < 0).any(axis=1)
            for row in np.flatnonzero(folded):
                ears = _clip_ears(points[row], normals[row], [size])
                triangles.append(rings[row][ears])
                owners.append(np.full(len(ears), faces[row]))
            rings, faces = rings[~folded], faces[~folded]
        fan_corners = [(0, corner, corner + 1) for corner in range(1, size - 1)]
        triangles.append(rings[:, fan_corners].reshape(-1, 3))
        owners.append(np.repeat(faces, size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def triangulate_loops(vertices: Array, faces: Sequence[Sequence[Sequence[int]]]) -> Array:
    """(n, 3) vertex numbers for faces that each list an outer loop and then their holes."""
    triangles = [np.empty((0, 3), int)]
    if plain := [loops[0] for loops in faces if len(loops) == 1]:
        corners = np.fromiter(chain.from_iterable(plain), int)
        triangles.append(triangulate(vertices, corners, np.array([len(p) for p in plain]))[0])
    for loops in faces:
        if len(loops) > 1:
            corners = np.fromiter(chain.from_iterable(loops), int)
            points = vertices[corners] - vertices[corners[0]]
            outer = points[: len(loops[0])]
            normal = np.cross(outer[:-1], outer[1:]).sum(axis=0)
            triangles.append(corners[_clip_ears(points, normal, [len(loop) for loop in loops])])
    return np.concatenate(triangles)


def unroll(corners: Array, fan: bool) -> Array:
    """(n, 3) vertex numbers for a triangle strip or fan."""
    first = np.broadcast_to(corners[:1], corners[2:].shape) if fan else corners[:-2]
    return np.stack([first, corners[1:-1], corners[2:]], axis=1)


def _clip_ears(loops: Array, normal: Array, sizes: Sequence[int]) -> Array:
    flat = np.ascontiguousarray(np.delete(loops, np.abs(normal).argmax(), axis=1))
    ends = np.cumsum(sizes).astype(np.uintc)  # on Windows, uint32 has another buffer format
    try:
        return mapbox_earcut.triangulate_float64(flat, ends).reshape(-1, 3)
    except TypeError as error:  # we chose the arrays' types, not the file
        raise ProgramError(f"The triangulation refused its arguments: {error}") from error
