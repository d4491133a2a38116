"""Statistics and correlations by zone. A cell is in each zone that holds its centre."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.evidence.correlation import Correlation, correlation
from sightwalk.core.evidence.samples import Evidence, Sample, scaled
from sightwalk.core.study.observations import Zone, Zones
from sightwalk.core.work import checkpoint

STATISTICS = "n", "mean", "median", "sd", "min", "max"
STAGE = "Summing up the zones"


def zone_statistics(
    evidence: Evidence, zones: Zones, names: Sequence[str] | None = None, storey: int | None = None
) -> Table:
    """A row for each zone and each layer or observed column. The area is that of its floor."""
    building, grid, variables, rows = evidence.building, evidence.grid, evidence.variables, []
    for zone in _on(building, zones, storey):
        checkpoint(STAGE)
        number = storey_of(building, zone)
        cells = _within(zone, grid.points, grid.storey == number)
        points = _within(
            zone, evidence.points, (evidence.storeys == number) & (evidence.cells >= 0)
        )
        area = building.plan(number).floor.intersection(_shape(zone)).area
        for name in variables if names is None else names:
            values = variables[name][points if name in evidence.observed else cells]
            rows.append((zone.name, number, area, len(cells), name, *_described(values)))
    return _table(("zone", "storey", "floor_area", "cells", "variable", *STATISTICS), rows)


def zone_correlations(evidence: Evidence, sample: Sample, zones: Zones) -> Table:
    """A row for all pairs, one within each zone, and one across the zones' means."""
    building, axes = evidence.building, sample.axes
    rows, means = [("all", "", *sample.correlation)], []
    for zone in _on(building, zones, sample.storey):
        checkpoint(STAGE)
        inside = _within(zone, sample.points, sample.storeys == storey_of(building, zone))
        rows.append(("within zone", zone.name, *correlation(*sample.plotted[:, inside])))
        if len(inside):
            means.append((sample.x[inside].mean(), sample.y[inside].mean()))
    if len(rows) > 1:
        across = correlation(*scaled(axes, *np.reshape(means, (-1, 2)).T))
        rows.append(("across zones", "", *across))
    names = ["log10 " * axes.log_x + axes.x, "log10 " * axes.log_y + axes.y]
    columns = "x_variable", "y_variable", "scope", "zone", *Correlation._fields
    return _table(columns, [(*names, *row) for row in rows])


def storey_of(building: Building, zone: Zone) -> int:
    return int(building.storey_of(np.array(zone.level)))


def _on(building: Building, zones: Zones, storey: int | None) -> list[Zone]:
    return [zone for zone in zones.zones if storey in (None, storey_of(building, zone))]


def _shape(zone: Zone) -> shapely.Geometry:
    return shapely.make_valid(shapely.Polygon(zone.outline))


def _within(zone: Zone, points: Array, among: Array) -> Array:
    """Indices. Points are nudged, so that one on the edge between two zones is in only one."""
    shape, rows = _shape(zone), np.flatnonzero(among)
    shapely.prepare(shape)
    return rows[shapely.contains_xy(shape, points[rows, 0] + 1e-6, points[rows, 1] + 1.7e-6)]


def _described(values: Array) -> tuple[float, ...]:
    values = values[np.isfinite(values)].astype(float)
    if not len(values):
        return 0, *[math.nan] * 5
    spread = values.std(ddof=1) if len(values) > 1 else math.nan
    return len(values), values.mean(), float(np.median(values)), spread, values.min(), values.max()


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return {name: np.array([row[n] for row in rows]) for n, name in enumerate(columns)}
