"""What colours the path, as a curve with the time cursor. Surprise has its band and moments."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.retraced import Retraced, surprise_for
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.layers import LAYERS, SURPRISES
from sightwalk.core.surprise.moments import BAND, WalkMoment, band_of, moments_of

MOST_POINTS = 1200


def style_axes(chart: pyqtgraph.PlotWidget, colours: Palette, left: str, bottom: str) -> None:
    chart.setBackground(colours.panel)
    for side, unit in (("left", left), ("bottom", bottom)):
        axis = chart.getAxis(side)
        axis.setPen(pen(colours.faint))
        axis.setTextPen(pen(colours.muted))
        axis.setStyle(maxTickLevel=0, tickLength=3)
        axis.enableAutoSIPrefix(False)
        axis.setLabel(unit or None, color=colours.muted)


def peaks_of(values: Array) -> Array:
    """Which values to draw: all of a short walk, and the highest of each stretch of a long one."""
    run = -(-len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % run), constant_values=-np.inf).reshape(-1, run)
    return stretches.argmax(axis=1) + run * np.arange(len(stretches))


class _Metres(pyqtgraph.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [f"{value:,g} m" for value in values]


class Curves(pyqtgraph.PlotWidget):
    """Pressing or dragging anywhere scrubs the walk."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(enableMenu=False, axisItems={"bottom": _Metres("bottom")})
        self._workspace = workspace
        self._walks, self._profiles = workspace.shared(Walks), workspace.shared(Profiles)
        self._retraced = workspace.shared(Retraced)
        self.setToolTip(f"Line: this walk. Band: {BAND[1] - BAND[0]}% of many walks like it")
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Curves along the walk")
        self.getAxis("left").setWidth(54)
        self.getPlotItem().layout.setContentsMargins(1, 7, 1, 1)  # for the top tick's number
        self.curves = {name: pyqtgraph.PlotCurveItem(antialias=True) for name in SURPRISES}
        self.profile = pyqtgraph.PlotCurveItem(antialias=True, connect="finite")
        self._now = pyqtgraph.InfiniteLine()
        self.band = pyqtgraph.PlotCurveItem(antialias=True, fillLevel="enclosed", pen=None)
        self.marks: list[pyqtgraph.TextItem] = []
        drawn = self.band, *self.curves.values(), self.profile
        for item in (*drawn, self._now):
            self.addItem(item)
        for curve in drawn:  # so that the cursor redraws none
            curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.getViewBox().sigTransformChanged.connect(self._thin_marks)
        cursor = workspace.view.cursor
        follow(lambda: self._now.setPos(cursor.value), cursor)
        follow(self._colour, workspace.theme)
        follow(self._draw, self._walks.experience, self._profiles, self._retraced, workspace.theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        route = self._walks.route.value
        if route is not None and event.buttons() & Qt.MouseButton.LeftButton:
            spot = self.mapToScene(event.position().toPoint())
            metres = self.getViewBox().mapSceneToView(spot).x()
            self._workspace.view.playing.set(False)
            self._workspace.view.cursor.set(min(max(metres, 0.0), route.length))

    def _colour(self) -> None:
        colours = self._workspace.theme.colours
        self._now.setPen(pen(colours.text))
        self.band.setBrush(translucent(colours.accent, 0.25))
        for curve in (*self.curves.values(), self.profile):
            curve.setPen(pen(colours.accent, 1.5 if curve is self.profile else 1))

    def _draw(self) -> None:
        profile, layer = self._profiles.shown, self._workspace.view.layer.value
        single, layer = self._walks.experience.value, layer if profile else surprise_for(layer)
        walk, again = profile or single, None if profile else self._retraced.shown
        style_axes(self, self._workspace.theme.colours, LAYERS[layer].unit or " ", "")
        self._now.setVisible(walk is not None)
        self.profile.setVisible(profile is not None)
        for name, curve in self.curves.items():
            curve.setVisible(walk is not None and name == layer)
            if single:
                drawn = peaks_of(single.table[name])
                curve.setData(single.walked[drawn], single.table[name][drawn])
        if profile:
            drawn = peaks_of(profile.table[layer])
            self.profile.setData(profile.walked[drawn], profile.table[layer][drawn])
        values = walk.table[layer] if walk else np.zeros(0)
        known, length = values[np.isfinite(values)], max(walk.route.length if walk else 0, 1.0)
        bottom, top = float(known.min(initial=0)), float(known.max(initial=0 if profile else 1))
        top = 1.12 * top or 1.0
        self.band.setVisible(False)
        if walk and again and (band := band_of(again, layer)):
            drawn = peaks_of(band[1])
            metres, low, high = walk.walked[drawn], band[0][drawn], band[1][drawn]
            self.band.setData(np.r_[metres, metres[::-1]], np.r_[high, low[::-1]])
            self.band.setVisible(True)
            top = 1.25 * max(top / 1.12, float(high.max()))
        self._mark(moments_of(again, layer) if again else (), layer, top / 1.25)
        self.setRange(xRange=(0, length * 1.005), yRange=(bottom * 1.12, top), padding=0)
        self._thin_marks()

    def _mark(self, moments: tuple[WalkMoment, ...], layer: str, highest: float) -> None:
        while self.marks:
            self.removeItem(self.marks.pop())
        for moment in moments:
            own = np.interp(moment.metres, *self.curves[layer].getData())  # it may top the band
            mark = pyqtgraph.TextItem(
                moment.label, self._workspace.theme.colours.text, anchor=(0.5, 0.85)
            )
            mark.setPos(moment.metres, min(max(moment.high, own), highest))
            self.addItem(mark, ignoreBounds=True)
            self.marks.append(mark)

    def _thin_marks(self) -> None:
        """Of numbers that would overlap, only the greater moment's shows."""
        taken: list[QRectF] = []
        for mark in self.marks:
            box = mark.textItem.boundingRect().adjusted(3, 5, -3, -5)
            box.moveCenter(self.getViewBox().mapViewToScene(mark.pos()))
            mark.setVisible(is_clear := not any(map(box.intersects, taken)))
            taken += [box] * is_clear
