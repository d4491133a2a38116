"""Who can step where: the one graph type of the surface and its grids, and searches on it."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel


class Tree(NamedTuple):
    """The cheapest routes from some sources. Each array but `order` has one value a node."""

    parent: Array
    """-1 at a source, and where no route leads."""
    order: Array
    """The nodes that were reached, cheapest first, so parents come before children."""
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

    def tree(
        self, sources: Array, within: Array | None = None, limit: float = math.inf, goal: int = -1
    ) -> Tree:
        """Search the nodes of the mask `within`, up to a cost of `limit` or until `goal`."""
        within = np.ones(self.size, bool) if within is None else within
        sources = np.array(sources, np.int32).ravel()
        return Tree(*_search(*self, sources, within, float(limit), int(goal)))

    def by_length(self) -> "Graph":
        """The same graph, in which the cheapest route is the shortest."""
        return self._replace(cost=self.length)

    def components(self, within: Array | None = None) -> Array:
        """A label from 0 for each connected part of the mask `within`, and -1 outside it."""
        within = np.ones(self.size, bool) if within is None else within
        return _components(self.start, self.target, within)


def graph_from_pairs(size: int, pairs: Array, length: Array, weight: Array) -> Graph:
    """Join (n, 2) pairs of nodes. A step costs its length × the mean `weight` of its ends."""
    origin = np.concatenate([pairs[:, 0], pairs[:, 1]])
    order = np.argsort(origin, kind="stable")
    target = np.concatenate([pairs[:, 1], pairs[:, 0]])[order].astype(np.int32)
    start = np.concatenate([[0], np.cumsum(np.bincount(origin, minlength=size))])
    length = np.tile(length, 2)[order].astype(np.float32)
    return weighted(Graph(start, target, length, length), weight)


def weighted(graph: Graph, weight: Array) -> Graph:
    return graph._replace(cost=_edge_costs(graph.start, graph.target, graph.length, weight))


@kernel
def _edge_costs(start: Array, target: Array, length: Array, weight: Array) -> Array:
    cost = np.empty_like(length)
    for node in range(len(start) - 1):
        for edge in range(start[node], start[node + 1]):
            cost[edge] = length[edge] * (weight[node] + weight[target[edge]]) / 2
    return cost


@kernel
def _search(
    start: Array,
    target: Array,
    length: Array,
    edge_cost: Array,
    sources: Array,
    within: Array,
    limit: float,
    goal: int,
) -> tuple[Array, Array, Array, Array, Array]:
    """Dijkstra's search. SciPy's holds the GIL, which would stall the window."""
    size = len(start) - 1
    parent = np.full(size, -1, np.int32)
    source = np.full(size, -1, np.int32)
    cost = np.full(size, np.inf)
    walked = np.full(size, np.inf)
    order = np.empty(size, np.int32)
    heap = np.empty(size, np.int32)
    keys = np.empty(size)
    slot = np.full(size, -1, np.int32)
    waiting = reached = 0
    for index, node in enumerate(sources):
        if within[node] and source[node] < 0:
            cost[node] = walked[node] = keys[waiting] = 0.0
            source[node], heap[waiting], slot[node] = index, node, waiting
            waiting += 1
    while waiting:
        node = heap[0]
        order[reached] = node
        reached += 1
        if node == goal:
            break
        waiting -= 1
        last, key = heap[waiting], keys[waiting]
        hole = 0
        while 2 * hole + 1 < waiting:
            child = 2 * hole + 1
            child += keys[child + 1] < keys[child]
            if keys[child] >= key:
                break
            heap[hole], keys[hole], slot[heap[child]] = heap[child], keys[child], hole
            hole = child
        heap[hole], keys[hole], slot[last] = last, key, hole
        for edge in range(start[node], start[node + 1]):
            other = target[edge]
            key = cost[node] + edge_cost[edge]
            if key >= cost[other] or key > limit or not within[other]:
                continue
            cost[other], walked[other] = key, walked[node] + length[edge]
            parent[other], source[other] = node, source[node]
            hole = slot[other]
            if hole < 0:
                hole = waiting
                waiting += 1
            while hole and keys[(hole - 1) // 2] > key:
                above = (hole - 1) // 2
                slot[heap[above]] = hole
                heap[hole], keys[hole] = heap[above], keys[above]
                hole = above
            heap[hole], keys[hole], slot[other] = other, key, hole
    return parent, order[:reached], walked, cost, source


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
def _components(start: Array, target: Array, within: Array) -> Array:
    label = np.full(len(within), -1, np.int32)
    stack = np.empty(len(within), np.int32)
    count = 0
    for seed in range(len(within)):
        if label[seed] >= 0 or not within[seed]:
            continue
        label[seed], stack[0], depth = count, seed, 1
        while depth:
            depth -= 1
            node = stack[depth]
            for edge in range(start[node], start[node + 1]):
                other = target[edge]
                if within[other] and label[other] < 0:
                    label[other], stack[depth] = count, other
                    depth += 1
        count += 1
    return label
