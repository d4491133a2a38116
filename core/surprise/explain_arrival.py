"""A cell of the arrival map, explained by the one of its visitors who was most typical there."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Steps
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.errors import InputError
from sightwalk.core.layers import ERROR
from sightwalk.core.memory import AssociativeMemory, MemorySettings, depth_first
from sightwalk.core.memory.associative import surprise_table
from sightwalk.core.surprise.arrival import looks_along
from sightwalk.core.surprise.explaining import ARRIVAL, Crowd, Explanation, explain
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_walk
from sightwalk.core.surprise.settings import DEFAULT_MAP, DEFAULT_WALK, MapSettings, WalkSettings
from sightwalk.core.surprise.starts import ANYWHERE, Entrances, Starts
from sightwalk.core.surprise.views import views_at
from sightwalk.core.work import checkpoint, in_parallel

_STAGE = "Asking the visitors"


class Ways(NamedTuple):
    """One visitor's looks on the way to some cells."""

    cells: Array
    previous: Array  # the index of the look before each, or -1
    ends: Array  # the indices of the looks in those cells

    def to(self, end: int) -> Array:
        looks = [end]
        while self.previous[looks[-1]] >= 0:
            looks.append(int(self.previous[looks[-1]]))
        return self.cells[looks[::-1]]


def explain_arrival(
    building: Building,
    cell_map: CellMap,
    cell: int,
    settings: MapSettings = DEFAULT_MAP,
    memory: MemorySettings = DEFAULT_MEMORY,
    walk: WalkSettings = DEFAULT_WALK,
    entrances: Entrances = ANYWHERE,
    *,
    layer: str = "surprise",
) -> Explanation:
    """The look, among those that made the cell's value, that is closest to it in `layer`.

    The settings are those with which `arrival_map` made `cell_map`.
    """
    layer = layer.removesuffix(ERROR)
    if not np.isfinite(mean := float(cell_map.layers[layer][cell])):
        raise InputError("No visitor comes here, since no entrance leads here.")
    grid = building.grid(min(settings.spacing, walk.stride / 2))
    starts = Starts(grid, settings.seed, entrances.on_mapped_floor(building))
    own = _within(grid, cell_map.grid, cell)

    def ways_to(wanted: Array) -> list[Ways]:
        def of(visitor: int) -> Ways:
            tree = grid.graph.tree(starts.of(visitor))
            return _pruned(*looks_along(tree, walk.stride), wanted)

        return list(in_parallel(_STAGE, of, range(int(settings.visitors))))

    wanted, ways = own, ways_to(own)
    while not any(len(each.ends) for each in ways):
        wider = wanted.copy()  # as the map does, borrow from one ring of neighbours after another
        wider[grid.graph.target[np.repeat(wanted, np.diff(grid.graph.start))]] = True
        if (wider == wanted).all():
            raise InputError("This floor is too small for one stride, so nobody arrives here.")
        wanted, ways = wider, ways_to(wider)
    values = _surprises(building, grid, ways, memory, layer)
    looks = [(visitor, end) for visitor, each in enumerate(ways) for end in each.ends.tolist()]
    visitor, end = looks[int(np.abs(values - mean).argmin())]
    points = grid.points[ways[visitor].to(end)]
    crowd = Crowd(layer, mean, visitor, values, wanted is not own)
    before = remember_walk(building, Steps.of(points[:-1], settings, walk, entrances), memory)
    return explain(building, ARRIVAL, before, len(points) - 1, points[-1], crowd)


def _within(grid: Grid, output: Grid, cell: int) -> Array:
    """A mask of the visitors' cells that a cell of the map averages."""
    if grid.spacing == output.spacing:
        return np.arange(len(grid.points)) == cell
    within = output.nearest_cells(grid.points) == cell
    if not within.any():
        within[np.linalg.norm(grid.points - output.points[cell], axis=1).argmin()] = True
    return within


def _pruned(cells: Array, previous: Array, wanted: Array) -> Ways:
    ends = wanted[cells] & (previous >= 0)
    kept = ends.copy()
    for look in previous[ends].tolist():
        while look >= 0 and not kept[look]:
            kept[look], look = True, previous[look]
    index = np.append(kept.cumsum() - 1, -1)
    return Ways(cells[kept], index[previous[kept]], np.flatnonzero(ends[kept]))


def _surprises(
    building: Building, grid: Grid, ways: list[Ways], memory: MemorySettings, layer: str
) -> Array:
    """A layer's value at the ends of all the ways, in order."""
    seen = np.unique(np.concatenate([each.cells for each in ways]))
    views, values = views_at(building, grid.points[seen]), []
    for done, each in enumerate(ways):
        checkpoint(_STAGE, done / len(ways))
        order, depths = depth_first(each.previous)
        rows, visitor = np.searchsorted(seen, each.cells[order]), AssociativeMemory(memory)
        imb = visitor.imb.follow(views.shapes, rows, depths)["surprise"]
        amb = visitor.amb.follow(views.features, rows, depths)["surprise"]
        values.append(surprise_table(imb, amb)[layer][np.argsort(order)[each.ends]])
    return np.concatenate(values)
