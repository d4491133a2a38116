"""Visits summed into a map, with how far it has settled."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel, ranks_of
from sightwalk.core.building import CellMap, Graph, Grid
from sightwalk.core.layers import ERROR, SURPRISES
from sightwalk.core.memory.associative import surprise_table

_ERRORS = tuple(layer + ERROR for layer in SURPRISES)


class Visit(NamedTuple):
    """What one visitor in each region met."""

    cells: Array  # (m,) where they looked, without their starts; no cell is there twice
    surprise: Array  # (2, m) IMB and AMB, in nats


class Tally:
    """The visits so far on `grid`, for a map on `output`, which may be coarser."""

    def __init__(self, grid: Grid, output: Grid, reached: Array, entrances: int = 0) -> None:
        self._facts = {"entrances": float(entrances)} if entrances else {}
        self._grid, self._output, self._reached = grid, output, reached
        same, count = output is grid, len(grid.points)
        self._owner = (
            np.arange(count, dtype=np.int32) if same else output.nearest_cells(grid.points)
        )
        self._halves = np.zeros((2, count, 3))  # even and odd visitors: IMB, AMB and looks
        self._moments = np.zeros((len(output.points), 12))
        self.visitors = 0

    def add(self, visit: Visit) -> None:
        own = np.zeros((len(self._moments), 3))
        _add(*visit, self._owner, own, self._halves[self.visitors % 2], self._moments)
        self.visitors += 1

    def cell_map(self) -> CellMap:
        """NaN where no visitor can walk. The agreement is left out while it has no value."""
        layers = surprise_table(*self._means(self._halves.sum(axis=0)))
        layers.update(zip(_ERRORS, self._standard_errors(), strict=True))
        facts = {"visitors": float(self.visitors), **self._facts}
        agreement = spearman(*(self._means(half).sum(axis=0) for half in self._halves))
        if np.isfinite(agreement):
            facts["agreement"] = agreement
        return CellMap(self._output, layers, facts)

    def _means(self, sums: Array) -> Array:
        """(2, n) IMB and AMB on the output grid."""
        means = _ratios(self._grid.graph, sums[:, :2], sums[:, 2])
        # A region too small for a single stride holds nothing to be surprised by.
        means[np.isnan(means[:, 0]) & self._reached] = 0
        if self._output is not self._grid:
            known = (self._owner >= 0) & self._reached
            owner, count = self._owner[known], len(self._output.points)
            totals = np.column_stack([np.bincount(owner, mean, count) for mean in means[known].T])
            means = _ratios(self._output.graph, totals, np.bincount(owner, minlength=count))
        return means.T.copy()

    def _standard_errors(self) -> Array:
        """(3, n). Visitors are the samples, since one visitor's looks depend on each other."""
        visitors, looks, looks_squared = np.split(self._moments[:, :3], 3, axis=1)
        total, squared, by_looks = np.split(self._moments[:, 3:], 3, axis=1)
        mean, samples = total / np.maximum(looks, 1), np.maximum(visitors, 1)
        scatter = np.maximum(squared - 2 * mean * by_looks + mean**2 * looks_squared, 0)
        scatter *= (samples / np.maximum(looks, 1)) ** 2
        variance = _ratios(self._output.graph, scatter, samples[:, 0] - 1)
        return np.sqrt(variance / samples).T.copy()


def spearman(a: Array, b: Array) -> float:
    """Rank correlation where both have values; NaN if either is the same throughout."""
    both = np.isfinite(a) & np.isfinite(b)
    x, y = (ranks_of(each[both]) - (both.sum() + 1) / 2 for each in (a, b))
    scale = np.sqrt((x * x).sum() * (y * y).sum())
    return float((x * y).sum() / scale) if scale else np.nan


def _ratios(graph: Graph, totals: Array, counts: Array) -> Array:
    """(n, k) totals over (n,) counts. Cells with no count take the mean of their neighbours."""
    ratios = totals / np.where(counts > 0, counts, np.nan)[:, None]
    ring = np.where(counts > 0, 0, len(counts))
    _fill_gaps(graph.start, graph.target, ratios, ring, np.empty_like(ring))
    return ratios


@kernel
def _fill_gaps(start: Array, target: Array, values: Array, ring: Array, queue: Array) -> None:
    """Spread the values of `ring` 0 outward, one ring of neighbours at a time."""
    end = 0
    for cell in range(len(ring)):
        for edge in range(start[cell], start[cell + 1] if ring[cell] else 0):
            if not ring[target[edge]]:
                queue[end], ring[cell], end = cell, 1, end + 1
                break
    for turn in range(len(queue)):
        if turn == end:
            break
        cell, count = queue[turn], 0
        for k in range(values.shape[1]):
            values[cell, k] = 0
        for edge in range(start[cell], start[cell + 1]):
            other = target[edge]
            if ring[other] < ring[cell]:
                count += 1
                for k in range(values.shape[1]):
                    values[cell, k] += values[other, k]
            elif ring[other] == len(ring):
                queue[end], ring[other], end = other, ring[cell] + 1, end + 1
        for k in range(values.shape[1]):
            values[cell, k] /= count


@kernel
def _add(
    cells: Array, surprise: Array, owner: Array, own: Array, half: Array, moments: Array
) -> None:
    """With a visitor's L looks in a map cell and their sum S, that cell's moments gain 1, L and
    L², and then S, S² and SL for each of overall, IMB and AMB surprise."""
    for n, cell in enumerate(cells):
        for k, value in enumerate((surprise[0, n], surprise[1, n], 1.0)):
            half[cell, k] += value
            if owner[cell] >= 0:
                own[owner[cell], k] += value
    for cell in range(len(own)):
        imb, amb, looks = own[cell, 0], own[cell, 1], own[cell, 2]
        if looks:
            for k, total in enumerate(((imb + amb) / 2, imb, amb)):
                moments[cell, k] += looks**k
                moments[cell, 3 + k] += total
                moments[cell, 6 + k] += total * total
                moments[cell, 9 + k] += total * looks
