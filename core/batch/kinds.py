"""The analyses that a batch runs. Each gives what the command of the same name gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sightwalk.core import export
from sightwalk.core.analyses import isovist_map, volume_map
from sightwalk.core.arrays import Table
from sightwalk.core.building import Building, CellMap, ImportSettings
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.visibility import (
    GRAPH_MEASURES,
    GraphSettings,
    Origin,
    depth_map,
    graph_map,
)
from sightwalk.core.isovist.volume import VOLUME_MEASURES, VolumeSettings
from sightwalk.core.maze import AgentSettings, ExperimentSettings, Maze, run_experiment
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.settings import Settings, setting
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    Entrances,
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    random_tour,
    steps_along,
    walk_surprise,
)
from sightwalk.core.surprise.courses import walk_polyline
from sightwalk.core.surprise.settings import TOUR_STEPS

Result = tuple[Table, Callable[[Path], None]]
"""The values, and what writes them in the format that a path's extension picks."""


@dataclass(frozen=True)
class Scope(Settings):
    storey: int | None = setting(
        None, "Storey", "Use this storey alone, counting from 0.", int, low=0, high=1000
    )
    steps: int | None = setting(
        None,
        "Steps",
        f"Take a random tour of this many strides, instead of a study's walk or {TOUR_STEPS}.",
        int,
        low=1,
        high=100_000,
    )


@dataclass(frozen=True)
class Kind:
    help: str
    run: Callable[[Any, Study], Result]
    """It takes a building, or else mazes."""
    groups: tuple[type[Settings], ...]
    ignores: tuple[str, ...] = ("steps", "visitors", "seed")
    extensions: Sequence[str] = export.MAP_EXTENSIONS


def _mapped(building: Building, study: Study, cell_map: CellMap, layer: str) -> Result:
    storey, style = study.get(Scope).storey, study.get(MapStyle)
    return cell_map.table(storey), lambda path: export.export_map(
        path, building, cell_map, layer, storey, style, (), study.get(FigureSettings), study
    )


def _measured(building: Building, study: Study, cell_map: CellMap, layer: str) -> Result:
    table, draw = _mapped(building, study, cell_map, layer)
    table["storey"] = table.pop("storey")
    return (
        table,
        lambda path: (
            export.export_table(path, table, building) if path.suffix == ".csv" else draw(path)
        ),
    )


def _map(building: Building, study: Study) -> Result:
    get = study.get
    groups = get(MapSettings), get(MemorySettings), get(WalkSettings), get(Entrances)
    return _mapped(building, study, arrival_map(building, *groups), "surprise")


def _isovists(building: Building, study: Study) -> Result:
    cell_map = isovist_map(building, study.get(MapSettings), study.get(SightSettings))
    return _measured(building, study, cell_map, "area")


def _volumes(building: Building, study: Study) -> Result:
    groups = study.get(MapSettings), study.get(SightSettings), study.get(VolumeSettings)
    return _measured(building, study, volume_map(building, *groups), VOLUME_MEASURES[0])


def _graph(building: Building, study: Study) -> Result:
    mapping, origin = study.get(MapSettings), study.get(Origin)
    depths = depth_map(building, mapping, origin).layers if origin.places else {}
    found = graph_map(building, mapping, study.get(GraphSettings), GRAPH_MEASURES)
    return _measured(building, study, CellMap(found.grid, found.layers | depths), "integration")


def _walk(building: Building, study: Study) -> Result:
    scope, stride = study.get(Scope), study.get(WalkSettings).stride
    if study.walk.waypoints and not scope.steps:
        places = steps_along(walk_polyline(building, study.walk), stride)
    else:
        seed = study.get(MapSettings).seed
        places = random_tour(building, scope.steps or TOUR_STEPS, stride, seed, scope.storey)
    table = walk_surprise(building, places, study.get(MemorySettings))
    style, page = study.get(MapStyle), study.get(FigureSettings)
    return table, lambda path: export.export_walk(path, building, table, style, page)


def _maze(mazes: list[Maze], study: Study) -> Result:
    result = run_experiment(mazes, study.get(AgentSettings), study.get(ExperimentSettings))
    people = study.get(Comparisons).people
    return result.curve(), lambda path: export.export_curves(path, result, people)


_MODEL = ImportSettings, Scope, MapSettings
_SURPRISE = *_MODEL, WalkSettings, MemorySettings

KINDS = {
    "map": Kind("Map the surprise of arriving at each place.", _map, _SURPRISE, ("steps",)),
    "isovists": Kind("Measure exact isovists on a grid.", _isovists, (*_MODEL, SightSettings)),
    "volumes": Kind(
        "Measure 3D isovists on a grid.", _volumes, (*_MODEL, SightSettings, VolumeSettings)
    ),
    "graph": Kind("Measure the visibility graph.", _graph, (*_MODEL, GraphSettings)),
    "walk": Kind(
        "Measure surprise along a random tour, or a study's walk.",
        _walk,
        _SURPRISE,
        ("visitors", "spacing"),
        export.WALK_EXTENSIONS,
    ),
    "maze": Kind(
        "Measure how the agent learns each maze, or else the twelve.",
        _maze,
        (AgentSettings, ExperimentSettings),
        (),
        export.CURVE_EXTENSIONS,
    ),
}
