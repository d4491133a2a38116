"""The one reader of CSV tables, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats.table_numbers import (
    NO_VALUE,
    UNIT,
    bare,
    check_decimal_marks,
    column_of,
    degrees_in,
    is_number,
    is_numeric,
    scale_of,
    ungrouped,
)
from sightwalk.core.formats.table_times import clock_column, seconds_in
from sightwalk.core.formats.text import read_text
from sightwalk.core.formats.units import metres_per
from sightwalk.core.work import checkpoint

Row = tuple[int, list[str]]
"""A line number and the cells on that line."""

_SEPARATORS = ",;\t"
_HEADER_WITHIN = 50
_SHARES = {"%", "percent", "pct", "fraction", "proportion"}
_MEANS = {"mean", "average", "avg"}
_SUMMARIES = {
    word + end
    for word in ("total", "totals", "subtotal", "sub-total", "grand total", "sum", *_MEANS)
    for end in ("", ":")
}
STOREY_SYNONYMS = "story", "floor", "level"
_PLACE = {"x": ("x",), "y": ("y",), "z": ("z",), "storey": ("storey", *STOREY_SYNONYMS)}
_ANGLES = {"angle": ("facing",), "viewangle": ("field of view", "fov")}
_LABELS = {"", "id", "ref", "no", "name", "label", "gate", "point", "index"}


def read_points(path: str | Path) -> Array:
    """(n, 3) metres from the columns x, y and z, with z NaN where it is not given."""
    table = read_places(path)
    return np.column_stack([table["x"], table["y"], table.get("z", table["x"] * np.nan)])


def read_places(path: str | Path) -> Table:
    """x and y in metres and, if the table has them, z and storey."""
    return read_table(path, ("x", "y"), ("z", "storey"), lengths=("x", "y", "z"), synonyms=_PLACE)


def read_angles(path: Path) -> Table:
    """The angle and viewangle of the same rows in degrees, if the table has them."""
    table = read_table(path, ("x", "y"), list(_ANGLES), angles=_ANGLES, synonyms=_ANGLES)
    return {name: table[name] for name in _ANGLES if name in table}


def read_table(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    text: Collection[str] = (),
    lengths: Collection[str] = (),
    angles: Collection[str] = (),
    times: Collection[str] = (),
    patchy: Collection[str] = (),
    synonyms: Mapping[str, Sequence[str]] | None = None,
) -> Table:
    """Read the named columns as float64, or as strings for those in `text`.

    An optional column is left out if it is absent, and has NaN for its empty cells. Columns in
    `lengths` come back in metres, from the unit in their heading if there is one: "x (mm)".
    Those in `angles` come back in degrees, likewise, and `times` in seconds, also from a clock's.
    A required column in `patchy` may have empty cells too.
    A row is left out if it is a total.
    `synonyms` gives other headings for a column, which count where its own is absent.
    """
    path = Path(path)
    headings = {name: (name, *(synonyms or {}).get(name, ())) for name in (*required, *optional)}
    with _text_of(path) as content:
        spellings = [[headings[name] for name in required]]
        separator, header, below, _ = _split(content, spellings)
        places = _places(header, headings)
        numbers = [places[name] for name in required if name not in (*text, *times)]
        names = [places[name] for name in text if name in places]
        header, rows, _ = _body(header, below, numbers, names)
        if not rows:
            raise InputError("there are no rows of values below the header. Add at least one.")
        _check_widths(header, rows, separator)
        cells = {
            name: [(line, row[place] if place < len(row) else "") for line, row in rows]
            for name, place in places.items()
        }
        on_clock = [n for n in cells.keys() & set(times) if any(":" in c for _, c in cells[n])]
        clocks = {name: clock_column(name, cells.pop(name)) for name in on_clock}
        for name in cells.keys() & set(angles):
            cells[name] = [(line, cell.removesuffix("°").rstrip()) for line, cell in cells[name]]
        for name in cells.keys() - set(text):
            cells[name] = [(line, ungrouped(cell)) for line, cell in cells[name]]
        check_decimal_marks([cells[name] for name in cells if name not in text], separator)
        full = set(required) - set(patchy)
        table = {name: column_of(name, cells[name], name in text, name in full) for name in cells}
        for name in table.keys() & set(lengths):
            table[name] *= scale_of(header[places[name]])
        for name in table.keys() & set(angles):
            table[name] *= degrees_in(header[places[name]])
        for name in table.keys() & set(times):
            table[name] *= seconds_in(header[places[name]])
    return table | clocks


def read_measured(path: Path, most: int) -> tuple[Table, list[tuple[str, Array]], list[str]]:
    """x, y, z and storey; each column of numbers under its heading; and notes on the rest.

    A column that is mostly numbers must be all numbers, so that a slip is refused, not skipped.
    """
    with _text_of(path) as content:
        separator, header, below, _ = _split(content, [[["x"], ["y"]]])
        places = _places(header, _PLACE)
        header, rows, totals = _body(header, below, [places["x"], places["y"]])
        if not 0 < len(rows) <= most:
            raise InputError(f"there are {len(rows):,} rows below the header. Give 1 to {most:,}.")
        _check_widths(header, rows, separator)
        cells = [
            [(line, bare(row[place]) if place < len(row) else "") for line, row in rows]
            for place in range(len(header))
        ]
        others = [
            place
            for place, heading in enumerate(header)
            if place not in places.values() and _key(heading) not in _LABELS
        ]
        numeric = [place for place in others if is_numeric(cells[place])]
        check_decimal_marks([cells[n] for n in (*places.values(), *numeric)], separator)
        table = {
            name: column_of(name, cells[place], False, name in ("x", "y"))
            * (1 if name == "storey" else scale_of(header[place]))
            for name, place in places.items()
        }
        measured = [(header[n], column_of(header[n], cells[n], False, False)) for n in numeric]
    notes = [f"Line {line} is a total, so it is not read." for line in totals[:3]]
    if skipped := [header[place] for place in others if place not in numeric]:
        notes.append(f"Not numbers, so not read: {', '.join(skipped)}.")
    return table, measured, notes


def choose_lengths(path: Path, choices: Sequence[Sequence[str]]) -> dict[str, float | None]:
    """The first set of columns that the table has, each with the metres in its stated unit."""
    with _text_of(path) as content:
        _, header, below, chosen = _split(
            content, [[[name] for name in names] for names in choices]
        )
        places = _places(header, {name: [name] for name in choices[chosen]})
        header, _, _ = _body(header, islice(below, 1), places.values())
        return {
            name: scale_of(header[place]) if UNIT.search(header[place]) else None
            for name, place in places.items()
        }


@contextmanager
def open_table(
    path: Path, choices: Sequence[Sequence[Sequence[str]]]
) -> Iterator[tuple[list[str], list[str], list[list[str]], list[int], str]]:
    """For tables of several shapes: headings, their keys, full rows, their lines and separator.

    Each choice lists the spellings of each of its columns. Errors in the block name the file.
    """
    with _text_of(path) as content:
        separator, header, below, _ = _split(content, choices)
        header, rows = _below_units(header, below)
        _check_widths(header, rows, separator)
        full = [(row + [""] * len(header))[: len(header)] for _, row in rows]
        yield header, [*map(_key, header)], full, [line for line, _ in rows], separator


@contextmanager
def _text_of(path: Path) -> Iterator[str]:
    """The file's text. Errors in the block gain the file's name."""
    content = read_text(path)
    try:
        yield content
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from None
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
    return re.sub(r"[\s_#.-]", "", UNIT.sub("", heading).casefold())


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


def _below_units(header: list[str], below: Iterator[Row]) -> tuple[list[str], list[Row]]:
    rows = [row for row in below if row[1] != header]
    if rows and _is_units(units := rows[0][1]):
        header = [*map(_with_unit, header, units + [""] * len(header))]
        rows = [row for row in rows if row[1] != units]
    return header, rows


def _body(
    header: list[str], below: Iterator[Row], numbers: Collection[int], names: Collection[int] = ()
) -> tuple[list[str], list[Row], list[int]]:
    """The header with any row of units joined to it, the rows of values, and the totals' lines.

    `numbers` are the columns that every row fills, and `names` those that are read as text.
    """
    header, rows = _below_units(header, below)
    marked = [
        (line, row, place)
        for line, row in rows
        if not _SUMMARIES.isdisjoint(map(str.casefold, row))
        for place, cell in enumerate(row)
        if cell.casefold() in _SUMMARIES
    ]
    uses = Counter(row[place] for _, row, place in marked)
    totals = set()
    for line, row, place in marked:
        if not all(n < len(row) and is_number(row[n]) for n in numbers):
            is_total = True
        elif row[place].casefold().rstrip(":") in _MEANS:
            is_total = place in names  # elsewhere, "average" may be a rating
        else:  # a zone may be called Total, and a person Sum
            is_total = place not in names or uses[row[place]] == 1 or _key(row[place]) == "subtotal"
        if is_total:
            totals.add(line)
    return header, [row for row in rows if row[0] not in totals], sorted(totals)


def _is_units(row: list[str]) -> bool:
    units = [cell.strip("()[]").lower() for cell in row if cell]
    is_named = any(unit in _SHARES or metres_per(unit) for unit in units)
    return set(units) == {"-"} or (is_named and not any(map(is_number, row)))


def _with_unit(heading: str, cell: str) -> str:
    unit, stated = cell.strip("()[]"), UNIT.search(heading)
    if unit.lower() in NO_VALUE:
        return heading
    if stated and metres_per(stated[1]) != metres_per(unit):
        raise InputError(f'the heading "{heading}" has the unit "{unit}" below it. Keep one unit.')
    return heading if stated else f"{heading} ({unit})"


def _check_widths(header: list[str], rows: list[Row], separator: str) -> None:
    for line, row in rows:
        if any(row[len(header) :]):
            raise InputError(
                f'line {line} ("{separator.join(row)[:60]}") has more cells than the header. '
                "Name every column, and write decimals with a point."
            )
