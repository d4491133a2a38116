"""The Model panel: what was assumed about the file, and how to overrule it."""

from sightwalk.app.window.forms import AUTOMATIC, SettingsForm, choice_editor
from sightwalk.app.window.results.models import Model, Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building import UNITS, ImportSettings, unit_name


def install(shell: Shell) -> None:
    models = shell.workspace.shared(Models)
    summary, notes = label(wrap=True), label(role="muted", wrap=True)
    summary.setObjectName("assumptions")
    form: SettingsForm = SettingsForm(
        shell.workspace,
        ImportSettings,
        labels={"scale": "Units"},
        editors={"scale": choice_editor({AUTOMATIC: None, **UNITS})},
        apply=lambda edit, settings: models.reimport(edit, settings, refused=form.show_state),
    )
    shell.only_for(BUILDING, shell.add_panel("right", "Model", summary, notes, form))

    def describe() -> None:
        model = models.model.value
        form.setEnabled(model is not None)
        summary.setText(_summary(model) if model else "No model is open.")
        notes.setText("\n".join(model.building.notes) if model else "")
        notes.setVisible(bool(notes.text()))

    follow(describe, models.model.changed)


def _summary(model: Model) -> str:
    building, regions = model.building, model.regions
    parts = "one region" if len(regions) == 1 else f"{len(regions)} separate regions"
    return (
        f"Read in {unit_name(building.metres_per_unit)}, {building.up} up.\n"
        f"{sum(regions):,.0f} m² to walk, in {parts}."
    )
