"""Scenes that come from no file."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.outlines import sheet


def scene_from_segments(segments: Array, name: str = "Plan") -> Scene:
    """A drawing of walls from (n, 2, 2) or (n, 4) end points in metres."""
    lines = np.asarray(segments, dtype=float).reshape(-1, 2, 2)
    return Scene(name, (Part("walls", lines=lines),), metres_per_unit=1.0, is_all_walls=True)


def empty_plan(width: float = 30.0, depth: float = 20.0) -> Scene:
    """Bare ground to draw walls on."""
    ground = Part("Ground", sheet(shapely.box(0, 0, width, depth), 0.0))
    return Scene("New plan", (ground,), metres_per_unit=1.0, up="z")
