"""The two ways to begin: one person at one maze, or the next subject of a protocol."""

from dataclasses import dataclass
from itertools import count

from PySide6.QtWidgets import QFormLayout, QLineEdit, QRadioButton, QSpinBox, QWidget

from sightwalk.app.window.widgets import column
from sightwalk.core.errors import InputError
from sightwalk.core.maze import Maze
from sightwalk.core.maze.lab import THE_TWELVE
from sightwalk.core.maze.people import People
from sightwalk.core.maze.person import Trial, unseen_maze
from sightwalk.core.maze.protocol import MazeProtocol, MazeVisit
from sightwalk.core.maze.subjects import Subject
from sightwalk.core.maze.traversal import Traversal


@dataclass
class Sitting:
    trials: list[Trial]
    earlier: tuple[Traversal, ...]
    protocol: MazeProtocol | None = None
    """With this subject enrolled."""


class SittingForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name, self.number = QLineEdit(maxLength=60), QSpinBox(minimum=1, maximum=99_999)
        self.number.setToolTip("Sets the mazes and their order. Give each computer its own range.")
        self.number.valueChanged.connect(self._suggest_name)
        self._unseen = QRadioButton("One of the twelve, at random")
        self._open = QRadioButton("The open maze")
        self._unseen.setToolTip("Not the open one, nor one that this person has walked")
        self._open.setObjectName("open maze")
        self._which = column(self._unseen, self._open)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow("Number", self.number)
        self._rows.addRow("Name", self.name)
        self._rows.addRow("Maze", self._which)
        self._protocol: MazeProtocol | None = None

    def reset(self, maze: Maze, people: People, protocol: MazeProtocol | None) -> None:
        self._maze, self._people, self._protocol = maze, people, protocol
        self._rows.setRowVisible(self.number, protocol is not None)
        self._rows.setRowVisible(self._which, protocol is None)
        (self._unseen if maze in THE_TWELVE else self._open).setChecked(True)
        self.name.clear()
        if protocol:
            first = max(dict(protocol.subjects), default=0) + 1
            self.number.setValue(next(n for n in count(first) if not people.subject(f"S{n}")))
            self._suggest_name()
        else:
            names = (f"Person {n}" for n in count(1))
            self.name.setPlaceholderText(next(n for n in names if not people.subject(n)))

    def advice(self) -> str:
        """How to carry on with the latest subject who stopped short, if one did."""
        if protocol := self._protocol:
            for number, name in reversed(protocol.subjects):
                known = self._people.subject(name)
                if known and not known.reason and protocol.is_left_for(number, known.traversals):
                    return f"{name} has not finished. To carry on, enter the number {number}."
        return ""

    def sitting(self) -> Sitting:
        name = " ".join(self.name.text().split()) or self.name.placeholderText()
        known = self._people.subject(name)
        subject = known or Subject(name)
        name, done, number = subject.name, subject.traversals, self.number.value()
        if (protocol := self._protocol) is None:
            seen = [self._maze, *(each.maze for each in done)]
            maze = unseen_maze(seen) if self._unseen.isChecked() else self._maze
            visit = MazeVisit(maze, max((each.block for each in done), default=0) + 1)
            return Sitting([Trial(visit, name)], done)
        holder = dict(protocol.subjects).get(number)
        if holder not in (None, name) and self._people.subject(holder or ""):
            raise InputError(f"Number {number} is {holder}. Give a new subject a new number.")
        if known and holder != name:
            raise InputError(f"There is a subject {name} already. Give another name.")
        if not protocol.is_left_for(number, done):
            raise InputError(f"{name} has finished, or began under another protocol.")
        trials = [Trial(v, name, protocol.attempts, done) for v in protocol.sequence(number)]
        return Sitting(trials, done, protocol.enrolling(number, name))

    def _suggest_name(self) -> None:
        if self._protocol:
            number = self.number.value()
            self.name.setPlaceholderText(dict(self._protocol.subjects).get(number, f"S{number}"))
