"""Results as files. The extension picks the format, and a failed export leaves no file behind."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sightwalk.core.arrays import Array, Table, settings_in
from sightwalk.core.errors import InputError
from sightwalk.core.export.csv_table import write_csv
from sightwalk.core.export.provenance import recording, write_with_record
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.showing import showing
from sightwalk.core.files import check_writable
from sightwalk.core.layers import AFTER, ERROR

if TYPE_CHECKING:
    from sightwalk.core.building import Building, CellMap
    from sightwalk.core.export.marks import MapMark
    from sightwalk.core.isovist import SightSettings
    from sightwalk.core.maze import Experiment
    from sightwalk.core.maze.fitting import Fit
    from sightwalk.core.maze.lab import KeptCurve
    from sightwalk.core.maze.people import People
    from sightwalk.core.memory import MemorySettings
    from sightwalk.core.study.looks import MapStyle
    from sightwalk.core.study.state import Study

__all__ = [
    "CURVE_EXTENSIONS",
    "FIGURE_EXTENSIONS",
    "MAP_EXTENSIONS",
    "POINT_EXTENSIONS",
    "TABLE_EXTENSIONS",
    "WALK_EXTENSIONS",
    "FigureSettings",
    "check_output",
    "export_curves",
    "export_fits",
    "export_map",
    "export_sheet",
    "export_table",
    "export_walk",
    "is_figure",
    "is_table",
    "map_table",
    "points_table",
    "recording",
    "write_csv",
]

FIGURE_EXTENSIONS = (".png", ".svg", ".pdf")
TABLE_EXTENSIONS = (".csv", ".npz")
CURVE_EXTENSIONS = (*FIGURE_EXTENSIONS, *TABLE_EXTENSIONS)
SHAPE_EXTENSIONS = (".npz", ".geojson", ".dxf")
DATA_EXTENSIONS = (*SHAPE_EXTENSIONS, ".glb", ".dae")
POINT_EXTENSIONS = (".csv", *SHAPE_EXTENSIONS)
WALK_EXTENSIONS = (*FIGURE_EXTENSIONS, *POINT_EXTENSIONS)
MAP_EXTENSIONS = (*FIGURE_EXTENSIONS, ".csv", *DATA_EXTENSIONS)


def check_output(path: str | Path, extensions: Sequence[str]) -> None:
    """Refuse a file that could not be written, before any work is spent on it."""
    path = Path(path)
    if path.suffix.lower() not in extensions:
        kinds = " or ".join(filter(None, (", ".join(extensions[:-1]), extensions[-1])))
        raise InputError(f"Cannot write {path}: end the name with {kinds}.")
    check_writable(path)


def export_table(
    path: str | Path,
    table: Table,
    building: "Building | None" = None,
    sight: "SightSettings | None" = None,
) -> None:
    """With a `building`, the table is of points in it, which can be geometry too.

    A DXF file draws their isovists, as far and as wide as `sight` allows.
    """
    check_output(path, POINT_EXTENSIONS if building else TABLE_EXTENSIONS)
    with recording(groups=settings_in(table)):
        if _suffix(path) != ".csv":
            from sightwalk.core.export.geometry import write_points

            write_points(path, building, table, sight)
            return
        write_csv(table, text := io.StringIO())
        with write_with_record(path, building) as stream:
            stream.write(text.getvalue().encode())


def map_table(cell_map: "CellMap", storey: int | None = None) -> Table:
    """In a table, surprise has the same column names whichever map it is from."""
    return {name.removeprefix(AFTER): each for name, each in cell_map.table(storey).items()}


def points_table(cell_map: "CellMap", storey: int | None = None) -> Table:
    """The columns of a table of points, then the storey, then any standard errors."""
    table = cell_map.table(storey)
    for name in ("storey", *(name for name in table if name.endswith(ERROR))):
        table[name] = table.pop(name)
    return table


def export_map(
    path: str | Path,
    building: "Building",
    cell_map: "CellMap",
    layer: str = "surprise",
    storey: int | None = None,
    style: "MapStyle | None" = None,
    marks: "Sequence[MapMark]" = (),
    page: FigureSettings = USUAL_PAGE,
    study: "Study | None" = None,
    table: Table | None = None,
) -> None:
    """A figure or a mesh of one layer, or the data of all; of one storey, or of all for None.

    A DXF file also takes the walks and the pinned isovists of a `study`. A CSV file has the
    map's columns, or else `table`.
    """
    from sightwalk.core.study.looks import MapStyle

    check_output(path, MAP_EXTENSIONS)
    if storey is not None and not 0 <= storey < len(building.storeys):
        raise InputError(f"There is no storey {storey}. Choose 0 to {len(building.storeys) - 1}.")
    if not is_table(path) and layer not in cell_map.layers:
        raise InputError(f"The map has no {layer}. Choose from: {', '.join(cell_map.layers)}.")
    style = page.colouring(style, layer) if is_figure(path) else style or MapStyle()
    facts = {"layer": layer, "storey": storey, "spacing": cell_map.grid.spacing}
    with recording(groups=[*cell_map.settings, style], options=facts), showing(study):
        if _suffix(path) == ".csv":
            export_table(path, table or map_table(cell_map, storey), building)
        elif not is_figure(path):
            drawn = _drawn(building, study) if study and _suffix(path) == ".dxf" else ()
            from sightwalk.core.export.geometry import write_map

            write_map(path, building, cell_map, layer, storey, style, *drawn)
        elif page.overlay:
            from sightwalk.core.export.overlay import Overlay

            overlay = Overlay.of(building, storey, page)
            with recording(options={"range": style.span(layer, cell_map.colour_range(layer))}):
                overlay.save(path, overlay.figure(cell_map, layer, style))
        else:
            from sightwalk.core.export.map_figure import map_figure

            map_figure(building, cell_map, layer, storey, style, marks, page).save(path)


def _drawn(building: "Building", study: "Study") -> tuple[Any, ...]:
    from sightwalk.core.isovist import SightSettings
    from sightwalk.core.study.looks import Pins
    from sightwalk.core.surprise.polylines import walk_polyline

    walks = [walk_polyline(building, walk) for walk in study.walks if walk.waypoints]
    return walks, study.get(Pins).places, study.get(SightSettings)


def export_walk(
    path: str | Path,
    building: "Building",
    table: Table,
    style: "MapStyle | None" = None,
    page: FigureSettings = USUAL_PAGE,
    layer: str = "surprise",
) -> None:
    """`layer` is the column that colours a figure's path."""
    check_output(path, WALK_EXTENSIONS)
    with recording(groups=settings_in(table)):
        if _suffix(path) == ".csv":
            export_table(path, table, building)
        elif is_figure(path):
            from sightwalk.core.export.walk_figure import walk_figure

            walk_figure(building, table, page.colouring(style, layer), page, layer).save(path)
        else:
            from sightwalk.core.export.geometry import write_walk

            write_walk(path, building, table, style)


def export_sheet(
    path: str | Path,
    building: "Building",
    points: Array,
    memory: "MemorySettings",
    style: "MapStyle | None" = None,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """The paper's results for a walk's (n, 3) steps, with and without forgetting, on one page."""
    check_output(path, FIGURE_EXTENSIONS)
    from sightwalk.core.export.results_sheet import ResultsSheet
    from sightwalk.core.surprise.walk_results import walk_results

    with recording(groups=[*settings_in(points), memory]):
        ResultsSheet(building, walk_results(building, points, memory), style, page).save(path)


def export_curves(
    path: str | Path,
    experiment: "Experiment",
    people: "People | None" = None,
    fits: "Mapping[str, Fit] | None" = None,
    by: str = "all",
    kept: "Sequence[KeptCurve] | None" = None,
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """The agent's curve, with people's grouped `by`, the fits and the `kept` curves.

    Without `kept`, a table holds only the agent's curve.
    """
    from sightwalk.core.maze.charts import curves_table

    with recording(groups=experiment.settings):
        if not is_table(path):
            shown = {"people": people, "fits": fits or {}, "by": by, "kept": kept or ()}
            _save_curves(path, page, experiment=experiment, **shown)
        elif kept is None:
            export_table(path, experiment.curve())
        else:
            groups = people.groups(by) if people else {}
            export_table(path, curves_table(experiment, groups, fits or {}, kept))


def export_fits(
    path: str | Path,
    people: "People | None",
    fits: "Mapping[str, Fit]",
    page: FigureSettings = USUAL_PAGE,
) -> None:
    """The fitted parameters as a table, or a figure of each fit against its data."""
    from sightwalk.core.maze.fitting import fits_table

    first = next(iter(fits.values()))
    found = *first.intervals, *("features",) * bool(first.rivals)
    rest = {name: each for name, each in vars(first.agent).items() if name not in found}
    with recording(options={"unfitted": rest}, seed=first.seed):
        if is_table(path):
            export_table(path, fits_table(fits))
        else:
            _save_curves(path, page, experiment=None, people=people, fits=fits)


def _save_curves(path: str | Path, page: FigureSettings, **parts: Any) -> None:
    check_output(path, CURVE_EXTENSIONS)
    from sightwalk.core.export.curve_figure import curve_figure
    from sightwalk.core.export.saving import save_figure

    save_figure(curve_figure(own_title=page.title, **parts), path, page)


def is_table(path: str | Path) -> bool:
    return _suffix(path) in TABLE_EXTENSIONS


def is_figure(path: str | Path) -> bool:
    return _suffix(path) in FIGURE_EXTENSIONS


def _suffix(path: str | Path) -> str:
    return Path(path).suffix.lower()
