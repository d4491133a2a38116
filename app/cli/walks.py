"""The command that measures a walk."""

from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import (
    check_outputs,
    deliver,
    note,
    progress_bar,
    remember,
    write_files,
)
from sightwalk.app.cli.options import figure_options, file_option, outputs_option, settings_options
from sightwalk.app.cli.studies import named_study
from sightwalk.app.cli.target_flags import target_options
from sightwalk.app.cli.walk_flags import Way, calibrated, repeated, repeats_option, way_options
from sightwalk.core import export
from sightwalk.core.along import area_seen, isovists_along, map_along
from sightwalk.core.analyses import graphs
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.floors.links import metres_along
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.target_sight import (
    shares_seen,
    sightings_of,
    sightings_table,
    target_layers,
)
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.isovist.view_out import ViewOutSettings, view_out
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.isovist.volume import VolumeSettings, volume_measures
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings, MemorySettings, WalkSettings, walk_surprise
from sightwalk.core.surprise.polylines import steps_of
from sightwalk.core.surprise.settings import Seed, Spacing
from sightwalk.core.surprise.views import headings_along


@click.command()
@model_options
@way_options
@settings_options(
    "study", [WalkSettings, MemorySettings, Spacing, Seed, SightSettings, VolumeSettings]
)
@click.option("--measures", is_flag=True, help="Add the isovist measures and the area seen so far.")
@click.option("--3d", "in_3d", is_flag=True, help="Add the 3D isovists' measures.")
@click.option("--graph", is_flag=True, help="Add the visibility graph's measures, from its map.")
@click.option("--view-out", "looks_out", is_flag=True, help="Add the view out.")
@target_options
@file_option("--sightings", "Write when each target first appears, and for how long.")
@click.option("--band", is_flag=True, help="Add the band of each surprise over the repeats.")
@file_option("--moments", "Write the moments that hold over the repeats, and list them.")
@repeats_option
@file_option("--sheet", "Write the paper's results for the walk on one page.", "PNG|SVG|PDF")
@figure_options
@outputs_option
def walk(
    model: str,
    study: Study,
    storey: int | None,
    way: Way,
    calibrating: bool,
    band: bool,
    moments: Path | None,
    repeats: int,
    sheet: Path | None,
    measures: bool,
    in_3d: bool,
    graph: bool,
    looks_out: bool,
    sightings: Path | None,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure surprise along a walk through MODEL."""
    check_outputs(outputs, export.WALK_EXTENSIONS)
    check_outputs([sheet], export.FIGURE_EXTENSIONS)
    check_outputs([moments], export.TABLE_EXTENSIONS)
    sight, memory = study.get(SightSettings), study.get(MemorySettings)
    remember(*map(study.get, (WalkSettings, MapSettings, VolumeSettings)), sight, memory)
    check_outputs([sightings], export.TABLE_EXTENSIONS)
    if targets := study.get(Targets).targets:
        remember(study.get(Targets))
    elif sightings:
        raise click.UsageError("--sightings needs a target. Add --target X,Y,Z.")
    if sight != named_study().get(SightSettings) and not (
        measures or in_3d or looks_out or targets
    ):
        raise click.UsageError(
            "Surprise ignores limits of sight. Add --measures or --3d, "
            "or narrow what is remembered with --view ahead and --view-angle."
        )
    style = study.get(MapStyle)
    with progress_bar():
        building = open_model(model, study, storey)
        taken, stride = way.walk_in(building, study, storey), study.get(WalkSettings).stride
        places = steps_of(building, taken, stride)
        headings = headings_along(places, sight.facing)
        memory = calibrated(building, places, memory) if calibrating else memory
        table = walk_surprise(building, places, memory)
        if measures:
            table |= isovists_along(building, places, sight)
            table["area_seen"] = area_seen(building, places, sight)
        if in_3d:
            table |= volume_measures(building, places, sight, study.get(VolumeSettings), headings)
        if graph:
            table |= _graph_along(building, places, study)
        if looks_out:
            table |= view_out(
                building,
                places,
                sight,
                study.get(ViewOutSettings),
                headings,
                study.get(RoomChanges),
            )
        if targets:
            shares = shares_seen(building, targets, places, sight, headings)
            table |= target_layers(shares)
            table |= {f"seen_{each.name}": row for each, row in zip(targets, shares, strict=True)}
            walked = stride * np.arange(len(places)) if taken.is_strided else metres_along(places)
            seen = sightings_of(targets, shares, walked)
            for each in seen:
                note(f"{each.name}: {each.words}")
        again = None
        if band or moments or any(map(export.is_figure, outputs)):
            again = repeated(building, table, study, memory, repeats)
    if again and moments:
        note("\n".join(map(str, again.moments)) or "No peak of surprise holds along this walk.")

    def write_moments(path: Path) -> None:
        export.export_table(path, again.moments_table() if again else {})

    def write_sightings(path: Path) -> None:
        export.export_table(path, sightings_table(seen))

    def write(path: Path) -> None:
        shown = again if again and (band or export.is_figure(path)) else table
        export.export_walk(path, building, shown, style, page)

    def write_sheet(path: Path) -> None:
        export.export_sheet(path, building, places, memory, style, page)

    more = (sightings, write_sightings), (moments, write_moments)
    if sheet:
        write_files(*((path, write) for path in outputs), (sheet, write_sheet), *more)
    else:
        deliver(outputs, again if again and band else table, write, *more)


def _graph_along(building: Building, steps: Array, study: Study) -> Table:
    """Depth and distance are from the study's origin, or else from the start of the walk."""
    if not study.get(Origin).places:
        study = study.having(Origin((tuple(steps[0].tolist()),)))
    found = map_along(graphs.WHOLE_GRAPH.run(building, study), steps)
    return {name: found[name] for each in graphs.ANALYSES for name in each.layers if name in found}
