"""Viewpoints and paths from a CSV table or a DXF drawing, stood on a building's floors."""

from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.formats.paths import read_paths, read_viewpoints
from sightwalk.core.formats.tables import read_angles, read_places
from sightwalk.core.isovist import SightSettings


def viewpoints(path: Path, building: Building, storey: int | None = None) -> Array:
    """(n, 3) points. Those with no height or storey of their own are on `storey`."""
    if _is_drawing(path):
        table = as_table(read_viewpoints(path, *_units(building)))
    else:
        table = read_places(path)
    return placed(path, table, building, storey, usual=0)


def paths(path: Path, building: Building, storey: int | None = None) -> list[tuple[str, Array]]:
    """A table's one path or each of a drawing's, with its name."""
    if not _is_drawing(path):
        return [(path.stem, viewpoints(path, building, storey))]
    drawn = read_paths(path, *_units(building))
    return [(name, placed(path, as_table(line), building, storey, usual=0)) for name, line in drawn]


def wedges_of(path: Path, sight: SightSettings) -> Table:
    """Each viewpoint's `facing` and `field_of_view` in degrees, or nothing if the file has neither.

    `sight` fills in what is missing.
    """
    table = {} if _is_drawing(path) else read_angles(path)
    if not table:
        return {}
    blank = np.nan * next(iter(table.values()))
    facing = np.nan_to_num(table.get("angle", blank), nan=sight.facing) % 360
    widths = np.nan_to_num(table.get("viewangle", blank), nan=sight.field_of_view)
    widths[widths == 0] = 360  # as in depthmapX
    for width in widths[(widths < 1) | (widths > 360)]:
        raise InputError(f"{path.name} has a view angle of {width:g}. Give 1 to 360 degrees.")
    return {"facing": facing, "field_of_view": widths}


def as_table(points: Array) -> Table:
    return dict(zip("xyz", points.T, strict=True))


def placed(
    path: Path, table: Table, building: Building, storey: int | None, usual: int | None = None
) -> Array:
    """(n, 3) points from the columns x, y and perhaps z or storey.

    The others are on `storey`, or else on the plan that they are drawn on, or else on `usual`.
    """
    if building.scene.is_drawing:
        table = _on_plans(table, building, storey, _is_drawing(path))
    storey = usual if storey is None else storey
    blank, count = np.full(len(table["x"]), np.nan), len(building.elevations)
    z = table.get("z", blank)
    points = np.column_stack([table["x"], table["y"], z])
    storeys, lacking = table.get("storey", blank), np.isnan(z)
    if storey is None and count > 1 and without_height(table).any():
        raise InputError(
            f"{path.name} does not say on which of the {count} storeys everything is. Give each "
            "a storey or a z, or choose one storey."
        )
    storeys = np.where(np.isnan(storeys), storey or 0, storeys)
    for number in np.unique(storeys[lacking]).tolist():
        if number not in range(count):
            raise InputError(
                f"{path.name}: there is no storey {number:g}. Number them from 0 to {count - 1}."
            )
        rows = lacking & (storeys == number)
        points[rows] = building.stand(points[rows], int(number))
    return points


def _on_plans(table: Table, building: Building, storey: int | None, is_drawn: bool) -> Table:
    """A drawing's floors are level, so a z only chooses one. Its sheet may hold several plans."""
    stack, blank = building.reading.stack, table["x"] * np.nan
    xy, z = np.column_stack([table["x"], table["y"]]), table.get("z", blank)
    storeys = np.where(np.isnan(z), table.get("storey", blank), building.storey_of(z))
    if len(stack.elevations) > 1:
        under = stack.storey_under(xy, building.metres_per_unit)
        beyond = ((xy < building.bounds[0]) | (xy > building.bounds[1])).any(axis=1)
        is_moved = (under >= 0) & stack.shifts[under].any(axis=1) & beyond
        if is_moved.any() or is_drawn:
            unsaid = np.isnan(storeys) & (storey is None)
            on_plan = is_moved | ((under >= 0) & unsaid)
            xy[on_plan] += stack.shifts[under[on_plan]]
            storeys[on_plan] = under[on_plan]
    else:
        storeys = table.get("storey", blank)
    return {"x": xy[:, 0], "y": xy[:, 1], "storey": storeys}


def without_height(table: Table) -> Array:
    blank = table["x"] * np.nan
    return np.isnan(table.get("z", blank)) & np.isnan(table.get("storey", blank))


def _is_drawing(path: Path) -> bool:
    return path.suffix.lower() == ".dxf"


def _units(building: Building) -> tuple[float, float | None]:
    return building.metres_per_unit, building.scene.metres_per_unit
