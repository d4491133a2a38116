"""Small pieces that panels are made of."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Never reads its text as markup. `role` is "heading", "muted" or "problem"."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setProperty("role", role)
    result.setWordWrap(wrap)
    return result


def column(*widgets: QWidget, spacing: int = 6) -> QWidget:
    result = QWidget()
    layout = QVBoxLayout(result)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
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


def follow(update: Callable[[], object], *signals: SignalInstance) -> None:
    """Call `update` now and after each of `signals`."""
    for signal in signals:
        signal.connect(update)
    update()


def ask_to_open(parent: QWidget, title: str, filters: str, chosen: Callable[[str], None]) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilter(filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, stem: str, kinds: Mapping[str, str], chosen: Callable[[str], None]
) -> None:
    """`kinds` names each extension. A file name typed without one gets the selected kind's."""
    extensions = {f"{name} (*{extension})": extension for extension, name in kinds.items()}
    first = next(iter(kinds))
    dialog = _file_dialog(parent, title, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(extensions))
    dialog.setDefaultSuffix(first)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(extensions[kind]))
    dialog.selectFile(Path(stem + first).name)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[str], None]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.fileSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
