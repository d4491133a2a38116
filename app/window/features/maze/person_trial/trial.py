"""A person's trial. It covers the whole window, since nearly every part gives the maze away."""

import math
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QWidget,
)

from sightwalk.app.window.features.views.first_person.view import EyeView
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, label, row, stack
from sightwalk.core.building import Building
from sightwalk.core.maze import CELL, TWELVE, Maze, centres, maze_building, turn_maze
from sightwalk.core.maze.person import ATTEMPTS, Trial, unseen_maze
from sightwalk.core.views import Mark, Pose, renderer_of

TITLE = "Maze trial[*]"
CRUMB, GOAL = (204, 58, 48), (52, 168, 92)
INSTRUCTIONS = (
    f"You will walk the same maze {ATTEMPTS} times. Reach the goal with as few wrong turns as you "
    "can. Time does not count.\n\n"
    "Red breadcrumbs mark where you have been. At a dead end, follow them back and try another "
    "way. The goal is a green disc, which appears only after your last turn towards it."
)
KEYS = "↑ ↓ walk   ·   ← → turn   ·   Shift hurries   ·   Esc stops"
_CRUMB_REACH = 16  # cells
_PITCH = -0.22  # low enough to see the next cell's floor


class TrialScreen(QWidget):
    finished = Signal(str, list)
    """A subject, and the error of each attempt that they finished."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("trial")
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.trial: Trial | None = None
        self._shell, self._title = shell, ""
        self._covered: list[QWidget] = []
        self._seen: dict[str, list[Maze]] = {}
        self.eye = EyeView(shell.workspace, sunlit=False)  # nothing may show north
        self.eye.set_caption(KEYS)
        self.eye.moved.connect(self._note_step)
        self.name = QLineEdit(maxLength=60)
        self._unseen = QRadioButton("One of the twelve, at random")
        self._open = QRadioButton("The open maze")
        self._unseen.setToolTip("Not the open one, nor one that this person has just walked")
        self._open.setObjectName("open maze")
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        form.addRow("Maze", column(self._unseen, self._open))
        self.heading, self.text = label(role="heading"), label(wrap=True)
        self.heading.setStyleSheet("font-size: 20px")
        self.go = button("Begin", self._proceed, role="primary")
        self.stop = button("Stop", self.end)
        self.stop.setMinimumHeight(self.go.sizeHint().height())
        actions = row(self.stop, self.go)
        self._card = column(self.heading, self.text, self._form, actions, spacing=18)
        self._card.setFixedWidth(440)
        self.progress = label(role="heading")
        bar = QHBoxLayout()
        bar.setContentsMargins(16, 8, 12, 8)
        bar.addWidget(self.progress, 1)
        bar.addWidget(button("Stop…", self._pause))
        self._walking = QWidget()
        walking = stack(self._walking)
        walking.setSpacing(0)
        walking.addLayout(bar)
        walking.addWidget(self.eye, 1)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._walking, 0, 0)
        layout.addWidget(self._card, 0, 0, Qt.AlignmentFlag.AlignCenter)
        self.hide()
        shell.close_guards.insert(0, self._before_closing)

    def open(self, maze: Maze, name: str) -> None:
        shell, self._maze = self._shell, maze
        self._covered = [
            part
            for part in shell.findChildren(
                QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly
            )
            if part is not self and part.isEnabled()
        ]
        for part in self._covered:
            part.setEnabled(False)
        self._title = shell.windowTitle()
        shell.setWindowTitle(TITLE)
        shell.installEventFilter(self)
        self.setGeometry(shell.rect())
        self.show()
        self.raise_()
        (self._unseen if maze in map(turn_maze, TWELVE) else self._open).setChecked(True)
        self._say("Take the agent's place", f"{INSTRUCTIONS}\n\n{KEYS}", "Begin", "Cancel")
        self.name.clear()
        self.name.setPlaceholderText(name)
        self.name.setFocus()

    def end(self) -> None:
        """Uncover the window, and hand over the finished attempts."""
        shell, trial, self.trial = self._shell, self.trial, None
        shell.workspace.jobs.cancel("trial")
        shell.removeEventFilter(self)
        shell.setWindowTitle(self._title)
        for part in self._covered:
            part.setEnabled(True)
        self._covered = []
        self.hide()
        self.eye.show_pose(None, self.eye.pose)
        shell.views.currentWidget().setFocus()
        if trial and trial.errors:
            self.finished.emit(self._subject, trial.errors)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # no command of the window may run
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._shell.rect())
        elif event.type() == QEvent.Type.WindowTitleChange and self._shell.windowTitle() != TITLE:
            self._title = self._shell.windowTitle()
            self._shell.setWindowTitle(TITLE)
        return isinstance(event, QDropEvent)  # a dropped file must not open

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._card.isVisible():
            (self.stop if self.stop.hasFocus() else self.go).click()
        elif event.key() == Qt.Key.Key_Escape:
            self._pause()

    @property
    def _subject(self) -> str:
        return " ".join(self.name.text().split()) or self.name.placeholderText()

    def _say(self, heading: str, text: str, go: str, stop: str = "") -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        self.text.setMinimumHeight(0)
        self.text.setMinimumHeight(self.text.heightForWidth(self._card.width()))
        self.go.setText(go)
        self.go.setEnabled(True)
        self.stop.setText(stop)
        self.stop.setVisible(bool(stop))
        self._form.setVisible(self.trial is None)
        self._card.show()
        self.go.setFocus()
        self._walking.hide()

    def _pause(self) -> None:
        if self.trial is None or self.trial.is_over:
            self.end()
        elif self._walking.isVisible():
            done = len(self.trial.errors)
            text = "If you stop now, the attempt under way is dropped"
            text += " and the finished ones are kept." if done else ", and nothing is recorded."
            self._say(f"Paused in attempt {done + 1} of {ATTEMPTS}", text, "Carry On", "Stop")

    def _proceed(self) -> None:
        if self.trial is None:
            self._prepare()
        elif self.trial.is_over:
            self.end()
        else:
            if self.trial.has_arrived:
                self._start_attempt(self.trial)
            self.progress.setText(f"Attempt {len(self.trial.errors) + 1} of {ATTEMPTS}")
            self._walking.show()
            self.eye.setFocus()
            self._card.hide()

    def _prepare(self) -> None:
        seen = self._seen.setdefault(self._subject, [])
        maze = unseen_maze([self._maze, *seen]) if self._unseen.isChecked() else self._maze

        def build() -> Building:
            building = maze_building(maze)
            renderer_of(building)
            return building

        def begin(building: Building) -> None:
            seen.append(maze)
            self.trial, self._building = Trial(maze), building
            self._start_attempt(self.trial)
            self._proceed()

        self.go.setText("Getting ready…")
        self._shell.workspace.jobs.submit("trial", build, begin, abandoned=self.end)

    def _start_attempt(self, trial: Trial) -> None:
        trial.begin_attempt()
        pose = Pose(_middle(trial.maze.start), trial.maze.heading * math.pi / 2, _PITCH)
        self.eye.show_pose(None, pose)  # forgets the last picture
        self.eye.show_pose(self._building, pose, _marks(trial))

    def _note_step(self) -> None:
        if (trial := self.trial) is None or trial.has_arrived:
            return
        steps = len(trial.cells)
        trial.move_to(*self.eye.pose.place[:2])
        done = len(trial.errors)
        if trial.is_over:
            errors = "   ".join(f"{error:.0f}%" for error in trial.errors)
            text = f"Your share of wrong turns, attempt by attempt:\n\n{errors}"
            self._say(f"That was all {ATTEMPTS}. Thank you.", text, "Compare with the Agent")
        elif trial.has_arrived:
            text = f"That was attempt {done} of {ATTEMPTS}. The next starts at the same place, "
            text += "in the same maze, with the breadcrumbs swept away."
            self._say("You reached the goal", text, f"Start Attempt {done + 1}", "Stop and Keep")
        elif len(trial.cells) > steps:
            self.eye.show_pose(self._building, self.eye.pose, _marks(trial))

    def _before_closing(self, proceed: Callable[[], None]) -> None:
        if self.isVisible():
            self.end()
        proceed()


def _middle(cell: tuple[float, float]) -> tuple[float, float, float]:
    x, y = centres(cell).tolist()
    return x, y, 0.0


def _marks(trial: Trial) -> list[Mark]:
    between = {((a + c) / 2, (b + d) / 2) for (a, b), (c, d) in pairwise(trial.cells)}
    near = [at for at in {*trial.cells, *between} if math.dist(at, trial.cells[-1]) < _CRUMB_REACH]
    marks = [Mark(_middle(at), 0.13, CRUMB) for at in near]
    if goal := trial.goal_ahead():
        marks.append(Mark(_middle(goal), 0.4 * CELL, GOAL))
    return marks
