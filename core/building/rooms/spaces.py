"""The rooms that a file outlines: IFC spaces, and groups or layers with names like "Room Hall"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.geometry.snapping import faces_of, snap_rounded
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.building.interpretation.room_names import (
    StatedRoom,
    own_label,
    room_name_in,
    room_stated_by,
)
from sightwalk.core.building.rooms.captions import ROOM_WORDS
from sightwalk.core.building.rooms.outlines import tall_walls
from sightwalk.core.building.rooms.room import FILE, Room
from sightwalk.core.outlines import polygons_of

_OUTLINES = re.compile(r"(?<![a-z])(rooms?|spaces?|area|zones?|raum|räume)(?![a-z])", re.I)
_NOT_OUTLINES = re.compile(r"iden|text|tag|name|label|patt|hatch|anno|furn|wall|stempel", re.I)
_SMALLEST, _NARROWEST, _THICKEST = 0.8, 0.3, 0.5
_KIND_WIDTH = 0.6
"""A layer that is named for a room may hold its worktops, which are narrower than this."""
_TO_WALL = 0.3
_MARKUP = "text", "dimension", "hatch"
_OFF_LEVEL = 1.2
"""A space that starts farther than this from every storey, as on a roof, is not mapped."""


def stated_rooms(building: Building) -> list[Room]:
    rooms = _drawn(building) if building.scene.is_drawing else _modelled(building)
    site = shapely.box(*building.bounds.ravel())
    return [room for room in rooms if site.contains(room.outline.representative_point())]


def _modelled(building: Building) -> list[Room]:
    shapes: dict[StatedRoom, list[Array]] = defaultdict(list)
    for part in building.scene.parts:
        if len(part.triangles) and (stated := room_stated_by(part)):
            shapes[stated].append(building.frame.to_metres(part.triangles))
    rooms, numbers = [], []
    for (name, number, is_space), pieces in shapes.items():
        # Spaces of one name are each a room, but the pieces of one floor are not.
        for triangles in pieces if is_space else _by_storey(building, pieces):
            low, high = triangles[..., 2].min(), triangles[..., 2].max()
            storey = int(building.storey_of(np.array(low)))
            level = building.elevations[storey]
            if abs(low - level) > _OFF_LEVEL and not low < level < high:  # a lift has its pit
                continue
            outline = _shadow(triangles)
            if outline.area and (is_space or (high - low < _THICKEST and outline.area > _SMALLEST)):
                rooms.append(Room(name or number, storey, outline, FILE, bool(name or number)))
                numbers.append(number)
    uses = Counter(room.name for room in rooms)
    return [
        replace(room, name=number if room.name in number else f"{room.name} {number}")
        if uses[room.name] > 1 and number not in room.name
        else room
        for room, number in zip(rooms, numbers, strict=True)
    ]


def _by_storey(building: Building, pieces: list[Array]) -> list[Array]:
    triangles = np.concatenate(pieces)
    storey = building.storey_of(triangles[..., 2].max(axis=1))
    return [triangles[storey == each] for each in np.unique(storey)]


def _shadow(triangles: Array) -> shapely.Geometry:
    flat = triangles[np.abs(area_vectors(triangles)[:, 2]) > 1e-8, :, :2]
    return polygons_of(shapely.union_all(shapely.polygons(flat), grid_size=1e-4))


def _drawn(building: Building) -> Iterator[Room]:
    """Closed outlines on layers such as "A-AREA", "Room - Hall" or "Offices"."""
    parts = building.reading.parts
    for layer in dict.fromkeys(part.layer for part in parts):
        label = own_label(layer)
        name = room_name_in(label)
        is_kind = not name and bool(ROOM_WORDS.search(label.removesuffix("s")))
        if not (name or is_kind or _OUTLINES.search(label)) or _NOT_OUTLINES.search(label):
            continue
        name = name or label * (is_kind and not _OUTLINES.fullmatch(label))
        own = [
            at for at, part in enumerate(parts) if part.layer == layer and part.kind not in _MARKUP
        ]
        for storey, (lines, part) in enumerate(building.reading.stack.storeys):
            if len(faces := _faces(lines[np.isin(part, own)], _KIND_WIDTH if name else _NARROWEST)):
                for face in _between_walls(faces, tall_walls(building, storey)):
                    yield Room(name, storey, face, FILE, bool(name))


def _faces(lines: Array, narrowest: float) -> Array:
    faces = faces_of(snap_rounded(lines, 0.001))
    area = shapely.area(faces)
    return faces[(area >= _SMALLEST) & (2 * area / shapely.length(faces) >= narrowest)]


def _between_walls(faces: Array, walls: Array) -> Iterator[shapely.Geometry]:
    """A bed or a rug has few walls round it, and the outline of a whole flat has many inside."""
    tree = shapely.STRtree(shapely.linestrings(walls))
    for face in faces:
        rim = shapely.line_interpolate_point(face.exterior, np.arange(40) / 40, normalized=True)
        is_walled = len(np.unique(tree.query(rim, "dwithin", _TO_WALL)[0])) >= len(rim) / 2
        inner = face.buffer(-_TO_WALL)
        inside = shapely.length(tree.geometries[tree.query(inner, "intersects")] & inner).sum()
        if is_walled and inside < face.exterior.length / 2:
            yield face
