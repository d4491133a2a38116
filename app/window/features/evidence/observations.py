"""Testing a map against people: observed values at points, and zones."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sightwalk.app.window.dialogs import ask_to_open
from sightwalk.app.window.features.evidence.layers import Observed
from sightwalk.app.window.features.evidence.panel import EvidencePanel
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.scatter_page import narrow_combo
from sightwalk.app.window.features.evidence.zoning import ZoneLayer, ZoneTool
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, row
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core import evidence as core
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.observations import Observations, Zones

_TABLES = "Tables (*.csv *.CSV *.txt *.tsv);;All files (*)"
_OUTLINES = "Tables and drawings (*.csv *.CSV *.dxf *.DXF);;All files (*)"


def install(shell: Shell) -> None:
    _install_observations(shell)
    _install_zones(shell)
    _install_exports(shell)


def _importer(
    shell: Shell, what: str, filters: str, read: Callable[..., Any], done: Callable[[Any], None]
) -> Callable[[], None]:
    """Adds the command, and returns what it does. What names no storey is on the one on show."""
    workspace, document = shell.workspace, shell.workspace.document
    models = workspace.shared(Models)

    def start(path: str) -> None:
        building, storey = models.building, workspace.view.storey.value
        subject = document.state.subject
        if building is not None:
            workspace.jobs.submit(
                f"import {what}",
                lambda: read(path, building, storey),
                lambda result: done(result) if document.state.subject is subject else None,
                title=f"Reading {Path(path).name}",
            )

    action = shell.add_command(
        "Map", f"Import {what}…", lambda: ask_to_open(shell, f"Import {what}", filters, start)
    )
    follow(lambda: action.setEnabled(models.building is not None), models.model)
    shell.only_for(BUILDING, action)
    return action.trigger


def _install_observations(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    findings, panel = workspace.shared(ScatterState), workspace.shared(EvidencePanel)
    shell.plan.add(layer := Observed(workspace))

    def adopt(read: tuple[Observations, list[str]]) -> None:
        observations, notes = read
        axes = findings.axes
        x = axes.y if axes.y not in findings.observations.headings else axes.x
        axes = replace(axes, x=x, y=observations.headings[0], log_x=False, log_y=False)
        document.put("Import Observations", observations, axes)
        layer.visible.set(True)
        findings.is_open.set(True)
        text = " ".join([f"Read {len(observations.places):,} points.", *notes])
        (workspace.warned if notes else workspace.told).emit(text)

    ask = _importer(shell, "Observations", _TABLES, core.read_observations, adopt)
    tip = "Read counts or ratings from a CSV table with x, y and perhaps z or storey"
    importing = button("Import Observations…", ask, tip)
    switch, heading = layer.switch(), narrow_combo("observed column", "The column in the plan")
    switch.setToolTip("Draw the observed points in the plan")
    heading.activated.connect(lambda: layer.heading.set(heading.currentText()))
    remove = button(
        "Remove", lambda: document.put("Remove Observations", Observations()), "Remove the points"
    )
    present = row(switch, heading, remove)
    if (layout := panel.foot.layout()) is not None:
        layout.addWidget(importing)
        layout.addWidget(present)

    def show() -> None:
        headings = findings.observations.headings
        importing.setVisible(not headings)
        present.setVisible(bool(headings))
        heading.clear()
        heading.addItems(headings)
        heading.setCurrentIndex(max(heading.findText(layer.heading.value), 0))

    follow(show, document)


def _install_zones(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    findings, panel = workspace.shared(ScatterState), workspace.shared(EvidencePanel)
    shell.plan.add(layer := ZoneLayer(workspace))
    draw = shell.add_tool("Map", "Draw &Zone", ZoneTool(workspace, layer), shortcut="Z")
    shell.only_for(BUILDING, draw)
    follow(lambda: layer.visible.set(findings.is_open.value), findings.is_open)

    def show_zones() -> None:
        findings.is_open.set(True)
        panel.tabs.setCurrentIndex(1)
        shell.plan.setFocus()

    def adopt(read: Zones) -> None:
        document.put("Import Zones", document.state.get(Zones).adding(*read.zones))
        show_zones()

    draw.triggered.connect(show_zones)
    ask = _importer(shell, "Zones", _OUTLINES, core.read_zones, adopt)
    if (layout := panel.zones.buttons.layout()) is not None:
        layout.addWidget(button("Draw Zone", draw.trigger, "Click its corners in the plan (Z)"))
        layout.addWidget(button("Import…", ask, "Read zones from a CSV table or a DXF drawing"))
        layout.addWidget(panel.zones.delete)


def _install_exports(shell: Shell) -> None:
    findings, document = shell.workspace.shared(ScatterState), shell.workspace.document

    def save_statistics() -> None:
        if evidence := findings.evidence.value:
            parts = evidence, document.state.get(Zones)
            save("Zone Statistics", lambda: core.zone_statistics(*parts))

    def save_correlations() -> None:
        if plot := findings.plot.value:
            evidence, axes, zones = plot.evidence, plot.sample.axes, document.state.get(Zones)
            save(
                "Correlations",
                lambda: core.zone_correlations(evidence, evidence.sample(axes), zones),
            )

    def save(what: str, table: Callable[[], Any]) -> None:
        export(shell, what, TABLE_EXTENSIONS, lambda path: export_table(path, table()))

    statistics = shell.add_command("File", "Export Zone Statistics…", save_statistics)
    correlations = shell.add_command("File", "Export Correlations…", save_correlations)

    def enable() -> None:
        has_zones = bool(document.state.get(Zones).zones) and findings.is_open.value
        statistics.setEnabled(has_zones and findings.evidence.is_current)
        correlations.setEnabled(findings.plot.is_current)

    follow(enable, document, findings.evidence, findings.plot, findings.is_open)
