"""Beside the map of wayfinding: its journeys, and its worst decision points."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QPainter

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.wayfinding.journey_panel import journey_name
from sightwalk.app.window.features.wayfinding.layers import paint_likeness
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.results.journeys import ANALYSIS, Journeying
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import LIGHT
from sightwalk.app.window.widgets import (
    button,
    column,
    follow,
    label,
    on_change,
    row,
    wrapping_list,
)
from sightwalk.app.window.workspace import BUILDING, Watched, Workspace
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.arrays import Table
from sightwalk.core.building import Building
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.state import Point, Study
from sightwalk.core.wayfinding import Journeys, wayfinding_of

HEIGHT = 210  # pixels


def show_map(shell: Shell) -> None:
    shell.workspace.view.layer.set(ANALYSES[ANALYSIS].layers[0])
    shell.commands["Map Building"].trigger()


def _worst(building: Building, study: Study) -> Table:
    return wayfinding_of(building, study).worst()


def _places(table: Table, prefix: str = "") -> list[Point]:
    return list(zip(*(table[prefix + axis].tolist() for axis in "xyz"), strict=True))


def _rows(table: Table) -> list[str]:
    columns = (table[name] for name in ("rank", "place", "wrong_turns", "confused_with"))
    return [
        f"{rank}\u2002{place}\n{wrong:.3g} wrong turns in 100 walks"
        + f"\nConfused with {'another part of ' * (other == place)}{other}" * bool(other)
        for rank, place, wrong, other in zip(*columns, strict=True)
    ]


def install(shell: Shell, choose_journeys: Callable[[], None]) -> None:
    workspace = shell.workspace
    journeying, maps = workspace.shared(Journeying), workspace.shared(Maps)
    shell.add_layer(marks := WorstMarks(workspace))
    rooms, found = workspace.shared(FoundRooms).rooms, marks.found
    places = wrapping_list("worst", "Worst choices", HEIGHT)
    places.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # rows wrap beside it
    none = label("Nobody takes a wrong turn.", "muted", wrap=True)

    def go() -> None:
        if found.value and (index := places.currentRow()) >= 0:
            marks.chosen.set(index)
            x, y, z = _places(found.value)[index]
            workspace.view.storey.set(workspace.shared(Models).storey_at(z))
            shell.views.setCurrentIndex(0)
            if not QRectF(shell.plan.rect()).contains(shell.plan.camera.to_screen(x, y)):
                shell.plan.look(replace(shell.plan.camera, x=x, y=y))

    def put_sign() -> None:
        if found.value:
            place = _places(found.value)[marks.chosen.value]
            journeying.put_signs("Add Sign", *journeying.signs, place)
            maps.request()

    def save() -> None:
        export(shell, "Worst Choices", TABLE_EXTENSIONS, export_table, found.value)

    saving = shell.add_command("File", "Export Worst Choices…", save)
    summary = label(role="muted", wrap=True, name="map journeys")
    choose = button("Choose Journeys", choose_journeys, "Go to the Wayfinding page")
    every = button(
        "All Pairs",
        lambda: workspace.document.put("Remove Journeys", Journeys()),
        "Remove the journeys, so that visitors go between all rooms",
    )
    sign = button("Put a Sign", put_sign, "Put a sign at the chosen point, and map again")
    ranking = column(row(label("Worst choices", "heading"), sign), places, none)
    panel = shell.add_panel("right", "", summary, row(choose, every), ranking, page="Map")

    def show() -> None:
        journeys = journeying.journeys
        what = f"{len(journeys)} journeys" if journeys else "journeys between all pairs of rooms"
        if len(journeys) == 1:
            what = f"one journey: {journey_name(rooms.value, journeys[0])}"
        summary.setText(f"Visitors make {what}.")
        every.setVisible(bool(journeys))
        applies = maps.analysis.key == ANALYSIS and BUILDING in workspace.view.modes.value
        panel.setVisible(applies and shell.page == "Map")
        saving.setVisible(applies)
        is_current = maps.is_current and found.is_current
        saving.setEnabled(is_current)
        sign.setEnabled(is_current and marks.chosen.value >= 0)

    def fill() -> None:
        marks.chosen.set(-1)
        with QSignalBlocker(places):
            places.clear()
            places.addItems(_rows(found.value) if found.value else [])
        ranking.setVisible(found.value is not None)
        none.setVisible(not places.count())
        for part in (places, sign):
            part.setVisible(places.count() > 0)

    follow(fill, found)
    follow(show, workspace.document, maps, rooms, found, marks.chosen, shell.pages.currentChanged)
    on_change(go, places.currentRowChanged, places.clicked)


class WorstMarks(Layer):
    """Their ranks and, for the chosen one, the place that it is confused with."""

    only_for = BUILDING
    z = INK + 17

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._maps, self._models = workspace.shared(Maps), workspace.shared(Models)
        self.chosen = Watched(-1, self)
        self.found = Derived(
            workspace.jobs, "worst", self._inputs, _worst, [self._maps], title="Ranking the choices"
        )
        on_change(self.changed, self.found, self.chosen, self._maps)

    def _inputs(self) -> Inputs | None:
        maps = self._maps
        if maps.analysis.key != ANALYSIS or maps.shown is None or maps.is_draft:
            return None
        return maps.shown.building, maps.shown.settings

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if (table := self.found.value) is None or not self._maps.covers_plan:
            return
        chosen, shown = self.chosen.value, self._models.here(_places(table))
        spots = {index: camera.to_screen(x, y) for index, (x, y, _) in shown.items()}

        def paint_rank(index: int, size: float) -> None:
            use_font(painter, 11, bold=True)
            badge = QRectF(0, 0, size, size)
            badge.moveCenter(spots[index])
            paint_label(painter, badge, str(index + 1), LIGHT.problem, LIGHT.paper, rounding=size)

        for index in reversed(spots):
            paint_rank(index, 19)
        other = _places(table, "confused_")[chosen] if chosen >= 0 else (np.nan,) * 3
        if np.isfinite(other).all() and self._models.here([other]):
            there, text = camera.to_screen(*other[:2]), f"Confused with {chosen + 1}"
            paint_likeness(painter, spots.get(chosen), there, text, LIGHT)
        if chosen in spots:
            paint_rank(chosen, 26)
