"""Writing the map and the walk to files."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import ask_to_save, follow
from sightwalk.core.export import (
    MAP_EXTENSIONS,
    SHEET_EXTENSIONS,
    WALK_EXTENSIONS,
    export_map,
    export_sheet,
    export_walk,
)
from sightwalk.core.surprise import MemorySettings


def install(shell: Shell) -> None:
    workspace = shell.workspace
    maps, experience = workspace.shared(Maps), workspace.shared(Walks).experience

    def save_map() -> None:
        layer, style = workspace.view.layer.value, maps.style
        if mapped := maps.shown:
            export(
                shell,
                "Map",
                MAP_EXTENSIONS,
                lambda path: export_map(path, mapped.building, mapped.cells, layer, style=style),
            )

    def save_walk() -> None:
        style = maps.style
        if walk := experience.value:
            export(
                shell,
                "Walk",
                WALK_EXTENSIONS,
                lambda path: export_walk(path, walk.route.building, walk.table, style),
            )

    def save_sheet() -> None:
        style, memory = maps.style, workspace.document.state.get(MemorySettings)
        if walk := experience.value:
            steps = np.column_stack([walk.table[axis] for axis in "xyz"])
            export(
                shell,
                "Results Sheet",
                SHEET_EXTENSIONS,
                lambda path: export_sheet(path, walk.route.building, steps, memory, style),
            )

    map_action = shell.add_command("File", "&Export Map…", save_map, shortcut="Ctrl+E")
    walk_action = shell.add_command("File", "Export &Walk…", save_walk, shortcut="Ctrl+Shift+E")
    sheet_action = shell.add_command(
        "File",
        "Export Results S&heet…",
        save_sheet,
        tip="The walk's curves and its most and least surprising views, on one page",
    )
    follow(lambda: sheet_action.setEnabled(experience.is_current), experience.changed)
    shell.toolbar.addWidget(_export_button(shell))
    follow(lambda: map_action.setEnabled(maps.is_current), maps.changed)
    follow(lambda: walk_action.setEnabled(experience.is_current), experience.changed)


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
    follow(lambda: button.setIcon(theme.icon("tray-arrow-up")), theme.changed)
    return button


def export(
    shell: Shell,
    what: str,
    extensions: Iterable[str],
    write: Callable[[str], object],
    verb: str = "Export",
) -> None:
    """Ask for a file, and `write` it as a job."""
    workspace = shell.workspace

    def start(path: str) -> None:
        # A slot for each file, so that one export never cancels another.
        workspace.jobs.submit(
            f"export {path}",
            lambda: write(path),
            lambda _: workspace.told.emit(f"Saved {path}"),
            title=f"Writing {Path(path).name}",
        )

    subject = workspace.document.state.subject
    stem = f"{subject.name if subject else ''} {what.lower()}".strip()
    pictures_first = sorted(extensions, key=lambda extension: extension != ".png")
    kinds = {extension: extension[1:].upper() for extension in pictures_first}
    ask_to_save(shell, f"{verb} {what}", stem, kinds, start)
