"""The arrival map: how surprising each cell is, on average, to visitors who walk there."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, CellMap, Graph, Tree
from sightwalk.core.building.cell_map import publish
from sightwalk.core.errors import InputError
from sightwalk.core.memory import AssociativeMemory, MemorySettings, depth_first
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY
from sightwalk.core.surprise.settings import DEFAULT_MAP, DEFAULT_WALK, MapSettings, WalkSettings
from sightwalk.core.surprise.starts import ANYWHERE, Entrances, Starts
from sightwalk.core.surprise.tally import Tally, Visit
from sightwalk.core.surprise.views import Views, views_at
from sightwalk.core.work import checkpoint, in_parallel

MAX_CELLS = 1_000_000  # their views take 3 GB
_STAGE = "Walking visitors"
_LOOKS_BETWEEN_PAUSES = 8192
_ROUNDING = 1e-4  # of a stride: a whole number of strides must count, however its sum rounds


def arrival_map(
    building: Building,
    settings: MapSettings = DEFAULT_MAP,
    memory: MemorySettings = DEFAULT_MEMORY,
    walk: WalkSettings = DEFAULT_WALK,
    entrances: Entrances = ANYWHERE,
) -> CellMap:
    """Layers imb, amb and surprise in nats, then their standard errors; NaN where no entrance
    leads. Its facts are the number of "visitors", the "agreement" of their two halves, and the
    number of "entrances" if any are chosen."""
    output = building.grid(settings.spacing)
    grid = output if settings.spacing <= walk.stride / 2 else building.grid(walk.stride / 2)
    if len(grid.points) > MAX_CELLS:
        raise InputError(
            f"Visitors would walk {len(grid.points):,} cells, and the limit is {MAX_CELLS:,}. "
            "Check the model's scale, or raise both the spacing and the stride."
        )
    starts = Starts(grid, settings.seed, entrances.on_mapped_floor(building))
    views = views_at(building, grid.points)
    tally = Tally(grid, output, starts.reached, len(entrances.places))
    for each in visits(grid.graph, views, starts, int(settings.visitors), memory, walk.stride):
        tally.add(each)
        publish(tally.cell_map)
    return replace(tally.cell_map(), settings=(settings, memory, walk, entrances))


def visits(
    graph: Graph, views: Views, starts: Starts, count: int, memory: MemorySettings, stride: float
) -> Iterator[Visit]:
    """One visit for each of the first `count` visitors, in order, as they finish."""
    caller, fraction = copy_context(), 0.0

    def pause() -> None:  # lets a pooled thread hear of a cancel in the middle of a large visit
        caller.copy().run(checkpoint, _STAGE, fraction)

    def walk_from(visitor: int) -> Visit:
        return visit(graph.tree(starts.of(visitor)), views, memory, stride, pause)

    for done, each in enumerate(in_parallel(_STAGE, walk_from, range(count)), 1):
        fraction = done / count
        yield each


def visit(
    tree: Tree,
    views: Views,
    memory: MemorySettings,
    stride: float,
    pause: Callable[[], None] = lambda: None,
) -> Visit:
    """Follow every route of a tree, each with the memory of that route alone."""
    cells, previous = looks_along(tree, stride)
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


def looks_along(tree: Tree, stride: float) -> tuple[Array, Array]:
    """The cells where a visitor looks, and for each the index of the look before it, or -1."""
    return _looks(tree.parent, tree.order, tree.walked, stride)


@kernel
def _looks(parent: Array, order: Array, walked: Array, stride: float) -> tuple[Array, Array]:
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
