"""One visitor's walk: where the steps fall, and the surprise at each."""

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Steps, Table
from sightwalk.core.building import Building
from sightwalk.core.building.floors import links
from sightwalk.core.errors import InputError
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.moments import repeat_walk
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, check_step_count, remember_walk
from sightwalk.core.surprise.settings import MapSettings, Seed, WalkSettings
from sightwalk.core.work import checkpoint


def walk_surprise(
    building: Building,
    points: Array,
    memory: MemorySettings = DEFAULT_MEMORY,
    headings: ArrayLike | None = None,
    repeats: int = 0,
    seed: int = 0,
) -> Table:
    """A table of the surprise in nats, and the area seen in m², at each of (n, 3) steps.

    The visitor starts with an empty memory. In the view ahead it faces its next step, or
    `headings`, in degrees anticlockwise from +x.

    With `repeats`, it walks that many times more, slightly moved. The table then has a band, as
    `surprise_low` and `surprise_high`, and the `moments` that hold, also as a `moments_table()`.

    >>> walk = sw.walk_surprise(house, sw.random_tour(house, 20))
    >>> peak = walk["surprise"].argmax()
    >>> moments = sw.walk_surprise(house, sw.random_tour(house, 20), repeats=32).moments
    """
    table = remember_walk(building, points, memory, headings).table()
    return repeat_walk(building, table, memory, seed, repeats) if repeats else table


def steps_along(polyline: Array, stride: float) -> Array:
    """(n, 3): the start of an (m, 3) polyline, and a point after every `stride` metres of it.

    A link in a building's `route` is no distance, and has no point on it.

    >>> sw.steps_along([(0, 0, 0), (1, 0, 0)], 0.5)[:, 0].tolist()
    [0.0, 0.5, 1.0]
    """
    walk = WalkSettings(stride)
    if not len(polyline):
        return np.empty((0, 3))
    walked, polyline = links.metres_along(polyline), np.asarray(polyline, float)
    count = int(walked[-1] / stride + 1e-6) + 1
    along = [np.interp(np.arange(count) * stride, walked, v) for v in polyline.T]
    return Steps.of(np.column_stack(along), walk)


def random_tour(
    building: Building, steps: int, stride: float = 0.6, seed: int = 0, storey: int | None = None
) -> Array:
    """(steps, 3): strides, in metres, along the cheapest routes from one random cell to the next.

    The tour keeps to the largest region. With `storey`, every cell that it makes for is on it.

    >>> sw.random_tour(house, 20, seed=1).shape
    (20, 3)
    """
    check_step_count(steps)
    groups = WalkSettings(stride), Seed(seed)
    grid = building.grid(MapSettings().spacing)
    cells = np.arange(len(grid.points)) if storey is None else np.flatnonzero(grid.storey == storey)
    if len(cells):
        cells = cells[grid.region[cells] == np.bincount(grid.region[cells]).argmax()]
    random, ends = np.random.default_rng(seed), grid.points[grid.links]
    route, length = [int(random.choice(cells))] if len(cells) else [], 0.0
    while not route or length < (steps - 1) * stride:
        checkpoint("Planning a tour", length / (steps * stride))
        tree = grid.graph.tree(np.array(route[-1:], np.int64))
        if not len(goals := cells[tree.parent[cells] >= 0]):
            where = "in this building" if storey is None else f"on storey {storey}"
            raise InputError(f"There is no room for a tour {where}. Check the storey and scale.")
        leg = tree.path_to(int(random.choice(goals)))
        length += links.metres_along(links.polyline(grid.points[leg], ends))[-1]
        route += leg[1:].tolist()
    return Steps.of(steps_along(links.polyline(grid.points[route], ends), stride)[:steps], *groups)
