"""Cutting isovists down to a range and a field of view. `expansion` describes their pieces."""

import math

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.expansion import ARC, EYE

GRAZE = 1e-7  # rad; a limit of the view that passes this near a corner sees nothing behind it

_lean = kernel(_nrt=False)


@_lean
def _put(out: Array, at: int, ax: float, ay: float, bx: float, by: float, kind: float) -> int:
    out[at, 0], out[at, 1], out[at, 2], out[at, 3], out[at, 4] = ax, ay, bx, by, kind
    return at + 1


@_lean
def _meet(pieces: Array, k: int, angle: float) -> tuple[float, float]:
    """Where the ray at `angle` meets piece k."""
    ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
    cos, sin = math.cos(angle), math.sin(angle)
    before, after = max(ax * sin - ay * cos, 0.0), max(cos * by - sin * bx, 0.0)
    share = before / (before + after + 1e-300)
    return ax + share * (bx - ax), ay + share * (by - ay)


@kernel
def within_view(pieces: Array, starts: Array, headings: Array, width: float) -> tuple[Array, Array]:
    """The pieces and starts of what lies within `width` / 2 of each heading, in radians."""
    out, out_starts = np.empty((len(pieces) + 3 * len(headings), 5)), np.zeros_like(starts)
    at = 0
    for row in range(len(headings)):
        first, count = starts[row], starts[row + 1] - starts[row]
        right = headings[row] - width / 2
        at = _put(out, at, 0.0, 0.0, 0.0, 0.0, EYE)
        x, y = pieces[first, 0], pieces[first, 1]
        end = (math.atan2(y, x) - right) % (2 * math.pi) - 2 * math.pi
        for turn in range(2 * count):
            k = first + turn % count
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            start = end + math.atan2(x * ay - y * ax, x * ax + y * ay)
            end = start + math.atan2(ax * by - ay * bx, ax * bx + ay * by)
            x, y = bx, by
            if start > width - GRAZE or at - out_starts[row] == count + 3:
                break
            if end < GRAZE:
                continue
            if start < 0:
                ax, ay = _meet(pieces, k, right)
            if end > width:
                bx, by = _meet(pieces, k, right + width)
            at = _put(out, at, ax, ay, bx, by, pieces[k, 4])
        out_starts[row + 1] = at
    return out[:at], out_starts


@_lean
def _put_arc(out: Array, at: int, ax: float, ay: float, bx: float, by: float, reach: float) -> int:
    a, b = reach / math.sqrt(ax * ax + ay * ay), reach / math.sqrt(bx * bx + by * by)
    return _put(out, at, a * ax, a * ay, b * bx, b * by, ARC)


@kernel
def within_range(pieces: Array, starts: Array, reach: float) -> tuple[Array, Array]:
    """The pieces and starts with an arc in place of whatever lies beyond `reach`."""
    out, out_starts = np.empty((3 * len(pieces), 5)), np.zeros_like(starts)
    at = 0
    for row in range(len(starts) - 1):
        for k in range(starts[row], starts[row + 1]):
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            if max(ax * ax + ay * ay, bx * bx + by * by) <= reach * reach:
                at = _put(out, at, ax, ay, bx, by, pieces[k, 4])
                continue
            dx, dy = bx - ax, by - ay
            squared = dx * dx + dy * dy + 1e-300
            foot = -(ax * dx + ay * dy) / squared
            spare = reach * reach - (ax + foot * dx) ** 2 - (ay + foot * dy) ** 2
            half = math.sqrt(max(spare, 0.0) / squared)
            enter, leave = max(foot - half, 0.0), min(foot + half, 1.0)
            if enter >= leave:
                at = _put_arc(out, at, ax, ay, bx, by, reach)
                continue
            px, py, qx, qy = ax + enter * dx, ay + enter * dy, ax + leave * dx, ay + leave * dy
            if enter > 0:
                at = _put_arc(out, at, ax, ay, px, py, reach)
            at = _put(out, at, px, py, qx, qy, pieces[k, 4])
            if leave < 1:
                at = _put_arc(out, at, qx, qy, bx, by, reach)
        out_starts[row + 1] = at
    return out[:at], out_starts
