"""Breadth-first search from 512 nodes at once, with one bit for each (Then et al. 2014).

A node is reached by whichever searches have reached one of its neighbours. Neighbours come in runs
of consecutive nodes, so a table holds the union over every span of 1, 2, 4 ... 64 nodes in a block,
and any run is two spans at most.
"""

from collections.abc import Iterator

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility.bit_operations import (
    FULL,
    ONE,
    WIDTH,
    ZERO,
    lowest_bit,
    merge_rows,
)
from sightwalk.core.isovist.visibility.graph import VisibilityGraph
from sightwalk.core.work import in_chunks, in_parallel

STAGE = "Counting visual steps"
MAX_SPANS = 500_000_000
_BATCH = 64 * WIDTH
_ROWS = 7 * 64  # of the table, for each block


def counts_by_depth(graph: VisibilityGraph, radius: int) -> Iterator[Array]:
    """For one batch of nodes after another, (nodes, depths): how many are 1, 2... steps away."""
    bits, size = graph.bits, graph.size
    start, spans = np.zeros(size + 1, np.int64), np.empty(0, np.uint32)

    def write(part: slice) -> None:
        _write_spans(bits, part.start, part.stop, start, spans)

    in_chunks("Preparing the search", write, size, 4096)
    start = start.cumsum()
    if start[-1] > MAX_SPANS:
        raise InputError(
            "The views from these points are too broken up to search within 2 GB. "
            "Choose a wider spacing, or give fewer points."
        )
    spans = np.empty(start[-1], np.uint32)
    in_chunks("Preparing the search", write, size, 4096)
    sees_block = np.bitwise_or.reduce(bits.reshape(bits.shape[1], 64, bits.shape[1]), axis=1)

    def search(first: int) -> Array:
        # Rows that start on a cache line are read in one go.
        memory = np.zeros((bits.shape[1] * _ROWS + 1) * WIDTH, np.uint64)
        table = memory[-memory.ctypes.data % 64 // 8 :][: len(memory) - WIDTH].reshape(-1, WIDTH)
        counts = _search(start, spans, sees_block, first, radius or size, table)
        return counts[:, : size - first].T

    return in_parallel(STAGE, search, range(0, size, _BATCH))


def from_depths(counts: Array) -> Array:
    """(4, nodes) the node count, mean depth, integration and entropy, from `counts_by_depth`."""
    k = counts.sum(axis=1) + 1.0
    mean_depth = counts @ np.arange(1, counts.shape[1] + 1) / (k - 1)
    asymmetry = np.where(mean_depth > 1, 2 * (mean_depth - 1) / (k - 2), np.nan)
    diamond = 2 * (k * (np.log2((k + 2) / 3) - 1) + 1) / ((k - 1) * (k - 2))
    shares = counts / (k[:, None] - 1)
    entropy = (shares * np.log2(1 / np.where(counts, shares, 1))).sum(axis=1)
    return np.array([k, mean_depth, diamond / asymmetry, entropy])


def steps_from(graph: VisibilityGraph, sources: Array) -> Array:
    """The fewest visual steps from any of the nodes `sources` to each node, or NaN."""
    steps, front, depth = np.full(graph.size, np.nan), sources, 0
    while len(front):
        steps[front] = depth
        seen = np.unpackbits(_union(graph.bits, front).view(np.uint8), bitorder="little")
        front, depth = np.flatnonzero(seen[: graph.size] & np.isnan(steps)), depth + 1
    return steps


@kernel
def _union(bits: Array, nodes: Array) -> Array:
    union = np.zeros(bits.shape[1], np.uint64)
    for node in nodes:
        union |= bits[node]
    return union


@kernel
def _write_spans(bits: Array, first: int, stop: int, start: Array, spans: Array) -> None:
    """List the table's rows that cover each node's neighbours or, with no room, count them."""
    own = np.empty(64 * bits.shape[1] + WIDTH, np.uint32)
    for node in range(first, stop):
        count = 0
        for block in range(bits.shape[1]):
            word = bits[node, block]
            while word:
                low = lowest_bit(word)
                length = lowest_bit(~(word >> np.uint64(low)))
                word &= word + (ONE << np.uint64(low))
                power = 0
                while 2 << power <= length:
                    power += 1
                own[count] = _ROWS * block + 64 * power + low
                own[count + 1] = own[count] + length - (1 << power)
                count += 1 + (length != 1 << power)
        while count % WIDTH:
            own[count] = own[0]
            count += 1
        if len(spans):
            spans[start[node] : start[node + 1]] = own[:count]
        else:
            start[node + 1] = count


@kernel(_nrt=False)
def _tabulate(table: Array, reached: Array, block: int) -> None:
    """Bring a block's spans up to date. Both arrays are flat."""
    base = np.uint64(_ROWS * WIDTH * block)
    for k in range(np.uint64(64 * WIDTH)):
        table[base + k] = reached[np.uint64(64 * WIDTH * block) + k]
    for power in range(6):
        half, up = np.uint64(WIDTH << power), base + np.uint64(64 * WIDTH)
        for k in range(np.uint64(WIDTH * (65 - (2 << power)))):
            table[up + k] = table[base + k] | table[base + half + k]
        base = up


@kernel(_nrt=False)
def _record(reached: Array, node: int, merged: Array, found: Array) -> bool:
    """Count the searches that have just come to a node. Returns whether there are any."""
    changed = False
    for w in range(WIDTH):
        new = merged[w] ^ reached[node, w]
        if new != ZERO:
            reached[node, w], changed = merged[w], True
            for k in range(64):
                found[np.uint64(64 * w + k)] += np.int64((new >> np.uint64(k)) & ONE)
    return changed


@kernel
def _search(
    start: Array, spans: Array, sees_block: Array, first: int, radius: int, table: Array
) -> Array:
    """(depths, 512): how many nodes the search from each of `first` onwards finds at each depth."""
    size, blocks = len(start) - 1, len(sees_block)
    reached, merged = np.zeros((64 * blocks, WIDTH), np.uint64), np.empty(WIDTH, np.uint64)
    unfinished, changed = np.full(blocks, FULL), np.zeros(blocks, np.bool_)
    for k in range(_BATCH):
        bit = ONE << np.uint64(k & 63)
        if first + k < size:
            reached[first + k, k >> 6] |= bit
            changed[(first + k) >> 6] = True
        else:  # a search that is not there has nothing left to find
            reached[:, k >> 6] |= bit
    counts, depth = np.zeros((8, _BATCH), np.int64), 0
    while depth < radius and changed.any():
        if depth == len(counts):
            counts = np.concatenate((counts, np.zeros_like(counts)))
        in_view, found = np.zeros(blocks, np.uint64), counts[depth]
        for block in range(blocks):
            if changed[block]:
                _tabulate(table.ravel(), reached.ravel(), block)
                in_view |= sees_block[block]
        changed[:] = False
        for block in range(blocks):
            waiting = in_view[block] & unfinished[block]
            while waiting:
                place = lowest_bit(waiting)
                node = 64 * block + place
                waiting &= waiting - ONE
                for w in range(WIDTH):
                    merged[w] = reached[node, w]
                for at in range(start[node], start[node + 1], WIDTH):
                    if merge_rows(table, spans, at, merged):
                        unfinished[block] ^= ONE << np.uint64(place)
                        break
                changed[block] |= _record(reached, node, merged, found)
        depth += 1
    return counts[:depth]
