"""The choice of what the visitor sees, which walks and maps of surprise share."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, label
from sightwalk.core.memory.associative import AHEAD, AROUND, VOLUME
from sightwalk.core.surprise import MemorySettings
from sightwalk.core.surprise.views import VIEW_NAMES, view_doubt

_NOTICES = {
    AROUND: "Notices the outline at eye level, even behind. This is the paper's view.",
    AHEAD: "Notices only what it faces, so turning a corner counts.",
    VOLUME: "Notices ceilings, voids, stairs and sky too.",
}


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    models, choice = workspace.shared(Models), QComboBox()
    choice.setObjectName("view")
    choice.setAccessibleName("The visitor sees")
    for view, name in VIEW_NAMES.items():
        choice.addItem(name.capitalize(), view)
    notices = label(role="muted", wrap=True, name="view notices")
    angle = SettingsForm(workspace, MemorySettings, ["view_angle"])

    def choose(index: int) -> None:
        memory = document.state.get(MemorySettings)
        document.put("Change View", replace(memory, view=choice.itemData(index)))

    def show() -> None:
        memory, building = document.state.get(MemorySettings), models.building
        choice.setCurrentIndex(choice.findData(memory.view))
        notices.setText((building and view_doubt(building, memory)) or _NOTICES[memory.view])
        angle.setVisible(memory.view == AHEAD)

    choice.activated.connect(choose)
    shell.add_panel("left", "The visitor sees", choice, notices, angle)
    follow(show, document, models.model)
