"""Dragging the visitor along the path in the plan moves the time cursor."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from sightwalk.app.window.plan.view import PlanView
from sightwalk.app.window.results.routes import Route
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import BUILDING, Workspace
from sightwalk.core.arrays import Array

REACH = 11  # pixels
LOYALTY = 0.15
"""What a metre along the route counts for against a metre from the mouse. Where the path passes
twice, it keeps the visitor on the pass that they are on."""
MOST_LOYALTY = 40  # pixels


def nearest_on(route: Route, place: tuple[float, float], among: Array) -> tuple[int, float]:
    """The start of the nearest segment that begins `among` the points, and its distance."""
    ends = route.points[:, 0] - place[0] + 1j * (route.points[:, 1] - place[1])
    starts, steps = ends[:-1], np.diff(ends)
    share = np.clip(-(starts * steps.conj()).real / (np.abs(steps) ** 2 + 1e-12), 0, 1)
    away = np.where(among[:-1], np.abs(starts + share * steps), np.inf)
    return int(away.argmin()), float(away.min())


class VisitorGrip(QObject):
    """Takes the mouse from the plan's tool for a press on the visitor, where that `is_allowed`."""

    def __init__(
        self, plan: PlanView, workspace: Workspace, is_allowed: Callable[[QPointF], bool]
    ) -> None:
        super().__init__(plan)
        self._plan, self._view, self._is_allowed = plan, workspace.view, is_allowed
        self._route = workspace.shared(Walks).route
        self._holds = False
        plan.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        route, is_left = self._route.value, event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonPress and is_left:
            self._holds = route is not None and self._is_on_visitor(route, event.position())
            if self._holds:
                self._view.playing.set(False)
                self._view.pointer.set(None)
                self._plan.setCursor(Qt.CursorShape.ClosedHandCursor)
        elif self._holds and event.type() == QEvent.Type.MouseMove and route is not None:
            self._slide(route, event.position())
        elif self._holds and event.type() == QEvent.Type.MouseButtonRelease and is_left:
            self._holds = False
            self._plan.setCursor(self._plan.tool.cursor)
            return True
        return self._holds

    def _is_on_visitor(self, route: Route, pixel: QPointF) -> bool:
        metres, view = self._view.cursor.value, self._view
        offset = self._plan.camera.to_screen(*route.at(metres)[:2]) - pixel
        return (
            view.kind.value == BUILDING
            and route.length > 0
            and route.storey_at(metres) == view.storey.value
            and bool(np.hypot(offset.x(), offset.y()) <= REACH)
            and self._is_allowed(pixel)
        )

    def _slide(self, route: Route, pixel: QPointF) -> None:
        camera, along = self._plan.camera, np.abs(route.walked - self._view.cursor.value)
        away = np.hypot(*(route.points[:, :2] - camera.to_world(pixel)).T)
        # Another storey is reached only by its stair, never by a jump.
        away[(route.storeys != self._view.storey.value) & (along > 3)] = np.inf
        score = away + np.minimum(LOYALTY * along, MOST_LOYALTY / camera.scale)
        self._view.cursor.set(float(route.walked[score.argmin()]))
