"""Opening a model: from a dialog, a drop or the samples."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent, QKeySequence

from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import ask_to_open, follow
from sightwalk.core.formats import READERS, SAMPLES


def install(shell: Shell) -> None:
    document = shell.workspace.document
    shell.open_requested.connect(shell.workspace.shared(Models).open)
    patterns = " ".join(f"*{extension}" for extension in READERS)
    filters = f"Models ({patterns});;All files (*)"
    shell.add_command(
        "File",
        "&Open…",
        lambda: ask_to_open(shell, "Open a Model", filters, shell.open_requested.emit),
        icon="folder-open-outline",
        shortcut=QKeySequence.StandardKey.Open,
        tip="Open a model, or drop one on the window",
        toolbar=True,
    )
    samples = shell.menus["File"].addMenu("Open &Sample")
    for name, title in SAMPLES.items():
        action = shell.commands[title] = samples.addAction(title)
        action.triggered.connect(lambda _, name=name: shell.open_requested.emit(f"sample:{name}"))
    shell.setAcceptDrops(True)
    shell.installEventFilter(_DropCatcher(shell))

    def show_name() -> None:
        scene = document.state.scene
        shell.setWindowTitle(f"{scene.name} — Sightwalk" if scene else "Sightwalk")

    follow(show_name, document.changed)


class _DropCatcher(QObject):
    def eventFilter(self, shell: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not isinstance(shell, Shell):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                # A model is often dragged together with its materials and textures.
                models = [file for file in files if file.lower().endswith(tuple(READERS))]
                shell.open_requested.emit((models or files)[0])
        return bool(files)
