"""What a storey's edits build and demolish, for drawing."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import GLASS, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import outline_of_edit
from sightwalk.core.outlines import line_segments, polygons_of

if TYPE_CHECKING:
    from sightwalk.core.building.plans.plan import Plan

_HAIR = 0.005


class WallChanges(NamedTuple):
    new: shapely.Geometry
    """Solid walls and shut doors that still stand after the last edit."""
    glass: shapely.Geometry
    demolished: shapely.Geometry
    """The cut through the existing walls that go."""
    lines: Array
    """(n, 2, 2) what else goes: walls drawn as one line, glass and low things."""


def wall_changes(existing: "Plan", steps: Sequence[Edit]) -> WallChanges:
    new = glass = cleared = shapely.MultiPolygon()
    for step in Edits(tuple(steps)).mitred():
        outline = outline_of_edit(step)
        if step.clears:
            new, glass = new.difference(outline), glass.difference(outline)
            cleared = cleared.union(outline)
        elif step.kind == GLASS:
            glass = glass.union(outline)
        else:
            new = new.union(outline)
    shapely.prepare(cleared)
    faces = shapely.get_parts(existing.walls)
    faces = shapely.make_valid(faces[shapely.intersects(cleared, faces)])
    gone = polygons_of(shapely.union_all(shapely.intersection(faces, cleared)))
    # An erasure overshoots its wall a little, into those that meet it.
    gone = gone.buffer(-2 * _HAIR, join_style="mitre").buffer(2 * _HAIR, join_style="mitre")
    lines = np.concatenate([existing.lines, existing.glass, existing.low])
    if cleared.is_empty:
        lines = lines[:0]
    else:
        low, high = np.reshape(cleared.bounds, (2, 2))
        lines = lines[((lines.max(axis=1) >= low) & (lines.min(axis=1) <= high)).all(axis=1)]
    bare = cleared.difference(shapely.union_all(faces).buffer(_HAIR))
    pieces = shapely.get_parts(shapely.intersection(shapely.linestrings(lines), bare))
    pieces = shapely.get_parts(shapely.union_all(pieces[shapely.length(pieces) > 6 * _HAIR]))
    return WallChanges(*map(polygons_of, (new, glass, gone)), line_segments(pieces))
