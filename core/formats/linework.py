"""Polylines packed in one array, with a row of NaN after each, so that they move in one step."""

import math
from pathlib import Path

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError

MOST_POINTS = 6_000_000
ARC_STEP = math.tau / 96
"""Curves turn by at most this from one segment to the next, whatever the drawing's unit."""


def check_size(path: Path, megabytes: int) -> None:
    if path.is_file() and (size := path.stat().st_size / 1e6) > megabytes:
        raise InputError(
            f"{path.name} has {size:.0f} MB, and the limit for this format is {megabytes} MB. "
            "Export only the floor and the layers that you need."
        )


def check_points(count: int) -> None:
    if count > MOST_POINTS:
        raise InputError(
            f"with its repeated pieces it has over {MOST_POINTS:,} points, which is the limit. "
            "Export only the floor and the layers that you need."
        )


def segments_of(packed: Array) -> Array:
    """(n, 2, 2) segments in plan, in order, without those of no length."""
    pairs = np.stack([packed[:-1, :2], packed[1:, :2]], axis=1)
    return pairs[np.isfinite(pairs).all(axis=(1, 2)) & (pairs[:, 0] != pairs[:, 1]).any(axis=1)]


def polylines_of(packed: Array) -> list[Array]:
    gaps = np.flatnonzero(np.isnan(packed[:, 0]))
    return [packed[a:b] for a, b in zip(np.r_[0, gaps + 1], gaps, strict=False) if b > a]


def packed_lines(geometries: Array | shapely.Geometry, width: int = 2) -> Array:
    """The lines in shapely geometries, with z = 0 if `width` is 3."""
    lines = shapely.get_parts(geometries)
    lines = lines[shapely.length(lines) > 0]
    points, owner = shapely.get_coordinates(lines, return_index=True)
    packed = np.full((len(points) + len(lines), width), np.nan)
    packed[np.arange(len(points)) + owner] = np.pad(points, ((0, 0), (0, width - 2)))
    return packed


def clipped(packed: Array, window: shapely.Geometry) -> Array:
    """What lies inside the window, in plan."""
    if window.covers(shapely.box(*np.nanmin(packed[:, :2], 0), *np.nanmax(packed[:, :2], 0))):
        return packed
    lines = shapely.linestrings(segments_of(packed))
    shapely.prepare(window)
    crossing = ~shapely.covers(window, lines)
    lines[crossing] = shapely.intersection(lines[crossing], window)
    return packed_lines(lines, packed.shape[1])
