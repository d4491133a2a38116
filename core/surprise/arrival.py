"""The arrival map: how surprising each cell is, on average, to visitors who walk there."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, CellMap, Graph, Grid, Tree
from sightwalk.core.building.cell_map import publish
from sightwalk.core.errors import InputError
from sightwalk.core.memory import AssociativeMemory, MemorySettings, depth_first
from sightwalk.core.memory.associative import surprise_table
from sightwalk.core.surprise.settings import MapSettings, WalkSettings
from sightwalk.core.surprise.views import Views, views_at
from sightwalk.core.work import checkpoint, in_parallel

MAX_CELLS = 1_000_000  # their views take 3 GB
_STAGE = "Walking visitors"
_LOOKS_BETWEEN_PAUSES = 8192
_ROUNDING = 1e-4  # of a stride: a whole number of strides must count, however its sum rounds
_DEFAULTS = MapSettings(), MemorySettings(), WalkSettings()


class Visit(NamedTuple):
    """What one visitor in each region met."""

    cells: Array  # (m,) where they looked, without their starts; no cell is there twice
    surprise: Array  # (2, m) IMB and AMB, in nats


class Tally:
    """The sum of the visits so far."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.totals = np.zeros((2, len(grid.points)))
        self.looks = np.zeros(len(grid.points))

    def add(self, visit: Visit) -> None:
        self.totals[:, visit.cells] += visit.surprise
        self.looks[visit.cells] += 1

    def cell_map(self, output: Grid) -> CellMap:
        """The means, on the visitors' grid or averaged onto a coarser one."""
        means = _means(self.grid.graph, self.totals, self.looks)
        if output is not self.grid:
            owner, count = output.nearest_cells(self.grid.points), len(output.points)
            owned = owner >= 0
            totals = np.array([np.bincount(owner[owned], mean[owned], count) for mean in means])
            means = _means(output.graph, totals, np.bincount(owner[owned], minlength=count))
        return CellMap(output, surprise_table(*means))


def arrival_map(
    building: Building,
    settings: MapSettings = _DEFAULTS[0],
    memory: MemorySettings = _DEFAULTS[1],
    walk: WalkSettings = _DEFAULTS[2],
) -> CellMap:
    """Layers imb, amb and surprise, in nats."""
    output = building.grid(settings.spacing)
    grid = output if settings.spacing <= walk.stride / 2 else building.grid(walk.stride / 2)
    if len(grid.points) > MAX_CELLS:
        raise InputError(
            f"Visitors would walk {len(grid.points):,} cells, and the limit is {MAX_CELLS:,}. "
            "Check the model's scale, or raise both the spacing and the stride."
        )
    views, starts = views_at(building, grid.points), random_starts(grid.graph, settings)
    tally = Tally(grid)
    for each in visits(grid.graph, views, starts, memory, walk.stride):
        tally.add(each)
        publish(lambda: tally.cell_map(output))
    return tally.cell_map(output)


def random_starts(graph: Graph, settings: MapSettings) -> Array:
    """(visitors, regions) cells. More visitors leave the starts of the earlier ones as they are."""
    region = graph.components()
    cells, sizes = np.argsort(region, kind="stable"), np.bincount(region)
    draws = np.random.default_rng(int(settings.seed)).random((int(settings.visitors), len(sizes)))
    return cells[sizes.cumsum() - sizes + (draws * sizes).astype(np.int64)]


def visits(
    graph: Graph, views: Views, starts: Array, memory: MemorySettings, stride: float
) -> Iterator[Visit]:
    """One visit for each row of `starts`, in order, as they finish."""
    caller, fraction = copy_context(), 0.0

    def pause() -> None:  # lets a pooled thread hear of a cancel in the middle of a large visit
        caller.copy().run(checkpoint, _STAGE, fraction)

    def walk_from(row: int) -> Visit:
        return visit(graph.tree(starts[row]), views, memory, stride, pause)

    for done, each in enumerate(in_parallel(_STAGE, walk_from, range(len(starts))), 1):
        fraction = done / len(starts)
        yield each


def visit(
    tree: Tree,
    views: Views,
    memory: MemorySettings,
    stride: float,
    pause: Callable[[], None] = lambda: None,
) -> Visit:
    """Follow every route of a tree, each with the memory of that route alone."""
    cells, previous = _looks(tree.parent, tree.order, tree.walked, stride)
    order, depths = depth_first(previous)
    cells, visitor = cells[order], AssociativeMemory(memory)
    surprise = np.empty((2, len(cells)))
    for first in range(0, len(cells), _LOOKS_BETWEEN_PAUSES):
        if first:
            pause()
        run = slice(first, first + _LOOKS_BETWEEN_PAUSES)
        surprise[0, run] = visitor.imb.follow(views.shapes, cells[run], depths[run])["surprise"]
        surprise[1, run] = visitor.amb.follow(views.features, cells[run], depths[run])["surprise"]
    return Visit(cells[depths > 0], surprise[:, depths > 0])


@kernel
def _looks(parent: Array, order: Array, walked: Array, stride: float) -> tuple[Array, Array]:
    """The cells where a visitor looks, and for each the index of the look before it, or -1."""
    cells, previous = np.empty(len(order), np.int64), np.empty(len(order), np.int64)
    latest = np.empty(len(parent), np.int64)
    count = 0
    for cell in order:
        before = parent[cell]
        latest[cell] = latest[before] if before >= 0 else -1
        strides = int(walked[cell] / stride + _ROUNDING)
        if before < 0 or strides > int(walked[before] / stride + _ROUNDING):
            cells[count], previous[count] = cell, latest[cell]
            latest[cell] = count
            count += 1
    return cells[:count], previous[:count]


@kernel
def _fill_gaps(start: Array, target: Array, means: Array, known: Array) -> None:
    """Spread the known means outward, one ring of neighbours at a time."""
    spreading = True
    while spreading:
        spreading, before = False, known.copy()
        for cell in range(len(known)):
            if not before[cell]:
                count, imb, amb = 0, 0.0, 0.0
                for other in target[start[cell] : start[cell + 1]]:
                    if before[other]:
                        count, imb, amb = count + 1, imb + means[0, other], amb + means[1, other]
                if count:
                    means[0, cell], means[1, cell] = imb / count, amb / count
                    known[cell] = spreading = True


def _means(graph: Graph, totals: Array, counts: Array) -> Array:
    """(2, n) totals over (n,) counts. Cells with no count take the mean of their neighbours.

    A region too small for a single stride holds nothing to be surprised by, and stays at 0.
    """
    means = totals / np.maximum(counts, 1)
    _fill_gaps(graph.start, graph.target, means, counts > 0)
    return means
