"""The command that measures a visibility graph."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.buildings import cell_table, deliver_map, model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, remember
from sightwalk.app.cli.options import (
    file_option,
    map_figure_options,
    outputs_option,
    settings_options,
)
from sightwalk.app.cli.ways import PATH_FILES, places_option
from sightwalk.core import export
from sightwalk.core.arrays import Table
from sightwalk.core.building import CellMap
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist.visibility import (
    DEPTH_MEASURES,
    GRAPH_MEASURES,
    MAX_POINTS,
    GraphSettings,
    Origin,
    depth_map,
    depth_measures,
    graph_map,
    graph_measures,
)
from sightwalk.core.study.places import viewpoints
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings

_UNDEFINED = {
    "mean_depth": "that see no other",
    "integration": "that see all that they can reach",
    "clustering": "that see fewer than two others",
    "step_depth": "that no visual steps from the origin reach",
    "walking_distance": "that no walk from the origin reaches",
}


@click.command(epilog=f"A graph takes up to {MAX_POINTS:,} points.")
@model_options
@file_option("--points", "Join exactly these points, instead of a grid's.", PATH_FILES)
@settings_options("mapping", MapSettings, "spacing", "seed")
@settings_options("settings", GraphSettings)
@places_option(
    "--from",
    "places",
    "Add visual step depth and walking distance from this place, in metres. May repeat.",
)
@click.option(
    "--layer",
    type=click.Choice([*GRAPH_MEASURES, *DEPTH_MEASURES], case_sensitive=False),
    help="What a figure shows. [default: integration, or step_depth with --from]",
)
@map_figure_options
@outputs_option
def graph(
    model: str,
    study: Study,
    storey: int | None,
    points: Path | None,
    mapping: MapSettings,
    settings: GraphSettings,
    places: tuple[tuple[float, ...], ...],
    layer: str | None,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure the visibility graph of MODEL.

    The cells of all storeys form one graph, of which --storey picks the part to write.
    """
    check_outputs(outputs, export.POINT_EXTENSIONS if points else export.MAP_EXTENSIONS)
    origin, shown = study.get(Origin), layer or ("step_depth" if places else "integration")
    if shown in DEPTH_MEASURES and not (places or origin.places):
        raise click.UsageError(f"--layer {shown} needs a place to measure from. Add --from X,Y.")
    with progress_bar():
        building = open_model(model, study, storey, page)
        if places:
            stood = building.stand(np.array(places), storey or 0)
            origin = Origin(tuple(map(tuple, stood.tolist())))
        remember(origin)
        # The depths go first, so that a misplaced origin is refused before the long work.
        if points:
            given = viewpoints(points, building, storey)
            depths = depth_measures(building, given, origin) if origin.places else {}
            table = dict(zip("xyz", given.T, strict=True))
            table |= graph_measures(building, given, settings) | depths
        else:
            depths = depth_map(building, mapping, origin).layers if origin.places else {}
            measured = graph_map(building, mapping, settings, GRAPH_MEASURES)
            cell_map = CellMap(measured.grid, measured.layers | depths)
            table = cell_table(cell_map, storey)
    _note_gaps(table, settings)
    if points:
        deliver(outputs, table, lambda path: export.export_table(path, table, building))
    else:
        deliver_map(outputs, table, building, cell_map, shown, storey, study, page)


def _note_gaps(table: Table, settings: GraphSettings) -> None:
    reach = table["node_count"]
    if not settings.radius and len(reach) and reach.min() < max(reach.max(), len(reach)):
        note("Some points cannot be reached from others by sight. Each part is measured by itself.")
    for name, reason in _UNDEFINED.items():
        if count := np.isnan(table.get(name, ())).sum():
            note(f"{name} is undefined at points {reason}: {count:,} of {len(reach):,}.")
