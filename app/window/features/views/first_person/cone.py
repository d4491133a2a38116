"""The eye in the plan: a cone for where it looks, and a tool that puts it somewhere."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.views import Pose

CONE = 46  # pixels


class Cone(Layer):
    """Away from the walk, the eye has an isovist of its own, and a trail while recording."""

    z = INK + 15

    def __init__(self, workspace: Workspace) -> None:
        self._stroll = stroll = workspace.shared(Stroll)
        super().__init__(workspace, stroll, stroll.field, stroll.isovist)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._pose() and (isovist := self._stroll.isovist.value):
            colour = self.workspace.theme.colours.other
            painter.setBrush(translucent(colour, 0.12))
            painter.setPen(pen(translucent(colour, 0.85)))
            painter.drawPolygon(camera.transform().map(polygon(isovist.polygon)))

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if (pose := self._pose()) is None:
            return
        stroll, colours = self._stroll, self.workspace.theme.colours
        colour, field = colours.other if stroll.own else colours.accent, stroll.field.value
        if stroll.trail:
            painter.setPen(pen(colours.problem, 2.5))
            painter.drawPolyline(camera.transform().map(polygon(np.array(stroll.trail)[:, :2])))
        centre = camera.to_screen(*pose.place[:2])
        glow = QRadialGradient(centre, CONE)
        glow.setColorAt(0, translucent(colour, 0.85))
        glow.setColorAt(1, translucent(colour, 0.06))
        painter.setBrush(glow)
        painter.setPen(Qt.PenStyle.NoPen)
        start, span = (round(16 * math.degrees(each)) for each in (pose.heading - field / 2, field))
        corner = QPointF(CONE, CONE)
        painter.drawPie(QRectF(centre - corner, centre + corner), start, span)
        if stroll.own or not self.workspace.document.state.walk.waypoints:
            painter.setBrush(QColor(colour))
            painter.setPen(pen(colours.paper, 2))
            painter.drawEllipse(centre, 6, 6)

    def _pose(self) -> Pose | None:
        pose = self._stroll.pose if self._stroll.field.value else None
        here = pose and self._stroll.storey_of(pose) == self.workspace.view.storey.value
        return pose if here else None


class Stand(Tool):
    hint = "Press where to stand, and drag the way to look. Then walk with the arrow keys."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, stood: Callable[[], None]) -> None:
        self._workspace, self._stroll = workspace, workspace.shared(Stroll)
        self._stood = stood

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        building, pose = self._stroll.building, self._stroll.pose
        if building is None:
            return False
        try:
            x, y, z = building.place(*camera.to_world(pixel), self._workspace.view.storey.value)
        except InputError as error:
            self._workspace.warned.emit(str(error))
            return False
        self._stroll.jump(Pose((float(x), float(y), float(z)), pose.heading if pose else 0.0))
        self._stood()
        return True

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        if pose := self._stroll.own:
            towards = pixel - camera.to_screen(*pose.place[:2])
            if towards.manhattanLength() > 8:
                self._stroll.move(Pose(pose.place, math.atan2(-towards.y(), towards.x())))
