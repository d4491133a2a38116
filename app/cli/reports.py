"""The command that writes a report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from sightwalk.app.cli.analysis_flags import PlaceFlags, analysis_options, layers_option
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, note, progress_bar, write_files
from sightwalk.app.cli.options import counted_numbers, files_option, parsed_option, settings_options
from sightwalk.core.export.report import REPORT_EXTENSIONS, export_report
from sightwalk.core.formats import sample_walk
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.study.report import CaptionedView, ReportSettings
from sightwalk.core.study.state import Study

_LAYERS = "surprise", "view_out", "wrong_turns_first"


def _view(text: str) -> CaptionedView:
    caption, _, numbers = text.rpartition("=")
    *place, heading = counted_numbers(numbers, 3, 4)
    x, y, z = (*place, np.nan)[:3]
    return CaptionedView((x, y, z), heading, caption=caption)


@click.command()
@model_options
@settings_options("study", ReportSettings)
@parsed_option(
    "--picture",
    "views",
    parse=_view,
    metavar="[CAPTION=]X,Y[,Z],HEADING",
    multiple=True,
    help="Add the eye's view from a place, facing so many degrees from +x. May repeat.",
)
@layers_option("Draw each storey with this layer too")
@analysis_options
@files_option("Write the report here.", "PDF", required=True)
def report(
    model: str,
    study: Study,
    storey: int | None,
    views: Sequence[CaptionedView],
    layers: Sequence[str],
    places: PlaceFlags,
    outputs: Sequence[Path],
) -> None:
    """Write a PDF report on MODEL. It has every storey: places with no Z lie on --storey."""
    check_outputs(outputs, REPORT_EXTENSIONS)
    with progress_bar():
        study = replace(study, source=study.source or model)
        building = open_model(model, study, storey)
        if not study.subject and (promenade := sample_walk(model)) is not None:
            study = study.with_waypoints(tuple(map(tuple, promenade.tolist())))
        wanted = *_LAYERS, *["target_seen"] * bool(study.get(Targets).targets), *layers
        study = places.study_for(wanted, building, study, storey, is_walked=True)
        settings = study.get(ReportSettings).adding(views, building, storey or 0)
        study = study.having(settings)
        if "walk" in settings.parts and not study.walk.waypoints:
            note("There is no walk, so the report has no storyboard. Add --tour or --route.")
        write_files(
            *((path, lambda to: export_report(to, building, study, (), layers)) for path in outputs)
        )
