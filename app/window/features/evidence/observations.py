"""Testing a map against people: observed values at points."""

from dataclasses import replace

from sightwalk.app.window.features.evidence.importing import add_importer
from sightwalk.app.window.features.evidence.layers import Observed
from sightwalk.app.window.features.evidence.panel import EvidencePanel
from sightwalk.app.window.features.evidence.results import Plot, ScatterState
from sightwalk.app.window.features.evidence.scatter_page import narrow_combo
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, row
from sightwalk.core import evidence as core
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.observations import Observations

_TABLES = "Tables (*.csv *.CSV *.txt *.tsv);;All files (*)"


def install(shell: Shell) -> None:
    _install_observations(shell)
    _install_export(shell)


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
        findings.on_rooms.set(False)
        findings.is_open.set(True)
        text = " ".join([f"Read {len(observations.places):,} points.", *notes])
        (workspace.warned if notes else workspace.told).emit(text)

    ask = add_importer(shell, "Observations", _TABLES, core.read_observations, adopt)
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


def _install_export(shell: Shell) -> None:
    findings, document = shell.workspace.shared(ScatterState), shell.workspace.document

    def write(path: str, plot: Plot, changes: RoomChanges) -> None:
        sample = plot.evidence.sample(plot.sample.axes)
        export_table(path, core.zone_correlations(plot.evidence, sample, changes, every_room=True))

    def save() -> None:
        if plot := findings.plot.value:
            changes = document.state.get(RoomChanges)
            export(shell, "Correlations", TABLE_EXTENSIONS, write, plot, changes)

    saving = shell.add_command("File", "Export Correlations…", save)
    follow(lambda: saving.setEnabled(findings.plot.is_current), findings.plot)
