"""How the agent learns: its attempts, the curves of error and detour, and errors by junction."""

from itertools import cycle

import numpy as np
import pyqtgraph
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QWidget

from sightwalk.app.window.features.maze.charts import CountChart
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import Source, column, follow, height_of, label
from sightwalk.app.window.workspace import AGENT, MAZE, Watched, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.maze.experiment import SPREAD
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import MEMORY_NAMES
from sightwalk.core.maze.trails import Practice, Trail
from sightwalk.core.rounding import round_length

MOST_ROWS = 6


def install(shell: Shell) -> None:
    workspace, charts = shell.workspace, QWidget()
    layout = QHBoxLayout(charts)
    layout.setContentsMargins(12, 10, 10, 2)
    for kind, share, mode in (
        (ErrorChart, 9, AGENT),
        (DetourChart, 6, AGENT),
        (JunctionChart, 6, MAZE),
    ):
        chart = kind(workspace)
        panel = column(label(chart.heading, "heading"), chart.key, chart, spacing=2)
        panel.setMinimumWidth(chart.minimumWidth())
        layout.addWidget(panel, share)
        shell.only_for(mode, panel)
    dock = shell.add_dock("Learning Curves", charts, Qt.DockWidgetArea.BottomDockWidgetArea)
    attempts = shell.add_panel("left", "Attempts", AttemptList(workspace))
    shell.only_for(AGENT, dock, dock.toggleViewAction(), attempts)
    beside = [
        each for each in shell.docks if shell.dockWidgetArea(each) == shell.dockWidgetArea(dock)
    ]
    workspace.view.modes.changed.connect(
        lambda: shell.resizeDocks(
            beside,
            [400, 670 if workspace.view.kind.value == MAZE else 450],
            Qt.Orientation.Horizontal,
        )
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


def _trails(walks: Walks) -> list[Trail]:
    return walks.agent_route.practice.trails if walks.agent_route else []


class AttemptList(QListWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._walks, self._attempt = workspace.shared(Walks), workspace.view.attempt
        self.setAccessibleName("Attempts")
        self.setToolTip("Wrong turns in per cent of choices, length over the shortest, and length")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(workspace.shared(Player).begin_attempt)
        follow(self._fill, self._walks.route, self._attempt)

    def _fill(self) -> None:
        texts = [
            f"{number}\u2003{each.error_percent:.0f}%, {each.detour:.1f}×, {each.walked[-1]:,.0f} m"
            for number, each in enumerate(_trails(self._walks), 1)
        ]
        with QSignalBlocker(self):
            if texts != [self.item(index).text() for index in range(self.count())]:
                self.clear()
                self.addItems(texts)
            self.setCurrentRow(min(self._attempt.value, len(texts) - 1))
        self.setFixedHeight(height_of(self, MOST_ROWS))


def _title(group: str, people: People) -> str:
    return "People" if group == "all" else people.name[:1].upper() + people.name[1:]


class _AttemptChart(CountChart):
    """One `measure` of each attempt, which names a column of the mean and a field of a trail."""

    measure = ""

    def __init__(self, workspace: Workspace, *follows: Source) -> None:
        self._walks, self._finished = workspace.shared(Walks), workspace.shared(Finished)
        self._means = workspace.shared(Journeying).means
        self._practice: Watched[Practice | None] = Watched(None, workspace)
        follow(self._note_practice, self._walks.route)
        super().__init__(workspace, self._practice, self._finished, self._means, *follows)

    def _note_practice(self) -> None:
        route = self._walks.agent_route
        self._practice.set(route.practice if route else None)

    def draw_visitors(self) -> None:
        """The means in a building."""
        colours = self.workspace.theme.colours
        for memory, curve in (self._means.value or {}).items():
            look = (colours.muted, "┄") if memory == "none" else (colours.accent, "—")
            self.line(memory, curve["attempt"], curve[self.measure], *look)
            self.explain(look[1], look[0], "No memory" if memory == "none" else "Mean")

    def draw_run(self) -> None:
        if trails := _trails(self._walks):
            done = [getattr(each, self.measure) for each in trails[: self._finished.value]]
            ink = self.workspace.theme.colours.text
            self.line("run", range(1, len(done) + 1), done, ink, "●")
            self.explain("●", ink, "This run")


class DetourChart(_AttemptChart):
    heading, measure = "Detour by attempt", "detour"

    def ticks(self, most: float) -> list[tuple[float, str]]:
        every = 0.5 if most <= 2.5 else max(round_length(most / 1.6), 1)
        above = every * np.arange(1, np.ceil(max(most, 1.5) / every) + 1)
        return [(y, f"{y:g}×") for y in (1, *above[above > 1 + (above[-1] - 1) / 6].tolist())]

    def draw(self) -> None:
        if batch := self.lab.best_batch:
            curve, ink = batch.curve(), self.workspace.theme.colours.accent
            self.line("mean", curve["attempt"], curve["detour"], ink, "—")
        self.draw_visitors()
        self.draw_run()
        self.entries.clear()  # the marks are those of the errors beside it
        self.explain("", self.workspace.theme.colours.muted, "Length over shortest")


class ErrorChart(_AttemptChart):
    heading, measure = "Error by attempt", "error_percent"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, workspace.shared(Lab).fits, workspace.document)

    def draw(self) -> None:
        if self.workspace.view.kind.value != MAZE:
            self.draw_visitors()
            self.draw_run()
            return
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
        self.draw_run()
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


class JunctionChart(CountChart):
    heading = "Error by junction"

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
