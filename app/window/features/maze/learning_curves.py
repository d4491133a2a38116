"""How the agent learns: the run's attempts, the error curves, and the errors by junction."""

import html
from itertools import cycle
from typing import Any

import numpy as np
import pyqtgraph
from numpy.typing import ArrayLike
from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QLabel, QListWidget, QWidget

from sightwalk.app.window.features.walk.playback.curves import style_axes
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import column, follow, height_of, label
from sightwalk.app.window.workspace import MAZE, Watched, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.maze.experiment import SPREAD
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import MEMORY_NAMES
from sightwalk.core.rounding import round_length

MOST_ROWS = 6


def install(shell: Shell) -> None:
    workspace = shell.workspace
    errors, junctions = ErrorChart(workspace), JunctionChart(workspace)
    charts = QWidget()
    layout = QHBoxLayout(charts)
    layout.setContentsMargins(12, 10, 10, 2)
    layout.addWidget(column(label("Error by attempt", "heading"), errors.key, errors, spacing=2), 8)
    heading = label("Error by junction", "heading")
    layout.addWidget(column(heading, junctions.key, junctions, spacing=2), 5)
    dock = shell.add_dock("Learning Curves", charts, Qt.DockWidgetArea.BottomDockWidgetArea)
    attempts = shell.add_panel("left", "Attempts", AttemptList(workspace))
    shell.only_for(MAZE, dock, dock.toggleViewAction(), attempts)
    beside = [
        each for each in shell.docks if shell.dockWidgetArea(each) == shell.dockWidgetArea(dock)
    ]
    workspace.view.kind.changed.connect(
        lambda: shell.resizeDocks(beside, [410, 660], Qt.Orientation.Horizontal)
    )


class Finished(Watched[int]):
    """How many attempts lie behind the time cursor."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(0, workspace)
        walks, cursor = workspace.shared(Walks), workspace.view.cursor

        def count() -> None:
            if (route := walks.agent_route) is None:
                self.set(0)
            elif walks.route.is_current:
                self.set(route.attempt + (cursor.value >= route.length))

        follow(count, walks.route, cursor)


class AttemptList(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._run, self._attempt = workspace.shared(Lab).run, workspace.view.attempt
        self.setAccessibleName("Attempts")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(workspace.shared(Player).begin_attempt)
        follow(self._fill, self._run, self._attempt)

    def _fill(self) -> None:
        attempts = self._run.value.attempts if self._run.value else []
        texts = [
            f"{number}\u2003{each.error_percent:.0f}%, {each.steps:,} steps"
            for number, each in enumerate(attempts, 1)
        ]
        with QSignalBlocker(self):
            if texts != [self.item(index).text() for index in range(self.count())]:
                self.clear()
                self.addItems(texts)
            self.setCurrentRow(min(self._attempt.value, len(texts) - 1))
        if texts:
            self.setFixedHeight(height_of(self, MOST_ROWS))


class _PercentChart(pyqtgraph.PlotWidget):
    """Error in percent against a count from 1. `lines` holds what is drawn, by name."""

    along = ""

    def __init__(self, workspace: Workspace, *follows: Any) -> None:
        super().__init__(enableMenu=False)
        self.workspace, self.lab = workspace, workspace.shared(Lab)
        self.lines: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self.key = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.key.setStyleSheet(f"font-size: {self.key.font().pointSizeF() * 0.9:.1f}pt")
        self._entries: list[str] = []
        self.setAntialiasing(True)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setMinimumSize(150, 90)
        self.setAccessibleName(f"Error by {self.along}")
        self.getAxis("left").setWidth(46)
        theme = workspace.theme
        follow(lambda: style_axes(self, theme.colours, "", ""), theme)
        soon = QTimer(self, singleShot=True)  # one edit changes several results
        soon.timeout.connect(self._redraw)
        results = theme, self.lab.sketch, self.lab.batch, *follows
        follow(lambda: soon.start(0), *results)

    def draw(self) -> None:
        raise NotImplementedError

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
        self._entries.append(f'<span style="color: {colour}">{mark}&nbsp;{text}</span>')

    def _redraw(self) -> None:
        self.plotItem.clear()
        self.lines, self._entries = {}, []
        self.draw()
        self.key.setText("&nbsp;&nbsp; ".join(self._entries))
        last = max((x.max(initial=2) for x, _ in self.lines.values()), default=6)
        most = max((np.nanmax(y, initial=0) for _, y in self.lines.values()), default=0)
        top, every = 75 if most <= 75 else 100, max(int(round_length(last / 3.5)), 1)
        self.getAxis("left").setTicks([[(y, f"{y}%") for y in range(0, top + 1, 25)]])
        self.getAxis("bottom").setTicks([[(x, str(x)) for x in range(every, int(last) + 1, every)]])
        self.setRange(xRange=(0.8, last + 0.2), yRange=(-top * 0.04, top * 1.09), padding=0)


def _title(group: str, people: People) -> str:
    return "People" if group == "all" else people.name[:1].upper() + people.name[1:]


class ErrorChart(_PercentChart):
    along = "attempt"

    def __init__(self, workspace: Workspace) -> None:
        lab, self._finished = workspace.shared(Lab), workspace.shared(Finished)
        super().__init__(workspace, lab.run, lab.fits, self._finished, workspace.document)

    def draw(self) -> None:
        colours = self.workspace.theme.colours
        if batch := self.lab.best_batch:
            curve = batch.curve()
            x, mean, sd = curve["attempt"], curve["error_percent"], np.nan_to_num(curve["sd"])
            edges = (
                pyqtgraph.PlotCurveItem(x, np.clip(mean + way * sd, 0, 100)) for way in (-1, 1)
            )
            self.addItem(pyqtgraph.FillBetweenItem(*edges, translucent(colours.accent, 0.14)))
            self.line("mean", x, mean, colours.accent, "—")
            early = f"of {len(batch.maze)} so far"
            scope = f"on {batch.where}" if self.lab.batch.is_current else early
            self.explain(
                "—", colours.accent, f"{MEMORY_NAMES[batch.settings[0].memory]}, mean {scope}"
            )
        inks = cycle(colours.series)
        self._draw_people(inks)
        for kept in self.workspace.document.state.get(Comparisons).kept:
            errors, ink = kept.error_percent, next(inks)
            self.line(kept.name, range(1, len(errors) + 1), errors, ink, "—")
            elsewhere = batch is None or batch.where != kept.where
            self.explain("—", ink, kept.name + f" on {kept.where}" * elsewhere)
        if run := self.lab.run.value:
            done = [each.error_percent for each in run.attempts[: self._finished.value]]
            self.line("run", range(1, len(done) + 1), done, colours.text, "●")
            self.explain("●", colours.text, "This run")
        if bars := any(isinstance(item, pyqtgraph.ErrorBarItem) for item in self.plotItem.items):
            self.explain("", colours.muted, f"Band and bars: {SPREAD}")
        if batch and not bars:
            self.explain("", colours.muted, f"Band: {SPREAD}")

    def _draw_people(self, inks: "cycle[str]") -> None:
        colours, fits = self.workspace.theme.colours, self.lab.fits.value or {}
        crowd = self.lab.grouping == "subject"
        for name, people in self.lab.groups().items():
            curve, ink = people.curve(), colours.faint if crowd else next(inks)
            self.line(
                f"people {name}", curve["attempt"], curve["error_percent"], ink, "●" * (not crowd)
            )
            if not crowd:
                self._draw_bars(curve, ink)
                self.explain("●", ink, _title(name, people))
        if crowd:
            self.explain("—", colours.muted, "Subjects")
        fit_inks = cycle(colours.series[: 1 if crowd else None])
        for name, fit in fits.items():
            self.line(
                f"fit {name}", fit.curve["attempt"], fit.curve["error_percent"], next(fit_inks), "┄"
            )
        if fits:
            self.explain(
                "┄", colours.muted, "Fit" if self.lab.fits.is_current else "Fit (out of date)"
            )

    def _draw_bars(self, curve: Table, ink: str) -> None:
        if (known := np.isfinite(curve["sd"])).any():
            x, y, sd = (curve[name][known] for name in ("attempt", "error_percent", "sd"))
            top, bottom = np.minimum(sd, 100 - y), np.minimum(sd, y)
            self.addItem(
                pyqtgraph.ErrorBarItem(x=x, y=y, top=top, bottom=bottom, beam=0.08, pen=pen(ink, 1))
            )


class JunctionChart(_PercentChart):
    along = "junction"

    def __init__(self, workspace: Workspace) -> None:
        lab = workspace.shared(Lab)
        super().__init__(workspace, workspace.view.attempt, lab.fits, workspace.document)

    def draw(self) -> None:
        if (batch := self.lab.best_batch) is None:
            return
        colours, table = self.workspace.theme.colours, batch.by_junction()
        attempts = batch.error_percent.shape[1]
        now = min(self.workspace.view.attempt.value + 1, attempts)
        others = sorted({*np.linspace(1, attempts, 10).round().astype(int).tolist()} - {now})
        for attempt in (*others, now):
            look = (colours.accent, "●") if attempt == now else (colours.faint, "")
            self._draw_attempt(str(attempt), table, attempt, *look)
        self.explain("●", colours.accent, f"Attempt {now}")
        self.explain("—", colours.muted, "Others")
        groups, fits = self.lab.groups(), self.lab.current_fits
        if self.lab.grouping == "subject":  # one walk is right or wrong, so subjects are pooled
            groups, fits = self.lab.groups("all"), {}
        for (name, people), ink in zip(groups.items(), cycle(colours.series)):
            if people.traversals:
                self._draw_attempt(f"people {name}", people.by_junction(), now, ink, "●")
                self.explain("●", ink, _title(name, people))
            if name in fits and (fitted := fits[name].by_junction):
                self._draw_attempt(f"fit {name}", fitted, now, ink, "┄")
        if any(fit.by_junction for fit in fits.values()):
            self.explain("┄", colours.muted, "Fit")

    def _draw_attempt(self, name: str, table: Table, attempt: int, *look: str) -> None:
        if (rows := table["attempt"] == attempt).any():
            self.line(name, table["junction"][rows], table["error_percent"][rows], *look)
