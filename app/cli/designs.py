"""The commands that judge a design: its landmarks, and how it differs from another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import PlaceFlags, analysis_options, layer_option
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar
from sightwalk.app.cli.options import figure_options, outputs_option
from sightwalk.core.analyses import every_layer, map_of
from sightwalk.core.design_pairs import option_from, pair_of
from sightwalk.core.export import CURVE_EXTENSIONS
from sightwalk.core.export.designs import export_comparison, export_landmarks
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.study.designs import added, paired
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances
from sightwalk.core.surprise.comparison import compare_designs
from sightwalk.core.surprise.landmarks import MOST_LANDMARKS, has_landmarks, rank_places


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
    """Rank the landmarks and the monotonous stretches of MODEL."""
    check_outputs(outputs, CURVE_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        study = places.study_for([layer], building, study, storey)
        cells = map_of(building, layer, study)
        ranking = rank_places(cells, layer, most, study.get(Entrances))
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
@layer_option(every_layer(), "What to map.")
@analysis_options
@figure_options
@outputs_option
def compare(
    model: str,
    other: str | None,
    study: Study,
    storey: int | None,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
    places: PlaceFlags,
) -> None:
    """Map MODEL and OTHER with the same visitors, and give OTHER minus MODEL.

    A study alone is compared with its second design, or else before and after its edits.
    """
    check_outputs(outputs, CURVE_EXTENSIONS)
    study = replace(study, source=study.source or model)
    with progress_bar():
        pair = paired(added(study, option_from(study, other)) if other else study)
        building = open_model(model, study, None)
        study = places.study_for([layer], building, study, storey)
        make_map = partial(map_of, layer=layer, study=study)
        comparison = compare_designs(*pair_of(building, *pair), make_map)
    rows = (f"{name}: {value}" for name, value in comparison.summary(layer, storey).rows())
    for line in (*comparison.headings[:2], *comparison.notes, *rows):
        note(line)
    deliver(
        outputs,
        comparison.table(layer, storey),
        lambda path: export_comparison(path, comparison, layer, storey, study.get(MapStyle), page),
    )
