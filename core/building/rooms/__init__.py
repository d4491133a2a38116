"""A building's rooms and the doorways between them, with the changes that a user has made."""

from weakref import WeakKeyDictionary

from sightwalk.core.building.building import Building
from sightwalk.core.building.rooms.basins import room_centres
from sightwalk.core.building.rooms.changes import NO_CHANGES, RoomChange, RoomChanges, changed
from sightwalk.core.building.rooms.doorways import Doorway
from sightwalk.core.building.rooms.finding import find_rooms
from sightwalk.core.building.rooms.labels import room_labels
from sightwalk.core.building.rooms.room import Room, Rooms
from sightwalk.core.work import Memo

__all__ = [
    "NO_CHANGES",
    "Doorway",
    "Room",
    "RoomChange",
    "RoomChanges",
    "Rooms",
    "room_centres",
    "room_labels",
    "rooms_of",
]

_found: WeakKeyDictionary[Building, Memo] = WeakKeyDictionary()
_latest: WeakKeyDictionary[Building, tuple[RoomChanges, Rooms]] = WeakKeyDictionary()


def rooms_of(building: Building, changes: RoomChanges = NO_CHANGES) -> Rooms:
    """Found on first use, and kept as long as the building is."""

    def find() -> Rooms:
        original = building.original
        return find_rooms(building, None if original is building else rooms_of(original))

    rooms = _found.setdefault(building, Memo())("rooms", find)
    if not changes.zones:
        return rooms
    latest = _latest.get(building)
    if not latest or latest[0] != changes:
        latest = _latest[building] = changes, changed(rooms, changes)
    return latest[1]
