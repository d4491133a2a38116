"""What makes a plan readable: its scale bar and the key to its fills."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Layer
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.core.rounding import round_length

MARGIN = 14


class ScaleBar(Layer):
    z = 100

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours = self.workspace.theme.colours
        metres = round_length(96 / camera.scale)
        bar = QRectF(MARGIN, camera.height - MARGIN - 4, metres * camera.scale, 4)
        paint_backdrop(painter, colours, bar.adjusted(-6, -22, 6, 6))
        painter.setPen(pen(colours.muted))
        painter.drawText(bar.topLeft() - QPointF(0, 6), f"{metres:g} m")
        painter.drawRect(bar)
        painter.fillRect(bar.adjusted(0, 0, -bar.width() / 2, 0), QColor(colours.muted))


def paint_key(painter: QPainter, colours: Palette, row: int, brush: QBrush, text: str) -> None:
    """Say what a fill means, at the top left."""
    swatch = QRectF(MARGIN, MARGIN + 24 * row, 20, 14)
    width = painter.fontMetrics().horizontalAdvance(text)
    paint_backdrop(painter, colours, swatch.adjusted(-6, -5, width + 14, 5))
    painter.fillRect(swatch, brush)
    painter.setPen(pen(colours.faint))
    painter.drawRect(swatch)
    painter.setPen(pen(colours.muted))
    painter.drawText(swatch.adjusted(28, -4, width + 14, 4), Qt.AlignmentFlag.AlignVCenter, text)


def paint_backdrop(painter: QPainter, colours: Palette, place: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colours.paper, 0.88))
    painter.drawRoundedRect(place, 5, 5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
