"""What if: tools that change the open building, and an empty plan to start from."""

from PySide6.QtGui import QKeySequence

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.what_if.layers import Marks, Proposal
from sightwalk.app.window.what_if.panel import edit_list, materials
from sightwalk.app.window.what_if.tools import Bench, DoorTool, EraseTool, OpeningTool, WallTool
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.building.inheriting import empty_plan

PAGE = "Edits"
TOOLS = (
    ("&Draw Wall", WallTool, "wall", "D"),
    ("E&rase", EraseTool, "eraser", "X"),
    ("Cut &Opening", OpeningTool, "door-open", "O"),
    ("&Shut Door", DoorTool, "door-closed", "S"),
)


def install(shell: Shell) -> None:
    bench = shell.workspace.shared(Bench)
    shell.add_layer(Marks(bench, shell.plan))
    shell.add_layer(Proposal(bench))
    for text, kind, icon, key in TOOLS:
        action = shell.add_tool("Edit", text, kind(bench), icon=icon, shortcut=key)
        action.triggered.connect(lambda: shell.show_page(PAGE))
        shell.only_for(BUILDING, action)
    shell.add_panel("right", "New walls", materials(bench), page=PAGE)
    shell.add_panel("right", "What if", edit_list(bench), page=PAGE)

    def new_plan() -> None:
        bench.models.start(empty_plan(), lambda state: shell.commands["Draw Wall"].trigger())

    new = shell.add_command(
        "File",
        "&New Plan",
        new_plan,
        shortcut=QKeySequence.StandardKey.New,
        tip="Draw walls on bare ground",
    )
    menu = shell.menus["File"]
    menu.insertAction(menu.actions()[0], new)
