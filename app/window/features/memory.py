"""The Memory panel: the stride and the memory, which walks and maps share."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.surprise import MemorySettings, WalkSettings

FORGETTING_RATE = 0.05


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    switch = QCheckBox("Forgetting")
    switch.setObjectName("forgetting")
    switch.setToolTip(f"Let unused memories fade, at {FORGETTING_RATE} a step.")

    def set_forgetting(on: bool) -> None:
        memory = replace(document.state.get(MemorySettings), forget=FORGETTING_RATE if on else 0.0)
        document.edit("Switch Forgetting", document.state.having(memory))

    switch.clicked.connect(set_forgetting)
    follow(
        lambda: switch.setChecked(document.state.get(MemorySettings).forget > 0), document.changed
    )
    memory = SettingsForm(workspace, MemorySettings, labels={"forget": "Forgetting rate"})
    shell.add_panel(
        "right", "Memory", switch, memory, SettingsForm(workspace, WalkSettings), page="Memory"
    )
