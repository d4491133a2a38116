"""The People page: load people's errors or choices, and group them."""

import html
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from sightwalk.app.window.dialogs import ask_to_open
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.maze.fit_panel import add_fit_panel
from sightwalk.app.window.forms import SettingsForm, choice_editor
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, label, row
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.maze import TWELVE
from sightwalk.core.maze.agent import MAX_JUNCTIONS
from sightwalk.core.maze.error_units import JunctionsNeeded
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.maze.people import People, read_people

GROUPS = {"Everyone": "all", "Fast, slow": "learners", "Each subject": "subject"}
GROUPS |= {"By condition": "condition", "By group": "group"}
HOW = "Load a CSV file of choices, or with the columns attempt and error, and optionally subject."


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    lab, jobs = workspace.shared(Lab), workspace.jobs

    def adopt(people: People | None) -> None:
        before = document.state.get(Comparisons)
        if people and before.people:
            people = people.keeping(before.people.walked)
        state = document.state.having(replace(before, people=people))
        document.edit("Load People" if people else "Remove People", state)

    def load(path: str, junctions: int | None = None) -> None:
        shell.show_page("People")
        mazes = [maze] if (maze := document.state.maze) else []

        def read() -> tuple[People, list[str]] | None:
            notes: list[str] = []
            with suppress(JunctionsNeeded):
                return read_people(path, junctions, notes.append, mazes), notes
            return None

        def take(found: tuple[People, list[str]] | None) -> None:
            if found is None:
                _ask_junctions(shell, path, lambda count: load(path, count))
                return
            adopt(found[0])
            if found[1]:
                workspace.warned.emit(" ".join(found[1]))

        jobs.submit("people", read, take, title="Reading people's data")

    def ask() -> None:
        ask_to_open(shell, "Load People's Data", "Tables (*.csv *.tsv *.txt);;All files (*)", load)

    def save() -> None:
        if people := document.state.get(Comparisons).people:
            export(
                shell,
                "People",
                TABLE_EXTENSIONS,
                export_table,
                people.choices() if people.has_choices else people.table(),
            )

    shell.only_for(MAZE, shell.add_command("Maze", "Load &People…", ask))
    summary, remove = label(role="muted", wrap=True), button("Remove", lambda: adopt(None))
    groups = SettingsForm(workspace, LabSettings, ["groups"], {"groups": choice_editor(GROUPS)})
    saving = button(
        "Export…", save, "Write everyone's choices, or else their errors, as a CSV file"
    )
    saving.setObjectName("Export People")
    loading = row(button("Load…", ask), saving, remove)
    shell.add_panel("right", "People's errors", summary, loading, groups, page="People")
    add_fit_panel(shell)

    def show_state() -> None:
        people = document.state.get(Comparisons).people
        problem = lab.grouping_problem
        summary.setText(_summary(people, lab) if people else HOW)
        remove.setEnabled(people is not None)
        saving.setEnabled(people is not None)
        groups.setEnabled(people is not None and (people.has_subjects or bool(problem)))

    follow(show_state, document)


def _ask_junctions(parent: QWidget, path: str, chosen: Callable[[int], None]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Load People's Data")
    dialog.setLabelText(
        f"<p>The errors in {html.escape(Path(path).name)} look like counts of wrong turns.<br>"
        "If they are percentages, cancel and put (%) in the heading.<p>Junctions in each maze:"
    )
    dialog.setIntRange(1, MAX_JUNCTIONS)
    dialog.setIntValue(len(TWELVE[0]))
    dialog.intValueSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _summary(people: People, lab: Lab) -> str:
    text = f"{people.name}: {len(people.attempts)} attempt{'s' * (len(people.attempts) > 1)}"
    if problem := lab.grouping_problem:
        return f"{text}. {problem} To fit them together, choose Everyone."
    if not people.has_subjects:
        return f"{text}."
    sizes = {name: len(group.by_subject()) for name, group in lab.groups().items()}
    if lab.grouping == "learners":
        return f"{text}, {sizes.get('fast', 0)} fast and {sizes.get('slow', 0)} slow."
    count = len(people.by_subject())
    return f"{text}, {count} subject{'s' * (count > 1)}."
