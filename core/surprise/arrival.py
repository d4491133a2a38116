"""The arrival map: how surprising each cell is, on average, to visitors who walk there."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, CellMap, Graph, Tree
from sightwalk.core.building.cell_map import publish
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.memory import MemorySettings, depth_first
from sightwalk.core.memory.associative import AHEAD
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY
from sightwalk.core.surprise.settings import DEFAULT_MAP, DEFAULT_WALK, MapSettings, WalkSettings
from sightwalk.core.surprise.starts import ANYWHERE, Entrances, Starts
from sightwalk.core.surprise.tally import Tally, Visit
from sightwalk.core.surprise.views import Views, empty_memory, rays_ahead, views_at, views_of_rays
from sightwalk.core.work import checkpoint, in_parallel

MAX_CELLS = 1_000_000  # their views take 3 GB
_STAGE = "Walking visitors"
_LOOKS_BETWEEN_PAUSES = 8192
_LOOKS_AHEAD = 256  # at once: their views are made on the way, and should stay in the cache
_ROUNDING = 1e-4  # of a stride: a whole number of strides must count, however its sum rounds


class Looks(NamedTuple):
    """Where one visitor looks, on all its routes."""

    cells: Array
    previous: Array  # the index of the look before each, or -1
    headings: Array  # degrees; only the view ahead has any

    def only(self, kept: Array) -> "Looks":
        """Those in a mask. A look after one that is left out becomes a first look."""
        index = np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
        return Looks(self.cells[kept], index[self.previous[kept]], self.headings[kept])


class Panoramas(NamedTuple):
    """For the view ahead, which depends on the way in: all that each cell could show."""

    points: Array
    rays: Array


def outlooks(building: Building, points: Array, memory: MemorySettings) -> Views | Panoramas:
    if memory.view == AHEAD:
        return Panoramas(points, sight_of(building).rays(points))
    return views_at(building, points, memory)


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
    views = outlooks(building, grid.points, memory)
    tally = Tally(grid, output, starts.reached, len(entrances.places))
    for each in visits(grid.graph, views, starts, int(settings.visitors), memory, walk.stride):
        tally.add(each)
        publish(tally.cell_map)
    return replace(tally.cell_map(), settings=(settings, memory, walk, entrances))


def visits(
    graph: Graph,
    views: Views | Panoramas,
    starts: Starts,
    count: int,
    memory: MemorySettings,
    stride: float,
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
    views: Views | Panoramas,
    memory: MemorySettings,
    stride: float,
    pause: Callable[[], None] = lambda: None,
) -> Visit:
    """Follow every route of a tree, each with the memory of that route alone."""
    looks = looks_along(tree, stride, views.points if isinstance(views, Panoramas) else None)
    arrives = looks.previous >= 0
    return Visit(looks.cells[arrives], surprise_at(looks, views, memory, pause)[:, arrives])


def surprise_at(
    looks: Looks,
    views: Views | Panoramas,
    memory: MemorySettings,
    pause: Callable[[], None] = lambda: None,
) -> Array:
    """(2, looks) IMB and AMB surprise."""
    order, depths = depth_first(looks.previous)
    visitor, surprise = empty_memory(memory), np.empty((2, len(order)))
    size = _LOOKS_AHEAD if isinstance(views, Panoramas) else _LOOKS_BETWEEN_PAUSES
    for first in range(0, len(order), size):
        if first:
            pause()
        run, steps = order[first : first + size], depths[first : first + size]
        rows = looks.cells[run]
        if isinstance(views, Panoramas):
            seen = views_of_rays(rays_ahead(views.rays[rows], looks.headings[run], memory))
            rows = np.arange(len(run))
        else:
            seen = views
        surprise[0, run] = visitor.imb.follow(seen.shapes, rows, steps)["surprise"]
        surprise[1, run] = visitor.amb.follow(seen.features, rows, steps)["surprise"]
    return surprise


def looks_along(tree: Tree, stride: float, points: Array | None = None) -> Looks:
    """Given its cells' `points`, the visitor faces along each stride, so its start is no look."""
    cells, previous = _looks(tree.parent, tree.order, tree.walked, stride)
    if points is None:
        return Looks(cells, previous, np.zeros(len(cells)))
    dx, dy, _ = (points[cells] - points[cells[previous]]).T
    return Looks(cells, previous, np.degrees(np.arctan2(dy, dx))).only(previous >= 0)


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
