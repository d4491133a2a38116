"""Shares a building's floor out among the rooms that its file states and those that it shows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.edits import Edit
from sightwalk.core.building.edits.edit_shapes import outline_of_edit
from sightwalk.core.building.floors.surface import NODE_AREA
from sightwalk.core.building.rooms.captions import named_places
from sightwalk.core.building.rooms.doorways import grown
from sightwalk.core.building.rooms.necks import parted_at_necks, parted_by_furniture
from sightwalk.core.building.rooms.outlines import closed, floor_outlines
from sightwalk.core.building.rooms.room import FLOOR, Room, Rooms, located, with_own_names
from sightwalk.core.building.rooms.spaces import stated_rooms
from sightwalk.core.outlines import polygons_of
from sightwalk.core.work import checkpoint

STAGE = "Finding the rooms"
_LEAST_LEFT_OVER = 1.5
"""Square metres of standing places. Less between stated rooms is a threshold, and no room."""


def find_rooms(building: Building, before: Rooms | None) -> Rooms:
    """An edited building keeps the rooms that it had `before`, so that designs can be compared."""
    checkpoint(STAGE)
    surface, mapped = building.surface, building.layout.mapped
    storey = building.storey_of(surface.nodes.z)
    names, named_nodes = ([], np.empty(0, int)) if before else named_places(building)
    rooms = list(before) if before else stated_rooms(building)
    of_node = np.where(mapped, located(rooms, surface.points, storey)[0], -1)
    for index in set(of_node[named_nodes].tolist()) - {-1}:
        own = dict.fromkeys(compress(names, of_node[named_nodes] == index))
        rooms[index] = replace(rooms[index], name=" / ".join(list(own)[:2]), is_named=True)
    if rooms:
        left = surface.graph.components(mapped & (of_node < 0), storey.astype(float))
        is_scrap = np.bincount(left + 1)[left + 1] * NODE_AREA < _LEAST_LEFT_OVER
        of_node = _grown_on_storeys(building, of_node, mapped & (is_scrap | bool(before)), storey)
    checkpoint(STAGE, 0.2)
    is_free = of_node[named_nodes] < 0
    stated, rest = len(rooms), mapped & (of_node < 0)
    if rest.any():
        label = parted_at_necks(building, rest, named_nodes[is_free])
        of_node = np.where(rest, label + stated, of_node).astype(np.int32)
        # Of two names in one room, the one that has more space round it is the room's.
        roomy_last = [at for at in np.argsort(surface.clearance[named_nodes]) if is_free[at]]
        titles = {label[named_nodes[at]]: names[at] for at in roomy_last}
        for index, node in enumerate(
            np.flatnonzero(rest)[np.unique(label[rest], return_index=True)[1]]
        ):
            name = titles.get(index, "")
            rooms.append(Room(name, int(storey[node]), shapely.MultiPolygon(), FLOOR, bool(name)))
    checkpoint(STAGE, 0.6)
    rooms = _outlined(building, rooms, stated, of_node)
    root = parted_by_furniture(building, rooms, stated)
    for index, whole in enumerate(root):
        if index != whole:
            outline = closed(rooms[whole].outline | rooms[index].outline)
            rooms[whole] = replace(rooms[whole], outline=outline)
    order = sorted(set(root))
    if not before:
        order.sort(key=lambda at: (rooms[at].storey, -round(rooms[at].area, 1)))
    place = {whole: index for index, whole in enumerate(order)}
    of_node = np.array([*(place[whole] for whole in root), -1], np.int32)[of_node]
    floor = building.layout.walkable, building.elevations, building.storey_names
    named = with_own_names([rooms[at] for at in order])
    return Rooms((), of_node, surface, *floor).having(named, of_node)


def _grown_on_storeys(building: Building, of_node: Array, within: Array, storey: Array) -> Array:
    for each in np.unique(storey[within & (of_node < 0)]):
        here = storey == each
        own = grown(building.surface.graph, np.where(here, of_node, -1), within & here)
        of_node = np.where(here, own, of_node)
    return of_node


def _after(
    steps: Sequence[Edit], outline: shapely.Geometry, floor: shapely.Geometry
) -> shapely.Geometry:
    """A room's `outline` loses what is built on it, and gains the `floor` that is cleared."""
    for step in steps:
        patch = outline_of_edit(step)
        outline = polygons_of(outline | (floor & patch) if step.clears else outline - patch)
    return outline


def _outlined(building: Building, rooms: Sequence[Room], stated: int, of_node: Array) -> list[Room]:
    """Rooms from `stated` on take their outlines from the floor, as all do where it is edited."""
    rooms = list(rooms)
    for storey in range(len(building.elevations)):
        checkpoint(STAGE, 0.6 + 0.4 * storey / len(building.elevations))
        steps = building.on_storey(building.edits, storey)
        edited = shapely.union_all([outline_of_edit(step) for step in steps])
        here = [at for at, room in enumerate(rooms) if room.storey == storey]
        wanted = [at for at in here if at >= stated or rooms[at].outline.dwithin(edited, 0.5)]
        given = shapely.union_all([rooms[at].outline for at in here if at < stated and wanted])
        for at, floor in floor_outlines(building, storey, of_node, wanted).items():
            if at < stated:
                floor = _after(steps, rooms[at].outline, floor)
            elif not (free := floor - given).is_empty:
                floor = free
            if not (floor := polygons_of(floor)).is_empty:
                rooms[at] = replace(rooms[at], outline=floor)
    for at, room in enumerate(rooms):
        if room.outline.is_empty:  # a stair that lies wholly over or under other floor
            places = shapely.multipoints(building.surface.points[of_node == at, :2])
            rooms[at] = replace(room, outline=places.convex_hull.buffer(0.2, quad_segs=2))
    return rooms
