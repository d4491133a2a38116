"""What makes a plan readable: its scale bar and its colour bars."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Layer
from sightwalk.app.window.theme import Palette, pen, ramp, translucent

MARGIN = 14
BAR_WIDTH = 150
KEY_HEIGHT = 56


class ScaleBar(Layer):
    z = 100

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours = self.workspace.theme.colours
        metres = round_length(96 / camera.scale)
        bar = QRectF(MARGIN, camera.height - MARGIN - 4, metres * camera.scale, 4)
        _backdrop(painter, colours, bar.adjusted(-6, -22, 6, 6))
        painter.setPen(pen(colours.muted))
        painter.drawText(bar.topLeft() - QPointF(0, 6), f"{metres:g} m")
        painter.drawRect(bar)
        painter.fillRect(bar.adjusted(0, 0, -bar.width() / 2, 0), QColor(colours.muted))


def round_length(most: float) -> float:
    """The greatest 1, 2 or 5 times a power of ten that is no more than `most`."""
    power = 10.0 ** math.floor(math.log10(most))
    return max((step * power for step in (2, 5) if step * power <= most), default=power)


def paint_colour_bar(
    painter: QPainter,
    camera: Camera,
    colours: Palette,
    row: int,
    title: str,
    span: tuple[float, float],
    unit: str,
    sideways: bool = False,
) -> None:
    """Draw a key to the ramp at the bottom right, `row` keys above or left of the first."""
    up, left = (0, row) if sideways else (row, 0)
    bottom = camera.height - MARGIN - up * (KEY_HEIGHT + 6)
    right = camera.width - MARGIN - left * (BAR_WIDTH + 22)
    bar = QRectF(right - BAR_WIDTH, bottom - 24, BAR_WIDTH, 8)
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    painter.setFont(font)
    _backdrop(painter, colours, bar.adjusted(-6, -23, 6, 22))
    gradient = QLinearGradient(bar.topLeft(), bar.topRight())
    for index, colour in enumerate(ramp()):
        gradient.setColorAt(index / (len(ramp()) - 1), colour)
    painter.fillRect(bar, gradient)
    painter.setPen(pen(colours.text))
    painter.drawText(bar.topLeft() - QPointF(0, 6), title)
    painter.setPen(pen(colours.muted))
    below = QRectF(bar.left(), bar.bottom() + 2, bar.width(), 18)
    painter.drawText(below, Qt.AlignmentFlag.AlignLeft, f"{span[0]:.2g}")
    painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, unit)
    painter.drawText(below, Qt.AlignmentFlag.AlignRight, f"{span[1]:.3g}")


def paint_key(painter: QPainter, colours: Palette, row: int, brush: QBrush, text: str) -> None:
    """Say what a fill means, at the top left."""
    swatch = QRectF(MARGIN, MARGIN + 24 * row, 20, 14)
    width = painter.fontMetrics().horizontalAdvance(text)
    _backdrop(painter, colours, swatch.adjusted(-6, -5, width + 14, 5))
    painter.fillRect(swatch, brush)
    painter.setPen(pen(colours.faint))
    painter.drawRect(swatch)
    painter.setPen(pen(colours.muted))
    painter.drawText(swatch.adjusted(28, -4, width + 14, 4), Qt.AlignmentFlag.AlignVCenter, text)


def _backdrop(painter: QPainter, colours: Palette, place: QRectF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colours.paper, 0.88))
    painter.drawRoundedRect(place, 5, 5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
