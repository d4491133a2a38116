"""Counts or ratings at points: reading them, and finding the floor that each stands on."""

from pathlib import Path

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.rooms.room import unique
from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import read_measured
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.observations import Observations
from sightwalk.core.study.places import placed, without_height

MAX_POINTS = 50_000
REACH = 0.6
"""How far a point may be from a standing place, in metres: people also lean and sit."""
_NAMED = 3


def read_observations(
    path: str | Path, building: Building, storey: int | None = None
) -> tuple[Observations, list[str]]:
    """The table's points and columns of numbers, with notes on what was assumed or left out.

    A row with neither z nor storey is on `storey`.
    """
    path = Path(path)
    table, measured, notes = read_measured(path, MAX_POINTS)
    if not measured:
        raise InputError(
            f'{path.name} has no column of numbers beside x and y. Add one, such as "count".'
        )
    places = placed(path, table, building, storey)
    if len(building.elevations) > 1 and (unplaced := without_height(table).sum()):
        notes.append(f"{unplaced:,} with no storey or z are taken to be on storey {storey}.")
    if not (on_floor := standing_places(building, places)[1]).any():
        (left, bottom), (right, top) = building.focus
        raise InputError(
            f"{path.name}: no point is on the floor, which spans x {left:.1f} to {right:.1f} m and "
            f'y {bottom:.1f} to {top:.1f} m. Check the origin, and name any other unit: "x (mm)".'
        )
    if not on_floor.all():
        notes.append(off_floor_note(places, on_floor))
    columns: dict[str, tuple[float | None, ...]] = {}
    for heading, values in measured:
        name = f"{heading} (observed)" if heading.casefold() in LAYERS else heading
        columns[unique(name, set(columns))] = tuple(v if v == v else None for v in values.tolist())
    return Observations(path.name, tuple(map(tuple, places.tolist())), (*columns.items(),)), notes


def standing_places(building: Building, points: Array) -> tuple[Array, Array]:
    """The place underfoot near each point, and whether there is one on its side of every wall."""
    surface, mapped = building.surface, building.layout.mapped
    nodes = surface.nearest(points, REACH, 0.3, mapped)
    # A height may also be that of an eye or a sensor, up to 2.1 m above the floor.
    nodes[nodes < 0] = surface.nearest(points[nodes < 0] - (0, 0, 0.9), REACH, 1.2, mapped)
    found = nodes >= 0
    places = np.where(found[:, None], surface.points[nodes], points)
    storeys = building.storey_of(places[:, 2])
    for storey in np.unique(storeys[found]).tolist():
        rows, plan = np.flatnonzero(found & (storeys == storey)), building.plan(storey)
        walls = shapely.STRtree(shapely.linestrings(np.concatenate([plan.lines, plan.glass])))
        steps = shapely.linestrings(np.stack([points[rows, :2], places[rows, :2]], axis=1))
        found[rows[walls.query(steps, "crosses")[0]]] = False
    return places, found


def off_floor_note(points: Array, on_floor: Array) -> str:
    off = points[~on_floor]
    named = ", ".join(f"({x:.2f}, {y:.2f})" for x, y, _ in off[:_NAMED])
    more = f" and {len(off) - _NAMED:,} more" if len(off) > _NAMED else ""
    verb = "is" if len(off) == 1 else "are"
    return (
        f"{len(off):,} of {len(points):,} points {verb} off the mapped floor, and in no statistic: "
        f"{named}{more}."
    )
