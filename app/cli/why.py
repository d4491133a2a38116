"""`sightwalk why`: what the memory made of one step or one cell."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import layer_option
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, note, progress_bar, remember, write_files
from sightwalk.app.cli.options import (
    at_most_one,
    figure_options,
    files_option,
    json_option,
    settings_options,
)
from sightwalk.app.cli.walk_flags import (
    Places,
    Way,
    calibrated,
    entrance_option,
    repeated,
    repeats_option,
    way_options,
    with_places,
)
from sightwalk.core.building import Building
from sightwalk.core.building.corrections import parse_numbers
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.export import FIGURE_EXTENSIONS, FigureSettings
from sightwalk.core.layers import SURPRISES
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    Entrances,
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
)
from sightwalk.core.surprise.explain_arrival import explain_arrival
from sightwalk.core.surprise.explain_words import facts_of, text_of
from sightwalk.core.surprise.explaining import cell_under, explain_after_walk, explain_step
from sightwalk.core.surprise.moments import WalkMoment
from sightwalk.core.surprise.remembered import remember_walk


@click.command()
@model_options
@click.option(
    "--step",
    type=click.IntRange(0),
    help="Explain this step of the walk, counting from 0. [default: the most surprising]",
)
@click.option(
    "--moment",
    type=click.IntRange(1),
    help="Explain this moment of the walk. 1 is the greatest of those that hold over the repeats.",
)
@repeats_option
@click.option("--at", metavar="X,Y", help="Explain the map's cell here, on --storey, in metres.")
@click.option("--after-walk", is_flag=True, help="With --at: use the memory that the walk left.")
@way_options
@entrance_option
@settings_options("study", [MapSettings, WalkSettings, MemorySettings])
@layer_option(
    SURPRISES,
    "The value by which a typical visitor, or the most surprising step or moment, is chosen.",
)
@json_option
@figure_options
@files_option("Also write a figure. May repeat.", "PNG|SVG|PDF")
def why(
    model: str,
    study: Study,
    storey: int | None,
    step: int | None,
    moment: int | None,
    repeats: int,
    at: str | None,
    after_walk: bool,
    way: Way,
    calibrating: bool,
    entrances: Places,
    layer: str,
    as_json: bool,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Explain the surprise at a step of a walk through MODEL, or at a cell of its map."""
    at_most_one(step=step, moment=moment, at=at)
    check_outputs(outputs, FIGURE_EXTENSIONS)
    spot, arriving = None if at is None else _spot(at), at is not None and not after_walk
    if after_walk and spot is None:
        raise click.UsageError("--after-walk explains a cell. Say which with --at X,Y.")
    if arriving and way.flag and not calibrating:
        raise click.UsageError(f"{way.flag} chooses a walk. Add --after-walk, or use --step.")
    if entrances and not arriving:
        raise click.UsageError("--entrance is for the arrival map: use --at without --after-walk.")
    mapping, walking = study.get(MapSettings), study.get(WalkSettings)
    remember(mapping, walking, memory := study.get(MemorySettings))
    with progress_bar():
        building = open_model(model, study, storey)
        cell = _cell(building, mapping.spacing, *spot, storey or 0) if spot else -1
        if calibrating or not arriving:
            places = way.steps_in(building, study, storey)
            memory = calibrated(building, places, memory) if calibrating else memory
        if arriving:
            starts = with_places(study, Entrances, entrances, building, storey).get(Entrances)
            settings = mapping, memory, walking, starts
            cells = arrival_map(building, *settings)
            answer = explain_arrival(building, cells, cell, *settings, layer=layer)
        else:
            walk = remember_walk(building, places, memory)
            if after_walk:
                point = building.grid(mapping.spacing).points[cell]
                answer = explain_after_walk(building, walk, point)
            elif moment:
                again = repeated(building, walk.table(), study, memory, repeats, layer)
                chosen = _ranked(again.moments, moment)
                note(f"{chosen.label} {chosen.where}: {chosen.strength}.")
                answer = replace(explain_step(building, walk, chosen.step), change=chosen.change)
            else:
                step = int(walk.table()[layer].argmax()) if step is None else step
                answer = explain_step(building, walk, step)
        answer = answer.in_rooms(study.get(RoomChanges))
    if outputs:
        from sightwalk.core.export.explanation_figure import export_explanation

        write_files(*((path, lambda to: export_explanation(to, answer, page)) for path in outputs))
    click.echo(json.dumps(facts_of(answer), indent=2) if as_json else text_of(answer))


def _ranked(moments: Sequence[WalkMoment], rank: int) -> WalkMoment:
    if rank > len(moments):
        advice = f"Choose 1 to {len(moments)}" if moments else "No peak holds, so use --step"
        raise InputError(f"The walk has no moment {rank}. {advice}.")
    return moments[rank - 1]


def _spot(text: str) -> tuple[float, float]:
    numbers = parse_numbers(text)
    if len(numbers) != 2 or not all(map(math.isfinite, numbers)):
        raise click.UsageError(f'--at needs two numbers, not "{text}". Use --storey for height.')
    return numbers[0], numbers[1]


def _cell(building: Building, spacing: float, x: float, y: float, storey: int) -> int:
    if (cell := cell_under(building, building.grid(spacing), x, y, storey)) < 0:
        raise InputError(
            f"There is no mapped floor at ({x:g}, {y:g}) on storey {storey}. "
            "Give metres as in the map's table, and check --storey."
        )
    return cell
