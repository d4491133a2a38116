"""The rooms that a file outlines: IFC spaces, and groups or layers with names like "Room Hall"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.building.rooms.room import FILE, Room
from sightwalk.core.formats.scene import Part
from sightwalk.core.outlines import polygons_of

_SPACE = re.compile(r"IfcSpace(?![a-z])[\W_]*(.*)")
_ROOM = re.compile(r"(?:room|raum|zone)[\s_:.-]+(.*[^\W\d_]{2}.*)", re.I)
_OUTLINES = re.compile(r"(?<![a-z])(rooms?|spaces?|area|zones?|raum|räume)(?![a-z])", re.I)
_NOT_OUTLINES = re.compile(r"iden|text|tag|name|label|patt|hatch|anno|furn|wall|stempel", re.I)
_SMALLEST, _NARROWEST = 0.8, 0.3
_OFF_LEVEL = 1.2
"""A space that starts farther than this from every storey, as on a roof, is not mapped."""


def stated_rooms(building: Building) -> list[Room]:
    rooms = _drawn(building) if building.scene.is_drawing else _modelled(building)
    site = shapely.box(*building.bounds.ravel())
    return [room for room in rooms if site.contains(room.outline.representative_point())]


def _name_in(pattern: re.Pattern[str], *labels: str) -> str | None:
    """What follows the pattern's first word in a part's name or layer, or in a group round it."""
    for label in labels:
        if found := pattern.match(re.split(r" / |\$0\$|\|", label)[-1].strip()):
            return " ".join(found[1].replace("_", " ").split())
    return None


def _modelled(building: Building) -> list[Room]:
    shapes: dict[tuple[str, str, str], list[Array]] = defaultdict(list)
    for part in building.scene.parts:
        if len(part.triangles) and (key := _space_of(part)):
            shapes[key].append(building.frame.to_metres(part.triangles))
    rooms, numbers = [], []
    for (name, number, kind), pieces in shapes.items():
        # Spaces of one name are each a room, but the pieces of one floor are not.
        for triangles in pieces if kind == "space" else _by_storey(building, pieces):
            low, high = triangles[..., 2].min(), triangles[..., 2].max()
            level = low if kind == "space" else high
            storey = int(building.storey_of(np.array(level)))
            is_floor = kind == "space" or high - low < 0.5
            if is_floor and abs(level - building.elevations[storey]) < _OFF_LEVEL:
                outline = _shadow(triangles)
                if outline.area > (0 if kind == "space" else _SMALLEST):
                    rooms.append(Room(name or number, storey, outline, FILE, bool(name or number)))
                    numbers.append(number if number not in name else "")
    uses = Counter(room.name for room in rooms)
    return [
        replace(room, name=f"{room.name} {number}")
        if number not in ("", room.name) and uses[room.name] > 1
        else room
        for room, number in zip(rooms, numbers, strict=True)
    ]


def _space_of(part: Part) -> tuple[str, str, str] | None:
    """Its name, its number, and whether it is a space or a floor."""
    if part.kind == "IfcSpace":
        return part.title, "" if part.name == part.kind else part.name, "space"
    if part.kind or part.hidden:
        return None
    if (name := _name_in(_SPACE, part.name)) is not None:
        return name, "", "space"
    name = _name_in(_ROOM, part.name, part.layer)
    return (name, "", "floor") if name else None


def _by_storey(building: Building, pieces: list[Array]) -> list[Array]:
    triangles = np.concatenate(pieces)
    storey = building.storey_of(triangles[..., 2].max(axis=1))
    return [triangles[storey == each] for each in np.unique(storey)]


def _shadow(triangles: Array) -> shapely.Geometry:
    flat = triangles[np.abs(area_vectors(triangles)[:, 2]) > 1e-8, :, :2]
    return polygons_of(shapely.union_all(shapely.polygons(flat), grid_size=1e-4))


def _drawn(building: Building) -> Iterator[Room]:
    """Closed outlines on a layer of rooms. A caption may name them later."""
    layers = [part.layer for part in building.reading.parts]
    for layer in dict.fromkeys(layers):
        own = re.split(r"\$0\$|\|", layer)[-1]
        if not _OUTLINES.search(own) or _NOT_OUTLINES.search(own):
            continue
        parts = [
            index
            for index, part in enumerate(building.reading.parts)
            if part.layer == layer and part.kind not in ("text", "dimension", "hatch")
        ]
        name = _name_in(_ROOM, own) or ""
        for storey, (lines, part) in enumerate(building.reading.stack.storeys):
            faces = _faces(lines[np.isin(part, parts)])
            # A layer that is named for one room, and has many shapes, holds its furniture.
            for face in faces if len(faces) == 1 or not name else ():
                yield Room(name, storey, face, FILE, bool(name))


def _faces(lines: Array) -> Array:
    noded = shapely.union_all(shapely.linestrings(lines), grid_size=0.001) if len(lines) else None
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    area = shapely.area(faces)
    return faces[(area >= _SMALLEST) & (2 * area / shapely.length(faces) >= _NARROWEST)]
