"""The widget that shows the cutaway, and turns, zooms and pans it."""

import math

from PySide6.QtCore import QElapsedTimer, QEvent, QPointF, QRect, Qt, QTimer
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.features.views.cutaway.frames import (
    Colouring,
    CutawayPicture,
    Wish,
    draw_frame,
)
from sightwalk.app.window.features.views.cutaway.overlay import paint_overlay
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.views.cutaway import Orbit

SLOT = "cutaway"
FRAME_SECONDS = 0.028
"""What a moving picture may cost. Its resolution follows."""
FEWEST_PIXELS, MOST_PIXELS = 120_000, 5_000_000
SPIN = math.radians(9)  # a second
RADIANS_A_PIXEL = 0.007
FLAT_DIP = math.radians(46)
"""With no storey overhead, a steeper look shows more floor."""
_NUDGES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class OrbitView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.orbit, self.spinning = Watched(Orbit(), self), Watched(False, self)
        self.frame: CutawayPicture | None = None
        self._workspace, self._maps = workspace, workspace.shared(Maps)
        self._models, self._route = workspace.shared(Models), workspace.shared(Walks).route
        self._asked: Wish | None = None
        self._name: str | None = None
        self._pixels = 400_000.0
        self._grip: QPointF | None = None
        self._clock = QElapsedTimer()
        self._spin = QTimer(self, interval=25)
        self._spin.timeout.connect(self._turn)
        self._rest = QTimer(self, singleShot=True, interval=160)
        self._rest.timeout.connect(lambda: self._draw(sharp=True))
        on_change(
            self._refresh, self.orbit, self._maps, self._models.model, self._route, workspace.theme
        )
        self.spinning.changed.connect(self._refresh)
        self._maps.visible.changed.connect(self._refresh)
        workspace.view.cursor.changed.connect(self.update)
        self.setMinimumSize(160, 100)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    @property
    def is_drawn(self) -> bool:
        return not self._rest.isActive() and not self._workspace.jobs.is_busy(SLOT)

    def reset(self) -> None:
        self.spinning.set(False)
        orbit, model = Orbit(spread=self.orbit.value.spread), self._models.model.value
        is_flat = model and model.building and len(model.building.elevations) == 1
        self.orbit.set(orbit._replace(dip=FLAT_DIP) if is_flat else orbit)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        """What is at `about` stays there."""
        orbit = self.orbit.value
        closer = orbit._replace(zoom=min(max(orbit.zoom * factor, 0.4), 60.0))
        if about is not None:
            offset = about - QPointF(self.width(), self.height()) / 2
            closer = self._panned(closer, offset * (1 - closer.zoom / orbit.zoom))
        self.orbit.set(closer)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Resize):
            self._refresh()
        elif event.type() == QEvent.Type.Hide:
            self._stop()
        elif event.type() == QEvent.Type.ShortcutOverride and _is_nudge(event):
            event.accept()
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self._workspace.theme.colours
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            if self.frame is None:
                painter.setPen(QColor(colours.muted))
                text = "Getting ready…" if self._asked else "Open a building to see it in 3D."
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRect(0, 0, *self.frame.wish.size), self.frame.image)
            paint_overlay(painter, self.frame, self._workspace)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        self.spinning.set(False)
        self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            shift, self._grip = event.position() - self._grip, event.position()
            self._drag(shift, event.buttons() != Qt.MouseButton.LeftButton or _is_shifted(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.2 ** (event.angleDelta().y() / 120), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_nudge(event):
            self._drag(QPointF(*_NUDGES[event.key()]) * 15, _is_shifted(event))
        elif event.text() in ("+", "=", "-"):
            self.zoom(1 / 1.4 if event.text() == "-" else 1.4)
        else:
            super().keyPressEvent(event)

    def _drag(self, shift: QPointF, pans: bool) -> None:
        orbit = self.orbit.value
        heading = orbit.heading - shift.x() * RADIANS_A_PIXEL
        dip = min(max(orbit.dip + shift.y() * RADIANS_A_PIXEL, 0.05), math.pi / 2)
        turned = orbit._replace(heading=heading, dip=dip)
        self.orbit.set(self._panned(orbit, shift) if pans else turned)

    def _panned(self, orbit: Orbit, shift: QPointF) -> Orbit:
        if self.frame is None:
            return orbit
        return self.frame.cutaway.panned(orbit, self.frame.wish.size, shift.x(), shift.y())

    def _turn(self) -> None:
        orbit, seconds = self.orbit.value, min(self._clock.restart() / 1000, 0.1)
        self.orbit.set(orbit._replace(heading=orbit.heading + SPIN * seconds))

    def _stop(self) -> None:
        self._spin.stop()
        self._rest.stop()
        self._workspace.jobs.cancel(SLOT)
        self._asked = None

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        model, maps = self._models.model.value, self._maps
        building = model.building if model else None
        if (name := building.name if building else None) != self._name:
            self._stop()
            self.frame, self._name = None, name
            self.reset()
        if building is None:
            self.update()
            return
        if not self.spinning.value:
            self._spin.stop()
        elif not self._spin.isActive():
            self._clock.start()
            self._spin.start()
        layer, route = self._workspace.view.layer.value, self._route.value
        shown = maps.shown if maps.visible.value else None
        is_outdated = not (maps.is_current or maps.is_draft)
        wish = Wish(
            building,
            self.orbit.value,
            self._workspace.theme.colours,
            Colouring(shown, maps.style, layer, maps.span(), is_outdated) if shown else None,
            route if route and route.building.scene is building.scene else None,
            (self.width(), self.height()),
        )
        if wish != self._asked:
            self._asked = wish
            self._draw()
            self.update()

    def _draw(self, sharp: bool = False) -> None:
        if (wish := self._asked) is None:
            return
        area, ratio = math.prod(wish.size), self.devicePixelRatioF()
        # Drawing more pixels than the screen has smooths the lines.
        most = min(2 * ratio, math.sqrt(MOST_PIXELS / area))
        scale = most if sharp else min(math.sqrt(self._pixels / area), ratio)
        self._rest.stop()

        def show(frame: CutawayPicture) -> None:
            self.frame = frame
            if not sharp:
                change = min(max(FRAME_SECONDS / frame.seconds, 0.5), 1.5) ** 0.5
                self._pixels = max(scale**2 * area * change, FEWEST_PIXELS)
                if wish is self._asked:
                    self._rest.start()
            self.update()

        self._workspace.jobs.submit(
            SLOT,
            lambda: draw_frame(wish, scale, ratio),
            show,
            title="" if self.frame else "Cutting the building open",
            abandoned=lambda: self.spinning.set(self.spinning.value and not self.isVisible()),
            let_finish=True,
        )


def _is_nudge(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() in _NUDGES


def _is_shifted(event: QKeyEvent | QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
