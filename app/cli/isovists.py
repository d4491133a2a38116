"""The command that measures isovists."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.buildings import cell_table, deliver_map, model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, progress_bar
from sightwalk.app.cli.options import (
    file_option,
    map_figure_options,
    outputs_option,
    settings_options,
)
from sightwalk.app.cli.ways import (
    PATH_FILES,
    sight_options,
)
from sightwalk.core import export
from sightwalk.core.analyses import isovist_map, volume_map
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.volume import VOLUME_MEASURES, VolumeSettings, volume_measures
from sightwalk.core.study.places import as_table, viewpoints, wedges_of
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import (
    MapSettings,
)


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
            places, wedges = viewpoints(points, building, storey), wedges_of(points, sight)
            measures = _measures(building, places, wedges, sight, volume if in_3d else None)
            table = as_table(places) | measures | wedges
        else:
            flat = isovist_map(building, mapping, sight)
            solid = volume_map(building, mapping, sight, volume).layers if in_3d else {}
            cell_map = CellMap(flat.grid, flat.layers | solid)
            table = cell_table(cell_map, storey)
    if points:
        deliver(outputs, table, lambda path: export.export_table(path, table, building, sight))
    else:
        deliver_map(outputs, table, building, cell_map, layer, storey, study, page)


def _measures(
    building: Building,
    places: Array,
    wedges: Table,
    sight: SightSettings,
    volume: VolumeSettings | None,
) -> Table:
    widths = wedges.get("field_of_view", np.full(len(places), sight.field_of_view))
    table: Table = {}
    for width in np.unique(widths).tolist():
        rows, own = widths == width, replace(sight, field_of_view=width)
        headings = wedges["facing"][rows] if wedges else None
        found = sight_of(building).measures(places[rows], ALL_MEASURES, own, headings)
        found |= volume_measures(building, places[rows], own, volume, headings) if volume else {}
        for name, column in found.items():
            if name not in table:
                table[name] = np.empty(len(places), column.dtype)
            table[name][rows] = column
    return table
