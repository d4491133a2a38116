"""The times in a table's cells: numbers in any unit, clock times or dates with times."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import UNIT, Cells

DAY = 86_400.0
_SPELLINGS = {
    1e-9: "ns nanoseconds",
    1e-6: "us µs μs microseconds",
    1e-3: "ms msec millisecond milliseconds",
    1.0: "s sec secs second seconds",
    60.0: "min mins minute minutes",
    3600.0: "h hr hour hours",
}
_SECONDS = {name: seconds for seconds, names in _SPELLINGS.items() for name in names.split()}
_CLOCK = re.compile(
    r"(?:(?P<day>[^:]+?)[\sT,]+)?(?:(?P<h>\d+):)?(?P<m>\d+):(?P<s>[0-6]?\d(?:[.,]\d+)?)"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?(?:Z|\s*UTC)?",
    re.IGNORECASE,
)


def seconds_in(heading: str) -> float:
    unit = found[1].strip().lower() if (found := UNIT.search(heading)) else "s"
    if unit not in _SECONDS:
        raise InputError(f'the unit of "{heading}" is not known. Use s, ms, min or h.')
    return _SECONDS[unit]


def clock_column(name: str, cells: Cells) -> Array:
    """Seconds, from 14:05:09.5, 05:09.5, or either after a date.

    Dates other than 2024-02-01 count as one day after another, so none need be understood.
    """
    days: dict[str | None, int] = {}
    seconds = []
    for line, cell in cells:
        if (clock := _CLOCK.fullmatch(cell)) and (clock["day"] or clock["half"]) and not clock["h"]:
            raise InputError(f'line {line} has "{cell[:40]}" for {name}. Give the seconds too.')
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell)
            seconds.append(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
            continue
        if not clock:
            raise InputError(
                f'line {line} has "{cell[:40]}" for {name}. Write every time as seconds, or every '
                "time as a clock does: 14:05:09.5."
            )
        hours = int(clock["h"] or 0)
        if clock["half"]:
            hours = hours % 12 + 12 * (clock["half"].lower() == "p")
        midnight = DAY * days.setdefault(clock["day"], len(days))
        seconds.append(
            midnight + 3600 * hours + 60 * int(clock["m"]) + float(clock["s"].replace(",", "."))
        )
    return np.array(seconds)
