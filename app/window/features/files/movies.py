"""Export Movie: the walk, or the agent's run, as an MP4 or a GIF."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.forms import AUTOMATIC, choice_editor, tooltip
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.retraced import Retraced
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.export.movie import MOVIE_EXTENSIONS, MovieSettings, film_run, film_walk
from sightwalk.core.export.movie.settings import SIZES
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.settings import SPEEDS


def install(shell: Shell) -> None:
    workspace = shell.workspace
    run, experience = workspace.shared(Lab).run, workspace.shared(Walks).experience
    watching, chosen = workspace.shared(Journeying).watching, MovieSettings()

    def film(settings: MovieSettings) -> None:
        nonlocal chosen
        chosen, state = settings, workspace.document.state
        write: Callable[[str], None]
        if state.maze and run.value:
            write = partial(film_run, run=run.value, settings=settings)
        elif watching.value and watching.value.visit:
            write = partial(film_run, run=watching.value.visit, settings=settings)
        elif (walk := experience.value) and (
            again := workspace.shared(Retraced).making("surprise")
        ):

            def write(path: str) -> None:
                film_walk(path, walk.route.building, again(), settings, state.get(MapStyle))

        else:
            return
        export(shell, "Movie", MOVIE_EXTENSIONS, write)

    def enable() -> None:
        walked = experience.is_current and experience.value and len(experience.value.walked) > 1
        if watching.value:
            walked = watching.is_current and watching.value.visit is not None
        action.setEnabled(run.is_current if workspace.document.state.maze else bool(walked))

    action = shell.add_command(
        "File",
        "Export Mo&vie…",
        lambda: _ask(shell, chosen, film),
        tip="The walk, or the agent's run, as an MP4 or a GIF",
    )
    follow(enable, run, watching, experience, workspace.document)


def _ask(shell: Shell, settings: MovieSettings, then: Callable[[MovieSettings], None]) -> None:
    sizes = {f"{name.title()}, {size[0]} × {size[1]}": name for name, size in SIZES.items()}
    speeds = {f"{speed:g}× walking pace": speed for speed in SPEEDS}
    editors = {
        "size": choice_editor({AUTOMATIC: None, **sizes}),
        "speed": choice_editor({AUTOMATIC: None, **speeds}),
    }
    dialog = QDialog(shell)
    dialog.setWindowTitle("Export Movie")
    dialog.setMinimumWidth(300)
    form = QFormLayout(dialog)
    for name, spec in MovieSettings.specs():
        editor = editors[name]
        editor.show(getattr(settings, name))
        editor.widget.setObjectName(f"movie {name}")
        editor.widget.setToolTip(tooltip(spec))
        form.addRow(spec.label, editor.widget)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    dialog.accepted.connect(
        lambda: then(MovieSettings(**{name: each.read() for name, each in editors.items()}))
    )
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
