"""The one reader of CSV tables, as people and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.units import metres_per
from sightwalk.core.work import checkpoint

Row = tuple[int, list[str]]
"""A line number and the cells on that line."""

_SEPARATORS = ",;\t"
_HEADER_WITHIN = 50
_MOST_COUNTED = 12
_UNIT = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]$")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*(?!\1)(?:[.,]\d+)?")
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


def read_points(path: str | Path) -> Array:
    """(n, 3) metres from the columns x, y and z, with z NaN where it is not given."""
    table = read_table(path, ("x", "y"), ("z",), lengths=("x", "y", "z"))
    return np.column_stack([table["x"], table["y"], table.get("z", table["x"] * np.nan)])


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    text: Collection[str] = (),
    lengths: Collection[str] = (),
    percents: Collection[str] = (),
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Read the named columns as float64, or as strings for those in `text`.

    An optional column is left out if it is absent, and has NaN for its empty cells. Columns in
    `lengths` come back in metres, from the unit in their heading if there is one: "x (mm)".
    Columns in `percents` may have % signs, and are refused if they might be in another unit.
    `synonyms` gives other headings for a column, which count where its own is absent.
    """
    path = Path(path)
    headings = {name: (name, *(synonyms or {}).get(name, ())) for name in (*required, *optional)}
    with _text_of(path) as content:
        spellings = [[headings[name] for name in required]]
        separator, header, below, _ = _split(content, spellings)
        rows = [row for row in below if row[1] != header]
        places = _places(header, headings)
        if not rows:
            raise InputError("there are no rows below the header. Add at least one.")
        _check_widths(header, rows, separator)
        cells = {
            name: [(line, row[place] if place < len(row) else "") for line, row in rows]
            for name, place in places.items()
        }
        written = {name: cells[name] for name in cells.keys() & set(percents)}
        for name, column in written.items():
            cells[name] = [(line, cell.removesuffix("%").rstrip()) for line, cell in column]
        for name in cells.keys() - set(text):
            cells[name] = [(line, _ungrouped(cell)) for line, cell in cells[name]]
        _check_decimal_marks([cells[name] for name in cells if name not in text], separator)
        table = {name: _column(name, cells[name], name in text, name in required) for name in cells}
        for name in table.keys() & set(lengths):
            table[name] *= _scale(header[places[name]])
        for name, column in written.items():
            table[name] = _as_percent(header[places[name]], column, table[name])
    return table


def choose_lengths(path: Path, choices: Sequence[Sequence[str]]) -> dict[str, float | None]:
    """The first set of columns that the table has, each with the metres in its stated unit."""
    with _text_of(path) as content:
        _, header, _, chosen = _split(content, [[[name] for name in names] for names in choices])
        places = _places(header, {name: [name] for name in choices[chosen]})
        return {
            name: _scale(header[place]) if _UNIT.search(header[place]) else None
            for name, place in places.items()
        }


@contextmanager
def _text_of(path: Path) -> Iterator[str]:
    """The file's text. Errors in the block gain the file's name."""
    content = read_bytes(path).decode("utf-8-sig", "replace")
    try:
        yield content
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    except csv.Error as error:
        raise InputError(f"{path.name} is not a CSV table ({error}). Save it as CSV.") from error


def _rows(content: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(content, None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        if reader.line_num % 5000 == 0:
            checkpoint("Reading the table")
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield reader.line_num, cells


def _split(
    content: str, choices: Sequence[Sequence[Sequence[str]]]
) -> tuple[str, list[str], Iterator[Row], int]:
    """The separator, the header, the rows below it and which set of columns the header has.

    Each choice lists the spellings of each of its columns.
    """
    if "\0" in content:
        raise InputError('this is not a plain CSV table. Save it as "CSV UTF-8".')
    for separator in _SEPARATORS:
        rows = _rows(content, separator)
        for _, header in islice(rows, _HEADER_WITHIN):
            keys = {_key(cell) for cell in header}
            for chosen, columns in enumerate(choices):
                if all(keys & set(map(_key, spellings)) for spellings in columns):
                    return separator, header, rows, chosen
    required = [spellings[0] for spellings in choices[0]]
    first = content.strip().splitlines()[:1]
    found = f'It starts with "{first[0][:60]}"' if first else "The file is empty"
    raise InputError(
        f"no header names the columns {', '.join(required)}. {found}. "
        f'Put a line such as "{",".join(required)}" above the values.'
    )


def _key(heading: str) -> str:
    return re.sub(r"[\s_#.-]", "", _UNIT.sub("", heading).casefold())


def _places(header: list[str], headings: Mapping[str, Sequence[str]]) -> dict[str, int]:
    keys = [_key(cell) for cell in header]
    places = {}
    for name, spellings in headings.items():
        key = next((key for key in map(_key, spellings) if key in keys), None)
        if key is None:
            continue
        if keys.count(key) > 1:
            raise InputError(f"more than one column is called {name}. Rename or remove the others.")
        places[name] = keys.index(key)
    return places


def _check_widths(header: list[str], rows: list[Row], separator: str) -> None:
    for line, row in rows:
        if any(row[len(header) :]):
            raise InputError(
                f'line {line} ("{separator.join(row)[:60]}") has more cells than the header. '
                "Name every column, and write decimals with a point."
            )


def _ungrouped(cell: str) -> str:
    """The number without its thousands marks, where they can be nothing else."""
    cell = cell.replace("−", "-")
    grouped = _GROUPED.fullmatch(cell)
    return cell.replace(grouped[1], "") if grouped and not _NUMBER.fullmatch(cell) else cell


def _check_decimal_marks(columns: list[list[tuple[int, str]]], separator: str) -> None:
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
    usual = {",", "."} if separator == ";" and len(doubtful) == 1 else {"."}
    for mark, (line, cell) in doubtful.items():
        is_decimal = certain == {mark} if certain else mark in usual
        if not is_decimal:
            raise InputError(
                f'line {line} has "{cell}", which could be {cell.replace(",", ".")} or '
                f"{cell.replace(mark, '')}. Write decimals with a point and no thousands marks."
            )


def _column(name: str, cells: list[tuple[int, str]], is_text: bool, required: bool) -> Array:
    values: list[float | str] = []
    for line, cell in cells:
        if required and not cell:
            raise InputError(f"line {line} has no value for {name}. Fill it in or remove the row.")
        if is_text:
            values.append(cell)
        elif not required and cell.lower() in _NO_VALUE:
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


def _as_percent(heading: str, cells: list[tuple[int, str]], values: Array) -> Array:
    signed = np.array([cell.endswith("%") for _, cell in cells])
    if re.search("fraction|proportion", heading, re.IGNORECASE):
        return np.where(signed, values, values * 100)
    largest = np.nanmax(values[~signed], initial=0)
    if not largest > 0:
        return values
    line, cell = cells[int(np.flatnonzero(~signed & (values == largest))[0])]
    if largest <= 1:
        raise InputError(
            f'line {line} has "{cell}", which could be {largest:g}% or {100 * largest:g}%. Write '
            "a % sign after each value or, for fractions, end the heading with (fraction)."
        )
    is_named = signed.any() or re.search("%|percent|pct", heading, re.IGNORECASE)
    if not is_named and largest <= _MOST_COUNTED:
        raise InputError(
            f'the values under "{heading}" are at most {cell}, so they could be counts. Give '
            "percentages, and put (%) in the heading."
        )
    return values


def _scale(heading: str) -> float:
    unit = _UNIT.search(heading)
    scale = metres_per(unit[1]) if unit else 1.0
    if scale is None:
        raise InputError(f'the unit of "{heading}" is not known. Use m, cm, mm, ft or in.')
    return scale
