"""Commands that read a file of places onto the open building."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sightwalk.app.window.dialogs import ask_to_open
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING


def add_importer(
    shell: Shell, what: str, filters: str, read: Callable[..., Any], done: Callable[[Any], None]
) -> Callable[[], None]:
    """Adds the command, and returns what it does. What names no storey is on the one on show."""
    workspace, document = shell.workspace, shell.workspace.document
    models = workspace.shared(Models)

    def start(path: str) -> None:
        building, storey = models.building, workspace.view.storey.value
        subject = document.state.subject
        if building is not None:
            workspace.jobs.submit(
                f"import {what}",
                lambda: read(path, building, storey),
                lambda result: done(result) if document.state.subject is subject else None,
                title=f"Reading {Path(path).name}",
            )

    action = shell.add_command(
        "Map", f"Import {what}…", lambda: ask_to_open(shell, f"Import {what}", filters, start)
    )
    follow(lambda: action.setEnabled(models.building is not None), models.model)
    shell.only_for(BUILDING, action)
    return action.trigger
