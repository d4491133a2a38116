"""The commands that judge a design: its landmarks, and how it differs from another."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import PlaceFlags, analysis_options, layer_option
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar
from sightwalk.app.cli.options import (
    counted_numbers,
    figure_options,
    file_option,
    outputs_option,
    parsed_option,
)
from sightwalk.app.cli.pairs import pair_option, with_pair
from sightwalk.core.analyses import every_layer, map_of
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.design_pairs import pair_of
from sightwalk.core.export import CURVE_EXTENSIONS, FIGURE_EXTENSIONS
from sightwalk.core.export.designs import export_comparison, export_eye_and_walk, export_landmarks
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, MemorySettings, WalkSettings
from sightwalk.core.surprise.comparison import compare_designs, walk_words
from sightwalk.core.surprise.landmarks import MOST_LANDMARKS, has_landmarks, rank_places
from sightwalk.core.views.walking import Pose


@click.command()
@model_options
@click.option(
    "--most",
    type=click.IntRange(1, 1000),
    default=MOST_LANDMARKS,
    show_default=True,
    help="List at most this many landmarks.",
)
@layer_option(filter(has_landmarks, every_layer()), "What to map.")
@analysis_options
@figure_options
@outputs_option
def landmarks(
    model: str,
    study: Study,
    storey: int | None,
    most: int,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
    places: PlaceFlags,
) -> None:
    """Rank the landmarks and the steady stretches of MODEL."""
    check_outputs(outputs, CURVE_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        study = places.study_for([layer], building, study, storey)
        cells = map_of(building, layer, study)
        ranking = rank_places(cells, layer, most, study.get(Entrances))
        ranking = ranking.in_rooms(rooms_of(building, study.get(RoomChanges)))
    deliver(
        outputs,
        ranking.table(storey),
        lambda path: export_landmarks(
            path, building, cells, ranking, storey, study.get(MapStyle), page
        ),
    )


@click.command()
@model_options
@click.argument("other", required=False)
@pair_option
@layer_option(every_layer(), "What to map.")
@analysis_options
@file_option("--curves", "Write the walk's surprise in both, as a figure or a table.", "FILE")
@file_option("--eye-view", "Write the same eye view of both, as a figure.", "FILE")
@parsed_option(
    "--look",
    parse=lambda text: counted_numbers(text, 3),
    metavar="X,Y,HEADING",
    help="Take the eye view from here on --storey, facing so many degrees anticlockwise from +x. "
    "[default: a place that shows the change]",
)
@figure_options
@outputs_option
def compare(
    model: str,
    other: str | None,
    names: tuple[str, str] | None,
    study: Study,
    storey: int | None,
    layer: str,
    curves: Path | None,
    eye_view: Path | None,
    look: tuple[float, float, float] | None,
    page: FigureSettings,
    outputs: Sequence[Path],
    places: PlaceFlags,
) -> None:
    """Map MODEL and OTHER with the same visitors, and give OTHER minus MODEL.

    A study alone gives the pair that it compares in the window, or else a --pair of its options.
    """
    check_outputs([*outputs, curves], CURVE_EXTENSIONS)
    check_outputs([eye_view], FIGURE_EXTENSIONS)
    if look and not eye_view:
        raise click.UsageError("--look places the eye view. Add --eye-view FILE.")
    if curves and not (places.way.flag or study.walk.waypoints):
        raise click.UsageError("--curves needs a walk. Add --route or --tour.")
    study = replace(study, source=study.source or model)
    with progress_bar():
        study, options = with_pair(study, other, names)
        building = open_model(model, study, None)
        study = places.study_for([layer], building, study, storey, is_walked=bool(curves))
        make_map = partial(map_of, layer=layer, study=study)
        comparison = compare_designs(*pair_of(building, *options), make_map)
        stride, memory = study.get(WalkSettings).stride, study.get(MemorySettings)
        walks = comparison.walks(study.walk, stride, memory) if curves else None
        if look:
            x, y, z = building.place(*look[:2], storey or 0).tolist()
            pose: Pose | None = Pose((x, y, z), math.radians(look[2]))
        else:
            pose = comparison.telling_pose() if eye_view else None
    rows = [f"{name}: {value}" for name, value in comparison.summary(layer, storey).rows()]
    rows += [f"Walk in {side.upper()}: {walk_words(walks, side)}" for side in "ab" if walks]
    for line in (*comparison.headings[:2], *comparison.notes, *rows):
        note(line)
    deliver(
        outputs,
        comparison.table(layer, storey),
        lambda path: export_comparison(path, comparison, layer, storey, study.get(MapStyle), page),
        (curves, lambda path: export_eye_and_walk(path, comparison, None, walks, page)),
        (eye_view, lambda path: export_eye_and_walk(path, comparison, pose, None, page)),
    )
