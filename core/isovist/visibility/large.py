"""Which graphs are too large to hold whole, and their runs. That depends on the input alone."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building
from sightwalk.core.isovist.visibility.between_heights import join_across
from sightwalk.core.isovist.visibility.bit_operations import ONE, ZERO, lowest_bit
from sightwalk.core.isovist.visibility.graph import (
    MAX_EXACT,
    EyeLevels,
    check_size,
    levels_of,
    transpose,
)
from sightwalk.core.isovist.visibility.runs import LONGEST, RunGraph, Runs, lattice_step
from sightwalk.core.work import in_parallel

_SMALL = 12_000  # points
_EFFORT = 4e11  # points² × runs from a point, which is what an exact search reads
_PROBES = 256
_MAX_RAYS = MAX_EXACT**2 / 2  # pairs of points at different heights


def large_graph(building: Building, points: Array, spacing: float | None = None) -> RunGraph | None:
    """The graph of (n, 3) points as runs, or None if it is to be searched exactly."""
    size = len(points)
    if size <= _SMALL or not (step := spacing or lattice_step(points[:, :2])):
        return None
    levels = levels_of(building, points)
    if (rays := levels.stops.sum()) > _MAX_RAYS:
        check_size(size, size * np.sqrt(_MAX_RAYS / rays), spacing)
    level = levels.group[np.argsort(levels.order)]
    graph = RunGraph(building, points[:, :2], level, levels.heights, step)
    if size <= MAX_EXACT:
        probes = np.random.default_rng(0).integers(size, size=_PROBES)
        if size**2 * len(graph.runs_of(probes).packed) / _PROBES <= _EFFORT:
            return None
    if rays:
        graph.across = _across(building, levels, np.argsort(graph.order)[levels.order])
    return graph


def _across(building: Building, levels: EyeLevels, node_of: Array) -> Runs:
    """The lines between heights. They are found in tiles of 64 × 64, below the diagonal."""
    size, found = len(node_of), []
    for block, words in join_across(building, levels.eyes, levels.stops):
        others = np.flatnonzero(words.any(axis=0))
        found.append((np.full(len(others), block), others, words.T[others]))
    later, earlier, tiles = map(np.concatenate, zip(*found, strict=True))
    del found
    by_earlier = np.argsort(earlier, kind="stable")
    blocks = np.arange(-(-size // 64) + 1)
    below, above = np.searchsorted(later, blocks), np.searchsorted(earlier[by_earlier], blocks)
    # A node with no section has yet to be put among its own neighbours.
    is_alone = levels.group >= len(levels.heights)

    def listed(block: int) -> tuple[Array, Array]:
        own = slice(below[block], below[block + 1])
        mirrored, rows = (
            by_earlier[above[block] : above[block + 1]],
            slice(64 * block, 64 * block + 64),
        )
        turned = tiles[mirrored]
        for tile in turned:
            transpose(tile)
        words, others = np.vstack([tiles[own], turned]), np.append(earlier[own], later[mirrored])
        return _as_runs(words, others, node_of, np.where(is_alone[rows], node_of[rows], -1))

    lists = in_parallel("Listing neighbours", listed, blocks[:-1].tolist())
    counts, packed = map(np.concatenate, zip(*lists, strict=True))
    ends = np.empty((size, 2), np.int64)
    ends[node_of] = np.column_stack([counts.cumsum() - counts, counts.cumsum()])
    return Runs(np.arange(size), ends, packed)


@kernel
def _as_runs(tiles: Array, blocks: Array, node_of: Array, selves: Array) -> tuple[Array, Array]:
    """How many runs each row of the tiles makes, and all those runs."""
    counts, packed = np.empty(len(selves), np.int64), np.empty(4096 * len(tiles) + 64, np.uint32)
    seen, used = np.zeros(len(node_of) // 64 + 1, np.uint64), 0
    for row in range(len(selves)):
        if selves[row] >= 0:
            seen[selves[row] >> 6] |= ONE << np.uint64(selves[row] & 63)
        for tile in range(len(tiles)):
            word = tiles[tile, row]
            while word:
                node = node_of[64 * blocks[tile] + lowest_bit(word)]
                seen[node >> 6] |= ONE << np.uint64(node & 63)
                word &= word - ONE
        before, stop = used, -1
        for block in range(len(seen) if len(tiles) or selves[row] >= 0 else 0):
            word, seen[block] = seen[block], ZERO
            while word:
                node = 64 * block + lowest_bit(word)
                if node != stop or packed[used - 1] & 255 == LONGEST:
                    packed[used], used = 256 * node, used + 1
                packed[used - 1] += 1
                word, stop = word & (word - ONE), node + 1
        counts[row] = used - before
    return counts, packed[:used].copy()
