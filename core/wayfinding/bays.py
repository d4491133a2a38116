"""Rooms cut into bays, each of which a visitor takes in at one look from any way in."""

from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Graph, Tree
from sightwalk.core.building.floors.routes import find_legs
from sightwalk.core.building.floors.surface import NODE_AREA, Surface
from sightwalk.core.building.geometry.graph import ranges
from sightwalk.core.building.rooms import Doorway, Rooms
from sightwalk.core.building.rooms.doorways import DOOR, LINK, OUTDOORS, find_doorways, groups_of
from sightwalk.core.isovist import RAY_COUNT, sight_of
from sightwalk.core.work import checkpoint

STAGE = "Finding the choices"
SIGHT = 20.0
"""How far off a goal, an exit or a stretch of floor is made out, in metres."""
_IN_VIEW = 0.85  # of a bay's floor, from each way in
_LEAST_AREA = 5.0  # m² of standing room; a smaller bay is never cut
_FEW_DOORS, _MANY_DOORS = 3, 8  # the most that are met at once, in a corridor and in a hall
_DOORS_APART = 5.0  # m within which any number are met at once
_CORRIDOR = 2.5  # length over width
_THRESHOLD = 0.8  # m round a doorway; its two stances are about this far apart
_LEVEL = 0.2  # m of rise that a straight stretch may ignore
_CUTS = np.radians(np.arange(0, 180, 15))  # from a bay's long axis
_SLAB = 0.05  # m
_BLUR = np.hanning(16) / np.hanning(16).sum()  # over slabs, to hide the lattice
_ROUNDS = 40


class Bay:
    """A connected part of the surface, with a graph of its own so that searches stay small."""

    def __init__(self, surface: Surface, nodes: Array) -> None:
        self.nodes, whole = nodes, surface.graph
        edges = ranges(whole.start[nodes], whole.start[nodes + 1])
        target = np.searchsorted(nodes, whole.target[edges]).clip(max=len(nodes) - 1)
        inside = nodes[target] == whole.target[edges]
        stops = np.cumsum(whole.start[nodes + 1] - whole.start[nodes])
        start = np.append(0, np.cumsum(inside))[np.append(0, stops)]
        length = whole.length[edges[inside]]
        self._graph = Graph(start, target[inside].astype(np.int32), length, length)

    def tree(self, *nodes: int) -> Tree:
        return self._graph.tree(np.searchsorted(self.nodes, nodes))

    def half(self, points: Array, stances: Array) -> Array:
        """The nodes beyond the straight cut that is shortest for the floor that it parts.

        It keeps clear of the `stances`. Both that half and the rest are connected.
        """
        plan = points[self.nodes, :2] @ (1, 1j)
        middle = plan.mean()
        plan, doors = plan - middle, points[stances, :2] @ (1, 1j) - middle
        best, beyond = np.inf, np.zeros(len(plan), bool)
        for turn in np.exp(-1j * (np.angle((plan**2).sum()) / 2 + _CUTS)):
            along = (plan * turn).real
            slab = ((along - along.min()) / _SLAB).astype(int)
            counts = np.bincount(slab)
            edges = along.min() + _SLAB * np.arange(1, len(counts))
            before = counts.cumsum()[:-1]
            width = np.convolve(counts, _BLUR)[len(_BLUR) // 2 :][: len(edges)] * NODE_AREA / _SLAB
            width += np.exp(-((edges[:, None] - (doors * turn).real) ** 2) / _THRESHOLD**2).sum(1)
            cost = (width + 1) / (before * (len(plan) - before))
            if cost.min(initial=np.inf) < best:
                best, beyond = cost.min(), slab > cost.argmin()
        for _ in range(2):  # stray pieces of either side join the other
            piece = self._graph.components(beyond)
            beyond = piece != np.bincount(piece[beyond]).argmax()
        return self.nodes[beyond]


class Bays:
    """Exit number s has a stance a step inside bay `of_exit[s]`, and leads to stance s ^ 1."""

    def __init__(self, building: Building, rooms: Rooms) -> None:
        self.rooms, self.surface = rooms, rooms.surface
        self.of_node = rooms.in_pieces.of_node.copy()
        self._rays: dict[int, Array] = {}
        self._paths: dict[tuple[int, int], Array] = {}
        self.all = [Bay(self.surface, room.nodes) for room in rooms.in_pieces]
        for turn in range(_ROUNDS + 1):
            checkpoint(STAGE, turn / (turn + 4))
            self._find_exits()
            self.look(building, self.stances)
            large = [at for at in range(len(self.all)) if self._is_too_much(building, at)]
            if not large or turn == _ROUNDS:
                break
            for at in large:
                half = self.all[at].half(self.surface.points, self.stances[self.exits[at]])
                self.of_node[half] = len(self.all)
                self.all.append(Bay(self.surface, half))
                self.all[at] = Bay(self.surface, np.setdiff1d(self.all[at].nodes, half, True))

    def _find_exits(self) -> None:
        level = np.zeros(len(self.all), int)
        self.doorways = find_doorways(self.surface, self.rooms.walkable, self.of_node, level)
        self.of_exit = np.array([each.rooms for each in self.doorways], np.int64).ravel()
        found = [self._stances(each) for each in self.doorways]
        self.stances = np.array([nodes for nodes, _ in found], np.int64).ravel()
        self.headings = np.array([(angle + np.pi, angle) for _, angle in found]).ravel()
        """Radians, on coming in. NaN after a link, which may face any way."""
        self.exits = [np.empty(0, np.int64)] * len(self.all)
        for own in groups_of(self.of_exit):
            self.exits[self.of_exit[own[0]]] = own
        sides = self.rooms.of_node[self.stances].reshape(-1, 2)
        self._is_door = (sides[:, 0] != sides[:, 1]).repeat(2)

    def _stances(self, doorway: Doorway) -> tuple[list[int], float]:
        points = self.surface.points
        if doorway.kind == LINK:
            return list(doorway.nodes), np.nan
        if doorway.kind == OUTDOORS:
            doors = zip(doorway.rooms, points[self._way_in[list(doorway.nodes)]], strict=True)
            return [_nearest(points, self.all[bay].nodes, door) for bay, door in doors], np.nan
        near = self.surface.pairs_within(np.array(doorway.nodes), _THRESHOLD, _THRESHOLD)[:, 1]
        sides = [near[self.of_node[near] == bay] for bay in doorway.rooms]
        middles = [points[own].mean(axis=0) for own in sides]
        dx, dy, _ = middles[1] - middles[0]
        nodes = [_nearest(points, *each) for each in zip(sides, middles, strict=True)]
        return nodes, np.arctan2(dy, dx)

    @cached_property
    def _way_in(self) -> Array:
        """For each node outside, the mapped one that is nearest on foot."""
        mapped = np.flatnonzero(self.of_node >= 0)
        return mapped[self.surface.graph.by_length().tree(mapped, self.rooms.walkable).source]

    def _is_too_much(self, building: Building, bay: int) -> bool:
        nodes, exits, points = self.all[bay].nodes, self.exits[bay], self.surface.points
        if len(nodes) * NODE_AREA < _LEAST_AREA:
            return False
        doors = points[self.stances[exits[self._is_door[exits]]]]
        if len(doors) > _FEW_DOORS:
            short, long = np.sqrt(np.linalg.eigvalsh(np.cov(points[nodes, :2].T)).clip(0))
            is_spread = np.linalg.norm(doors - doors[:, None], axis=2).max() > _DOORS_APART
            if is_spread and (long > _CORRIDOR * short or len(doors) > _MANY_DOORS):
                return True
        eyes = self.stances[exits] if len(exits) else nodes[:1]
        floor = nodes[:: len(nodes) // 300 | 1]
        seen = self.sees(building, eyes, points[np.append(floor, eyes)])
        return (
            seen[:, : len(floor)].mean(axis=1).min() < _IN_VIEW or not seen[:, len(floor) :].all()
        )

    def look(self, building: Building, nodes: Array) -> Array:
        """(n, 360) the lines of sight from some nodes, in metres."""
        if new := [node for node in np.unique(nodes).tolist() if node not in self._rays]:
            rays = sight_of(building).rays(self.surface.points[new])
            self._rays.update(zip(new, rays, strict=True))
        return np.array([self._rays[node] for node in nodes.tolist()]).reshape(-1, RAY_COUNT)

    def sees(self, building: Building, nodes: Array, points: Array) -> Array:
        """(nodes, points) whether each point underfoot is in sight. No ray leaves its level."""
        offsets = points - self.surface.points[nodes][:, None]
        reach = np.take_along_axis(self.look(building, nodes), ray_towards(offsets), axis=1)
        is_level = np.abs(offsets[..., 2]) < building.settings.eye_height
        return is_level & (np.hypot(offsets[..., 0], offsets[..., 1]) <= np.minimum(reach, SIGHT))

    def paths_from(self, node: int, others: list[int]) -> list[Array]:
        """The corners of the shortest line to each of some other nodes of its bay."""
        bay, tree = self.all[self.of_node[node]], None
        for other in others:
            if (node, other) not in self._paths:
                tree = tree or bay.tree(node)
                steps = bay.nodes[tree.path_to(int(np.searchsorted(bay.nodes, other)))]
                line = self.surface.points[_pulled_taut(self.surface, steps)]
                self._paths[node, other], self._paths[other, node] = line, line[::-1]
        return [self._paths[node, other] for other in others]

    def crossing(self, doorway: int) -> Array:
        """The line from a doorway's first stance to its second."""
        ends, kind = self.stances[2 * doorway : 2 * doorway + 2], self.doorways[doorway].kind
        if kind == LINK or (kind == DOOR and self.surface.straight_costs(ends[None])[0] < np.inf):
            return self.surface.points[ends]
        return np.concatenate(find_legs(self.surface, ends))


def ray_towards(offsets: Array) -> Array:
    turns = np.arctan2(offsets[..., 1], offsets[..., 0]) / (2 * np.pi)
    return np.rint(turns * RAY_COUNT).astype(int) % RAY_COUNT


def _nearest(points: Array, nodes: Array, point: Array) -> int:
    return int(nodes[((points[nodes] - point) ** 2).sum(axis=1).argmin()])


def _pulled_taut(surface: Surface, steps: Array) -> list[int]:
    """The lattice's zigzags would make a length depend on how the building is turned."""
    corners, at = [int(steps[0])], 0
    while at < len(steps) - 1:
        rise = np.abs(surface.nodes.z[steps[at + 1 :]] - surface.nodes.z[steps[at]])
        level = np.searchsorted(np.maximum.accumulate(rise), _LEVEL)
        ahead = steps[at + 1 : at + 2 + level]
        pairs = np.column_stack([np.full(len(ahead), steps[at]), ahead])
        at += 1 + int(np.flatnonzero(np.isfinite(surface.straight_costs(pairs))).max(initial=0))
        corners.append(int(steps[at]))
    return corners
