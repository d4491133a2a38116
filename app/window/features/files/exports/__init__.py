"""Writing the map and the walk to files."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from sightwalk.app.window.dialogs import ask_to_save
from sightwalk.app.window.features.files.exports.map_export import MapExport
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.studies import Studies
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.export import (
    FIGURE_EXTENSIONS,
    MAP_EXTENSIONS,
    WALK_EXTENSIONS,
    export_sheet,
    export_walk,
)
from sightwalk.core.export.map_request import MapRequest
from sightwalk.core.export.provenance import groups_of, recording
from sightwalk.core.surprise import MemorySettings


def install(shell: Shell) -> None:
    workspace = shell.workspace
    maps, experience = workspace.shared(Maps), workspace.shared(Walks).experience

    @cache
    def dialog() -> MapExport:
        return MapExport(shell, choose_file)

    def choose_file(kind: str, request: MapRequest) -> None:
        export(shell, "Map", [kind, *MAP_EXTENSIONS], request.write)

    def save_map() -> None:
        if mapped := maps.shown:
            dialog().ask(mapped)

    def save_walk() -> None:
        style, profile = maps.style, workspace.shared(Profiles).shown
        if not (walk := experience.value):
            return
        table, layer = walk.table, workspace.view.layer.value
        if profile and profile.route is walk.route and np.array_equal(profile.walked, walk.walked):
            table = table | profile.table
        shown = layer if layer in table else "surprise"
        write = partial(export_walk, layer=shown)
        export(shell, "Walk", WALK_EXTENSIONS, write, walk.route.building, table, style)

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
    menu.aboutToShow.connect(
        lambda: menu.addActions(
            [action for name, action in shell.commands.items() if name.startswith("Export ")]
        )
    )
    follow(lambda: button.setIcon(theme.icon("tray-arrow-up")), theme)
    return button


def export(
    shell: Shell,
    what: str,
    extensions: Iterable[str],
    write: Callable[..., object],
    *parts: object,
    verb: str = "Export",
) -> None:
    """Ask for a file, and `write(path, *parts)` as a job. The first extension is on offer."""
    workspace = shell.workspace
    study, digest = workspace.document.state, workspace.shared(Studies).home.source_sha256
    source = study.source or (study.subject.name if study.subject else "")
    walk = {"walk": study.walk} if study.walk.waypoints else {}

    def write_recorded(path: str) -> None:
        with recording(source, groups_of(study), walk, digest):
            write(path, *parts)

    def start(path: str) -> None:
        # A slot for each file, so that one export never cancels another.
        workspace.jobs.submit(
            f"export {path}",
            lambda: write_recorded(path),
            lambda _: workspace.told.emit(f"Saved {path}"),
            title=f"Writing {Path(path).name}",
        )

    subject = study.subject
    stem = f"{subject.name if subject else ''} {what.lower()}".strip()
    kinds = {extension: extension[1:].upper() for extension in extensions}
    ask_to_save(shell, f"{verb} {what}", stem, kinds, start)
