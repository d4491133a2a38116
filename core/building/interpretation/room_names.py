"""What the labels of a model's parts say of its rooms, and of the storeys that hold them."""

import re
from typing import NamedTuple

from sightwalk.core.building.interpretation.sheets.titles import title_of
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats.scene import Part, Scene

_SPACE = re.compile(r"IfcSpace(?![a-z])[\W_]*(.*)")
_ROOM = re.compile(r"(?:room|raum|zone)[\s_:.-]+(.*[^\W\d_]{2}.*)", re.I)


class StatedRoom(NamedTuple):
    name: str
    number: str
    is_space: bool
    """It is the room's empty volume, and not its floor."""


def room_stated_by(part: Part) -> StatedRoom | None:
    if part.kind == "IfcSpace":
        return StatedRoom(part.title, "" if part.name == part.kind else part.name, True)
    if part.kind or part.hidden:
        return None
    if (name := _after(_SPACE, part.name)) is not None:
        return StatedRoom(name, "", True)
    name = room_name_in(part.name) or room_name_in(part.layer)
    return StatedRoom(name, "", False) if name else None


def room_name_in(label: str) -> str:
    """The hall's name in "Room - Hall", or in "First floor / Room_Hall"."""
    return _after(_ROOM, label) or ""


def own_label(label: str) -> str:
    """Without the groups, or the referenced drawings, that hold it."""
    return re.split(r" / |\$0\$|\|", label)[-1].strip()


def storeys_round_rooms(scene: Scene, frame: Frame) -> list[tuple[float, str]]:
    """The height in metres, and the name, of each group like "First floor" that holds a room."""
    found = []
    for part in scene.parts:
        if " / " in part.name and len(part.triangles) and room_stated_by(part):
            titles = (title_of(group.replace("_", " ")) for group in part.name.split(" / ")[:-1])
            z = float(frame.to_metres(part.triangles)[..., 2].min())
            found += [(z, title.name) for title in titles if title]
    return found


def _after(pattern: re.Pattern[str], label: str) -> str | None:
    found = pattern.match(own_label(label))
    return found and " ".join(found[1].replace("_", " ").split())
