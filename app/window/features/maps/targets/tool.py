"""Targets in the plan: the tool that marks them, and their marks."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from sightwalk.app.window.features.maps.targets.board import TargetBoard
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_tag, tag_for, use_font
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.theme import LIGHT, pen
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building import Building
from sightwalk.core.building.edits import Spot
from sightwalk.core.building.edits.edit_shapes import snapped
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.targets import Target, part_at

REACH = 8  # pixels
POINT_HEIGHT, WALL_HEIGHTS = 1.5, (1.0, 2.0)
MAGENTA = "#d6249f"  # it lies on the map, whose colours follow no theme


class TargetTool(Tool):
    hint = "Click a point or a part, or drag along a wall. A right click removes a target."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, board: TargetBoard) -> None:
        self._board = board

    def click(self, pixel: QPointF, camera: Camera) -> None:
        (x, y), reach = camera.to_world(pixel), REACH / camera.scale

        def point(building: Building, storey: int) -> Target:
            floor = float(building.stand(np.array([x, y]), storey)[0, 2])
            return Target("", ((x, y, floor + POINT_HEIGHT),))

        def part(building: Building, storey: int) -> Target:
            if not (found := part_at(building, x, y, storey, reach / 2)):
                raise InputError(
                    "No separate part is there. Click a desk or a sign, or mark a wall."
                )
            return found

        self._mark(part if self._board.kind.value == "part" else point)

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        if is_wall := self._board.kind.value == "wall":
            self._board.stretch.set((self._on_wall(pixel, camera),) * 2)
        return is_wall

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        if ends := self._board.stretch.value:
            self._board.stretch.set((ends[0], self._on_wall(pixel, camera)))

    def release(self, pixel: QPointF, camera: Camera) -> None:
        self.drag(pixel, camera)
        ends = self._board.stretch.value
        self.leave()

        def wall(building: Building, storey: int) -> Target:
            if math.dist(*ends) * camera.scale < REACH:
                raise InputError("Drag along the wall, from one end of the stretch to the other.")
            floor = float(building.stand(np.mean(ends, axis=0), storey)[0, 2])
            corners = zip(ends, WALL_HEIGHTS, strict=True)
            return Target("", tuple((x, y, floor + up) for (x, y), up in corners))

        if ends:
            self._mark(wall)

    def context(self, pixel: QPointF, camera: Camera) -> None:
        spot = shapely.Point(camera.to_world(pixel))
        gaps = {each.name: each.shape.distance(spot) for each in self._board.here()}
        if gaps and gaps[name := min(gaps, key=gaps.__getitem__)] * camera.scale <= REACH:
            self._board.remove(name)

    def key(self, key: Qt.Key) -> bool:
        if cancels := key == Qt.Key.Key_Escape and bool(self._board.stretch.value):
            self.leave()
        return cancels

    def leave(self) -> None:
        self._board.stretch.set(())

    def _on_wall(self, pixel: QPointF, camera: Camera) -> Spot:
        spot, building = camera.to_world(pixel), self._board.models.building
        if building is None or self._board.models.sheet is None:
            return spot
        plan = building.plan(self._board.workspace.view.storey.value)
        walls = np.concatenate([plan.lines, plan.glass])
        return snapped(spot, REACH / camera.scale, walls, np.empty((0, 2)))[0]

    def _mark(self, find: Callable[[Building, int], Target]) -> None:
        board, workspace = self._board, self._board.workspace
        building, storey = board.models.building, workspace.view.storey.value

        def keep(target: Target) -> None:
            if board.models.building is building:
                board.add(target)

        if building is not None:
            workspace.jobs.submit("target", lambda: find(building, storey), keep)


class TargetMarks(Layer):
    z = INK + 16
    only_for = BUILDING

    def __init__(self, board: TargetBoard) -> None:
        self._board = board
        super().__init__(board.workspace, board.marks, board.chosen, board.stretch)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if ends := self._board.stretch.value:
            _paint_shape(painter, camera, shapely.LineString(ends))
        for name, _, shape in self._board.here():
            parts = shapely.get_parts(shape)
            for part in parts:
                _paint_shape(painter, camera, part)
            use_font(painter, 11, bold=name == self._board.chosen.value)
            text = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 160)
            tag, (left, _, right, top) = tag_for(painter, text), parts[0].bounds
            tag.moveCenter(camera.to_screen((left + right) / 2, top) - QPointF(0, 22))
            paint_tag(painter, tag, text, self.workspace.theme.colours, MAGENTA)


def _paint_shape(painter: QPainter, camera: Camera, shape: shapely.Geometry) -> None:
    line = getattr(shape, "exterior", shape)
    corners = [camera.to_screen(x, y) for x, y in shapely.get_coordinates(line).tolist()]
    if len(corners) == 1:
        painter.setPen(pen(LIGHT.paper, 2))
        painter.setBrush(QColor(MAGENTA))
        for radius in (8.5, 3):
            painter.drawEllipse(corners[0], radius, radius)
        return
    for colour, width in ((LIGHT.paper, 6.5), (MAGENTA, 3.5)):
        painter.setPen(pen(colour, width))
        painter.drawPolyline(QPolygonF(corners))
