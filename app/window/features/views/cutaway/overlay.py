"""What is drawn over a frame, so that playback renders nothing: the visitor, marks and the key."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPolygonF

from sightwalk.app.window.features.views.cutaway.frames import CutawayPicture, draw_frame
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.colour_key import paint_colour_key
from sightwalk.app.window.plan.marks import paint_cross, paint_end, paint_sign
from sightwalk.app.window.results.routes import AgentRoute
from sightwalk.app.window.theme import pen
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.export import check_output
from sightwalk.core.export.provenance import provenance
from sightwalk.core.files import atomic_write

SAVED_SIDE = 2400
"""Pixels along a saved picture's longer side."""


def paint_overlay(painter: QPainter, frame: CutawayPicture, workspace: Workspace) -> None:
    wish, colours = frame.wish, frame.wish.colours
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if isinstance(wish.route, AgentRoute):
        _paint_attempt(painter, frame, wish.route, workspace.view.cursor.value)
    if wish.route and (feet := frame.point_of(wish.route.at(workspace.view.cursor.value))):
        body = [feet + QPointF(*corner) for corner in ((0, 0), (-6, -15), (6, -15))]
        painter.setPen(pen(colours.paper, 1.6))
        painter.setBrush(QColor(colours.accent))
        painter.drawPolygon(QPolygonF(body))
        painter.drawEllipse(feet - QPointF(0, 20), 5.5, 5.5)
    if key := wish.colouring:
        camera, caption = Camera(0, 0, 1, *wish.size), "Out of date" if key.is_outdated else "Map"
        paint_colour_key(painter, camera, workspace, 0, caption, key.layer, key.span)


def _paint_attempt(
    painter: QPainter, frame: CutawayPicture, route: AgentRoute, metres: float
) -> None:
    colours, (_, wrong) = frame.wish.colours, route.trail.marks(route.step_at(metres))

    def seen(places: Array) -> Iterator[QPointF]:
        return filter(None, (frame.point_of((x, y, z)) for x, y, z in places.tolist()))

    for point in seen(route.points[wrong]):
        paint_cross(painter, point, 3.5, colours)
    for point in seen(route.practice.signs):
        paint_sign(painter, point, colours)
    for is_goal, places in ((False, route.points[:1]), (True, route.practice.goals)):
        for point in seen(places):
            paint_end(painter, point, is_goal, colours)


def picture_writer(frame: CutawayPicture, workspace: Workspace) -> Callable[[str], None]:
    """A function for a job, which saves the view as it is now to a PNG file."""
    scale = SAVED_SIDE / max(frame.wish.size)
    overlay = QImage(QSize(*frame.wish.size) * scale, QImage.Format.Format_ARGB32_Premultiplied)
    overlay.fill(Qt.GlobalColor.transparent)
    with QPainter(overlay) as painter:
        painter.scale(scale, scale)
        paint_overlay(painter, frame, workspace)
        painter.setPen(QColor(frame.wish.colours.problem))
        top = QRectF(0, 10, frame.wish.size[0] - 12, 40)
        painter.drawText(top, Qt.AlignmentFlag.AlignRight, frame.wish.building.caution)

    def write(path: str | Path) -> None:
        check_output(path, [".png"])
        image, data = draw_frame(frame.wish, 1.5 * scale, scale).image, QBuffer()
        with QPainter(image) as painter:
            painter.drawImage(0, 0, overlay)
        image.setText("Description", json.dumps(provenance()))
        QImageWriter(data, b"png").write(image)
        with atomic_write(path) as stream:
            stream.write(data.data().data())

    return write
