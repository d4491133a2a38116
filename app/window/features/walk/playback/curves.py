"""The chosen layer along the walk, or else IMB and AMB surprise, with the time cursor."""

import numpy as np
import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.layers import LAYERS

CURVES = ("imb", "amb")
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
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Curves along the walk")
        self.getAxis("left").setWidth(54)
        self.curves = {name: pyqtgraph.PlotCurveItem(antialias=True) for name in CURVES}
        self.profile = pyqtgraph.PlotCurveItem(antialias=True, connect="finite")
        self._now = pyqtgraph.InfiniteLine()
        for item in (*self.curves.values(), self.profile, self._now):
            self.addItem(item)
        for curve in (*self.curves.values(), self.profile):  # so that the cursor redraws none
            curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        cursor = workspace.view.cursor
        follow(lambda: self._now.setPos(cursor.value), cursor)
        follow(self._colour, workspace.theme)
        follow(self._draw, self._walks.experience, self._profiles)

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
        self.profile.setPen(pen(colours.accent, 1.5))
        self._label()
        for name, curve in self.curves.items():
            curve.setPen(pen(getattr(colours, name)))
            curve.setBrush(translucent(getattr(colours, name), 0.16))
            curve.setFillLevel(0)

    def _label(self) -> None:
        layer = LAYERS[self._workspace.view.layer.value if self._profiles.shown else "surprise"]
        style_axes(self, self._workspace.theme.colours, layer.unit or " ", "")

    def _draw(self) -> None:
        profile = self._profiles.shown
        experience = None if profile else self._walks.experience.value
        self._now.setVisible(bool(profile or experience))
        self.profile.setVisible(profile is not None)
        self._label()
        bottom = 0.0
        length = top = 1.0
        for name, curve in self.curves.items():
            curve.setVisible(experience is not None)
            if experience is not None:
                drawn = peaks_of(experience.table[name])
                curve.setData(experience.walked[drawn], experience.table[name][drawn])
                length = max(length, experience.route.length)
                top = max(top, float(experience.table[name].max()))
        if profile is not None:
            values = profile.table[self._workspace.view.layer.value]
            drawn = peaks_of(values)
            self.profile.setData(profile.walked[drawn], values[drawn])
            length, known = max(length, profile.route.length), values[np.isfinite(values)]
            bottom, top = float(known.min(initial=0)), float(known.max(initial=0)) or 1.0
        self.setRange(xRange=(0, length * 1.005), yRange=(bottom * 1.12, top * 1.12), padding=0)
