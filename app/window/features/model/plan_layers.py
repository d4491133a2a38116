"""The architect's plan: a faint floor under the maps, and walls and glass over them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import ScaleBar, paint_key
from sightwalk.app.window.plan.parts import INK, Drawing, StillLayer
from sightwalk.app.window.results.drawn_plans import DrawnPlan
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import Palette, pen
from sightwalk.app.window.workspace import BUILDING


def install(shell: Shell) -> None:
    workspace = shell.workspace
    model = workspace.shared(Models).model
    for layer in (Floor, Fittings, Walls, ScaleBar):
        shell.add_layer(layer(workspace, model.changed))
    shell.add_layer(Sealed(workspace, workspace.shared(Models).sealed.changed))

    def frame() -> None:
        if model.value is not None and workspace.document.state.maze is None:
            (x0, y0), (x1, y1) = model.value.bounds.tolist()
            shell.plan.frame((x0, x1, y0, y1))

    model.changed.connect(frame)


class _SheetLayer(StillLayer):
    """Draws a part of the storey on show, in metres."""

    only_for = BUILDING

    def still(self) -> Drawing | None:
        colours, part = self.workspace.theme.colours, self.draw
        if (sheet := self.workspace.shared(Models).sheet) is None:
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setTransform(camera.transform())
            part(painter, sheet, colours)

        return draw

    @staticmethod
    def draw(painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        raise NotImplementedError


class Floor(_SheetLayer):
    z = 0

    @staticmethod
    def draw(painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        for area in sheet.floor:
            painter.fillPath(area, QColor(colours.floor))


class Sealed(StillLayer):
    only_for = BUILDING
    z = 19

    def still(self) -> Drawing | None:
        hatch = QBrush(QColor(self.workspace.theme.colours.low), Qt.BrushStyle.BDiagPattern)
        if not (hatched := self.workspace.shared(Models).hatched):
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            for area in hatched:
                painter.fillPath(camera.transform().map(area), hatch)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if self.workspace.shared(Models).hatched:
            colours = self.workspace.theme.colours
            hatch = QBrush(QColor(colours.muted), Qt.BrushStyle.BDiagPattern)
            paint_key(painter, colours, 0, hatch, "Cannot be reached")


class Fittings(_SheetLayer):
    title = "Stairs, doors, furniture"
    z = 20

    @staticmethod
    def draw(painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        painter.setPen(pen(colours.low, 0.8))
        for batch in (*sheet.low, *sheet.treads):
            painter.drawLines(batch)
        painter.setPen(pen(colours.door, 0.8))
        for batch in sheet.doors:
            painter.drawLines(batch)


class Walls(_SheetLayer):
    title = "Walls and glass"
    z = INK

    @staticmethod
    def draw(painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        painter.setPen(pen(colours.glass))
        for batch in sheet.glass:
            painter.drawLines(batch)
        for area in sheet.walls:
            painter.fillPath(area, QColor(colours.wall))
        painter.setPen(pen(colours.wall))
        for batch in sheet.lines:
            painter.drawLines(batch)
