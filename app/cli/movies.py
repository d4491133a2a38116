"""The command that films a walk or a maze run."""

from dataclasses import fields, replace
from pathlib import Path

import click
from click.core import ParameterSource

from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, progress_bar, remember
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

_FOR_BOTH = {"model", "outputs", "size", "speed", "seed", "threads"}
_FOR_MAZES = {"goal", "preset", "attempts", "run", *(each.name for each in fields(AgentSettings))}


def _refuse_idle_flags(is_maze: bool) -> None:
    context = click.get_current_context()
    for flag in context.command.params:
        given = context.get_parameter_source(flag.name or "") is ParameterSource.COMMANDLINE
        if given and flag.name not in _FOR_BOTH and (flag.name in _FOR_MAZES) != is_maze:
            subject = "a maze run" if is_maze else "a walk through a building"
            raise click.UsageError(f"{flag.opts[0]} has no effect on {subject}. Leave it out.")


@click.command()
@files_option("Write here; the extension picks the format. May repeat.", "MP4|GIF", required=True)
@settings_options("filming", MovieSettings)
@model_options
@way_options
@settings_options("study", [WalkSettings, MemorySettings, Seed])
@repeats_option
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
    goal: Cell | None,
    agent: AgentSettings,
    experiment: ExperimentSettings,
    lab: LabSettings,
    filming: MovieSettings,
    outputs: tuple[Path, ...],
) -> None:
    """Film a walk through MODEL or, if it is a maze, one run of the agent.

    A maze is turns such as LRRLLR, a maze file, a study, or generate:COLUMNSxROWS[:SEED[:LOOPS]].
    It takes --seed and the flags from --goal on.
    """
    check_outputs(outputs, MOVIE_EXTENSIONS)
    _refuse_idle_flags(is_maze := bool(study.maze) or is_maze_source(model))
    mapping, memory = study.get(MapSettings), study.get(MemorySettings)
    if is_maze:
        if click.get_current_context().params["seed"] is not None:
            experiment = replace(experiment, seed=mapping.seed)
        (maze,) = open_mazes([model], goal, alone=True)
        with progress_bar():
            run = watch_run(maze, agent, experiment.attempts, experiment.seed, lab.run)
            deliver(outputs, {}, lambda path: _film_run(path, run, filming, experiment))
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
