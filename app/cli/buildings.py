"""The commands that analyse a building."""

import json
from collections.abc import Sequence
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
from sightwalk.core import export
from sightwalk.core.building import Building, CellMap, ImportSettings
from sightwalk.core.building.adjusting import check_places
from sightwalk.core.formats import sample_walk
from sightwalk.core.formats.tables import read_points
from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    random_tour,
    steps_along,
    walk_surprise,
)

_TOUR_STEPS = 300


def model_options(command: Command) -> Command:
    return click.argument("model")(import_options(storey_option(threads_option(command))))


def _open(model: str, importing: ImportSettings, storey: int | None) -> Building:
    building = open_building(model, importing)
    for line in building.notes:
        note(line)
    check_places(building)
    if storey is not None:
        building.elevation(storey)  # refuses a storey that is not there, before the long work
    return building


def _check(outputs: Sequence[Path], extensions: Sequence[str]) -> None:
    for path in outputs:
        export.check_output(path, extensions)


@click.command()
@model_options
@settings_options("mapping", MapSettings, "seed")
@json_option
def info(
    model: str, importing: ImportSettings, storey: int | None, mapping: MapSettings, as_json: bool
) -> None:
    """Say what was read from MODEL: unit, up axis, storeys, regions and roles."""
    with progress_bar():
        building = open_building(model, importing)
        check_places(building)
        text = json.dumps(facts_of(building), indent=2) if as_json else report_of(building)
    click.echo(text)


@click.command()
@model_options
@file_option("--points", "Look from exactly these points, in order.")
@file_option("--route", "Walk a route through these waypoints.")
@click.option(
    "--steps",
    type=click.IntRange(1, 100_000),
    help=f"Take a random tour of this many strides. [default: {_TOUR_STEPS}]",
)
@click.option("--promenade", is_flag=True, default=None, help="Walk a sample's own promenade.")
@settings_options("walking", WalkSettings)
@settings_options("memory", MemorySettings)
@settings_options("mapping", MapSettings, "seed")
@outputs_option
def walk(
    model: str,
    importing: ImportSettings,
    storey: int | None,
    points: Path | None,
    route: Path | None,
    steps: int | None,
    promenade: bool | None,
    walking: WalkSettings,
    memory: MemorySettings,
    mapping: MapSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure surprise along a walk through MODEL."""
    at_most_one(points=points, route=route, steps=steps, promenade=promenade)
    _check(outputs, export.WALK_EXTENSIONS)
    waypoints = read_points(route) if route else sample_walk(model) if promenade else None
    if promenade and waypoints is None:
        raise click.UsageError("Only a sample has a promenade. Give waypoints with --route.")
    with progress_bar():
        building = _open(model, importing, storey)
        if points:
            places = building.stand(read_points(points), storey or 0)
        elif waypoints is not None:
            places = steps_along(building.route(waypoints, storey or 0), walking.stride)
        else:
            places = random_tour(
                building, steps or _TOUR_STEPS, walking.stride, mapping.seed, storey
            )
        table = walk_surprise(building, places, memory)
    deliver(outputs, table, lambda path: export.export_walk(path, building, table))


@click.command("map")
@model_options
@settings_options("mapping", MapSettings)
@settings_options("walking", WalkSettings)
@settings_options("memory", MemorySettings)
@click.option(
    "--layer",
    type=click.Choice(["surprise", "imb", "amb"], case_sensitive=False),
    default="surprise",
    show_default=True,
    help="What a figure shows.",
)
@outputs_option
def surprise_map(
    model: str,
    importing: ImportSettings,
    storey: int | None,
    mapping: MapSettings,
    walking: WalkSettings,
    memory: MemorySettings,
    layer: str,
    outputs: Sequence[Path],
) -> None:
    """Map the mean surprise of arriving at each place in MODEL."""
    _check(outputs, export.MAP_EXTENSIONS)
    with progress_bar():
        building = _open(model, importing, storey)
        cell_map = arrival_map(building, mapping, memory, walking)
    deliver(
        outputs,
        cell_map.table(storey),
        lambda path: export.export_map(path, building, cell_map, layer, storey),
    )


@click.command()
@model_options
@file_option("--points", "Measure at exactly these points, instead of on a grid.")
@settings_options("mapping", MapSettings, "spacing", "seed")
@click.option("--layer", default="area", show_default=True, help="The column that a figure shows.")
@outputs_option
def isovists(
    model: str,
    importing: ImportSettings,
    storey: int | None,
    points: Path | None,
    mapping: MapSettings,
    layer: str,
    outputs: Sequence[Path],
) -> None:
    """Measure exact isovists in MODEL."""
    _check(outputs, export.TABLE_EXTENSIONS if points else export.MAP_EXTENSIONS)
    with progress_bar():
        building = _open(model, importing, storey)
        if points:
            places = building.stand(read_points(points), storey or 0)
        else:
            grid = building.grid(mapping.spacing)
            places = grid.points
        measures = sight_of(building).measures(places)
    table = dict(zip("xyz", places.T, strict=True)) | measures
    if not points:
        table["storey"] = grid.storey
        if storey is not None:
            table = {name: column[grid.storey == storey] for name, column in table.items()}

    def write(path: Path) -> None:
        if path.suffix.lower() in export.TABLE_EXTENSIONS:
            export.export_table(path, table)
        else:
            export.export_map(path, building, CellMap(grid, measures), layer, storey)

    deliver(outputs, table, write)
