"""Clustering, estimated from a sample of each cell's neighbours, whose whole views are compared."""

from functools import partial

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.visibility.bit_operations import FULL, ONE, ZERO, count_bits, lowest_bit
from sightwalk.core.isovist.visibility.neighbourhoods import STAGE
from sightwalk.core.isovist.visibility.runs import RunGraph, Runs

_SAMPLES = 128  # in view of a cell that sees as much as its neighbours do
_FEWEST = 32
_index = np.uint64


def sampled_clustering(graph: RunGraph, seed: int) -> Array:
    """(2, n) each node's clustering and its standard error.

    A cell is drawn the more readily the less it sees, so small rooms get as many samples as halls.
    Nooks that look out on a hall get too few, so they are tried again with more.
    """
    degree, lots = graph.census.degree, np.random.default_rng(seed).random(graph.size)
    found, wanted, samples = np.full((3, graph.size), np.nan), degree > 1, _SAMPLES
    in_view = wanted | True
    while wanted.any():
        chance = np.minimum(samples / np.maximum(degree, 1), 1)
        drawn = in_view & (lots < chance)
        listed = list(graph.each(STAGE, partial(_listed, graph.size), drawn))
        counts, blocks, words = map(np.concatenate, zip(_NONE, *listed, strict=True))
        del listed
        marks = np.packbits(np.pad(drawn, (0, -graph.size % 64)), bitorder="little")
        views = marks.view(np.uint64), drawn.cumsum() - 1, np.append(0, counts.cumsum())
        compare = partial(_compared, (*views, blocks, words, 1 / chance, degree))
        found[:, wanted] = np.hstack(list(graph.each(STAGE, compare, wanted)))
        wanted &= (found[2] < np.minimum(degree, _FEWEST)) & (samples < degree.max())
        in_view, samples = graph.seen_from(STAGE, wanted), 4 * samples
    return found[:2]


_NONE = np.empty(0, np.int64), np.empty(0, np.uint16), np.empty(0, np.uint64)


def _listed(size: int, runs: Runs) -> tuple[Array, Array, Array]:
    """Views as words of bits: how many each has that are not empty, their blocks, and they."""
    row, blocks, words = np.zeros(-(-size // 64), np.uint64), [], []
    for first, stop in runs.ends.tolist():
        _set(runs.packed, first, stop, row)
        blocks.append(np.flatnonzero(row != 0).astype(np.uint16))
        words.append(row[blocks[-1]])
        row[blocks[-1]] = 0
    return np.array([len(each) for each in blocks]), np.concatenate(blocks), np.concatenate(words)


def _compared(drawn: tuple[Array, ...], runs: Runs) -> Array:
    return _compare(*runs, *drawn)


@kernel(_nrt=False)
def _set(packed: Array, begin: int, end: int, row: Array) -> None:
    for at in range(begin, end):
        first = np.int64(packed[_index(at)] >> 8)
        stop = first + (packed[_index(at)] & 255)
        while first < stop:
            length = min(stop - first, 64 - (first & 63))
            row[_index(first >> 6)] |= FULL >> _index(64 - length) << _index(first & 63)
            first += length


@kernel
def _compare(
    nodes: Array,
    ends: Array,
    packed: Array,
    marks: Array,
    rank: Array,
    starts: Array,
    blocks: Array,
    words: Array,
    weights: Array,
    degree: Array,
) -> Array:
    """(3, nodes) clustering, its standard error, and the number of samples."""
    found, row = np.empty((3, len(nodes))), np.zeros(len(marks), np.uint64)
    for at in range(len(nodes)):
        node, samples = nodes[at], 0
        _set(packed, ends[at, 0], ends[at, 1], row)
        total = weight = v = vy = vyy = 0.0
        for block in range(len(row)):
            waiting = row[block] & marks[block]
            while waiting:
                other, common = 64 * block + lowest_bit(waiting), 0
                waiting &= waiting - ONE
                if other == node:
                    continue
                for k in range(_index(starts[rank[other]]), _index(starts[rank[other] + 1])):
                    common += count_bits(words[k] & row[blocks[k]])
                y, w = (common - 2) / (degree[node] - 1), weights[other]  # less the two themselves
                total, weight, samples = total + w * y, weight + w, samples + 1
                v, vy, vyy = v + w * (w - 1), vy + w * (w - 1) * y, vyy + w * (w - 1) * y * y
        for block in range(len(row)):
            row[block] = ZERO
        mean = total / weight
        # Samples that all agree may have missed a few cells: allow a tenth of one that sees none.
        variance = vyy - 2 * mean * vy + mean * mean * v + v / (100 * samples)
        found[0, at], found[1, at], found[2, at] = mean, max(variance, 0.0) ** 0.5 / weight, samples
    return found
