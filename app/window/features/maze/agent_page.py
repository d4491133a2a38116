"""The Agent page: presets, parameters, features, the batch of runs, and its export."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton, QWidget

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import AUTOMATIC, SettingsForm, choice_editor, tooltip
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, row
from sightwalk.app.window.workspace import MAZE, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.errors import InputError
from sightwalk.core.export import CURVE_EXTENSIONS, TABLE_EXTENSIONS, export_curves, export_table
from sightwalk.core.maze import PRESETS, AgentSettings, Experiment, ExperimentSettings
from sightwalk.core.maze.charts import junctions_table
from sightwalk.core.maze.lab import Comparisons, KeptCurve, LabSettings
from sightwalk.core.maze.settings import EXTENSIONS, PARAMETERS

MOST_KEPT = 4


def install(shell: Shell) -> None:
    workspace = shell.workspace
    form = SettingsForm(
        workspace,
        AgentSettings,
        ("memory", *PARAMETERS, "learning_rate", "choice", "lapse", *EXTENSIONS),
    )
    presets = row(*(_preset(workspace, name) for name in PRESETS))
    shell.add_panel("right", "Learning", presets, form, page="Agent")
    shell.add_panel("right", "Senses", _features(workspace), page="Agent")
    mazes = choice_editor({AUTOMATIC: "automatic", "The twelve": "twelve", "This maze": "open"})
    where = SettingsForm(workspace, LabSettings, ("mazes", "run"), editors={"mazes": mazes})
    runs = SettingsForm(workspace, ExperimentSettings)
    shell.add_panel("right", "Experiment", runs, where, _keeping(workspace), page="Agent")
    _add_exports(shell)


def _preset(workspace: Workspace, name: str) -> QPushButton:
    document = workspace.document

    def use() -> None:
        document.put(f"Use the {name.title()} Preset", PRESETS[name])
        show()

    def show() -> None:
        choice.setChecked(document.state.get(AgentSettings) == PRESETS[name])

    choice = button(
        name.title(), use, f"The settings that fitted the thesis's {name} learners", "option"
    )
    choice.setCheckable(True)
    follow(show, document)
    return choice


def _features(workspace: Workspace) -> QWidget:
    document, spec = workspace.document, dict(AgentSettings.specs())["features"]
    boxes = {name: QCheckBox(name.capitalize()) for name in spec.choices}

    def show() -> None:
        for name, box in boxes.items():
            box.setChecked(name in document.state.get(AgentSettings).features)

    def commit() -> None:
        ticked = tuple(name for name, box in boxes.items() if box.isChecked())
        try:
            agent = replace(document.state.get(AgentSettings), features=ticked)
        except InputError as error:
            workspace.warned.emit(str(error))
            show()
        else:
            document.put("Change Features", agent)

    result = QWidget()
    grid = QGridLayout(result)
    grid.setContentsMargins(0, 0, 0, 0)
    for index, (name, box) in enumerate(boxes.items()):
        box.setObjectName(name)
        box.setToolTip(tooltip(spec))
        box.clicked.connect(commit)
        grid.addWidget(box, *divmod(index, 2))
    follow(show, document)
    return result


def _keeping(workspace: Workspace) -> QWidget:
    document, batch = workspace.document, workspace.shared(Lab).batch

    def store(edit: str, kept: tuple[KeptCurve, ...]) -> None:
        document.put(edit, replace(document.state.get(Comparisons), kept=kept))

    def keep_curve() -> None:
        if batch.value:
            errors = tuple(batch.value.curve()["error_percent"].tolist())
            curve = KeptCurve(batch.value.settings[0].name, batch.value.where, errors)
            kept = document.state.get(Comparisons).kept
            store("Keep Curve", kept if curve in kept else (*kept, curve))

    keep = button("Keep Curve", keep_curve, f"Keep the mean curve, to compare: {MOST_KEPT} at most")
    clear = button("Clear Kept", lambda: store("Clear Kept Curves", ()))

    def enable() -> None:
        count = len(document.state.get(Comparisons).kept)
        keep.setEnabled(batch.is_current and count < MOST_KEPT)
        clear.setEnabled(count > 0)

    follow(enable, batch, document)
    return row(keep, clear)


def _add_exports(shell: Shell) -> None:
    lab, document = shell.workspace.shared(Lab), shell.workspace.document

    def save_curves() -> None:
        shown, fits = document.state.get(Comparisons), lab.current_fits
        if lab.fits.value and not fits:
            shell.workspace.warned.emit("The fit is out of date, so it is left out. Fit again.")
        if batch := lab.batch.value:
            parts = batch, shown.people, fits, lab.grouping, shown.kept
            export(shell, "Curves", CURVE_EXTENSIONS, export_curves, *parts)

    def save_table(what: str, table: Callable[[Experiment], Table]) -> None:
        if runs := lab.batch.value:
            export(shell, what, TABLE_EXTENSIONS, lambda path: export_table(path, table(runs)))

    def save_junctions() -> None:
        people = document.state.get(Comparisons).people
        save_table("Junction Errors", lambda runs: junctions_table(runs.by_junction(), people))

    save_runs = partial(save_table, "Runs", Experiment.per_run)
    save_choices = partial(save_table, "Choices", Experiment.choices)
    actions = (
        shell.add_command("File", "Export &Curves…", save_curves),
        shell.add_command("File", "Export &Runs…", save_runs),
        shell.add_command("File", "Export Choices…", save_choices),
        shell.add_command("File", "Export &Junction Errors…", save_junctions),
    )
    shell.only_for(MAZE, *actions)

    def enable() -> None:
        for action in actions:
            action.setEnabled(lab.batch.is_current)

    follow(enable, lab.batch)
