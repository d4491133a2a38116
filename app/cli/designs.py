"""The commands that judge a design: its landmarks, and how it differs from another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, remember
from sightwalk.app.cli.options import (
    Command,
    Decorator,
    figure_options,
    layer_option,
    outputs_option,
    settings_options,
)
from sightwalk.app.cli.ways import entrance_option, entrances_in
from sightwalk.core.analyses import ANALYSES, analysis_of
from sightwalk.core.building import Building, CellMap
from sightwalk.core.export import CURVE_EXTENSIONS
from sightwalk.core.export.designs import export_comparison, export_landmarks
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.pairs import pair_of, second_design
from sightwalk.core.study.designs import SecondDesign
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances, MapSettings, MemorySettings, WalkSettings
from sightwalk.core.surprise.comparison import compare_designs
from sightwalk.core.surprise.landmarks import MOST_LANDMARKS, has_landmarks, rank_places

_LAYERS = [layer for analysis in ANALYSES for layer in analysis.layers]


def _map_options(layers: list[str]) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in (
            outputs_option,
            figure_options,
            entrance_option,
            layer_option(layers, "What to map."),
            settings_options("memory", MemorySettings),
            settings_options("walking", WalkSettings),
            settings_options("mapping", MapSettings),
        ):
            command = option(command)
        return command

    return decorate


def _mapper(
    building: Building, study: Study, layer: str, storey: int | None, flags: dict[str, Any]
) -> Callable[[Building], CellMap]:
    """Maps the layer as the study and the flags say. Entrances are placed in `building`."""
    analysis = analysis_of(layer) or ANALYSES[0]
    if analysis.takes_walk and not study.walk.waypoints:
        raise click.UsageError(f"--layer {layer} needs a walk. Name a study that has one.")
    study = study.having(entrances_in(building, study, flags["entrances"], storey))
    for name in ("mapping", "walking", "memory"):
        study = study.having(flags[name])
    remember(*map(study.get, analysis.needs))
    settings = analysis.settings(study.get) + (study.walk,) * analysis.takes_walk
    return lambda each: analysis.run(each, *settings)


@click.command()
@model_options
@click.option(
    "--most",
    type=click.IntRange(1, 1000),
    default=MOST_LANDMARKS,
    show_default=True,
    help="List at most this many landmarks.",
)
@_map_options(list(filter(has_landmarks, _LAYERS)))
def landmarks(
    model: str,
    study: Study,
    storey: int | None,
    most: int,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
    **flags: Any,
) -> None:
    """Rank the landmarks and the monotonous stretches of MODEL."""
    check_outputs(outputs, CURVE_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        cells = _mapper(building, study, layer, storey, flags)(building)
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
@_map_options(_LAYERS)
def compare(
    model: str,
    other: str | None,
    study: Study,
    storey: int | None,
    layer: str,
    page: FigureSettings,
    outputs: Sequence[Path],
    **flags: Any,
) -> None:
    """Map MODEL and OTHER with the same visitors, and give OTHER minus MODEL.

    A study alone is compared with its second design, or else before and after its edits.
    """
    check_outputs(outputs, CURVE_EXTENSIONS)
    study = replace(study, source=study.source or model)
    with progress_bar():
        second = second_design(study, other) if other else study.get(SecondDesign)
        building = open_model(model, study, None)
        make_map = _mapper(building, study, layer, storey, flags)
        comparison = compare_designs(*pair_of(building, second), make_map)
    rows = (f"{name}: {value}" for name, value in comparison.summary(layer, storey).rows())
    for line in (*comparison.headings[:2], *comparison.notes, *rows):
        note(line)
    deliver(
        outputs,
        comparison.table(layer, storey),
        lambda path: export_comparison(path, comparison, layer, storey, study.get(MapStyle), page),
    )
