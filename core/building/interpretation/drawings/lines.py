"""Questions about (n, 2, 2) lines that several rules ask."""

import numpy as np
import scipy
import shapely

from sightwalk.core.arrays import Array

PARALLEL = 0.02
"""The sine of the widest angle between lines that count as parallel."""
_PROBES = 120


def lengths_of(lines: Array) -> Array:
    return np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1)


def directions_of(lines: Array) -> Array:
    return (lines[:, 1] - lines[:, 0]) / np.maximum(lengths_of(lines), 1e-300)[:, None]


def cross(a: Array, b: Array) -> Array:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def seen_from(lines: Array, origin: Array, axis: Array) -> tuple[Array, Array]:
    """How far along and to the left of an axis the lines' ends lie, in lengths of that axis."""
    ends, axis = lines - origin[..., None, :], axis[..., None, :]
    square = (axis**2).sum(axis=-1)
    return (ends * axis).sum(axis=-1) / square, cross(axis, ends) / square


def near_pairs(these: Array, those: Array, reach: float | Array) -> tuple[Array, Array]:
    """Indices of the pairs within reach of each other. Each side is lines or points."""
    first, second = (
        shapely.linestrings(side) if side.ndim == 3 else shapely.points(side)
        for side in (these, those)
    )
    this, that = shapely.STRtree(second).query(first, "dwithin", reach)
    return this, that


def groups_of(count: int, first: Array, second: Array) -> Array:
    """A label for each of `count` things, the same for those that pairs join."""
    links = scipy.sparse.coo_array((np.ones(len(first), bool), (first, second)), (count, count))
    return scipy.sparse.csgraph.connected_components(links, directed=False)[1]


def strokes_of(lines: Array) -> Array:
    """A label for each run of lines that were drawn one on from another."""
    joined = np.linalg.norm(lines[1:, 0] - lines[:-1, 1], axis=1) < 1e-6
    return np.concatenate([[0], np.cumsum(~joined)])


def boxes_of(lines: Array, group: Array) -> tuple[Array, Array]:
    """The low and the high corner of each group."""
    low = np.full((group.max(initial=-1) + 1, 2), np.inf)
    high = -low
    np.minimum.at(low, group, lines.min(axis=1))
    np.maximum.at(high, group, lines.max(axis=1))
    return low, high


def marked(count: int, *indices: Array) -> Array:
    mask = np.zeros(count, bool)
    for own in indices:
        mask[own] = True
    return mask


def gaps_beside(lines: Array, size: float) -> Array:
    """Distances from places spread along the lines to the next parallel line on either side."""
    length, heading = lengths_of(lines), directions_of(lines)
    ends = np.cumsum(length)
    # Even steps could fall on the same place in every room.
    stops = (np.arange(_PROBES) + (np.arange(_PROBES) * 0.618 + 0.3) % 1) / _PROBES * ends[-1]
    gaps = []
    for stop, line in zip(stops, np.searchsorted(ends, stops), strict=True):
        place = lines[line, 1] - heading[line] * (ends[line] - stop)
        others = lines[np.abs(cross(heading, heading[line])) < PARALLEL] - place
        facing = (others[:, 0] @ heading[line]) * (others[:, 1] @ heading[line]) < 0
        aside = cross(heading[line], others[facing, 0])
        gaps += [side[side > 1e-4 * size].min(initial=np.inf) for side in (aside, -aside)]
    return np.array(gaps)[np.isfinite(gaps)]
