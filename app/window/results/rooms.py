"""The rooms of the building on show, with the user's changes."""

from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges, Rooms, rooms_of
from sightwalk.core.study.state import Point


def _rooms(building: Building, changes: RoomChanges) -> Rooms:
    rooms = rooms_of(building, changes)
    _ = rooms.doorways  # so that the GUI thread can name a place at once
    return rooms


class FoundRooms(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document, self._models = workspace.document, workspace.shared(Models)
        follows = self._models.model, self._document
        self.rooms = Derived(workspace.jobs, "rooms", self._inputs, _rooms, follows)
        self.marked: Watched[tuple[Point, ...]] = Watched((), self)
        """The places of the plan's markers, of which the rooms' names keep clear."""

    @property
    def changes(self) -> RoomChanges:
        return self._document.state.get(RoomChanges)

    def _inputs(self) -> Inputs | None:
        building = self._models.building
        return None if building is None or self._document.state.maze else (building, self.changes)
