"""The searchable list of a file's layers, materials, classes or names, and their roles."""

import html
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QTableView, QWidget

from sightwalk.app.window.results.models import Models
from sightwalk.app.window.widgets import button, follow, row, stack
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.interpretation.part_groups import (
    TITLES,
    PartGroup,
    containing,
    with_role,
)

_CHOICES = {
    "Solid": ("solid", "Blocks sight and walking"),
    "Glass": ("glass", "Blocks walking, and is seen through"),
    "Door": ("door", "Stands open, and is drawn lightly"),
    "Ignored": ("ignored", "Is left out"),
    "Auto": (None, "Take back the role that you gave"),
}
_Data = Qt.ItemDataRole


class _RoleTable(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.groups: list[PartGroup] = []
        self.overruled: set[str] = set()
        self._theme = workspace.theme

    def rowCount(self, parent: Any = None) -> int:
        return len(self.groups)

    def columnCount(self, parent: Any = None) -> int:
        return 3

    def data(self, index: Any, role: int = _Data.DisplayRole) -> Any:
        group, place = self.groups[index.row()], index.column()
        if role == _Data.DisplayRole:
            roles = "mixed" if len(group.roles) > 1 else next(iter(group.roles))
            return (group.title, f"{len(group.parts):,}", roles)[place]
        if role == _Data.ToolTipRole:
            counts = ", ".join(f"{count:,} {name}" for name, count in group.roles.items())
            return f"<p>{html.escape(group.title)}<br>{counts}</p>"
        if role == _Data.ForegroundRole and place:
            colours = self._theme.colours
            is_yours = place == 2 and group.pattern in self.overruled
            return QColor(colours.accent if is_yours else colours.muted)
        if role == _Data.TextAlignmentRole and place == 1:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None


class RoleList(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.lit: Watched[list[int]] = Watched([], self)
        """The parts of the selected rows."""
        self._document, self._models = workspace.document, workspace.shared(Models)
        self._scene: object = None
        self._picked: int | None = None
        self._rows = _RoleTable(workspace)
        self._by = QComboBox()
        self._by.setObjectName("group by")
        self._by.setToolTip("What gathers the file's parts into the rows below")
        self._by.setAccessibleName("List parts by")
        for field, title in TITLES.items():
            self._by.addItem(f"By {title.lower()}", field)
        self._search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self._search.setObjectName("search")
        self._search.setToolTip("List only the rows whose name holds this text")
        self._table = self._make_table()
        self._buttons = {
            role: button(text, partial(self._give, role), tip, "option")
            for text, (role, tip) in _CHOICES.items()
        }
        stack(self, row(self._by, self._search), self._table, row(*self._buttons.values()))
        for role, each in self._buttons.items():
            each.setCheckable(role is not None)
        self._table.selectionModel().selectionChanged.connect(self._light)
        self._models.settled.connect(self._light)
        changes = self._by.currentIndexChanged, self._search.textChanged
        follow(self._fill, self._models.model, *changes)
        self._models.model.changed.connect(self._forget_pick)
        self._table.pressed.connect(self._forget_pick)
        self._by.activated.connect(lambda: self.pick(self._picked))

    def pick(self, part: int | None) -> None:
        """Select the row that holds a part."""
        self._table.clearSelection()
        if part is not None:
            self._search.clear()
            at = next(n for n, group in enumerate(self._rows.groups) if part in group.parts)
            self._table.selectRow(at)
            self._table.scrollTo(self._rows.index(at, 0))
        self._picked = part

    def _forget_pick(self) -> None:
        self._picked = None

    def _make_table(self) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setObjectName("parts")
        table.setAccessibleName("Parts")
        table.setModel(self._rows)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setFixedHeight(8 * 21 + 2)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(21)
        header = table.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 42)
        header.resizeSection(2, 60)
        return table

    def _selected(self) -> list[PartGroup]:
        spans = self._table.selectionModel().selection().toList()
        rows = {at for span in spans for at in range(span.top(), span.bottom() + 1)}
        return [self._rows.groups[at] for at in sorted(rows)]

    def _fill(self, *_: object) -> None:
        model, state = self._models.model.value, self._document.state
        kept = {group.pattern for group in self._selected()}
        if model and state.scene is not self._scene:
            self._scene, kept = state.scene, set()
            telling = (n for n, field in enumerate(TITLES) if len(model.groups[field]) > 1)
            self._by.setCurrentIndex(next(telling, len(TITLES) - 1))
            self._search.clear()
        groups = model.groups[self._by.currentData()] if model else []
        sought, scrolled = self._search.text().casefold(), self._table.verticalScrollBar().value()
        self._rows.beginResetModel()
        self._rows.groups = [group for group in groups if sought in group.text.casefold()]
        self._rows.overruled = {pattern for pattern, _ in state.get(ImportSettings).roles}
        self._rows.endResetModel()
        selection, index = QItemSelection(), self._rows.index
        if kept and all(group.pattern in kept for group in self._rows.groups):
            selection.select(index(0, 0), index(len(self._rows.groups) - 1, 2))
        else:
            for at, group in enumerate(self._rows.groups):
                if group.pattern in kept:
                    selection.select(index(at, 0), index(at, 2))
        self._table.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.Select)
        self._table.verticalScrollBar().setValue(scrolled)
        self._light()

    def _light(self, *_: object) -> None:
        groups = self._selected()
        roles = {role for group in groups for role in group.roles}
        for role, each in self._buttons.items():
            each.setEnabled(bool(groups))
            each.setChecked(roles == {role})
        self.lit.set([part for group in groups for part in group.parts])

    def _give(self, role: str | None) -> None:
        patterns = [group.pattern for group in self._selected()]
        found = []
        if len(patterns) == len(self._rows.groups) > 1:  # one rule stands for all that was found
            found = [containing(self._by.currentData(), self._search.text())]

        def change(settings: ImportSettings) -> ImportSettings:
            return with_role(with_role(settings, patterns, None), found or patterns, role)

        self._models.reimport("Change Role", change)
