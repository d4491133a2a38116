"""The tools that choose a journey and place signs. Either drags any of their markers."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QLineF, QObject, QPointF, Qt

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import marker_at
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import WAYFINDING, Watched, Workspace
from sightwalk.core.study.state import Point
from sightwalk.core.wayfinding import Journey

START, GOAL = -2, -1
"""The keys of two markers. A sign's key is its index."""
REACH, SLIP = 13, 4  # pixels: from which a marker is grasped, and that make a click a drag


class Hand(QObject):
    """What the user has begun with the mouse, and is not yet an edit."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._journeying, self._models = workspace.shared(Journeying), workspace.shared(Models)
        self._modes = workspace.view.modes
        self.start: Watched[Point | None] = Watched(None, self)
        """Of a journey that waits for its goal."""
        self.dragged: Watched[tuple[int, tuple[float, float]] | None] = Watched(None, self)
        workspace.document.changed.connect(self.drop)

    def drop(self) -> None:
        self.start.set(None)
        self.dragged.set(None)

    def markers(self) -> dict[int, tuple[float, ...]]:
        """Those on the storey on show, by key."""
        places = dict(enumerate(self._journeying.signs))
        if self.start.value:
            places[START] = self.start.value
        elif WAYFINDING in self._modes.value and (journey := self._journeying.journey):
            watching = self._journeying.watching
            dealt = watching.value.visit if watching.value and watching.is_current else None
            for key, end in ((START, "start"), (GOAL, "goal")):
                if place := getattr(journey, end) or (dealt and tuple(getattr(dealt, end))):
                    places[key] = place
        keys = list(places)
        here = self._models.here(list(places.values()))
        shown: dict[int, tuple[float, ...]] = {keys[index]: at for index, at in here.items()}
        return shown | dict([self.dragged.value] if self.dragged.value else [])


class _MarkerTool(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.journeying = workspace, workspace.shared(Journeying)
        self.hand = workspace.shared(Hand)
        self._grasp: tuple[int, QPointF] | None = None
        workspace.document.changed.connect(self._let_go)  # an undo may take the marker away

    def _let_go(self) -> None:
        self._grasp = None

    def stand(self, pixel: QPointF, camera: Camera, then: Callable[[Point], None]) -> None:
        """Find the floor at a pixel."""
        workspace, spot = self.workspace, camera.to_world(pixel)
        building, storey = workspace.shared(Models).building, workspace.view.storey.value
        if building is not None:
            workspace.jobs.submit(
                f"marker {spot}",
                lambda: tuple(building.place(*spot, storey).tolist()),
                lambda place: (
                    then(place) if workspace.shared(Models).building is building else None
                ),
            )

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        key = marker_at(pixel, camera, self.hand.markers(), REACH)
        self._grasp = None if key is None or self.hand.start.value else (key, pixel)
        return self._grasp is not None

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        if self._grasp and QLineF(pixel, self._grasp[1]).length() > SLIP:
            self.hand.dragged.set((self._grasp[0], camera.to_world(pixel)))

    def release(self, pixel: QPointF, camera: Camera) -> None:
        if dragged := self.hand.dragged.value:
            self.stand(pixel, camera, lambda place: self._move(dragged[0], place))
        elif self._grasp:
            self.click_marker(self._grasp[0], pixel, camera)
        self._let_go()
        self.hand.dragged.set(None)

    def click_marker(self, key: int, pixel: QPointF, camera: Camera) -> None:
        self.click(pixel, camera)

    def context(self, pixel: QPointF, camera: Camera) -> None:
        signs = {key: at for key, at in self.hand.markers().items() if key >= 0}
        if (key := marker_at(pixel, camera, signs, REACH)) is not None:
            signs_now = self.journeying.signs
            self.journeying.put_signs("Remove Sign", *signs_now[:key], *signs_now[key + 1 :])

    def key(self, key: Qt.Key) -> bool:
        is_busy = bool(self.hand.start.value or self.hand.dragged.value)
        if cancels := key == Qt.Key.Key_Escape and is_busy:
            self.leave()
        return cancels

    def leave(self) -> None:
        self._let_go()
        self.hand.drop()

    def _move(self, key: int, place: Point) -> None:
        journey, signs = self.journeying.journey, self.journeying.signs
        if key >= 0:
            self.journeying.put_signs("Move Sign", *signs[:key], place, *signs[key + 1 :])
        elif journey and key == START:
            self.journeying.put("Move Start", replace(journey, start=place))
        elif journey:
            self.journeying.put("Move Goal", replace(journey, goal=place))


class JourneyTool(_MarkerTool):
    hint = "Click the start, then the goal, on any storey. Drag either to move it."

    def click(self, pixel: QPointF, camera: Camera) -> None:
        self.stand(pixel, camera, self._take)

    def _take(self, place: Point) -> None:
        if start := self.hand.start.value:
            self.hand.start.set(None)
            self.journeying.put("Choose Journey", Journey(start, place))
        else:
            self.workspace.view.playing.set(False)  # or the storey would change under the pointer
            self.hand.start.set(place)


class SignTool(_MarkerTool):
    hint = "Click the floor at a choice to put a sign. Drag one to move it. Click one to remove it."

    def click(self, pixel: QPointF, camera: Camera) -> None:
        journeying = self.journeying
        self.stand(
            pixel, camera, lambda place: journeying.put_signs("Add Sign", *journeying.signs, place)
        )

    def click_marker(self, key: int, pixel: QPointF, camera: Camera) -> None:
        (self.context if key >= 0 else self.click)(pixel, camera)
