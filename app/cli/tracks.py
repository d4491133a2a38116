"""The command that scores predictors against people's tracks."""

from collections.abc import Sequence
from pathlib import Path

import click

from sightwalk.app.cli.analysis_flags import with_tracks
from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, remember
from sightwalk.app.cli.options import file_option, outputs_option, settings_options
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, WalkSettings
from sightwalk.core.tracks import Tracks, TrackSettings
from sightwalk.core.tracks.scores import NEEDS, score


@click.command()
@model_options
@click.argument("track_files", metavar="TRACKS.csv...", nargs=-1, type=click.Path(path_type=Path))
@settings_options("study", [TrackSettings, WalkSettings, MemorySettings])
@file_option("--looks", "Write every look, with what the person did and each predictor.")
@outputs_option
def tracks(
    model: str,
    study: Study,
    storey: int | None,
    track_files: Sequence[Path],
    looks: Path | None,
    outputs: Sequence[Path],
) -> None:
    """Score how well surprise and its plain rivals tell where people pause and look round.

    Each table has subject, t, x and y, and perhaps z and heading. A study may supply its own.
    """
    check_outputs([*outputs, looks], TABLE_EXTENSIONS)
    if not (track_files or study.get(Tracks).tracks):
        raise click.UsageError("Name a table of tracks after the model, or a study that has some.")
    with progress_bar():
        building = open_model(model, study, storey)
        study = with_tracks(study, track_files, building, storey)
        found = score(building, study)
    remember(*map(study.get, NEEDS))
    for line in (f"Followed {study.get(Tracks).summary}.", *found.notes):
        note(line)
    every_look = looks, lambda path: export_table(path, found.looks, building)
    deliver(outputs, found.scores, lambda path: export_table(path, found.scores), every_look)
