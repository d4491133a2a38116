"""The architect's plan: a faint floor under the maps, and walls and glass over them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import ScaleBar, paint_key
from sightwalk.app.window.plan.parts import INK, Drawing, StillLayer
from sightwalk.app.window.plan.shapes import draw_lines
from sightwalk.app.window.results.drawn_plans import DrawnPlan
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import Palette, pen
from sightwalk.app.window.workspace import BUILDING


def install(shell: Shell) -> None:
    workspace = shell.workspace
    model = workspace.shared(Models).model
    for layer in (Floor, Fittings, Walls, ScaleBar):
        shell.add_layer(layer(workspace, model.changed, workspace.shared(Models).drawn))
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
        colours = self.workspace.theme.colours
        if (sheet := self.workspace.shared(Models).sheet) is None:
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setTransform(camera.transform())
            self.draw(painter, sheet, colours)

        return draw

    def draw(self, painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        raise NotImplementedError


class Floor(_SheetLayer):
    z = 0

    def draw(self, painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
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

    def draw(self, painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        draw_lines(painter, pen(colours.low, 0.8), (*sheet.low, *sheet.treads))
        draw_lines(painter, pen(colours.door, 0.8), sheet.doors)


class Walls(_SheetLayer):
    title = "Walls and glass"
    z = INK

    def draw(self, painter: QPainter, sheet: DrawnPlan, colours: Palette) -> None:
        draw_lines(painter, pen(colours.glass), sheet.glass)
        for area in sheet.walls:
            painter.fillPath(area, QColor(colours.wall))
        draw_lines(painter, pen(colours.wall), sheet.lines)
