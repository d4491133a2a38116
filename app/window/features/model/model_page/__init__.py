"""The Model page: what was assumed about the file and how to overrule it. The plan previews it."""

from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.features.model.model_page.fields import fields, text_field
from sightwalk.app.window.features.model.model_page.layers import (
    ChosenParts,
    Ignored,
    MeasureAndCrop,
    Spare,
)
from sightwalk.app.window.features.model.model_page.links import LinkMarks, LinkTool
from sightwalk.app.window.features.model.model_page.plans import PlansTool, WholeSheet, plan_fields
from sightwalk.app.window.features.model.model_page.roles import RoleList
from sightwalk.app.window.features.model.model_page.tools import (
    CropTool,
    MeasureTool,
    PartTool,
    RegionTool,
)
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.drawn_plans import Model
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, label, row
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building import ImportSettings, unit_name
from sightwalk.core.building.corrections import as_flags, typed

PAGE = "Model"


def install(shell: Shell) -> None:
    workspace, models = shell.workspace, shell.workspace.shared(Models)
    roles = RoleList(workspace)
    measure, crop = MeasureTool(workspace, shell), CropTool(workspace, shell)
    plans, link = PlansTool(shell), LinkTool(workspace, shell)
    tools = {
        "Pick": PartTool(workspace, roles.pick),
        "Measure": measure,
        "Crop": crop,
        "Regions": (regions := RegionTool(workspace, shell)),
        "Link": link,
        "Plans": plans,
    }
    actions = {name: _add_tool(shell, name, tool) for name, tool in tools.items()}
    shell.only_for(BUILDING, _assumptions(shell), *actions.values())
    panels = [
        shell.add_panel(
            "right", "", fields(workspace), _tools(shell, actions, measure, plans), page=PAGE
        ),
        shell.add_panel("right", "Roles", roles, page=PAGE),
        shell.add_panel("right", "", _footer(shell), page=PAGE),
    ]
    layers = [
        Ignored(workspace, models.model.changed),
        ChosenParts(workspace, roles.lit),
        MeasureAndCrop(workspace, measure.ends, crop.corners, regions.corners),
    ]
    spare = Spare(workspace)
    actions["Regions"].toggled.connect(spare.visible.set)
    for layer in (*layers, WholeSheet(shell, plans, actions["Plans"]), spare):
        shell.add_layer(layer)
    shell.add_layer(LinkMarks(workspace, link.start))

    def turned() -> None:
        in_front, in_use = shell.page == PAGE, shell.plan.tool in tools.values()
        for layer in layers:
            layer.visible.set(in_front)
        if in_front != in_use:
            page = shell.page
            (actions["Pick"] if in_front else shell.commands["Explore"]).trigger()
            shell.show_page(page)  # a tool brings its own forward

    def loaded() -> None:
        model = models.model.value
        for panel in panels:
            panel.setEnabled(model is not None)
        if model and model.problem:
            shell.show_page(PAGE)

    follow(turned, shell.pages.currentChanged)
    follow(loaded, models.model)


def _add_tool(shell: Shell, name: str, tool: Tool) -> QAction:
    titles = {
        "Pick": "Pick a Part",
        "Measure": "Measure the Scale",
        "Regions": "Choose Regions",
        "Link": "Link Storeys",
        "Plans": "Box Plans",
    }
    action = shell.add_tool("Edit", titles.get(name, name), tool)
    action.setToolTip(tool.hint)
    action.triggered.connect(lambda: shell.show_page(PAGE))
    return action


def _assumptions(shell: Shell) -> QWidget:
    """Shown on every page."""
    model, sealed = shell.workspace.shared(Models).model, shell.workspace.shared(Models).sealed
    summary, notes, problem = (
        label(role=role, wrap=True) for role in ("muted", "muted", "problem")
    )
    summary.setObjectName("assumptions")
    problem.setObjectName("problem")

    def describe() -> None:
        hatched = any(sealed.value or ())
        summary.setText(_summary(model.value, hatched) if model.value else "No model is open.")
        notes.setText("\n".join(f"• {note}" for note in model.value.notes) if model.value else "")
        problem.setText(model.value.problem if model.value else "")
        for each in (notes, problem):
            each.setVisible(bool(each.text()))

    shell.sides["right"].add(problem)
    shell.sides["right"].add_footnote(panel := column(summary, notes))
    follow(describe, model, sealed)
    return panel


def _summary(model: Model, hatched: bool) -> str:
    frame, regions = model.reading.frame, model.regions
    width, depth = (
        f"{side:,.0f}" if side >= 10 else f"{side:.2g}"
        for side in model.bounds[1] - model.bounds[0]
    )
    text = f"Read in {unit_name(frame.metres_per_unit)}, {frame.up} up.\n{width} × {depth} m"
    if not regions:
        return f"{text} in plan."
    parts = "" if len(regions) == 1 else f" in {len(regions)} regions"
    text += f", {sum(regions):,.0f} m² to walk{parts}."
    if hatched:
        text += "\nThe hatched floor has no way in. A door may be solid, or a stair missing."
    return text


def _tools(
    shell: Shell, actions: dict[str, QAction], measure: MeasureTool, plans: PlansTool
) -> QWidget:
    """A button for each tool, above what the tool in use needs."""
    workspace, models = shell.workspace, shell.workspace.shared(Models)
    buttons = {
        name: button(name, each.trigger, each.toolTip(), "option") for name, each in actions.items()
    }
    length = text_field(workspace, "length", "The true length, such as 900 mm", measure.set_length)
    extras = {
        "Plans": plan_fields(shell, plans),
        "Measure": row(label("True length"), length),
        "Crop": button("Remove Crop", lambda: models.adjust("Remove Crop", crop=None)),
        "Link": button("Remove All Links", lambda: models.adjust("Remove Links", links=())),
        "Regions": button(
            "Find Regions Automatically",
            lambda: models.adjust("Reset Regions", include=(), exclude=(), within=None),
        ),
    }
    in_order = list(buttons.values())
    panel = column(row(*in_order[:3]), row(*in_order[3:]), *extras.values())
    panel.setContentsMargins(0, 4, 0, 0)

    def show() -> None:
        scene, settings = (
            workspace.document.state.scene,
            workspace.document.state.get(ImportSettings),
        )
        for name, each in buttons.items():
            each.setCheckable(True)
            each.setChecked(actions[name].isChecked())
        buttons["Plans"].setVisible(bool(scene and scene.is_drawing))
        for name, extra in extras.items():
            extra.setVisible(actions[name].isChecked())
        extras["Crop"].setEnabled(settings.crop is not None)
        extras["Link"].setEnabled(bool(settings.links))
        extras["Regions"].setEnabled(bool(settings.include or settings.exclude or settings.within))
        if not actions["Measure"].isChecked():
            measure.ends.set(())

    def ask_length() -> None:
        is_ready = len(measure.ends.value) == 2
        length.clear()
        length.setEnabled(is_ready)
        length.setPlaceholderText("such as 3.5 m" if is_ready else "Click two points")
        if is_ready:
            length.setFocus()

    signals = [signal for each in actions.values() for signal in (each.toggled, each.triggered)]
    follow(show, workspace.document, *signals)
    follow(ask_length, measure.ends)
    return panel


def _footer(shell: Shell) -> QWidget:
    workspace, document = shell.workspace, shell.workspace.document

    def copy() -> None:
        QGuiApplication.clipboard().setText(typed(as_flags(document.state.get(ImportSettings))))
        workspace.told.emit("Copied. Add these flags to any sightwalk command on this file.")

    def reset() -> None:
        workspace.shared(Models).reimport("Reset Model", lambda _: ImportSettings())

    footer = row(
        button("Reset", reset, "Go back to what was found automatically"),
        button("Copy Flags", copy, "Copy these settings as flags for the command line"),
    )
    follow(
        lambda: footer.setEnabled(document.state.get(ImportSettings) != ImportSettings()), document
    )
    return footer
