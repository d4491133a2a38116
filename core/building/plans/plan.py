"""A storey as an architect would draw it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.segments import straightened
from sightwalk.core.building.geometry.snapping import faces_of, snap_rounded
from sightwalk.core.building.plans.stairs import cut_flights, seen_from_above, underfoot
from sightwalk.core.outlines import polygons_of, unshared

LOW_CUT = 0.45
"""The height at which a model's plan cuts sills, rails and furniture."""
_THICKEST_WALL = 0.8
_WIDEST_CAVITY = 0.4
_MOST_LOOSE_LINES = 3000
"""A plan with more is left in outline, since filling it would hold up opening."""


class WallChanges(NamedTuple):
    new: shapely.Geometry
    """Solid walls and shut doors that still stand after the last edit."""
    glass: shapely.Geometry
    demolished: shapely.Geometry
    """The cut through the existing walls that go."""
    lines: Array
    """(n, 2, 2) what else goes: walls drawn as one line, glass and low things."""


@dataclass(frozen=True, eq=False)
class Plan:
    floor: shapely.Geometry
    walls: shapely.Geometry
    """The cut through solid walls, to be filled."""
    lines: Array
    """(n, 2, 2) what blocks sight at eye height, but for ramps and stairs."""
    glass: Array
    low: Array
    """(n, 2, 2) things seen over: sills, rails and furniture."""
    doors: Array
    """(n, 2, 2) door leaves and swings, which block nothing."""
    sealed: shapely.Geometry
    """Mapped floor with no way in, from outside or from the largest region."""
    flights: shapely.Geometry = field(default_factory=shapely.MultiPolygon)
    """The ramps, stairs and landings that lead up or down from here."""
    treads: Array = field(default_factory=lambda: np.empty((0, 2, 2)))
    """(n, 2, 2) their edges."""
    changes: WallChanges | None = None
    """What the storey's edits build and demolish."""


def with_flights(
    plan: Plan,
    faces: Array,
    places: Array,
    level_floor: shapely.Geometry,
    levels: tuple[float, float, float],
    eye_height: float,
) -> Plan:
    """`plan`, with the trodden `faces` in outline. `places` are all the standing places.

    `levels` are the heights of the storeys below, here and above.
    """
    below, here, above = levels
    low, eye = here + LOW_CUT, here + eye_height
    z = faces[:, :, 2].mean(axis=1)
    up, up_edges = seen_from_above(faces[(here <= z) & (z < above)], shapely.MultiPolygon())
    covered = shapely.union(level_floor.buffer(-0.05), up.buffer(0.05))
    down, down_edges = seen_from_above(faces[(below < z) & (z < here)], covered)
    places = places[(here + 0.1 < places[:, 2]) & (places[:, 2] < above + 0.1)]
    # The last step may be level with the floor above.
    places = places[shapely.intersects_xy(up.buffer(0.3), places[:, :2])]
    cut = cut_flights(plan.walls, up, places, eye)
    walls, lines = plan.walls, plan.lines[~underfoot(plan.lines, places, eye)]
    if not cut.is_empty:
        faces = shapely.get_parts(walls)
        touched = shapely.intersects(faces, cut)
        faces[touched] = shapely.difference(faces[touched], cut)
        walls = polygons_of(faces)
        # The fill of the walls beside a flight stands in for the lines that they share with it.
        lines = lines[~shapely.intersects_xy(cut.buffer(0.01), lines.mean(axis=1))]
    return replace(
        plan,
        walls=walls,
        lines=lines,
        low=plan.low[~underfoot(plan.low, places, low)],
        flights=shapely.union(up, down.buffer(0.05, join_style="mitre")),
        treads=np.concatenate([up_edges, down_edges]),
    )


def wall_fill(lines: Array, floor: shapely.Geometry) -> shapely.Geometry:
    """The thin faces of a section that hold no floor."""
    if not len(lines) or not len(whole := straightened(lines - (origin := lines[0, 0]))):
        return shapely.MultiPolygon()
    faces = shapely.transform(faces_of(snap_rounded(whole, 0.001)), lambda points: points + origin)
    width = 2 * shapely.area(faces) / shapely.length(faces)
    shapely.prepare(floor := unshared(floor))
    trodden = (width > 0.25) & shapely.contains(floor, shapely.point_on_surface(faces))
    walls = faces[(width < _THICKEST_WALL) & ~trodden]
    middles = shapely.points(lines.mean(axis=1))
    loose = np.delete(lines, shapely.STRtree(walls).query(middles, "dwithin", 0.005)[0], axis=0)
    return polygons_of([*walls, *_cavities(loose, floor)])


def _cavities(lines: Array, floor: shapely.Geometry) -> list[shapely.Polygon]:
    """The gaps between pairs of lines, where a wall is drawn with its ends left open."""
    if not 0 < len(lines) <= _MOST_LOOSE_LINES:
        return []
    strokes = shapely.union_all(
        shapely.buffer(shapely.linestrings(lines), 0.002, cap_style="square")
    )
    half = _WIDEST_CAVITY / 2
    with np.errstate(invalid="ignore"):  # GEOS divides by zero at parallel edges, and copes
        closed = shapely.buffer([strokes], half, join_style="mitre")
    closed = shapely.buffer(closed, -half, join_style="mitre")
    gaps = shapely.get_parts(shapely.difference(closed, strokes))
    gaps = gaps[shapely.area(gaps) > 0.01]
    return list(gaps[shapely.area(shapely.intersection(gaps, floor)) < 0.6 * shapely.area(gaps)])
