"""Edits in the plan, drawn from the document so that they show before the building is rebuilt."""

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from sightwalk.app.window.features.model.what_if.tools import Bench
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.plan.shapes import areas
from sightwalk.app.window.plan.view import PlanView
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building.edits import GLASS, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import outline_of_edit


class EditMarks(Layer):
    """New walls in a colour of their own, and a dashed line round what has gone."""

    only_for = BUILDING
    z = INK + 1

    def __init__(self, bench: Bench, view: PlanView) -> None:
        workspace = bench.workspace
        super().__init__(workspace, workspace.document, bench.models.model)
        self._bench, self._view = bench, view
        self._shapes: list[tuple[Edit, list[QPainterPath]]] | None = None
        self._pictured = Edits()
        self.changed.connect(self._outdate)

    def _outdate(self) -> None:
        self._shapes = None

    def _shape(self) -> list[tuple[Edit, list[QPainterPath]]]:
        steps = Edits(tuple(self._bench.here().values())).mitred()
        shapes, cleared = [], shapely.Polygon()
        for step in reversed(steps):
            outline = outline_of_edit(step)
            if step.clears:
                cleared = cleared.union(outline)
            if not (left := outline if step.clears else outline.difference(cleared)).is_empty:
                shapes.append((step, areas(left)))
        return shapes[::-1]

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, building = self.workspace.theme.colours, self._bench.models.building
        if building and self._view.is_drawn:
            self._pictured = building.edits
        if self._shapes is None:
            self._shapes = self._shape()
        painter.setTransform(camera.transform())
        for step, paths in self._shapes:
            ink = pen(colours.other, 4 if step.kind == GLASS else 1.2)
            if not step.clears:
                fill = QColor(colours.other)
            else:
                ink.setStyle(Qt.PenStyle.DashLine)
                fill = translucent(colours.floor, float(step not in self._pictured.steps))
            painter.setPen(ink)
            painter.setBrush(fill)
            for path in paths:
                painter.drawPath(path)
                if step.kind == GLASS:
                    painter.strokePath(path, pen(colours.paper, 2))
                    painter.fillPath(path, QColor(colours.glass))


class Proposal(Layer):
    """What the tool would do, and the edit that is picked in the list."""

    only_for = BUILDING
    z = INK + 30

    def __init__(self, bench: Bench) -> None:
        workspace = bench.workspace
        super().__init__(workspace, bench.preview, bench.chosen)
        self._bench = bench

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        bench, colours = self._bench, self.workspace.theme.colours
        if bench.chosen.value >= 0 and (chosen := bench.here().get(bench.chosen.value)):
            _outline(painter, camera, chosen, colours.accent, 0.0)
        preview = bench.preview.value
        if preview.edit:
            colour = colours.problem if preview.goes else colours.accent
            _outline(painter, camera, preview.edit, colour, 0.55)
            if preview.text:
                middle = np.mean([preview.edit.start, preview.edit.end], axis=0)
                self._tag(painter, camera.to_screen(*middle) + QPointF(14, -28), preview.text)
        if preview.spot:
            painter.setPen(pen(colours.accent, 1.5))
            painter.setBrush(QColor(colours.accent if preview.on_wall else colours.paper))
            painter.drawEllipse(camera.to_screen(*preview.spot), 4, 4)

    def _tag(self, painter: QPainter, corner: QPointF, text: str) -> None:
        colours, metrics = self.workspace.theme.colours, painter.fontMetrics()
        box = QRectF(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 4)
        box.moveTo(corner)
        paint_label(painter, box, text, colours.accent, colours.on_accent, Qt.PenStyle.NoPen)


def _outline(painter: QPainter, camera: Camera, edit: Edit, colour: str, opacity: float) -> None:
    painter.setPen(pen(colour, 2))
    painter.setBrush(translucent(colour, opacity))
    for path in areas(outline_of_edit(edit)):
        painter.drawPath(camera.transform().map(path))
