"""New walls in red, and demolished ones in yellow with a dashed edge."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.plan.shapes import areas, draw_lines, line_batches
from sightwalk.app.window.theme import Palette, pen
from sightwalk.core.building.plans.plan import WallChanges


class DrawnChanges:
    def __init__(self, changes: WallChanges) -> None:
        self._new, self._glass, self._demolished = map(areas, changes[:3])
        self._lines = line_batches(changes.lines)

    def paint(self, painter: QPainter, colours: Palette) -> None:
        """The painter works in metres."""
        dashed = pen(colours.wall)
        dashed.setStyle(Qt.PenStyle.DashLine)
        for ink in (pen(colours.demolished, 3), dashed):
            draw_lines(painter, ink, self._lines)
        for paths, fill, ink in (
            (self._demolished, colours.demolished, pen(colours.demolished, 3)),
            (self._demolished, colours.demolished, dashed),
            (self._glass, colours.glass, pen(colours.new_wall, 4)),
            (self._glass, colours.glass, pen(colours.glass, 1.5)),
            (self._new, colours.new_wall, pen(colours.new_wall, 1.2)),
        ):
            painter.setPen(ink)
            painter.setBrush(QColor(fill))
            for path in paths:
                painter.drawPath(path)
