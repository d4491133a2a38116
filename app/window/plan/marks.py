"""Markers and tags in a plan: how they are drawn, and which one the pointer is on."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.theme import Palette, pen, translucent


def marker_at(
    pixel: QPointF, camera: Camera, places: Mapping[int, Sequence[float]], reach: float
) -> int | None:
    """The key of the nearest place within `reach` pixels. Of equals, the last: it lies on top."""
    gaps = {n: QLineF(pixel, camera.to_screen(*at[:2])).length() for n, at in places.items()}
    return min((n for n in reversed(gaps) if gaps[n] <= reach), key=gaps.__getitem__, default=None)


def use_font(painter: QPainter, pixels: int, bold: bool = False) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    painter.setFont(font)


def paint_label(
    painter: QPainter,
    box: QRectF,
    text: str,
    fill: str | QColor,
    ink: str,
    rim: QPen | Qt.PenStyle | None = None,
    rounding: float = 4,
) -> None:
    """Text on a rounded box, whose rim is in the text's `ink` unless it is given."""
    painter.setBrush(QColor(fill))
    painter.setPen(pen(ink) if rim is None else rim)
    painter.drawRoundedRect(box, rounding, rounding)
    painter.setPen(pen(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def tag_for(painter: QPainter, text: str) -> QRectF:
    letters = painter.fontMetrics()
    return QRectF(0, 0, letters.horizontalAdvance(text) + 14, letters.height() + 6)


def paint_tag(painter: QPainter, tag: QRectF, text: str, colours: Palette, rim: str = "") -> None:
    paper = translucent(colours.paper, 0.92)
    paint_label(painter, tag, text, paper, colours.text, pen(rim or colours.rule), 5)
