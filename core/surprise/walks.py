"""One visitor's walk: where the steps fall, and the surprise at each."""

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, check_step_count, remember_walk
from sightwalk.core.surprise.settings import MapSettings, WalkSettings
from sightwalk.core.work import checkpoint


def walk_surprise(
    building: Building, points: Array, memory: MemorySettings = DEFAULT_MEMORY
) -> Table:
    """Present the view from each of (n, 3) points underfoot, in order, to an empty memory."""
    return remember_walk(building, points, memory).table()


def steps_along(polyline: Array, stride: float) -> Array:
    """(n, 3): the start of an (m, 3) polyline, and a point after every whole stride along it."""
    WalkSettings(stride)
    polyline = np.asarray(polyline, float)
    if not len(polyline):
        return np.empty((0, 3))
    walked = np.r_[0, np.linalg.norm(np.diff(polyline, axis=0), axis=1).cumsum()]
    count = int(walked[-1] / stride + 1e-6) + 1
    return np.column_stack([np.interp(np.arange(count) * stride, walked, v) for v in polyline.T])


def random_tour(
    building: Building, steps: int, stride: float = 0.6, seed: int = 0, storey: int | None = None
) -> Array:
    """(steps, 3): strides along the cheapest routes from one random cell to the next.

    The tour keeps to the largest region. With `storey`, every cell that it makes for is on it.
    """
    check_step_count(steps)
    WalkSettings(stride)
    grid = building.grid(MapSettings(seed=seed).spacing)
    cells = np.arange(len(grid.points)) if storey is None else np.flatnonzero(grid.storey == storey)
    if len(cells):
        cells = cells[grid.region[cells] == np.bincount(grid.region[cells]).argmax()]
    random = np.random.default_rng(seed)
    route, length = [int(random.choice(cells))] if len(cells) else [], 0.0
    while not route or length < (steps - 1) * stride:
        checkpoint("Planning a tour", length / (steps * stride))
        tree = grid.graph.tree(np.array(route[-1:], np.int64))
        if not len(goals := cells[tree.parent[cells] >= 0]):
            where = "in this building" if storey is None else f"on storey {storey}"
            raise InputError(f"There is no room for a tour {where}. Check the storey and scale.")
        leg = tree.path_to(int(random.choice(goals)))
        length += np.linalg.norm(np.diff(grid.points[leg], axis=0), axis=1).sum()
        route += leg[1:].tolist()
    return steps_along(grid.points[route], stride)[:steps]
