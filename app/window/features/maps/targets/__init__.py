"""Targets: marking things to be seen, and when a walk sees them."""

from sightwalk.app.window.features.maps.targets.board import TargetBoard
from sightwalk.app.window.features.maps.targets.panel import kinds, target_list
from sightwalk.app.window.features.maps.targets.tool import TargetMarks, TargetTool
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.isovist.targets import Targets


def install(shell: Shell) -> None:
    workspace = shell.workspace
    board, maps = workspace.shared(TargetBoard), workspace.shared(Maps)
    shell.add_layer(TargetMarks(board))
    use = shell.add_tool("Map", "Mark &Target", TargetTool(board), shortcut="T")
    use.triggered.connect(lambda: shell.show_page("Map"))
    shell.only_for(BUILDING, use)
    panel = shell.add_panel("right", "", kinds(board, use), target_list(board), page="Map")

    def show_panel() -> None:
        is_wanted = use.isChecked() or Targets in maps.analysis.needs
        panel.setVisible(is_wanted and use.isVisible() and shell.page == "Map")

    def offer_tool() -> None:
        if Targets in maps.analysis.needs and not board.targets.targets and use.isVisible():
            use.trigger()

    follow(show_panel, workspace.view.layer, shell.pages.currentChanged, use)
    workspace.view.layer.changed.connect(offer_tool)
