"""Statistics and correlations by room. A cell is in each room whose outline holds its centre."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import Room, RoomChanges, rooms_of
from sightwalk.core.building.rooms.changes import DRAW
from sightwalk.core.building.rooms.room import USER
from sightwalk.core.evidence.correlation import Correlation, correlation
from sightwalk.core.evidence.samples import Evidence, Sample, scaled
from sightwalk.core.work import checkpoint

STATISTICS = "n", "mean", "median", "sd", "min", "max"
STAGE = "Summing up the rooms"


def zone_statistics(
    evidence: Evidence,
    changes: RoomChanges,
    names: Sequence[str] | None = None,
    storey: int | None = None,
    every_room: bool = False,
) -> Table:
    """A row for each drawn room, or for `every_room`, and each layer or observed column."""
    variables, on_floor, rows = evidence.variables, np.flatnonzero(evidence.cells >= 0), []
    within = evidence.grid.points, evidence.points[on_floor]
    for room, (cells, points) in _members(evidence.building, changes, storey, every_room, *within):
        checkpoint(STAGE)
        for name in variables if names is None else names:
            values = variables[name][on_floor[points] if name in evidence.observed else cells]
            rows.append((room.name, room.storey, room.area, len(cells), name, *_described(values)))
    return _table(("zone", "storey", "floor_area", "cells", "variable", *STATISTICS), rows)


def zone_correlations(
    evidence: Evidence, sample: Sample, changes: RoomChanges, every_room: bool = False
) -> Table:
    """A row for all pairs, one within each drawn room or `every_room`, and one across the means."""
    building, axes = evidence.building, sample.axes
    rows, means = [("all", "", *sample.correlation)], []
    for room, (inside,) in _members(building, changes, sample.storey, every_room, sample.points):
        checkpoint(STAGE)
        rows.append(("within zone", room.name, *correlation(*sample.plotted[:, inside])))
        if len(inside):
            means.append((sample.x[inside].mean(), sample.y[inside].mean()))
    if len(rows) > 1:
        across = correlation(*scaled(axes, *np.reshape(means, (-1, 2)).T))
        rows.append(("across zones", "", *across))
    names = ["log10 " * axes.log_x + axes.x, "log10 " * axes.log_y + axes.y]
    columns = "x_variable", "y_variable", "scope", "zone", *Correlation._fields
    return _table(columns, [(*names, *row) for row in rows])


def _members(
    building: Building, changes: RoomChanges, storey: int | None, every_room: bool, *points: Array
) -> list[tuple[Room, list[Array]]]:
    """Each room that is wanted, with the indices of each set of `points` that are in it."""
    if not (every_room or any(each.kind == DRAW for each in changes.zones)):
        return []
    rooms = rooms_of(building, changes)
    return [
        (room, members)
        for room, *members in zip(rooms, *map(rooms.members, points), strict=True)
        if storey in (None, room.storey) and (every_room or room.source == USER)
    ]


def _described(values: Array) -> tuple[float, ...]:
    values = values[np.isfinite(values)].astype(float)
    if not len(values):
        return 0, *[math.nan] * 5
    spread = values.std(ddof=1) if len(values) > 1 else math.nan
    return len(values), values.mean(), float(np.median(values)), spread, values.min(), values.max()


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return {name: np.array([row[n] for row in rows]) for n, name in enumerate(columns)}
