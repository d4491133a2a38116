"""Writing results to files, and the commands that write the map and the walk."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from sightwalk.app.window.dialogs import ask_to_save
from sightwalk.app.window.features.files.exports.dialog import (
    ExportChoice,
    ExportDialog,
    ExportOffer,
)
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.retraced import Retraced, surprise_for
from sightwalk.app.window.results.studies import Studies
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.export import (
    FIGURE_EXTENSIONS,
    MAP_EXTENSIONS,
    WALK_EXTENSIONS,
    export_map,
    export_sheet,
    export_walk,
    is_figure,
)
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.provenance import groups_of, recording
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.showing import showing
from sightwalk.core.surprise import Entrances, MemorySettings
from sightwalk.core.surprise.landmarks import has_landmarks, rank_places

_FIRST = "Export Map", "Export Walk", "Export Report", "Export Movie"


def install(shell: Shell) -> None:
    workspace = shell.workspace
    maps, experience = workspace.shared(Maps), workspace.shared(Walks).experience

    def save_map() -> None:
        if not (mapped := maps.shown):
            return
        building, cells, layer = mapped.building, mapped.cells, workspace.view.layer.value
        study, style = workspace.document.state, maps.style

        def write(path: str, choice: ExportChoice) -> None:
            marks = []
            if choice.landmarks:
                marks = marks_of(rank_places(cells, layer, entrances=study.get(Entrances)))
            export_map(
                path, building, cells, layer, choice.storey, style, marks, choice.page, study
            )

        _offer(
            shell, ExportOffer("Map", MAP_EXTENSIONS, write, True, building, has_landmarks(layer))
        )

    def save_walk() -> None:
        style, profile = maps.style, workspace.shared(Profiles).shown
        if not (walk := experience.value):
            return
        table, layer = walk.table, workspace.view.layer.value
        making = workspace.shared(Retraced).making()
        if profile and profile.route is walk.route and np.array_equal(profile.walked, walk.walked):
            table, making = table | profile.table, None
        shown = layer if layer in table else surprise_for(layer)
        again = cache(making) if making else None  # the preview draws it many times

        def write(path: str, page: FigureSettings = USUAL_PAGE) -> None:
            drawn = again() if again and is_figure(path) else table
            export_walk(path, walk.route.building, drawn, style, page, shown)

        export(shell, "Walk", WALK_EXTENSIONS, write)

    def save_sheet() -> None:
        style, memory = maps.style, workspace.document.state.get(MemorySettings)
        if walk := experience.value:
            steps = np.column_stack([walk.table[axis] for axis in "xyz"])
            parts = walk.route.building, steps, memory, style
            export(shell, "Results Sheet", FIGURE_EXTENSIONS, export_sheet, *parts)

    map_action = shell.add_command("File", "&Export Map…", save_map, shortcut="Ctrl+E")
    walk_action = shell.add_command("File", "Export &Walk…", save_walk, shortcut="Ctrl+Shift+E")
    sheet_action = shell.add_command(
        "File",
        "Export Results S&heet…",
        save_sheet,
        tip="The walk's curves and its most and least surprising views, on one page",
    )
    follow(lambda: sheet_action.setEnabled(experience.is_current), experience)
    shell.toolbar.addWidget(_export_button(shell))
    follow(lambda: map_action.setEnabled(maps.is_current), maps)
    follow(lambda: walk_action.setEnabled(experience.is_current), experience)


def _export_button(shell: Shell) -> QToolButton:
    """Drops down every feature's Export command."""
    button, theme = QToolButton(), shell.workspace.theme
    button.setObjectName("export")
    button.setText("Export")
    button.setToolTip("Write a figure or a table")
    button.setToolButtonStyle(shell.toolbar.toolButtonStyle())
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu := QMenu(button))

    def fill() -> None:
        others = [name for name in shell.commands if name.startswith("Export ")]
        menu.addActions([shell.commands[name] for name in dict.fromkeys([*_FIRST, *others])])

    menu.aboutToShow.connect(fill)
    follow(lambda: button.setIcon(theme.icon("tray-arrow-up")), theme)
    return button


def export(
    shell: Shell,
    what: str,
    extensions: Iterable[str],
    write: Callable[..., object],
    *parts: object,
    verb: str = "Export",
    has_plans: bool = True,
) -> None:
    """Ask for a file, and `write(path, *parts)` as a job. The first extension is on offer.

    What can be an SVG is a figure: the export dialog comes first, and `write` also gets `page`.
    """
    if ".svg" not in (extensions := tuple(extensions)):
        _save(shell, verb, what, extensions, _recorded(shell, write), *parts)
        return

    def write_page(path: str, choice: ExportChoice) -> None:
        write(path, *parts, page=choice.page)

    has_plans = has_plans and shell.workspace.document.state.scene is not None
    _offer(shell, ExportOffer(what, extensions, write_page, has_plans))


def _offer(shell: Shell, offer: ExportOffer) -> None:
    offer = replace(offer, write=_recorded(shell, offer.write))

    def choose_file(kind: str, choice: ExportChoice) -> None:
        _save(shell, "Export", offer.what, [kind, *offer.extensions], offer.write, choice)

    (shell.findChild(ExportDialog) or ExportDialog(shell)).ask(offer, choose_file)


def _recorded(shell: Shell, write: Callable[..., object]) -> Callable[..., None]:
    """`write`, with the study as it is now."""
    workspace = shell.workspace
    study, digest = workspace.document.state, workspace.shared(Studies).home.source_sha256
    source = study.source or (study.subject.name if study.subject else "")
    walk = {"walk": study.walk} if study.walk.waypoints else {}

    def write_recorded(*parts: object) -> None:
        with recording(source, groups_of(study), walk, digest), showing(study):
            write(*parts)

    return write_recorded


def _save(
    shell: Shell,
    verb: str,
    what: str,
    extensions: Iterable[str],
    write: Callable[..., object],
    *parts: object,
) -> None:
    workspace = shell.workspace

    def start(path: str) -> None:
        # A slot for each file, so that one export never cancels another.
        workspace.jobs.submit(
            f"export {path}",
            lambda: write(path, *parts),
            lambda _: workspace.told.emit(f"Saved {path}"),
            title=f"Writing {Path(path).name}",
        )

    subject = workspace.document.state.subject
    stem = f"{subject.name if subject else ''} {what.lower()}".strip()
    kinds = {extension: extension[1:].upper() for extension in extensions}
    ask_to_save(shell, f"{verb} {what}", stem, kinds, start)
