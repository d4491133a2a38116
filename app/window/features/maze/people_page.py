"""The People page: load and merge people's errors or choices, and group them."""

import html
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QWidget

from sightwalk.app.window.dialogs import ask_to_open_several
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.maze.fit_panel import add_fit_panel
from sightwalk.app.window.features.maze.subjects_dialog import SubjectsDialog
from sightwalk.app.window.forms import SettingsForm, choice_editor
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, label, row
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.arrays import Table
from sightwalk.core.errors import InputError
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.maze import TWELVE
from sightwalk.core.maze.agent import MAX_JUNCTIONS
from sightwalk.core.maze.error_units import JunctionsNeeded
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.maze.people import People
from sightwalk.core.study.file import EXTENSION
from sightwalk.core.study.people_files import gather_people

GROUPS = {"Everyone": "all", "Fast, slow": "learners", "Each subject": "subject"}
GROUPS |= {"By condition": "condition", "By group": "group"}
HOW = "Load a CSV file of choices, or with the columns attempt and error, and optionally subject."
FILES = f"Tables and studies (*.csv *.tsv *.txt *{EXTENSION});;All files (*)"


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    lab, jobs = workspace.shared(Lab), workspace.jobs

    def known() -> People | None:
        return document.state.get(Comparisons).people

    def put(edit: str, people: People | None) -> None:
        document.put(edit, replace(document.state.get(Comparisons), people=people))

    def load(paths: list[str], adding: bool, junctions: int | None = None) -> None:
        shell.show_page("People")
        mazes = [maze] if (maze := document.state.maze) else []
        notes: list[str] = []

        def read() -> People | None:
            with suppress(JunctionsNeeded):
                return gather_people(paths, junctions, notes.append, mazes)
            return None

        def take(people: People | None) -> None:
            if people is None:
                _ask_junctions(shell, paths, lambda count: load(paths, adding, count))
                return
            try:
                if (before := known()) is not None and adding:
                    people = before.merged(people, notes.append)
                elif before is not None:
                    people = people.keeping(before, notes.append)
                put("Add People" if adding else "Load People", people)
            except InputError as error:
                notes[:] = [str(error)]
            if notes:
                workspace.warned.emit(" ".join(notes))

        jobs.submit("people", read, take, title="Reading people's data")

    def ask(adding: bool = False) -> None:
        title = f"{'Add' if adding else 'Load'} People's Data"
        ask_to_open_several(shell, title, FILES, lambda paths: load(paths, adding))

    def save(name: str, table: Callable[[People], Table]) -> None:
        if (people := known()) is not None:
            export(shell, name, TABLE_EXTENSIONS, export_table, table(people))

    def leave_out() -> None:
        if (people := known()) is not None:
            SubjectsDialog(shell, people, lambda rest: put("Leave Subjects Out", rest)).open()

    shell.only_for(MAZE, shell.add_command("Maze", "Load &People…", ask))
    summary = label(role="muted", wrap=True, name="people summary")
    groups = SettingsForm(workspace, LabSettings, ["groups"], {"groups": choice_editor(GROUPS)})
    loading = button("Load…", ask, "Replace the loaded data with one file, or several merged")
    adding = button("Add…", lambda: ask(True), "Merge more files into this data")
    adding.setObjectName("Add People")
    remove = button("Remove", lambda: put("Remove People", None))
    leaving = button("Leave Out…", leave_out, "Leave subjects out, each with a reason")
    leaving.setObjectName("Leave Subjects Out")
    saving = button("Export…", lambda: save("People", People.table), "Write everyone's errors")
    saving.setObjectName("Export People")
    choices = button(
        "Export Their Choices…",
        lambda: save("People Choices", People.choices),
        "Write every choice with its time and path",
    )
    rows = row(loading, adding, remove), row(leaving, saving), choices
    shell.add_panel("right", "People's data", summary, *rows, groups, page="People")
    add_fit_panel(shell)

    def show_state() -> None:
        people, problem = known(), lab.grouping_problem
        subjects = [] if people is None else people.subjects()
        summary.setText(HOW if people is None else _summary(people, lab) + _left_out(people))
        adding.setEnabled(people is not None)
        remove.setEnabled(people is not None)
        leaving.setEnabled(any(each.name for each in subjects))
        saving.setEnabled(any(each.rows for each in subjects))
        saving.setText("Export Errors…" if any(each.traversals for each in subjects) else "Export…")
        choices.setVisible(any(each.traversals for each in subjects))
        groups.setEnabled(
            people is not None and bool(people.has_subjects or people.labels or problem)
        )

    follow(show_state, document)


def _ask_junctions(parent: QWidget, paths: list[str], chosen: Callable[[int], None]) -> None:
    where = Path(paths[0]).name if len(paths) == 1 else "one or more of these files"
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Load People's Data")
    dialog.setLabelText(
        f"<p>The errors in {html.escape(where)} look like counts of wrong turns.<br>"
        "If they are percentages, cancel and put (%) in the heading.<p>Junctions in each maze:"
    )
    dialog.setIntRange(1, MAX_JUNCTIONS)
    dialog.setIntValue(len(TWELVE[0]))
    dialog.intValueSelected.connect(chosen)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _left_out(people: People) -> str:
    names = ", ".join(each.name for each in people.left_out)
    return f" Left out: {names}." * bool(names)


def _summary(people: People, lab: Lab) -> str:
    if not people:
        return f"{people.name}: no finished attempt counts yet."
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
