"""The arrival map, made when the user asks for it."""

from dataclasses import dataclass

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.building import Building, CellMap
from sightwalk.core.surprise import MapSettings, MemorySettings, WalkSettings, arrival_map


@dataclass(frozen=True, eq=False)
class Mapped:
    building: Building
    cells: CellMap
    ranges: dict[str, tuple[float, float]]


def _map(
    building: Building, settings: MapSettings, memory: MemorySettings, walk: WalkSettings
) -> Mapped:
    cells = arrival_map(building, settings, memory, walk)
    for storey in range(len(building.storeys)):
        cells.grid.raster(storey)  # cached, so that a change of storey is instant
    return Mapped(building, cells, {layer: cells.colour_range(layer) for layer in cells.layers})


class Maps:
    def __init__(self, workspace: Workspace) -> None:
        self._document = workspace.document
        self._models = workspace.shared(Models)
        self.arrival: Derived[Mapped] = Derived(
            workspace.jobs,
            "map",
            self._inputs,
            _map,
            [self._models.model.changed, self._document.changed],
            title="Mapping",
            on_request=True,
        )

    def _inputs(self) -> Inputs | None:
        building, state = self._models.building, self._document.state
        if building is None:
            return None
        return building, state.get(MapSettings), state.get(MemorySettings), state.get(WalkSettings)
