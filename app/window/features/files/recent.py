"""File > Open Recent."""

from pathlib import Path

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow


def install(shell: Shell) -> None:
    files, document = shell.menus["File"], shell.workspace.document
    menu = files.addMenu("Open &Recent")
    files.insertMenu(files.actions()[1], menu)
    menu.setObjectName("recent")
    menu.setToolTipsVisible(True)

    def forget() -> None:
        shell.preferences.remove("recent")
        shell.remembered.emit()

    def fill() -> None:
        for action in menu.actions():
            menu.removeAction(action)
            action.deleteLater()  # one of them may be running
        for path in map(Path, shell.recent):
            action = menu.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"))
            action.triggered.connect(lambda _, path=path: shell.open_requested.emit(str(path)))
        menu.addSeparator()
        menu.addAction("Clear Menu", forget)
        menu.setEnabled(bool(shell.recent))

    asked: list[str] = []

    def note_opened() -> None:
        """A file counts once it has opened."""
        if (source := document.state.source) in asked and Path(source).is_file():
            asked.clear()
            shell.remember(source)

    shell.open_requested.connect(asked.append)
    document.changed.connect(note_opened)
    follow(fill, shell.remembered)
