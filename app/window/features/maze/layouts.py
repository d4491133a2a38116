"""Making a maze from turns or a seed, and saving one."""

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, label, row
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.errors import InputError
from sightwalk.core.maze import MAZE_EXTENSIONS, save_maze, turn_maze
from sightwalk.core.maze.layout import MAX_SIDE


def install(shell: Shell) -> None:
    dialog = NewMaze(shell)

    def save() -> None:
        if maze := shell.workspace.document.state.maze:
            export(shell, "Maze", MAZE_EXTENSIONS, save_maze, maze, verb="Save")

    new = shell.add_command(
        "File",
        "&New Maze…",
        dialog.open,
        icon="grid",
        shortcut="Ctrl+Shift+N",
        tip="Make a maze from turns, or generate one",
    )
    shell.menus["File"].insertAction(shell.commands["Open"], new)
    shell.only_for(MAZE, shell.add_command("File", "Save &Maze…", save))


class NewMaze(QDialog):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._open_requested = shell.open_requested
        self.setWindowTitle("New Maze")
        self._turns = QLineEdit("LRRLLR")
        self._turns.setObjectName("turns")
        self._turns.returnPressed.connect(self._build)
        self._note = label("L or R for each T junction, in the order that solves it.", "muted")
        self._note.setWordWrap(True)
        self._columns = _spinner("columns", 2, MAX_SIDE, 8)
        self._rows = _spinner("rows", 2, MAX_SIDE, 8)
        self._seed = _spinner("maze seed", 0, 2**31 - 1, 0)
        self._loops = _spinner("loops", 0, 100, 0)
        self._loops.setSuffix("%")
        self._loops.setToolTip("The share of spare walls to remove")
        build, generate = button("Build", self._build), button("Generate", self._generate)
        for each in (build, generate):
            each.setAutoDefault(False)
        form = QFormLayout(self)
        form.setContentsMargins(18, 14, 18, 16)
        form.addRow(label("From turns", "heading"))
        form.addRow(self._note)
        form.addRow("Turns", row(self._turns, build))
        heading = label("At random", "heading")
        heading.setContentsMargins(0, 14, 0, 0)
        form.addRow(heading)
        form.addRow("Columns", self._columns)
        form.addRow("Rows", self._rows)
        form.addRow("Seed", self._seed)
        form.addRow("Loops", self._loops)
        form.addRow("", generate)

    def _build(self) -> None:
        try:
            maze = turn_maze("".join(self._turns.text().replace(",", " ").split()))
        except InputError as error:
            self._note.setText(str(error))
        else:
            self._open(maze.name)

    def _generate(self) -> None:
        size = f"{self._columns.value()}x{self._rows.value()}"
        self._open(f"generate:{size}:{self._seed.value()}:{self._loops.value() / 100}")

    def _open(self, source: str) -> None:
        self.accept()
        self._open_requested.emit(source)


def _spinner(name: str, low: int, high: int, value: int) -> QSpinBox:
    box = QSpinBox(minimum=low, maximum=high, value=value)
    box.setObjectName(name)
    return box
