"""A plan as a CSV table, with one wall segment a row."""

from pathlib import Path

import numpy as np

from sightwalk.core.errors import InputError
from sightwalk.core.formats.linework import check_size
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.tables import choose_lengths, read_table

MOST_MEGABYTES = 30

_ENDS = [("1", "2"), ("0", "1"), ("start", "end"), ("begin", "end"), ("from", "to"), ("a", "b")]
_COLUMNS = [
    [form.format(axis=axis, end=end) for end in ends for axis in "xy"]
    for ends in _ENDS
    for form in ("{axis}{end}", "{end}{axis}", "p{end}{axis}", "{end}point{axis}")
]


def read(path: Path) -> Scene:
    check_size(path, MOST_MEGABYTES)
    units = choose_lengths(path, _COLUMNS)
    if len(set(units.values())) > 1:
        raise InputError(f"{path.name}: the headings give different units. Use one for all four.")
    synonyms = {"layer": ("layer name", "type", "category")}
    table = read_table(path, list(units), ["layer"], text=["layer"], synonyms=synonyms)
    lines = np.column_stack([table[name] for name in units]).reshape(-1, 2, 2)
    layers = table.get("layer", np.full(len(lines), ""))
    has_length = (lines[:, 0] != lines[:, 1]).any(axis=1)
    if not has_length.any():
        raise InputError(f"{path.name}: every segment ends where it starts. Check the columns.")
    rows: dict[str, list[int]] = {}
    for row in np.flatnonzero(has_length).tolist():
        rows.setdefault(str(layers[row]), []).append(row)
    parts = (Part(layer or "Lines", lines=lines[at], layer=layer) for layer, at in rows.items())
    unit = next(iter(units.values()))
    return Scene(path.stem, tuple(parts), unit, is_unit_typed=unit is not None)
