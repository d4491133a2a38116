"""The measures along a walk. The field of view faces the way that the walk goes."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table, kernel
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.union import seen_along
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.work import checkpoint

_NEAR_FLOOR = 1.0  # m
_LATTICE = 4096
_SLANT = np.array([[math.cos(1), math.sin(1)], [-math.sin(1), math.cos(1)]])
"""A turn of one radian. Along a wall that no row follows, the errors of counting cancel."""


class Coverage(NamedTuple):
    shapes: dict[int, shapely.Geometry]
    """All that is seen on each storey."""
    area: float
    share: float
    """Of the mapped floor of all storeys."""


def isovists_along(building: Building, steps: Array, sight: SightSettings) -> Table:
    return sight_of(building).measures(
        steps, ALL_MEASURES, sight, headings_along(steps, sight.facing)
    )


def map_along(cells: CellMap, steps: Array) -> Table:
    """Each layer at the cell that is the shortest walk from each step, or NaN off the map."""
    nearest = cells.grid.nearest_cells(steps, _NEAR_FLOOR, WAYPOINT_RISE)
    return {name: np.append(values, np.nan)[nearest] for name, values in cells.layers.items()}


def coverage(building: Building, steps: Array, sight: SightSettings) -> Coverage:
    shapes = seen_along(building, steps, sight, headings_along(steps, sight.facing))
    floors = [building.plan(storey).floor for storey in range(len(building.storeys))]
    seen = sum(shape.intersection(floors[storey]).area for storey, shape in shapes.items())
    whole = sum(floor.area for floor in floors)
    return Coverage(shapes, sum(shape.area for shape in shapes.values()), seen / (whole or 1.0))


def area_seen(building: Building, steps: Array, sight: SightSettings) -> Array:
    """The area of the union of the isovists up to each step, summed over the storeys.

    It is counted on a fine lattice, since an exact union at every step can take minutes.
    """
    headings, storeys = headings_along(steps, sight.facing), building.storey_of(steps[:, 2])
    reach, eyes = sight.sight_range or np.inf, sight_of(building)
    low, high = steps[:, :2].min(axis=0, initial=np.inf), steps[:, :2].max(axis=0, initial=-np.inf)
    horizon, envelope = building.settings.horizon, building.envelope
    low = np.maximum(low - reach, np.minimum(low - horizon, envelope.min(axis=0)))
    high = np.minimum(high + reach, np.maximum(high + horizon, envelope.max(axis=0)))
    pitch, news = np.hypot(*(high - low)) / _LATTICE, np.zeros(len(steps))
    for storey in np.unique(storeys):
        seen = np.zeros((_LATTICE, _LATTICE), np.uint8)
        for step in np.flatnonzero(storeys == storey):
            checkpoint("Joining isovists", step / len(steps))
            corners = eyes.isovist(steps[step], sight, headings[step]).polygon - (low + high) / 2
            news[step] = _mark(seen, corners @ _SLANT / pitch + _LATTICE / 2)
    return news.cumsum() * pitch**2


@kernel
def _mark(seen: Array, corners: Array) -> int:
    """Set the lattice points inside a polygon, and count those that were not set before."""
    size, crossings = len(seen), []
    for k in range(len(corners)):
        x0, y0, x1, y1 = corners[k - 1, 0], corners[k - 1, 1], corners[k, 0], corners[k, 1]
        for row in range(max(math.ceil(min(y0, y1)), 0), min(math.ceil(max(y0, y1)), size)):
            column = math.ceil(x0 + (x1 - x0) * (row - y0) / (y1 - y0))
            crossings.append(row * size + min(max(column, 0), size))
    ends, flat, count = np.sort(np.array(crossings)), seen.reshape(-1), 0
    for k in range(0, len(ends), 2):
        run = flat[ends[k] : ends[k + 1]]
        count += len(run) - int(run.sum())
        run[:] = 1
    return count
