"""A table of results that a click on a heading sorts."""

import re
import textwrap
from collections.abc import Collection
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from sightwalk.core.arrays import Array, Table

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()
_LEAST_NAME, _ARROW = 110, 20  # pixels
_HEADING = 10  # letters a line


class _Columns(QAbstractTableModel):
    renamed = Signal(int, str)

    def __init__(self, parent: QTableView, is_editable: bool) -> None:
        super().__init__(parent)
        self._is_editable = is_editable
        self.columns: Table = {}
        self.signed: Collection[str] = ()
        self.decimals: dict[str, int] = {}
        self.arrows: dict[int, str] = {}
        self.order: list[int] = []
        """The given row that each row on show is."""

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        heading, values = list(self.columns.items())[section]
        lines = (
            textwrap.fill(line, _HEADING, break_long_words=False) for line in heading.split("\n")
        )
        return {
            Role.DisplayRole: self.arrows.get(section, "") + "\n".join(lines),
            Role.TextAlignmentRole: _side(values),
        }.get(Role(role))

    def data(self, index: Index, role: int = 0) -> Any:
        heading, values = list(self.columns.items())[index.column()]
        if role == Role.TextAlignmentRole:
            return _side(values)
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        value = values[self.order[index.row()]]
        if isinstance(value, str):
            return str(value)
        text = f"{value:,.{self.decimals[heading]}f}" if np.isfinite(value) else "–"
        return "+" * bool(heading in self.signed and value > 0) + text.replace("-", "−")

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_name = self._is_editable and index.column() == 0
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if is_name else Qt.ItemFlag(0))

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if (name := " ".join(value.split())) and name != self.data(index):
            self.renamed.emit(self.order[index.row()], name)
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.beginResetModel()
        self.arrows = {column: "↑ " if order == Qt.SortOrder.AscendingOrder else "↓ "}
        self.order = list(range(len(next(iter(self.columns.values()), ()))))
        if 0 <= column < len(self.columns):
            values = list(self.columns.values())[column].tolist()
            self.order.sort(
                key=lambda row: natural(values[row]), reverse=order == Qt.SortOrder.DescendingOrder
            )
            self.order.sort(key=lambda row: values[row] != values[row])  # blanks last, either way
        self.endResetModel()


def _side(values: Array) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignLeft if values.dtype.kind == "U" else Qt.AlignmentFlag.AlignRight
    return side | Qt.AlignmentFlag.AlignVCenter


def _decimals(values: Array) -> int:
    """As many as show three digits of a typical value, unless all are rounded to fewer."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)]) if values.dtype.kind == "f" else ()
    if not len(sizes):
        return 0
    most = int(np.clip(2 - np.floor(np.log10(np.median(sizes))), 0, 4))
    return next((count for count in range(most) if (np.round(sizes, count) == sizes).all()), most)


def natural(value: str | float) -> str | float:
    """Room 9 comes before Room 10."""
    if isinstance(value, str):
        return re.sub(r"\d+", lambda digits: digits[0].zfill(12), value.casefold())
    return value if value == value else 0.0


class SortedTable(QTableView):
    """Its signals and methods count rows as they were given, however they are sorted."""

    def __init__(self, name: str, is_editable: bool = False) -> None:
        super().__init__()
        self._model = _Columns(self, is_editable)
        self.renamed = self._model.renamed
        self.setModel(self._model)
        self.setObjectName(name)
        self.setAccessibleName(name.capitalize())
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(30)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setSectionsClickable(True)
        header.sortIndicatorChanged.connect(self._sort)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        chosen = self.chosen
        self._model.sort(column, order)
        self.choose(chosen)
        self.scrollToTop()

    @property
    def chosen(self) -> int:
        rows = self.selectionModel().selectedRows()
        return self._model.order[rows[0].row()] if rows else -1

    def choose(self, row: int) -> None:
        if row in self._model.order:
            self.setCurrentIndex(self._model.index(self._model.order.index(row), 0))

    def fill(self, columns: Table, signed: Collection[str] = ()) -> None:
        """The first column holds names. Those under the `signed` headings show a plus too."""
        header, before = self.horizontalHeader(), list(self._model.columns)
        place, headings = header.sortIndicatorSection(), list(columns)
        sorted_by = before[place] if 0 <= place < len(before) else None
        self._model.columns, self._model.signed = columns, signed
        self._model.decimals = {heading: _decimals(values) for heading, values in columns.items()}
        place = headings.index(sorted_by) if sorted_by in headings else -1
        self._model.sort(place, header.sortIndicatorOrder())
        header.setSortIndicator(place, header.sortIndicatorOrder())
        if columns:
            for column in range(1, len(columns)):
                lines = self._model.headerData(column, Qt.Orientation.Horizontal)
                heading = header.fontMetrics().size(0, lines).width() + _ARROW
                header.resizeSection(column, max(self.sizeHintForColumn(column), heading))
            others = header.length() - header.sectionSize(0)
            fits = others + _LEAST_NAME <= self.viewport().width()
            modes = QHeaderView.ResizeMode
            header.setSectionResizeMode(0, modes.Stretch if fits else modes.Interactive)
            if not fits:
                header.resizeSection(0, _LEAST_NAME)
