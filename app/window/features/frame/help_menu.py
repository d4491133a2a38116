"""The Help menu. The sheet of keys is read from the menus, so it cannot fall out of step."""

from collections.abc import Iterator
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import column, label

ROWS = 22
"""In a column of the sheet, which must fit 768 pixels."""
OTHER_KEYS = {
    "In the plan": [("Pan", "Drag"), ("Zoom", "Wheel")],
    "In the Eye view": [("Walk and turn", "Arrows or WASD"), ("Look around", "Drag")],
}


def install(shell: Shell) -> None:
    about = (
        f"Sightwalk {version('sightwalk')} shows where a building surprises people. "
        "Rest the pointer on a setting to read what it means."
    )
    shell.add_command("Help", "&Manual", lambda: show_manual(shell), icon="book-open-outline")
    shell.add_command(
        "Help", "&Keys", lambda: KeySheet(shell).show(), icon="keyboard-outline", shortcut="F1"
    )
    shell.add_command("Help", "&About Sightwalk", lambda: shell.workspace.told.emit(about))


def show_manual(shell: Shell) -> None:
    from sightwalk.app.window.features.frame.manual import Manual  # Markdown is slow to import

    manual = shell.findChild(Manual) or Manual(shell)
    manual.showNormal()
    manual.activateWindow()


def keyed_actions(menu: QMenu) -> Iterator[QAction]:
    """The commands of a menu and its submenus that have a key and apply to what is open."""
    for action in filter(QAction.isVisible, menu.actions()):
        inner = [each for each in menu.findChildren(QMenu) if each.menuAction() is action]
        if inner:
            yield from keyed_actions(inner[0])
        elif not action.shortcut().isEmpty():
            yield action


class KeySheet(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setWindowTitle("Keys")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        native = QKeySequence.SequenceFormat.NativeText
        groups = {
            name: [
                (action.iconText().removesuffix("…"), action.shortcut().toString(native))
                for action in keyed_actions(menu)
            ]
            for name, menu in shell.menus.items()
            if menu.menuAction().isVisible()
        }
        columns = QHBoxLayout(self)
        columns.setContentsMargins(24, 20, 24, 20)
        columns.setSpacing(36)
        used = ROWS
        for title, keys in (groups | OTHER_KEYS).items():
            if not keys:
                continue
            if used + len(keys) > ROWS:
                columns.addLayout(stack := QVBoxLayout())
                stack.setSpacing(18)
                stack.addStretch(1)
                used = 0
            stack.insertWidget(stack.count() - 1, column(label(title, "heading"), _table(keys)))
            used += len(keys) + 2


def _table(keys: list[tuple[str, str]]) -> QWidget:
    table = QWidget()
    grid = QGridLayout(table)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(4)
    grid.setHorizontalSpacing(20)
    for row, (name, key) in enumerate(keys):
        grid.addWidget(label(name), row, 0)
        grid.addWidget(label(key, "key"), row, 1, Qt.AlignmentFlag.AlignRight)
    return table
