"""The People page's fit: find the agent's parameters, compare models, and apply or export them."""

from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import AUTOMATIC, SettingsForm, choice_editor
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, label, row, stack
from sightwalk.core.export import CURVE_EXTENSIONS, TABLE_EXTENSIONS, export_fits, export_table
from sightwalk.core.maze import AgentSettings
from sightwalk.core.maze.fitting import Fit, rivals_table, why_not_choices
from sightwalk.core.maze.lab import Comparisons, LabSettings
from sightwalk.core.maze.rivals import standings

METHODS = {AUTOMATIC: "automatic", "Choices": "choices", "Curves": "curves"}


def add_fit_panel(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    lab, jobs = workspace.shared(Lab), workspace.jobs

    def fit_or_cancel() -> None:
        if jobs.is_busy(lab.fits.slot):
            jobs.cancel(lab.fits.slot)
        else:
            lab.fits.request()

    editors = {"method": choice_editor(METHODS)}
    how = SettingsForm(workspace, LabSettings, ["method", "compare"], editors)
    fit = button("Fit Parameters", fit_or_cancel, "Find the parameters that match", "primary")
    note = label(role="muted", wrap=True, name="fit note")
    shell.add_panel("right", "Fit", how, fit, note, FitView(shell), page="People")

    def show_state() -> None:
        state, busy = document.state, jobs.is_busy(lab.fits.slot)
        people, text = state.get(Comparisons).people, ""
        how.setVisible(bool(people and people.traversals))
        fit.setEnabled(people is not None and (busy or not lab.grouping_problem))
        fit.setText("Cancel" if busy else "Fit Parameters")
        if lab.fits.value and not lab.fits.is_current:
            text = "The mazes or settings have changed. Fit again to export."
        elif people and people.traversals:
            text = why_not_choices(people, state.get(AgentSettings))
        note.setText(text)
        note.setVisible(bool(text))

    follow(show_state, document, jobs, lab.fits)


class FitView(QWidget):
    """One group's fit: its error, each parameter with its interval, and the rival models."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._fits = shell, shell.workspace.shared(Lab).fits
        self.group, self.error = QComboBox(), label(wrap=True)
        self.group.setToolTip("Which group of people this fit is for")
        self.group.setAccessibleName("Group")
        self.group.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.split, self.verdict = label(wrap=True), label(wrap=True)
        self.numbers, self.rivals = _TextGrid(), _TextGrid()
        self.rivals.setToolTip(
            "How far each model lies behind the best: by AIC, and by the log likelihood of "
            "subjects who were held out of its fit."
        )
        note = label(
            "A wide interval means that the data says little. * marks one that "
            "reaches a limit of the parameter.",
            "muted",
            wrap=True,
        )
        self._exporting = button("Export Fits…", self._export)
        self._exporting_rivals = button("Export Models…", self._export_rivals)
        self._comparison = column(self.verdict, self.rivals, self._exporting_rivals)
        actions = row(button("Apply Fit", self._apply), self._exporting)
        parts = self.split, self.group, self.error, self.numbers, note, actions, self._comparison
        stack(self, *parts, margins=(0, 6, 0, 0))
        self.group.currentIndexChanged.connect(self._show)
        follow(self._fill, self._fits)

    @property
    def _fit(self) -> Fit | None:
        return (self._fits.value or {}).get(self.group.currentText())

    def _fill(self) -> None:
        names = list(self._fits.value or {})
        if names != [self.group.itemText(index) for index in range(self.group.count())]:
            self.group.clear()
            self.group.addItems(names)
        self.group.setVisible(len(names) > 1)
        self.setVisible(bool(names))
        self._exporting.setEnabled(self._fits.is_current)
        self._exporting_rivals.setEnabled(self._fits.is_current)
        self._show()

    def _show(self) -> None:
        if (fit := self._fit) is None:
            return
        self.split.setText(fit.split_verdict)
        self.split.setVisible(bool(fit.split_verdict))
        self.error.setText(f"{fit.basis}. Gap between the curves (RMSE): {fit.rmse:.2f} points")
        specs = dict(AgentSettings.specs())
        self.numbers.fill(
            ("", "Best", "95% interval"),
            *(
                (
                    specs[name].label,
                    f"{getattr(fit.agent, name):.2f}",
                    f"{low:.2f}–{high:.2f}" + " *" * bool(fit.limits_reached(name)),
                )
                for name, (low, high) in fit.intervals.items()
            ),
        )
        self._comparison.setVisible(bool(fit.rivals))
        self.verdict.setText(fit.rivals_verdict)
        self.rivals.fill(("Behind the best", "AIC", "Held out"), *standings(fit.rivals))

    def _apply(self) -> None:
        if fit := self._fit:
            self._shell.workspace.document.put("Apply Fit", fit.agent)

    def _export(self) -> None:
        people = self._shell.workspace.document.state.get(Comparisons).people
        if people and (fits := self._fits.value):
            export(self._shell, "Fits", CURVE_EXTENSIONS, export_fits, people, fits)

    def _export_rivals(self) -> None:
        if fits := self._fits.value:
            export(self._shell, "Models", TABLE_EXTENSIONS, export_table, rivals_table(fits))


class _TextGrid(QWidget):
    """Lines of text in columns, under a muted heading."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(0, 1)

    def fill(self, *lines: tuple[str, ...]) -> None:
        while (item := self._grid.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for line, texts in enumerate(lines):
            for place, text in enumerate(texts):
                shown = label(text.replace("+", " + "), "" if line else "muted", wrap=not place)
                self._grid.addWidget(shown, line, place)
