"""The building's own extent in plan, which the site round it does not change."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.sections import HAIR, cut
from sightwalk.core.building.geometry.triangles import area_vectors, convex_hull, spans
from sightwalk.core.building.interpretation.mesh import Mesh
from sightwalk.core.building.interpretation.roles import Role

_BESIDE = 1.0
"""How far a room's wall may be from the floor that one can stand on, in metres."""
_TOUCHING = 0.05
_STEEP = 0.7
"""The greatest upward part of a wall's unit normal. What slopes less is terrain or roof."""


def envelope_of(mesh: Mesh, standing: shapely.Geometry, eye_levels: Array) -> Array:
    """(m, 2) corners of the convex hull of the `standing` places' own, and the walls round it."""
    shapely.prepare(standing)
    corners = [shapely.get_coordinates(standing.buffer(_TOUCHING, join_style="mitre"))]
    bottom, top = spans(mesh.triangles, 2)
    for level in eye_levels.tolist():
        at_eye = (bottom <= level + HAIR) & (level + HAIR < top) & (mesh.roles <= Role.DOOR)
        faces = mesh.triangles[at_eye]
        normals = area_vectors(faces)
        steep = np.abs(normals[:, 2]) < _STEEP * np.linalg.norm(normals, axis=1)
        outer = ~shapely.contains_xy(standing, faces[..., 0], faces[..., 1]).all(axis=1)
        faces = faces[steep & outer]
        lines = shapely.linestrings(cut(faces, np.ones(len(faces), bool), level))
        walls = _joined(lines, shapely.dwithin(standing, lines, _BESIDE))
        corners.append(faces[walls, :, :2].reshape(-1, 2))
    return convex_hull(np.concatenate(corners))


def _joined(lines: Array, reached: Array) -> Array:
    """The mask `reached`, with every line that a chain of touching lines joins to it."""
    rest = np.flatnonzero(~reached)
    tree, newest = shapely.STRtree(lines[rest]), np.flatnonzero(reached)
    while len(newest):
        touched = rest[np.unique(tree.query(lines[newest], "dwithin", _TOUCHING)[1])]
        newest = touched[~reached[touched]]
        reached[newest] = True
    return reached
