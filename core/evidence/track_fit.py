"""Whether a table of tracks fits a building: its floor, its walls, its pace and its headings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.interpretation.units import unit_name
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.observed import standing_places
from sightwalk.core.study.places import placed, without_height
from sightwalk.core.tracks import Track
from sightwalk.core.tracks.looks import STRETCH

_UNITS = {"mm": 0.001, "cm": 0.01, "in": 0.0254, "ft": 0.3048}
_TALLEST = 2.1  # m
_CHECK = "Check the plan, its scale and origin, and the unit of x and y."


def on_floor(
    path: Path, table: Table, building: Building, storey: int | None, notes: list[str]
) -> Array:
    """(n, 3) underfoot, and NaN for a row with no place, in a wall or off the mapped floor."""
    has_place = np.isfinite(table["x"] + table["y"])
    if not has_place.any():
        raise InputError(f"{path.name}: no row has both x and y. Fill them in.")
    given = {name: table[name][has_place] for name in table.keys() & {"x", "y", "z", "storey"}}
    found = _stood(path, given, building, storey)
    if (off := np.isnan(found[:, 0])).mean() > 0.5:
        raise InputError(_misfit(path, given, building, storey, off.mean()))
    if lacking := (~has_place).sum():
        notes.append(f"rows with no x or y are left out ({lacking:,}).")
    if off.any():
        notes.append(
            f"points in a wall or off the floor are left out ({off.sum():,} of {len(off):,})."
            + f" The tracks may not fit this building. {_CHECK}" * bool(off.mean() > 0.1)
        )
    if len(building.elevations) > 1 and storey is not None and without_height(given).any():
        notes.append(f"rows with no storey or z are taken to be on storey {storey}.")
    points = np.full((len(has_place), 3), np.nan)
    points[has_place] = found
    return points


def _stood(path: Path, table: Table, building: Building, storey: int | None) -> Array:
    if np.isfinite(z := table.get("z", np.array([np.nan]))).any():  # it may be a headset's
        floors, known = building.elevations, z[np.isfinite(z)]
        below = np.maximum(np.searchsorted(floors, known + MAX_RISER) - 1, 0)
        lift = np.median(known - floors[below])
        table = table | {"z": z - lift * (1.0 < lift <= _TALLEST)}
    points = placed(path, table, building, storey)
    places, found = standing_places(building, points)
    return np.where(found[:, None], np.column_stack([points[:, :2], places[:, 2]]), np.nan)


def _misfit(path: Path, table: Table, building: Building, storey: int | None, off: float) -> str:
    """Says where the points are and, if some slip explains it, which."""
    some = {name: values[:: len(values) // 2000 + 1] for name, values in table.items()}
    slips = {
        f'as {unit}: write "x ({unit})" and "y ({unit})" in the header': some
        | {axis: some[axis] * metres for axis in "xyz" if axis in some}
        for unit, metres in _UNITS.items()
    }
    slips["with y negated"] = some | {"y": -some["y"]}
    for other in "xz":
        if np.isfinite(some.get(other, np.nan)).all():
            slips[f"with y and {other} swapped"] = some | {"y": some[other], other: some["y"]}

    def extent(slip: Table) -> float:
        """Any track fits once it is shrunk to a dot, so the widest that fits is the likeliest."""
        stood = _stood(path, slip, building, storey)[:, :2]
        stood = stood[np.isfinite(stood[:, 0])]
        return float(np.ptp(stood, axis=0).sum()) if len(stood) > 0.9 * len(slip["x"]) else 0.0

    extents = {words: extent(slip) for words, slip in slips.items()}
    best = max(extents, key=extents.__getitem__)
    advice = f"They would fit {best}." if extents[best] > 1 else _CHECK
    if (stated := building.scene.metres_per_unit) not in (None, building.metres_per_unit):
        advice += (
            f" The plan is not read in the {unit_name(stated)} that it states: check its scale."
        )
    (left, bottom), (right, top), x, y = *building.focus, table["x"], table["y"]
    return (
        f"{path.name} does not fit this building: {off:.0%} of its points are off the floor. They "
        f"span x {x.min():,.1f} to {x.max():,.1f} m and y {y.min():,.1f} to {y.max():,.1f} m, and "
        f"the floor x {left:,.1f} to {right:,.1f} m and y {bottom:,.1f} to {top:,.1f} m. " + advice
    )


def through_walls(building: Building, points: Array) -> Array:
    """Which steps between (n, 3) points cross a wall. A plan cuts stairs, so none there counts."""
    storeys = building.storey_of(points[:, 2])
    level = np.where(np.abs(points[:, 2] - building.elevations[storeys]) < 0.1, storeys, -1)
    level, through = (
        np.where(level[1:] == level[:-1], level[1:], -1),
        np.zeros(len(level) - 1, bool),
    )
    for storey in np.unique(level[level >= 0]).tolist():
        rows, plan = np.flatnonzero(level == storey), building.plan(storey)
        steps = shapely.linestrings(np.stack([points[rows, :2], points[rows + 1, :2]], axis=1))
        walls = shapely.linestrings(np.concatenate([plan.lines, plan.glass]))
        through[rows[shapely.STRtree(steps).query(walls, "crosses")[1]]] = True
    return through


def usual_speed(seconds: Array, metres: Array) -> float:
    """In m/s, the median over the distance, which standing does not lower."""
    weights = np.minimum(metres, STRETCH)  # nor a leap raise
    return float(np.quantile(metres / seconds, 0.5, weights=weights, method="inverted_cdf"))


def check(path: Path, tracks: Sequence[Track], crossings: int, notes: list[str]) -> None:
    """Refuse what cannot be people walking in this building, and note what is doubtful."""
    seconds = np.concatenate([np.diff(track.times) for track in tracks])
    metres = np.concatenate([np.diff(track.walked) for track in tracks])
    gaps = sum(int(track.gaps.sum()) for track in tracks)
    if crossings > 2 and (apart := metres.sum() / crossings) < 50:
        notes.append(
            f"the tracks cross a wall every {apart:.0f} m, so they may not fit this building. "
            + _CHECK
        )
    if gaps:
        notes.append(
            f"steps that leap or cross a wall are gaps, in which nothing is measured ({gaps:,})."
        )
    speed = usual_speed(seconds, metres)
    pace = f"people move at about {speed:.2g} m/s"
    if not 0.1 <= speed <= 30:
        raise InputError(
            f'{path.name}: {pace}. Give t in seconds, or name its unit in the header: "t (ms)".'
        )
    if not 0.4 <= speed <= 3:
        notes.append(f"{pace}, which is no walking pace. Check the units of t, x and y.")


def as_degrees(headings: Array, points: Array, visits: Sequence[Array], notes: list[str]) -> Array:
    """Degrees anticlockwise from +x. People mostly face the way they go, which shows how it is."""
    if not np.isfinite(headings).any():
        return headings
    here, there = (np.concatenate([rows[part] for rows in visits]) for part in np.s_[:-1, 1:])
    moves = (points[there, :2] - points[here, :2]) @ (1, 1j) * np.isfinite(headings[here])
    if not (total := np.abs(moves).sum()) or abs(moves.sum()) > 0.9 * total:
        return headings  # one straight line cannot tell
    units = {"degrees": headings}
    if np.nanmax(np.abs(headings)) <= 2 * np.pi + 0.01:
        units["radians"] = np.degrees(headings)
    readings = {
        f"{unit} {sense}": angles
        for unit, values in units.items()
        for sense, angles in {
            "anticlockwise from +x": values,
            "clockwise from +y": 90 - values,
            "clockwise from +x": -values,
            "anticlockwise from +y": 90 + values,
        }.items()
    }
    facing = {
        name: np.nansum((moves * np.exp(-1j * np.radians(angles[here]))).real) / total
        for name, angles in readings.items()
    }
    stated, best = next(iter(facing)), max(facing, key=facing.__getitem__)
    if facing[best] > max(0.6, facing[stated] + 0.3):
        notes.append(f"heading is read as {best}, since people then face the way that they go.")
        return readings[best]
    if facing[stated] < 0.3:
        notes.append(f"people seldom face the way that they go. Check that heading is {stated}.")
    return headings
