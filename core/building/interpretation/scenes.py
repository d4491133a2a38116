"""Scenes that come from no file."""

from typing import Any

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.outlines import sheet


def scene_from_segments(segments: Array, name: str = "Plan") -> Scene:
    """A drawing of walls from (n, 2, 2) or (n, 4) end points in metres."""
    lines = np.asarray(segments, dtype=float).reshape(-1, 2, 2)
    return Scene(name, (Part("walls", lines=lines),), metres_per_unit=1.0, is_all_walls=True)


def scene_from_geometry(source: Any) -> Scene:
    """From a trimesh mesh or scene, or from shapely lines and polygons, however they are nested."""
    if any(kind.__module__.startswith("trimesh.") for kind in type(source).__mro__):
        from sightwalk.core.formats.meshes import scene_of

        return scene_of(source)
    try:
        shapes = np.array([*source] if np.iterable(source) else [source], object).ravel()
        while (shapely.get_type_id(shapes) > 3).any():  # a collection
            shapes = shapely.get_parts(shapes)
    except (TypeError, ValueError):
        raise InputError("Give a file, a trimesh mesh or scene, or shapely walls.") from None
    lines = [*shapes[shapely.get_dimensions(shapes) == 1], *shapely.get_rings(shapes)]
    points, line = shapely.get_coordinates(lines, return_index=True)
    segments = np.stack([points[:-1], points[1:]], axis=1)[line[:-1] == line[1:]]
    if not len(segments) or not np.isfinite(segments).all():
        raise InputError("Walls need lines or polygons, with finite coordinates.")
    return scene_from_segments(segments)


def empty_plan(width: float = 30.0, depth: float = 20.0) -> Scene:
    """Bare ground to draw walls on."""
    ground = Part("Ground", sheet(shapely.box(0, 0, width, depth), 0.0))
    return Scene("New plan", (ground,), metres_per_unit=1.0, up="z")
