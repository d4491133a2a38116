"""Through vision (Turner 2007): how many lines of sight between other cells cross each cell."""

import math
import random

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import publish
from sightwalk.core.isovist.visibility.measures import error_facts, graph_grid, with_errors
from sightwalk.core.isovist.visibility.runs import storey_graph
from sightwalk.core.layers import Quantity, describe

THROUGH_VISION = with_errors(
    describe(
        through_vision=Quantity(
            "Through vision", "lines", "How many lines of sight between other cells cross this one."
        )
    )
)
_STAGE = "Drawing lines of sight"
_EFFORT = 4e9  # cells crossed in all, roughly, beyond which lines are sampled
_FEWEST = 64  # lines from each cell


def through_vision_map(building: Building, spacing: float, seed: int = 0) -> CellMap:
    """Each storey by itself. A line crosses the nearest cell in each row or column between its
    ends, whichever are more, and each two cells have one line.
    """
    grid = graph_grid(building, spacing)
    graph = storey_graph(building, grid)
    degree = np.maximum(graph.census.degree, 1)
    is_exact = (degree**1.5).sum() <= _EFFORT
    lines = np.inf if is_exact else max(_FEWEST, _EFFORT / 4 / np.sqrt(degree).sum())
    chance, sums = np.minimum(lines / degree, 1), np.zeros((math.prod(graph.shape), 2))
    seeds = np.random.default_rng(seed).integers(2**32, size=graph.size)

    def so_far() -> CellMap:
        count, variance = graph.by_point(sums[graph.site]).T
        layers = dict(zip(THROUGH_VISION, (count.copy(), np.sqrt(variance)), strict=True))
        return CellMap(grid, layers, error_facts(layers))

    for runs in graph.each(_STAGE, lambda runs: runs):
        _draw(*runs, graph.site, graph.shape[2], chance, seeds[runs.nodes[0]], sums)
        publish(so_far)
    return so_far()


@kernel
def _draw(
    nodes: Array,
    ends: Array,
    packed: Array,
    site: Array,
    width: int,
    chance: Array,
    seed: int,
    sums: Array,
) -> None:
    """Draw each line with its start's chance. Each is met from both ends, so it counts a half."""
    random.seed(seed)  # numba's own generator, of this thread
    for row in range(len(nodes)):
        start, p = site[nodes[row]], chance[nodes[row]]
        weight, variance, rate = 0.5 / p, 0.25 * (1 - p) / (p * p), 1 / math.log(1 - p)
        skip = int(rate * math.log(1 - random.random()))
        for at in range(ends[row, 0], ends[row, 1]):
            while skip < packed[at] & 255:
                end = site[(packed[at] >> 8) + skip]
                skip += 1 + int(rate * math.log(1 - random.random()))
                dx, dy = end % width - start % width, end // width - start // width
                length, here = max(abs(dx), abs(dy)), start
                along, aside, rise = (1 if dx > 0 else -1), width, dy
                if abs(dy) > abs(dx):
                    along, aside, rise = (width if dy > 0 else -width), 1, dx
                # Halves round up from either end, so both draw the same cells.
                slip = length if rise >= 0 else length - 1
                aside, rise = (aside if rise >= 0 else -aside), 2 * abs(rise)
                for _ in range(length - 1):
                    slip += rise
                    over = slip >= 2 * length
                    slip, here = slip - 2 * length * over, here + along + aside * over
                    sums[np.uint64(here), 0] += weight
                    sums[np.uint64(here), 1] += variance
            skip -= packed[at] & 255
