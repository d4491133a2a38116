"""Rooms, which room a place is in, and what to call that place."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.rooms.doorways import DOOR, Doorway, find_doorways, groups_of
from sightwalk.core.errors import InputError
from sightwalk.core.outlines import unshared

FILE, FLOOR, USER = "file", "floor", "user"
_REACH = 1.0
"""How far a place may be from a room's floor, or from a door, and still go by its name."""
_WIDEST_DOOR = 2.2


@dataclass(frozen=True, eq=False)
class Room:
    name: str
    storey: int
    outline: shapely.Geometry
    """Its floor out to the walls, under furniture too. It may have holes and several parts."""
    source: str = FLOOR
    """Where the outline comes from: the "file", the "floor" or the "user"."""
    is_named: bool = False
    """False if its name is only a number that it was given here."""
    changes: frozenset[int] = frozenset()
    """The places, among the user's changes, of those that made it."""
    nodes: Array = field(default_factory=lambda: np.empty(0, int))
    """Its surface nodes. A cupboard that the file states may have none."""
    centre: Array = field(default_factory=lambda: np.zeros(3))
    """(3,) a roomy standing place near its middle, if it has any nodes."""

    @property
    def area(self) -> float:
        return float(self.outline.area)

    @cached_property
    def middle(self) -> tuple[float, float]:
        """A point well inside the outline, for its name."""
        circle = shapely.maximum_inscribed_circle([self.outline], 0.05)[0]
        centroid = self.outline.centroid
        is_deep = self.outline.contains(centroid.buffer(0.7 * circle.length, quad_segs=2))
        x, y = (centroid if is_deep else circle).coords[0]
        return x, y


@dataclass(frozen=True, eq=False)
class Rooms:
    """A sequence of rooms. Every mapped node of the surface is in just one."""

    all: tuple[Room, ...]
    of_node: Array
    """Each surface node's room, or -1 if it is not mapped."""
    surface: Surface
    walkable: Array
    elevations: Array
    storey_names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.all)

    def __iter__(self) -> Iterator[Room]:
        return iter(self.all)

    def __getitem__(self, index: int) -> Room:
        return self.all[index]

    def having(self, rooms: Sequence[Room], of_node: Array) -> Self:
        """Other rooms on the same floor, each given its nodes and its centre."""
        nodes = {int(of_node[own[0]]): own for own in groups_of(of_node)}
        placed = []
        for index, room in enumerate(rooms):
            own, level = nodes.get(index, np.empty(0, int)), self.elevations[room.storey]
            centre = self._centre(own, level) if len(own) else np.array([*room.middle, level])
            placed.append(replace(room, nodes=own, centre=centre))
        return replace(self, all=tuple(placed), of_node=of_node)

    def _centre(self, nodes: Array, level: float) -> Array:
        off_level = np.abs(self.surface.nodes.z[nodes] - level)
        nodes = nodes[off_level <= off_level.min() + 0.5]  # not up a stair
        points, clearance = self.surface.points[nodes], self.surface.clearance[nodes]
        apart = np.linalg.norm(points - points.mean(axis=0), axis=1)
        return points[np.where(clearance >= 0.85 * clearance.max(), apart, np.inf).argmin()]

    @cached_property
    def doorways(self) -> tuple[Doorway, ...]:
        storeys = np.array([room.storey for room in self])
        return find_doorways(self.surface, self.walkable, self.of_node, storeys)

    @cached_property
    def in_pieces(self) -> Self:
        """The same rooms, such that one can walk between any two nodes of each without leaving it.

        A room that is cut in two is there twice, under one name, and one with no nodes is left out.
        """
        graph, label = self.surface.graph, self.of_node
        # No step between two rooms is level, if each room stands at a height of its own.
        piece = graph.components(label >= 0, label.astype(float))
        first = [own[0] for own in groups_of(piece) if piece[own[0]] >= 0]
        return self.having([self[label[node]] for node in first], piece)

    def named(self, name: str) -> int:
        """The room of a name, in any letter case."""
        for fold in (str, str.casefold):
            for index, room in enumerate(self):
                if fold(room.name) == fold(name.strip()):
                    return index
        some = ", ".join(room.name for room in self.all[:8]) + ", …" * (len(self) > 8)
        raise InputError(f'There is no room called "{name}". The rooms are {some}')

    def storey_of(self, point: ArrayLike) -> int:
        return int(nearest_storey(self.elevations, np.asarray(point)[2]))

    def at(self, points: ArrayLike) -> Array:
        """The room of each (n, 3) standing place, or -1. Where outlines overlap, the smallest."""
        return self._located(np.reshape(np.asarray(points, float), (-1, 3)))[0]

    def members(self, points: Array) -> list[Array]:
        """The indices of the (n, 3) places in each room. Where outlines overlap, each has them."""
        room, within = self._located(points)
        own = {int(room[rows[0]]): rows for rows in groups_of(room)}
        return [np.union1d(rows, own.get(index, rows)) for index, rows in enumerate(within)]

    def _located(self, points: Array) -> tuple[Array, list[Array]]:
        room, within = located(self.all, points, nearest_storey(self.elevations, points[:, 2]))
        if (lost := room < 0).any():
            nodes = self.surface.nearest(points[lost], _REACH, _REACH, self.of_node >= 0)
            room[lost] = np.where(nodes < 0, -1, self.of_node[nodes])
        return room, within

    def means(self, points: Array, values: Array) -> Array:
        """Each room's mean of the finite values at (n, 3) places, or NaN."""
        known = [values[rows][np.isfinite(values[rows])] for rows in self.members(points)]
        return np.array([own.mean(dtype=float) if len(own) else np.nan for own in known])

    def place(self, point: ArrayLike, with_storey: bool = True, doors: bool = True) -> str:
        """Such as "Kitchen door, Level 1". A building's only storey is not mentioned."""
        where = np.asarray(point, float)
        index = int(self.at(where)[0])
        door = self._door_near(where, index) if doors and index >= 0 else ""
        words = door or (self[index].name if index >= 0 else "Outside")
        if with_storey and len(self.elevations) > 1:
            return f"{words}, {self.storey_names[self.storey_of(where)]}"
        return words

    def _door_near(self, point: Array, index: int) -> str:
        own = [each for each in self.doorways if index in each.rooms]
        doors = [each for each in own if each.kind == DOOR and each.width <= _WIDEST_DOOR]
        apart = [float(np.linalg.norm(each.point - point)) for each in doors]
        if min(apart, default=np.inf) > min(_REACH, math.dist(self[index].centre, point)):
            return ""
        # A door goes by the room that it leads to, and not by the corridor that it leads from.
        ways = Counter(room for each in self.doorways for room in each.rooms)
        sides = doors[int(np.argmin(apart))].rooms
        side = min(sides, key=lambda at: (not self[at].is_named, ways[at], self[at].area))
        return f"{self[side].name} door"


def located(rooms: Sequence[Room], points: Array, storeys: Array) -> tuple[Array, list[Array]]:
    """The smallest outline that holds each point or -1, and the points that each outline holds."""
    smallest = np.full(len(points), -1, np.int32)
    if not rooms:
        return smallest, []
    by_x = np.argsort(points[:, 0], kind="stable")
    # Nudged, so that a point on the edge between two rooms is in only one.
    x, y, storeys = points[by_x, 0] + 1e-6, points[by_x, 1] + 1.7e-6, storeys[by_x]
    outlines = np.array([room.outline for room in rooms], object)
    left, bottom, right, top = shapely.bounds(outlines).T
    first, stop = np.searchsorted(x, (left, right))
    within = [by_x[:0]] * len(rooms)
    for at in np.argsort(-shapely.area(outlines), kind="stable"):
        strip = slice(first[at], stop[at])
        is_near = (storeys[strip] == rooms[at].storey) & (y[strip] >= bottom[at])
        if len(rows := first[at] + np.flatnonzero(is_near & (y[strip] <= top[at]))):
            shapely.prepare(shape := unshared(outlines[at]))
            within[at] = np.sort(by_x[rows[shapely.contains_xy(shape, x[rows], y[rows])]])
            smallest[within[at]] = at
    return smallest, within


def unique(name: str, taken: set[str]) -> str:
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)


def with_own_names(rooms: Sequence[Room]) -> list[Room]:
    """A name that is repeated gains a number, and a room with none is "Room 1" and so on."""
    taken, seen, named, number = {room.name for room in rooms}, {""}, [], 0
    for room in rooms:
        name = room.name
        if not name:
            while (name := f"Room {(number := number + 1)}") in taken:
                pass
        elif name in seen:
            name = unique(name, taken)
        taken.add(name)
        seen.add(name)
        named.append(replace(room, name=name))
    return named
