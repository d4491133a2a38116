"""Markers and tags in a plan: how they are drawn, and which one the pointer is on."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.theme import Palette, pen, translucent

_SIGNPOST = (-10, -12), (6, -12), (12, -6), (6, 0), (2, 0), (2, 9), (-2, 9), (-2, 0), (-10, 0)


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


def paint_cross(painter: QPainter, centre: QPointF, arm: float, colours: Palette) -> None:
    """Where the agent gave a branch up."""
    for ink in (pen(colours.paper, arm * 0.5 + 3), pen(colours.problem, arm * 0.5)):
        painter.setPen(ink)
        for reach in (QPointF(arm, arm), QPointF(arm, -arm)):
            painter.drawLine(centre - reach, centre + reach)


def paint_end(painter: QPainter, centre: QPointF, is_goal: bool, colours: Palette) -> None:
    """The start or the goal of a journey."""
    use_font(painter, 12, bold=True)
    badge = QRectF(centre.x() - 10, centre.y() - 10, 20, 20)
    look = ("G", colours.goal) if is_goal else ("S", colours.muted)
    paint_label(painter, badge, *look, colours.paper, pen(colours.paper, 1.5))


def paint_sign(painter: QPainter, centre: QPointF, colours: Palette) -> None:
    painter.setPen(pen(colours.paper, 1.5))
    painter.setBrush(QColor(colours.series[1]))
    painter.drawPolygon([centre + QPointF(*corner) for corner in _SIGNPOST])


def tag_for(painter: QPainter, text: str) -> QRectF:
    letters = painter.fontMetrics()
    return QRectF(0, 0, letters.horizontalAdvance(text) + 14, letters.height() + 6)


def paint_tag(painter: QPainter, tag: QRectF, text: str, colours: Palette, rim: str = "") -> None:
    paper = translucent(colours.paper, 0.92)
    paint_label(painter, tag, text, paper, colours.text, pen(rim or colours.rule), 5)
