"""The zones as a table: one variable's statistics, or the plot's correlation, in each."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.scatter_page import narrow_combo, title_of
from sightwalk.app.window.widgets import button, follow, label, row, stack
from sightwalk.app.window.workspace import Watched
from sightwalk.core.evidence import Evidence, Sample, zone_correlations, zone_statistics
from sightwalk.core.layers import figure
from sightwalk.core.study.observations import Zones

_CORRELATIONS = {"n": "n", "pearson": "Pearson", "spearman": "Spearman"}
_STATISTICS = {
    "floor_area": "m²", "n": "n", "mean": "Mean", "median": "Median", "sd": "SD", "min": "Min",
    "max": "Max",
}  # fmt: skip
Rows = list[list[str]]


def _rows(evidence: Evidence, zones: Zones, shown: str | Sample) -> Rows:
    """The cells after each zone's name. Correlations end with those across zones and overall."""
    if isinstance(shown, str):
        table, columns = zone_statistics(evidence, zones, [shown]), _STATISTICS
    else:
        table = zone_correlations(evidence, evidence.sample(shown.axes), zones)
        columns = _CORRELATIONS
    rows = [[_cell(n, table[n][place]) for n in columns] for place in range(len(table["n"]))]
    return rows if isinstance(shown, str) else rows[1:] + rows[:1]


def _cell(column: str, value: Any) -> str:
    if value != value:
        return "–"
    return (f"{value:.2f}" if column in ("pearson", "spearman") else figure(value)).replace(
        "-", "−"
    )


class ZonesPage(QWidget):
    def __init__(self, findings: ScatterState) -> None:
        super().__init__()
        self._findings, workspace = findings, findings.workspace
        self._document = workspace.document
        self.on_show, self._variable = Watched(False, self), Watched("", self)
        self._choice = narrow_combo("zone variable", "What the table sums up in each zone")
        self._choice.activated.connect(lambda: self._variable.set(self._choice.currentData()))
        self._table = table = QTableWidget()
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setObjectName("zones")
        table.setAccessibleName("Zones")
        table.setToolTip("Double-click a name to change it")
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(24)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setMinimumSectionSize(28)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        # Queued, since the edit refills the table whose editor is still closing.
        table.cellChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        table.currentCellChanged.connect(lambda index, *_: findings.chosen_zone.set(index))
        self._help = label(role="muted", wrap=True)
        self.delete = button("Delete Zone", self._remove, "Delete the chosen zone")
        self.buttons = row()
        stack(self, self._choice, table, self._help, self.buttons)
        sources = workspace.document, findings.evidence, findings.plot
        follows = *sources, self.on_show, self._variable
        self._rows = Derived(workspace.jobs, "zones", self._inputs, _rows, follows)
        follow(self._fill, self._rows, *follows)
        follow(self._show_chosen, findings.chosen_zone)

    @property
    def _zones(self) -> Zones:
        return self._document.state.get(Zones)

    @property
    def _shown(self) -> str:
        """The variable, or "" for the correlation."""
        evidence, name = self._findings.evidence.value, self._variable.value
        return name if evidence and name in evidence.variables else ""

    def _inputs(self) -> Inputs | None:
        evidence, plot = self._findings.evidence, self._findings.plot.value
        shown = self._shown or (plot and plot.evidence is evidence.value and plot.sample)
        is_ready = self.on_show.value and evidence.is_current and shown
        return (evidence.value, self._zones, shown) if is_ready else None

    def _fill(self) -> None:
        if not self.on_show.value:
            return
        table, evidence, axes = self._table, self._findings.evidence.value, self._findings.axes
        self._choice.clear()
        self._choice.addItem(f"Correlation: {title_of(axes.y)} on {title_of(axes.x)}", "")
        for name in (*evidence.observed, *evidence.layers) if evidence else ():
            self._choice.addItem(title_of(name), name)
        self._choice.setCurrentIndex(self._choice.findData(self._shown))
        names = [zone.name for zone in self._zones.zones]
        totals = [] if self._shown else ["Across zones"] * bool(names) + ["Whole building"]
        headings = ["Zone", *(_STATISTICS if self._shown else _CORRELATIONS).values()]
        rows = self._rows.value if self._rows.value and self._rows.is_current else []
        with QSignalBlocker(table):
            table.setRowCount(len(names + totals))
            table.setColumnCount(len(headings))
            table.setHorizontalHeaderLabels(headings)
            for index, name in enumerate(names + totals):
                for place, text in enumerate([name, *(rows[index] if rows else [""] * 7)]):
                    if place < len(headings):
                        table.setItem(index, place, self._item(text, place, index >= len(names)))
        header = table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        across = "Across zones, each zone's means are one point."
        self._help.setText(across * (not self._shown) if names else "Draw a zone in the plan.")
        self._show_chosen()

    def _item(self, text: str, place: int, is_total: bool) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        if place or is_total:
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        if place:
            item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        font = self.font()
        font.setBold(is_total)
        item.setFont(font)
        return item

    def _show_chosen(self) -> None:
        index = self._findings.chosen_zone.value
        self.delete.setEnabled(0 <= index < len(self._zones.zones))
        if index != self._table.currentRow():
            with QSignalBlocker(self._table):
                self._table.setCurrentCell(index, 0)

    def _rename(self, index: int) -> None:
        item = self._table.item(index, 0)
        if item and index < len(self._zones.zones) and (name := item.text().strip()):
            self._document.put("Rename Zone", self._zones.renamed(index, name))
        self._fill()

    def _remove(self) -> None:
        self._document.put("Delete Zone", self._zones.without(self._findings.chosen_zone.value))
        self._findings.chosen_zone.set(-1)
