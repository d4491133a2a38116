"""A widget that shows a pose in a building, and walks it with the keys."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QElapsedTimer, QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.features.views.first_person.key_motion import KEYS, Legs
from sightwalk.app.window.theme import LIGHT, translucent
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import Building
from sightwalk.core.building.floors.outdoors import Site
from sightwalk.core.views import Mark, Pose, field_of_view, renderer_of, step

FRAME_SECONDS = 0.018
"""What a moving picture may cost. Its resolution follows."""
REST_MILLISECONDS = 140
FEWEST_PIXELS, MOST_PIXELS = 60_000, 4_000_000
STEEPEST = math.radians(75)
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class EyeView(QWidget):
    moved = Signal()
    """The user has walked or turned: see `pose`. `show_pose` does not emit it."""
    scrolled = Signal(float)
    """Notches of the wheel, forwards."""

    def __init__(self, workspace: Workspace, sunlit: bool = True) -> None:
        super().__init__()
        self._sunlit = sunlit
        self.building: Building | None = None
        self.pose = Pose((0.0, 0.0, 0.0))
        self.marks: tuple[Mark, ...] = ()
        self.picture: QImage | None = None
        self.caption, self.placeholder = "", "Getting ready…"
        self._workspace, self._slot = workspace, f"eye {id(self)}"
        self._pixels = 300_000.0
        self._legs = Legs()
        self._lag = 0.0
        """How far the eye is above its height over the feet, which smooths the treads of stairs."""
        self._site: Site | None = None
        """Where steps lead: from the first one the building's own floor, and soon all outside."""
        self._grip: QPointF | None = None
        self._clock = QElapsedTimer()
        self._frames = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._walk)
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(lambda: self._draw(sharp=True))
        self.setMinimumSize(160, 100)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_pose(self, building: Building | None, pose: Pose, marks: Sequence[Mark] = ()) -> None:
        if (building, pose, tuple(marks)) == (self.building, self.pose, self.marks):
            return
        if building is not self.building:
            self._site = None
        self.building, self.pose, self.marks = building, pose, tuple(marks)
        if building is None:
            self._workspace.jobs.cancel(self._slot)
            self.picture = None
            self.update()
        self._draw()

    def set_caption(self, text: str) -> None:
        """One line over the foot of the picture."""
        if text != self.caption:
            self.caption = text
            self.update()

    @property
    def field(self) -> float:
        return field_of_view((self.width(), self.height()))

    @property
    def is_drawn(self) -> bool:
        """Whether the visitor is at rest and the picture sharp."""
        waiting = self._rest.isActive() or self._frames.isActive()
        return not waiting and not self._workspace.jobs.is_busy(self._slot)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self._workspace.theme.colours
        with QPainter(self) as painter:
            if self.picture is None:
                painter.fillRect(self.rect(), QColor(colours.paper))
                painter.setPen(QColor(colours.muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.placeholder)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self.rect(), self.picture)
            if self.caption:
                self._paint_caption(painter)

    def event(self, event: QEvent) -> bool:
        # The walking keys are also the shortcuts of tools.
        if event.type() == QEvent.Type.ShortcutOverride and _walks(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._legs.hurry = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not _walks(event):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._legs.press(event.key())
            if not self._frames.isActive():
                self._clock.start()
                self._frames.start()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Shift:
            self._legs.hurry = False
        if not event.isAutoRepeat():
            self._legs.release(event.key())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._legs = Legs()  # the keys' release will go elsewhere

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        turn = (event.position() - self._grip) * (1.5 * self.field / self.width())
        self._grip = event.position()
        pitch = min(max(self.pose.pitch + turn.y(), -STEEPEST), STEEPEST)
        self._move(Pose(self.pose.place, self.pose.heading + turn.x(), pitch))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scrolled.emit(event.angleDelta().y() / 120)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _move(self, pose: Pose) -> None:
        if self.building is not None:
            self.pose = pose
            self._draw()
            self.moved.emit()

    def _walk(self) -> None:
        seconds = min(self._clock.restart() / 1000, 0.1)
        if self.building is None or not self.isVisible():
            self._legs, self._lag = Legs(), 0.0
        if self.building is None or (self._legs.is_still and abs(self._lag) < 0.003):
            self._lag = 0.0
            self._frames.stop()
            return
        # Until there is a picture, a step might have to compile its kernel on this thread.
        if self.picture is not None:
            before = self.pose.place
            heading, dx, dy = self._legs.advance(self.pose.heading, seconds)
            place = step(self.building, before, dx, dy, self._site) if dx or dy else before
            if (dx or dy) and self._site is None:
                self._seek_site(self.building)
            self._lag = (self._lag + before[2] - place[2]) * math.exp(-9 * seconds)
            self._move(Pose(place, heading, self.pose.pitch))

    def _seek_site(self, building: Building) -> None:
        def keep(site: Site) -> None:
            if building is self.building:
                self._site = site

        self._site = Site(building.surface, building.layout.walkable)
        self._workspace.jobs.submit(f"{self._slot} site", lambda: building.site, keep)

    def _draw(self, sharp: bool = False) -> None:
        building, marks, ((x, y, z), heading, pitch) = self.building, self.marks, self.pose
        if building is None or not self.isVisible():
            return
        if not sharp:
            self._rest.start()
        screen = self.size() * self.devicePixelRatioF()
        full, place = screen.width() * screen.height(), (x, y, z + self._lag)
        # Drawing more pixels than the screen has smooths the lines.
        pixels = min(4 * full, MOST_PIXELS if sharp else self._pixels)
        size, is_first = screen * math.sqrt(pixels / full), self.picture is None

        def draw() -> tuple[QImage, float]:
            renderer, shape = renderer_of(building), (size.width(), size.height())
            if is_first:
                step(building, place, 0.0, 0.0)
            began = time.perf_counter()
            rgba = renderer.first_person(place, heading, pitch, shape, marks, self._sunlit)
            image = QImage(rgba.data, *shape, QImage.Format.Format_RGBX8888)
            image = image.convertToFormat(QImage.Format.Format_RGB32)
            if pixels > full:
                image = image.scaled(screen, mode=Qt.TransformationMode.SmoothTransformation)
            return image, time.perf_counter() - began

        def show(drawn: tuple[QImage, float]) -> None:
            self.picture, seconds = drawn
            if not sharp:
                change = min(max(FRAME_SECONDS / seconds, 0.5), 1.5) ** 0.5
                self._pixels = max(pixels * change, FEWEST_PIXELS)
            self.update()

        self._workspace.jobs.submit(self._slot, draw, show, let_finish=True)

    def _paint_caption(self, painter: QPainter) -> None:
        metrics = painter.fontMetrics()
        text = metrics.elidedText(self.caption, Qt.TextElideMode.ElideRight, self.width() - 40)
        pill = QRectF(0, 0, metrics.horizontalAdvance(text) + 24, metrics.height() + 8)
        pill.moveCenter(QPointF(self.width() / 2, self.height() - pill.height() / 2 - 10))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(translucent(LIGHT.text, 0.66))
        painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
        painter.setPen(QColor(LIGHT.paper))
        painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)


def _walks(event: QEvent) -> bool:
    return (
        isinstance(event, QKeyEvent) and event.key() in KEYS and not event.modifiers() & _COMMANDS
    )
