"""The People page: load people's errors, group them, fit the agent to them and apply a fit."""

import html
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QGridLayout, QInputDialog, QWidget

from sightwalk.app.window.dialogs import ask_to_open
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import SettingsForm, choice_editor
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, label, row
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.export import CURVE_EXTENSIONS, TABLE_EXTENSIONS, export_fits, export_table
from sightwalk.core.maze import TWELVE, AgentSettings
from sightwalk.core.maze.agent import MAX_JUNCTIONS
from sightwalk.core.maze.error_units import JunctionsNeeded
from sightwalk.core.maze.fitting import PARAMETERS
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.maze.people import People, read_people

GROUPS = {"Everyone": "all", "Fast, slow": "learners", "Each subject": "subject"}
HOW = "Load a CSV file with the columns attempt and error, and optionally subject."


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

        def read() -> tuple[People, list[str]] | None:
            notes: list[str] = []
            with suppress(JunctionsNeeded):
                return read_people(path, junctions, notes.append), notes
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
            export(shell, "People", TABLE_EXTENSIONS, export_table, people.table())

    def fit_or_cancel() -> None:
        if jobs.is_busy(lab.fits.slot):
            jobs.cancel(lab.fits.slot)
        else:
            lab.fits.request()

    shell.only_for(MAZE, shell.add_command("Maze", "Load &People…", ask))
    summary, remove = label(role="muted", wrap=True), button("Remove", lambda: adopt(None))
    groups = SettingsForm(workspace, LabSettings, ["groups"], {"groups": choice_editor(GROUPS)})
    fit = button("Fit Parameters", fit_or_cancel, "Find the three parameters that match", "primary")
    outdated = label("The mazes or settings have changed. Fit again to export.", "muted", wrap=True)
    saving = button("Export…", save, "Write everyone's errors as a CSV file")
    saving.setObjectName("Export People")
    loading = row(button("Load…", ask), saving, remove)
    shell.add_panel("right", "People's errors", summary, loading, groups, page="People")
    shell.add_panel("right", "Fit", fit, outdated, FitView(shell), page="People")

    def show_state() -> None:
        people, busy = document.state.get(Comparisons).people, jobs.is_busy(lab.fits.slot)
        problem = lab.grouping_problem
        summary.setText(_summary(people, lab) if people else HOW)
        remove.setEnabled(people is not None)
        saving.setEnabled(people is not None)
        groups.setEnabled(people is not None and (people.has_subjects or bool(problem)))
        fit.setEnabled(people is not None and (busy or not problem))
        fit.setText("Cancel" if busy else "Fit Parameters")
        outdated.setVisible(bool(lab.fits.value) and not lab.fits.is_current)

    follow(show_state, document, jobs, lab.fits)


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


class FitView(QWidget):
    """One group's fit: its error, and each parameter with its interval."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._fits = shell, shell.workspace.shared(Lab).fits
        self.group, self.error = QComboBox(), label()
        self.group.setToolTip("Which group of people this fit is for")
        self.group.setAccessibleName("Group")
        self.group.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.numbers = {name: (label(), label(role="muted")) for name in PARAMETERS}
        specs, grid = dict(AgentSettings.specs()), QGridLayout(self)
        grid.setContentsMargins(0, 6, 0, 0)
        grid.setHorizontalSpacing(14)
        grid.addWidget(column(self.group, self.error), 0, 0, 1, 3)
        for place, text in enumerate(("Best", "95% interval"), 1):
            grid.addWidget(label(text, "muted"), 1, place)
        for line, name in enumerate(PARAMETERS, 2):
            for place, widget in enumerate((label(specs[name].label), *self.numbers[name])):
                grid.addWidget(widget, line, place)
        note = label(
            "A wide interval means that the data says little. * marks one that "
            "reaches a limit of the parameter.",
            "muted",
            wrap=True,
        )
        self._exporting = button("Export Fits…", self._export)
        actions = row(button("Apply Fit", self._apply), self._exporting)
        grid.addWidget(column(note, actions), 2 + len(PARAMETERS), 0, 1, 3)
        self.group.currentIndexChanged.connect(self._show)
        follow(self._fill, self._fits)

    def _fill(self) -> None:
        names = list(self._fits.value or {})
        if names != [self.group.itemText(index) for index in range(self.group.count())]:
            self.group.clear()
            self.group.addItems(names)
        self.group.setVisible(len(names) > 1)
        self.setVisible(bool(names))
        self._exporting.setEnabled(self._fits.is_current)
        self._show()

    def _show(self) -> None:
        if fit := (self._fits.value or {}).get(self.group.currentText()):
            self.error.setText(f"Error of the fit (RMSE): {fit.rmse:.2f} points")
            for name, (best, interval) in self.numbers.items():
                best.setText(f"{getattr(fit.agent, name):.2f}")
                interval.setText(
                    "{:.2f}–{:.2f}".format(*fit.intervals[name])
                    + " *" * bool(fit.limits_reached(name))
                )

    def _apply(self) -> None:
        document = self._shell.workspace.document
        if fit := (self._fits.value or {}).get(self.group.currentText()):
            document.put("Apply Fit", fit.agent)

    def _export(self) -> None:
        people = self._shell.workspace.document.state.get(Comparisons).people
        if people and (fits := self._fits.value):
            export(self._shell, "Fits", CURVE_EXTENSIONS, export_fits, people, fits)
