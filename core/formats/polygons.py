"""Triangles for the polygonal faces of a mesh."""

import mapbox_earcut
import numpy as np

from sightwalk.core.arrays import Array


def triangulate(vertices: Array, corners: Array, sizes: Array) -> tuple[Array, Array]:
    """Split faces, concave ones and those with a slit to a hole included.

    `corners` lists the vertex numbers of every face in turn, and `sizes` how many each face has.
    Returns (n, 3) vertex numbers and the (n,) face of each triangle.
    """
    starts = np.cumsum(sizes) - sizes
    triangles, owners = [], []
    for size in np.unique(sizes):
        faces = np.flatnonzero(sizes == size)
        rings = corners[starts[faces, None] + np.arange(size)]
        if size > 3:
            points = vertices[rings] - vertices[rings[:, :1]]
            fan = np.cross(points[:, 1:-1], points[:, 2:])
            normals = fan.sum(axis=1)
            # A fan covers its face exactly unless one of its triangles is turned over.
            folded = (np.einsum("ftk,fk->ft", fan, normals) < 0).any(axis=1)
            for row in np.flatnonzero(folded):
                ears = _clip_ears(points[row], normals[row])
                triangles.append(rings[row][ears])
                owners.append(np.full(len(ears), faces[row]))
            rings, faces = rings[~folded], faces[~folded]
        fan_corners = [(0, corner, corner + 1) for corner in range(1, size - 1)]
        triangles.append(rings[:, fan_corners].reshape(-1, 3))
        owners.append(np.repeat(faces, size - 2))
    return np.concatenate(triangles), np.concatenate(owners)


def _clip_ears(ring: Array, normal: Array) -> Array:
    flat = np.ascontiguousarray(np.delete(ring, np.abs(normal).argmax(), axis=1))
    ends = np.array([len(ring)], np.uint32)
    return mapbox_earcut.triangulate_float64(flat, ends).reshape(-1, 3)
