"""Cutting isovists at the horizon, a range and a field of view. `expansion` describes pieces."""

import math

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.isovist.expansion import ARC, EYE, FAR

GRAZE = 1e-7  # rad; a limit of the view that passes this near a corner sees nothing behind it
_EDGE_ON = 1e-6  # m; an eye this near the line of a side stands on it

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
    if pieces[k, 4] == ARC:
        return cos * math.hypot(ax, ay), sin * math.hypot(ax, ay)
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


@_lean
def _put_within(
    out: Array, at: int, ax: float, ay: float, bx: float, by: float, kind: float, reach: float
) -> int:
    """Put a piece, with an arc in place of whatever of it lies beyond `reach`."""
    if max(ax * ax + ay * ay, bx * bx + by * by) <= reach * reach:
        return _put(out, at, ax, ay, bx, by, kind)
    dx, dy = bx - ax, by - ay
    squared = dx * dx + dy * dy + 1e-300
    foot = -(ax * dx + ay * dy) / squared
    spare = reach * reach - (ax + foot * dx) ** 2 - (ay + foot * dy) ** 2
    half = math.sqrt(max(spare, 0.0) / squared)
    enter, leave = max(foot - half, 0.0), min(foot + half, 1.0)
    if enter >= leave or kind == ARC:
        return _put_arc(out, at, ax, ay, bx, by, reach)
    px, py, qx, qy = ax + enter * dx, ay + enter * dy, ax + leave * dx, ay + leave * dy
    if enter > 0:
        at = _put_arc(out, at, ax, ay, px, py, reach)
    at = _put(out, at, px, py, qx, qy, kind)
    return _put_arc(out, at, qx, qy, bx, by, reach) if leave < 1 else at


@kernel
def within_range(pieces: Array, starts: Array, reach: float) -> tuple[Array, Array]:
    """The pieces and starts with an arc in place of whatever lies beyond `reach`."""
    out, out_starts = np.empty((3 * len(pieces), 5)), np.zeros_like(starts)
    at = 0
    for row in range(len(starts) - 1):
        for k in range(starts[row], starts[row + 1]):
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            at = _put_within(out, at, ax, ay, bx, by, pieces[k, 4], reach)
        out_starts[row + 1] = at
    return out[:at], out_starts


@_lean
def _exit(sides: Array, x: float, y: float, dx: float, dy: float) -> int:
    """The side by which a ray leaves a convex outline, or -1 if it passes by."""
    enter, leave, last = 0.0, math.inf, -1
    for side in range(len(sides)):
        gap = sides[side, 2] - sides[side, 0] * x - sides[side, 1] * y
        speed = sides[side, 0] * dx + sides[side, 1] * dy
        if speed > 0 and gap < leave * speed:
            leave, last = gap / speed, side
        elif speed <= 0 and gap < enter * speed:
            enter = gap / min(speed, -1e-300)
    return last if enter < leave else -1


@_lean
def _put_far(
    out: Array,
    at: int,
    ends: tuple[float, float, float, float],
    kind: float,
    side: tuple[float, float, float],
    reach: float,
) -> int:
    """Put a piece, less what lies both beyond `reach` and beyond one side of the envelope.

    The `side` is its normal and its distance from the eye, which is 0 if sight passes by it.
    """
    (px, py, qx, qy), (nx, ny, gap) = ends, side
    p, q = nx * px + ny * py, nx * qx + ny * qy
    if min(p, q) <= 0 or gap < _EDGE_ON or _is_within(px, py, qx, qy, gap, p, q, reach):
        return _put_within(out, at, px, py, qx, qy, kind, reach)
    sx, sy, tx, ty = px * gap / p, py * gap / p, qx * gap / q, qy * gap / q
    across, foot = math.sqrt(max(reach * reach - gap * gap, 0.0)), nx * sy - ny * sx
    length = nx * ty - ny * tx - foot
    near = (-across - foot) / length, (across - foot) / length
    inside = (gap - p) / (q - p) * q / gap if (p - gap) * (q - gap) < 0 else 0.0
    low = 0.0
    while low < 1:
        high = 1.0
        for share in (near[0], near[1], inside):
            high = share if low < share < high else high
        ux, uy = sx + low * (tx - sx), sy + low * (ty - sy)
        vx, vy = sx + high * (tx - sx), sy + high * (ty - sy)
        # 1/r along a straight piece is linear in the place on the side.
        u, v = ((1 - low) * q + low * p) * gap, ((1 - high) * q + high * p) * gap
        if u + v >= 2 * p * q:
            u, v = p * q / u, p * q / v
            at = _put(out, at, ux * u, uy * u, vx * v, vy * v, kind)
        elif near[0] < (low + high) / 2 < near[1]:
            u, v = p * q / u, p * q / v
            at = _put_within(out, at, ux * u, uy * u, vx * v, vy * v, kind, reach)
        else:
            at = _put(out, at, ux, uy, vx, vy, 0.0)
        low = high
    return at


@_lean
def _is_within(
    px: float, py: float, qx: float, qy: float, gap: float, p: float, q: float, reach: float
) -> bool:
    """Whether sight to both ends passes the side within `reach`."""
    first = (px * px + py * py) * gap * gap <= (reach * p) ** 2
    return first and (qx * qx + qy * qy) * gap * gap <= (reach * q) ** 2


@_lean
def _split(piece: Array, sides: Array, x: float, y: float, cuts: Array) -> int:
    """Fill `cuts` with the shares of a piece behind which corners stand. Returns the parts."""
    cuts[0], count = 0.0, 1
    for side in range(len(sides)):
        cx, cy = sides[side, 3] - x, sides[side, 4] - y
        before, after = piece[0] * cy - piece[1] * cx, cx * piece[3] - cy * piece[2]
        if before > 0 and after > 0:
            share, place = before / (before + after), count
            while cuts[place - 1] > share:
                cuts[place], place = cuts[place - 1], place - 1
            cuts[place], count = share, count + 1
    cuts[count] = 1.0
    return count


@_lean
def horizon_room(pieces: Array, eyes: int, sides: int) -> int:
    """How many pieces `within_horizon` may make, or 0 if it would change none."""
    far = 0
    for k in range(len(pieces)):
        far += pieces[k, 4] >= FAR
    return len(pieces) + 12 * (far + eyes * sides) if far else 0


@_lean
def within_horizon(
    pieces: Array, starts: Array, eyes: Array, sides: Array, reach: float, out: Array, cuts: Array
) -> None:
    """Cut at `reach` or at the envelope, whichever is farther, into `out`, and update `starts`.

    Each of its `sides` is a unit normal outwards, the offset along that, and the first corner.
    """
    at = first = 0
    for row in range(len(eyes)):
        x, y, side = eyes[row, 0], eyes[row, 1], (0.0, 0.0, 0.0)
        sx = sy = tx = ty = 0.0  # that side's ends
        for k in range(first, starts[row + 1]):
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            kind = 1.0 if pieces[k, 4] == FAR else 0.0
            if pieces[k, 4] < FAR:
                at = _put(out, at, ax, ay, bx, by, pieces[k, 4])
                continue
            # Most pieces lie behind the same side as the one before.
            is_same = sx * ay > sy * ax and ax * ty > ay * tx and bx * ty > by * tx
            cuts[0], cuts[1] = 0.0, 1.0
            parts = 1 if is_same else _split(pieces[k], sides, x, y, cuts)
            for part in range(parts):
                px, py = ax + cuts[part] * (bx - ax), ay + cuts[part] * (by - ay)
                qx, qy = ax + cuts[part + 1] * (bx - ax), ay + cuts[part + 1] * (by - ay)
                if not is_same:
                    side, sx, sy, tx, ty = (0.0, 0.0, 0.0), 0.0, 0.0, 0.0, 0.0
                    own = _exit(sides, x, y, px + qx, py + qy)
                    if own >= 0:
                        nx, ny, after = sides[own, 0], sides[own, 1], (own + 1) % len(sides)
                        side = nx, ny, sides[own, 2] - nx * x - ny * y
                        sx, sy = sides[own, 3] - x, sides[own, 4] - y
                        tx, ty = sides[after, 3] - x, sides[after, 4] - y
                at = _put_far(out, at, (px, py, qx, qy), kind, side, reach)
        first, starts[row + 1] = starts[row + 1], at
