"""Small pieces that panels are made of."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QObject, Qt, SignalInstance
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QPushButton,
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
