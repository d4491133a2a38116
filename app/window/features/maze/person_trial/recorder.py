"""Keeps subjects' steps on disk until their study is saved, and offers back what a crash left."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from sightwalk.app.window.dialogs import Role, ask
from sightwalk.app.window.features.files.studies import when_work_is_safe
from sightwalk.app.window.features.files.studies.recovery import Autosave, recovery_folder
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.studies import Studies
from sightwalk.app.window.shell import Shell
from sightwalk.core.errors import InputError
from sightwalk.core.maze.journal import JOURNAL_EXTENSION, read_journal, sync_journal, write_journal
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People
from sightwalk.core.maze.protocol import MazeProtocol
from sightwalk.core.maze.traversal import Traversal
from sightwalk.core.study.state import Study

Journal = tuple[MazeProtocol | None, tuple[Traversal, ...]]
NOBODY = People("Walked here", ())


def people_in(state: Study) -> People:
    people = state.get(Comparisons).people
    return NOBODY if people is None else people


def _with_people(state: Study, people: People) -> Study:
    return state.having(replace(state.get(Comparisons), people=people))


class TrialRecorder:
    """Each sitting of a subject has a journal, and joins the document when it ends."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._workspace = shell, shell.workspace
        self._unsaved: list[Autosave] = []
        self._open: Autosave | None = None
        self._protocol: MazeProtocol | None = None
        self._lines: list[MazeProtocol | Traversal | None] = []
        """Waiting to be written."""
        self._made: dict[tuple[int, int], Traversal] = {}
        self.problem = ""
        """Why the latest step is not on disk, if it is not."""
        studies = self._workspace.shared(Studies)
        studies.stored.connect(lambda _: None if studies.is_modified else self._discard())
        shell.closing.connect(self._discard)
        self._workspace.jobs.submit("journals", _left_behind, self._offer)

    def begin(self, earlier: Sequence[Traversal], protocol: MazeProtocol | None) -> None:
        """With the subject's `earlier` attempts, a journal is known for a later copy of them."""
        name = f"{time.time_ns()}-{secrets.token_hex(4)}{JOURNAL_EXTENSION}"
        self._open, self._protocol = Autosave(recovery_folder() / name), protocol
        self._lines, self._made = [protocol, *earlier], {}

    def note(self, attempt: Traversal) -> None:
        if self._open is None or not (attempt.times or attempt.is_finished):
            return
        self._made[attempt.block, attempt.attempt], path = attempt, self._open.path
        self._lines.append(attempt)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._open.claim()
            write_journal(path, self._lines)
        except OSError as error:
            self.problem = f"A crash would lose these steps: {error.strerror}."
            return
        self._lines, self.problem = [], ""
        jobs = self._workspace.jobs
        jobs.submit("journal", lambda: sync_journal(path), lambda _: None, let_finish=True)

    def finish(self) -> list[Traversal]:
        """The attempts of the sitting, which are now in the document."""
        made, document = list(self._made.values()), self._workspace.document
        if made and self._open:
            self._unsaved.append(self._open)
            state = _with_people(document.state, people_in(document.state).recording(made))
            state = state.having(self._protocol) if self._protocol else state
            document.edit("Add Person's Attempts", state)
        self._open, self._made = None, {}
        return made

    def _discard(self) -> None:
        while self._unsaved:
            self._unsaved.pop().discard()

    def _offer(self, found: dict[Autosave, Journal]) -> None:
        shell = self._shell
        if not found:
            return
        # A recovered study comes first, so that these can join it.
        is_opening = any(map(self._workspace.jobs.is_busy, ("start", "open")))
        is_asking = any(box.isVisible() for box in shell.findChildren(QMessageBox))
        if is_opening or is_asking or not shell.plan.isEnabled():
            QTimer.singleShot(100, shell, lambda: self._offer(found))
            return
        names = ", ".join(dict.fromkeys(made[0].subject for _, made in found.values()))
        ask(
            shell,
            f"Recover the maze attempts of {names}?",
            "Sightwalk did not close properly. It wrote down each step as it was taken.",
            {
                "Recover": (Role.AcceptRole, lambda: self._recover(found)),
                "Discard": (Role.DestructiveRole, lambda: [*map(Autosave.discard, found)]),
                "Later": (Role.RejectRole, lambda: [*map(Autosave.release, found)]),
            },
        )

    def _recover(self, found: dict[Autosave, Journal]) -> None:
        shell, document = self._shell, self._workspace.document

        def add() -> None:
            state, notes = document.state, list[str]()
            try:
                for journal in found.values():
                    state = _recovered(state, *journal, notes)
            except InputError as error:
                self._workspace.warned.emit(str(error))
                return
            document.edit("Recover Attempts", state)
            self._unsaved += found
            shell.show_page("People")
            self._workspace.told.emit(" ".join(["The attempts are back. Save the study.", *notes]))

        def open_maze() -> None:
            maze = next(iter(found.values()))[1][0].maze
            models = self._workspace.shared(Models)
            models.load("Recovering", lambda: Study(maze=maze), lambda _: add())

        if document.state.maze:
            add()
        else:
            when_work_is_safe(shell, open_maze)


def _recovered(
    state: Study, protocol: MazeProtocol | None, made: Sequence[Traversal], notes: list[str]
) -> Study:
    if protocol:
        subjects = dict(protocol.subjects) | dict(state.get(MazeProtocol).subjects)
        state = state.having(replace(protocol, subjects=tuple(subjects.items())))
    walker = replace(NOBODY.recording(made), name="recovered")
    return _with_people(state, people_in(state).merged(walker, notes.append))


def _left_behind() -> dict[Autosave, Journal]:
    """The journals that no running window holds, oldest first, now claimed."""
    files = map(Autosave, sorted(recovery_folder().glob(f"*{JOURNAL_EXTENSION}")))
    read = {each: read_journal(each.path) for each in files if each.claim()}
    return {each: journal for each, journal in read.items() if journal[1]}
