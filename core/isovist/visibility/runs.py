"""The visibility graph of a lattice, read off each cell's isovist and never held as a matrix.

Nodes are numbered along the lattice's rows, so a node's neighbours come in runs. A run is one
number: its first node times 256, plus its length. A node is among its own neighbours here.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, Grid
from sightwalk.core.isovist.expansion import TIE
from sightwalk.core.isovist.section import Section
from sightwalk.core.isovist.sight import sight_of
from sightwalk.core.work import in_parallel

Result = TypeVar("Result")

LONGEST = 127
_CHUNK = 1024
_GRAZE = 1e-5  # of a cell; a line of sight that passes a cell this near is blocked
_KEPT_RUNS, _KEPT_PER_NODE = 500_000_000, 1500  # 2 GB, or 6 kB a node; the rest are found again
_MAX_SITES = 50_000_000
_index = np.uint64  # spares the test for a negative index


class Runs(NamedTuple):
    """The neighbours of nodes[i] are packed[ends[i, 0] : ends[i, 1]]."""

    nodes: Array
    ends: Array
    packed: Array


def lattice_step(xy: Array) -> float | None:
    """The spacing of the square lattice that (n, 2) points lie on, if they do."""
    gaps = np.diff(np.sort(xy, axis=0), axis=0)
    span, step = np.ptp(xy, axis=0), gaps[gaps > 1e-6].min(initial=np.inf)
    if np.isinf(step) or (span / step + 1).prod() > _MAX_SITES:
        return None
    step = span.max() / round(span.max() / step)
    sites = (xy - xy.min(axis=0)) / step
    return float(step) if np.abs(sites - sites.round()).max() < _GRAZE / 10 else None


class RunGraph:
    """Joins the places `xy`, on a lattice of `step`, whose `level` is the same one of `heights`.

    Node i is place `order[i]`. A level past the last of the heights is joined only by `across`.
    """

    def __init__(
        self, building: Building, xy: Array, level: Array, heights: Array, step: float
    ) -> None:
        self._sight, self._step, self._low = sight_of(building), step, xy.min(axis=0)
        self.heights, level = heights, np.unique(level, return_inverse=True)[1]
        column, row = np.rint((xy - self._low) / step).astype(np.int64).T
        self.shape = int(level.max()) + 1, int(row.max()) + 1, int(column.max()) + 2
        site = np.ravel_multi_index((level, row, column), self.shape)
        self.order, self.size = np.argsort(site, kind="stable"), len(xy)
        self.site, self.level, self.xy = site[self.order], level[self.order], xy[self.order]
        # How many nodes come before each site.
        spans = np.diff(self.site, prepend=-1, append=math.prod(self.shape) - 1)
        self._before = np.repeat(np.arange(len(spans), dtype=np.int32), spans).reshape(self.shape)
        self.across: Runs | None = None
        """More runs for every node, from the lines of sight between heights."""
        self._kept: dict[int, Runs] = {}
        self._room = max(_KEPT_RUNS, _KEPT_PER_NODE * self.size)

    def by_point(self, values: Array) -> Array:
        return values[np.argsort(self.order)]

    def section(self, level: int) -> Section:
        return self._sight.section(float(self.heights[level]))

    def look(self, xy: Array, level: Array) -> tuple[Array, Array]:
        """The `ends` and `packed` of the runs that are seen from any places."""
        ends, packed, used = np.zeros((len(xy), 2), np.int64), np.empty(2**20, np.uint32), 0
        for each in np.unique(level[level < len(self.heights)]):
            section, rows = self.section(each), np.flatnonzero(level == each)
            for batch in section.uncut(xy, rows, TIE):
                eyes = (batch.eyes + (section.mesh.origin - self._low)) / self._step
                views = batch.pieces, batch.starts, batch.rows, eyes, self._step, self._before[each]
                while (now := _scan(*views, ends, packed, used)) < 0:
                    packed, full = np.empty(4 * len(packed), np.uint32), packed
                    packed[:used] = full[:used]
                used = now
        return ends, packed[:used].copy()

    def runs_of(self, nodes: Array) -> Runs:
        ends, packed = self.look(self.xy[nodes], self.level[nodes])
        if self.across:
            ends, packed = _joined(ends, packed, self.across.ends[nodes], self.across.packed)
        return Runs(nodes, ends, packed)

    def each(
        self, stage: str, work: Callable[[Runs], Result], wanted: Array | None = None
    ) -> Iterator[Result]:
        """`work` on the runs of all the nodes, or of those `wanted`, a chunk at a time."""
        wanted = np.ones(self.size, bool) if wanted is None else wanted

        def visit(first: int) -> Result:
            chosen = wanted[first : first + _CHUNK]
            if kept := self._kept.get(first):
                return work(Runs(kept.nodes[chosen], kept.ends[chosen], kept.packed))
            runs = self.runs_of(first + np.flatnonzero(chosen))
            if chosen.all() and len(runs.packed) < self._room:
                self._kept[first], self._room = runs, self._room - len(runs.packed)
            return work(runs)

        firsts = np.unique(np.flatnonzero(wanted) // _CHUNK) * _CHUNK
        return in_parallel(stage, visit, firsts.tolist())

    def sums(self, stage: str, values: Array) -> Array:
        """For each node, the total of its neighbours' `values`."""
        before = np.append(0.0, values.cumsum())
        return (
            np.concatenate(list(self.each(stage, lambda runs: _sums(*runs[1:], before)))) - values
        )

    def seen_in(self, ends: Array, packed: Array) -> Array:
        """Which nodes lie in any of these runs."""
        stops = np.zeros(self.size, np.int32)
        _stretch(ends, packed, stops)
        return np.maximum.accumulate(stops) > np.arange(self.size)

    def seen_from(self, stage: str, watchers: Array) -> Array:
        """Which nodes are among the `watchers`, or seen by any."""
        stops = np.zeros(self.size, np.int32)
        for runs in self.each(stage, lambda runs: runs, watchers):
            _stretch(runs.ends, runs.packed, stops)
        return np.maximum.accumulate(stops) > np.arange(self.size)

    @cached_property
    def census(self) -> "Census":
        degree, count = np.empty(self.size), np.empty(self.size, np.int64)
        head, stops = np.arange(self.size, dtype=np.int32), np.zeros(self.size, np.int32)
        before = np.arange(self.size + 1.0)
        for runs, seen in self.each("Joining the points", lambda r: (r, _sums(*r[1:], before))):
            degree[runs.nodes], count[runs.nodes] = seen - 1, runs.ends[:, 1] - runs.ends[:, 0]
            _unite(*runs, head, stops)
        # Each node of a run is joined to the next, by way of whoever sees the run.
        joined = np.flatnonzero(np.maximum.accumulate(stops) > np.arange(self.size) + 1)
        pairs = np.stack([np.append(np.arange(self.size), joined), np.append(head, joined + 1)], 1)
        return Census(degree, count, parts_of(self.size, pairs))


class Census(NamedTuple):
    """For each node: its neighbours, its runs, and the number of its connected part."""

    degree: Array
    runs: Array
    part: Array


def storey_graph(building: Building, grid: Grid) -> RunGraph:
    """Each storey's cells by themselves, all seeing from the storey's own eye level."""
    storeys, level = np.unique(grid.storey, return_inverse=True)
    heights = building.sight_level(building.elevations[storeys])
    return RunGraph(building, grid.points[:, :2], level, heights, grid.spacing)


def parts_of(size: int, pairs: Array) -> Array:
    """The number of each node's connected part, given (k, 2) edges."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), (size, size))
    return np.asarray(connected_components(edges, directed=False)[1])


def _joined(ends: Array, packed: Array, more_ends: Array, more: Array) -> tuple[Array, Array]:
    """Two sets of runs for the same nodes, as one."""
    both = np.hstack([ends, more_ends])
    lists = [each for a, b, c, d in both.tolist() for each in (packed[a:b], more[c:d])]
    counts = both @ (-1, 1, -1, 1)
    return counts.cumsum()[:, None] - counts[:, None] * (1, 0), np.concatenate([packed[:0], *lists])


@kernel(_nrt=False)
def _write(before: Array, row: int, left: float, right: float, packed: Array, used: int) -> int:
    """Add the nodes of a row that lie strictly between two places."""
    last = before.shape[1] - 1.0
    first = before[_index(row), _index(int(min(max(left + (1 + _GRAZE), 0.0), last)))]
    stop = before[_index(row), _index(int(min(max(right + (1 - _GRAZE), 0.0), last)))]
    while first < stop and used < len(packed):
        packed[_index(used)] = 256 * first + min(stop - first, LONGEST)
        first, used = first + LONGEST, used + 1
    return used


@kernel
def _scan(
    pieces: Array,
    starts: Array,
    rows: Array,
    eyes: Array,
    step: float,
    before: Array,
    ends: Array,
    packed: Array,
    used: int,
) -> int:
    """Write the runs within each isovist. Returns how much of `packed` is then used, or -1.

    An isovist is a star about its eye. So its outline, followed from the eye's row, crosses any
    other row in order, and each two crossings bound a run.
    """
    waiting, scale = np.empty(len(before)), 1 / step
    for row in range(len(before)):
        waiting[row] = math.inf
    for view in range(len(rows)):
        ex, ey, first = eyes[view, 0], eyes[view, 1], starts[view]
        count, own, begin = starts[view + 1] - first, math.floor(ey + 0.5), 0
        own = own if abs(ey - own) < _GRAZE else -1
        left, right, touch = -math.inf, math.inf, _GRAZE * step
        for k in range(count):
            ax, ay = pieces[_index(first + k), 0], pieces[_index(first + k), 1]
            bx, by = pieces[_index(first + k), 2], pieces[_index(first + k), 3]
            if min(ay, by) <= touch and max(ay, by) >= -touch:
                x = ax if abs(ax) < abs(bx) else bx
                if abs(by - ay) > touch:
                    x = ax + min(max(ay / (ay - by), 0.0), 1.0) * (bx - ax)
                if 0 < x < right:
                    right, begin = x, k
                left = max(left, x) if x < 0 else left
        ends[rows[view], 0] = used
        if 0 <= own < len(before):
            reach = max(-left * scale, 2 * _GRAZE), max(right * scale, 2 * _GRAZE)
            used = _write(before, own, ex - reach[0], ex + reach[1], packed, used)
        sx = px = ex + right * scale
        py, k = ey, begin
        for turn in range(2 * count + 1):
            side = _index(2 - 2 * (turn & 1))
            if turn & 1:
                k = k + 1 if k + 1 < count else 0
            qx = ex + scale * pieces[_index(first + k), side]
            qy = ey + scale * pieces[_index(first + k), side + _index(1)]
            if turn == 2 * count:
                qx, qy = sx, ey
            low, high = max(math.ceil(min(py, qy)), 0), min(math.ceil(max(py, qy)), len(before))
            if low < high:
                slope = (qx - px) / (qy - py)
                for row in range(low, high):
                    x, other = px + (row - py) * slope, waiting[_index(row)]
                    if other < math.inf:
                        used = _write(before, row, min(x, other), max(x, other), packed, used)
                        waiting[_index(row)] = math.inf
                    elif row != own:
                        waiting[_index(row)] = x
            px, py = qx, qy
        ends[rows[view], 1] = used
        if used == len(packed):
            return -1
    return used


@kernel
def _sums(ends: Array, packed: Array, before: Array) -> Array:
    sums = np.empty(len(ends))
    for row in range(len(ends)):
        total = 0.0
        for at in range(_index(ends[row, 0]), _index(ends[row, 1])):
            first = packed[at] >> 8
            total += before[_index(first + (packed[at] & 255))] - before[_index(first)]
        sums[row] = total
    return sums


@kernel(_nrt=False)
def _stretch(ends: Array, packed: Array, stops: Array) -> None:
    """Note where the longest run from each node stops."""
    for row in range(len(ends)):
        for at in range(_index(ends[row, 0]), _index(ends[row, 1])):
            first = _index(packed[at] >> 8)
            stops[first] = max(stops[first], (packed[at] >> 8) + (packed[at] & 255))


@kernel(_nrt=False)
def _unite(nodes: Array, ends: Array, packed: Array, head: Array, stops: Array) -> None:
    """Put each node in one tree of `head` with the first node of each of its runs."""
    _stretch(ends, packed, stops)
    for row in range(len(nodes)):
        root = nodes[row]
        while head[root] != root:
            root = head[root]
        for at in range(_index(ends[row, 0]), _index(ends[row, 1])):
            other = np.int64(packed[at] >> 8)
            while head[_index(other)] != root:
                above = head[other]
                head[other] = root
                other = above
