"""The flags that give visitors their journeys and signs."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from sightwalk.app.cli.options import Command, counted_numbers, parsed_option
from sightwalk.app.cli.walk_flags import Places, places_option, with_places
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding.settings import End, Journeys, Signs, journey_in

_END = "X,Y[,Z]|ROOM"


@dataclass(frozen=True)
class JourneyFlags:
    journeys: tuple[tuple[End, End], ...]
    signs: Places

    @property
    def is_given(self) -> bool:
        return bool(self.journeys or self.signs)

    def study_for(self, building: Building, study: Study, storey: int | None) -> Study:
        """Those that are given replace the study's."""
        if self.journeys:
            changes = study.get(RoomChanges)
            found = (journey_in(building, changes, *ends, storey or 0) for ends in self.journeys)
            study = study.having(Journeys(tuple(found)))
        return with_places(study, Signs, self.signs, building, storey)


def _end(text: str) -> End:
    with suppress(InputError):
        return counted_numbers(text, 2, 3)
    return text.strip() or None


def _ends(text: str) -> tuple[End, End]:
    if text.count(":") != 1:
        raise InputError(f'"{text}" needs two ends, as in 1,2:8,5 or Hall:Kitchen.')
    start, goal = map(_end, text.split(":"))
    return start, goal


def journey_options(command: Command) -> Command:
    """--journey and --sign, which the command gets as `journeys`."""

    @wraps(command)
    def gathered(**flags: Any) -> None:
        journeys = JourneyFlags(flags.pop("journeys"), flags.pop("signs"))
        command(**flags, journeys=journeys)

    places_option("--sign", "signs", "Put a sign here, which points the way. May repeat.")(gathered)
    return parsed_option(
        "--journey",
        "journeys",
        parse=_ends,
        metavar="FROM:TO",
        help="A way to learn. Each end is X,Y[,Z], a room, or empty for every room. May repeat.",
        multiple=True,
    )(gathered)


def end_options(command: Command) -> Command:
    """The `journey_options`, and --from and --to for one journey."""

    @wraps(command)
    def gathered(start: End, end: End, journeys: JourneyFlags, **flags: Any) -> None:
        if start or end:
            journeys = replace(journeys, journeys=((start, end), *journeys.journeys))
        command(**flags, journeys=journeys)

    flagged = journey_options(gathered)
    for flag, name in (("--to", "end"), ("--from", "start")):
        words = f"The journey's {name}: a point in metres, or a room's name. [default: every room]"
        parsed_option(flag, name, parse=_end, metavar=_END, help=words)(flagged)
    return flagged
