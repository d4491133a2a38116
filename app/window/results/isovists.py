"""The isovists that the user points at and pins. Each is found in a job."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.maps import Mapped, Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.building.cell_lookup import cells_at, viewpoint_near
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import ALL_MEASURES, Isovist, SightSettings, sight_of
from sightwalk.core.layers import ERROR
from sightwalk.core.study.looks import Pins
from sightwalk.core.study.state import Point
from sightwalk.core.surprise import MemorySettings

Spot = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Lookout:
    place: Point
    storey: int
    isovist: Isovist
    measures: dict[str, float]


def _lookout(building: Building, place: Point, settings: SightSettings) -> Lookout | None:
    sight = sight_of(building)
    try:
        isovist = sight.isovist(place, settings)
        measures = sight.measures(place, ALL_MEASURES, settings)
    except InputError:  # a crop has left it outside
        return None
    values = {name: float(column[0]) for name, column in measures.items()}
    return Lookout(place, int(building.storey_of(np.array(place[2:]))[0]), isovist, values)


def _pointed(building: Building, spot: Spot, storey: int, sight: SightSettings) -> Lookout | None:
    try:
        return _lookout(building, viewpoint_near(building, *spot, storey), sight)
    except InputError:  # there is no floor here
        return None


def _pinned(
    building: Building, places: tuple[Point, ...], sight: SightSettings
) -> dict[Point, Lookout]:
    return {place: seen for place in places if (seen := _lookout(building, place, sight))}


def _values(mapped: Mapped, spot: Spot, storey: int) -> dict[str, float]:
    """Of those layers that have one there."""
    if storey >= len(mapped.building.storeys):
        return {}
    cell = cells_at(mapped.building, mapped.cells.grid, storey, *np.c_[list(spot)]).item()
    values = {name: float(layer[cell]) for name, layer in mapped.cells.layers.items()}
    return {name: value for name, value in values.items() if cell >= 0 and np.isfinite(value)}


def _value(mapped: Mapped, layer: str, spot: Spot, storey: int) -> float | None:
    return _values(mapped, spot, storey).get(layer)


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
            [built, self.exploring, self._document, *moves],
            let_finish=True,
        )
        self.pinned = Derived(
            jobs,
            "pinned isovists",
            self._pinned_inputs,
            _pinned,
            [built, self._models.draft, self._document],
        )
        self.value: Derived[float | None] = Derived(
            jobs, "pointed value", self._value_inputs, _value, [self._maps, *moves], let_finish=True
        )
        """Of the map on show, under the pointer."""
        self.mapped = Derived(
            jobs,
            "values read",
            self._mapped_inputs,
            _values,
            [self._maps, self.pointed, self.pinned],
            let_finish=True,
        )
        """The `map_layers` at the place of the `subject`."""

    @property
    def subject(self) -> tuple[str, Lookout | None]:
        """What the readout is about, and its title: the pointer, or else the last pin."""
        if self.pointed.value or not self.places:
            return "Isovist at the pointer", self.pointed.value
        return f"Isovist at pin {len(self.places)}", (self.pinned.value or {}).get(self.places[-1])

    @property
    def map_layers(self) -> tuple[str, ...]:
        """The measures of the chosen analysis that only its map can give."""
        analysis = self._maps.analysis
        is_extra = MemorySettings not in analysis.needs and analysis.layers[0] not in ALL_MEASURES
        return tuple(name for name in analysis.layers if is_extra and not name.endswith(ERROR))

    @property
    def places(self) -> tuple[Point, ...]:
        return self._document.state.get(Pins).places

    def edit(self, name: str, places: tuple[Point, ...]) -> None:
        self._document.put(name, Pins(places))

    def pins_here(self) -> dict[int, Point]:
        """Those on the storey on show, by index."""
        return self._models.here(self.places)

    def _pointed_inputs(self) -> Inputs | None:
        building, spot = self._models.building, self._view.pointer.value
        wanted = building and spot and self.exploring.value
        sight = self._document.state.get(SightSettings)
        return (building, spot, self._view.storey.value, sight) if wanted else None

    def _pinned_inputs(self) -> Inputs | None:
        building = self._models.sighted
        sight = self._document.state.get(SightSettings)
        return (building, self.places, sight) if building and self.places else None

    def _mapped_inputs(self) -> Inputs | None:
        mapped, (_, seen) = self._maps.shown, self.subject
        return (
            (mapped, seen.place[:2], seen.storey) if mapped and seen and self.map_layers else None
        )

    def _value_inputs(self) -> Inputs | None:
        mapped, spot = self._maps.shown, self._view.pointer.value
        wanted = spot and self._maps.covers_plan
        return (mapped, self._view.layer.value, spot, self._view.storey.value) if wanted else None
