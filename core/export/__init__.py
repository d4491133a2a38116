"""Results as files. The extension picks the format, and a failed export leaves no file behind."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.export.csv_table import write_csv
from sightwalk.core.files import atomic_write, check_writable
from sightwalk.core.layers import AFTER

if TYPE_CHECKING:
    from sightwalk.core.building import Building, CellMap
    from sightwalk.core.export.marks import MapMark
    from sightwalk.core.maze import Experiment
    from sightwalk.core.maze.fitting import Fit
    from sightwalk.core.maze.people import People
    from sightwalk.core.memory import MemorySettings
    from sightwalk.core.study.looks import MapStyle

__all__ = [
    "CURVE_EXTENSIONS",
    "MAP_EXTENSIONS",
    "SHEET_EXTENSIONS",
    "TABLE_EXTENSIONS",
    "WALK_EXTENSIONS",
    "check_output",
    "export_curves",
    "export_fits",
    "export_map",
    "export_sheet",
    "export_table",
    "export_walk",
    "is_table",
    "map_table",
    "write_csv",
]

TABLE_EXTENSIONS = (".csv",)
MAP_EXTENSIONS = (".png", ".csv")
CURVE_EXTENSIONS = (".png", ".svg", ".pdf", ".csv")
SHEET_EXTENSIONS = (".png", ".svg", ".pdf")
WALK_EXTENSIONS = (".png", ".csv")


def check_output(path: str | Path, extensions: Sequence[str]) -> None:
    """Refuse a file that could not be written, before any work is spent on it."""
    path = Path(path)
    if path.suffix.lower() not in extensions:
        raise InputError(f"Cannot write {path}: end the name with {' or '.join(extensions)}.")
    check_writable(path)


def export_table(path: str | Path, table: Table) -> None:
    check_output(path, TABLE_EXTENSIONS)
    text = io.StringIO()
    write_csv(table, text)
    with atomic_write(path) as stream:
        stream.write(text.getvalue().encode())


def map_table(cell_map: "CellMap", storey: int | None = None) -> Table:
    """In a table, surprise has the same column names whichever map it is from."""
    return {name.removeprefix(AFTER): each for name, each in cell_map.table(storey).items()}


def export_map(
    path: str | Path,
    building: "Building",
    cell_map: "CellMap",
    layer: str = "surprise",
    storey: int | None = None,
    style: "MapStyle | None" = None,
    marks: "Sequence[MapMark]" = (),
) -> None:
    """A figure of one layer, or a table of all layers; of one storey, or of all for None."""
    check_output(path, MAP_EXTENSIONS)
    if storey is not None and not 0 <= storey < len(building.storeys):
        raise InputError(f"There is no storey {storey}. Choose 0 to {len(building.storeys) - 1}.")
    if is_table(path):
        export_table(path, map_table(cell_map, storey))
        return
    if layer not in cell_map.layers:
        raise InputError(f"The map has no {layer}. Choose from: {', '.join(cell_map.layers)}.")
    from sightwalk.core.export.map_figure import map_figure

    map_figure(building, cell_map, layer, storey, style, marks).save(path)


def export_walk(
    path: str | Path, building: "Building", table: Table, style: "MapStyle | None" = None
) -> None:
    check_output(path, WALK_EXTENSIONS)
    if is_table(path):
        export_table(path, table)
        return
    from sightwalk.core.export.walk_figure import walk_figure

    walk_figure(building, table, style).save(path)


def export_sheet(
    path: str | Path,
    building: "Building",
    points: Array,
    memory: "MemorySettings",
    style: "MapStyle | None" = None,
) -> None:
    """The paper's results for a walk's (n, 3) steps, with and without forgetting, on one page."""
    check_output(path, SHEET_EXTENSIONS)
    from sightwalk.core.export.results_sheet import ResultsSheet
    from sightwalk.core.surprise.results import walk_results

    ResultsSheet(building, walk_results(building, points, memory), style).save(path)


def export_curves(
    path: str | Path,
    experiment: "Experiment",
    people: "People | None" = None,
    fits: "Mapping[str, Fit] | None" = None,
) -> None:
    """The agent's mean curve as a table, or a figure that also shows the people and the fits."""
    if is_table(path):
        export_table(path, experiment.curve())
    else:
        _save_curves(path, experiment, people, fits or {})


def export_fits(path: str | Path, people: "People", fits: "Mapping[str, Fit]") -> None:
    """The fitted parameters as a table, or a figure of each fit against its data."""
    from sightwalk.core.maze.fitting import fits_table

    if is_table(path):
        export_table(path, fits_table(fits))
    else:
        _save_curves(path, None, people, fits)


def _save_curves(
    path: str | Path,
    experiment: "Experiment | None",
    people: "People | None",
    fits: "Mapping[str, Fit]",
) -> None:
    check_output(path, CURVE_EXTENSIONS)
    from sightwalk.core.export.curve_figure import curve_figure

    figure = curve_figure(experiment, people, fits)
    with atomic_write(path) as stream:
        figure.savefig(stream, format=Path(path).suffix[1:].lower())


def is_table(path: str | Path) -> bool:
    return Path(path).suffix.lower() in TABLE_EXTENSIONS
