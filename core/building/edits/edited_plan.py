"""An edited storey's floor, walls and changes, patched from the original's: that is quicker."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import GLASS, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import outline_of_edit
from sightwalk.core.building.floors.raster import PIXEL, Raster, outline_of
from sightwalk.core.building.plans.plan import Plan, WallChanges
from sightwalk.core.outlines import line_segments, polygons_of

_HAIR = 0.005
_OVERLAP = 10
"""Pixels traced beyond a patch, so that its rim is as the original's."""


def patched_floor(floor: shapely.Geometry, before: Raster, after: Raster) -> shapely.Geometry:
    """The outline of `after`, given `floor`, which is that of `before`."""
    if before.extent != after.extent:
        return after.outline()
    shown = after.cells >= 0
    changed = np.argwhere(shown != (before.cells >= 0))[:, ::-1]
    if not len(changed):
        return floor
    box = np.array([changed.min(axis=0) - _OVERLAP, changed.max(axis=0) + _OVERLAP])
    if 4 * np.ptp(box, axis=0).prod() > shown.size:
        return after.outline()
    corner = np.array(after.extent[::2])
    low, high = np.maximum(box[0] - _OVERLAP, 0), box[1] + _OVERLAP
    patch = outline_of(shown[low[1] : high[1], low[0] : high[0]], corner + low * PIXEL, PIXEL)
    window = shapely.box(*(corner + (box + 0.25) * PIXEL).ravel())
    both = np.array([floor, patch])
    flawed = ~shapely.is_valid(both)  # repairing a sound floor takes longer than patching it
    both[flawed] = shapely.make_valid(both[flawed], method="structure", keep_collapsed=False)
    floor, patch = both
    return polygons_of(floor.difference(window).union(patch.intersection(window)))


def patched_walls(walls: shapely.Geometry, steps: list[Edit]) -> shapely.Geometry:
    faces = shapely.get_parts(walls)
    for step in Edits(tuple(steps)).mitred():
        outline = outline_of_edit(step)
        if step.clears:
            hit = shapely.intersects(outline, faces)
            rest = shapely.difference(shapely.make_valid(faces[hit]), outline)
            faces = np.concatenate([faces[~hit], shapely.get_parts(polygons_of(rest))])
        elif step.kind != GLASS:
            faces = np.append(faces, outline)
    return shapely.multipolygons(faces)


def wall_changes(existing: Plan, steps: list[Edit]) -> WallChanges:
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
    gone = _demolished(existing, cleared) if cleared.area else (cleared, np.empty((0, 2, 2)))
    return WallChanges(polygons_of(new), polygons_of(glass), polygons_of(gone[0]), gone[1])


def _demolished(plan: Plan, cleared: shapely.Geometry) -> tuple[shapely.Geometry, Array]:
    """The plan's wall fill within `cleared`, and the lines there that are no edge of it."""
    low, high = np.reshape(cleared.bounds, (2, 2)) + np.array([[-0.1], [0.1]])
    near = shapely.clip_by_rect(shapely.get_parts(plan.walls), *low, *high)
    walls = shapely.union_all(shapely.make_valid(near[shapely.intersects(cleared, near)]))
    # An erasure overshoots its wall a little, into those that meet it.
    fill = walls.intersection(cleared).buffer(-2 * _HAIR, join_style="mitre")
    lines = np.concatenate([plan.lines, plan.glass, plan.low])
    lines = lines[((lines.max(axis=1) >= low) & (lines.min(axis=1) <= high)).all(axis=1)]
    bare = cleared.difference(walls.buffer(_HAIR))
    pieces = shapely.intersection(shapely.linestrings(lines), bare)
    joined = shapely.line_merge(shapely.union_all(pieces[shapely.length(pieces) > 0]))
    pieces = shapely.get_parts(shapely.simplify(joined, _HAIR / 10))
    kept = pieces[shapely.length(pieces) > 6 * _HAIR]
    return fill.buffer(2 * _HAIR, join_style="mitre"), line_segments(kept)
