"""What a user has done to the rooms. Each change is tied to places, so it outlasts edits."""

import math
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.rooms.outlines import closed
from sightwalk.core.building.rooms.room import USER, Room, Rooms, located, unique, with_own_names
from sightwalk.core.errors import InputError
from sightwalk.core.outlines import polygons_of

DRAW, RENAME, MERGE, SPLIT = "draw", "rename", "merge", "split"
_LEAST_POINTS = {DRAW: 3, RENAME: 1, MERGE: 2, SPLIT: 2}
_SLIVER = 0.5  # m²


@dataclass(frozen=True)
class RoomChange:
    name: str
    outline: tuple[tuple[float, float], ...]
    """The corners to draw, a point in each room to rename or merge, or a line to split along."""
    level: float = 0.0
    """The height of its storey."""
    kind: str = DRAW

    def __post_init__(self) -> None:
        if self.kind not in _LEAST_POINTS:
            raise InputError(f"A room can {', '.join(_LEAST_POINTS)}, and not {self.kind!r}.")
        if len(self.outline) < _LEAST_POINTS[self.kind]:
            wanted = "at least three corners" if self.kind == DRAW else "more points"
            raise InputError(f'The room "{self.name}" needs {wanted}.')

    @property
    def points(self) -> Array:
        return np.array([(x, y, self.level) for x, y in self.outline], float)


@dataclass(frozen=True)
class RoomChanges:
    belongs_to_subject: ClassVar[bool] = True
    zones: tuple[RoomChange, ...] = ()
    """In the order in which they apply. Studies keep them under this name."""

    def adding(self, *changes: RoomChange) -> Self:
        """An outline whose name another has gains a number."""
        every = list(self.zones)
        for change in changes:
            if change.kind == DRAW:
                taken = {each.name for each in every if each.kind == DRAW}
                change = replace(change, name=unique(change.name, taken))
            every.append(change)
        return replace(self, zones=tuple(every))

    def without(self, indices: frozenset[int]) -> Self:
        kept = (each for index, each in enumerate(self.zones) if index not in indices)
        return replace(self, zones=tuple(kept))

    def renaming(self, rooms: Rooms, index: int, name: str) -> Self:
        """`rooms` have these changes. A name that another room has gains a number."""
        room = rooms[index]
        name = unique(name, {each.name for each in rooms} - {room.name})
        made_by = [self.zones[at] for at in room.changes]
        if [each.kind for each in made_by] in ([DRAW], [RENAME]):
            renamed = replace(made_by[0], name=name)
            return replace(self, zones=tuple(renamed if z is made_by[0] else z for z in self.zones))
        # Its middle may lie in a smaller room.
        level = float(rooms.elevations[room.storey])
        spots = np.vstack([room.middle, rooms.surface.points[room.nodes[::10], :2]])
        x, y = spots[(rooms.at(np.insert(spots, 2, level, axis=1)) == index).argmax()].tolist()
        return self.adding(RoomChange(name, ((x, y),), level, RENAME))

    def moved(self, before: Frame, after: Frame) -> Self:
        kept = []
        for each in self.zones:
            if points := moved(tuple((x, y, each.level) for x, y in each.outline), before, after):
                kept.append(replace(each, outline=tuple(p[:2] for p in points), level=points[0][2]))
        return replace(self, zones=tuple(kept))


NO_CHANGES = RoomChanges()


def check_change(rooms: Rooms, change: RoomChange) -> None:
    """Refuse a merge or a split that would do nothing."""
    if change.kind == MERGE and len(set(rooms.at(change.points).tolist()) - {-1}) < 2:
        raise InputError("To merge rooms, click inside one and then inside another.")
    if change.kind == SPLIT and not _cut_off(rooms, change.points):
        raise InputError("That line splits no room. Click twice inside the room, across it.")


def changed(found: Rooms, changes: RoomChanges) -> Rooms:
    """A change whose places are in no room does nothing."""
    now, floors = found, {}
    for number, change in enumerate(changes.zones):
        rooms, of_node = list(now), now.of_node.copy()
        if change.kind == DRAW:
            storey = found.storey_of(change.points[0])
            if storey not in floors:
                floors[storey] = shapely.union_all([r.outline for r in found if r.storey == storey])
            _draw(now, rooms, of_node, change, storey, floors[storey])
            made = [len(rooms) - 1]
        elif change.kind == SPLIT:
            made = _split(now, rooms, of_node, change.points[:2])
        else:
            made = _merge(rooms, of_node, now.at(change.points).tolist(), change.name)
        for at in made:
            rooms[at] = replace(rooms[at], changes=rooms[at].changes | {number})
        kept = np.array([not room.outline.is_empty for room in rooms])
        of_node = np.append(np.where(kept, kept.cumsum() - 1, -1), -1).astype(np.int32)[of_node]
        now = replace(now, all=tuple(np.array(rooms, object)[kept]), of_node=of_node)
    return now.having(_users_names_first(now.all), now.of_node)


def _users_names_first(rooms: tuple[Room, ...]) -> list[Room]:
    order = sorted(range(len(rooms)), key=lambda at: rooms[at].source != USER)
    named = dict(zip(order, with_own_names([rooms[at] for at in order]), strict=True))
    return [named[at] for at in range(len(rooms))]


def _merge(rooms: list[Room], of_node: Array, chosen: list[int], name: str) -> list[int]:
    """To rename is to merge one room. Like `_split`, it returns the rooms that it has made."""
    chosen = [at for at in dict.fromkeys(chosen) if at >= 0]
    if not chosen:
        return []
    first, *others = sorted(chosen, key=lambda at: not rooms[at].is_named)
    room = rooms[first]
    for other in (at for at in others if rooms[at].storey == room.storey):
        outline = closed(room.outline | rooms[other].outline)
        room = replace(room, outline=outline, changes=room.changes | rooms[other].changes)
        rooms[other] = replace(rooms[other], outline=shapely.MultiPolygon())
        of_node[of_node == other] = first
    rooms[first] = replace(room, name=name, is_named=True) if name else room
    return [first]


def _cut_off(now: Rooms, ends: Array) -> tuple[int, shapely.Geometry] | None:
    """The room that a line splits, and its smaller side. The line runs on to the walls."""
    index, (a, b) = int(now.at(ends.mean(axis=0))[0]), ends[:, :2]
    if index < 0 or not math.dist(a, b):
        return None
    room, along = now[index], (b - a) / math.dist(a, b)
    far = math.dist(room.outline.bounds[:2], room.outline.bounds[2:]) + 2
    line = shapely.LineString([a - far * along, b + far * along])
    chords = shapely.get_parts(line & room.outline.buffer(0.15))
    cut = shapely.union_all(
        chords[shapely.intersects(chords, shapely.LineString([a, b]).buffer(0.01))]
    )
    parts = shapely.get_parts(room.outline - cut.buffer(1e-6))
    beside = shapely.points((a + b) / 2 + 0.2 * along[::-1] * [[1, -1], [-1, 1]])
    sides = [parts[shapely.distance(parts, point).argmin()] for point in beside]
    if sides[0] is sides[1]:  # as in a ring of corridor, which one cut does not part
        half = line.buffer(far, single_sided=True)
        sides = [room.outline & half, room.outline - half]
    piece = polygons_of(min(sides, key=lambda side: side.area))
    return (index, piece) if piece.area >= _SLIVER else None


def _split(now: Rooms, rooms: list[Room], of_node: Array, ends: Array) -> list[int]:
    if not (found := _cut_off(now, ends)):
        return []
    index, piece = found
    room = rooms[index]
    rest = polygons_of(room.outline - piece.buffer(2e-6, join_style="mitre"))
    name = unique(room.name, {each.name for each in rooms}) if room.is_named else ""
    rooms[index] = replace(room, outline=rest)
    rooms.append(replace(room, name=name, outline=piece))
    nodes = np.flatnonzero(of_node == index)
    spots = shapely.points(now.surface.points[nodes, :2])
    is_nearer = shapely.distance(piece, spots) < shapely.distance(rest, spots)
    of_node[nodes[is_nearer]] = len(rooms) - 1
    return [index, len(rooms) - 1]


def _draw(
    now: Rooms,
    rooms: list[Room],
    of_node: Array,
    change: RoomChange,
    storey: int,
    floor: shapely.Geometry,
) -> None:
    """It takes its floor from the rooms that were found. Drawn rooms may overlap each other."""
    shape = polygons_of(shapely.make_valid(shapely.Polygon(change.outline)))
    outline = polygons_of(shape & floor)
    # One that is off the floor is still listed, with next to no area.
    outline = outline if outline.area else shape.representative_point().buffer(1e-6)
    rooms.append(Room(change.name, storey, outline, USER, is_named=True))
    (x, y, z), new = now.surface.points.T, len(rooms) - 1
    left, bottom, right, top = shape.bounds
    nodes = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top) & (of_node >= 0))
    whole = [replace(rooms[new], outline=shape)]
    nodes = nodes[
        located(whole, now.surface.points[nodes], nearest_storey(now.elevations, z[nodes]))[1][0]
    ]
    yields = np.array([room.source != USER or room.area >= outline.area for room in rooms])
    of_node[nodes[yields[of_node[nodes]]]] = new
    for index, room in enumerate(rooms):
        if room.source != USER and room.storey == storey and room.outline.intersects(shape):
            rest = polygons_of(room.outline - shape)
            if rest.area < min(_SLIVER, room.area / 2):
                rest, of_node[of_node == index] = shapely.MultiPolygon(), new
            rooms[index] = replace(room, outline=rest)
