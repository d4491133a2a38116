"""Merging, splitting and drawing rooms with clicks in the plan."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.rooms.layers import Corner, RoomSketch
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building.rooms import RoomChange, Rooms
from sightwalk.core.building.rooms.changes import DRAW, MERGE, SPLIT, check_change
from sightwalk.core.building.rooms.room import unique
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.zone_files import zone_of

REACH = 9  # pixels
_HINTS = {
    MERGE: "Click a room, and then the room to add to it.",
    SPLIT: "Click twice in a room. The line through both clicks splits it from wall to wall.",
    DRAW: "Click each corner of a room. Click the first again, or press Enter, to close it. "
    "Backspace takes back a corner, and Esc all of them.",
}


class RoomTool(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, sketch: RoomSketch, kind: str) -> None:
        self._workspace, self._corners, self._kind = workspace, sketch.corners, kind
        self._found, self.hint = workspace.shared(FoundRooms), _HINTS[kind]
        workspace.view.storey.changed.connect(self.leave)
        workspace.document.changed.connect(self.leave)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        def is_near(corner: Corner) -> bool:
            return QLineF(pixel, camera.to_screen(*corner)).length() <= REACH

        corners = self._corners.value
        if len(corners) >= 3 and is_near(corners[0]):
            self._finish()
        elif not (corners and is_near(corners[-1])):
            # Neighbours share their corners, so that no floor falls between them.
            drawn = (each for each in self._found.changes.zones if each.kind == self._kind == DRAW)
            others = (corner for each in drawn for corner in each.outline)
            self._corners.set((*corners, next(filter(is_near, others), camera.to_world(pixel))))
            if corners and self._kind != DRAW:
                self._finish()

    def context(self, pixel: QPointF, camera: Camera) -> None:
        self.key(Qt.Key.Key_Return)

    def key(self, key: Qt.Key) -> bool:
        if not self._corners.value:
            return False
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._kind == DRAW:
            self._finish()
        elif key == Qt.Key.Key_Backspace:
            self._corners.set(self._corners.value[:-1])
        elif key == Qt.Key.Key_Escape:
            self.leave()
        else:
            return False
        return True

    def leave(self) -> None:
        self._corners.set(())

    def _finish(self) -> None:
        workspace, rooms = self._workspace, self._found.rooms.value
        try:
            if rooms is not None:
                change = self._change(rooms)
                workspace.shared(ScatterState).chosen_room.set(change.name)
                title = f"{self._kind.capitalize()} Room"
                workspace.document.put(title, self._found.changes.adding(change))
        except InputError as error:
            workspace.warned.emit(str(error))
        if self._kind != DRAW:
            self.leave()

    def _change(self, rooms: Rooms) -> RoomChange:
        level = float(rooms.elevations[self._workspace.view.storey.value])
        if self._kind == DRAW:
            name = unique("New room", {room.name for room in rooms})
            return zone_of(name, np.insert(self._corners.value, 2, level, axis=1))
        check_change(rooms, change := RoomChange("", self._corners.value, level, self._kind))
        return change
