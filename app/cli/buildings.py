"""The commands that analyse a building."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.console import deliver, note, progress_bar, remember, write_files
from sightwalk.app.cli.importing import facts_of, import_options, report_of
from sightwalk.app.cli.options import (
    Command,
    at_most_one,
    figure_options,
    file_option,
    json_option,
    map_figure_options,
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
    sight_options,
    viewpoints,
    way_options,
)
from sightwalk.core import export
from sightwalk.core.along import area_seen, isovists_along, map_along, volumes_along
from sightwalk.core.analyses import ANALYSES, isovist_map, volume_map
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.adjusting import check_places
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.isovist.volume import VOLUME_MEASURES, VolumeSettings, volume_measures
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
from sightwalk.core.surprise.landmarks import has_landmarks, rank_places


def model_options(command: Command) -> Command:
    model = click.argument("model", callback=notice_study)
    return model(import_options(storey_option(threads_option(command))))


def _building(model: str, study: Study) -> Building:
    return building_of(study if study.subject else replace(study, scene=open_scene(model)))


def open_model(
    model: str, study: Study, storey: int | None, page: FigureSettings | None = None
) -> Building:
    building = _building(model, study)
    remember(building.settings, building.edits, study.get(MapStyle))
    for line in building.notes:
        note(line)
    check_places(building)
    if storey is not None:
        building.elevation(storey)  # refuses a storey that is not there, before the long work
    if page and page.overlay:
        from sightwalk.core.export.overlay import Overlay

        note(str(Overlay.of(building, storey, page)))
    return building


def check_outputs(outputs: Sequence[Path], extensions: Sequence[str]) -> None:
    for path in outputs:
        export.check_output(path, extensions)


def deliver_map(
    outputs: Sequence[Path],
    table: Table,
    building: Building,
    cell_map: CellMap,
    layer: str,
    storey: int | None,
    study: Study,
    page: FigureSettings,
    marks: Sequence[Any] = (),
) -> None:
    """A CSV file gets `table`, as the screen would."""

    def write(path: Path) -> None:
        if path.suffix.lower() == ".csv":
            export.export_table(path, table, building)
        else:
            style = study.get(MapStyle)
            export.export_map(path, building, cell_map, layer, storey, style, marks, page, study)

    deliver(outputs, table, write)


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
@settings_options("mapping", MapSettings, "spacing", "seed")
@click.option("--measures", is_flag=True, help="Add the isovist measures and the area seen so far.")
@sight_options
@click.option("--graph", is_flag=True, help="Add the visibility graph's measures, from its map.")
@file_option("--sheet", "Write the paper's results for the walk on one page.", "PNG|SVG|PDF")
@figure_options
@outputs_option
def walk(
    model: str,
    study: Study,
    storey: int | None,
    way: Way,
    calibrating: bool,
    sheet: Path | None,
    measures: bool,
    in_3d: bool,
    graph: bool,
    sight: SightSettings,
    volume: VolumeSettings,
    walking: WalkSettings,
    memory: MemorySettings,
    mapping: MapSettings,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure surprise along a walk through MODEL."""
    check_outputs(outputs, export.WALK_EXTENSIONS)
    check_outputs([sheet] if sheet else [], export.FIGURE_EXTENSIONS)
    if sheet and sheet.resolve() in map(Path.resolve, outputs):
        raise click.UsageError(f"--sheet and -o both name {sheet}. Give each a file of its own.")
    if sight != study.get(SightSettings) and not (measures or in_3d):
        raise click.UsageError("Surprise ignores limits of sight. Add --measures or --3d.")
    style = study.get(MapStyle)
    with progress_bar():
        building = open_model(model, study, storey)
        places = way.steps_in(building, study, walking.stride, mapping.seed, storey)
        memory = calibrated(building, places, memory) if calibrating else memory
        remember(memory)
        table = walk_surprise(building, places, memory)
        if measures:
            table |= isovists_along(building, places, sight)
            table["area_seen"] = area_seen(building, places, sight)
        if in_3d:
            table |= volumes_along(building, places, sight, volume)
        if graph:
            table |= _graph_along(building, places, study.having(mapping))

    def write(path: Path) -> None:
        export.export_walk(path, building, table, style, page)

    if sheet:
        results = (
            sheet,
            lambda path: export.export_sheet(path, building, places, memory, style, page),
        )
        write_files(*((path, write) for path in outputs), results)
    else:
        deliver(outputs, table, write)


def _graph_along(building: Building, steps: Array, study: Study) -> Table:
    """Depth and distance are from the study's origin, or else from the start of the walk."""
    if not study.get(Origin).places:
        study = study.having(Origin((tuple(steps[0].tolist()),)))
    table: Table = {}
    for analysis in ANALYSES:
        if analysis.key in ("graph", "local", "depth"):
            table |= map_along(analysis.run(building, *analysis.settings(study.get)), steps)
    return table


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
@click.option("--landmarks", is_flag=True, help="Mark the landmarks on a figure.")
@map_figure_options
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
    landmarks: bool,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Map the mean surprise of arriving at each place in MODEL, or the surprise after a walk."""
    check_outputs(outputs, export.MAP_EXTENSIONS)
    if landmarks and (page.overlay or not has_landmarks(layer)):
        raise click.UsageError("An overlay or a map of errors has no landmarks. Drop --landmarks.")
    if way.flag and not (after_walk or calibrating):
        raise click.UsageError(f"{way.flag} chooses a walk. Add --after-walk or --calibrate.")
    if after_walk:
        visitors = click.get_current_context().params["visitors"]
        at_most_one(**{"after-walk": True}, entrance=entrances or None, visitors=visitors)
        if layer.endswith(ERROR):
            raise click.UsageError("One walk has no standard error. Choose another --layer.")
    with progress_bar():
        building = open_model(model, study, storey, page)
        if after_walk or calibrating:
            places = way.steps_in(building, study, walking.stride, mapping.seed, storey)
            memory = calibrated(building, places, memory) if calibrating else memory
            remember(memory)
        if after_walk:
            cell_map, layer = after_walk_map(building, places, mapping, memory), AFTER + layer
        else:
            starts = entrances_in(building, study, entrances, storey)
            remember(starts)
            cell_map = arrival_map(building, mapping, memory, walking, starts)
            note(f"{settling(cell_map.facts)}.")
        marks = marks_of(rank_places(cell_map, layer)) if landmarks else []
    table = export.map_table(cell_map, storey)
    deliver_map(outputs, table, building, cell_map, layer, storey, study, page, marks)


@click.command()
@model_options
@file_option("--points", "Measure at exactly these points, instead of on a grid.", PATH_FILES)
@settings_options("mapping", MapSettings, "spacing", "seed")
@sight_options
@click.option(
    "--layer",
    type=click.Choice([*ALL_MEASURES, *VOLUME_MEASURES], case_sensitive=False),
    default="area",
    show_default=True,
    metavar="NAME",
    help="The column that a figure shows.",
)
@map_figure_options
@outputs_option
def isovists(
    model: str,
    study: Study,
    storey: int | None,
    points: Path | None,
    mapping: MapSettings,
    sight: SightSettings,
    in_3d: bool,
    volume: VolumeSettings,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure exact isovists in MODEL."""
    check_outputs(outputs, export.POINT_EXTENSIONS if points else export.MAP_EXTENSIONS)
    in_3d = in_3d or layer in VOLUME_MEASURES
    with progress_bar():
        building = open_model(model, study, storey, page)
        if points:
            places = viewpoints(points, building, storey)
            table = dict(zip("xyz", places.T, strict=True))
            table |= sight_of(building).measures(places, ALL_MEASURES, sight)
            table |= volume_measures(building, places, sight, volume) if in_3d else {}
        else:
            flat = isovist_map(building, mapping, sight)
            solid = volume_map(building, mapping, sight, volume).layers if in_3d else {}
            cell_map = CellMap(flat.grid, flat.layers | solid)
            table = cell_map.table(storey)
            table["storey"] = table.pop("storey")  # last, so that the columns are those of --points
    if points:
        deliver(outputs, table, lambda path: export.export_table(path, table, building))
    else:
        deliver_map(outputs, table, building, cell_map, layer, storey, study, page)
