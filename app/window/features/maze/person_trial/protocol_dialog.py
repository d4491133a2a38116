"""The experimenter's dialog: set out a protocol, see each subject's sequence, and start."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
)

from sightwalk.app.window.dialogs import ask_to_open_several, patterns
from sightwalk.app.window.forms import FIELD_WIDTH, tooltip
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, label, row
from sightwalk.core.errors import InputError
from sightwalk.core.maze import MAZE_EXTENSIONS, Maze, open_maze
from sightwalk.core.maze.protocol import MazeProtocol
from sightwalk.core.maze.traversal import maze_from

_MOST_LISTED = 240
Roles = QDialogButtonBox.ButtonRole


class ProtocolDialog(QDialog):
    def __init__(self, shell: Shell, start: Callable[[], object]) -> None:
        super().__init__(shell)
        self.setObjectName("protocol")
        self.setWindowTitle("Run an Experiment")
        self._document, self._start = shell.workspace.document, start
        maze = self._document.state.maze
        self._known: dict[str, Maze] = {maze.name: maze} if maze else {}
        self.instructions, self.mazes = QPlainTextEdit(), QPlainTextEdit()
        self.mazes.setToolTip("One a line: turns, generate:8x8:SEED, a file or the open maze")
        self.conditions = QLineEdit(placeholderText="None")
        self.conditions.setToolTip(
            "Labels, set apart by commas, that take turns maze by maze. They change nothing on "
            "screen, and subjects never see them."
        )
        self.full_screen, self.numbers = QCheckBox(), dict[str, QSpinBox]()
        self.sequences, self.note = QPlainTextEdit(readOnly=True), label(wrap=True)
        self.sequences.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        for box in (self.instructions, self.mazes, self.sequences):
            box.setTabChangesFocus(True)
            box.setFixedHeight(6 * box.fontMetrics().lineSpacing() + 10)
        form = QFormLayout(self)
        form.addRow("Instructions", self.instructions)
        form.addRow("Mazes", row(self.mazes, button("Add Files…", self._ask_for_mazes)))
        for name, spec in MazeProtocol.specs():
            if spec.kind is int:
                self.numbers[name] = QSpinBox(minimum=int(spec.low), maximum=int(spec.high))
                self.numbers[name].setFixedWidth(FIELD_WIDTH)
            field = self.numbers.get(name, self.full_screen)
            field.setToolTip(tooltip(spec))
            form.addRow(spec.label, field)
        form.addRow("Conditions", self.conditions)
        form.addRow("Sequences", column(self.sequences, self.note))
        self.go = button("Start", self._accept, "Hide all this, and ask for a subject", "primary")
        tip = "Browse and Gray's: a practice maze and four more of the twelve, six attempts at each"
        buttons = QDialogButtonBox()
        buttons.addButton(
            button("Preset", lambda: self._fill(MazeProtocol()), tip), Roles.ResetRole
        )
        buttons.addButton(button("Close", self._keep, "Keep it for later"), Roles.RejectRole)
        buttons.addButton(self.go, Roles.AcceptRole)
        self.go.setDefault(True)
        form.addRow(buttons)
        self.setMinimumWidth(720)
        self._fill(self._document.state.get(MazeProtocol))
        for signal in (self.mazes.textChanged, self.conditions.textChanged):
            signal.connect(self._preview)
        for number in self.numbers.values():
            number.valueChanged.connect(self._preview)
        self.finished.connect(self.deleteLater)

    def _fill(self, protocol: MazeProtocol) -> None:
        self._known |= {name: maze_from(name, layout) for name, layout in protocol.mazes}
        self.instructions.setPlainText(protocol.instructions)
        self.mazes.setPlainText("\n".join(name for name, _ in protocol.mazes))
        self.conditions.setText(", ".join(protocol.conditions))
        self.full_screen.setChecked(protocol.full_screen)
        for name, box in self.numbers.items():
            box.setValue(getattr(protocol, name))
        self._preview()

    def _read(self) -> MazeProtocol:
        names = [line.strip() for line in self.mazes.toPlainText().splitlines() if line.strip()]
        self._known |= {name: open_maze(name) for name in names if name not in self._known}
        numbers: dict[str, Any] = {name: box.value() for name, box in self.numbers.items()}
        protocol = replace(
            self._document.state.get(MazeProtocol).with_mazes([self._known[n] for n in names]),
            instructions=self.instructions.toPlainText().strip(),
            conditions=tuple(filter(None, map(str.strip, self.conditions.text().split(",")))),
            full_screen=self.full_screen.isChecked(),
            **numbers,
        )
        protocol.check()
        return protocol

    def _preview(self) -> None:
        try:
            protocol = self._read()
        except InputError as error:
            lines, text = [], str(error)
        else:
            whole = protocol.cycle * max(len(protocol.conditions), 1)
            lines = [_sequence(protocol, n + 1) for n in range(min(whole, _MOST_LISTED))]
            text = f"Each maze has each place equally often in every {protocol.cycle} subjects."
        self.sequences.setPlainText("\n".join(lines))
        self.note.setText(text)
        self.go.setEnabled(bool(lines))

    def _ask_for_mazes(self) -> None:
        def add(paths: list[str]) -> None:
            self.mazes.appendPlainText("\n".join(paths))

        ask_to_open_several(self, "Add Mazes", f"Mazes ({patterns(MAZE_EXTENSIONS)})", add)

    def _keep(self) -> None:
        if self.go.isEnabled():
            self._document.put("Change Protocol", self._read())
        self.accept()

    def _accept(self) -> None:
        self._keep()
        self._start()


def _sequence(protocol: MazeProtocol, number: int) -> str:
    visits = protocol.sequence(number)
    names = (each.maze.name + f" ({each.condition})" * bool(each.condition) for each in visits)
    return f"{number}:  {',  '.join(names)}"
