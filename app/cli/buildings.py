"""The commands that analyse a building."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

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
from sightwalk.app.cli.studies import notice_study, walk_named
from sightwalk.core import export
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.adjusting import check_places
from sightwalk.core.errors import InputError
from sightwalk.core.formats import sample_walk
from sightwalk.core.formats.paths import read_paths, read_viewpoints
from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    random_tour,
    steps_along,
    walk_surprise,
)
from sightwalk.core.surprise.courses import walk_polyline
from sightwalk.core.surprise.tours import room_tour

_TOUR_STEPS = 300
_PATH_FILES = "CSV|DXF"


def model_options(command: Command) -> Command:
    model = click.argument("model", callback=notice_study)
    return model(import_options(storey_option(threads_option(command))))


def _building(model: str, study: Study) -> Building:
    return building_of(study if study.subject else replace(study, scene=open_scene(model)))


def _viewpoints(path: Path, building: Building) -> Array:
    return read_viewpoints(path, building.metres_per_unit, building.scene.metres_per_unit)


def _waypoints(path: Path, building: Building) -> Array:
    paths = read_paths(path, building.metres_per_unit, building.scene.metres_per_unit)
    if len(paths) > 1:
        raise InputError(
            f"{path.name} has {len(paths)} paths, and a walk follows one. Join them, or save the "
            "one to walk in a file of its own."
        )
    return paths[0][1]


def _open(model: str, study: Study, storey: int | None) -> Building:
    building = _building(model, study)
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
def info(model: str, study: Study, storey: int | None, mapping: MapSettings, as_json: bool) -> None:
    """Say what was read from MODEL: unit, up axis, storeys, regions and roles."""
    with progress_bar():
        building = _building(model, study)
        check_places(building)
        text = json.dumps(facts_of(building), indent=2) if as_json else report_of(building)
    click.echo(text)


@click.command()
@model_options
@file_option("--points", "Look from exactly these points, in order.", _PATH_FILES)
@file_option("--route", "Walk a route through these waypoints.", _PATH_FILES)
@click.option("--walk", "name", help="Take this walk of a study. [default: its current walk]")
@click.option("--tour", is_flag=True, default=None, help="Take a tour that visits every room.")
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
    study: Study,
    storey: int | None,
    points: Path | None,
    route: Path | None,
    name: str | None,
    tour: bool | None,
    steps: int | None,
    promenade: bool | None,
    walking: WalkSettings,
    memory: MemorySettings,
    mapping: MapSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure surprise along a walk through MODEL."""
    ways = {"points": points, "route": route, "tour": tour, "steps": steps, "promenade": promenade}
    at_most_one(**ways, walk=name)
    _check(outputs, export.WALK_EXTENSIONS)
    waypoints = sample_walk(study.source or model) if promenade else None
    if promenade and waypoints is None:
        raise click.UsageError("Only a sample has a promenade. Give waypoints with --route.")
    saved = None
    if name is not None or (study.walk.waypoints and not any(ways.values())):
        saved = study.walk if name is None else walk_named(study, name)
    with progress_bar():
        building = _open(model, study, storey)
        if route:
            waypoints = _waypoints(route, building)
        elif tour:
            found = room_tour(building)
            note(found.summary)
            waypoints = np.array(found.waypoints)
        if points:
            places = building.stand(_viewpoints(points, building), storey or 0)
        elif saved:
            places = steps_along(walk_polyline(building, saved), walking.stride)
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
    study: Study,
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
        building = _open(model, study, storey)
        cell_map = arrival_map(building, mapping, memory, walking)
    deliver(
        outputs,
        cell_map.table(storey),
        lambda path: export.export_map(path, building, cell_map, layer, storey),
    )


@click.command()
@model_options
@file_option("--points", "Measure at exactly these points, instead of on a grid.", _PATH_FILES)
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
    _check(outputs, export.TABLE_EXTENSIONS if points else export.MAP_EXTENSIONS)
    with progress_bar():
        building = _open(model, study, storey)
        if points:
            places = building.stand(_viewpoints(points, building), storey or 0)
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
