"""The walkable surface: one fine graph for the whole building, across ramps and stairs.

What connects is decided here, once, so that it cannot depend on a map's spacing.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.floors.standing_places import (
    BODY_RADIUS,
    MAX_RISER,
    Ground,
    find_footing,
    on_ledges,
)
from sightwalk.core.building.geometry.graph import CHUNK, JOINING, Graph, ranges, weighted
from sightwalk.core.building.geometry.lattice import Lattice, Stacks, lattice_over
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint, in_chunks

STEP = 0.1
NODE_AREA = STEP**2
MAX_AREA = 400_000
_AMPLE_CLEARANCE = 1.5


@dataclass(frozen=True, eq=False)
class Surface:
    lattice: Lattice
    nodes: Stacks
    points: Array
    """(n, 3) position of each node."""
    traits: Array
    graph: Graph
    """The steps that are taken on foot."""
    clearance: Array
    """Metres to the nearest obstacle or drop, up to 1.5."""
    fringe: Stacks
    """Floor that is too near a wall or a drop to stand on."""
    beside_wall: Array
    """True for nodes at the surface's rim that an obstacle stops, rather than a drop."""
    obstacles: Array
    """The triangles that it was found among."""
    rim: Array
    """True for nodes that lack a neighbour."""
    links: Array = field(default_factory=lambda: np.empty((0, 2), int))
    """(k, 2) the nodes that each link joins."""
    joined: Array = field(default_factory=lambda: np.empty(0, int))
    """A node at each end of a stair that has been joined to its floor."""
    loose_ends: Array = field(default_factory=lambda: np.empty((0, 2), int))
    """(k, 2) a node at each end of a stair that meets no floor, and one at its other end."""

    @property
    def weight(self) -> Array:
        return step_weight(self.clearance)

    @property
    def link_ends(self) -> Array:
        return self.points[self.links]

    @cached_property
    def network(self) -> Graph:
        """The `graph` and the links, each as one short step: a search needs some length."""
        if not len(self.links):
            return self.graph
        return self.graph.adding(self.links, np.full(len(self.links), STEP), self.weight)

    @cached_property
    def pieces(self) -> Array:
        """A label for each node, shared by the nodes that a route can join."""
        return self.network.components() if len(self.links) else self.pieces_on_foot

    @cached_property
    def pieces_on_foot(self) -> Array:
        labels = self.graph.components()
        labels.setflags(write=False)
        return labels

    def pairs_within(self, nodes: Array, reach: float, rise: float) -> Array:
        """(n, 2): each of `nodes`, with each node within `reach` in plan and `rise` in height."""
        first, z = self.nodes
        span = int(reach / STEP)
        steps = np.arange(-span, span + 1)
        shifts = np.add.outer(steps * self.lattice.columns, steps).ravel()
        columns = np.searchsorted(first, nodes, side="right")[:, None] - 1 + shifts
        columns = columns.ravel().clip(0, self.lattice.size - 1)
        there = ranges(first[columns], first[columns + 1])
        here = np.repeat(nodes.repeat(len(shifts)), first[columns + 1] - first[columns])
        apart = np.hypot(*(self.points[here, :2] - self.points[there, :2]).T)
        return np.column_stack([here, there])[
            (apart <= reach) & (np.abs(z[here] - z[there]) <= rise)
        ]

    def nearest(
        self, points: Array, reach: float, rise: float = MAX_RISER, among: Array | None = None
    ) -> Array:
        """The node nearest each (n, 3) point within `reach` in plan and `rise` in height, or -1."""
        among = np.ones(len(self.points), bool) if among is None else among
        points = np.ascontiguousarray(points, float)
        return _nearest(self.lattice, *self.nodes, among, points, float(reach), float(rise))

    def straight_costs(self, pairs: Array) -> Array:
        """The cost of walking straight between each (n, 2) pair of nodes; inf if blocked."""
        pairs = np.ascontiguousarray(pairs, np.int32)
        return _straight_costs(self.lattice, *self.nodes, self.points, self.clearance, pairs)


def check_extent(bounds: Array) -> None:
    width, depth = bounds[1] - bounds[0]
    if width * depth > MAX_AREA or max(width, depth) > MAX_AREA / 10:
        raise InputError(
            f"The model measures {width:,.0f} × {depth:,.0f} m, past the limit of "
            f"{MAX_AREA:,} m² in plan. Check its scale, or crop it. Of a town, "
            "you can also map one box with --within, or by dragging it with Regions."
        )


def build_surface(ground: Ground, bounds: Array) -> Surface:
    lattice = lattice_over(bounds + np.array([[-2 * STEP], [2 * STEP]]), STEP)
    floors, traits, blocked = find_footing(ground, lattice, bridge_cracks=True)
    checkpoint(JOINING)
    free = ~blocked & ~on_ledges(*floors, lattice)
    nodes = floors.select(free)
    points = np.column_stack([lattice.positions(nodes.column_of_each()), nodes.z])
    graph = _joined(lattice, nodes)

    checkpoint(JOINING, 0.5)
    at_rim = np.diff(graph.start) < 8
    rim = np.flatnonzero(at_rim)
    from_rim = graph.tree(rim, limit=_AMPLE_CLEARANCE)
    near = np.flatnonzero(from_rim.source >= 0)  # in the nodes' own order, which spares the cache
    offsets = points[near, :2] - points[rim[from_rim.source[near]], :2]
    clearance = np.full(len(points), _AMPLE_CLEARANCE, np.float32)
    clearance[near] = np.minimum(np.hypot(*offsets.T) + BODY_RADIUS + STEP / 2, _AMPLE_CLEARANCE)

    obstacles = floors.select(blocked)
    anyone = np.ones(len(obstacles.z), bool)
    beside_wall = np.zeros(len(points), bool)
    beside_wall[rim] = (
        _nearest(lattice, *obstacles, anyone, points[rim], 1.5 * STEP, MAX_RISER) >= 0
    )
    return Surface(
        lattice,
        nodes,
        points,
        traits[free],
        weighted(graph, step_weight(clearance)),
        clearance,
        floors.select(~free),
        beside_wall,
        ground.obstacles,
        at_rim,
    )


def step_weight(clearance: Array) -> Array:
    """What a metre costs. It keeps routes off the walls."""
    return 1 + 1 / clearance


_step_weight = kernel(step_weight)


def _joined(lattice: Lattice, nodes: Stacks) -> Graph:
    """Edges to the eight neighbouring columns. No wall fits between two nodes this close."""
    start = np.zeros(len(nodes.z) + 1, np.int64)

    def sweep(edges: int) -> Graph:
        target, length = np.empty(edges, np.int32), np.empty(edges, np.float32)

        def join(columns: slice) -> None:
            _join(lattice, *nodes, columns.start, columns.stop, start, target, length)

        in_chunks(JOINING, join, lattice.size, CHUNK)
        return Graph(start, target, length, length)

    counted = sweep(0)
    np.cumsum(start, out=start)
    return sweep(start[-1]) if start[-1] else counted


@kernel
def _join(
    lattice: Lattice,
    first: Array,
    z: Array,
    begin: int,
    stop: int,
    start: Array,
    target: Array,
    length: Array,
) -> None:
    """Write the edges of some columns' nodes, or only count them while there is no room."""
    for column in range(begin, stop):
        for node in range(first[column], first[column + 1]):
            edge = start[node] if len(target) else 0
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    beside = column + dy * lattice.columns + dx
                    for other in range(first[beside], first[beside + 1]):
                        rise = z[other] - z[node]
                        if rise > MAX_RISER:
                            break
                        if other != node and rise >= -MAX_RISER:
                            if len(target):
                                target[edge] = other
                                length[edge] = np.sqrt((dx * dx + dy * dy) * STEP**2 + rise**2)
                            edge += 1
            if not len(target):
                start[node + 1] = edge


@kernel
def _nearest(
    lattice: Lattice, first: Array, z: Array, among: Array, points: Array, reach: float, rise: float
) -> Array:
    found = np.full(len(points), -1, np.int32)
    span = reach / lattice.step
    for index in range(len(points)):
        u = (points[index, 0] - lattice.x) / lattice.step
        v = (points[index, 1] - lattice.y) / lattice.step
        if not (-span <= u <= lattice.columns + span and -span <= v <= lattice.rows + span):
            continue
        best = np.inf
        for row in range(max(int(v - span), 0), min(int(v + span) + 1, lattice.rows)):
            for i in range(max(int(u - span), 0), min(int(u + span) + 1, lattice.columns)):
                in_plan = (i - u) ** 2 + (row - v) ** 2
                if in_plan > span**2:
                    continue
                column = row * lattice.columns + i
                for node in range(first[column], first[column + 1]):
                    above = abs(z[node] - points[index, 2])
                    distance = in_plan + 0.01 * above  # height only settles ties
                    if above <= rise and among[node] and distance < best:
                        best, found[index] = distance, node
    return found


@kernel
def _straight_costs(
    lattice: Lattice, first: Array, z: Array, points: Array, clearance: Array, pairs: Array
) -> Array:
    costs = np.full(len(pairs), np.inf)
    for index in range(len(pairs)):
        node, goal = pairs[index, 0], pairs[index, 1]
        u = np.rint((points[node, 0] - lattice.x) / lattice.step)
        v = np.rint((points[node, 1] - lattice.y) / lattice.step)
        du = np.rint((points[goal, 0] - points[node, 0]) / lattice.step)
        dv = np.rint((points[goal, 1] - points[node, 1]) / lattice.step)
        steps = int(max(abs(du), abs(dv)))
        stride = lattice.step * np.hypot(du, dv) / max(steps, 1)
        cost = 0.0
        for k in range(1, steps + 1):
            column = int(v + dv * k / steps + 0.5) * lattice.columns + int(u + du * k / steps + 0.5)
            previous, node = node, -1
            for other in range(first[column], first[column + 1]):
                if abs(z[other] - z[previous]) <= MAX_RISER:
                    node = other
            if node < 0:
                break
            weight = _step_weight(clearance[previous]) + _step_weight(clearance[node])
            cost += np.hypot(stride, z[node] - z[previous]) * weight / 2
        if node == goal:
            costs[index] = cost
    return costs
