"""The scatter plot. Its points are a picture that a job draws, so their number does not matter."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.evidence.results import Plot, ScatterState
from sightwalk.app.window.plan.marks import use_font
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.app.window.widgets import on_change
from sightwalk.core.building.cell_lookup import cells_at
from sightwalk.core.evidence.density import counts_of, opacity_of, radius_for
from sightwalk.core.layers import figure

Align = Qt.AlignmentFlag
REACH = 14  # pixels of the plan, from which an observed point is pointed at


def _pictures(plot: Plot, width: int, height: int, ratio: float, colours: Palette) -> list[QImage]:
    """The points as usual, and as they are inside the brush."""
    width, height = round(width * ratio), round(height * ratio)
    counts = counts_of(plot.shares, width, height, radius_for(len(plot.sample.x)) * ratio)
    alpha = (opacity_of(counts).clip(0, 1) * 255).astype(np.uint32) << 24
    images = []
    for colour in (colours.accent, colours.other):
        pixels = alpha | np.uint32(QColor(colour).rgb() & 0xFFFFFF)
        images.append(QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy())
    return images


class ScatterChart(QWidget):
    resized = Signal()

    def __init__(self, findings: ScatterState) -> None:
        super().__init__()
        self._findings, self._workspace = findings, findings.workspace
        self._pressed: QPointF | None = None
        self.notice = ""
        self.marked: int | None = None
        """The pair that the pointer is on in the plan."""
        self.plan_scale = lambda: 20.0
        self.setObjectName("scatter")
        self.setAccessibleName("Scatter plot")
        self.setToolTip("Drag a box to light up its points in the plan. Click to let them go.")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumHeight(150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        follows = [findings.plot.changed, self.resized, self._workspace.theme.changed]
        self._pictures = Derived(
            self._workspace.jobs, "scatter picture", self._inputs, _pictures, follows
        )
        on_change(self.update, self._pictures, findings.brush)
        on_change(
            self._mark, findings.plot, self._workspace.view.pointer, self._workspace.view.storey
        )

    @property
    def frame(self) -> QRectF:
        return QRectF(44, 4, max(self.width() - 46, 1), max(self.height() - 26, 1))

    def pixel(self, x: float, y: float) -> QPointF:
        """From shares of the frame."""
        frame = self.frame
        return QPointF(frame.left() + x * frame.width(), frame.bottom() - y * frame.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        self._findings.brush.set(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or self._findings.plot.value is None:
            return
        far = (event.position() - self._pressed).manhattanLength()
        if self._findings.brush.value or far >= QApplication.startDragDistance():
            frame, box = self.frame, QRectF(self._pressed, event.position()).normalized()
            xs = ((x - frame.left()) / frame.width() for x in (box.left(), box.right()))
            ys = ((frame.bottom() - y) / frame.height() for y in (box.bottom(), box.top()))
            left, right, bottom, top = (min(max(share, 0.0), 1.0) for share in (*xs, *ys))
            self._findings.brush.set((left, right, bottom, top))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._pressed = None

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, plot, frame = self._workspace.theme.colours, self._findings.plot.value, self.frame
        with QPainter(self) as painter:
            painter.fillRect(frame, QColor(colours.paper))
            painter.setPen(pen(colours.rule))
            painter.drawRect(frame)
            if plot is None:
                painter.setPen(pen(colours.muted))
                flags = Align.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(frame.adjusted(16, 0, -16, 0), flags, self.notice)
                return
            self._paint_ticks(painter, plot, colours)
            painter.setClipRect(frame)
            self._paint_points(painter, colours)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fit, (across, (low, high)) = plot.sample.correlation, plot.limits
            if np.isfinite(fit.slope):
                left, right = ((fit.intercept + fit.slope * x - low) / (high - low) for x in across)
                painter.setPen(pen(colours.text, 1.3))
                painter.drawLine(self.pixel(0, left), self.pixel(1, right))
            if self.marked is not None:
                self._paint_mark(painter, plot, self.marked, colours)

    def _paint_ticks(self, painter: QPainter, plot: Plot, colours: Palette) -> None:
        use_font(painter, 11)
        for is_up, ((low, high), ticks) in enumerate(zip(plot.limits, plot.ticks, strict=True)):
            for place, text in ticks:
                share = (place - low) / (high - low)
                ends = ((0, share), (1, share)) if is_up else ((share, 0), (share, 1))
                line = QLineF(self.pixel(*ends[0]), self.pixel(*ends[1]))
                painter.setPen(pen(translucent(colours.rule, 0.6)))
                painter.drawLine(line)
                painter.setPen(pen(colours.muted))
                if is_up:
                    box = QRectF(0, line.y1() - 8, 40, 16)
                    painter.drawText(box, Align.AlignRight | Align.AlignVCenter, text)
                else:
                    half = painter.fontMetrics().horizontalAdvance(text) / 2
                    left = min(line.x1() - half, self.width() - 2 * half)
                    painter.drawText(QPointF(left, line.y1() + 15), text)

    def _paint_points(self, painter: QPainter, colours: Palette) -> None:
        if (pictures := self._pictures.value) is None:
            return
        brush = self._findings.brush.value
        painter.save()
        painter.setOpacity(0.45 if brush else 1.0)
        painter.drawImage(self.frame, pictures[0])
        painter.setOpacity(1.0)
        if brush:
            box = QRectF(self.pixel(brush[0], brush[3]), self.pixel(brush[1], brush[2]))
            painter.fillRect(box, QColor(colours.paper))
            painter.setPen(pen(colours.other))
            painter.setBrush(translucent(colours.other, 0.08))
            painter.drawRect(box)
            painter.setClipRect(box)
            painter.drawImage(self.frame, pictures[1])
        painter.restore()

    def _paint_mark(self, painter: QPainter, plot: Plot, row: int, colours: Palette) -> None:
        centre = self.pixel(*plot.shares[:, row].tolist())
        for colour, width in ((colours.paper, 4.5), (colours.imb, 2.0)):
            painter.setPen(pen(colour, width))
            painter.drawEllipse(centre, 6, 6)
        text = f"{figure(plot.sample.x[row])},  {figure(plot.sample.y[row])}"
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 10, 18)
        box.moveTopRight(self.frame.topRight() + QPointF(-3, 3))
        painter.fillRect(box, translucent(colours.paper, 0.88))
        painter.drawText(box, Align.AlignCenter, text)

    def _inputs(self) -> Inputs | None:
        plot, size = self._findings.plot.value, self.frame.size().toSize()
        colours, ratio = self._workspace.theme.colours, self.devicePixelRatioF()
        return (plot, size.width(), size.height(), ratio, colours) if plot else None

    def _mark(self) -> None:
        plot, view = self._findings.plot.value, self._workspace.view
        spot, storey, rows = view.pointer.value, view.storey.value, np.empty(0, int)
        if plot and spot and storey < len(plot.evidence.building.storeys):
            sample, evidence = plot.sample, plot.evidence
            if sample.is_observed:
                gaps = np.hypot(*(sample.points[:, :2] - spot).T)
                rows = np.flatnonzero(
                    (sample.storeys == storey) & (gaps * self.plan_scale() < REACH)
                )
                rows = rows[np.argsort(gaps[rows])]
            else:
                cell = cells_at(evidence.building, evidence.grid, storey, *np.array(spot)[:, None])
                rows = np.flatnonzero(sample.cells == cell[0, 0])
        if (marked := int(rows[0]) if len(rows) else None) != self.marked:
            self.marked = marked
            self.update()
