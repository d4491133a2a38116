"""The agent's chances at this choice, its echo, and the traces behind them."""

from html import escape
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QSizePolicy,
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
from sightwalk.app.window.workspace import AGENT, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.maze.trails import Halt, Practice

Index = QModelIndex | QPersistentModelIndex
Role, Align = Qt.ItemDataRole, Qt.AlignmentFlag
ELIDE = Qt.TextElideMode.ElideRight
ROOT = QModelIndex()
MOST_WAYS = 4
COLUMNS = {
    "Trace": "Where the trace was made, and what the agent did there",
    "Try": "The attempt that made it",
    "Activation": "How strongly it answers the present probe",
    "Utility": "How well its advice has served",
    "Radius": "How unlike a probe may be and still wake it",
}
ACTIVATION = 2
WIDTH, UNBOUNDED = 336, 2**24 - 1  # pixels


def install(shell: Shell) -> None:
    panel = MindPanel(shell.workspace)
    shell.beside_views.addWidget(panel)
    shell.only_for(AGENT, panel)


class Recall(NamedTuple):
    attempt: int
    halt: Halt
    traces: Table


def _recall(practice: Practice, attempt: int, index: int) -> Recall:
    return Recall(attempt, practice.trails[attempt].halts[index], practice.traces(attempt, index))


def recalled(workspace: Workspace) -> Derived[Recall]:
    """The latest halt before the time cursor, and the traces that answered there."""
    cursor, walks = workspace.view.cursor, workspace.shared(Walks)

    def inputs() -> Inputs | None:
        route = walks.agent_route
        index = route.halt_at(cursor.value) if route else -1
        return (route.practice, route.attempt, index) if route and index >= 0 else None

    follows = cursor, walks.route
    return Derived(workspace.jobs, "traces", inputs, _recall, follows, let_finish=True)


class MindPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._walks, self._recalled = workspace.shared(Walks), workspace.shared(recalled)
        self.place, self.intensity = label(role="heading"), label()
        self.place.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.chances, self.traces = Chances(workspace), Traces()
        self.interference = label(role="muted")
        self.interference.setToolTip(
            "Amber traces were made at another place, and answer here because it looks alike."
        )
        self._table = table = QTableView(showGrid=False, wordWrap=False)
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
        self._layout = stack(self, *parts)
        self.fit(is_narrow=False)
        follow(self._show, self._recalled, self._walks.route)

    def fit(self, is_narrow: bool) -> None:
        """On a page, the names of places need the room of the last two columns."""
        self._layout.setContentsMargins(*((0, 0, 0, 0) if is_narrow else (14, 12, 10, 6)))
        self.setMinimumSize(*((0, 290) if is_narrow else (WIDTH, 0)))
        self.setMaximumSize(*((UNBOUNDED, 290) if is_narrow else (WIDTH, UNBOUNDED)))
        self.setStyleSheet("MindPanel { border: none; }" * is_narrow)
        for column in range(ACTIVATION + 1, len(COLUMNS)):
            self._table.setColumnHidden(column, is_narrow)

    def _show(self) -> None:
        if self._recalled.value is None:
            route = self._walks.agent_route
            self.place.setText(f"Attempt {route.attempt + 1} · Start" if route else "No run yet")
            self.intensity.setText("Play, or step to the first choice." if route else "")
            self.interference.setText("")
            self.chances.show_moment(None)
            self.traces.fill({})
            return
        attempt, moment, traces = self._recalled.value
        title, room = f"Attempt {attempt + 1} · {moment.place}", self.place.width()
        self.place.setText(self.place.fontMetrics().elidedText(title, ELIDE, room))
        self.chances.show_moment(moment)
        self.traces.fill({} if moment.note else traces)
        count = self.traces.rowCount()
        self.intensity.setText(
            moment.note
            or f"Echo intensity {moment.intensity:.2f}, from {count} trace{'s' * (count != 1)}"
        )
        share = self.traces.interference
        self.interference.setText(
            f"{share:.0%} of the activation is from other places" * (count > 0)
        )


class Chances(QWidget):
    """A bar for each way on. The one taken is filled."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._theme = workspace.theme
        self.moment: Halt | None = None
        self.setFixedHeight(66)

    def show_moment(self, moment: Halt | None) -> None:
        self.moment = moment
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, moment = self._theme.colours, self.moment
        chances = moment.ways(MOST_WAYS) if moment else {}
        ways = list(chances) or [""] * 2
        height = self.height() / max(len(ways), 2)
        names = [way[:1].upper() + way[1:] for way in ways]
        indent = 10 + max(self.fontMetrics().horizontalAdvance(name) for name in ("Ahead", *names))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, way in enumerate(ways):
                line = QRectF(0, index * height, self.width() - 4, height)
                painter.setPen(QColor(colours.text if way in chances else colours.faint))
                painter.drawText(line, Align.AlignVCenter, names[index])
                share = f"{chances[way]:.0%}" if way in chances else "–"
                painter.drawText(line, Align.AlignVCenter | Align.AlignRight, share)
                bar = QRectF(indent, line.center().y() - 6, line.width() - indent - 46, 12)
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

    def fill(self, traces: Table) -> None:
        self.beginResetModel()
        self.foreign, self.interference = np.zeros(0, bool), 0.0
        if traces and len(traces["activation"]):
            order = np.argsort(-np.abs(traces["activation"]), kind="stable")
            self.table = table = {name: values[order] for name, values in traces.items()}
            self.foreign = table["elsewhere"]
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
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        trace = {name: values[index.row()] for name, values in self.table.items()}
        numbers = (trace[name] for name in ("activation", "utility", "radius"))
        text = (
            " · ".join(filter(None, (trace["action"].capitalize(), trace["place"]))),
            str(trace["attempt"] + 1),
            *(f"{number:.2f}" if np.isfinite(number) else "–" for number in numbers),
        )[index.column()]
        return text if role == Role.DisplayRole else f"<p>{escape(text)}</p>"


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
