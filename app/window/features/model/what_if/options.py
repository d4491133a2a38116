"""The list of design options, and its commands."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import NameList, column, follow, icon_strip
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building.edits import Edits
from sightwalk.core.study import designs
from sightwalk.core.study.designs import Option, options_of


def option_list(shell: Shell, edits: QWidget) -> QWidget:
    """`edits` goes below, while the picked option is the one on show."""
    document, model = shell.workspace.document, shell.workspace.shared(Models).model
    listed = OptionList(shell)

    def begin() -> None:
        document.edit("New Option", designs.begun(document.state))

    def duplicate() -> None:
        copy = replace(listed.picked.edits, name=f"{listed.picked.name} copy")
        document.edit("Duplicate Option", designs.begun(document.state, copy))

    def delete() -> None:
        document.edit("Delete Option", designs.without(document.state, listed.picked.name))

    actions = [
        shell.add_command("Edit", text, run, icon=icon)
        for text, run, icon in (
            ("&New Option", begin, "plus"),
            ("Rena&me Option", listed.rename, "pencil-outline"),
            ("Du&plicate Option", duplicate, "content-copy"),
            ("De&lete Option", delete, "trash-can-outline"),
        )
    ]
    shell.only_for(BUILDING, *actions)

    def enable() -> None:
        is_option = listed.currentRow() > 0
        can = model.value is not None, is_option, is_option and not listed.picked.scene, is_option
        for action, is_able in zip(actions, can, strict=True):
            action.setEnabled(is_able)
        edits.setVisible(not listed.picked.scene)

    panel = column(listed, icon_strip(actions), edits)
    follow(enable, document, model, listed.currentRowChanged)
    return panel


class OptionList(NameList):
    """An option from another file cannot be edited, so picking it turns to Compare."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._document = shell, shell.workspace.document
        self._file: Option | None = None
        super().__init__("Options", self._document)
        self.setObjectName("options")
        first = self.item(0)
        first.setFlags(first.flags() & ~Qt.ItemFlag.ItemIsEditable)
        shell.views.currentChanged.connect(self._leave_file)

    @property
    def picked(self) -> Option:
        return options_of(self._document.state)[self.listed()[1]]

    def listed(self) -> tuple[list[str], int]:
        listed, shown = options_of(self._document.state), Option(self._document.state.get(Edits))
        picked = self._file if self._file and self._file in listed else shown
        return [each.name for each in listed], listed.index(picked)

    def pick(self, index: int) -> None:
        state = self._document.state
        option, self._file = options_of(state)[index], None
        if not option.scene:
            self._document.edit("Pick Option", designs.switched(state, option.name))
            return
        self._shell.commands["Compare Options"].trigger()
        self._file = option
        self._document.edit(
            "Pick Pair", designs.comparing(state, state.get(Edits).title, option.name)
        )
        self.fill()

    def name(self, index: int, wanted: str) -> None:
        state = self._document.state
        if wanted != (option := options_of(state)[index]).name:
            state = designs.changed(state, option.name, option.named(wanted).edits)
            self._file = self._file and options_of(state)[index]
            self._document.edit("Rename Option", state)

    def _leave_file(self) -> None:
        if self._file:
            self._file = None
            self.fill()
            self.currentRowChanged.emit(self.currentRow())
