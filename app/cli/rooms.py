"""The command that lists a building's rooms."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import PlaceFlags, analysis_options, layers_option
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, progress_bar
from sightwalk.app.cli.options import file_option, outputs_option
from sightwalk.app.cli.pairs import pair_option, with_pair
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.design_pairs import pair_of
from sightwalk.core.evidence import mapped_rooms, read_zones
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.state import Study


@click.command()
@model_options
@click.argument("other", required=False)
@layers_option("Add the mean of a layer")
@click.option("--change", is_flag=True, help="Add the change between a study's pair of options.")
@pair_option
@file_option("--zones", "More rooms: corners (zone, x, y), or closed polylines.", "CSV|DXF")
@analysis_options
@outputs_option
def rooms(
    model: str,
    other: str | None,
    study: Study,
    storey: int | None,
    layers: Sequence[str],
    change: bool,
    names: tuple[str, str] | None,
    zones: Path | None,
    places: PlaceFlags,
    outputs: Sequence[Path],
) -> None:
    """List the rooms of MODEL with their areas in m². With OTHER, give the change to that."""
    check_outputs(outputs, TABLE_EXTENSIONS)
    with progress_bar():
        study = replace(study, source=study.source or model)
        pair = None
        if other or change or names:
            study, pair = with_pair(study, other, names)
        building = open_model(model, study, storey)
        if zones:
            drawn = read_zones(zones, building, storey).zones
            study = study.having(study.get(RoomChanges).adding(*drawn))
        study = places.study_for(layers, building, study, storey)
        designs = [each.building for each in pair_of(building, *pair)] if pair else [building]
        table = mapped_rooms(designs, layers, study)
    if storey is not None:
        table.update({name: column[table["storey"] == storey] for name, column in table.items()})
    deliver(outputs, table, lambda path: export_table(path, table))
