"""Where the visitors of an arrival map start: anywhere, or at chosen entrances."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.floors.outdoors import carried
from sightwalk.core.building.floors.regions import ENTRANCE_REACH, WAYPOINT_RISE
from sightwalk.core.building.floors.standing_places import BODY_RADIUS
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import Place
from sightwalk.core.errors import InputError

_OFF_LEVEL = 0.377  # m; heights are binned by the metre, and no usual floor lies on a bin's edge


@dataclass(frozen=True)
class Entrances:
    belongs_to_subject: ClassVar[bool] = True
    places: tuple[tuple[float, float, float], ...] = ()
    """Underfoot. With none, visitors start anywhere."""

    def moved(self, before: Frame, after: Frame) -> Self:
        return replace(self, places=moved(self.places, before, after))

    def on_mapped_floor(self, building: Building) -> Self:
        """With each entrance out on open ground moved to where the way in reaches the map."""
        return replace(self, places=tuple(_way_in(building, place) for place in self.places))


ANYWHERE = Entrances()


class Starts:
    """Each visitor's start in each region that has visitors.

    A visitor draws a lot for every cell from the cell's position, and starts where the lot is
    lowest. Two designs of one site so share their starts, except where their floors differ.
    """

    def __init__(self, grid: Grid, seed: int, entrances: Entrances) -> None:
        region = grid.graph.components()
        if entrances.places:
            pools = [_around(grid, *each) for each in enumerate(entrances.places, 1)]
        else:
            by_region = np.argsort(region, kind="stable")
            pools = np.split(by_region, np.bincount(region).cumsum()[:-1])
        self._pools: dict[int, list[Array]] = {}
        for pool in pools:
            self._pools.setdefault(int(region[pool[0]]), []).append(pool)
        self._positions = np.floor(
            np.column_stack([grid.points[:, :2] / grid.spacing, grid.points[:, 2] + _OFF_LEVEL])
        ).astype(np.int64)
        self._seed = int(seed)
        self.reached: Array = np.isin(region, list(self._pools))
        """Whether visitors can walk to each cell."""

    def of(self, visitor: int) -> Array:
        """The odd visitors take a region's entrances in turn, and so do the even ones."""
        pair, half = divmod(visitor, 2)
        pools = (
            each[(pair + half * (len(each) // 2)) % len(each)] for each in self._pools.values()
        )
        return np.array([_lowest_lot(pool, self._positions, self._seed, visitor) for pool in pools])


def _way_in(building: Building, place: Place) -> Place:
    point, surface, mapped = np.array([place], float), building.surface, building.layout.mapped
    if point.shape != (1, 3) or not np.isfinite(point).all():
        return place
    if surface.nearest(point, 2 * BODY_RADIUS, WAYPOINT_RISE, mapped)[0] >= 0:
        return place
    ground, walkable = building.site_for(point)
    if (start := ground.nearest(point, 2 * BODY_RADIUS, WAYPOINT_RISE, walkable))[0] < 0:
        return place
    order = ground.network.by_length().tree(start).order
    reached = order[carried(surface, mapped, ground)[order]]
    x, y, z = ground.points[reached[0]].tolist() if len(reached) else place
    return x, y, z


def _around(grid: Grid, number: int, place: tuple[float, float, float]) -> Array:
    """The cells within reach of an entrance, and not behind a wall."""
    point = np.array([place], float)
    if point.shape != (1, 3) or not np.isfinite(point).all():
        raise InputError(f"Entrance {number} must be three numbers: x, y and z in metres.")
    (nearest,) = grid.nearest_cells(point, ENTRANCE_REACH, WAYPOINT_RISE)
    if nearest < 0:
        x, y, z = place
        raise InputError(
            f"Entrance {number} at ({x:.2f}, {y:.2f}, {z:.2f}) has no mapped floor within "
            f"{ENTRANCE_REACH:g} m. Move it onto the floor or near a door, or remove it."
        )
    cells = grid.graph.by_length().tree(nearest, limit=ENTRANCE_REACH).order.astype(np.int64)
    near = np.linalg.norm(grid.points[cells, :2] - point[:, :2], axis=1) <= ENTRANCE_REACH
    near &= np.abs(grid.points[cells, 2] - grid.points[nearest, 2]) <= ENTRANCE_REACH  # not by lift
    return cells[near | (cells == nearest)]


@kernel
def _lowest_lot(cells: Array, positions: Array, seed: int, visitor: int) -> int:
    draw = _stirred(_stirred(np.uint64(0), seed), visitor)
    chosen, lowest = -1, np.uint64(0)
    for cell in cells:
        lot = draw
        for axis in range(3):
            lot = _stirred(lot, positions[cell, axis])
        if chosen < 0 or lot < lowest:
            chosen, lowest = cell, lot
    return chosen


@kernel
def _stirred(state: np.uint64, number: int) -> np.uint64:
    """One step of the SplitMix64 generator, with a number added to its state."""
    bits = state + np.uint64(number) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
