"""Tables as CSV text."""

from typing import Any, TextIO

import numpy as np

from sightwalk.core.arrays import Array, Table

_COORDINATES = {"x", "y", "z"}
_ROWS_AT_ONCE = 20_000


def write_csv(table: Table, stream: TextIO) -> None:
    """Coordinates keep 0.1 µm, other numbers nine digits, and NaN becomes an empty cell."""
    stream.write(",".join(map(_text_cell, table)) + "\n")
    for start in range(0, max(map(len, table.values()), default=0), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        columns = [_cells(name, np.asarray(column[rows])) for name, column in table.items()]
        line = ",".join(form for form, _ in columns) + "\n"
        stream.write("".join(line % row for row in zip(*(c for _, c in columns), strict=True)))


def _cells(name: str, column: Array) -> tuple[str, list[Any]]:
    """A % format, and the values to give it."""
    if column.dtype.kind in "iub":
        return "%d", column.tolist()
    if column.dtype.kind != "f":
        return "%s", [_text_cell(str(value)) for value in column]
    form = "%.7g" if column.dtype == np.float32 else "%.9g"
    if name in _COORDINATES:
        form, column = "%.15g", column.astype(np.float64).round(7)
    values = (column + 0.0).tolist()  # adding zero turns -0 into 0
    if np.isnan(column).any():
        return "%s", [form % value if value == value else "" for value in values]
    return form, values


def _text_cell(text: str) -> str:
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = "'" + text  # or a spreadsheet would run it as a formula
    if any(mark in text for mark in ',;"\t\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
