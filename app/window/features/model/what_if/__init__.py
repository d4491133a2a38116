"""What if: tools that change the open building, and an empty plan to start from."""

from PySide6.QtGui import QKeySequence

from sightwalk.app.window.features.files.studies import when_work_is_safe
from sightwalk.app.window.features.model.what_if.layers import EditMarks, Proposal
from sightwalk.app.window.features.model.what_if.options import option_list
from sightwalk.app.window.features.model.what_if.panel import edit_list, materials
from sightwalk.app.window.features.model.what_if.tools import (
    Bench,
    DoorTool,
    EraseTool,
    OpeningTool,
    WallTool,
)
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import column, follow
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building.interpretation.scenes import empty_plan
from sightwalk.core.study.designs import options_of

TOOLS = (
    ("&Draw Wall", WallTool, "wall", "D"),
    ("E&rase", EraseTool, "eraser", "X"),
    ("Cut &Opening", OpeningTool, "door-open", "O"),
    ("&Shut Door", DoorTool, "door-closed", "S"),
)


def install(shell: Shell) -> None:
    bench = shell.workspace.shared(Bench)
    shell.add_layer(EditMarks(bench))
    shell.add_layer(Proposal(bench))
    tools = [
        shell.add_tool("Edit", text, kind(bench), icon=icon, shortcut=key)
        for text, kind, icon, key in TOOLS
    ]
    shell.only_for(BUILDING, *tools)
    choice = materials(bench)
    panel = shell.add_panel("left", "Options", option_list(shell, column(choice, edit_list(bench))))

    def show_panel() -> None:
        choice.setVisible(tools[0].isChecked())
        in_hand = any(tool.isChecked() and tool.isVisible() for tool in tools)
        panel.setVisible(in_hand or len(options_of(shell.workspace.document.state)) > 1)

    follow(show_panel, shell.workspace.document, *tools)

    def put_down() -> None:
        """Or the first click in another building would change it."""
        if any(tool.isChecked() for tool in tools):
            shell.commands["Explore"].trigger()

    shell.workspace.leaving.connect(put_down)

    def new_plan() -> None:
        bench.models.start(empty_plan(), lambda state: shell.commands["Draw Wall"].trigger())

    new = shell.add_command(
        "File",
        "&New Plan",
        lambda: when_work_is_safe(shell, new_plan),
        shortcut=QKeySequence.StandardKey.New,
        tip="Draw walls on bare ground",
    )
    menu = shell.menus["File"]
    menu.insertAction(menu.actions()[0], new)
