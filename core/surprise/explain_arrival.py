"""A cell of the arrival map, explained by the one of its visitors who was most typical there."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Steps
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.errors import InputError
from sightwalk.core.layers import ERROR
from sightwalk.core.memory import MemorySettings
from sightwalk.core.memory.associative import AHEAD, surprise_table
from sightwalk.core.surprise.arrival import Looks, looks_along, outlooks, surprise_at
from sightwalk.core.surprise.explaining import ARRIVAL, Crowd, Explanation, explain
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_walk
from sightwalk.core.surprise.settings import DEFAULT_MAP, DEFAULT_WALK, MapSettings, WalkSettings
from sightwalk.core.surprise.starts import ANYWHERE, Entrances, Starts
from sightwalk.core.work import checkpoint, in_parallel

_STAGE = "Asking the visitors"


class Ways(NamedTuple):
    """One visitor's looks on the way to some cells."""

    looks: Looks
    ends: Array  # the indices of the looks in those cells

    def to(self, end: int) -> list[int]:
        way = [end]
        while self.looks.previous[way[-1]] >= 0:
            way.append(int(self.looks.previous[way[-1]]))
        return way[::-1]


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
    faces = grid.points if memory.view == AHEAD else None

    def ways_to(wanted: Array) -> list[Ways]:
        def of(visitor: int) -> Ways:
            tree = grid.graph.tree(starts.of(visitor))
            return _pruned(looks_along(tree, walk.stride, faces), wanted)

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
    way, chosen = ways[visitor].to(end), ways[visitor].looks
    points, headings = grid.points[chosen.cells[way]], chosen.headings[way]
    crowd = Crowd(layer, mean, visitor, values, wanted is not own)
    steps = Steps.of(points[:-1], settings, walk, entrances)
    before = remember_walk(building, steps, memory, headings[:-1])
    return explain(building, ARRIVAL, before, len(steps), points[-1], headings[-1], crowd)


def _within(grid: Grid, output: Grid, cell: int) -> Array:
    """A mask of the visitors' cells that a cell of the map averages."""
    if grid.spacing == output.spacing:
        return np.arange(len(grid.points)) == cell
    within = output.nearest_cells(grid.points) == cell
    if not within.any():
        within[np.linalg.norm(grid.points - output.points[cell], axis=1).argmin()] = True
    return within


def _pruned(looks: Looks, wanted: Array) -> Ways:
    cells, previous, _ = looks
    ends = wanted[cells] & (previous >= 0)
    kept = ends.copy()
    for look in previous[ends].tolist():
        while look >= 0 and not kept[look]:
            kept[look], look = True, previous[look]
    return Ways(looks.only(kept), np.flatnonzero(ends[kept]))


def _surprises(
    building: Building, grid: Grid, ways: list[Ways], memory: MemorySettings, layer: str
) -> Array:
    """A layer's value at the ends of all the ways, in order."""
    seen = np.unique(np.concatenate([each.looks.cells for each in ways]))
    views, values = outlooks(building, grid.points[seen], memory), []
    for done, (looks, ends) in enumerate(ways):
        checkpoint(_STAGE, done / len(ways))
        looks = looks._replace(cells=np.searchsorted(seen, looks.cells))
        values.append(surprise_table(*surprise_at(looks, views, memory))[layer][ends])
    return np.concatenate(values)
