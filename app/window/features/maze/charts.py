"""What the agent's charts share: lines against a count from 1, and their key."""

import html

import numpy as np
import pyqtgraph
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel

from sightwalk.app.window.features.walk.playback.curves import style_axes
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import Source, follow
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.rounding import round_length


class CountChart(pyqtgraph.PlotWidget):
    """`lines` holds what is drawn, by name."""

    heading = ""

    def __init__(self, workspace: Workspace, *follows: Source) -> None:
        super().__init__(enableMenu=False)
        self.workspace, self.lab = workspace, workspace.shared(Lab)
        self.lines: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self.key = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.key.setStyleSheet(f"font-size: {self.key.font().pointSizeF() * 0.9:.1f}pt")
        self.entries: list[str] = []
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumSize(100, 90)
        self.setAccessibleName(self.heading)
        self.getAxis("left").setWidth(40)
        theme = workspace.theme
        follow(lambda: style_axes(self, theme.colours, "", ""), theme)
        soon = QTimer(self, singleShot=True)  # one edit changes several results
        soon.timeout.connect(self._redraw)
        follow(lambda: soon.start(0), theme, self.lab.sketch, self.lab.batch, *follows)

    def draw(self) -> None:
        raise NotImplementedError

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """Up the side, for values up to `most`. They span the chart."""
        return [(y, f"{y}%") for y in range(0, 76 if most <= 75 else 101, 25)]

    def line(self, name: str, x: ArrayLike, y: ArrayLike, colour: str, mark: str) -> None:
        """`mark` is "—" for a line, "┄" for dashes, "●" for dots on a line, "" for a hairline."""
        x, y = self.lines[name] = np.asarray(x, float), np.asarray(y, float)
        ink = pen(colour, {"—": 2, "┄": 1.6}.get(mark, 1))
        ink.setStyle(Qt.PenStyle.DashLine if mark == "┄" else Qt.PenStyle.SolidLine)
        self.addItem(pyqtgraph.PlotCurveItem(x, y, pen=ink, antialias=True, connect="finite"))
        if mark == "●" or len(x) == 1:
            self.addItem(pyqtgraph.ScatterPlotItem(x, y, size=6, pen=None, brush=colour))

    def explain(self, mark: str, colour: str, name: str) -> None:
        text = html.escape(name if len(name) <= 52 else f"{name[:51]}…").replace(" ", "&nbsp;")
        self.entries.append(f'<span style="color: {colour}">{mark}&nbsp;{text}</span>')

    def _redraw(self) -> None:
        self.plotItem.clear()
        self.lines, self.entries = {}, []
        self.draw()
        self.key.setText("&nbsp;&nbsp; ".join(self.entries))
        last = max((x.max(initial=2) for x, _ in self.lines.values()), default=6)
        most = max((np.nanmax(y, initial=0) for _, y in self.lines.values()), default=0)
        ticks, every = self.ticks(most), max(int(round_length(last / 3.5)), 1)
        low, high = ticks[0][0], ticks[-1][0]
        self.getAxis("left").setTicks([ticks])
        self.getAxis("bottom").setTicks([[(x, str(x)) for x in range(every, int(last) + 1, every)]])
        up = low - 0.04 * (high - low), high + 0.09 * (high - low)
        self.setRange(xRange=(0.8, last + 0.2), yRange=up, padding=0)
