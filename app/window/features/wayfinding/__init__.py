"""The agent in a building: journeys, signs, and where many visitors go wrong."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton

from sightwalk.app.window.features.maze.memory_panel import MindPanel
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.features.wayfinding import worst
from sightwalk.app.window.features.wayfinding.journey_panel import JourneyPanel
from sightwalk.app.window.features.wayfinding.layers import ExitMarks, JourneyMarks, WaySoFar
from sightwalk.app.window.features.wayfinding.tools import JourneyTool, SignTool
from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, column, follow, on_change, row
from sightwalk.app.window.workspace import AGENT, BUILDING, WAYFINDING, Watched
from sightwalk.core.maze.lab import LabSettings
from sightwalk.core.wayfinding import WayfindingSettings

PAGE = "Wayfinding"


def install(shell: Shell) -> None:
    workspace = shell.workspace
    journeying, is_on = workspace.shared(Journeying), workspace.view.wayfinding
    for layer in (WaySoFar, ExitMarks, JourneyMarks):
        shell.add_layer(layer(workspace))
    switch = shell.add_command(
        "Walk",
        "Way&finding",
        lambda: is_on.set(not is_on.value),
        icon="sign-direction",
        tip="Watch a newcomer learn the way from one place to another",
        toolbar=True,
    )
    switch.setCheckable(True)
    ends = shell.add_tool("Walk", "Start and &Goal", JourneyTool(workspace), shortcut="J")
    signs = shell.add_tool("Walk", "Signs", SignTool(workspace), shortcut="N")
    clear = shell.add_command(
        "Walk", "Remove All Signs", lambda: journeying.put_signs("Remove Signs")
    )
    shell.only_for(BUILDING, switch, ends, signs, clear)

    def begin() -> None:
        is_on.set(True)
        shell.show_page(PAGE)

    def enable() -> None:
        for action in (switch, ends, signs):
            action.setEnabled(workspace.shared(Models).model.value is not None)
        clear.setEnabled(bool(journeying.signs))

    ends.triggered.connect(begin)
    follow(enable, workspace.shared(Models).model, workspace.document)
    _switch_modes(shell, switch, ends, signs)
    tools = row(_tool_button("Click Start and Goal", ends), _tool_button("Place Signs", signs))
    shell.add_panel("right", "", JourneyPanel(workspace, tools, ends.trigger), page=PAGE)
    _borrow_mind(shell)
    shell.add_panel(
        "right",
        "Many visitors",
        button("Map Wrong Turns", lambda: worst.show_map(shell), "Where visitors go wrong"),
        SettingsForm(workspace, WayfindingSettings),
        SettingsForm(workspace, LabSettings, ["run"]),
        page=PAGE,
    )
    worst.install(shell, begin)


def _tool_button(text: str, tool: QAction) -> QPushButton:
    result = button(text, tool.trigger, tool.toolTip(), "option")
    result.setCheckable(True)
    follow(lambda: result.setChecked(tool.isChecked()), tool, result.clicked)
    return result


def _switch_modes(shell: Shell, switch: QAction, ends: QAction, signs: QAction) -> None:
    """The timeline plays a walk or the attempts. Whichever the user works on takes it."""
    workspace = shell.workspace
    journeying, is_on, view = (
        workspace.shared(Journeying),
        workspace.view.wayfinding,
        workspace.view,
    )

    def rewind() -> None:
        if is_on.value:
            view.playing.set(False)
            view.cursor.set(0.0)
            view.attempt.set(0)

    def change() -> None:
        switch.setChecked(is_on.value)
        view.playing.set(False)
        workspace.shared(Player).rewind()
        if is_on.value:
            (shell.commands["Explore"] if journeying.journeys else ends).trigger()
            shell.show_page(PAGE)
        elif ends.isChecked() or signs.isChecked():
            shell.commands["Explore"].trigger()

    def tell() -> None:
        if journeying.problem and journeying.watching.is_current:
            workspace.warned.emit(journeying.problem)

    walk, journey = (
        Watched(workspace.document.state.walk, shell),
        Watched(journeying.journey, shell),
    )
    workspace.document.changed.connect(lambda: walk.set(workspace.document.state.walk))
    on_change(lambda: journey.set(journeying.journey), workspace.document, journeying.chosen)
    journey.changed.connect(rewind)
    leaves = walk, view.kind, shell.commands["Waypoints"].triggered
    on_change(lambda: is_on.set(False), *leaves)
    is_on.changed.connect(change)
    journeying.watching.changed.connect(tell)


def _borrow_mind(shell: Shell) -> None:
    """A building needs the width that the panel has beside a maze, so it moves to the page."""
    mind, modes, holder = shell.findChild(MindPanel), shell.workspace.view.modes, column()
    shell.add_panel("right", "", holder, page=PAGE)
    route = shell.workspace.shared(Walks).route

    def move() -> None:
        is_narrow = WAYFINDING in modes.value
        if mind and (layout := holder.layout() if is_narrow else shell.beside_views) is not None:
            if layout.indexOf(mind) < 0:
                layout.addWidget(mind)
                mind.fit(is_narrow)
            mind.setVisible(route.value is not None if is_narrow else AGENT in modes.value)

    on_change(move, modes, route)
