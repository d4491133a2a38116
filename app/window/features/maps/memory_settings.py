"""The Memory panel: the stride and the memory, which walks and maps share."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QPushButton

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow
from sightwalk.core.surprise import MemorySettings, WalkSettings
from sightwalk.core.surprise.calibration import calibrate, calibration_summary
from sightwalk.core.surprise.walk_results import FORGETTING_RATE


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    switch = QCheckBox("Forgetting")
    switch.setObjectName("forgetting")
    switch.setToolTip(f"Let unused memories fade, at {FORGETTING_RATE} a step.")

    def set_forgetting(on: bool) -> None:
        memory = replace(document.state.get(MemorySettings), forget=FORGETTING_RATE if on else 0.0)
        document.put("Switch Forgetting", memory)

    switch.clicked.connect(set_forgetting)
    follow(lambda: switch.setChecked(document.state.get(MemorySettings).forget > 0), document)
    names = [name for name, _ in MemorySettings.specs() if name not in ("view", "view_angle")]
    memory = SettingsForm(workspace, MemorySettings, names, labels={"forget": "Forgetting rate"})
    stride = SettingsForm(workspace, WalkSettings)
    shell.add_panel("right", "Memory", switch, memory, _calibration(shell), stride, page="Memory")


def _calibration(shell: Shell) -> QPushButton:
    workspace, document = shell.workspace, shell.workspace.document
    route = workspace.shared(Walks).route

    def start() -> None:
        if (way := route.value) is None:
            return
        memory, stride = document.state.get(MemorySettings), document.state.get(WalkSettings).stride

        def work() -> MemorySettings:
            steps, headings = way.looks(stride)
            return calibrate(way.building, steps, memory, headings)

        workspace.jobs.submit("calibration", work, apply, title="Calibrating")

    def apply(memory: MemorySettings) -> None:
        document.put("Calibrate", memory)
        workspace.told.emit(calibration_summary(memory))

    tip = "Set the IMB's thresholds and the greatest radius from the views of the current walk"
    result = button("Calibrate from Walk", start, tip)
    document.changed.connect(lambda: workspace.jobs.cancel("calibration"))
    follow(lambda: result.setEnabled(route.is_current), route)
    return result
