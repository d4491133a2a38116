"""People in the agent's place: one at one maze, or subject after subject through a protocol."""

from sightwalk.app.window.features.maze.person_trial.protocol_dialog import ProtocolDialog
from sightwalk.app.window.features.maze.person_trial.trial import TrialScreen
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, label
from sightwalk.app.window.workspace import MAZE
from sightwalk.core.errors import InputError
from sightwalk.core.maze.protocol import MazeProtocol

TIP = "Walk a maze six times in first person, with the plan hidden"
EXPERIMENT_TIP = "Take subject after subject through a counterbalanced sequence of mazes"


def install(shell: Shell) -> None:
    workspace, document = shell.workspace, shell.workspace.document
    screen = TrialScreen(shell)

    def begin(protocol: MazeProtocol | None = None) -> None:
        if (maze := document.state.maze) is None:
            return
        try:
            protocol.check() if protocol else maze.check_solvable()
        except InputError as error:
            workspace.warned.emit(str(error))
            return
        workspace.view.playing.set(False)
        screen.open(maze, protocol)

    def set_out() -> None:
        ProtocolDialog(shell, lambda: begin(document.state.get(MazeProtocol))).open()

    shell.only_for(
        MAZE,
        shell.add_command("Maze", "&Take the Agent's Place…", begin, tip=TIP),
        shell.add_command("Maze", "Run an E&xperiment…", set_out, tip=EXPERIMENT_TIP),
    )
    shell.add_panel(
        "right",
        "Collect data",
        label("Walk in first person. Every choice joins the data above.", "muted", wrap=True),
        button("Take the Agent's Place…", begin, TIP),
        button("Run an Experiment…", set_out, EXPERIMENT_TIP),
        page="People",
    )
