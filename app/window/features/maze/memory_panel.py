"""Beside the maze: the agent's chances at this junction, its echo, and the traces behind them."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import translucent
from sightwalk.app.window.widgets import follow, label, stack
from sightwalk.app.window.workspace import MAZE, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.maze import Moment, Run

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
ROOT = QModelIndex()
TURNS = ("left", "ahead", "right")
COLUMNS = {
    "Trace": "Where the trace was made, and what the agent did there",
    "Try": "The attempt that made it",
    "Activation": "How strongly it answers the present probe",
    "Utility": "How well its advice has served",
    "Radius": "How unlike a probe may be and still wake it",
}
ACTIVATION = 2


def install(shell: Shell) -> None:
    panel = MindPanel(shell.workspace)
    shell.beside_views.addWidget(panel)
    shell.only_for(MAZE, panel)


def _place(kind: str, depth: int) -> str:
    return f"Junction {depth + 1}" if kind == "junction" else kind.capitalize()


def _recall(run: Run, attempt: int, index: int) -> tuple[int, Moment, Table]:
    return attempt, run.attempts[attempt].moments[index], run.traces(attempt, index)


class MindPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._cursor, self._walks = workspace.view.cursor, workspace.shared(Walks)
        self._recalled = Derived(
            workspace.jobs,
            "traces",
            self._inputs,
            _recall,
            [self._cursor, self._walks.route],
            let_finish=True,
        )
        self.setFixedWidth(336)
        self.place, self.intensity = label(role="heading"), label()
        self.chances, self.traces = Chances(workspace), Traces()
        self.interference = label(role="muted")
        self.interference.setToolTip(
            "Amber traces were made at another place, and answer here because it looks alike."
        )
        table = QTableView(showGrid=False, wordWrap=False)
        table.setModel(self.traces)
        table.setAccessibleName("Traces")
        table.setItemDelegateForColumn(ACTIVATION, _Bar(workspace, self.traces))
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setStyleSheet(f"font-size: {self.font().pointSizeF() * 0.9:.1f}pt")
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(1)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Align.AlignLeft)
        header.setMinimumSectionSize(1)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for index, width in enumerate((26, 70, 44, 48), 1):
            header.resizeSection(index, width)
        parts = self.place, self.chances, self.intensity, self.interference, table
        stack(self, *parts, margins=(14, 12, 10, 6))
        follow(self._show, self._recalled, self._walks.route)

    def _inputs(self) -> Inputs | None:
        route = self._walks.agent_route
        index = route.moment_at(self._cursor.value) if route else -1
        return (route.run, route.attempt, index) if route and index >= 0 else None

    def _show(self) -> None:
        if self._recalled.value is None:
            route = self._walks.agent_route
            self.place.setText(f"Attempt {route.attempt + 1} · Start" if route else "No run yet")
            self.intensity.setText("Play, or step to the first junction." if route else "")
            self.interference.setText("")
            self.chances.show_moment(None)
            self.traces.fill(None, None)
            return
        attempt, moment, traces = self._recalled.value
        self.place.setText(f"Attempt {attempt + 1} · {_place(moment.kind, moment.depth)}")
        self.chances.show_moment(moment)
        self.traces.fill(traces, moment)
        count = self.traces.rowCount()
        self.intensity.setText(
            f"Echo intensity {moment.intensity:.2f}, from {count} trace{'s' * (count != 1)}"
        )
        share = self.traces.interference
        self.interference.setText(f"{share:.0%} of the activation is from other places")


class Chances(QWidget):
    """A bar for each way on. The one taken is filled."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._theme = workspace.theme
        self.moment: Moment | None = None
        self.setFixedHeight(66)

    def show_moment(self, moment: Moment | None) -> None:
        self.moment = moment
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, moment = self._theme.colours, self.moment
        chances = moment.probabilities if moment else {}
        ways = [way for way in TURNS if way in chances] or ["left", "right"]
        height = self.height() / len(ways)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, way in enumerate(ways):
                line = QRectF(0, index * height, self.width() - 4, height)
                painter.setPen(QColor(colours.text if way in chances else colours.faint))
                painter.drawText(line, Align.AlignVCenter, way.capitalize())
                share = f"{chances[way]:.0%}" if way in chances else "–"
                painter.drawText(line, Align.AlignVCenter | Align.AlignRight, share)
                bar = QRectF(52, line.center().y() - 6, line.width() - 98, 12)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.rule))
                painter.drawRoundedRect(bar, 3, 3)
                bar.setWidth(bar.width() * chances.get(way, 0))
                taken = moment is not None and way == moment.action
                painter.setBrush(QColor(colours.accent if taken else colours.faint))
                painter.drawRoundedRect(bar, 3, 3)


class Traces(QAbstractTableModel):
    """The stored traces, the most active first."""

    def __init__(self) -> None:
        super().__init__()
        self.table: Table = {}
        self.foreign = np.zeros(0, bool)
        self.interference = 0.0

    def fill(self, traces: Table | None, moment: Moment | None) -> None:
        self.beginResetModel()
        self.foreign, self.interference = np.zeros(0, bool), 0.0
        if traces and moment and len(traces["activation"]):
            order = np.argsort(-np.abs(traces["activation"]), kind="stable")
            self.table = table = {name: values[order] for name, values in traces.items()}
            self.foreign = (table["depth"] != moment.depth) | (table["kind"] != moment.kind)
            if moment.kind == "goal":  # one place, however many junctions led to it
                self.foreign = table["kind"] != "goal"
            strength = np.abs(table["activation"])
            self.interference = float(strength[self.foreign].sum() / (strength.sum() or 1))
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.foreign)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_text = role in (Role.DisplayRole, Role.ToolTipRole)
        if is_text and orientation == Qt.Orientation.Horizontal:
            return list(COLUMNS.items())[section][role == Role.ToolTipRole]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        trace = {name: values[index.row()] for name, values in self.table.items()}
        place = _place(trace["kind"], trace["depth"])
        numbers = (trace[name] for name in ("activation", "utility", "radius"))
        return (
            f"{place} {trace['action']}" if trace["action"] in TURNS else place,
            str(trace["attempt"] + 1),
            *(f"{number:.2f}" if np.isfinite(number) else "–" for number in numbers),
        )[index.column()]


class _Bar(QStyledItemDelegate):
    def __init__(self, workspace: Workspace, traces: Traces) -> None:
        super().__init__(traces)
        self._theme, self._traces = workspace.theme, traces

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, strength = self._theme.colours, np.abs(self._traces.table["activation"])
        bar = QRectF(option.rect).adjusted(0, 2, -6, -2)
        bar.setWidth(bar.width() * strength[index.row()] / (strength[0] or 1))
        colour = colours.other if self._traces.foreign[index.row()] else colours.accent
        painter.fillRect(bar, translucent(colour, 0.45))
        super().paint(painter, option, index)
