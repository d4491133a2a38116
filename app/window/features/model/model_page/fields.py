"""The Model page's typed settings: units, up axis, eye height, storeys and what is mapped."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sightwalk.app.window.forms import AUTOMATIC, FIELD_WIDTH, Editor, SettingsForm
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.widgets import column, follow, label, row
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import UNITS, ImportSettings
from sightwalk.core.building.corrections import parse_length, parse_numbers
from sightwalk.core.errors import InputError

_MAPPED: dict[str, dict[str, bool | None]] = {
    "Automatic": {"outdoors": False, "streets": None},
    "Indoors": {"outdoors": False, "streets": False},
    "Indoors and outdoors": {"outdoors": True, "streets": False},
    "Streets": {"outdoors": False, "streets": True},
}


def text_field(workspace: Workspace, name: str, tip: str, use: Callable[[str], None]) -> QLineEdit:
    """Passes what was typed to `use`, and reports an `InputError` from it."""
    line = QLineEdit()
    line.setObjectName(name)
    line.setToolTip(tip)
    line.setAccessibleName(tip)
    line.setFixedWidth(FIELD_WIDTH)

    def commit() -> None:
        if line.isModified():
            line.setModified(False)
            try:
                use(line.text())
            except InputError as error:
                workspace.warned.emit(str(error))
                workspace.shared(Models).settled.emit()

    line.editingFinished.connect(commit)
    return line


def fields(workspace: Workspace) -> QWidget:
    models = workspace.shared(Models)

    def apply(edit: str, new: ImportSettings) -> None:
        models.adjust(edit, up=new.up, eye_height=new.eye_height, horizon=new.horizon)

    def set_unit(text: str) -> None:
        models.adjust("Change Scale", scale=parse_length(text) if text.strip() else None)

    def set_floors(text: str) -> None:
        models.adjust("Change Storeys", floors=tuple(sorted(set(parse_numbers(text)))))

    units = SettingsForm(
        workspace,
        ImportSettings,
        ["scale"],
        {"scale": _units()},
        lambda edit, new: models.adjust(edit, scale=new.scale),
        {"scale": "Units"},
    )
    form = SettingsForm(workspace, ImportSettings, ["up", "eye_height", "horizon"], apply=apply)
    unit = text_field(
        workspace, "unit", "The length of one unit of the file, such as 25 mm", set_unit
    )
    floors = text_field(
        workspace,
        "floors",
        "Each storey's elevation in metres. Empty it to have them found.",
        set_floors,
    )
    floors.setFixedWidth(FIELD_WIDTH + 60)
    storeys = row(label("Storeys at"), floors)

    mapped = QComboBox()
    mapped.setObjectName("mapped")
    mapped.setAccessibleName("What is mapped")
    mapped.setToolTip("What is mapped. Automatic maps a building's indoors, and a town's streets.")
    mapped.setFixedWidth(FIELD_WIDTH + 60)
    mapped.addItems(list(_MAPPED))
    mapped.textActivated.connect(lambda name: models.adjust("Choose the Floor", **_MAPPED[name]))

    def show() -> None:
        settings = workspace.document.state.get(ImportSettings)
        indoors = "Automatic" if settings.streets is None else "Indoors"
        place = "Indoors and outdoors" if settings.outdoors else indoors
        mapped.setCurrentText("Streets" if settings.streets else place)
        units.show_state()
        form.show_state()
        model, state = models.model.value, workspace.document.state
        is_model = not (state.scene and state.scene.is_drawing)
        storeys.setEnabled(is_model)
        for name in ("up", "eye_height"):
            if widget := form.findChild(QWidget, name):
                widget.setEnabled(is_model)
        if model:
            unit.setText(f"{model.reading.frame.metres_per_unit:.6g} m")
            levels = [each.elevation for each in model.storeys] or state.get(ImportSettings).floors
            floors.setText(", ".join(f"{round(level, 2) + 0.0:g}" for level in levels))
            floors.setCursorPosition(0)

    follow(show, models.model, models.settled)
    return column(
        units, row(label("One unit is"), unit), form, storeys, row(label("Map"), mapped), spacing=4
    )


def _units() -> Editor:
    """The usual units, and "Other" while the scale is none of them."""
    box = QComboBox()
    for name, size in {AUTOMATIC: None, **UNITS}.items():
        box.addItem(name, size)
    usual = [None, *UNITS.values()]

    def show(scale: float | None) -> None:
        box.removeItem(len(usual))
        if scale not in usual:
            box.addItem("Other", scale)
        box.setCurrentIndex([*usual, scale].index(scale))

    return Editor(box, box.currentData, show, box.currentIndexChanged)
