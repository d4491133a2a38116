"""Routes over the walkable surface, as a person would walk them."""

import heapq
import threading
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.floors.links import takes_link
from sightwalk.core.building.floors.surface import STEP, Surface, step_weight
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint

_SMOOTHING_PASSES = 24
_LEGS_KEPT = 20_000


class _Router:
    """What a surface's searches share, so that none does work on the scale of the building."""

    def __init__(self, surface: Surface) -> None:
        size = len(surface.points)
        self.everywhere = np.ones(size, bool)
        # With a link, the goal may be nearer than it looks.
        self._least_weight = float(step_weight(surface.clearance.max())) * (not len(surface.links))
        self._scratch = np.full(size, np.inf, np.float32), np.zeros(size, np.uint8)
        self._legs: dict[tuple[int, int], Array] = {}
        self._lock = threading.Lock()

    def leg(self, surface: Surface, origin: int, goal: int) -> Array:
        """The points after `origin`, up to `goal`."""
        with self._lock:
            if (line := self._legs.pop((origin, goal), None)) is None:
                start, target, _, cost = surface.network
                path, spent = _cheapest(
                    start, target, cost, surface.points, self._least_weight, origin, goal,
                    *self._scratch,
                )  # fmt: skip
                if not len(path):
                    tree = surface.network.tree(np.array([origin]))
                    path = tree.path_to(goal)
                    spent = tree.cost[path]
                cuts = np.flatnonzero(takes_link(surface.links, path[:-1], path[1:])) + 1
                lines = (
                    _straightened(surface, *on_foot, self.everywhere)
                    for on_foot in zip(np.split(path, cuts), np.split(spent, cuts), strict=True)
                )
                line = np.concatenate([_smoothed(surface, each, self.everywhere) for each in lines])
                line = line[1:]
            self._legs[origin, goal] = line
            if len(self._legs) > _LEGS_KEPT:
                del self._legs[next(iter(self._legs))]
        return line


_routers: WeakKeyDictionary[Surface, _Router] = WeakKeyDictionary()


def find_legs(surface: Surface, stops: Array) -> list[Array]:
    """For each stop, the points that lead to it. Recent legs are not searched again."""
    router = _routers.get(surface) or _routers.setdefault(surface, _Router(surface))
    legs = [surface.points[stops[:1]]]
    for leg, (origin, goal) in enumerate(pairwise(stops.tolist())):
        checkpoint("Finding the route", leg / len(stops))
        if surface.pieces[origin] != surface.pieces[goal]:
            x, y, z = surface.points[goal]
            raise InputError(
                f"Waypoint {leg + 2} at ({x:.2f}, {y:.2f}, {z:.2f}) cannot be reached from "
                f"waypoint {leg + 1}: no doorway, ramp or stair joins them. Move one of the two, "
                "or add a link."
            )
        legs.append(router.leg(surface, origin, goal) if origin != goal else np.empty((0, 3)))
    return legs


@kernel
def _cheapest(
    start: Array,
    target: Array,
    edge_cost: Array,
    points: Array,
    least_weight: float,
    origin: int,
    goal: int,
    cost: Array,
    back: Array,
) -> tuple[Array, Array]:
    """A* between joined nodes: the path, and the cost so far at each of its nodes.

    A `Tree` costs as much as the whole building, however short the leg. The path is empty once the
    search has spread so far that one is the quicker. `cost` is infinite before and after; meanwhile
    it is negative at settled nodes. `back` holds which of a node's edges leads to its parent.
    """
    cost[origin] = 1e-9
    waiting = [(np.float32(0), np.int32(origin))]
    touched = [np.int32(origin)]
    while cost[goal] > 0 and len(touched) < max(len(cost) // 12, 50_000):
        _, node = heapq.heappop(waiting)
        spent = cost[node]
        if spent < 0:
            continue
        cost[node] = -spent
        for edge in range(start[node], start[node + 1]):
            other = target[edge]
            total = spent + edge_cost[edge]
            if total >= cost[other]:
                continue
            if cost[other] == np.inf:
                touched.append(other)
            cost[other] = total
            for way in range(start[other], start[other + 1]):
                if target[way] == node:
                    back[other] = way - start[other]
            dx = abs(points[other, 0] - points[goal, 0])
            dy = abs(points[other, 1] - points[goal, 1])
            ahead = least_weight * (max(dx, dy) + (np.sqrt(2) - 1) * min(dx, dy))
            heapq.heappush(waiting, (np.float32(total + ahead), other))
    nodes = [np.int32(goal)]
    while nodes[-1] != origin and cost[goal] < 0:
        nodes.append(target[start[nodes[-1]] + back[nodes[-1]]])
    path = np.array(nodes[::-1])[: len(nodes) * (cost[goal] < 0)]
    costs = -cost[path]
    for each in touched:
        cost[each] = np.inf
    return path, costs


def _straightened(surface: Surface, path: Array, cost: Array, everywhere: Array) -> Array:
    """Replace the lattice's zigzags by straight lines wherever those cost no more."""
    points = surface.points[path]
    pieces = [points[:1]]
    spans = [(0, len(path) - 1)] * (len(path) > 1)
    while spans:
        a, b = spans.pop()
        if b - a < 2 or surface.straight_costs(path[[[a, b]]])[0] <= 1.02 * (cost[b] - cost[a]):
            pieces.append(_line(surface, points[a], points[b], points[a : b + 1, 2], everywhere))
            continue
        offsets = points[a + 1 : b] - points[a]
        detour = np.linalg.norm(np.cross(offsets, points[b] - points[a]), axis=1)
        corner = a + 1 + int(detour.argmax())
        spans += [(corner, b), (a, corner)]
    line = np.concatenate(pieces)
    line[-1] = points[-1]
    return line


def _line(surface: Surface, a: Array, b: Array, heights: Array, everywhere: Array) -> Array:
    """Points after `a` up to `b`, lifted onto the surface that the path's `heights` follow."""
    steps = max(round(np.abs(b - a)[:2].max() / STEP), 1)
    line = np.linspace(a, b, steps + 1)[1:]
    line[:, 2] = np.interp(
        np.arange(1, steps + 1) / steps, np.linspace(0, 1, len(heights)), heights
    )
    under = surface.nearest(line, STEP, rise=0.8, among=everywhere)
    line[under >= 0, 2] = surface.nodes.z[under[under >= 0]]
    return line


def _smoothed(surface: Surface, line: Array, everywhere: Array) -> Array:
    """Round the corners, without leaving the surface."""
    for _ in range(_SMOOTHING_PASSES):
        moved = line[1:-1].copy()
        moved[:, :2] = (line[:-2, :2] + 2 * moved[:, :2] + line[2:, :2]) / 4
        under = surface.nearest(moved, 0.72 * STEP, among=everywhere)
        moved[:, 2] = surface.nodes.z[under]
        line[1:-1][under >= 0] = moved[under >= 0]
    return line
