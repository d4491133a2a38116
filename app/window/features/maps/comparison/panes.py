"""Three plans, of A, B and the change, that share one camera and one pointer."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.changed_walls import DrawnChanges
from sightwalk.app.window.plan.keys import ScaleBar
from sightwalk.app.window.plan.marks import paint_tag
from sightwalk.app.window.plan.shapes import areas, draw_lines, line_batches, paint_rim
from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import DARK, Palette, pen
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.building import Plan
from sightwalk.core.export.comparison_pixels import pictures, readings_at
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.comparison import Comparison, Level

STRIPE = 8  # pixels


@dataclass(frozen=True, eq=False)
class Drawn:
    comparison: Comparison
    layer: str
    level: Level
    camera: Camera
    images: list[QImage]


class Link(QObject):
    changed = Signal()
    stood = Signal(float, float)
    """The user wants to look from this place."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self._comparer = workspace, workspace.shared(Comparer)
        self._maps, self.scale_bar = workspace.shared(Maps), ScaleBar(workspace)
        self.size = Watched((1, 1, 1.0), self)
        """A pane's width, height and pixel ratio."""
        self.moved: Watched[Camera | None] = Watched(None, self)
        """None while the designs are fitted."""
        self.pointer: Watched[tuple[float, float] | None] = Watched(None, self)
        view, jobs = workspace.view, workspace.jobs
        sources = self._comparer.result, self._maps, self.size, self.moved, view.storey, view.layer
        follows = *sources, workspace.theme
        self.drawn = Derived(
            jobs, "comparison picture", self._inputs, _draw, follows, let_finish=True
        )
        self.readings = Derived(
            jobs,
            "comparison readings",
            self._pointed,
            readings_at,
            [self.pointer, self.drawn],
            let_finish=True,
        )
        on_change(self.changed, self.drawn, self.readings, self.pointer, self.moved)
        self._comparer.result.changed.connect(self._fit_the_next)

    def _fit_the_next(self) -> None:
        if self._comparer.result.value is None:
            self.moved.set(None)

    @property
    def camera(self) -> Camera:
        width, height, _ = self.size.value
        camera = replace(self.moved.value or Camera(), width=width, height=height)
        if self.moved.value or (comparison := self._comparer.comparison) is None:
            return camera
        (x0, y0), (x1, y1) = comparison.bounds.tolist()
        return camera.fitted(x0, x1, y0, y1, margin=6)

    def _inputs(self) -> Inputs | None:
        if (comparison := self._comparer.comparison) is None:
            return None
        view, scene = self.workspace.view, self.workspace.document.state.scene
        own = int(comparison.designs[1].building.scene is scene)
        levels = comparison.levels
        level = next((each for each in levels if each[own] == view.storey.value), levels[0])
        look = self._maps.style, self.workspace.theme.colours, self.size.value[2]
        return (
            scene,
            comparison,
            view.layer.value,
            level,
            self.camera,
            *look,
        )

    def _pointed(self) -> Inputs | None:
        drawn, spot = self.drawn.value, self.pointer.value
        return (drawn.comparison, drawn.layer, drawn.level, *spot) if drawn and spot else None


def _draw(
    subject: object,  # keeps the old picture on show until the new one is ready
    comparison: Comparison,
    layer: str,
    level: Level,
    camera: Camera,
    style: MapStyle,
    colours: Palette,
    ratio: float,
) -> Drawn:
    width, height = round(camera.width * ratio), round(camera.height * ratio)
    (left, _, bottom, _), pixel = camera.extent(), 1 / (ratio * camera.scale)
    xs, ys = left + (np.arange(width) + 0.5) * pixel, bottom + (np.arange(height) + 0.5) * pixel
    found = pictures(
        comparison, layer, level, xs, ys, style, round(STRIPE * ratio), colours is DARK
    )
    images = []
    for pixels, side in zip(found, (0, 1, int(level[1] is not None)), strict=True):
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(QColor(colours.paper))
        with QPainter(image) as painter:
            painter.drawImage(QRectF(0, 0, camera.width, camera.height), as_image(pixels))
            if (storey := level[side]) is not None:
                _walls(painter, camera, comparison.designs[side].building.plan(storey), colours)
        images.append(image)
    return Drawn(comparison, layer, level, camera, images)


def as_image(pixels: Array) -> QImage:
    """From RGBA rows that rise with y."""
    rows = np.ascontiguousarray(pixels[::-1])
    return QImage(rows.data, rows.shape[1], len(rows), QImage.Format.Format_RGBA8888).copy()


def _walls(painter: QPainter, camera: Camera, plan: Plan, colours: Palette) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    lines = line_batches(plan.lines)
    paint_rim(painter, camera.transform(), lines, pen(colours.paper))
    painter.setTransform(camera.transform())
    for area in areas(plan.walls):
        painter.fillPath(area, QColor(colours.wall))
    treads, glass = line_batches(plan.treads), line_batches(plan.glass)
    for batches, colour in ((treads, colours.low), (glass, colours.glass), (lines, colours.wall)):
        draw_lines(painter, pen(colour), batches)
    if plan.changes:
        DrawnChanges(plan.changes).paint(painter, colours)


class Pane(QWidget):
    def __init__(self, link: Link, index: int) -> None:
        super().__init__()
        self._link, self._index = link, index
        self._grip: QPointF | None = None
        self.setObjectName(f"compare {('a', 'b', 'change')[index]}")
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.CrossCursor)
        link.changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        link, camera, colours = self._link, self._link.camera, self._link.workspace.theme.colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            if (drawn := link.drawn.value) is None:
                return
            painter.drawImage(camera.rectangle(*drawn.camera.extent()), drawn.images[self._index])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._index < 2 and drawn.level[self._index] is None:
                painter.setPen(pen(colours.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No storey here")
            if self._index == 2:
                link.scale_bar.annotate(painter, camera)
            if link.pointer.value and link.readings.value:
                spot = camera.to_screen(*link.pointer.value)
                self._tag(painter, spot, link.readings.value[self._index], colours)

    def _tag(self, painter: QPainter, spot: QPointF, text: str, colours: Palette) -> None:
        for colour, width in ((colours.paper, 4), (colours.text, 1.5)):
            painter.setPen(pen(colour, width))
            painter.drawEllipse(spot, 5, 5)
        if text:
            tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 14, 22)
            tag.moveLeft(min(spot.x() + 10, self.width() - tag.width()))
            tag.moveTop(spot.y() + (10 if spot.y() < self.height() - 34 else -32))
            paint_tag(painter, tag, text, colours)

    def resizeEvent(self, event: QEvent) -> None:
        if self._index == 0:
            self._link.size.set((self.width(), self.height(), self.devicePixelRatioF()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = 1.0015 ** event.angleDelta().y()
        self._link.moved.set(self._link.camera.zoomed(factor, event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self._link.stood.emit(*self._link.camera.to_world(event.position()))
        else:
            self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._link.moved.set(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self._link.moved.set(self._link.camera.panned(event.position() - self._grip))
            self._grip = event.position()
        self._link.pointer.set(self._link.camera.to_world(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._link.pointer.set(None)
