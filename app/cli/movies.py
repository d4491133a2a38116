"""The command that films a walk, or an agent's run in a maze or a building."""

from dataclasses import fields, replace
from pathlib import Path

import click
from click.core import ParameterSource

from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, progress_bar, remember
from sightwalk.app.cli.journey_flags import JourneyFlags, end_options
from sightwalk.app.cli.mazes import goal_option, open_mazes
from sightwalk.app.cli.options import files_option, settings_options
from sightwalk.app.cli.walk_flags import Way, calibrated, repeated, repeats_option, way_options
from sightwalk.core.export.movie import MOVIE_EXTENSIONS, MovieSettings, film_run, film_walk
from sightwalk.core.export.provenance import recording
from sightwalk.core.maze import (
    PRESETS,
    AgentSettings,
    Cell,
    ExperimentSettings,
    Run,
    is_maze_source,
    watch_run,
)
from sightwalk.core.maze.lab import LabSettings
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings, MemorySettings, WalkSettings, walk_surprise
from sightwalk.core.surprise.settings import Seed
from sightwalk.core.wayfinding import Journeys, WayfindingSettings, watch_visitor

WALK, MAZE, WAY = "a walk through a building", "a maze run", "learning a way"
_FOR_ALL = {"model", "outputs", "size", "speed", "seed", "threads"}
_FOR_WALKS = {
    "calibrating",
    "repeats",
    *(each.name for kind in (Way, WalkSettings, MemorySettings) for each in fields(kind)),
}
_FOR_MAZES = {"goal", "preset", "attempts", "run", *(each.name for each in fields(AgentSettings))}
_FOR_WAYS = {"start", "end", "journeys", "signs", "run", *dict(WayfindingSettings.specs())}
_OWN_TO_WAYS = dict(WayfindingSettings.specs()).keys() - _FOR_MAZES - {"runs"}
"""The other settings of visitors share a flag with the maze's agent."""


def _refuse_idle_flags(subject: str) -> None:
    context = click.get_current_context()
    for flag in context.command.params:
        name = flag.name or ""
        is_idle = {
            WALK: name in _FOR_MAZES | _FOR_WAYS,
            MAZE: name not in _FOR_ALL | _FOR_MAZES,
            WAY: name in (_FOR_MAZES | _FOR_WALKS) - _FOR_WAYS,
        }[subject]
        if is_idle and context.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{flag.opts[0]} has no effect on {subject}. Leave it out.")


@click.command()
@files_option("Write here; the extension picks the format. May repeat.", "MP4|GIF", required=True)
@settings_options("filming", MovieSettings)
@model_options
@way_options
@settings_options("study", [WalkSettings, MemorySettings, Seed])
@repeats_option
@end_options
@settings_options("study", [WayfindingSettings], *_OWN_TO_WAYS)
@goal_option
@settings_options("agent", AgentSettings, presets=PRESETS)
@settings_options("experiment", ExperimentSettings, "attempts")
@settings_options("lab", LabSettings, "run")
def movie(
    model: str,
    study: Study,
    storey: int | None,
    way: Way,
    calibrating: bool,
    repeats: int,
    journeys: JourneyFlags,
    goal: Cell | None,
    agent: AgentSettings,
    experiment: ExperimentSettings,
    lab: LabSettings,
    filming: MovieSettings,
    outputs: tuple[Path, ...],
) -> None:
    """Film a walk through MODEL, or one run of the agent in it.

    With --from or --to, or with --run and a study that has journeys, a visitor learns a way
    through the building. It takes the flags of the wayfind command, with that command's defaults.

    A maze is turns such as LRRLLR, a maze file, a study, or generate:COLUMNSxROWS[:SEED[:LOOPS]].
    It takes --seed and the flags from --goal on.
    """
    check_outputs(outputs, MOVIE_EXTENSIONS)
    given, is_maze = click.get_current_context().params, bool(study.maze) or is_maze_source(model)
    is_way = journeys.is_given or (given["run"] is not None and bool(study.get(Journeys).journeys))
    _refuse_idle_flags(MAZE if is_maze else WAY if is_way else WALK)
    mapping, memory = study.get(MapSettings), study.get(MemorySettings)
    if is_maze:
        if given["seed"] is not None:
            experiment = replace(experiment, seed=mapping.seed)
        (maze,) = open_mazes([model], goal, alone=True)
        with progress_bar():
            run = watch_run(maze, agent, experiment.attempts, experiment.seed, lab.run)
            deliver(outputs, {}, lambda path: _film_run(path, run, filming, experiment))
        return
    if is_way:
        own, names = study.get(WayfindingSettings), dict(WayfindingSettings.specs())
        changes = {name: given[name] for name in names if given.get(name) is not None}
        study = study.having(replace(own, runs=lab.run + 1, **changes))
        with progress_bar():
            building = open_model(model, study, storey)
            visit = watch_visitor(building, journeys.study_for(building, study, storey), lab.run)
            deliver(outputs, {}, lambda path: film_run(path, visit, filming))
        return
    remember(study.get(WalkSettings), memory, mapping)
    style = study.get(MapStyle)
    with progress_bar():
        building = open_model(model, study, storey)
        places = way.steps_in(building, study, storey)
        memory = calibrated(building, places, memory) if calibrating else memory
        table = repeated(building, walk_surprise(building, places, memory), study, memory, repeats)

        def write(path: Path) -> None:
            with recording(groups=[mapping, memory, style]):
                film_walk(path, building, table, filming, style)

        deliver(outputs, table, write)


def _film_run(path: Path, run: Run, filming: MovieSettings, experiment: ExperimentSettings) -> None:
    with recording(groups=[experiment]):
        film_run(path, run, filming)
