"""The key to a layer's colours, which maps, walks and the 3D view share."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import MARGIN, paint_backdrop
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import pen
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.layers import LAYERS, figure
from sightwalk.core.study.looks import SHADES, Span, ramp_of

KEY_WIDTH, KEY_HEIGHT = 150, 56


def paint_colour_key(
    painter: QPainter,
    camera: Camera,
    workspace: Workspace,
    place: int,
    caption: str,
    layer: str,
    span: Span,
) -> None:
    """A key to a layer's colours at the bottom right, `place` keys away from the corner."""
    colours, title = workspace.theme.colours, f"{caption}: {LAYERS[layer].label}"
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.92)
    painter.setFont(font)
    width = max(KEY_WIDTH, painter.fontMetrics().horizontalAdvance(title))
    bottom = camera.height - MARGIN
    bar = QRectF(camera.width - MARGIN - place * (KEY_WIDTH + 22) - width, bottom - 24, width, 8)
    paint_backdrop(painter, colours, bar.adjusted(-6, -23, 6, 22))
    ramp = ramp_of(workspace.shared(Maps).style, layer)
    painter.drawImage(bar, QImage(ramp.data, SHADES, 1, QImage.Format.Format_RGBA8888))
    painter.setPen(pen(colours.text))
    painter.drawText(bar.topLeft() - QPointF(0, 6), title)
    painter.setPen(pen(colours.muted))
    below = QRectF(bar.left(), bar.bottom() + 2, bar.width(), 18)
    painter.drawText(below, Qt.AlignmentFlag.AlignLeft, figure(span[0]))
    painter.drawText(below, Qt.AlignmentFlag.AlignHCenter, LAYERS[layer].unit)
    painter.drawText(below, Qt.AlignmentFlag.AlignRight, figure(span[1]))
