"""Undo and redo."""

from PySide6.QtGui import QKeySequence

from sightwalk.app.window.shell import Shell


def install(shell: Shell) -> None:
    history, keys = shell.workspace.document.history, QKeySequence.StandardKey
    undo = shell.add_command("Edit", "Undo", history.undo, icon="undo", shortcut=keys.Undo)
    redo = shell.add_command("Edit", "Redo", history.redo, icon="redo", shortcut=keys.Redo)
    for action in (undo, redo):
        action.setPriority(action.Priority.LowPriority)  # shows the icon alone
        shell.toolbar.addAction(action)
    history.canUndoChanged.connect(undo.setEnabled)
    history.canRedoChanged.connect(redo.setEnabled)
    undo.setEnabled(False)
    redo.setEnabled(False)
    history.undoTextChanged.connect(lambda edit: undo.setText(f"&Undo {edit.replace('&', '&&')}"))
    history.redoTextChanged.connect(lambda edit: redo.setText(f"&Redo {edit.replace('&', '&&')}"))
