"""The journeys as a list, and the ends of the one on show as rooms."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QListWidget, QWidget

from sightwalk.app.window.features.wayfinding.tools import Hand
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.table import natural
from sightwalk.app.window.widgets import add_heading, button, follow, height_of, label, row, stack
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building.rooms import Rooms
from sightwalk.core.wayfinding import Journey

EVERY_ROOM = "Every room"
MOST_ROWS = 4


def _room_at(rooms: Rooms | None, place: tuple[float, ...]) -> str:
    if not place:
        return EVERY_ROOM
    index = int(rooms.at(np.array([place]))[0]) if rooms else -1
    return rooms[index].name if rooms and index >= 0 else f"{place[0]:.1f}, {place[1]:.1f}"


def journey_name(rooms: Rooms | None, journey: Journey) -> str:
    return f"{_room_at(rooms, journey.start)} → {_room_at(rooms, journey.goal)}"


class JourneyPanel(QWidget):
    def __init__(self, workspace: Workspace, tools: QWidget, use_tool: Callable[[], None]) -> None:
        super().__init__()
        self._journeying = journeying = workspace.shared(Journeying)
        self._rooms, self._hand = workspace.shared(FoundRooms).rooms, workspace.shared(Hand)
        self._list = QListWidget()
        self._list.setObjectName("journeys")
        self._list.setAccessibleName("Journeys")
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(journeying.chosen.set)
        form = QFormLayout(ends := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        self._ends = {"start": QComboBox(), "goal": QComboBox()}
        for (end, box), caption in zip(self._ends.items(), ("From", "To"), strict=True):
            box.setObjectName(f"journey {end}")
            box.setAccessibleName(caption)
            box.setMaxVisibleItems(24)
            box.setToolTip(f"The {end}: one room, or each room in turn for different visitors")
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(partial(self._name_room, end))
            form.addRow(caption, box)

        def add() -> None:
            journeying.chosen.set(len(journeying.journeys))
            use_tool()

        self._facts = label(role="muted", wrap=True, name="journey facts")
        self._problem = label(role="problem", wrap=True, name="journey problem")
        self._add = button("Add Journey", add, "Visitors on the map share all the journeys")
        self._remove = button("Remove Journey", lambda: journeying.put("Remove Journey", None))
        edits = row(self._add, self._remove)
        stack(self, self._list, ends, tools, edits, self._facts, self._problem)
        follow(self._list_rooms, self._rooms)
        changes = workspace.document, journeying.chosen, journeying.watching, self._hand.start
        follow(self._show, self._rooms, *changes)

    def _name_room(self, end: str, item: int) -> None:
        rooms, index = self._rooms.value, self._ends[end].itemData(item)
        place = tuple(map(float, rooms[index].centre)) if rooms and index is not None else ()
        self._journeying.put(f"Choose {end.title()}", replace(self._journey, **{end: place}))

    @property
    def _journey(self) -> Journey:
        start = self._hand.start.value
        return Journey(start) if start else self._journeying.journey or Journey()

    def _list_rooms(self) -> None:
        rooms = self._rooms.value
        listed = sorted(enumerate(rooms or ()), key=lambda each: natural(each[1].name))
        for box in self._ends.values():
            box.clear()
            box.addItem(EVERY_ROOM)
            for storey, name in enumerate(rooms.storey_names if rooms else ()):
                here = [(index, room) for index, room in listed if room.storey == storey]
                if 0 < len(here) < len(listed):
                    add_heading(box, name)
                for index, room in here:
                    box.addItem(room.name, index)

    def _show(self) -> None:
        journeying, rooms = self._journeying, self._rooms.value
        names = [journey_name(rooms, each) for each in journeying.journeys]
        names += ["New journey"] * (journeying.journey is None)
        with QSignalBlocker(self._list):
            if names != [self._list.item(index).text() for index in range(self._list.count())]:
                self._list.clear()
                self._list.addItems(names)
            self._list.setCurrentRow(journeying.chosen.value)
        self._list.setVisible(len(names) > 1)
        self._list.ensurePolished()
        self._list.setFixedHeight(height_of(self._list, MOST_ROWS))
        for end, box in self._ends.items():
            box.setPlaceholderText(name := _room_at(rooms, getattr(self._journey, end)))
            box.setCurrentIndex(box.findText(name))
        for each in (self._add, self._remove):
            each.setEnabled(journeying.journey is not None)
        self._facts.setText(self._words())
        self._problem.setText(journeying.problem)
        for text in (self._facts, self._problem):
            text.setVisible(bool(text.text()))

    def _words(self) -> str:
        journey, watching = self._journeying.journey, self._journeying.watching.value
        if self._hand.start.value:
            return "Now click the goal, on any storey."
        if journey is None:
            return "Click a start and a goal in the plan, or name two rooms."
        if watching is None or (visit := watching.visit) is None:
            return "" if watching else "Finding the way…"
        dealt = journey_name(self._rooms.value, Journey(tuple(visit.start), tuple(visit.goal)))
        whose = "" if journey.is_whole else f"On show: {dealt}. "
        return f"{whose}The shortest way is {visit.shortest:,.0f} m."
