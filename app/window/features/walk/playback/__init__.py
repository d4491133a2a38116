"""The commands that play the walk, and the timeline's dock."""

from PySide6.QtCore import Qt

from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.features.walk.playback.timeline import Timeline
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import AGENT, MAZE


def install(shell: Shell) -> None:
    workspace = shell.workspace
    player, playing = workspace.shared(Player), workspace.view.playing
    route = workspace.shared(Walks).route
    play = shell.add_command("Walk", "&Play", player.toggle, shortcut="Space", tip="Play or pause")
    rewind = shell.add_command(
        "Walk", "Back to &Start", player.rewind, icon="skip-backward", shortcut="Home"
    )
    back = shell.add_command(
        "Walk", "Step &Back", lambda: player.step(-1), icon="step-backward", shortcut=","
    )
    forward = shell.add_command(
        "Walk", "Step &Forward", lambda: player.step(1), icon="step-forward", shortcut="."
    )

    def show_state() -> None:
        play.setText("&Pause" if playing.value else "&Play")
        play.setIcon(workspace.theme.icon("pause" if playing.value else "play"))
        for action in (play, rewind, back, forward):
            action.setEnabled(route.value is not None and route.value.length > 0)

    follow(show_state, playing, route, workspace.theme)
    timeline = Timeline(workspace, rewind, back, play, forward)
    dock = shell.add_dock("Timeline", timeline, Qt.DockWidgetArea.BottomDockWidgetArea)
    modes = workspace.view.modes

    def suit() -> None:
        shell.resizeDocks([dock], [205 if MAZE in modes.value else 160], Qt.Orientation.Vertical)
        player.speed.set(8.0 if AGENT in modes.value else 2.0)

    follow(suit, modes)
