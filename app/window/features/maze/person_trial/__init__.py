"""Take the agent's place: a person's attempts at a maze, which join the people's data."""

from dataclasses import replace
from itertools import count

from sightwalk.app.window.features.maze.person_trial.trial import TrialScreen
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, label
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.errors import InputError
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People

TIP = "Walk a maze six times in first person, with the plan hidden"


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    screen = TrialScreen(shell)

    def begin() -> None:
        maze, people = document.state.maze, document.state.get(Comparisons).people
        if maze is None:
            return
        try:
            maze.check_solvable()
        except InputError as error:
            workspace.warned.emit(str(error))
            return
        taken = {subject for subject, _, _ in people.rows} if people else set()
        workspace.view.playing.set(False)
        screen.open(maze, next(name for n in count(1) if (name := f"Person {n}") not in taken))

    def record(subject: str, errors: list[float]) -> None:
        before = document.state.get(Comparisons)
        known = before.people or People("Walked here", ())
        rows = tuple((subject, attempt, error) for attempt, error in enumerate(errors, 1))
        state = document.state.having(replace(before, people=known.joined_by(rows)))
        document.edit("Add Person's Attempts", state)
        shell.show_page("People")
        text = f"Added {len(rows)} attempt{'s' * (len(rows) > 1)} by {subject} to people's errors."
        if known.rows and not known.has_subjects:
            text += f" {known.name} names no subjects, so it now counts as one."
        workspace.told.emit(text)

    screen.finished.connect(record)
    command = shell.add_command("Maze", "&Take the Agent's Place…", begin, tip=TIP)
    shell.only_for(MAZE, command)
    note = label(f"{TIP}. The errors join the data above.", "muted", wrap=True)
    start = button("Take the Agent's Place…", begin, TIP)
    shell.add_panel("right", "Try it yourself", note, start, page="People")
