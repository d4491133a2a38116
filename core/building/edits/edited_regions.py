"""The floor of an edited building. It follows the original's, so that maps can be compared."""

from collections.abc import Callable

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import GLASS, WALL, Edit
from sightwalk.core.building.floors.access import find_sealed
from sightwalk.core.building.floors.interior import inside_of
from sightwalk.core.building.floors.regions import Regions, label_by_size
from sightwalk.core.building.floors.standing_places import COVERED, LAID, MAX_RISER
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.floors.unreached import share_of
from sightwalk.core.building.plans.plan import Plan
from sightwalk.core.outlines import polygons_of

Annex = tuple[float, shapely.Geometry]
"""A storey's level, and the area that new walls enclose there."""


def _is_bare(old: Regions, plan_of: Callable[[int], Plan]) -> bool:
    return len(old.elevations) == 1 and not len(plan_of(0).lines) + len(plan_of(0).glass)


def find_annexes(
    edits: list[list[Edit]],
    hull: Array,
    base: Surface,
    old: Regions,
    plan_of: Callable[[int], Plan],
) -> list[Annex]:
    """From each storey's `edits`, and the original's surface, regions and plans.

    They keep within the edited building's `hull`, as the walkable surface must.
    """
    annexes = []
    for storey, level in enumerate(old.elevations.tolist()):
        steps = [step for step in edits[storey] if step.kind in (WALL, GLASS)]
        if not steps:
            continue
        walls = np.array([(step.start, step.end) for step in steps])
        middles = np.insert(walls.mean(axis=1), 2, level, axis=1)
        indoors = base.nearest(middles, 0.6, 1.5, old.mapped) >= 0
        if indoors.all() and not _is_bare(old, plan_of):
            continue
        plan = plan_of(storey)
        own = np.concatenate([plan.lines, plan.glass])
        gained = inside_of(np.concatenate([own, walls])).difference(inside_of(own))
        area = gained.buffer(-0.3, join_style="mitre").buffer(0.35, join_style="mitre")
        area = polygons_of(area.intersection(shapely.Polygon(hull)))
        if area.area > 1:
            annexes.append((level, area))
    return annexes


def inherit_regions(
    surface: Surface,
    annexes: list[Annex],
    base: Surface,
    old: Regions,
    plan_of: Callable[[int], Plan],
) -> Regions:
    """What was mapped still is, with the floor that edits free, enclose or open up."""
    points = surface.points
    before = base.nearest(points, 0.06)
    freed = np.flatnonzero(before < 0)
    known = before >= 0
    before[freed] = base.nearest(points[freed], 1.0, among=old.walkable)
    mapped = np.where(before >= 0, old.mapped[before], surface.traits & LAID > 0)
    enclosed = np.zeros_like(mapped)
    for level, area in annexes:
        here = np.flatnonzero(np.abs(points[:, 2] - level) < MAX_RISER)
        enclosed[here] |= shapely.contains_xy(area, points[here, :2])
    mapped = enclosed if enclosed.any() and _is_bare(old, plan_of) else mapped | enclosed
    piece = surface.pieces
    joined = (np.bincount(piece, mapped) > 0)[piece]
    if (opened := joined & known & ~old.walkable[before]).any():
        mapped |= opened & _roofed(base)[before]
    label = label_by_size(surface, mapped if mapped.any() else np.ones_like(mapped))
    walkable = (np.bincount(piece, label >= 0) > 0)[piece] | (known & old.walkable[before])
    sealed = find_sealed(surface, label, old.elevations)
    spare = (label < 0) & known & (old.spare | old.mapped)[before]
    return Regions(walkable, label, old.elevations, spare, sealed)


def _roofed(surface: Surface) -> Array:
    """The nodes of cupboards and hollows, unlike those of the ground outside."""
    piece = surface.pieces_on_foot
    return (share_of(piece, surface.traits & (COVERED | LAID) > 0) > 0.95)[piece]
