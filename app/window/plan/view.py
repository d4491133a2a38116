"""The plan widget: pan, zoom, and a cached picture of whatever stands still."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from sightwalk.app.window.jobs import compiling
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer, Tool
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.work import checkpoint

OVERSCAN = 200  # pixels drawn beyond each edge, for panning into
REDRAW_MILLISECONDS = 80
LEAST_SHARE = 0.7  # of its full size, to which a plan shrinks to stay clear of an inset
EMPTY = "Open a model or a maze, or drop one here."
BUSY = "Getting ready…"
COMPILING = "Compiling the analysis code…\nThis happens once. Later starts are quick."

Picture = tuple[QImage, QImage, Camera]
"""The still layers under and over the moving ones, and the camera that saw them."""


class PlanView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.camera = Camera()
        self.layers: list[Layer] = []
        self.tool = Tool()
        self._workspace = workspace
        self._subject: tuple[float, float, float, float] | None = None
        self._fitted = True
        self._clear = 0, 0
        self._picture: Picture | None = None
        self._grip: QPointF | None = None
        self._gesture = ""
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._draw_still_layers)
        self._may_compile = not workspace.preferences.contains("geometry")  # a first start
        self._watch = QTimer(self, interval=250)
        self._watch.timeout.connect(self.update)
        self._watch.start()
        self.setMouseTracking(True)
        self.setMinimumSize(320, 220)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def add(self, layer: Layer) -> None:
        self.layers = sorted([*self.layers, layer], key=lambda each: each.z)
        layer.changed.connect(self._invalidate if isinstance(layer, StillLayer) else self.update)
        self._invalidate()

    def use(self, tool: Tool) -> None:
        if tool is not self.tool:
            self.tool.leave()
        self.tool, self._gesture = tool, ""
        self.setCursor(tool.cursor)

    def frame(self, extent: tuple[float, float, float, float]) -> None:
        """Say what `fit` shows, as (x0, x1, y0, y1), and fit it if it is new."""
        if extent != self._subject:
            self._subject = extent
            self.fit()

    def keep_clear(self, right: int, bottom: int) -> None:
        """Let `fit` leave these pixels free, for what floats there."""
        before, self._clear = self._clear, (right, bottom)
        if self._fitted and self._clear != before:
            self.fit()

    def fit(self) -> None:
        if self._subject is not None:
            whole = self.camera.fitted(*self._subject)
            right, bottom = self._clear
            room = replace(whole, width=whole.width - right, height=whole.height - bottom)
            beside = room.fitted(*self._subject)
            if beside.scale >= LEAST_SHARE * whole.scale:
                whole = replace(whole, scale=beside.scale).panned(QPointF(-right / 2, -bottom / 2))
            self.look(whole)
        self._fitted = True

    def zoom(self, factor: float) -> None:
        self.look(self.camera.zoomed(factor, QPointF(self.width() / 2, self.height() / 2)))

    def look(self, camera: Camera) -> None:
        self.camera, self._fitted = camera, False
        if not self._redraw.isActive():
            self._redraw.start(REDRAW_MILLISECONDS)
        self.update()

    @property
    def is_drawn(self) -> bool:
        return not self._redraw.isActive() and not self._workspace.jobs.is_busy("plan picture")

    @property
    def notice(self) -> str:
        """What stands in for a plan that is not there yet."""
        self._may_compile |= compiling.is_set()
        if self._subject or any(job.title for job in self._workspace.jobs.active()):
            return COMPILING if self._may_compile else BUSY
        return EMPTY

    @property
    def _shown(self) -> list[Layer]:
        shown = [layer for layer in self.layers if layer.is_shown]
        return [layer for layer in shown if layer.stands_alone] or shown

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self._workspace.theme.colours
        layers = self._shown
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            if self._picture is None:
                painter.setPen(QColor(colours.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.notice)
                return
            under, over, taken_with = self._picture
            place = self.camera.rectangle(*taken_with.extent())
            for image, drawings in (
                (under, [layer.paint for layer in layers]),
                (over, [layer.annotate for layer in layers]),
            ):
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.drawImage(place, image)
                _draw(drawings, painter, self.camera)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fitted = self._fitted
        self.look(replace(self.camera, width=self.width(), height=self.height()))
        if fitted:
            self.fit()

    def event(self, event: QEvent) -> bool:
        """The tool hears a key before the shortcuts do."""
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and self.tool.key(Qt.Key(event.key())):
            event.accept()
            return True
        return super().event(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.view.pointer.set(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.look(self.camera.zoomed(1.0015 ** event.angleDelta().y(), event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        if event.button() == Qt.MouseButton.RightButton:
            self._gesture = "context"
        elif event.button() != Qt.MouseButton.LeftButton:
            self._gesture = "pan"
        else:
            self._gesture = "drag" if self.tool.press(self._grip, self.camera) else "click"

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has done the work."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture != "pan":
            self._workspace.view.pointer.set(self.camera.to_world(event.position()))
        if self._grip is None:
            self.tool.hover(event.position(), self.camera)
            return
        moved = event.position() - self._grip
        far = moved.manhattanLength() >= QApplication.startDragDistance()
        if far and self._gesture in ("click", "context"):
            self._gesture = "pan"
        if self._gesture == "drag":
            self.tool.drag(event.position(), self.camera)
        elif self._gesture == "pan":
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._grip = event.position()
            self.look(self.camera.panned(moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture, self._gesture, self._grip = self._gesture, "", None
        self.setCursor(self.tool.cursor)
        if gesture == "click":
            self.tool.click(event.position(), self.camera)
        elif gesture == "context":
            self.tool.context(event.position(), self.camera)
        elif gesture == "drag":
            self.tool.release(event.position(), self.camera)

    def _invalidate(self) -> None:
        self._redraw.start(0)

    def _draw_still_layers(self) -> None:
        stills = [(layer.z, layer.still()) for layer in self._shown]
        under = [drawing for z, drawing in stills if drawing and z < INK]
        over = [drawing for z, drawing in stills if drawing and z >= INK]
        width, height = self.width() + 2 * OVERSCAN, self.height() + 2 * OVERSCAN
        camera, ratio = replace(self.camera, width=width, height=height), self.devicePixelRatioF()

        def draw() -> Picture:
            return _image(under, camera, ratio), _image(over, camera, ratio), camera

        self._workspace.jobs.submit("plan picture", draw, self._show_picture, let_finish=True)

    def _show_picture(self, picture: Picture) -> None:
        self._picture = picture if self._subject else None
        if self._picture:
            self._watch.stop()
        self.update()


def _image(drawings: list[Drawing], camera: Camera, ratio: float) -> QImage:
    width, height = round(camera.width * ratio), round(camera.height * ratio)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    with QPainter(image) as painter:
        _draw(drawings, painter, camera)
    return image


def _draw(drawings: Sequence[Drawing], painter: QPainter, camera: Camera) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for drawing in drawings:
        checkpoint("Drawing")
        painter.save()
        drawing(painter, camera)
        painter.restore()
