"""What a batch can run. Each gives what the command of the same name gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sightwalk.core import export
from sightwalk.core.analyses import ANALYSES, PRESETS, Analysis, analysis_of, settings_of
from sightwalk.core.arrays import Table
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.maze import AgentSettings, ExperimentSettings, Maze, run_experiment
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.settings import Settings, setting
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.report import ReportSettings
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, WalkSettings, random_tour, walk_surprise
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.settings import TOUR_STEPS, Seed

KINDS = {
    "map": "Map any layer: by default, the surprise of arriving at each place.",
    **{name: analysis.help for name, (analysis, _) in PRESETS.items()},
    "walk": "Measure surprise along a random tour, or a study's walk.",
    "maze": "Measure how the agent learns each maze, or else the twelve.",
}
Result = tuple[Table, Callable[[Path], None]]
"""The values, and what writes them in the format that a path's extension picks."""


@dataclass(frozen=True)
class Scope(Settings):
    storey: int | None = setting(
        None, "Storey", "Use this storey alone, counting from 0.", int, low=0, high=1000
    )
    option: str | None = setting(None, "Option", "Take this design option of a study.", str)


@dataclass(frozen=True)
class TourLength(Settings):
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
    name: str
    run: Callable[[Any, Study], Result]
    """It takes a building, or else mazes."""
    groups: tuple[type[Settings], ...]
    extensions: Sequence[str] = export.MAP_EXTENSIONS


def kind_of(name: str, layers: Sequence[str] = ()) -> Kind:
    """For `map`, it has the settings of all the `layers`' analyses, and runs the first."""
    if name not in KINDS:
        raise InputError(f'A batch cannot run "{name}". Choose from: {", ".join(KINDS)}.')
    if name == "maze":
        return Kind(name, _maze, (AgentSettings, ExperimentSettings), export.CURVE_EXTENSIONS)
    if name == "walk":
        groups = ImportSettings, Scope, TourLength, Seed, WalkSettings, MemorySettings
        return Kind(name, _walk, groups, export.WALK_EXTENSIONS)
    if name in PRESETS:
        analysis, layer = PRESETS[name]
        run, analyses = partial(_map, analysis, layer, export.points_table), [analysis]
    else:
        layer, *_ = layers = layers or ["surprise"]
        if not (analyses := list(filter(None, map(analysis_of, layers)))):
            raise InputError(f"A batch cannot map {layer}. Add it in a module that you import.")
        run = partial(_map, analyses[0], layer, lambda cells, storey: cells.table(storey))
    return Kind(name, run, (ImportSettings, Scope, *settings_of(analyses)))


def plugins() -> tuple[str, ...]:
    """The modules that a worker must import to know the analyses that this program knows."""
    modules = (getattr(each.compute, "func", each.compute).__module__ for each in ANALYSES.values())
    return tuple(each for each in modules if not each.startswith(("sightwalk.", "__main__")))


def _map(
    analysis: Analysis, layer: str, tabled: Callable[..., Table], building: Building, study: Study
) -> Result:
    if kind := (analysis_of(layer) or analysis).missing(study):
        lacking = kind.__name__.lower().removesuffix("s")
        raise InputError(f"{layer} needs a {lacking}. Name a study that has one.")
    cells, storey = analysis.run(building, study), study.get(Scope).storey
    table, style = tabled(cells, storey), study.get(MapStyle)
    page = export.FigureSettings(north=study.get(ReportSettings).north)
    return table, lambda path: export.export_map(
        path, building, cells, layer, storey, style, page=page, study=study, table=table
    )


def _walk(building: Building, study: Study) -> Result:
    steps, stride = study.get(TourLength).steps, study.get(WalkSettings).stride
    if study.walk.waypoints and not steps:
        places = steps_of(building, study.walk, stride)
    else:
        seed, storey = study.get(Seed).seed, study.get(Scope).storey
        places = random_tour(building, steps or TOUR_STEPS, stride, seed, storey)
    table = walk_surprise(building, places, study.get(MemorySettings))
    return table, lambda path: export.export_walk(path, building, table, study.get(MapStyle))


def _maze(mazes: list[Maze], study: Study) -> Result:
    result = run_experiment(mazes, study.get(AgentSettings), study.get(ExperimentSettings))
    people = study.get(Comparisons).people
    return result.curve(), lambda path: export.export_curves(path, result, people)
