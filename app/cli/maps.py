"""The command that maps surprise."""

from collections.abc import Sequence
from pathlib import Path

import click

from sightwalk.app.cli.buildings import deliver_map, model_options, open_model
from sightwalk.app.cli.console import check_outputs, note, progress_bar, remember
from sightwalk.app.cli.options import (
    at_most_one,
    layer_option,
    map_figure_options,
    outputs_option,
    settings_options,
)
from sightwalk.app.cli.ways import (
    Way,
    calibrated,
    entrance_option,
    entrances_in,
    way_options,
)
from sightwalk.core import export
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.layers import AFTER, ERROR, SURPRISES, settling
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
)
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.landmarks import has_landmarks, rank_places


@click.command("map")
@model_options
@settings_options("mapping", MapSettings)
@settings_options("walking", WalkSettings)
@settings_options("memory", MemorySettings)
@entrance_option
@click.option("--after-walk", is_flag=True, help="Map surprise to someone who has taken the walk.")
@way_options
@layer_option([*SURPRISES, *(each + ERROR for each in SURPRISES)], "What a figure shows.")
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
        starts = entrances_in(building, study, entrances, storey)
        if after_walk:
            cell_map, layer = after_walk_map(building, places, mapping, memory), AFTER + layer
        else:
            remember(starts)
            cell_map = arrival_map(building, mapping, memory, walking, starts)
            note(f"{settling(cell_map.facts)}.")
        marks = marks_of(rank_places(cell_map, layer, entrances=starts)) if landmarks else []
    table = export.map_table(cell_map, storey)
    deliver_map(outputs, table, building, cell_map, layer, storey, study, page, marks)
