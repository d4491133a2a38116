"""Outlines of rooms from a CSV table of corners, or from the closed polylines of a DXF drawing."""

from itertools import groupby
from pathlib import Path

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.rooms import RoomChange, RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.formats.paths import read_outlines
from sightwalk.core.formats.tables import STOREY_SYNONYMS, read_table
from sightwalk.core.study.places import as_table, placed

MAX_ZONES = 1000


def read_zones(path: str | Path, building: Building, storey: int | None = None) -> RoomChanges:
    """An outline whose file gives no storey or height is on `storey`."""
    path = Path(path)
    read = _drawn if path.suffix.lower() == ".dxf" else _listed
    outlines = read(path, building, storey)
    if not 0 < len(outlines) <= MAX_ZONES:
        raise InputError(
            f"{path.name} has {len(outlines):,} closed outlines. Give it 1 to {MAX_ZONES:,}."
        )
    return RoomChanges().adding(*(zone_of(name, corners) for name, corners in outlines))


def zone_of(name: str, corners: Array) -> RoomChange:
    """From (n, 3) corners in order."""
    if len(corners) < 3 or not shapely.Polygon(corners[:, :2]).is_valid:
        raise InputError(
            f'The outline of "{name}" crosses itself or has no area. Give three or more corners, '
            "in order around it."
        )
    return RoomChange(
        name, tuple(map(tuple, corners[:, :2].tolist())), float(np.median(corners[:, 2]))
    )


def _listed(path: Path, building: Building, storey: int | None) -> list[tuple[str, Array]]:
    table = read_table(
        path,
        ("zone", "x", "y"),
        ("z", "storey"),
        text=("zone",),
        lengths=("x", "y", "z"),
        synonyms={"zone": ("name", "room"), "storey": STOREY_SYNONYMS},
    )
    corners = placed(path, table, building, storey)
    keys = list(zip(table["zone"].tolist(), building.storey_of(corners[:, 2]), strict=True))
    runs = groupby(range(len(keys)), keys.__getitem__)
    return [(name, corners[list(rows)]) for (name, _), rows in runs]


def _drawn(path: Path, building: Building, storey: int | None) -> list[tuple[str, Array]]:
    closed = read_outlines(path, building.metres_per_unit, building.scene.metres_per_unit)
    outlines = []
    for layer, corners in closed[: MAX_ZONES + 1]:
        table = as_table(corners)
        outlines.append(("Zone" if layer == "0" else layer, placed(path, table, building, storey)))
    return outlines
