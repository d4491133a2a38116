"""The shift that lays one plan on another, found where their lines coincide."""

from typing import NamedTuple

import numpy as np
import scipy

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.sheets.views import points_along

_PIXELS = 200
_MOST_CORNERS = 3000


class Overlap(NamedTuple):
    shift: Array
    share: float
    """How much of the plan with fewer lines lies on the other's, beyond what chance gives."""


def overlap_of(moving: Array, fixed: Array) -> Overlap:
    """For two plans of (n, 2, 2) lines in metres."""
    boxes = box_of(moving), box_of(fixed)
    pixel = max(float(np.ptp(boxes, axis=1).max()) / _PIXELS, 0.05)
    own, other = (
        _inked(lines - box[0], pixel) for lines, box in zip((moving, fixed), boxes, strict=True)
    )
    soft = scipy.ndimage.gaussian_filter(other, 0.7)
    shape = [scipy.fft.next_fast_len(int(n), True) for n in np.add(own.shape, other.shape)]
    spectrum = scipy.fft.rfft2(soft, shape) * scipy.fft.rfft2(own, shape).conj()
    peak = np.array(np.unravel_index(scipy.fft.irfft2(spectrum, shape).argmax(), shape))
    step = np.where(peak < other.shape, peak, peak - shape)
    shift = _exact(moving, fixed, boxes[1][0] - boxes[0][0] + step * pixel, 2 * pixel)
    if own.sum() > other.sum():
        own, other, step = other, own, -step
    near = scipy.ndimage.binary_dilation(other)
    at = np.argwhere(own) + step
    at = at[((at >= 0) & (at < near.shape)).all(axis=1)]
    share, chance = near[tuple(at.T)].sum() / own.sum(), min(near.mean(), 0.9)
    return Overlap(shift, float((share - chance) / (1 - chance)))


def _inked(lines: Array, pixel: float) -> Array:
    at = (points_along(lines, pixel / 2)[0] / pixel + 2.5).astype(int)
    image = np.zeros(at.max(axis=0) + 3, np.float32)
    image[tuple(at.T)] = 1
    return image


def _exact(moving: Array, fixed: Array, rough: Array, reach: float) -> Array:
    """The shift near `rough` on which most corners agree."""
    own, other = (_corners(lines) for lines in (moving, fixed))
    apart, nearest = scipy.spatial.KDTree(other).query(own + rough, 6, distance_upper_bound=reach)
    rows, ranks = np.nonzero(np.isfinite(apart))
    if not len(rows):
        return rough
    shifts = other[nearest[rows, ranks]] - own[rows]
    # Of shifts that as many agree on, the one nearest the best fit of whole lines.
    shifts = shifts[np.argsort(apart[rows, ranks], kind="stable")]
    votes = scipy.spatial.KDTree(shifts).query_ball_point(shifts, 0.002, return_length=True)
    return shifts[votes.argmax()] if votes.max() >= max(3, 0.02 * len(own)) else rough


def _corners(lines: Array) -> Array:
    longest = np.argsort(-np.abs(lines[:, 1] - lines[:, 0]).sum(axis=1), kind="stable")
    return np.unique(lines[longest[: _MOST_CORNERS // 2]].reshape(-1, 2).round(7), axis=0)
