"""All that a report measures, each thing once, and what it has found so far."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from sightwalk.core.analyses import analysis_for
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.rooms import RoomChanges, Rooms, rooms_of
from sightwalk.core.export.report.plans import Wash
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.export.storey_drawing import StoreyDrawing
from sightwalk.core.isovist.targets import Target, Targets
from sightwalk.core.memory import MemorySettings
from sightwalk.core.settings import whole_of
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.report import ReportSettings
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, WalkSettings, walk_surprise
from sightwalk.core.surprise.landmarks import Ranking, rank_places
from sightwalk.core.surprise.moments import RepeatedWalk, repeat_walk
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.repeats import Footsteps
from sightwalk.core.surprise.settings import Seed
from sightwalk.core.surprise.views import view_doubt


class Finding(NamedTuple):
    topic: str
    words: str
    page: Figure | None


class ReportSurvey:
    def __init__(
        self, building: Building, study: Study, maps: Iterable[CellMap], layers: Iterable[str]
    ) -> None:
        self.building, self.study, self.settings = building, study, study.get(ReportSettings)
        self.layers = [layer for layer in dict.fromkeys(layers) if layer != "surprise"]
        self.title = " ".join(self.settings.title.split()) or building.name
        self.findings: list[Finding] = []
        remark = view_doubt(building, study.get(MemorySettings))
        self.doubts = [each.text for each in building.doubts] + [remark] * bool(remark)
        self.used: dict[type, None] = {}
        """The groups of settings that have had an effect."""
        self._maps = [(building, each) for each in maps]
        self._page = FigureSettings(style="print", square=True, north=self.settings.north)
        self.drawing = self.drawing_of(building)

    def caption(self, storey: int) -> str:
        """A building's only storey needs none."""
        return self.building.storey_names[storey] * (len(self.building.storeys) > 1)

    def drawing_of(self, building: Building, bounds: Array | None = None) -> StoreyDrawing:
        return StoreyDrawing(building, self._page, bounds)

    def map(
        self, layer: str, building: Building | None = None, target: Target | None = None
    ) -> CellMap:
        building, analysis, study = building or self.building, analysis_for(layer), self.study
        if target:
            study = study.having(replace(study.get(Targets), alone=target.name))
        self.used |= dict.fromkeys(analysis.groups)
        settings: tuple[object, ...] = tuple(study.get(whole_of(kind)) for kind in analysis.groups)
        for owner, cells in self._maps:
            if owner is building and layer in cells.layers and cells.settings == settings:
                return cells
        self._maps.append((building, analysis.run(building, study)))
        return self._maps[-1][1]

    def wash(self, layer: str, cells: CellMap | None = None) -> Wash:
        cells, style = cells or self.map(layer), self.study.get(MapStyle)
        span = style.span(layer, cells.colour_range(layer))
        return Wash(cells, layer, self._page.colouring(style, layer), span)

    @property
    def rooms(self) -> Rooms:
        return rooms_of(self.building, self.study.get(RoomChanges))

    def means(self, layer: str) -> Array:
        """For each room."""
        cells = self.map(layer)
        return self.rooms.means(cells.grid.points, cells.layers[layer])

    def place(self, point: Array | tuple[float, ...], doors: bool = True) -> str:
        """With its storey in brackets, since it may stand in a list."""
        name = self.rooms.place(np.array(point), with_storey=False, doors=doors)
        storey = self.building.storey_names[int(self.building.storey_of(np.array(point[2])))]
        return name + f" ({storey})" * (len(self.building.storeys) > 1)

    @cached_property
    def ranking(self) -> Ranking:
        return rank_places(self.map("surprise"), entrances=self.study.get(Entrances))

    @cached_property
    def walk(self) -> RepeatedWalk:
        study, building, memory = self.study, self.building, self.study.get(MemorySettings)
        table = walk_surprise(building, self._steps, memory)
        return repeat_walk(
            building, table, memory, study.get(Seed).seed, names=study.get(RoomChanges)
        )

    @cached_property
    def way(self) -> Footsteps:
        return Footsteps.of(self.building, self.walk)

    @property
    def has_walk(self) -> bool:
        is_wanted = "walk" in self.settings.parts and len(self.study.walk.waypoints) > 1
        return is_wanted and len(self._steps) > 1

    @cached_property
    def _steps(self) -> Array:
        return steps_of(self.building, self.study.walk, self.study.get(WalkSettings).stride)


def share_seeing(cells: CellMap) -> float:
    """Of the floor, in the map of one target."""
    return float((cells.layers["target_seen"] > 0).mean())


def share_with_view_out(cells: CellMap) -> float:
    """Of the floor under a roof, or NaN if there is none."""
    indoors = cells.layers["has_view_out"][cells.layers["view_out"] < 360]
    return float(indoors.mean()) if len(indoors) else np.nan
