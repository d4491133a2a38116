"""The numbers in a table's cells, however people spell them."""

import math
import re
from unicodedata import normalize

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.units import metres_per

Cells = list[tuple[int, str]]
"""A column's cells, each with its line number."""

UNIT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]$")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_WHOLE = re.compile(r"[+-]?\d+")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*(?!\1)(?:[.,]\d+)?")
NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(bare(cell)))


def bare(cell: str) -> str:
    return ungrouped(cell.removesuffix("%").rstrip())


def is_numeric(cells: Cells) -> bool:
    filled = [cell for _, cell in cells if cell.lower() not in NO_VALUE]
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in filled)
    return numbers > 0 and 2 * numbers >= len(filled)


def ungrouped(cell: str) -> str:
    """The number without its thousands marks, where they can be nothing else."""
    cell = cell.replace("−", "-")
    grouped = _GROUPED.fullmatch(cell)
    return cell.replace(grouped[1], "") if grouped and not _NUMBER.fullmatch(cell) else cell


def check_decimal_marks(columns: list[Cells], separator: str) -> None:
    """Refuse a number such as 1,250 unless the table shows which mark is the decimal one."""
    doubtful: dict[str, tuple[int, str]] = {}
    certain = set()
    for column in columns:
        for line, cell in column:
            mark = "," if "," in cell else "." if "." in cell else None
            if mark and _MAYBE_THOUSANDS.fullmatch(cell):
                doubtful.setdefault(mark, (line, cell))
            elif mark:
                certain.add(mark)
    for mark, (line, cell) in doubtful.items():
        if certain:
            is_decimal = certain == {mark}
        else:
            is_decimal = len(doubtful) == 1 and _is_usually_decimal(mark, columns, separator)
        if not is_decimal:
            decimal = cell.replace(",", ".")
            raise InputError(
                f'line {line} has "{cell}", which could be {decimal} or {cell.replace(mark, "")}. '
                f"Write {cell.replace(mark, '')} with no thousands mark, or {decimal}0 for the "
                "decimal."
            )


def _is_usually_decimal(mark: str, columns: list[Cells], separator: str) -> bool:
    """For a table in which the mark is always followed by three digits."""
    if separator == ",":
        return mark == "."
    whole = [column for column in columns if any(_WHOLE.fullmatch(cell) for _, cell in column)]
    beside_whole = [cell for column in whole for _, cell in column if mark in cell]
    if separator == "\t":
        return mark == "." and not beside_whole
    # Semicolons go with decimal commas, but whatever writes 1,2 as 1,200 writes 40 as 40,000.
    return not whole if mark == "." else not any(cell.endswith("0") for cell in beside_whole)


def column_of(name: str, cells: Cells, is_text: bool, required: bool) -> Array:
    values: list[float | str] = []
    spellings: dict[str, str] = {}
    for line, cell in cells:
        if required and not cell:
            raise InputError(f"line {line} has no value for {name}. Fill it in or remove the row.")
        if is_text:  # "Hall", "HALL" and "Hall." are one name, under its first spelling
            key = normalize("NFKC", cell).casefold().rstrip(".")
            values.append(spellings.setdefault(key, normalize("NFC", cell)))
        elif not required and cell.lower() in NO_VALUE:
            values.append(math.nan)
        else:
            plain = cell.replace(",", ".")
            if not _NUMBER.fullmatch(plain) or math.isinf(number := float(plain)):
                raise InputError(
                    f'line {line} has "{cell[:40]}" for {name}. Write a plain number such as '
                    "1250.5, with no unit, or remove the row."
                )
            values.append(number)
    return np.array(values)


def scale_of(heading: str) -> float:
    unit = UNIT.search(heading)
    scale = metres_per(unit[1]) if unit else 1.0
    if scale is None:
        raise InputError(f'the unit of "{heading}" is not known. Use m, cm, mm, ft or in.')
    return scale


def degrees_in(heading: str) -> float:
    unit = found[1].lower() if (found := UNIT.search(heading)) else "°"
    if not unit.startswith(("°", "deg", "rad")):
        raise InputError(f'the unit of "{heading}" is not known. Use deg or rad.')
    return math.degrees(1) if unit.startswith("rad") else 1.0
