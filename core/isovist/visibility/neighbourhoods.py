"""What lies among each node's neighbours, counted for a block of 64 nodes at a time."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.visibility.bit_operations import FULL, ONE, ZERO, count_bits, lowest_bit
from sightwalk.core.isovist.visibility.graph import VisibilityGraph
from sightwalk.core.work import in_parallel

STAGE = "Comparing neighbours"


def neighbourhoods(graph: VisibilityGraph) -> Array:
    """(3, n) for each node: the edges among its neighbours, the sum of their 1/degree, and how
    many nodes they see between them.
    """
    bits, blocks = graph.bits, graph.bits.shape[1]
    share = np.pad(1 / np.maximum(graph.degree, 1), (0, len(bits) - graph.size))
    stretches = list(
        in_parallel("Listing neighbours", lambda b: _stretches(bits, b), range(blocks))
    )
    start = np.concatenate([[0], *(counts for counts, _ in stretches)]).cumsum()
    ends = np.concatenate([np.empty((0, 2), np.uint16), *(each for _, each in stretches)])
    del stretches
    found = in_parallel(STAGE, lambda b: _survey(bits, start, ends, share, b), range(blocks))
    return np.hstack([np.empty((3, 0)), *found])[:, : graph.size]


@kernel
def _stretches(bits: Array, block: int) -> tuple[Array, Array]:
    """The first and last + 1 of the words in each row that are not empty. Full ones go together."""
    counts, ends = np.zeros(64, np.int64), np.empty((64 * bits.shape[1], 2), np.uint16)
    total = 0
    for k in range(64):
        row = bits[64 * block + k]
        for w in range(len(row)):
            if w and row[w] & row[w - 1] == FULL:
                ends[total - 1, 1] = w + 1
            elif row[w]:
                ends[total, 0], ends[total, 1] = w, w + 1
                total, counts[k] = total + 1, counts[k] + 1
    return counts, ends[:total].copy()


@kernel
def _survey(bits: Array, start: Array, ends: Array, share: Array, block: int) -> Array:
    blocks = bits.shape[1]
    own = np.ascontiguousarray(bits[64 * block : 64 * block + 64].T)
    # For each word: the neighbours of any of the 64, and each one's neighbours in earlier words.
    union, before = np.zeros(blocks, np.uint64), np.zeros((blocks + 1, 64), np.int64)
    for w in range(blocks):
        for k in range(64):
            union[w] |= own[w, k]
            before[w + 1, k] = before[w, k] + count_bits(own[w, k])
    edges, control, common = np.zeros(64, np.int64), np.zeros(64), np.zeros(64, np.int64)
    # For each word: which nodes the neighbours of each of the 64 see, and of all of them.
    onward, shared = np.zeros((blocks, 64), np.uint64), np.zeros(blocks, np.uint64)
    filled, seen_by = np.zeros(blocks + 1, np.uint64), np.zeros(64, np.uint64)
    for home in range(blocks):
        waiting = union[home]
        while waiting:
            node, earlier = 64 * home + lowest_bit(waiting), (waiting - ONE) & ~waiting
            waiting &= waiting - ONE
            watchers = bits[node, block]
            for k in range(64):
                common[k], seen_by[k] = 0, ZERO - ((watchers >> np.uint64(k)) & ONE)
            for at in range(start[node], start[node + 1]):
                w, stop = int(ends[at, 0]), int(ends[at, 1])
                if stop > w + 1:
                    _fill(filled, w, stop, watchers)
                    if w <= home:
                        for k in range(64):
                            common[k] += before[min(stop, home), k] - before[w, k]
                    if not w <= home < stop:
                        continue
                    w = home
                word = bits[node, w]
                if word & ~shared[w]:
                    everyone = FULL
                    for k in range(64):
                        onward[w, k] |= word & seen_by[k]
                        everyone &= onward[w, k]
                    shared[w] = everyone
                # Each edge is counted from its later end.
                word &= earlier if w == home else FULL
                if w <= home and word & union[w]:
                    for k in range(64):
                        common[k] += count_bits(word & own[w, k])
            for k in range(64):
                edges[k] += common[k] & np.int64(seen_by[k])
                control[k] += share[node] if seen_by[k] else 0.0
    found = np.zeros((3, 64))
    found[0], found[1] = edges, control
    for w in range(blocks):
        for k in range(64):
            found[2, k] += 64 if (filled[w] >> np.uint64(k)) & ONE else count_bits(onward[w, k])
    return found


@kernel(inline="always")
def _fill(filled: Array, first: int, stop: int, watchers: np.uint64) -> None:
    for w in range(np.uint64(first), np.uint64(stop)):
        filled[w] |= watchers
