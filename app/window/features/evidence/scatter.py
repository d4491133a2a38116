"""The scatter plot beside the plan, whose brush lights up cells."""

from sightwalk.app.window.features.evidence.layers import Brushed
from sightwalk.app.window.features.evidence.panel import EvidencePanel
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.export import CURVE_EXTENSIONS
from sightwalk.core.export.evidence import export_scatter


def install(shell: Shell) -> None:
    workspace = shell.workspace
    findings, panel, kind = (
        workspace.shared(ScatterState),
        workspace.shared(EvidencePanel),
        workspace.view.kind,
    )
    shell.beside_views.addWidget(panel)
    shell.add_layer(Brushed(workspace))
    panel.scatter.chart.plan_scale = lambda: shell.plan.camera.scale

    def switch() -> None:
        is_wanted = not findings.shows_plot
        findings.on_rooms.set(False)
        findings.is_open.set(is_wanted)

    toggle = shell.add_command(
        "Map",
        "Sca&tter Plot",
        switch,
        icon="chart-scatter-plot",
        shortcut="Ctrl+T",
        tip="Set two layers against each other or against observations, overall and by room",
    )
    toggle.setCheckable(True)
    shell.tool_strip.addAction(toggle)
    shell.only_for(BUILDING, toggle)
    kind.changed.connect(lambda: findings.is_open.set(False))

    def show() -> None:
        toggle.setChecked(findings.shows_plot)
        panel.setVisible(findings.is_open.value)

    def save() -> None:
        if plot := findings.plot.value:
            parts = plot.sample, plot.evidence.building.name
            export(shell, "Scatter Plot", CURVE_EXTENSIONS, export_scatter, *parts, has_plans=False)

    saving = shell.add_command("File", "Export Scatter Plot…", save)
    follow(show, findings.is_open, findings.on_rooms)
    follow(lambda: saving.setEnabled(findings.plot.is_current), findings.plot)
