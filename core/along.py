"""The measures along a walk. The field of view faces the way that the walk goes."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.building import WAYPOINT_RISE
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.union import seen_along
from sightwalk.core.isovist.volume import VolumeSettings, volume_measures
from sightwalk.core.work import checkpoint

_NEAR_FLOOR = 1.0  # m


class Coverage(NamedTuple):
    shapes: dict[int, shapely.Geometry]
    """All that is seen on each storey."""
    area: float
    share: float
    """Of the mapped floor of all storeys."""


def headings_along(steps: Array, facing: float = 0.0) -> Array:
    """Degrees from each of (n, 3) steps to the next. One that goes nowhere keeps the last heading.

    `facing` serves a walk that never moves.
    """
    dx, dy = np.diff(steps[:, :2], axis=0).T
    moves = np.flatnonzero(np.hypot(dx, dy) > 1e-9)
    if not len(moves):
        return np.full(len(steps), float(facing))
    latest = np.searchsorted(moves, np.arange(len(steps)), side="right") - 1
    return np.degrees(np.arctan2(dy, dx))[moves[np.maximum(latest, 0)]]


def isovists_along(building: Building, steps: Array, sight: SightSettings) -> Table:
    return sight_of(building).measures(
        steps, ALL_MEASURES, sight, headings_along(steps, sight.facing)
    )


def volumes_along(
    building: Building, steps: Array, sight: SightSettings, volume: VolumeSettings
) -> Table:
    return volume_measures(building, steps, sight, volume, headings_along(steps, sight.facing))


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
    """The area of the union of the isovists up to each step, summed over the storeys."""
    headings, storeys = headings_along(steps, sight.facing), building.storey_of(steps[:, 2])
    unions: dict[int, shapely.Geometry] = {}
    areas, eyes = np.empty(len(steps)), sight_of(building)
    for step, storey in enumerate(storeys.tolist()):
        checkpoint("Joining isovists", step / len(steps))
        corners = eyes.isovist(steps[step], sight, headings[step]).polygon - building.bounds[0]
        if len(corners) > 2:
            shape = shapely.make_valid(shapely.Polygon(corners), method="structure")
            unions[storey] = shape.union(unions.get(storey, shapely.Polygon()))
        areas[step] = sum(union.area for union in unions.values())
    return areas
