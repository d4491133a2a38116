"""What the user is asking about, and the answers. Nothing is computed while the tool is away."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Mapped, Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.routes import Route, find_route
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.analyses.surprise import arrival_settings
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.surprise import MapSettings, MemorySettings, WalkSettings
from sightwalk.core.surprise.explain_arrival import explain_arrival
from sightwalk.core.surprise.explaining import (
    Explanation,
    Recalls,
    cell_under,
    explain_after_walk,
    explain_step,
    recalls,
)
from sightwalk.core.surprise.remembered import Remembered, remember_walk

Spot = tuple[float, float, int]
"""x, y and storey."""


@dataclass(frozen=True, eq=False)
class Mind:
    """A walk's memory, as an input that compares by identity."""

    building: Building
    walk: Remembered


def _mind(building: Building, route: Route, memory: MemorySettings, walk: WalkSettings) -> Mind:
    steps, headings = route.looks(walk.stride)
    return Mind(building, remember_walk(building, steps, memory, headings))


def _step(building: Building, mind: Mind, step: int) -> Explanation:
    return explain_step(building, mind.walk, step)


def _after(building: Building, mind: Mind, spacing: float, spot: Spot) -> Explanation | None:
    grid = building.grid(spacing)
    cell = cell_under(building, grid, *spot)
    return explain_after_walk(building, mind.walk, grid.points[cell]) if cell >= 0 else None


def _after_mapped(building: Building, mapped: Mapped, spot: Spot) -> Explanation | None:
    own = mapped.settings  # in case it is out of date
    route = find_route(building, own.walk)
    mind = _mind(building, route, own.get(MemorySettings), own.get(WalkSettings))
    return _after(building, mind, mapped.cells.grid.spacing, spot)


def _arrival(building: Building, mapped: Mapped, spot: Spot, layer: str) -> Explanation | None:
    cell = cell_under(building, mapped.cells.grid, *spot)
    if cell < 0:
        return None
    settings = arrival_settings(mapped.settings)
    return explain_arrival(building, mapped.cells, cell, *settings, layer=layer)


def _answer(
    building: Building, changes: RoomChanges, way: Callable[..., Explanation | None], *given: Any
) -> Explanation | None:
    why = way(building, *given)
    return why and why.in_rooms(changes)


def _recalls(building: Building, mind: Mind, spacing: float) -> Recalls:
    found = recalls(building, mind.walk, spacing)
    for storey in range(len(building.storeys)):
        found.grid.raster(storey)
    return found


class Inquiry:
    def __init__(self, workspace: Workspace) -> None:
        self._document, self._view = workspace.document, workspace.view
        self._walks, self._maps = workspace.shared(Walks), workspace.shared(Maps)
        self._models, self._jobs = workspace.shared(Models), workspace.jobs
        self.active = Watched(False, workspace)
        self.browsing = Watched(False, workspace)
        """Whether the stored shapes are on show, in place of the reasons."""
        self.spot: Watched[Spot | None] = Watched(None, workspace)
        """The place clicked, or None to follow the time cursor."""
        self.unit: Watched[int | None] = Watched(None, workspace)
        self.mind: Watched[Mind | None] = Watched(None, workspace)
        """The memory behind the answer. It stays the same from step to step of a walk."""
        jobs, edited, cursor = workspace.jobs, self._document.changed, self._view.cursor.changed
        self._building: Building | None = None
        self._models.model.changed.connect(self._drop_foreign_spot)
        cursor.connect(lambda: self.spot.set(None))
        self._walked = Derived(
            jobs,
            "why walk",
            self._walk_inputs,
            _mind,
            [self.active, self._walks.route, edited],
            title="Remembering the walk",
        )
        sources = self.active, self.spot, self._walked, self._maps
        self.answer: Derived[Explanation | None] = Derived(
            jobs,
            "why",
            self._asked,
            _answer,
            [*sources, cursor, edited],
            let_finish=True,
        )
        self.answer.changed.connect(self._follow_answer)
        self.recalls = Derived(
            jobs,
            "why recalls",
            self._recall_inputs,
            _recalls,
            [self.unit, self.mind, self.browsing, edited],
            title="Finding the places that recall it",
        )

    @property
    def lit(self) -> tuple[Array, Array] | None:
        """The cells that recall the chosen unit, and those that adapt it."""
        found, unit = self.recalls.value, self.unit.value
        return found.cells(unit) if found and unit is not None and self.recalls.is_current else None

    @property
    def advice(self) -> str:
        """What to do to get an answer."""
        if self._question() is not None:
            is_busy = self._jobs.is_busy(self.answer.slot)
            return "Looking…" if is_busy else "There is no mapped floor there."
        if self._walk_inputs():
            return "Looking…"
        if self._maps.is_busy:
            return "The map is on its way. A cell is explained once it is finished."
        if self._surprise_map():
            return "Click a cell of the map."
        return "Lay out a walk (W) or map the surprise (Ctrl+M). Then click a step or a cell."

    def _drop_foreign_spot(self) -> None:
        before, now = self._building, self._models.building
        if now is not None:
            self._building = now
            if before is None or before.scene is not now.scene:
                self.spot.set(None)

    def _follow_answer(self) -> None:
        why, mind = self.answer.value, self.mind.value
        if why is None or mind is None or why.walk is not mind.walk:
            self.unit.set(None)
            self.mind.set(Mind(why.building, why.walk) if why else None)

    def _surprise_map(self) -> Mapped | None:
        maps = self._maps
        explained = maps.analysis.key in ("arrival", "after_walk")
        return maps.shown if maps.covers_plan and explained else None

    def _walk_inputs(self) -> Inputs | None:
        route, state = self._walks.route.value, self._document.state
        if route is None or not self.active.value or state.maze:
            return None
        return route.building, route, state.get(MemorySettings), state.get(WalkSettings)

    def _asked(self) -> Inputs | None:
        question = self._question()
        return question and (question[0], self._document.state.get(RoomChanges), *question[1:])

    def _question(self) -> Inputs | None:
        spot, mind, state = self.spot.value, self._walked.value, self._document.state
        if not self.active.value or state.maze:
            return None
        if spot and (mapped := self._surprise_map()):
            if self._maps.is_draft or spot[2] >= len(mapped.building.storeys):
                return None
            if self._maps.analysis.key == "arrival":
                return mapped.building, _arrival, mapped, spot, self._view.layer.value
            return mapped.building, _after_mapped, mapped, spot
        if mind is None:
            return None
        if spot and spot[2] < len(mind.building.storeys):
            return mind.building, _after, mind, state.get(MapSettings).spacing, spot
        walked = state.get(WalkSettings).stride * np.arange(len(mind.walk.points))
        return mind.building, _step, mind, int(np.abs(walked - self._view.cursor.value).argmin())

    def _recall_inputs(self) -> Inputs | None:
        mind = self.mind.value
        if mind is None or self.unit.value is None or not self.browsing.value:
            return None
        return mind.building, mind, self._document.state.get(MapSettings).spacing
