"""Who can step where: the one graph type of the surface and its grids, and searches on it."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.work import in_chunks

JOINING = "Joining the floors"
CHUNK = 2**17


class Tree(NamedTuple):
    """The cheapest routes from some sources. Each array but `order` has one value a node."""

    parent: Array
    """-1 at a source, and where no route leads."""
    order: Array
    """The nodes that were reached, with parents before their children."""
    walked: Array
    """Metres along the route."""
    cost: Array
    source: Array
    """The place in `sources` of the route's start, or -1."""

    def path_to(self, node: int) -> Array:
        return _path_to(self.parent, node)


class Graph(NamedTuple):
    """Node i's edges are `start[i]:start[i + 1]`. Every edge is stored in both directions."""

    start: Array
    target: Array
    length: Array
    cost: Array

    @property
    def size(self) -> int:
        return len(self.start) - 1

    def tree(self, sources: Array, within: Array | None = None, limit: float = math.inf) -> Tree:
        """Search the nodes of the mask `within`, up to a cost of `limit`."""
        within = np.ones(self.size, bool) if within is None else within
        sources = np.array(sources, np.int32).ravel()
        parent, source = (np.full(self.size, -1, np.int32) for _ in range(2))
        walked, cost = (np.full(self.size, np.inf) for _ in range(2))
        tree = Tree(parent, np.empty(self.size, np.int32), walked, cost, source)
        reached = _search(*self, sources, within, float(limit), *tree)
        return tree._replace(order=tree.order[:reached])

    def by_length(self) -> "Graph":
        """The same graph, in which the cheapest route is the shortest."""
        return self._replace(cost=self.length)

    def components(
        self, within: Array | None = None, heights: Array | None = None, rise: float = 0.0
    ) -> Array:
        """A label from 0 for each connected part of the mask `within`, and -1 outside it.

        With `heights`, only the edges that climb at most `rise` count.
        """
        within = np.ones(self.size, bool) if within is None else within
        heights = np.empty(0) if heights is None else heights
        return _components(self.start, self.target, within, heights, float(rise))

    def beside(self, nodes: Array) -> Array:
        """The far end of every edge of some nodes."""
        return self.target[ranges(self.start[nodes], self.start[nodes + 1])]

    def adding(self, pairs: Array, length: Array, weight: Array) -> "Graph":
        """The graph with more edges, given as to `graph_from_pairs`."""
        new = graph_from_pairs(self.size, pairs, length, weight)
        at = np.repeat(self.start[1:], np.diff(new.start))
        edges = (np.insert(old, at, added) for old, added in zip(self[1:], new[1:], strict=True))
        return Graph(self.start + new.start, *edges)


def ranges(first: Array, stop: Array) -> Array:
    """The indices from each `first` up to its `stop`, end to end."""
    counts = stop - first
    return np.arange(counts.sum()) + np.repeat(stop - counts.cumsum(), counts)


def graph_from_pairs(size: int, pairs: Array, length: Array, weight: Array) -> Graph:
    """Join (n, 2) pairs of nodes. A step costs its length × the mean `weight` of its ends."""
    origin = np.concatenate([pairs[:, 0], pairs[:, 1]])
    order = np.argsort(origin, kind="stable")
    target = np.concatenate([pairs[:, 1], pairs[:, 0]])[order].astype(np.int32)
    start = np.concatenate([[0], np.cumsum(np.bincount(origin, minlength=size))])
    length = np.tile(length, 2)[order].astype(np.float32)
    return weighted(Graph(start, target, length, length), weight)


def weighted(graph: Graph, weight: Array) -> Graph:
    cost = np.empty_like(graph.length)

    def weigh(nodes: slice) -> None:
        _edge_costs(*graph[:3], weight, nodes.start, nodes.stop, cost)

    in_chunks(JOINING, weigh, graph.size, CHUNK)
    return graph._replace(cost=cost)


@kernel
def _edge_costs(
    start: Array, target: Array, length: Array, weight: Array, first: int, stop: int, cost: Array
) -> None:
    for node in range(first, stop):
        for edge in range(start[node], start[node + 1]):
            cost[edge] = length[edge] * (weight[node] + weight[target[edge]]) / 2


@kernel
def _search(
    start: Array,
    target: Array,
    length: Array,
    edge_cost: Array,
    sources: Array,
    within: Array,
    limit: float,
    parent: Array,
    order: Array,
    walked: Array,
    cost: Array,
    source: Array,
) -> int:
    """Dial's form of Dijkstra's search. SciPy's holds the GIL, which would stall the window.

    Nodes wait in buckets as wide as the cheapest edge, so none can improve another in its bucket.
    It fills a `Tree`'s arrays, and returns how many nodes it reached.
    """
    size = len(start) - 1
    least, most = np.float32(np.inf), np.float32(0)
    for each in edge_cost:
        least, most = min(least, each), max(most, each)
    per_cost = 1.0001 / max(np.float64(least), 1e-6 * np.float64(most), 1e-30)
    ring = 1 << int(np.log2(most * per_cost + 2) + 1)
    # Circular lists, one a bucket. Entries from `size` on are their heads.
    after, before = np.empty(size + ring, np.int32), np.empty(size + ring, np.int32)
    for head in range(size, size + ring):
        after[head] = before[head] = head
    waiting = reached = bucket = 0
    for index, node in enumerate(sources):
        if within[node] and source[node] < 0:
            cost[node], walked[node], source[node] = 0.0, 0.0, index
            _append(after, before, size, node)
            waiting += 1
    while waiting:
        node = after[size + (bucket & (ring - 1))]
        if node >= size:
            bucket += 1
            continue
        _remove(after, before, node)
        before[node], order[reached] = -1, node
        waiting, reached = waiting - 1, reached + 1
        for edge in range(start[node], start[node + 1]):
            other = target[edge]
            key = cost[node] + edge_cost[edge]
            if key >= cost[other] or key > limit or not within[other]:
                continue
            if source[other] < 0:
                waiting += 1
            elif before[other] < 0:
                continue
            else:
                _remove(after, before, other)
            cost[other], walked[other] = key, walked[node] + length[edge]
            parent[other], source[other] = node, source[node]
            _append(after, before, size + (int(key * per_cost) & (ring - 1)), other)
    return reached


@kernel(inline="always")
def _append(after: Array, before: Array, head: int, node: int) -> None:
    last = before[head]
    after[last], before[node], after[node], before[head] = node, last, head, node


@kernel(inline="always")
def _remove(after: Array, before: Array, node: int) -> None:
    after[before[node]], before[after[node]] = after[node], before[node]


@kernel
def _path_to(parent: Array, node: int) -> Array:
    count, here = 1, node
    while parent[here] >= 0:
        count, here = count + 1, parent[here]
    path = np.empty(count, np.int32)
    for index in range(count - 1, -1, -1):
        path[index], node = node, parent[node]
    return path


@kernel
def _components(start: Array, target: Array, within: Array, z: Array, rise: float) -> Array:
    """Union-find in the nodes' own order, which spares the cache. A part's root is its first."""
    label = np.full(len(within), -1, np.int32)
    for node in range(len(within)):
        if not within[node]:
            continue
        root = label[node] = node
        for edge in range(start[node], start[node + 1]):
            other = target[edge]
            if other < node and within[other] and (not len(z) or abs(z[other] - z[node]) <= rise):
                while label[other] != other:
                    label[other] = label[label[other]]
                    other = label[other]
                label[max(root, other)] = min(root, other)
                root = min(root, other)
    count = 0
    for node in range(len(within)):
        if label[node] == node:
            label[node] = count
            count += 1
        elif within[node]:
            label[node] = label[label[node]]
    return label
