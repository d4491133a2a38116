"""The screen on which people walk mazes, with a card to read between attempts."""

import math
import time
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QScrollArea, QWidget

from sightwalk.app.window.features.maze.person_trial.cover import WindowCover
from sightwalk.app.window.features.maze.person_trial.recorder import TrialRecorder, people_in
from sightwalk.app.window.features.maze.person_trial.sittings import SittingForm
from sightwalk.app.window.features.views.first_person.view import EyeView
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, label, row, stack
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.maze import CELL, Maze, centres, maze_building
from sightwalk.core.maze.person import Trial
from sightwalk.core.maze.protocol import INSTRUCTIONS, MazeProtocol
from sightwalk.core.maze.subjects import PRACTICE
from sightwalk.core.maze.traversal import way_between
from sightwalk.core.views import Mark, Pose, renderer_of, step

CRUMB, GOAL = (204, 58, 48), (52, 168, 92)
KEYS = "↑ ↓ walk   ·   ← → turn   ·   Shift hurries   ·   Esc pauses"
_CRUMB_REACH = 16  # cells
_PITCH = -0.22  # low enough to see the next cell's floor
Step = Callable[[], object]


class TrialScreen(WindowCover):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setObjectName("trial")
        self.trial: Trial | None = None
        self._trials: list[Trial] = []
        self._protocol: MazeProtocol | None = None
        self._recorder, self._document = TrialRecorder(shell), shell.workspace.document
        self._added: dict[str, None] = {}
        self._seconds = self._zero = 0.0
        """The attempt's time while it is paused, and the clock's time at its start while not."""
        self.eye = EyeView(shell.workspace, sunlit=False)  # nothing may show north
        self.eye.set_caption(KEYS)
        self.eye.moved.connect(self._note_step)
        self.form = SittingForm()
        self.name = self.form.name
        self.heading, self.text = label(role="heading"), label(wrap=True)
        self.heading.setStyleSheet("font-size: 22px")
        self.text.setStyleSheet("font-size: 15px")
        self.problem, self._fault = label(role="problem", wrap=True), label(role="problem")
        self._go: Step = self.end
        self._stop: Step = self.end
        self.go = button("Begin", lambda: self._go(), role="primary")
        self.stop = button("Stop", lambda: self._stop())
        self.stop.setMinimumHeight(self.go.sizeHint().height())
        parts = self.heading, self.text, self.form, self.problem, row(self.stop, self.go)
        self._card = column(*parts, spacing=18)
        self._card.setFixedWidth(540)
        QGridLayout(page := QWidget()).addWidget(self._card, 0, 0, Qt.AlignmentFlag.AlignCenter)
        self._reading = QScrollArea(widgetResizable=True)  # instructions may be long
        self._reading.setFrameShape(QScrollArea.Shape.NoFrame)
        self._reading.setWidget(page)
        self.progress = label(role="heading")
        bar = QHBoxLayout()
        bar.setContentsMargins(16, 8, 12, 8)
        bar.addWidget(self.progress, 1)
        bar.addWidget(self._fault)
        bar.addWidget(button("Pause", self._pause))
        self._walking = QWidget()
        walking = stack(self._walking)
        walking.setSpacing(0)
        walking.addLayout(bar)
        walking.addWidget(self.eye, 1)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._walking, 0, 0)
        layout.addWidget(self._reading, 0, 0)
        shell.close_guards.insert(0, self._before_closing)

    def open(self, maze: Maze, protocol: MazeProtocol | None) -> None:
        self._maze, self._protocol, self._added = maze, protocol, {}
        self._was_unnamed = (
            bool(known := people_in(self._document.state)) and not known.has_subjects
        )
        self.cover(protocol is not None and protocol.full_screen)
        self._ask_who()

    def end(self) -> None:
        """Hand over what was walked, and uncover the window."""
        self._finish_sitting()
        self.uncover()
        if self._added:
            self._shell.show_page("People")
            text = f"Added the attempts of {', '.join(self._added)} to people's data."
            if self._was_unnamed:
                text += " The earlier data names no subjects, so it now counts as one."
            self._shell.workspace.told.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.isAutoRepeat():
            return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._card.isVisible():
            (self.stop if self.stop.hasFocus() else self.go).click()
        elif event.key() == Qt.Key.Key_Escape:
            if self._walking.isVisible():
                self._pause()
            elif not self._protocol and (self.trial is None or self.trial.is_over):
                self.end()

    def _say(
        self, heading: str, text: str, go: tuple[str, Step], stop: tuple[str, Step] | None = None
    ) -> None:
        self.heading.setText(heading)
        self.text.setText(text)
        self.text.setMinimumHeight(0)
        self.text.setMinimumHeight(self.text.heightForWidth(self._card.width()))
        (going, self._go), (stopping, self._stop) = go, stop or ("", self.end)
        self.go.setText(going)
        self.go.setEnabled(True)
        self.stop.setText(stopping)
        self.stop.setVisible(bool(stop))
        self.form.setVisible(not self._trials)
        self.problem.hide()
        self._reading.show()
        self.go.setFocus()
        self._walking.hide()

    def _ask_who(self) -> None:
        self._finish_sitting()
        state = self._document.state
        self._protocol = self._protocol and state.get(MazeProtocol)
        self.form.reset(self._maze, people_in(state), self._protocol)
        if self._protocol:
            text = f"The number sets the mazes and their order. {self.form.advice()}"
            self._say("Next subject", text, ("Begin", self._begin), ("End Experiment", self.end))
        else:
            text = f"You will walk the same maze 6 times. {INSTRUCTIONS}\n\n{KEYS}"
            self._say("Take the agent's place", text, ("Begin", self._begin), ("Cancel", self.end))
        self.name.setFocus()

    def _begin(self) -> None:
        try:
            sitting = self.form.sitting()
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self._trials = sitting.trials
        self._recorder.begin(sitting.earlier, sitting.protocol)
        if protocol := self._protocol:
            text = f"{protocol.instructions}\n\n{KEYS}".strip()
            self._say("Instructions", text, ("Continue", self._introduce), ("Back", self._ask_who))
        else:
            self._prepare()

    def _finish_sitting(self) -> None:
        self._shell.workspace.jobs.cancel("trial")
        self.trial, self._trials = None, []
        self.eye.show_pose(None, self.eye.pose)
        self._added |= dict.fromkeys(each.subject for each in self._recorder.finish())

    def _stopping(self) -> tuple[str, Step]:
        return "Stop and Keep", self._ask_who if self._protocol else self.end

    def _next_trial(self) -> Trial | None:
        return next((each for each in self._trials if not each.is_over), None)

    def _title_of(self, trial: Trial) -> str:
        """Neither the maze's name nor its condition."""
        is_practice = trial.visit.condition == PRACTICE
        alike = [t for t in self._trials if (t.visit.condition == PRACTICE) == is_practice]
        place = f" {alike.index(trial) + 1} of {len(alike)}" * (len(alike) > 1)
        return ("Practice maze" if is_practice else "Maze") + place

    def _introduce(self) -> None:
        if (trial := self._next_trial()) is None:
            text = "That was the last maze. Please call the experimenter."
            self._say("Thank you", text, ("Next Subject", self._ask_who))
            return
        times = "once" if trial.attempts == 1 else f"{trial.attempts} times"
        text = f"This is a new maze. You will walk it {times}."
        if len(trial.cells) > 1:
            text = "You carry on from where you stopped."
        if trial.visit.condition == PRACTICE:
            text += " It does not count."
        self._say(self._title_of(trial), text, ("Start", self._prepare), self._stopping())

    def _prepare(self) -> None:
        if (trial := self._next_trial()) is None:
            return

        def build() -> Building:
            # A first picture and step compile what they need before the attempt's clock starts.
            building, start = maze_building(trial.maze), _middle(trial.maze.start)
            renderer_of(building).first_person(start, 0.0, _PITCH, (8, 8), (), False)
            step(building, start, 0.0, 0.0)
            return building

        def begin(building: Building) -> None:
            self.trial, self._building = trial, building
            self._start_attempt(trial)

        self.go.setText("Getting ready…")
        self._shell.workspace.jobs.submit("trial", build, begin)

    def _start_attempt(self, trial: Trial) -> None:
        if trial.has_arrived:
            trial.begin_attempt()
        way = way_between(*trial.cells[-2:]) if len(trial.cells) > 1 else trial.maze.heading
        pose = Pose(_middle(trial.cells[-1]), way * math.pi / 2, _PITCH)
        self.eye.show_pose(None, pose)  # forgets the last picture
        self.eye.show_pose(self._building, pose, _marks(trial))
        self._seconds = max(filter(None, trial.latest.times), default=0.0)
        attempt = f"Attempt {trial.latest.attempt} of {trial.attempts}"
        self.progress.setText(f"{self._title_of(trial)}   ·   " * bool(self._protocol) + attempt)
        self._walk()

    def _walk(self) -> None:
        self._zero = time.perf_counter() - self._seconds
        self._walking.show()
        self.eye.setFocus()
        self._reading.hide()

    def _pause(self) -> None:
        self._seconds = time.perf_counter() - self._zero
        text = "If you stop now, every choice so far is kept."
        self._say("Paused", text, ("Carry On", self._walk), self._stopping())

    def _note_step(self) -> None:
        if (trial := self.trial) is None or trial.has_arrived:
            return
        steps = len(trial.cells)
        trial.move_to(*self.eye.pose.place[:2], round(time.perf_counter() - self._zero, 3))
        if len(trial.cells) == steps:
            return
        self._recorder.note(trial.latest)
        self._fault.setText(self._recorder.problem)
        done = len(trial.errors)
        if not trial.has_arrived:
            self.eye.show_pose(self._building, self.eye.pose, _marks(trial))
        elif not trial.is_over:
            text = f"That was attempt {done} of {trial.attempts}. The next starts at the same "
            text += "place, in the same maze, with the breadcrumbs swept away."
            again = f"Start Attempt {done + 1}", lambda: self._start_attempt(trial)
            self._say("You reached the goal", text, again, self._stopping())
        elif self._protocol:
            text = "That was your last attempt at this maze."
            self._say("You reached the goal", text, ("Continue", self._introduce))
        else:
            errors = "   ".join(f"{error:.0f}%" for error in trial.errors)
            text = f"Your share of wrong turns, attempt by attempt:\n\n{errors}"
            self._say(
                f"That was all {done}. Thank you.", text, ("Compare with the Agent", self.end)
            )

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
