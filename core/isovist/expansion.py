"""Exact isovists by triangular expansion (Bungiu et al. 2014), and what is read off them.

An isovist is held as `pieces` (k, 5): the visible stretches of wall or hull, anticlockwise, as
x0, y0, x1, y1 from the eye and 1 for a wall. The jumps from one piece to the next are occluding.
In place of that 1, a limited isovist also has ARC for an arc about the eye, and EYE for the eye.
Until the horizon has cut them, pieces outside the building's envelope have FAR or more.
These kernels call each other, so they share a file; `Mesh` describes the arrays that they read.
"""

import math

import numpy as np

from sightwalk.core.arrays import Array, kernel

HULL, WALL, FAR_WALL, FAR_HULL = -1, -2, -3, -4
OUTSIDE, TANGLED = -1, -2
ARC, EYE, FAR = -1.0, -2.0, 2.0

GRID = 2.0**-30  # m; corners and viewpoints are rounded to this, so that equal ones stay equal
TOUCH = 4e-9  # m; a ray that passes this near a corner stops at it
ON_WALL = 2e-8  # m; a viewpoint this near a wall stands on it...
STEP_OFF = 2e-7  # m; ...and looks from this far to one side
SLIT = 5e-8  # m; nothing is seen through a gap this narrow...
SLIT_ANGLE = 2e-5  # rad; ...unless the eye is right at it
STEPPED_SLIT = 2.5 * STEP_OFF  # m; stepping off a wall must not open a gap between corners in line
TIE = 0.7 * SLIT  # m; a corner this near a line of sight is on it, however the plan is turned

MEASURES = (
    "area",
    "perimeter",
    "circularity",
    "eccentricity",
    "occlusivity",
    "drift",
    "min_radial",
    "max_radial",
)
RAY_COUNT = 360
_ANGLES = np.radians(np.arange(RAY_COUNT))
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)

# These allocate nothing, so they need not count references to their arrays on every call.
_lean = kernel(_nrt=False)
_index = np.uint64  # spares the test for a negative index


@_lean
def locate(edges: Array, links: Array, triangle: int, x: float, y: float) -> int:
    """The triangle that holds (x, y), or ~(the last one reached) if there is none."""
    chance = 1
    for _ in range(4 * len(edges) + 64):
        # Trying the sides in a fixed order can go round in circles.
        chance = (chance * 1103515245 + 12345) & 0x7FFFFFFF
        side = (chance >> 16) % 3
        beyond = triangle
        for _ in range(3):
            e = _index(3 * triangle + side)
            if (edges[e, 0] - x) * (edges[e, 3] - y) < (edges[e, 1] - y) * (edges[e, 2] - x):
                beyond = links[e, 2]
                break
            side = 0 if side == 2 else side + 1
        if beyond == triangle:
            return triangle
        if beyond < 0:
            break
        triangle = beyond
    return ~triangle


@_lean
def fill_buckets(edges: Array, links: Array, buckets: Array, frame: Array) -> None:
    """Give each bucket the triangle at its centre."""
    triangle = len(edges) // 6
    for row in range(buckets.shape[0]):
        if row:
            triangle = buckets[row - 1, 0]
        for column in range(buckets.shape[1]):
            x, y = frame[0] + (column + 0.5) / frame[2], frame[1] + (row + 0.5) / frame[3]
            found = locate(edges, links, triangle, x, y)
            triangle = max(found, ~found)
            buckets[row, column] = triangle


@_lean
def _in_line(cross: float, ax: float, ay: float, bx: float, by: float, tie: float) -> bool:
    return cross < tie * (abs(ax) + abs(ay)) and cross < 1e-6 * (ax * bx + ay * by)


@_lean
def _expand(
    edges: Array,
    links: Array,
    triangle: int,
    x: float,
    y: float,
    slit: float,
    tie: float,
    cones: Array,
    pieces: Array,
) -> int:
    """Fill `pieces` with what is seen from (x, y) in `triangle`. Returns their number.

    A corner within `tie` outside a cone counts as on its limit, so a wall seen edge-on is kept.
    """
    for side in range(3):
        first = 3 * triangle + 2 - side
        cones[side, 0], cones[side, 1] = edges[first, 0] - x, edges[first, 1] - y
        cones[side, 2], cones[side, 3] = edges[first, 2] - x, edges[first, 3] - y
        cones[side, 4] = first
    waiting, count = 3, 0
    budget = 1000 * len(edges)
    while waiting:
        waiting -= 1
        top = _index(waiting)
        # A cone runs from its right limit to its left limit and looks through edge e.
        rx, ry, lx, ly = cones[top, 0], cones[top, 1], cones[top, 2], cones[top, 3]
        e = _index(np.int64(cones[top, 4]))
        narrowed = True
        while links[e, 0] >= 0:
            if narrowed:
                width = rx * ly - ry * lx
                if width < SLIT_ANGLE * (rx * lx + ry * ly):
                    reach = max(rx * rx + ry * ry, lx * lx + ly * ly)
                    if width * width < slit * slit * reach:
                        break
                narrowed = False
            budget -= 1
            if budget < 0 or waiting == len(cones):
                return TANGLED
            cx, cy = edges[e, 4] - x, edges[e, 5] - y
            right, left = ry * cx - rx * cy, cy * lx - cx * ly
            if right > 0 and not _in_line(right, rx, ry, cx, cy, tie):
                e = _index(links[e, 1])
            elif left > 0 and not _in_line(left, lx, ly, cx, cy, tie):
                e = _index(links[e, 0])
            else:
                top = _index(waiting)
                cones[top, 0], cones[top, 1], cones[top, 2], cones[top, 3] = cx, cy, lx, ly
                cones[top, 4] = links[e, 1]
                waiting += 1
                lx, ly, narrowed = cx, cy, True
                e = _index(links[e, 0])
        if links[e, 0] >= 0:
            continue
        if count == len(pieces):
            return TANGLED
        ax, ay, bx, by = edges[e, 0] - x, edges[e, 1] - y, edges[e, 2] - x, edges[e, 3] - y
        hidden_a, hidden_b = ax * ry - ay * rx, lx * by - ly * bx
        # The shares of the edge that the limits cut off at each end.
        cut_a = hidden_a / (hidden_a + max(rx * by - ry * bx, 0.0)) if hidden_a > 0 else 0.0
        cut_b = hidden_b / (hidden_b + max(ax * ly - ay * lx, 0.0)) if hidden_b > 0 else 0.0
        k = _index(count)
        pieces[k, 0], pieces[k, 1] = ax + cut_a * (bx - ax), ay + cut_a * (by - ay)
        pieces[k, 2], pieces[k, 3] = bx - cut_b * (bx - ax), by - cut_b * (by - ay)
        pieces[k, 4] = HULL - links[e, 0]
        count += 1
    return count if count else TANGLED


@kernel(_nrt=False, fastmath={"reassoc", "contract", "nnan", "nsz", "ninf"})
def _measure(pieces: Array, count: int, out: Array, row: int) -> tuple[float, float]:
    """Write the `MEASURES` to out[:, row]. Returns the centroid."""
    area2 = walls = occlusivity = sx = sy = sxx = syy = sxy = limited = 0.0
    least, most = 2**63 - 1, 0
    # These loops run on several pieces at once, given a fixed stride, no branches, and the least
    # and the most found among the bits of the squares, which sort as the squares do.
    flat = pieces.flat
    for k in range(count):
        ax, ay, bx, by = flat[5 * k], flat[5 * k + 1], flat[5 * k + 2], flat[5 * k + 3]
        kind, dx, dy = flat[5 * k + 4], bx - ax, by - ay
        squared = dx * dx + dy * dy
        length = math.sqrt(squared)
        walls += length if kind > 0 else 0.0
        occlusivity += length if kind == 0 else 0.0
        cross = ax * by - ay * bx if kind >= 0 else 0.0
        area2 += cross
        sx += cross * (ax + bx)
        sy += cross * (ay + by)
        sxx += cross * (ax * ax + ax * bx + bx * bx)
        syy += cross * (ay * ay + ay * by + by * by)
        sxy += cross * (ax * (2 * ay + by) + bx * (ay + 2 * by))
        along = -(ax * dx + ay * dy) / (squared + 1e-200)
        along = along if along > 0 else 0.0
        along = along if along < 1 else 1.0
        near = (ax + along * dx) ** 2 + (ay + along * dy) ** 2 if kind >= 0 else 1e300
        aa, bb = ax * ax + ay * ay, bx * bx + by * by
        far = aa if aa > bb else bb
        least = min(least, int(np.float64(near).view(np.int64)))
        most = max(most, int(np.float64(far).view(np.int64)))
        limited += kind if kind < 0 else 0.0
    for k in range(count - 1):
        dx, dy = flat[5 * k + 5] - flat[5 * k + 2], flat[5 * k + 6] - flat[5 * k + 3]
        occlusivity += math.sqrt(dx * dx + dy * dy)
    dx, dy = pieces[0, 0] - pieces[count - 1, 2], pieces[0, 1] - pieces[count - 1, 3]
    occlusivity += math.sqrt(dx * dx + dy * dy)
    nearest, farthest = np.int64(least).view(np.float64), np.int64(most).view(np.float64)
    for k in range(count if limited else 0):
        if pieces[k, 4] == ARC:  # the sector under it
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            squared, angle = ax * ax + ay * ay, math.atan2(ax * by - ay * bx, ax * bx + ay * by)
            nearest = min(nearest, squared)
            occlusivity += math.sqrt(squared) * abs(angle)
            area2 += squared * angle
            sx += 2 * squared * (by - ay)
            sy += 2 * squared * (ax - bx)
            sxx += 1.5 * squared * (squared * angle + bx * by - ax * ay)
            syy += 1.5 * squared * (squared * angle - bx * by + ax * ay)
            sxy += 3 * squared * (by * by - ay * ay)
    perimeter = walls + occlusivity
    per_area = 1.0 / max(area2, 1e-300)
    cx, cy = sx * per_area / 3, sy * per_area / 3
    xx, yy = sxx * per_area / 6 - cx * cx, syy * per_area / 6 - cy * cy
    xy = sxy * per_area / 12 - cx * cy
    spread = math.sqrt((xx - yy) ** 2 + 4 * xy * xy)
    out[0, row] = area2 / 2
    out[1, row] = perimeter
    out[2, row] = 2 * math.pi * area2 / max(perimeter * perimeter, 1e-300)
    out[3, row] = math.sqrt(min(2 * spread / max(xx + yy + spread, 1e-300), 1.0))
    out[4, row] = occlusivity
    out[5, row] = math.sqrt(cx * cx + cy * cy)
    out[6, row] = math.sqrt(min(nearest, farthest))
    out[7, row] = math.sqrt(farthest)
    return cx, cy


@_lean
def measure_each(pieces: Array, starts: Array, out: Array, centroids: Array) -> None:
    """Fill `out` (8, n) and `centroids` (2, n) for the isovists that begin at `starts`."""
    for row in range(len(starts) - 1):
        own = pieces[starts[row] : starts[row + 1]]
        centroids[0, row], centroids[1, row] = _measure(own, len(own), out, row)


@_lean
def _cast(pieces: Array, count: int, out: Array, row: int) -> None:
    """Write the lengths of the rays to out[row]."""
    turns = math.atan2(pieces[0, 1], pieces[0, 0]) / (2 * math.pi)
    ray = int((turns + 1) * RAY_COUNT + 1.5) % RAY_COUNT
    left = RAY_COUNT
    corner = math.inf  # distance to the nearest corner that the ray touches
    for turn in range(3 * count):  # the last rays may fall on the first pieces
        k = _index(turn if turn < count else turn % count)
        ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
        cross, dx, dy = ax * by - ay * bx, bx - ax, by - ay
        radius = math.sqrt(ax * ax + ay * ay) if pieces[k, 4] == ARC else 0.0
        cos, sin = _COS[_index(ray)], _SIN[_index(ray)]
        touch = min(TOUCH, 1e-3 * (abs(ax) + abs(ay)))  # well under a degree, however near
        at_start = cos * ay - sin * ax >= -touch and cos * ax + sin * ay > 0
        if at_start:
            corner = min(corner, cos * ax + sin * ay)
        touch = min(TOUCH, 1e-3 * (abs(bx) + abs(by)))
        while cos * by - sin * bx > touch or cos * bx + sin * by < 0:
            length = radius if radius else abs(cross / (cos * dy - sin * dx))
            out[_index(row), _index(ray)] = corner if at_start else min(corner, length)
            left -= 1
            if left == 0:
                return
            ray = ray + 1 if ray < RAY_COUNT - 1 else 0
            cos, sin = _COS[_index(ray)], _SIN[_index(ray)]
            corner, at_start = math.inf, False
        if cos * by - sin * bx >= -touch:
            corner = min(corner, cos * bx + sin * by)
    for _ in range(left):  # only an isovist smaller than TOUCH leaves any
        out[row, ray] = 0.0
        ray = (ray + 1) % RAY_COUNT


@_lean
def cast_each(pieces: Array, starts: Array, rows: Array, out: Array) -> None:
    """Fill `rows` of `out` (n, 360) for the isovists that begin at `starts`."""
    for at in range(len(rows)):
        own = pieces[starts[at] : starts[at + 1]]
        _cast(own, len(own), out, rows[at])


@_lean
def _step_off(
    edges: Array,
    links: Array,
    near: int,
    x: float,
    y: float,
    cones: Array,
    pieces: Array,
    trial: Array,
) -> tuple[float, float]:
    """Of the places just beside (x, y), the one that sees most of the building."""
    best_x, best_y, most = x, y, 0.0
    step = STEP_OFF
    while most == 0 and step < 200 * STEP_OFF:
        ux, uy = -x, -y  # towards the middle, which is the only way out of a sharp hull corner
        beyond_x = beyond_y = 0.0
        for attempt in range(18):
            if attempt == 17:
                ux, uy = beyond_x, beyond_y
            elif attempt:
                ux, uy = (
                    _COS[(attempt - 1) * RAY_COUNT // 16],
                    _SIN[(attempt - 1) * RAY_COUNT // 16],
                )
            scale = step / max(math.sqrt(ux * ux + uy * uy), 1e-300)
            px, py = x + scale * ux, y + scale * uy
            triangle = locate(edges, links, near, px, py)
            if triangle < 0:
                continue
            count = _expand(edges, links, triangle, px, py, STEPPED_SLIT, 0.0, cones, pieces)
            if count < 0:
                continue
            _measure(pieces, count, trial, trial.shape[1] - 1)
            seen = 0.0
            for k in range(count):
                twice = pieces[k, 0] * pieces[k, 3] - pieces[k, 1] * pieces[k, 2]
                seen += twice if pieces[k, 4] < FAR else 1e-9 * twice
            if trial[6, 0] < ON_WALL or seen <= most * (1 + 1e-6):
                continue
            best_x, best_y, most = px, py, seen
            # Only from straight beyond its tip does a wall that ends here hide nothing.
            for k in range(count):
                for end in (0, 2):
                    if abs(pieces[k, end]) + abs(pieces[k, end + 1]) < 2 * step:
                        far_x, far_y = pieces[k, 2 - end], pieces[k, 3 - end]
                        if abs(far_x) + abs(far_y) > 100 * step:
                            beyond_x, beyond_y = pieces[k, end] - far_x, pieces[k, end + 1] - far_y
        step *= 10
    return best_x, best_y


@kernel(_nrt=False, inline="always")
def _look(
    edges: Array,
    links: Array,
    buckets: Array,
    frame: Array,
    origin: Array,
    x: float,
    y: float,
    tie: float,
    cones: Array,
    pieces: Array,
    trial: Array,
) -> tuple[int, float, float]:
    """Fill `pieces`. Returns their number (or OUTSIDE or TANGLED), and the eye from `origin`."""
    x = np.rint((x - origin[0]) / GRID) * GRID
    y = np.rint((y - origin[1]) / GRID) * GRID
    if not abs(x) + abs(y) < 1e15:
        return OUTSIDE, x, y
    column = int(min(max((x - frame[0]) * frame[2], 0.0), buckets.shape[1] - 1.0))
    line = int(min(max((y - frame[1]) * frame[3], 0.0), buckets.shape[0] - 1.0))
    triangle = locate(edges, links, buckets[line, column], x, y)
    on_wall, count = triangle < 0, 0
    if not on_wall:
        count = _expand(edges, links, triangle, x, y, SLIT, tie, cones, pieces)
        on_wall = count < 0
        for e in range(3 * triangle, 3 * triangle + 3):
            ax, ay, bx, by = edges[e, 0] - x, edges[e, 1] - y, edges[e, 2] - x, edges[e, 3] - y
            if count > 0 and ax * by - ay * bx < ON_WALL * (abs(bx - ax) + abs(by - ay)):
                _measure(pieces, count, trial, trial.shape[1] - 1)
                on_wall = trial[6, 0] < ON_WALL
    if on_wall:
        near = max(triangle, ~triangle)
        x, y = _step_off(edges, links, near, x, y, cones, pieces, trial)
        triangle = locate(edges, links, near, x, y)
        if triangle < 0:
            return OUTSIDE, x, y
        count = _expand(edges, links, triangle, x, y, STEPPED_SLIT, tie, cones, pieces)
    return count, x, y


@_lean
def gather(
    edges: Array,
    links: Array,
    buckets: Array,
    frame: Array,
    origin: Array,
    points: Array,
    rows: Array,
    tie: float,
    cones: Array,
    pieces: Array,
    trial: Array,
    starts: Array,
    eyes: Array,
) -> tuple[int, int]:
    """Keep the isovists of points[rows] one after another in `pieces`, while there is room.

    `eyes` are from `origin`. Returns how many were kept, and any fault of the next one.
    """
    starts[0] = 0
    for at in range(len(rows)):
        free = pieces[starts[at] :]
        if len(free) < len(cones):
            return at, 0
        x, y = points[rows[at], 0], points[rows[at], 1]
        count, x, y = _look(edges, links, buckets, frame, origin, x, y, tie, cones, free, trial)
        if count < 0:
            return at, count
        starts[at + 1] = starts[at] + count
        eyes[at, 0], eyes[at, 1] = x, y
    return len(rows), 0
