"""Edits in the plan, drawn from the document so that they show before the building is rebuilt."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.features.model.what_if.tools import Bench
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.changed_walls import DrawnChanges
from sightwalk.app.window.plan.marks import paint_label
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.plan.shapes import areas
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building.edits import Edit
from sightwalk.core.building.edits.edit_shapes import outline_of_edit
from sightwalk.core.building.edits.edited_plan import wall_changes


class EditMarks(Layer):
    only_for = BUILDING
    z = INK + 1

    def __init__(self, bench: Bench) -> None:
        workspace = bench.workspace
        super().__init__(workspace, workspace.document, bench.models.model)
        self._bench = bench
        self._drawn: tuple[object, DrawnChanges] | None = None

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        model, steps = self._bench.models.model.value, list(self._bench.here().values())
        if not (steps and model and model.building and self._bench.models.sheet):
            return
        existing = model.building.original.plan(self.workspace.view.storey.value)
        if self._drawn is None or self._drawn[0] != (existing, steps):
            self._drawn = (existing, steps), DrawnChanges(wall_changes(existing, steps))
        painter.setTransform(camera.transform())
        self._drawn[1].paint(painter, self.workspace.theme.colours)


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
