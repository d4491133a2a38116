"""A table of points whose other columns are not known beforehand."""

from pathlib import Path

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.formats import tables

STOREY_SYNONYMS = "story", "floor", "level"
_PLACE = {"x": ("x",), "y": ("y",), "z": ("z",), "storey": ("storey", *STOREY_SYNONYMS)}
_TOTALS = {"total", "totals", "total:", "subtotal", "grandtotal", "sum"}
_LABELS = {"", "id", "ref", "no", "name", "label", "gate", "point", "index"}


def read_measured(path: Path, most: int) -> tuple[Table, list[tuple[str, Array]], list[str]]:
    """x, y, z and storey; each column of numbers under its heading; and notes on the rest.

    A column that is mostly numbers must be all numbers, so that a slip is refused, not skipped.
    """
    with tables._text_of(path) as content:
        separator, header, below, _ = tables._split(content, [[["x"], ["y"]]])
        rows = [row for row in below if row[1] != header]
        totals = {line for line, row in rows if not _TOTALS.isdisjoint(map(tables._key, row))}
        rows = [row for row in rows if row[0] not in totals]
        if not 0 < len(rows) <= most:
            raise InputError(f"there are {len(rows):,} rows below the header. Give 1 to {most:,}.")
        tables._check_widths(header, rows, separator)
        places = tables._places(header, _PLACE)
        cells = [
            [(line, _bare(row[place]) if place < len(row) else "") for line, row in rows]
            for place in range(len(header))
        ]
        others = [
            place
            for place, heading in enumerate(header)
            if place not in places.values() and tables._key(heading) not in _LABELS
        ]
        numeric = [place for place in others if _is_numeric(cells[place])]
        tables._check_decimal_marks([cells[n] for n in (*places.values(), *numeric)], separator)
        table = {
            name: tables._column(name, cells[place], False, name in ("x", "y"))
            * (1 if name == "storey" else tables._scale(header[place]))
            for name, place in places.items()
        }
        measured = [(header[n], tables._column(header[n], cells[n], False, False)) for n in numeric]
    notes = [f"Line {line} is a total, so it is not read." for line in sorted(totals)[:3]]
    if skipped := [header[place] for place in others if place not in numeric]:
        notes.append(f"Not numbers, so not read: {', '.join(skipped)}.")
    return table, measured, notes


def _bare(cell: str) -> str:
    return tables._ungrouped(cell.removesuffix("%").rstrip())


def _is_numeric(cells: list[tuple[int, str]]) -> bool:
    filled = [cell for _, cell in cells if cell.lower() not in tables._NO_VALUE]
    numbers = sum(bool(tables._NUMBER.fullmatch(cell)) for cell in filled)
    return numbers > 0 and 2 * numbers >= len(filled)
