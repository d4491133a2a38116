"""The commands that analyse a building."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from sightwalk.app.cli.console import deliver, note, progress_bar
from sightwalk.app.cli.importing import facts_of, import_options, report_of
from sightwalk.app.cli.options import (
    Command,
    at_most_one,
    file_option,
    json_option,
    outputs_option,
    settings_options,
    storey_option,
    threads_option,
)
from sightwalk.app.cli.studies import notice_study
from sightwalk.app.cli.ways import (
    PATH_FILES,
    Way,
    calibrated,
    entrance_option,
    entrances_in,
    viewpoints,
    way_options,
)
from sightwalk.core import export
from sightwalk.core.analyses import isovist_map
from sightwalk.core.building import Building
from sightwalk.core.building.adjusting import check_places
from sightwalk.core.isovist import sight_of
from sightwalk.core.layers import AFTER, ERROR, SURPRISES, settling
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    walk_surprise,
)
from sightwalk.core.surprise.after_walk import after_walk_map


def model_options(command: Command) -> Command:
    model = click.argument("model", callback=notice_study)
    return model(import_options(storey_option(threads_option(command))))


def _building(model: str, study: Study) -> Building:
    return building_of(study if study.subject else replace(study, scene=open_scene(model)))


def open_model(model: str, study: Study, storey: int | None) -> Building:
    building = _building(model, study)
    for line in building.notes:
        note(line)
    check_places(building)
    if storey is not None:
        building.elevation(storey)  # refuses a storey that is not there, before the long work
    return building


def check_outputs(outputs: Sequence[Path], extensions: Sequence[str]) -> None:
    for path in outputs:
        export.check_output(path, extensions)


@click.command()
@model_options
@settings_options("mapping", MapSettings, "seed")
@json_option
def info(model: str, study: Study, storey: int | None, mapping: MapSettings, as_json: bool) -> None:
    """Say what was read from MODEL: unit, up axis, storeys, regions and roles."""
    with progress_bar():
        building = _building(model, study)
        check_places(building)
        text = json.dumps(facts_of(building), indent=2) if as_json else report_of(building)
    click.echo(text)


@click.command()
@model_options
@way_options
@settings_options("walking", WalkSettings)
@settings_options("memory", MemorySettings)
@settings_options("mapping", MapSettings, "seed")
@file_option("--sheet", "Write the paper's results for the walk on one page.", "PNG|SVG|PDF")
@outputs_option
def walk(
    model: str,
    study: Study,
    storey: int | None,
    way: Way,
    calibrating: bool,
    sheet: Path | None,
    walking: WalkSettings,
    memory: MemorySettings,
    mapping: MapSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure surprise along a walk through MODEL."""
    check_outputs(outputs, export.WALK_EXTENSIONS)
    check_outputs([sheet] if sheet else [], export.SHEET_EXTENSIONS)
    if sheet and sheet.resolve() in map(Path.resolve, outputs):
        raise click.UsageError(f"--sheet and -o both name {sheet}. Give each a file of its own.")
    style = study.get(MapStyle)
    with progress_bar():
        building = open_model(model, study, storey)
        places = way.steps_in(building, study, walking.stride, mapping.seed, storey)
        memory = calibrated(building, places, memory) if calibrating else memory
        table = walk_surprise(building, places, memory)
        if sheet:
            export.export_sheet(sheet, building, places, memory, style)
            note(f"Wrote {sheet}")
    if outputs or not sheet:
        deliver(outputs, table, lambda path: export.export_walk(path, building, table, style))


@click.command("map")
@model_options
@settings_options("mapping", MapSettings)
@settings_options("walking", WalkSettings)
@settings_options("memory", MemorySettings)
@entrance_option
@click.option("--after-walk", is_flag=True, help="Map surprise to someone who has taken the walk.")
@way_options
@click.option(
    "--layer",
    type=click.Choice([*SURPRISES, *(each + ERROR for each in SURPRISES)], case_sensitive=False),
    default="surprise",
    show_default=True,
    help="What a figure shows.",
)
@outputs_option
def surprise_map(
    model: str,
    study: Study,
    storey: int | None,
    mapping: MapSettings,
    walking: WalkSettings,
    memory: MemorySettings,
    entrances: tuple[tuple[float, ...], ...],
    after_walk: bool,
    way: Way,
    calibrating: bool,
    layer: str,
    outputs: Sequence[Path],
) -> None:
    """Map the mean surprise of arriving at each place in MODEL, or the surprise after a walk."""
    check_outputs(outputs, export.MAP_EXTENSIONS)
    if way.flag and not (after_walk or calibrating):
        raise click.UsageError(f"{way.flag} chooses a walk. Add --after-walk or --calibrate.")
    if after_walk:
        visitors = click.get_current_context().params["visitors"]
        at_most_one(**{"after-walk": True}, entrance=entrances or None, visitors=visitors)
        if layer.endswith(ERROR):
            raise click.UsageError("One walk has no standard error. Choose another --layer.")
    with progress_bar():
        building = open_model(model, study, storey)
        if after_walk or calibrating:
            places = way.steps_in(building, study, walking.stride, mapping.seed, storey)
            memory = calibrated(building, places, memory) if calibrating else memory
        if after_walk:
            cell_map, layer = after_walk_map(building, places, mapping, memory), AFTER + layer
        else:
            starts = entrances_in(building, study, entrances, storey)
            cell_map = arrival_map(building, mapping, memory, walking, starts)
            note(f"{settling(cell_map.facts)}.")
    style = study.get(MapStyle)
    deliver(
        outputs,
        export.map_table(cell_map, storey),
        lambda path: export.export_map(path, building, cell_map, layer, storey, style),
    )


@click.command()
@model_options
@file_option("--points", "Measure at exactly these points, instead of on a grid.", PATH_FILES)
@settings_options("mapping", MapSettings, "spacing", "seed")
@click.option("--layer", default="area", show_default=True, help="The column that a figure shows.")
@outputs_option
def isovists(
    model: str,
    study: Study,
    storey: int | None,
    points: Path | None,
    mapping: MapSettings,
    layer: str,
    outputs: Sequence[Path],
) -> None:
    """Measure exact isovists in MODEL."""
    check_outputs(outputs, export.TABLE_EXTENSIONS if points else export.MAP_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        if points:
            places = viewpoints(points, building, storey)
            table = dict(zip("xyz", places.T, strict=True)) | sight_of(building).measures(places)
        else:
            cell_map = isovist_map(building, mapping)
            table = cell_map.table(storey)
            table["storey"] = table.pop("storey")  # last, so that the columns are those of --points

    def write(path: Path) -> None:
        if path.suffix.lower() in export.TABLE_EXTENSIONS:
            export.export_table(path, table)
        else:
            export.export_map(path, building, cell_map, layer, storey, study.get(MapStyle))

    deliver(outputs, table, write)
