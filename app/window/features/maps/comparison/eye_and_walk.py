"""Both designs from one place, above the walk's two curves."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from sightwalk.app.window.features.maps.comparison.panes import as_image
from sightwalk.app.window.features.walk.playback.curves import style_axes
from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.results.paired_views import PairedViews
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import follow, label, on_change
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.surprise.comparison import walk_words

HINT = "Drag a view to look round. Drag along the curves to follow the walk."


def eye_and_walk(workspace: Workspace) -> QWidget:
    comparer, paired = workspace.shared(Comparer), workspace.shared(PairedViews)
    page, chart, notice = QWidget(), _TwoCurves(workspace), label(role="muted", wrap=True)
    notice.setObjectName("compare walk notice")
    headings = [label(role="heading") for _ in "ab"]
    facts = [label(role="muted", wrap=True) for _ in "ab"]
    grid = QGridLayout(page)
    grid.setContentsMargins(12, 8, 12, 0)
    for side in (0, 1):
        for line, part in enumerate((headings[side], _PairedView(paired, side), facts[side])):
            part.setMinimumWidth(1)
            grid.addWidget(part, line, side)
        grid.setColumnStretch(side, 1)
    grid.addWidget(chart, 3, 0, 1, 2)
    grid.addWidget(notice, 4, 0, 1, 2)
    grid.setRowStretch(1, 3)
    page.setStatusTip(HINT)

    def show() -> None:
        comparison, walks, walked = comparer.comparison, paired.walks, paired.walked.value
        for side, stroke in enumerate(("Dashed", "Solid")):
            headings[side].setText(comparison.headings[side] if comparison else "")
            facts[side].setText(f"{stroke}: {walk_words(walks, 'ab'[side])}" if walks else "")
        notice.setText(walked.problem if walked else "")
        notice.setVisible(not walks)
        chart.setVisible(bool(walks))
        grid.setRowStretch(3, 2 * bool(walks))

    follow(show, comparer.result, paired.walked)
    return page


class _PairedView(QWidget):
    def __init__(self, paired: PairedViews, side: int) -> None:
        super().__init__()
        self._paired, self._side, self._grip = paired, side, QPointF()
        self.setObjectName(f"eye {'ab'[side]}")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        on_change(self.update, paired.views)

    def paintEvent(self, event: QPaintEvent) -> None:
        if views := self._paired.views.value:
            with QPainter(self) as painter:
                painter.drawImage(self.rect(), as_image(views[self._side][::-1]))

    def resizeEvent(self, event: QEvent) -> None:
        if self._side == 0:
            size = self.size() * self.devicePixelRatioF()
            self._paired.size.set((max(size.width(), 16), max(size.height(), 9)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        turn, self._grip = (event.position() - self._grip) * 1.5 / self.width(), event.position()
        if pose := self._paired.pose:
            pitch = min(max(pose.pitch + turn.y(), -1.2), 1.2)
            self._paired.chosen.set(pose._replace(heading=pose.heading + turn.x(), pitch=pitch))


class _TwoCurves(pyqtgraph.PlotWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(enableMenu=False)
        self._workspace, self._paired = workspace, workspace.shared(PairedViews)
        self.setObjectName("compare curves")
        self.setMinimumHeight(80)
        self.setAntialiasing(True)
        self.hideButtons()
        self._curves = [self.plot(antialias=True) for _ in "ab"]
        self._cursor = self.addLine(x=0)
        follow(self._draw, self._paired.walked, workspace.theme)
        follow(self._mark, self._paired.walked, self._paired.chosen)

    def sizeHint(self) -> object:
        return self.minimumSize()

    def _draw(self) -> None:
        colours, walks = self._workspace.theme.colours, self._paired.walks
        style_axes(self, colours, "Surprise, nats", "Metres walked")
        self.setBackground(colours.paper)
        self._cursor.setPen(pen(colours.accent))
        inks = pen(colours.muted, 1.5), pen(colours.imb, 1.5)
        inks[0].setStyle(Qt.PenStyle.DashLine)
        for curve, side, ink in zip(self._curves, "ab", inks, strict=True):
            if walks:
                rows = walks["design"] == side
                curve.setData(walks["metres"][rows], walks["surprise"][rows], pen=ink)

    def _mark(self) -> None:
        """The step of B from which the views are taken, if they are from one."""
        walks, pose, at = self._paired.walks, self._paired.chosen.value, []
        if walks and pose:
            is_here = [walks[axis] == value for axis, value in zip("xyz", pose.place, strict=True)]
            at = walks["metres"][np.all([*is_here, walks["design"] == "b"], axis=0)].tolist()
        self._cursor.setVisible(bool(at))
        self._cursor.setValue(at[0] if at else 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            spot = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
            self._paired.follow_walk(spot.x())

    mousePressEvent = mouseMoveEvent

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()
