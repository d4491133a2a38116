"""A scene as one array of triangles in metres, each with its role."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.triangles import convex_hull, cropped, extrude, spans
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene

ADDED = -1
"""The part of a triangle that an edit has made."""
_GROUNDS = 30.0
"""How much terrain is kept round the outermost walls, in metres."""


@dataclass(frozen=True, eq=False)
class Mesh:
    triangles: Array
    """(n, 3, 3) metres, z up."""
    roles: Array
    """(n,) `Role` values."""
    part: Array
    """(n,) the index of the part that each came from."""
    notes: tuple[str, ...] = ()

    @cached_property
    def obstacles(self) -> Array:
        """The triangles that carry or stop a walker."""
        blocks = self.roles <= Role.GLASS
        return self.triangles if blocks.all() else self.triangles[blocks]

    @cached_property
    def hull(self) -> Array:
        """(m, 2) corners of the convex footprint, anticlockwise."""
        return convex_hull(self.obstacles[:, :, :2].reshape(-1, 2))

    def having(self, triangles: Array, source: Array, *notes: str) -> "Mesh":
        """A mesh of other triangles, each with the role and part of the one at `source`."""
        return Mesh(triangles, self.roles[source], self.part[source], self.notes + notes)

    def adding(self, triangles: Array, role: Role) -> "Mesh":
        return Mesh(
            np.concatenate([self.triangles, triangles]),
            np.append(self.roles, np.full(len(triangles), role, self.roles.dtype)),
            np.append(self.part, np.full(len(triangles), ADDED, self.part.dtype)),
            self.notes,
        )


def build_mesh(scene: Scene, reading: Reading, settings: ImportSettings) -> Mesh:
    frame, is_drawing = reading.frame, scene.is_drawing
    if is_drawing:
        triangles, part = _drawn_walls(reading)
    else:
        triangles = frame.to_metres(np.concatenate([part.triangles for part in reading.parts]))
        counts = [len(part.triangles) for part in reading.parts]
        part = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    mesh = Mesh(triangles, reading.roles[part], part)
    if settings.crop is None:
        mesh = _without_strays(mesh, is_drawing)
        return mesh if is_drawing else _without_far_terrain(mesh)
    mesh = mesh.having(*cropped(triangles, np.reshape(settings.crop, (2, 2))))
    if not len(mesh.obstacles):
        raise InputError("The crop holds nothing solid. Draw it round the building.")
    return mesh


def _drawn_walls(reading: Reading) -> tuple[Array, Array]:
    """Two upright triangles for each line of each storey, and the part of each."""
    lines, parts = zip(*reading.stack.storeys, strict=True)
    walls = [
        extrude(own, level, level + DRAWN_WALL_HEIGHT)
        for own, level in zip(lines, reading.stack.elevations, strict=True)
    ]
    return np.concatenate(walls), np.concatenate(parts).repeat(2)


def _without_strays(mesh: Mesh, is_drawing: bool) -> Mesh:
    shapes = mesh.obstacles[::2, :2, :2] if is_drawing else mesh.obstacles
    near = without_strays(shapes)
    if near.all():
        return mesh
    kept = np.ones(len(mesh.triangles), bool)
    kept[mesh.roles <= Role.GLASS] = np.repeat(near, 2) if is_drawing else near
    note = "Something small lies far from the building, and is left out. A crop overrules this."
    return mesh.having(mesh.triangles[kept], kept, note)


def _without_far_terrain(mesh: Mesh) -> Mesh:
    solid = mesh.obstacles
    low, high = np.array([spans(solid, axis) for axis in range(3)]).swapaxes(0, 1)
    # Slivers of wall count, since a curved wall is made of them. No slope of terrain is this steep.
    u, v = solid[:, 1, :2] - solid[:, 0, :2], solid[:, 2, :2] - solid[:, 0, :2]
    in_plan = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0])
    walls = in_plan < 0.02 * (high[2] - low[2]) * (high[:2] - low[:2]).max(axis=0)
    if not walls.any():
        return mesh
    site = np.array([low[:2, walls].min(axis=1) - _GROUNDS, high[:2, walls].max(axis=1) + _GROUNDS])
    if (low[:2].min(axis=1) >= site[0]).all() and (high[:2].max(axis=1) <= site[1]).all():
        return mesh
    note = f"Ground more than {_GROUNDS:g} m beyond the walls is left out. A crop overrules this."
    return mesh.having(*cropped(mesh.triangles, site), note)
