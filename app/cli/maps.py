"""The command that maps any layer, and its two presets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.analysis_flags import (
    PlaceFlags,
    analysis_options,
    check_chosen,
    layer_option,
)
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, remember
from sightwalk.app.cli.options import (
    file_option,
    map_figure_options,
    outputs_option,
    settings_options,
)
from sightwalk.app.cli.walk_flags import PATH_FILES, Places, origin_option, with_places
from sightwalk.core import export
from sightwalk.core.analyses import ANALYSES, PRESETS, Analysis, analysis_of, every_layer
from sightwalk.core.analyses.graphs import for_figure
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap, ImportSettings
from sightwalk.core.export.designs import marks_of
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.isovist import SightSettings
from sightwalk.core.isovist.view_out import NO_GLASS, lacks_glass
from sightwalk.core.isovist.visibility import (
    DEPTH_MEASURES,
    MAX_POINTS,
    AngularSettings,
    GraphSettings,
    Origin,
    depth_measures,
    error_facts,
    graph_measures,
)
from sightwalk.core.isovist.volume import VolumeSettings
from sightwalk.core.layers import AFTER, SURPRISES, settling
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.places import as_table, viewpoints, wedges_of
from sightwalk.core.study.state import Study, Walk
from sightwalk.core.surprise import Entrances, MapSettings
from sightwalk.core.surprise.landmarks import has_landmarks, rank_places
from sightwalk.core.surprise.settings import TOUR_STEPS, Seed, Spacing

_FLAT, _SOLID, (_GRAPH, _INTEGRATION) = ANALYSES["isovist"], ANALYSES["volume"], PRESETS["graph"]
_EXTRA = ANALYSES["angular"], ANALYSES["through"]
_UNDEFINED = {
    "mean_depth": "that see no other",
    "integration": "that see all that they can reach",
    "clustering": "that see fewer than two others",
    "angular_depth": "that reach no other",
    "step_depth": "that no visual steps from the origin reach",
    "walking_distance": "that no walk from the origin reaches",
}


@click.command("map")
@model_options
@layer_option(every_layer(), "What to map. The table has all the layers of its analysis.")
@click.option("--after-walk", is_flag=True, help="Map surprise to someone who has taken the walk.")
@analysis_options
@click.option("--landmarks", is_flag=True, help="Mark the landmarks on a figure.")
@map_figure_options
@outputs_option
def any_map(
    model: str,
    study: Study,
    storey: int | None,
    layer: str,
    after_walk: bool,
    places: PlaceFlags,
    landmarks: bool,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Map a layer of MODEL: by default, the mean surprise of arriving at each place."""
    check_outputs(outputs, export.MAP_EXTENSIONS)
    if landmarks and (page.overlay or not has_landmarks(layer)):
        raise click.UsageError("An overlay or a map of errors has no landmarks. Drop --landmarks.")
    if after_walk and not layer.startswith(AFTER):
        if layer not in SURPRISES:
            raise click.UsageError(
                "--after-walk maps surprise, with no standard error. Choose another --layer."
            )
        layer = AFTER + layer
    analysis = analysis_of(layer)
    assert analysis is not None
    for flag in places.idle([analysis]):
        if flag == places.way.flag:
            raise click.UsageError(f"{flag} chooses a walk. Add --after-walk or --calibrate.")
        raise click.UsageError(f"{flag} and the layer {layer} cannot be used together. Drop one.")
    if analysis.missing(study) is Walk and not places.way.flag:
        places = replace(places, way=replace(places.way, steps=TOUR_STEPS))
    with progress_bar():
        building = open_model(model, study, storey, page)
        asked = places.study_for([layer], building, study, storey)
        cells = (for_figure(analysis, layer) if _are_figures(outputs) else analysis).run(
            building, asked
        )
        ranking = rank_places(cells, layer, entrances=asked.get(Entrances)) if landmarks else None
    if settled := settling(cells.facts):
        note(f"{settled}.")
    table = export.map_table(cells, storey) if after_walk else cells.table(storey)
    marks = marks_of(ranking) if ranking else ()
    _note_gaps(table, study)
    if lacks_glass(building, cells.layers):
        note(NO_GLASS)
    if "target_seen" in cells.layers and not cells.layers["target_seen"].any():
        note("No target is seen from anywhere. Z is its height in the model, not above its floor.")
    shown = asked if page.walks else study  # a flag may have chosen the walk
    drawn = building, cells, layer, storey, study.get(MapStyle), marks, page, shown
    deliver(outputs, table, lambda path: export.export_map(path, *drawn, table))


@click.command()
@model_options
@file_option("--points", "Measure at exactly these points, instead of on a grid.", PATH_FILES)
@settings_options("study", [Spacing, Seed, SightSettings, VolumeSettings])
@click.option("--3d", "in_3d", is_flag=True, help="Add the 3D isovists' measures.")
@layer_option([*_FLAT.layers, *_SOLID.layers], "The column that a figure shows.", "area")
@map_figure_options
@outputs_option
def isovists(
    model: str,
    study: Study,
    storey: int | None,
    points: Path | None,
    in_3d: bool,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure exact isovists in MODEL."""
    check_outputs(outputs, export.POINT_EXTENSIONS if points else export.MAP_EXTENSIONS)
    analyses = [_FLAT, _SOLID] if in_3d or layer in _SOLID.layers else [_FLAT]
    remember(*map(study.get, (MapSettings, SightSettings, VolumeSettings)))
    with progress_bar():
        building, sight = open_model(model, study, storey, page), study.get(SightSettings)
        if not points:
            return _deliver_grid(analyses, building, study, layer, storey, page, outputs)
        places, wedges = viewpoints(points, building, storey), wedges_of(points, sight)
        table = as_table(places) | _at_points(analyses, building, study, places, wedges) | wedges
    return deliver(outputs, table, lambda path: export.export_table(path, table, building, sight))


@click.command(epilog=f"A graph takes up to {MAX_POINTS:,} points.")
@model_options
@file_option("--points", "Join exactly these points, instead of a grid's.", PATH_FILES)
@settings_options("study", [Spacing, Seed, GraphSettings, AngularSettings])
@origin_option
@layer_option(
    [*_GRAPH.layers, *(name for each in _EXTRA for name in each.layers)],
    "What a figure shows: by default integration, or step_depth with --from. A table gains "
    "angular_depth or through_vision when it is chosen.",
    None,
)
@map_figure_options
@outputs_option
def graph(
    model: str,
    study: Study,
    storey: int | None,
    points: Path | None,
    origin: Places,
    layer: str | None,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Measure the visibility graph of MODEL.

    The cells of all storeys form one graph, of which --storey picks the part to write.
    """
    check_outputs(outputs, export.POINT_EXTENSIONS if points else export.MAP_EXTENSIONS)
    layer = layer or (DEPTH_MEASURES[0] if origin else _INTEGRATION)
    if not origin:
        check_chosen(layer, study)
    analyses = [each for each in _EXTRA if layer in each.layers]
    if points and analyses:
        raise click.UsageError(f"{layer} is measured on a grid. Drop --points.")
    if study.get(AngularSettings).angular_radius and layer not in _EXTRA[0].layers:
        note("The angular radius applies only to --layer angular_depth.")
    if _are_figures(outputs):
        analyses = analyses or [for_figure(_GRAPH, layer)]
    else:
        analyses = [_GRAPH, *analyses]
    with progress_bar():
        building = open_model(model, study, storey, page)
        study = with_places(study, Origin, origin, building, storey)
        remember(*map(study.get, (MapSettings, GraphSettings, Origin)))
        if layer in _EXTRA[0].layers:
            remember(study.get(AngularSettings))
        if not points:
            return _deliver_grid(analyses, building, study, layer, storey, page, outputs)
        given, start = viewpoints(points, building, storey), study.get(Origin)
        depths = depth_measures(building, given, start) if start.places else {}
        found = graph_measures(building, given, study.get(GraphSettings), seed=study.get(Seed).seed)
        table = as_table(given) | found | depths
    if estimated := settling(error_facts(found)):
        note(f"{estimated}.")
    _note_gaps(table, study)
    return deliver(outputs, table, lambda path: export.export_table(path, table, building))


def _are_figures(outputs: Sequence[Path]) -> bool:
    """Whether one layer is all that will be written."""
    return bool(outputs) and all(
        each.suffix.lower() in export.FIGURE_EXTENSIONS for each in outputs
    )


def _deliver_grid(
    analyses: Sequence[Analysis],
    building: Building,
    study: Study,
    layer: str,
    storey: int | None,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    maps = [analysis.run(building, study) for analysis in analyses]
    layers = {name: v for each in maps for name, v in each.layers.items()}
    cells = CellMap(maps[0].grid, layers, error_facts(layers))
    if estimated := settling(cells.facts):
        note(f"{estimated}.")
    table = export.points_table(cells, storey)
    _note_gaps(table, study)
    drawn = building, cells, layer, storey, study.get(MapStyle), (), page, study
    deliver(outputs, table, lambda path: export.export_map(path, *drawn, table))


def _at_points(
    analyses: Sequence[Analysis], building: Building, study: Study, places: Array, wedges: Table
) -> Table:
    """Each point may have a field of view of its own."""
    sight = study.get(SightSettings)
    widths = wedges.get("field_of_view", np.full(len(places), sight.field_of_view))
    table = {name: np.empty(len(places)) for each in analyses for name in each.layers}
    for width in np.unique(widths).tolist():
        rows, own = widths == width, study.having(replace(sight, field_of_view=width))
        headings = wedges["facing"][rows] if wedges else None
        for measure in filter(None, (each.measure for each in analyses)):
            for name, column in measure(building, own, places[rows], headings).items():
                table[name][rows] = column
    return table


def _note_gaps(table: Table, study: Study) -> None:
    reach, is_whole = table.get("node_count", np.empty(0)), not study.get(GraphSettings).radius
    nodes = len(reach) - len(study.get(ImportSettings).links)  # a link's ends count as one
    if is_whole and len(reach) and reach.min() < max(reach.max(), nodes):
        note("Some points cannot be reached from others by sight. Each part is measured by itself.")
    for name, reason in _UNDEFINED.items():
        if count := np.isnan(table.get(name, ())).sum():
            note(f"{name} is undefined at points {reason}: {count:,} of {len(table[name]):,}.")
