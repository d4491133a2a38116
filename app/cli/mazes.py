"""The commands of the maze lab."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, write_files
from sightwalk.app.cli.options import (
    chart_options,
    file_option,
    json_option,
    outputs_option,
    settings_options,
    threads_option,
)
from sightwalk.app.cli.studies import named_study, notice_study
from sightwalk.core import export
from sightwalk.core.errors import InputError
from sightwalk.core.maze import (
    MAZE_EXTENSIONS,
    TWELVE,
    Cell,
    Maze,
    open_maze,
    run_experiment,
    save_maze,
)
from sightwalk.core.maze.lab import METHODS, Comparisons, LabSettings
from sightwalk.core.maze.people import GROUPINGS, read_people
from sightwalk.core.maze.settings import EXTENSIONS, PRESETS, AgentSettings, ExperimentSettings
from sightwalk.core.study.file import is_study

if TYPE_CHECKING:
    from sightwalk.core.maze.fitting import Fit


def _cell(context: click.Context, parameter: click.Parameter, text: str | None) -> Cell | None:
    if text is None:
        return None
    if not (numbers := re.fullmatch(r"\s*(\d+)\s*[, ]\s*(\d+)\s*", text)):
        raise click.BadParameter(f"{text!r} is not a cell. Give COLUMN,ROW, such as 7,7.")
    return int(numbers[1]), int(numbers[2])


goal_option = click.option(
    "--goal",
    metavar="COLUMN,ROW",
    callback=_cell,
    help="The goal's cell, counting from 0 at the bottom left. It replaces the maze's own.",
)


junctions_option = click.option(
    "--junctions",
    type=click.IntRange(1),
    metavar="N",
    help="The junctions in each maze, if people's errors are counts of wrong turns.",
)


def open_mazes(layouts: Sequence[str], goal: Cell | None, alone: bool = False) -> list[Maze]:
    if goal and not layouts:
        raise click.UsageError("--goal needs a layout. Name the maze that it belongs to.")
    study, mazes = named_study(), []
    for layout in layouts or TWELVE:
        if not is_study(layout):
            mazes.append(open_maze(layout, goal))
        elif study.maze is None:
            raise InputError(f"{layout} is a study of a building. Name a study of a maze.")
        elif goal or alone or len(layouts) > 1:
            mazes.append(study.maze.with_goals([goal]) if goal else study.maze)
        else:
            mazes += study.get(LabSettings).mazes_for(study.maze)
    return mazes


@click.command()
@click.argument("layouts", nargs=-1, metavar="[LAYOUT]...", callback=notice_study)
@goal_option
@settings_options("agent", AgentSettings, presets=PRESETS)
@settings_options("experiment", ExperimentSettings)
@threads_option
@file_option(
    "--people", "Set these people's errors beside the agent's, in a figure or by junction."
)
@junctions_option
@file_option("--per-run", "Write each run's error and steps here.")
@file_option("--choices", "Write every choice of every run here, as fit reads them.")
@file_option("--by-junction", "Write the error at each junction here.")
@click.option(
    "--save-maze",
    "maze_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write the layout here, as a maze file.",
)
@chart_options
@outputs_option
def maze(
    layouts: Sequence[str],
    goal: Cell | None,
    agent: AgentSettings,
    experiment: ExperimentSettings,
    people: Path | None,
    junctions: int | None,
    per_run: Path | None,
    choices: Path | None,
    by_junction: Path | None,
    maze_file: Path | None,
    page: export.FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure how the agent learns a maze.

    A LAYOUT is turns such as LRRLLR, a maze file, a study, or
    generate:COLUMNSxROWS[:SEED[:LOOPS]]. With none, the agent walks the twelve mazes.
    """
    from sightwalk.core.maze.charts import junctions_table

    check_outputs(outputs, export.CURVE_EXTENSIONS)
    check_outputs([per_run, choices, by_junction], export.TABLE_EXTENSIONS)
    check_outputs([maze_file], MAZE_EXTENSIONS)
    if maze_file and len(layouts) != 1:
        raise click.UsageError("--save-maze writes one maze. Give exactly one layout.")
    if people and not by_junction and all(map(export.is_table, outputs)):
        raise click.UsageError("--people is drawn on a figure. Ask for one, as in -o curve.png.")
    mazes, shown = open_mazes(layouts, goal, alone=bool(maze_file)), named_study().get(Comparisons)
    overlay = read_people(people, junctions, note, mazes) if people else shown.people
    with progress_bar():
        result = run_experiment(mazes, agent, experiment)
    deliver(
        outputs,
        result.curve(),
        lambda path: export.export_curves(
            path, result, overlay, kept=shown.kept or None, page=page
        ),
        (per_run, lambda path: export.export_table(path, result.per_run())),
        (choices, lambda path: export.export_table(path, result.choices())),
        (
            by_junction,
            lambda path: export.export_table(path, junctions_table(result.by_junction(), overlay)),
        ),
        (maze_file, lambda path: save_maze(path, mazes[0])),
    )


@click.command()
@click.argument("data", type=click.Path(path_type=Path), metavar="DATA.csv", callback=notice_study)
@click.argument("layouts", nargs=-1, metavar="[LAYOUT]...", callback=notice_study)
@click.option(
    "--by",
    type=click.Choice(GROUPINGS, case_sensitive=False),
    help="Fit everyone, fast and slow learners, each subject, or each condition or group in "
    "the table. [default: all]",
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help="Fit to each choice, by likelihood, or to the mean curve. [default: choices, if known]",
)
@click.option(
    "--compare/--no-compare",
    default=None,
    help="Rank the feature sets, Minerva 2 and no memory, and give each group its best features.",
)
@click.option(
    "--models",
    "rivals",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Compare, and write each model's AIC and held-out likelihood here.",
)
@junctions_option
@goal_option
@settings_options("agent", AgentSettings, "features", "learning_rate", "choice", *EXTENSIONS)
@settings_options("experiment", ExperimentSettings, "seed")
@threads_option
@json_option
@chart_options
@outputs_option
def fit(
    data: Path,
    layouts: Sequence[str],
    by: str | None,
    method: str | None,
    compare: bool | None,
    rivals: Path | None,
    junctions: int | None,
    goal: Cell | None,
    agent: AgentSettings,
    experiment: ExperimentSettings,
    as_json: bool,
    page: export.FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Fit the agent's parameters to people's choices or errors.

    DATA.csv is a table of choices, as maze --choices writes, or has the columns attempt and
    error_percent, and may have subject. With errors alone, give each LAYOUT that the people
    walked, unless they walked the twelve mazes. A study that holds people can stand for both.
    """
    from sightwalk.core.maze.fitting import fit_groups, fits_table, rivals_table, why_not_choices

    check_outputs(outputs, export.CURVE_EXTENSIONS)
    check_outputs([rivals], export.TABLE_EXTENSIONS)
    study = named_study()
    lab, people = study.get(LabSettings), study.get(Comparisons).people
    mazes = open_mazes(layouts or ([str(data)] if is_study(data) else []), goal)
    with progress_bar():
        people = people if is_study(data) else read_people(data, junctions, note, mazes)
        if people is None:
            raise InputError(f"{data} holds no people's errors. Name a CSV file of them before it.")
        by = by or lab.groups
        how: dict[str, Any] = {}
        if people.traversals or method or compare or rivals:
            compare = bool(rivals) or (lab.compare if compare is None else compare)
            how = {"method": method or lab.method, "compare": compare}
        fits = fit_groups(people, agent, by, mazes, experiment.seed, **how)
    if people.traversals and (obstacle := why_not_choices(people, agent)):
        note(obstacle)
    for each in fits.values():
        _tell(each)
    if split := each.split_verdict:
        note(split)
    comparison = rivals, lambda path: export.export_table(path, rivals_table(fits))
    if outputs or not as_json:
        deliver(
            outputs,
            fits_table(fits),
            lambda path: export.export_fits(path, people, fits, page),
            comparison,
        )
    else:
        write_files(comparison)
    if as_json:
        facts = {name: _facts(each) for name, each in fits.items()}
        click.echo(json.dumps(facts["all"] if by == "all" else facts, indent=2))


def _tell(fit: "Fit") -> None:
    note(f"{fit.people.name}: RMSE {fit.rmse:.2f} points; 95% intervals in brackets. {fit.basis}.")
    for name in fit.intervals:
        note(f"  {name:<15}{fit.describe(name)}")
    if fit.rivals:
        from sightwalk.core.maze.rivals import standings

        for name, aic, held_out in [("Behind the best", "AIC", "Held out"), *standings(fit.rivals)]:
            note(f"  {name:<42}{aic:>8}{held_out:>10}")
        note(f"  {fit.rivals_verdict}")


def _facts(fit: "Fit") -> dict[str, object]:
    facts = {
        **{name: getattr(fit.agent, name) for name in fit.intervals},
        **fit.agent.extensions,
        "rmse": round(fit.rmse, 3),
        "intervals": fit.intervals,
        "limits_reached": {name: fit.limits_reached(name) for name in fit.intervals},
        "features": fit.agent.features,
        "error_percent": fit.curve["error_percent"].round(2).tolist(),
        "method": fit.method,
        "choices": fit.choices or None,
        "log_likelihood": fit.log_likelihood,
        "split_chance": fit.split_chance,
        "models": [each.facts(fit.rivals[0]) for each in fit.rivals] or None,
    }
    return {name: value for name, value in facts.items() if value is not None}
