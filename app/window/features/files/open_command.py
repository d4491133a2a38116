"""Opening a study, a model or a maze: from a dialog, a drop or the samples."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent, QKeySequence

from sightwalk.app.window.dialogs import ask_to_open, patterns
from sightwalk.app.window.features.files.studies import when_work_is_safe
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.studies import Studies
from sightwalk.app.window.shell import Shell
from sightwalk.core.formats import READERS, SAMPLES
from sightwalk.core.maze import MAZE_EXTENSIONS, TWELVE
from sightwalk.core.study.file import EXTENSION, is_study

EXTENSIONS = (EXTENSION, *READERS, *MAZE_EXTENSIONS)
_BY_RANK = sorted((EXTENSION, *READERS), key=lambda kind: kind in (".png", ".jpg", ".jpeg", ".pgm"))


def install(shell: Shell) -> None:
    models, studies = shell.workspace.shared(Models), shell.workspace.shared(Studies)

    def open_source(source: str) -> None:
        opener = studies.open if is_study(source) else models.open
        when_work_is_safe(shell, lambda: opener(source))

    shell.open_requested.connect(open_source)
    filters = f"Studies, models and mazes ({patterns(EXTENSIONS)});;All files (*)"
    shell.add_command(
        "File",
        "&Open…",
        lambda: ask_to_open(shell, "Open", filters, shell.open_requested.emit),
        icon="folder-open-outline",
        shortcut=QKeySequence.StandardKey.Open,
        tip="Open a study, a model or a maze, or drop one on the window",
        toolbar=True,
    )
    samples = shell.menus["File"].addMenu("Open &Sample")
    for titles in (SAMPLES, {turns: f"Maze {turns}" for turns in TWELVE}):
        for name, title in titles.items():
            action = shell.commands[title] = samples.addAction(title)
            source = f"sample:{name}"
            action.triggered.connect(lambda _, source=source: shell.open_requested.emit(source))
        samples.addSeparator()
    shell.setAcceptDrops(True)
    shell.installEventFilter(_DropCatcher(shell))


class _DropCatcher(QObject):
    def eventFilter(self, shell: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not isinstance(shell, Shell):
            return False
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.acceptProposedAction()
            if event.type() == QEvent.Type.Drop:
                # A model is often dragged together with its materials and textures.
                models = [
                    file for kind in _BY_RANK for file in files if file.lower().endswith(kind)
                ]
                shell.open_requested.emit((models or files)[0])
        return bool(files)
