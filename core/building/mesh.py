"""A scene as one array of triangles in metres, each with its role."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.frame import Frame
from sightwalk.core.building.roles import Role, role_of
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene

DRAWN_WALL_HEIGHT = 3.0


@dataclass(frozen=True, eq=False)
class Mesh:
    triangles: Array
    """(n, 3, 3) metres, z up."""
    roles: Array
    """(n,) `Role` values."""

    @cached_property
    def obstacles(self) -> Array:
        """The triangles that carry or stop a walker."""
        blocks = self.roles <= Role.GLASS
        return self.triangles if blocks.all() else self.triangles[blocks]

    @cached_property
    def hull(self) -> Array:
        """(m, 2) corners of the convex footprint, anticlockwise."""
        return convex_hull(self.obstacles[:, :, :2].reshape(-1, 2))


def scene_from_segments(segments: Array, name: str = "Plan") -> Scene:
    """A drawing of walls from (n, 2, 2) or (n, 4) end points in metres."""
    lines = np.asarray(segments, dtype=float).reshape(-1, 2, 2)
    return Scene(name, (Part("walls", lines=lines),), metres_per_unit=1.0)


def build_mesh(scene: Scene, frame: Frame) -> Mesh:
    pieces = [
        extrude(part.lines * frame.metres_per_unit, 0.0, DRAWN_WALL_HEIGHT)
        if scene.is_drawing
        else frame.to_metres(part.triangles)
        for part in scene.parts
    ]
    roles = np.repeat([role_of(part) for part in scene.parts], [len(each) for each in pieces])
    mesh = Mesh(np.concatenate(pieces), roles.astype(np.uint8))
    if not scene.is_drawing:
        return mesh
    floor = sheet(shapely.Polygon(mesh.hull), 0.0)
    return Mesh(
        np.concatenate([mesh.triangles, floor]),
        np.concatenate([mesh.roles, np.full(len(floor), Role.SOLID, np.uint8)]),
    )


def extrude(lines: Array, bottom: float, top: float) -> Array:
    """Two upright triangles for each of (n, 2, 2) lines."""
    triangles = np.empty((len(lines), 6, 3))
    triangles[:, :, :2] = lines[:, [0, 1, 1, 0, 1, 0]]
    triangles[:, :, 2] = [bottom, bottom, top, bottom, top, top]
    return triangles.reshape(-1, 3, 3)


def sheet(outline: shapely.Geometry, height: float) -> Array:
    """Level triangles that fill a polygon."""
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline))
    corners = rings.reshape(-1, 4, 2)[:, :3]
    return np.concatenate([corners, np.full((len(corners), 3, 1), height)], axis=2)


def outline_segments(areas: shapely.Geometry) -> Array:
    """The (n, 2, 2) sides of polygons, holes included."""
    points, ring = shapely.get_coordinates(
        shapely.get_rings(shapely.get_parts(areas)), return_index=True
    )
    return np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]


def convex_hull(points: Array) -> Array:
    hull = shapely.linestrings(points).convex_hull if len(points) > 1 else None
    if not isinstance(hull, shapely.Polygon):
        raise InputError("The model covers no area in plan. Check its up axis and its parts.")
    return shapely.get_coordinates(shapely.orient_polygons(hull))[:-1]
