"""What the plan shows only while the Model page is in front."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.model.model_page.tools import Points
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import paint_key
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import areas, draw_lines, line_batches
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.building import ImportSettings, Role


def strokes(segments: Array, colour: QColor, pixels: float) -> Drawing:
    def draw(painter: QPainter, camera: Camera) -> None:
        painter.setTransform(camera.transform())
        draw_lines(painter, pen(colour, pixels), line_batches(segments))

    return draw


class Ignored(StillLayer):
    z = 15

    def still(self) -> Drawing | None:
        models = self.workspace.shared(Models)
        if (model := models.model.value) is None or (sheet := models.sheet) is None:
            return None
        ignored = model.reading.roles[sheet.parts] == Role.IGNORED
        colour = translucent(self.workspace.theme.colours.faint, 0.7)
        return strokes(sheet.segments[ignored], colour, 0.8)


class ChosenParts(StillLayer):
    z = INK + 1

    def __init__(self, workspace: Workspace, parts: Watched[list[int]]) -> None:
        super().__init__(workspace, parts, workspace.shared(Models).model)
        self._parts = parts

    def still(self) -> Drawing | None:
        if (sheet := self.workspace.shared(Models).sheet) is None:
            return None
        lit = np.isin(sheet.parts, self._parts.value)
        return strokes(sheet.segments[lit], QColor(self.workspace.theme.colours.other), 2.5)


class Spare(StillLayer):
    """Floor that is not mapped, and could be."""

    z = 1

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        models, storey = workspace.shared(Models), workspace.view.storey
        self.visible.set(False)

        def inputs() -> Inputs | None:
            building = models.building
            return ((building, storey.value),) if building and self.visible.value else None

        self._floor = Derived(
            workspace.jobs,
            "spare floor",
            inputs,
            lambda subject: areas(subject[0].spare_floor(subject[1])),
            [models.model, storey, self.visible],
        )
        self._floor.changed.connect(self.changed)

    def _dots(self) -> QBrush:
        return QBrush(
            translucent(self.workspace.theme.colours.goal, 0.7), Qt.BrushStyle.Dense7Pattern
        )

    def still(self) -> Drawing | None:
        floor, dots = self._floor.value or [], self._dots()

        def draw(painter: QPainter, camera: Camera) -> None:
            for area in floor:
                painter.fillPath(camera.transform().map(area), dots)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if self._floor.value:
            colours, text = self.workspace.theme.colours, "Not mapped"
            place = int(bool(self.workspace.shared(Models).hatched))
            paint_key(painter, colours, place, self._dots(), text)


class MeasureAndCrop(Layer):
    """The measured line, the crop and the limit of the map."""

    z = 90

    def __init__(
        self, workspace: Workspace, ends: Watched[Points], *dragged: Watched[Points]
    ) -> None:
        super().__init__(workspace, ends, *dragged, workspace.document)
        self._ends, self._dragged = ends, dragged

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours = self.workspace.theme.colours
        settings = self.workspace.document.state.get(ImportSettings)
        boxes = (settings.crop, colours.accent), (settings.within, colours.goal)
        for dragged, (kept, colour) in zip(self._dragged, boxes, strict=True):
            if not (corners := dragged.value or (kept and (kept[:2], kept[2:]))):
                continue
            dashes = pen(colour, 1.5)
            dashes.setStyle(Qt.PenStyle.DashLine)
            painter.setPen(dashes)
            box = QRectF(camera.to_screen(*corners[0]), camera.to_screen(*corners[1])).normalized()
            painter.drawRect(box.intersected(QRectF(-9, -9, camera.width + 18, camera.height + 18)))
        ends = [camera.to_screen(*end) for end in self._ends.value]
        painter.setPen(pen(colours.accent, 2))
        painter.setBrush(QColor(colours.paper))
        if len(ends) == 2:
            painter.drawLine(ends[0], ends[1])
            tag = QRectF(0, 0, 84, 22)
            tag.moveCenter((ends[0] + ends[1]) / 2)
            tag.translate(0, -18)
            painter.drawRoundedRect(tag, 5, 5)
            length = math.dist(*self._ends.value)
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, f"{length:.5g} m")
        for end in ends:
            painter.drawEllipse(end, 4, 4)
