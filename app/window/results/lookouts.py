"""The isovists that the user points at and pins. Each is found in a job."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Mapped, Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.building.sampling import cells_at, viewpoint_near
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import Isovist, sight_of
from sightwalk.core.study.looks import Pins
from sightwalk.core.study.state import Point

Spot = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Lookout:
    place: Point
    storey: int
    isovist: Isovist
    measures: dict[str, float]


def _lookout(building: Building, place: Point) -> Lookout | None:
    sight = sight_of(building)
    try:
        isovist, measures = sight.isovist(place), sight.measures(place)
    except InputError:  # a crop has left it outside
        return None
    values = {name: float(column[0]) for name, column in measures.items()}
    return Lookout(place, int(building.storey_of(np.array(place[2:]))[0]), isovist, values)


def _pointed(building: Building, spot: Spot, storey: int) -> Lookout | None:
    try:
        return _lookout(building, viewpoint_near(building, *spot, storey))
    except InputError:  # there is no floor here
        return None


def _pinned(building: Building, places: tuple[Point, ...]) -> dict[Point, Lookout]:
    return {place: seen for place in places if (seen := _lookout(building, place))}


def _value(mapped: Mapped, layer: str, spot: Spot, storey: int) -> float | None:
    if storey >= len(mapped.building.storeys):
        return None
    cell = cells_at(mapped.building, mapped.cells.grid, storey, *np.c_[list(spot)]).item()
    value = float(mapped.cells.layers[layer][cell])
    return value if cell >= 0 and np.isfinite(value) else None


class Lookouts(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._document, self._view = workspace.document, workspace.view
        self._models, self._maps = workspace.shared(Models), workspace.shared(Maps)
        self.exploring = Watched(False, self)
        """Whether the isovist follows the pointer."""
        jobs, built = workspace.jobs, self._models.model.changed
        moves = [self._view.pointer.changed, self._view.storey.changed]
        self.pointed: Derived[Lookout | None] = Derived(
            jobs,
            "pointed isovist",
            self._pointed_inputs,
            _pointed,
            [built, self.exploring.changed, *moves],
            let_finish=True,
        )
        self.pinned: Derived[dict[Point, Lookout]] = Derived(
            jobs,
            "pinned isovists",
            self._pinned_inputs,
            _pinned,
            [built, self._models.draft.changed, self._document.changed],
        )
        self.value: Derived[float | None] = Derived(
            jobs,
            "pointed value",
            self._value_inputs,
            _value,
            [self._maps.changed, *moves],
            let_finish=True,
        )
        """Of the map on show, under the pointer."""

    @property
    def places(self) -> tuple[Point, ...]:
        return self._document.state.get(Pins).places

    def edit(self, name: str, places: tuple[Point, ...]) -> None:
        self._document.edit(name, self._document.state.having(Pins(places)))

    def pins_here(self) -> dict[int, Point]:
        """Those on the storey on show, by index."""
        model = self._models.model.value
        if model is None or model.building is None or not self.places:
            return {}
        storeys = model.building.storey_of(np.array(self.places)[:, 2])
        here = np.flatnonzero(storeys == self._view.storey.value).tolist()
        return {index: self.places[index] for index in here}

    def _pointed_inputs(self) -> Inputs | None:
        building, spot = self._models.building, self._view.pointer.value
        wanted = building and spot and self.exploring.value
        return (building, spot, self._view.storey.value) if wanted else None

    def _pinned_inputs(self) -> Inputs | None:
        building = self._models.sighted
        return (building, self.places) if building and self.places else None

    def _value_inputs(self) -> Inputs | None:
        mapped, spot = self._maps.shown, self._view.pointer.value
        wanted = spot and self._maps.covers_plan
        return (mapped, self._view.layer.value, spot, self._view.storey.value) if wanted else None
