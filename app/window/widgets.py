"""Small pieces that panels are made of."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, SignalInstance
from PySide6.QtGui import QAction, QShowEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)


def label(text: str = "", role: str = "", *, wrap: bool = False, name: str = "") -> QLabel:
    """Never reads its text as markup. `role` is "heading", "muted" or "problem"."""
    result = QLabel(text)
    result.setObjectName(name)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    if wrap:
        result.setMinimumWidth(1)  # or one long word, such as a file's name, would widen its panel
    return result


def stack(
    host: QWidget, *widgets: QWidget, margins: tuple[int, int, int, int] = (0, 0, 0, 0)
) -> QVBoxLayout:
    """Lay `widgets` out down `host`."""
    layout = QVBoxLayout(host)
    layout.setContentsMargins(*margins)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def column(*widgets: QWidget, spacing: int = 6) -> QWidget:
    result = QWidget()
    stack(result, *widgets).setSpacing(spacing)
    return result


def row(*widgets: QWidget) -> QWidget:
    result = QWidget()
    layout = QHBoxLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget)
    return result


def button(text: str, run: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    """Its object name is its text. `role` may be "primary" or "option"."""
    result = QPushButton(text)
    result.setObjectName(text.removesuffix("…"))
    result.setToolTip(tip)
    result.setProperty("role", role)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: run())
    return result


def icon_strip(actions: list[QAction]) -> QWidget:
    strip = QWidget()
    layout = QHBoxLayout(strip)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for action in actions:
        tool = QToolButton()
        tool.setIconSize(QSize(16, 16))
        tool.setDefaultAction(action)
        layout.addWidget(tool)
    layout.addStretch(1)
    return strip


def wrapping_list(name: str, title: str, height: int) -> QListWidget:
    """For rows of several lines."""
    rows = QListWidget()
    rows.setObjectName(name)
    rows.setAccessibleName(title)
    rows.setWordWrap(True)
    rows.setResizeMode(QListWidget.ResizeMode.Adjust)
    rows.setTextElideMode(Qt.TextElideMode.ElideNone)
    rows.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    rows.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
    rows.setFixedHeight(height)
    return rows


def height_of(rows: QListWidget, most: int) -> int:
    """The height at which a list shows all its rows, or `most` of them."""
    return min(rows.count(), most) * max(rows.sizeHintForRow(0), 0) + 4


def add_heading(combo: QComboBox, title: str) -> None:
    heading, bold = QStandardItem(title), combo.font()
    bold.setBold(True)
    heading.setFont(bold)
    heading.setFlags(Qt.ItemFlag.NoItemFlags)
    cast(QStandardItemModel, combo.model()).appendRow(heading)


Source = SignalInstance | QObject
"""A signal, or whatever has one named `changed`."""


def on_change(update: Callable[..., object] | SignalInstance, *sources: Source) -> None:
    for source in sources:
        cast(SignalInstance, getattr(source, "changed", source)).connect(update)


def follow(update: Callable[[], object], *sources: Source) -> None:
    """Call `update` now and after each change of the `sources`."""
    on_change(update, *sources)
    update()


class NameList(QListWidget):
    """A click picks one, and a double click renames it."""

    def __init__(self, title: str, *sources: Source) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.currentRowChanged.connect(self.pick)
        self.itemChanged.connect(self._take_name)
        follow(self.fill, *sources)

    def listed(self) -> tuple[list[str], int]:
        """The names, and which is picked."""
        raise NotImplementedError

    def pick(self, index: int) -> None:
        raise NotImplementedError

    def name(self, index: int, wanted: str) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.fill()  # only now does the theme's padding count in a row's height

    def rename(self) -> None:
        self.editItem(self.currentItem())

    def fill(self) -> None:
        """Rows are kept, not made anew, since this may run inside one's own signal."""
        names, picked = self.listed()
        with QSignalBlocker(self):
            while self.count() > len(names):
                self.takeItem(self.count() - 1)
            for index, name in enumerate(names):
                if index == self.count():
                    self.addItem(item := QListWidgetItem())
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                self.item(index).setText(name)
            self.setCurrentRow(picked)
        self.setFixedHeight(height_of(self, 5))

    def _take_name(self, item: QListWidgetItem) -> None:
        if wanted := " ".join(item.text().split()):
            self.name(self.row(item), wanted)
        self.fill()
