"""Quick operations on masks of pixels."""

import numpy as np
from scipy import ndimage

from sightwalk.core.arrays import Array


def pieces_of(mask: Array) -> tuple[Array, Array]:
    """Each pixel's piece, from 1; and (n, 2, 2) low and high corners of those, as (row, column)."""
    label, _ = ndimage.label(mask, np.ones((3, 3), bool))
    corners = [(y.start, x.start, y.stop, x.stop) for y, x in ndimage.find_objects(label)]
    return label, np.array(corners, int).reshape(-1, 2, 2)


def chosen(label: Array, which: Array) -> Array:
    """The pixels of the pieces marked in `which`."""
    return np.append(False, which)[label]


def counts_in(label: Array, count: int, mask: Array) -> Array:
    """How many pixels of each piece lie in `mask`."""
    return np.bincount(label[mask], minlength=count + 1)[1:]


def grown(mask: Array, reach: int) -> Array:
    return _spread(_spread(mask, reach + 1, 1), reach + 1, -1)


def stout(mask: Array, width: int) -> Array:
    """The strokes in which a square of that width fits."""
    padded = np.pad(mask, 1)
    return _spread(~_spread(~padded, width, -1), width, 1)[1:-1, 1:-1] & mask


def bridged(mask: Array, width: int) -> Array:
    """With the gaps filled in which no square of that width fits."""
    return ~stout(~np.pad(mask, width), width)[width:-width, width:-width]


def coarse(mask: Array, step: int) -> Array:
    """One pixel for each square of `step`, set if any in it is."""
    return _spread(mask, step, -1)[::step, ::step]


def at(mask: Array, points: Array) -> Array:
    """The mask at (..., 2) points as (x, y), and False beyond its edge."""
    x, y = points[..., 0], points[..., 1]
    within = (x >= 0) & (y >= 0) & (x < mask.shape[1]) & (y < mask.shape[0])
    return within & mask[y.astype(int) * within, x.astype(int) * within]


def _spread(mask: Array, width: int, way: int) -> Array:
    """Each pixel as a square to one side. Doubling makes a wide one as quick as a narrow one."""
    mask, done = mask.copy(), 1
    while done < width:
        step = min(done, width - done)
        to, source = slice(step, None), slice(None, -step)
        if way < 0:
            to, source = source, to
        mask[to] |= mask[source]
        mask[:, to] |= mask[:, source]
        done += step
    return mask
