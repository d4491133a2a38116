"""How many cells lie at each depth from every cell, estimated by searching from a few.

Depth is the same both ways, so one search gives each cell its exact depth to one sample. The
neighbours are counted exactly, and the samples only share out the cells that lie deeper.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.visibility.bit_operations import (
    FULL,
    ONE,
    WIDTH,
    lowest_bit,
    merge_rows,
)
from sightwalk.core.isovist.visibility.runs import LONGEST, RunGraph, Runs, parts_of
from sightwalk.core.isovist.visibility.sampling import Strata
from sightwalk.core.isovist.visibility.search import STAGE, from_depths
from sightwalk.core.work import in_chunks

SLOTS = 64 * WIDTH
_ROUNDS = 16
_SETTLED = 0.005  # the median standard error, as a share of the value, that ends the rounds
_EFFORT = 50_000  # runs read for each node, which ends them too
_POWERS = LONGEST.bit_length()
_POWER_IN = np.array([max(length.bit_length() - 1, 0) for length in range(256)])
_index = np.uint64


def sampled_depths(
    graph: RunGraph, head: Array, radius: int, seed: int, watched: int
) -> Iterator[tuple[Array, Array]]:
    """Ever better `from_depths` of the nodes, and their standard errors, until row `watched` is
    settled. `head` gives the node that stands for each, as links make two into one.
    """
    near, runs, part = graph.census.degree.copy(), *graph.census[1:]
    gone = np.flatnonzero(head != np.arange(graph.size))
    part = parts_of(part.max() + 1, np.column_stack([part[gone], part[head[gone]]]))[part]
    for kept in np.unique(head[gone]):
        seen = graph.seen_in(*graph.runs_of(np.flatnonzero(head == kept))[1:])
        near[head == kept] = len(np.unique(head[seen])) - 1
    nodes = np.flatnonzero(head == np.arange(graph.size))
    strata, random = Strata(graph.xy[nodes], part[nodes]), np.random.default_rng(seed)
    sizes = strata.sizes[part]
    near = np.minimum(near, sizes - 1)
    counts, spread, effort = np.zeros((graph.size, 3), np.uint16), np.zeros((4, graph.size)), 0
    for _ in range(_ROUNDS):
        drawn, slots = strata.draw(SLOTS, random)
        depths, passes = search_from(graph, head, nodes[drawn], slots, sizes, radius)
        counts = np.pad(counts, ((0, 0), (0, max(passes.max() + 2 - counts.shape[1], 0))))
        values, errors = _estimate(depths, counts, spread, near, sizes, radius)
        del depths
        yield values, errors
        shares = (errors[watched] / values[watched])[np.isfinite(values[watched])]
        effort += passes @ runs
        if not len(shares) or np.median(shares) < _SETTLED or effort > _EFFORT * graph.size:
            break


def search_from(
    graph: RunGraph, head: Array, sources: Array, slots: Array, sizes: Array, radius: int
) -> tuple[Array, Array]:
    """(n, SLOTS) each node's depth from its part's sources, and how often each node was visited.

    A depth of 0 is beyond the radius. A source's own is 1, as is that of a slot with no source.
    """
    gone = np.flatnonzero(head != np.arange(graph.size))
    for node in gone:  # a search from one end of a link starts at the other too
        slots = np.append(slots, slots[sources == head[node]])
        sources = np.append(sources, np.full(len(slots) - len(sources), node))
    near = np.zeros((graph.size, WIDTH), np.uint64)
    absent = np.packbits(np.arange(SLOTS) >= np.arange(SLOTS + 1)[:, None], 1, "little")
    near |= absent.view(np.uint64)[np.minimum(sizes, SLOTS)]
    for first in range(0, len(sources), SLOTS):
        some = slice(first, first + SLOTS)
        _light(*graph.runs_of(sources[some])[1:], slots[some], near)
    depths = np.unpackbits(near.view(np.uint8), axis=1, bitorder="little").astype(np.uint16)
    # Rows that start on a cache line are read in one go.
    memory = np.empty((_POWERS * graph.size + 1) * WIDTH, np.uint64)
    table = memory[-memory.ctypes.data % 64 // 8 :][: len(memory) - WIDTH].reshape(-1, WIDTH)
    reached, passes, depth, is_spreading = near, np.ones(graph.size, np.int64), 1, True
    while True:
        for ends in (head[gone], gone), (gone, head[gone]):
            for to, of in zip(*ends, strict=True):
                reached[to] |= reached[of]
                depths[to] = np.where(depths[to], depths[to], depths[of])
        unfinished = np.bitwise_and.reduce(reached, axis=1) != FULL
        if depth == radius or not (is_spreading and unfinished.any()):
            return depths, passes
        depth, passes = depth + 1, passes + unfinished
        _tabulate(table.ravel(), reached.ravel())
        step = partial(_advance, table, reached, depths, depth)
        is_spreading = sum(graph.each(STAGE, step, unfinished)) > 0


def _advance(table: Array, reached: Array, depths: Array, depth: int, runs: Runs) -> int:
    return _step(runs.nodes, runs.ends, runs.packed, table, reached, depths, depth)


def _estimate(
    depths: Array, counts: Array, spread: Array, near: Array, sizes: Array, radius: int
) -> tuple[Array, Array]:
    """Add a round's `depths` to the `counts` of each depth, and to the `spread` of each measure."""
    values, errors = np.empty_like(spread), np.empty_like(spread)
    steps = np.arange(counts.shape[1])

    def estimate(part: slice) -> None:
        _count(depths[part], counts[part])
        shares = np.where(steps == 1, 0.0, counts[part])
        samples, deeper = shares.sum(axis=1), sizes[part] - 1 - near[part]
        shares[samples == 0, 0 if radius == 1 else 2] = 1
        shares /= shares.sum(axis=1, keepdims=True)
        cells = deeper[:, None] * shares
        cells[:, 1] = near[part]
        with np.errstate(divide="ignore", invalid="ignore"):
            k, mean, integration, entropy = values[:, part] = from_depths(cells[:, 1:])
            # What one more cell at each depth would add to each measure.
            others, pulls = k[:, None] - 1, np.empty((4, *cells.shape))
            pulls[0], pulls[1] = 1, (steps - mean[:, None]) / others
            growth = np.log2((k + 2) / 3) - 1
            by_count = (growth + k / (k + 2) / np.log(2)) / (k * growth + 1) - 1 / (k - 1)
            by_depth = integration / (mean - 1)
            pulls[2] = (integration * by_count)[:, None] - by_depth[:, None] * pulls[1]
            pulls[3] = (np.log2(others / np.maximum(cells, 1)) - entropy[:, None]) / others
            pulls[:, :, 0] = 0
            pulls -= (pulls * shares).sum(axis=2, keepdims=True)
            pulls[:, :, 1] = 0
            spread[:, part] += _differences(depths[part], pulls)
            # Samples that all agree may have missed a few cells: allow half a sample, a step off.
            weight = deeper / np.maximum(samples, 1)
            rarity = np.log2(2 + (radius != 2) * (k - 1) / np.maximum(weight, 1))
            missed = np.array([(k - 1) * bool(radius), k / k, by_depth, rarity]) / (2 * (k - 1))
            is_sampled = (sizes[part] > SLOTS) & (radius != 1)
            error = is_sampled * weight * np.where(spread[:, part], spread[:, part] ** 0.5, missed)
        errors[:, part] = np.where(np.isnan(values[:, part]), np.nan, np.nan_to_num(error))

    in_chunks(STAGE, estimate, len(near), 4096)
    if not radius:
        values[0], errors[0] = values[0].round(), 0
    return values, errors


@kernel(_nrt=False)
def _light(ends: Array, packed: Array, slots: Array, reached: Array) -> None:
    for row in range(len(ends)):
        word, bit = _index(slots[row] >> 6), ONE << np.uint64(slots[row] & 63)
        for at in range(ends[row, 0], ends[row, 1]):
            for k in range(packed[at] & 255):
                reached[_index((packed[at] >> 8) + k), word] |= bit


@kernel(_nrt=False)
def _tabulate(table: Array, reached: Array) -> None:
    """The union over every span of 1, 2, 4 ... nodes. Both arrays are flat."""
    size = _index(len(reached))
    for k in range(size):
        table[k] = reached[k]
    for power in range(_POWERS - 1):
        base, half = _index(power) * size, _index(WIDTH << power)
        for k in range(_index(max(len(reached) - (WIDTH << power), 0))):
            table[base + size + k] = table[base + k] | table[base + half + k]


@kernel
def _step(
    nodes: Array, ends: Array, packed: Array, table: Array, reached: Array, depths: Array, at: int
) -> int:
    """Bring each node the searches that have reached a neighbour. Returns how many come."""
    merged, picks, found = np.empty(WIDTH, np.uint64), np.empty(WIDTH, np.uint32), 0
    for row in range(len(nodes)):
        node, last = nodes[row], ends[row, 1] - 1
        for w in range(WIDTH):
            merged[w] = reached[node, w]
        for first in range(ends[row, 0], last + 1, WIDTH // 2):
            for k in range(WIDTH // 2):
                run = packed[_index(min(first + k, last))]
                power = _POWER_IN[_index(run & 255)]
                pick = power * len(reached) + (run >> 8)
                picks[2 * k], picks[2 * k + 1] = pick, pick + (run & 255) - (1 << power)
            if merge_rows(table, picks, 0, merged):
                break
        for w in range(WIDTH):
            new, reached[node, w] = merged[w] ^ reached[node, w], merged[w]
            while new:
                depths[_index(node), _index(64 * w + lowest_bit(new))] = at
                new, found = new & (new - ONE), found + 1
    return found


@kernel(_nrt=False)
def _count(depths: Array, counts: Array) -> None:
    for node in range(len(depths)):
        for slot in range(SLOTS):
            counts[node, depths[node, slot]] += 1


@kernel
def _differences(depths: Array, pulls: Array) -> Array:
    """For each measure and node, the squared differences between the two samples of each patch."""
    squares = np.empty((4, len(depths)))
    for node in range(len(depths)):
        for measure in range(4):
            total = 0.0
            for slot in range(0, SLOTS, 2):
                one, other = depths[node, slot], depths[node, slot + 1]
                total += (pulls[measure, node, one] - pulls[measure, node, other]) ** 2
            squares[measure, node] = total
    return squares
