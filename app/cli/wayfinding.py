"""The command that measures how visitors learn their way through a building."""

from collections.abc import Sequence
from pathlib import Path

import click

from sightwalk.app.cli.buildings import model_options, open_model
from sightwalk.app.cli.console import check_outputs, deliver, note, progress_bar, remember
from sightwalk.app.cli.journey_flags import JourneyFlags, end_options
from sightwalk.app.cli.options import file_option, outputs_option, settings_options
from sightwalk.core.export import TABLE_EXTENSIONS, export_table
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Seed
from sightwalk.core.wayfinding import WayfindingSettings, wayfinding_of


@click.command()
@model_options
@end_options
@settings_options("study", [WayfindingSettings, Seed])
@file_option("--worst", "Write the ten worst choices, each with the place it is confused with.")
@file_option("--by-room", "Write the attempts needed to learn the way to each room.")
@outputs_option
def wayfind(
    model: str,
    study: Study,
    storey: int | None,
    journeys: JourneyFlags,
    worst: Path | None,
    by_room: Path | None,
    outputs: Sequence[Path],
) -> None:
    """Measure how newcomers learn a way through MODEL, or the ways between all its rooms.

    The detour is the length walked over the shortest. For maps of the same visitors, use `map`
    with a layer such as wrong_turns_first. --storey says where points with no Z lie.
    """
    check_outputs([*outputs, worst, by_room], TABLE_EXTENSIONS)
    with progress_bar():
        building = open_model(model, study, storey)
        result = wayfinding_of(building, journeys.study_for(building, study, storey))
    remember(*result.settings)
    for line in result.notes():
        note(line)
    curve = result.curve()
    deliver(
        outputs,
        curve,
        lambda path: export_table(path, curve),
        (worst, lambda path: export_table(path, result.worst(), building)),
        (by_room, lambda path: export_table(path, result.by_room())),
    )
