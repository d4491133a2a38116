"""The study's walks: the list at the left, and the Walk page with its tour and its import."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QCheckBox,
    QWidget,
)

from sightwalk.app.window.dialogs import ask_to_open
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks, free_name
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import NameList, button, follow, icon_strip, label, row
from sightwalk.app.window.workspace import WALKING, Workspace
from sightwalk.core.study.state import Walk
from sightwalk.core.study.walk_files import read_walks
from sightwalk.core.surprise.tours import Tour, room_tour


def install(shell: Shell) -> None:
    workspace = shell.workspace
    walks, models = workspace.shared(Walks), workspace.shared(Models)
    listed = WalkList(workspace)
    listed.itemClicked.connect(lambda: shell.show_page("Walk"))

    def begin() -> None:
        walks.add(Walk(), edit="New Walk")
        shell.commands["Waypoints"].trigger()

    def duplicate() -> None:
        walk = workspace.document.state.walk
        walks.add(replace(walk, name=f"{walk.name} copy"), edit="Duplicate Walk")

    def choose_file() -> None:
        kinds = "Paths (*.csv *.tsv *.txt *.dxf)"
        ask_to_open(shell, "Import Path", kinds, partial(import_walks, workspace))

    edits = [
        shell.add_command("Walk", "&New Walk", begin, icon="plus"),
        shell.add_command("Walk", "Rena&me Walk", listed.rename, icon="pencil-outline"),
        shell.add_command("Walk", "D&uplicate Walk", duplicate, icon="content-copy"),
        shell.add_command("Walk", "&Delete Walk", listed.delete, icon="trash-can-outline"),
    ]
    makers = [
        shell.add_command(
            "Walk",
            "&Tour Every Room",
            lambda: add_tour(workspace),
            tip="Add a short walk through the middle of every room",
        ),
        shell.add_command(
            "Walk", "&Import Path…", choose_file, tip="Add walks from a CSV table or DXF polylines"
        ),
    ]
    buttons = [
        button(each.text().replace("&", ""), each.trigger, each.toolTip()) for each in makers
    ]
    panel = shell.add_panel("left", "Walks", listed, icon_strip(edits))
    page = shell.add_panel("right", "", *_details(workspace), row(*buttons), page="Walk")
    shell.only_for(WALKING, panel, *edits, *makers)

    def enable() -> None:
        parts: list[QWidget | QAction] = [listed, page, *edits, *makers]
        for part in parts:
            part.setEnabled(models.model.value is not None)

    follow(enable, models.model)


def add_tour(workspace: Workspace) -> None:
    if (building := workspace.shared(Models).building) is None:
        return

    def add(tour: Tour) -> None:
        if workspace.shared(Models).building is building:
            workspace.shared(Walks).add(Walk("Tour", tour.waypoints), edit="Tour Every Room")
            _to_start(workspace)
            workspace.told.emit(tour.summary)

    workspace.jobs.submit("tour", lambda: room_tour(building), add, title="Planning the tour")


def import_walks(workspace: Workspace, path: str) -> None:
    building, storey = workspace.shared(Models).building, workspace.view.storey.value
    if building is None:
        return

    def add(walks: tuple[Walk, ...]) -> None:
        if workspace.shared(Models).building is not building:
            return
        workspace.shared(Walks).add(*walks, edit="Import Path")
        _to_start(workspace)
        routed = [f"“{walk.name}”" for walk in walks if not walk.exact]
        text = f"Imported {len(walks)} walk{'s' * (len(walks) > 1)}"
        workspace.told.emit(
            f"{text}. Straight lines would meet a wall or leave the floor in "
            f"{', '.join(routed[:3])}{'…' * (len(routed) > 3)}, so the route finds its own way."
            if routed
            else f"{text}, exactly as given."
        )

    workspace.jobs.submit(
        "path", lambda: read_walks(path, building, storey), add, title=f"Reading {Path(path).name}"
    )


def _to_start(workspace: Workspace) -> None:
    view, walk = workspace.view, workspace.document.state.walk
    view.playing.set(False)
    view.cursor.set(0.0)
    if walk.waypoints and (building := workspace.shared(Models).building):
        view.storey.set(int(building.storey_of(np.array(walk.waypoints[0][2]))))


def _details(workspace: Workspace) -> list[QWidget]:
    """The current walk's name and size, and whether it is routed."""
    walks, document = workspace.shared(Walks), workspace.document
    name, facts = label(role="heading", wrap=True), label(role="muted", wrap=True)
    name.setMinimumWidth(1)
    routed = QCheckBox("Find the way between waypoints")
    routed.setObjectName("routed")
    routed.setToolTip(
        "On, the route goes by doors and stairs. Off, it runs straight from point to point as "
        "given, even through walls."
    )

    def show() -> None:
        walk, route = document.state.walk, walks.route.value
        count = len(walk.waypoints)
        parts = [f"{count:,} waypoint{'s' * (count != 1)}" if count else "No waypoints yet"]
        if route is not None and route.length > 0:
            parts.append(f"{route.length:,.1f} m")
            if (storeys := int(np.ptp(route.storeys)) + 1) > 1:
                parts.append(f"{storeys} storeys")
        name.setText(walk.name)
        facts.setText(" · ".join(parts))
        routed.setChecked(not walk.exact)

    def switch(on: bool) -> None:
        show()  # the box follows the document, and the change may be refused
        if document.state.walk.waypoints:
            walks.change("Switch Routing", lambda _, walk: replace(walk, exact=not on))
        else:
            state = document.state
            walks.put("Switch Routing", state.current_walk, replace(state.walk, exact=not on))

    routed.clicked.connect(switch)
    follow(show, document, walks.route)
    return [name, facts, routed]


class WalkList(NameList):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._document = workspace, workspace.document
        super().__init__("Walks", self._document)

    def listed(self) -> tuple[list[str], int]:
        return [walk.name for walk in self._document.state.walks], self._document.state.current_walk

    def delete(self) -> None:
        state = self._document.state
        index = state.current_walk
        rest = state.walks[:index] + state.walks[index + 1 :] or (Walk(),)
        state = replace(state, walks=rest, current_walk=min(index, len(rest) - 1))
        self._document.edit("Delete Walk", state)

    def pick(self, index: int) -> None:
        if 0 <= index != self._document.state.current_walk:
            self._document.edit("Pick Walk", replace(self._document.state, current_walk=index))
            _to_start(self._workspace)

    def name(self, index: int, wanted: str) -> None:
        walks = self._document.state.walks
        name = free_name(wanted, walks[:index] + walks[index + 1 :])
        self._workspace.shared(Walks).put("Rename Walk", index, replace(walks[index], name=name))
