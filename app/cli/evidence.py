"""The command that sets layers against each other, or against observations."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import PlaceFlags, analysis_options
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, note, progress_bar, write_files
from sightwalk.app.cli.options import chart_options, file_option, files_option
from sightwalk.core import evidence as core
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.edits import Edits
from sightwalk.core.building.rooms.changes import DRAW, RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.export import (
    CURVE_EXTENSIONS,
    TABLE_EXTENSIONS,
    FigureSettings,
    export_table,
    write_csv,
)
from sightwalk.core.export.evidence import export_scatter
from sightwalk.core.study.file import is_study, open_study
from sightwalk.core.study.observations import Observations, ScatterAxes
from sightwalk.core.study.state import Study

_AXIS = "A layer or an observed column. [default: the study's, or {}]"


@click.command()
@model_options
@click.option("--x", metavar="NAME", help=_AXIS.format(ScatterAxes.x))
@click.option("--y", metavar="NAME", help=_AXIS.format(ScatterAxes.y))
@click.option("--log-x/--no-log-x", default=None, help="Use the logarithm of x.")
@click.option("--log-y/--no-log-y", default=None, help="Use the logarithm of y.")
@file_option("--observed", "Values at points: x, y, perhaps z or storey, and columns of numbers.")
@file_option("--zones", "Corners (zone, x, y), or closed polylines on named layers.", "CSV|DXF")
@click.option("--by-room", is_flag=True, help="Use every room as a zone.")
@analysis_options
@chart_options
@file_option("--statistics", "Write each zone's statistics.")
@file_option("--correlations", "Write the correlations here instead of to the screen.")
@files_option("Write the plot (PNG, SVG, PDF) or its pairs (CSV). May repeat.")
def correlate(
    model: str,
    study: Study,
    storey: int | None,
    x: str | None,
    y: str | None,
    log_x: bool | None,
    log_y: bool | None,
    observed: Path | None,
    zones: Path | None,
    by_room: bool,
    places: PlaceFlags,
    statistics: Path | None,
    correlations: Path | None,
    page: FigureSettings,
    outputs: Sequence[Path],
) -> None:
    """Correlate two layers of MODEL, or a layer with observations: overall and by zone."""
    check_outputs(outputs, CURVE_EXTENSIONS)
    check_outputs([statistics, correlations], TABLE_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        study = _with_files(study, building, observed, zones, storey)
        own, areas = study.get(ScatterAxes), study.get(RoomChanges)
        if statistics and not (by_room or any(each.kind == DRAW for each in areas.zones)):
            raise InputError("There are no zones. Give --by-room or --zones, or draw some rooms.")
        x, y = (core.variable_named(n, study.get(Observations)) for n in (x or own.x, y or own.y))
        log_x = own.log_x and x == own.x if log_x is None else log_x
        log_y = own.log_y and y == own.y if log_y is None else log_y
        study = places.study_for((x, y), building, study, storey)
        saved = open_study(model) if is_study(model) else None
        is_as_saved = saved and all(
            saved.study.get(kind) == study.get(kind) for kind in (ImportSettings, Edits)
        )
        maps = saved.maps if saved and is_as_saved else ()
        evidence = core.evidence_of(building, study, (x, y), maps)
        sample = evidence.sample(replace(own, x=x, y=y, log_x=log_x, log_y=log_y), storey)
        table = core.zone_correlations(evidence, sample, areas, by_room)
        by_zone = core.zone_statistics(evidence, areas, None, storey, by_room) if statistics else {}
    if sample.omissions:
        note(sample.omissions)
    write_files(
        (statistics, lambda path: export_table(path, by_zone)),
        (correlations, lambda path: export_table(path, table)),
        *((path, lambda to: export_scatter(to, sample, building.name, page)) for path in outputs),
    )
    if not correlations:
        write_csv(table, sys.stdout)


def _with_files(
    study: Study, building: Building, observed: Path | None, zones: Path | None, storey: int | None
) -> Study:
    if observed:
        observations, notes = core.read_observations(observed, building, storey)
        study = study.having(observations)
        for line in notes:
            note(line)
    return study.having(core.read_zones(zones, building, storey)) if zones else study
