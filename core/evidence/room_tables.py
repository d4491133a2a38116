"""One row a room: its area and the means of layers, in one design or in two."""

from collections.abc import Sequence

import numpy as np
import shapely

from sightwalk.core.analyses import analysis_for, analysis_of
from sightwalk.core.arrays import Results, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import NO_CHANGES, RoomChanges, Rooms, rooms_of
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.comparison import Comparison

_HAS = "has_"
_SAME_LEVEL = 1.2
_LEAST_OVERLAP = 0.5


def column_of(layer: str) -> str:
    """The isovist's area is not the room's."""
    return "isovist_area" if layer == "area" else layer


def is_share(layer: str) -> bool:
    """Whether it is 0 or 1 in each cell, so that its mean is a share of the room's floor."""
    return layer.startswith(_HAS)


def with_shares(layers: Sequence[str]) -> list[str]:
    """Each layer once, followed by its share if it has one, as view_out has has_view_out."""
    wanted = (name for layer in layers for name in (layer, _HAS + layer))
    return [name for name in dict.fromkeys(wanted) if name in layers or analysis_of(name)]


def table_of_rooms(
    rooms: Rooms, maps: Sequence[CellMap] = (), layers: Sequence[str] = ()
) -> Results:
    """Each of `layers` is in one of the `maps`. A room that holds no cell has no mean."""
    columns = {
        "room": np.array([room.name for room in rooms], str),
        "storey": np.array([room.storey for room in rooms], int),
        "area": np.array([room.area for room in rooms]),
    }
    for layer in layers:
        cells = next(each for each in maps if layer in each.layers)
        columns[column_of(layer)] = rooms.means(cells.grid.points, cells.layers[layer])
    columns["storey_name"] = np.array(rooms.storey_names, str)[columns["storey"]]
    return Results(columns, *(group for each in maps for group in each.settings))


def table_of_changes(
    rooms: Sequence[Rooms], maps: Sequence[Sequence[CellMap]], layers: Sequence[str]
) -> Results:
    """B's table, in which each value is followed by its `_change` from A. A's other rooms are last.

    `rooms` and `maps` hold those of A and then those of B.
    """
    a, b = (table_of_rooms(*each, layers) for each in zip(rooms, maps, strict=True))
    match = _matched(*rooms)
    gone = np.setdiff1d(np.arange(len(rooms[0])), match)
    columns: Table = {}
    for name, values in b.items():
        if values.dtype.kind != "f":
            columns[name] = np.concatenate([values, a[name][gone]])
            continue
        # A room that one design lacks has no area there, and no mean.
        none = 0.0 if name == "area" else np.nan
        columns[name] = np.concatenate([values, np.full(len(gone), none)])
        before = np.concatenate([np.append(a[name], none)[match], a[name][gone]])
        columns[f"{name}_change"] = columns[name] - before
    return Results(columns, *b.settings)


def mapped_rooms(designs: Sequence[Building], layers: Sequence[str], study: Study) -> Results:
    """The table of one building, or of the change between two, with the study's maps made anew."""
    layers = with_shares(layers)
    analyses = {analysis.key: analysis for analysis in map(analysis_for, layers)}.values()
    maps = [[analysis.run(each, study) for analysis in analyses] for each in designs]
    rooms = [rooms_of(each, study.get(RoomChanges)) for each in designs]
    if len(designs) == 1:
        return table_of_rooms(rooms[0], maps[0], layers)
    return table_of_changes(rooms, maps, layers)


def rooms_compared(
    comparison: Comparison, layers: Sequence[str], changes: RoomChanges = NO_CHANGES
) -> Results:
    rooms = [rooms_of(design.building, changes) for design in comparison.designs]
    return table_of_changes(rooms, [[each] for each in comparison.maps], layers)


def _matched(a: Rooms, b: Rooms) -> list[int]:
    """For each room of B, the room of A with its name or else with most of its floor, or -1."""
    by_name = {room.name: index for index, room in enumerate(a) if room.is_named}
    match = [by_name.get(room.name, -1) if room.is_named else -1 for room in b]
    tree = shapely.STRtree([room.outline for room in a])
    for index, room in enumerate(b):
        for other in tree.query(room.outline).tolist() if match[index] < 0 else ():
            old = a[other]
            is_level = abs(a.elevations[old.storey] - b.elevations[room.storey]) < _SAME_LEVEL
            least = _LEAST_OVERLAP * max(room.area, old.area)
            if is_level and other not in match and (room.outline & old.outline).area > least:
                match[index] = other
    return match
