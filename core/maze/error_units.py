"""People's errors in percent, whether written as percentages, fractions, 4/6 or counts."""

import re

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import Cells, bare, check_decimal_marks, column_of

_MOST_COUNTED = 12
_LEAST_SHARE = 5
"""In percent: one wrong turn in twenty. Smaller whole numbers look like counts."""
_RATIO = re.compile(r"(\d+)\s*(?:/|of|out of)\s*([1-9]\d*)", re.IGNORECASE)
_ONE_UNIT = "Use one unit throughout, or write a % sign after each percentage."


class JunctionsNeeded(InputError):
    """The errors may be counts of wrong turns, and the number of junctions is not known."""


def numbers_in(cells: Cells, separator: str) -> tuple[Array, Array]:
    """Each cell's number, and whether the cell itself makes that a percentage."""
    ratios = [_RATIO.fullmatch(cell) for _, cell in cells]
    plain = [
        (line, "0" if ratio else bare(cell))
        for (line, cell), ratio in zip(cells, ratios, strict=True)
    ]
    check_decimal_marks([plain], separator)
    values = column_of("the error", plain, False, True)
    stated = np.array([cell.endswith("%") for _, cell in cells])
    for at, ratio in enumerate(ratios):
        if ratio:
            values[at], stated[at] = 100 * float(ratio[1]) / float(ratio[2]), True
    return values, stated


def as_percent(
    heading: str,
    cells: Cells,
    numbers: tuple[Array, Array],
    walks: list[Array],
    junctions: Array | int | None,
) -> Array:
    """`walks` index the cells of each walk that has the first attempt, where errors are many."""
    values, stated = numbers
    plain = np.where(stated, 0, values)
    is_fraction = re.search("fraction|proportion", heading, re.IGNORECASE)
    is_percent = bool(re.search("%|percent|pct", heading, re.IGNORECASE))
    if not is_fraction:
        _check_one_unit(cells, values, stated, walks, is_percent)
    line, cell = cells[plain.argmax()]
    if junctions is not None:
        if is_fraction or is_percent or stated.any():
            raise InputError(
                "the errors are shares, not counts. Leave out the number of junctions."
            )
        if (over := values > junctions).any():
            line, cell = cells[over.argmax()]
            raise InputError(
                f'line {line} has "{cell}", which is more wrong turns than there are junctions. '
                "Correct it, or the number of junctions."
            )
    if is_fraction:
        if plain.max() > 1:
            raise InputError(f'line {line} has "{cell}", which is no fraction. {_ONE_UNIT}')
        return np.where(stated, values, values * 100)
    is_share = is_percent or stated.any()
    if 0 < plain.max() <= 1 and (is_share or (plain % 1).any()):
        raise InputError(
            f'line {line} has "{cell}", which could be {plain.max():g}% or {100 * plain.max():g}%. '
            "Write a % sign after each value or, for fractions, end the heading with (fraction)."
        )
    if junctions is not None:
        return 100 * values / junctions
    is_count = re.search("wrong|mistake|count|number", heading, re.IGNORECASE)
    if not is_share and plain.any() and (is_count or plain.max() <= _MOST_COUNTED):
        raise JunctionsNeeded(
            f'the values under "{heading}" are at most {cell}, and could be counts. Give the '
            "number of junctions (--junctions) or, for percentages, put (%) in the heading."
        )
    return values


def _check_one_unit(
    cells: Cells, values: Array, stated: Array, walks: list[Array], is_percent: bool
) -> None:
    if values.max() <= 1:  # then a walk of only 1 and 0 is no sign of counts
        return
    examples: dict[str, int] = {}
    for walk in walks:
        own, top = values[walk], walk[values[walk].argmax()]
        is_whole = not (own % 1).any()
        if stated[top] or values[top] > _MOST_COUNTED:
            examples.setdefault("percentages", top)
        elif values[top] <= 1 and not is_whole:
            examples.setdefault("fractions", top)
        elif is_whole and own.any() and (not is_percent or own[own > 0].min() < _LEAST_SHARE):
            examples.setdefault("counts", top)
    if len(walks) > 1:  # a stray 0.33, where others have 33
        shares = np.unique(values[values > _MOST_COUNTED])
        for at in np.flatnonzero(~stated & (values > 0) & (values < 1)):
            if (abs(shares - 100 * values[at]) <= 0.5).any() and _is_typed(values[at]):
                examples.setdefault("fractions", int(at))
    if len(examples) > 1:
        kinds = [f'{kind} (line {cells[at][0]}, "{cells[at][1]}")' for kind, at in examples.items()]
        raise InputError(f"the errors seem to mix {' and '.join(kinds)}. {_ONE_UNIT}")


def _is_typed(value: float) -> bool:
    """A mean of many walks may be under 1% too, but has more digits."""
    return bool(round(value, 3) == value)
