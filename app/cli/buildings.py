"""What the commands on a building share: naming it, and opening it."""

from dataclasses import replace
from functools import wraps
from itertools import pairwise
from typing import Any

import click

from sightwalk.app.cli.console import note, remember, remembered
from sightwalk.app.cli.import_flags import import_options
from sightwalk.app.cli.options import Command, storey_option, threads_option
from sightwalk.app.cli.studies import notice_study, show_option
from sightwalk.core.building import Building
from sightwalk.core.building.corrections import as_flags, check_places, typed
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.export.settings import FigureSettings
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings
from sightwalk.core.surprise.views import view_doubt


def model_options(command: Command) -> Command:
    flagged = import_options(storey_option(threads_option(command)))

    @click.argument("model", callback=notice_study)
    @click.option("--option", metavar="NAME", help="Take this design option of a study.")
    @wraps(flagged)
    def with_option(option: str | None, **flags: Any) -> None:
        if option is not None:
            show_option(option)
        flagged(**flags)

    return with_option


def read_building(model: str, study: Study) -> Building:
    return building_of(study if study.subject else replace(study, scene=open_scene(model)))


def flags_for(building: Building, choice: Alternative) -> list[str]:
    """The flags to add, so that the file is read this way."""
    now, wanted = (_with_values(as_flags(each)) for each in (building.settings, choice.settings))
    return [word for flag in wanted if flag not in now for word in flag]


def _with_values(words: list[str]) -> list[list[str]]:
    """Each flag with its value. A switch has none."""
    starts = [index for index, word in enumerate(words) if word.startswith("--")]
    return [words[start:end] for start, end in pairwise([*starts, len(words)])]


def doubt_text(building: Building, doubt: Doubt) -> str:
    ways = [(each.label, flags_for(building, each)) for each in doubt.alternatives]
    ways += [("If it is right", ["--checked", doubt.kind])]
    return "\n".join([f"Check: {doubt.text}", *(f"  {say}: {typed(flags)}" for say, flags in ways)])


def open_model(
    model: str, study: Study, storey: int | None, page: FigureSettings | None = None
) -> Building:
    building = read_building(model, study)
    remember(building.settings, building.edits, study.get(MapStyle))
    memory = remembered(MemorySettings) or MemorySettings()
    for line in filter(
        None, (*building.notes, building.edits.remark, view_doubt(building, memory))
    ):
        note(line)
    # Isovists at a drawing's given points need no floor, and do not wait for one.
    at_points = click.get_current_context().params.get("points") and building.scene.is_drawing
    for doubt in building.known_doubts if at_points else building.doubts:
        note(doubt_text(building, doubt))
    check_places(building)
    if storey is not None:
        building.elevation(storey)  # refuses a storey that is not there, before the long work
    if page and page.overlay:
        from sightwalk.core.export.overlay import Overlay

        note(str(Overlay.of(building, storey, page)))
    return building
