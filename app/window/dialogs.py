"""Asking the user: for a file, or for one of a few answers. None of it blocks."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QDir, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole
Step = Callable[[], object]


def ask(parent: QWidget, text: str, more: str, answers: Mapping[str, tuple[Role, Step]]) -> None:
    """The first answer is the default. A new question replaces one that is still open."""
    for earlier in parent.findChildren(QMessageBox, "study question"):
        earlier.hide()
        earlier.deleteLater()
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Sightwalk", text, parent=parent)
    box.setObjectName("study question")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(more)
    buttons = {box.addButton(answer, role): step for answer, (role, step) in answers.items()}
    box.setDefaultButton(next(iter(buttons)))
    for button, step in buttons.items():
        button.clicked.connect(lambda _, step=step: step())
    box.finished.connect(box.deleteLater)
    box.open()


def ask_to_open(parent: QWidget, title: str, filters: str, chosen: Callable[[str], None]) -> None:
    _open(_file_dialog(parent, title, chosen), filters, QFileDialog.FileMode.ExistingFile)


def ask_to_open_several(
    parent: QWidget, title: str, filters: str, chosen: Callable[[list[str]], None]
) -> None:
    dialog = _file_dialog(parent, title, lambda _: None)
    dialog.filesSelected.connect(chosen)
    _open(dialog, filters, QFileDialog.FileMode.ExistingFiles)


def _open(dialog: QFileDialog, filters: str, mode: QFileDialog.FileMode) -> None:
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilter(filters)
    dialog.setFileMode(mode)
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
    dialog.fileSelected.connect(lambda path: chosen(QDir.toNativeSeparators(path)))
    dialog.finished.connect(dialog.deleteLater)
    return dialog


def patterns(extensions: Iterable[str]) -> str:
    """For a file dialog's filter, in which letter case counts."""
    return " ".join(f"*{each} *{each.upper()}" for each in dict.fromkeys(extensions))
