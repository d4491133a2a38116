"""The measures of exact isovists, in closed form.

A is the area, P the perimeter, and r(θ) the distance seen at the angle θ. Means of r are integrals
over the field of view Θ, as in ∫r dθ / Θ. λmax and λmin are the principal second moments of the
area about its centroid.

area             m²  A = ½∫r² dθ (Benedikt 1979)
perimeter        m   P, the whole boundary, with the range's arcs and the sides of the view
circularity          4πA/P², 1 for a disc; "compactness" in depthmapX and pysovist
eccentricity         √(1 - λmin/λmax)
occlusivity      m   the boundary that is not wall: occluding edges, the horizon, the
                     range's arcs and the sides of the view (pysovist leaves out the last two)
drift            m   the distance from the eye to the centroid (Conroy 2001)
min_radial       m   the least r
max_radial       m   the greatest r
closed_perimeter m   the boundary that is wall, P - occlusivity; Benedikt's "perimeter"
elongation           √(λmax/λmin), a rectangle's length over its width; at most 1e8
drift_angle      °   the direction from the eye to the centroid, from 0 to 360 anticlockwise from
                     +x whatever the heading; 0 where there is no drift
mean_radial      m   μ, the mean of r
radial_variance  m²  σ², the mean of (r - μ)² (Benedikt 1979)
radial_skewness      the mean of (r - μ)³, over σ³; 0 where σ is under μ/10,000
jaggedness           P²/A (Wiener and Franz 2005)
convexity            A over the area of the convex hull; 1 - pysovist's "convex deficiency"

A wall seen exactly edge-on counts as wall on each side of it that borders the isovist.
"""

import math
from collections.abc import Collection

import numpy as np

from sightwalk.core.arrays import Array, Table, kernel
from sightwalk.core.isovist.expansion import ARC, MEASURES, TOUCH, measure_each
from sightwalk.core.layers import Quantity, describe

_RADIAL = ("mean_radial", "radial_variance", "radial_skewness")
ALL_MEASURES = describe(
    area=Quantity("Area", "m²", "The floor area in view."),
    perimeter=Quantity("Perimeter", "m", "The length of the isovist's outline."),
    circularity=Quantity("Circularity", "", "4πA/P²: 1 for a disc, near 0 for a spiky view."),
    eccentricity=Quantity(
        "Eccentricity", "", "0 for a round or square view, near 1 for a long one."
    ),
    occlusivity=Quantity("Occlusivity", "m", "The length of the outline that is not wall."),
    drift=Quantity("Drift", "m", "The distance from the viewpoint to the isovist's centroid."),
    min_radial=Quantity("Least radial", "m", "The distance to the nearest thing in view."),
    max_radial=Quantity("Greatest radial", "m", "The distance to the farthest thing in view."),
    closed_perimeter=Quantity("Closed perimeter", "m", "The length of the outline that is wall."),
    elongation=Quantity("Elongation", "", "How many times longer than wide the isovist is."),
    drift_angle=Quantity(
        "Drift angle", "°", "The direction of the isovist's centroid, anticlockwise from +x."
    ),
    mean_radial=Quantity("Mean radial", "m", "How far one sees, averaged over all directions."),
    radial_variance=Quantity("Radial variance", "m²", "How much the length of sight varies."),
    radial_skewness=Quantity(
        "Radial skewness", "", "High where a few directions give far longer views than the rest."
    ),
    jaggedness=Quantity("Jaggedness", "", "P²/A: 4π for a disc, and more for a spiky view."),
    convexity=Quantity("Convexity", "", "The share of its convex hull that the isovist fills."),
)
_index = np.uint64  # spares the test for a negative index
_ARC_STEP = math.radians(2)
_EVEN = 1e-4  # below this σ/μ, rounding swamps the third moment


def measured(pieces: Array, starts: Array, names: Collection[str]) -> Table:
    """At least the measures `names` of the isovists pieces[starts[i]:starts[i + 1]]."""
    eight, centroids = np.empty((len(MEASURES), len(starts) - 1)), np.empty((2, len(starts) - 1))
    measure_each(pieces, starts, eight, centroids)
    found = dict(zip(MEASURES, eight, strict=True))
    if found.keys() >= set(names):
        return found
    area, perimeter = np.maximum(found["area"], 1e-100), found["perimeter"]
    found["closed_perimeter"] = np.maximum(perimeter - found["occlusivity"], 0)
    found["elongation"] = np.maximum(1 - found["eccentricity"] ** 2, 1e-16) ** -0.5
    x, y = np.where(np.abs(centroids) > TOUCH, centroids, 0)  # rounding must not turn 0° to 360°
    found["drift_angle"] = np.degrees(np.arctan2(y, x)) % 360
    found["jaggedness"] = perimeter**2 / area
    if any(name in names for name in _RADIAL):
        moments = np.zeros((len(_RADIAL), len(area)))
        _radial_moments(pieces, starts, moments)
        found.update(zip(_RADIAL, moments, strict=True))
    if "convexity" in names:
        chain = np.empty((3 * np.diff(starts).max() + int(2 * math.pi / _ARC_STEP) + 4, 3))
        _hull_areas(pieces, starts, chain, hulls := np.zeros(len(area)))
        found["convexity"] = area / np.maximum(hulls, area)
    return found


@kernel(_nrt=False)
def _radial_moments(pieces: Array, starts: Array, out: Array) -> None:
    """Write the mean, variance and skewness of r to `out` (3, n).

    On a line at the distance p, with s measured along it from its nearest point,
    ∫r dθ = p asinh(s/p), ∫r² dθ = p s and ∫r³ dθ = p (r s + p² asinh(s/p)) / 2.
    Between ends a and b, l apart, asinh(s/p) grows by ln(1 + l (|a| + |b| + l) / (|a||b| + a·b)).
    """
    for row in range(len(starts) - 1):
        first = second = third = 0.0
        # The angles add up as a product of rotations, which spares an arctangent for each.
        half_turns, cos, sin = 0, 1.0, 0.0
        for at in range(starts[row], starts[row + 1]):
            k = _index(at)
            ax, ay, bx, by = pieces[k, 0], pieces[k, 1], pieces[k, 2], pieces[k, 3]
            cross, dot, dx, dy = ax * by - ay * bx, ax * bx + ay * by, bx - ax, by - ay
            if cross <= 0:
                continue
            ra, rb = math.sqrt(ax * ax + ay * ay), math.sqrt(bx * bx + by * by)
            unit = 1 / (ra * rb)
            cos, sin = (cos * dot - sin * cross) * unit, (sin * dot + cos * cross) * unit
            if sin < 0:
                half_turns, cos, sin = half_turns + 1, -cos, -sin
            if pieces[k, 4] == ARC:
                angle = math.atan2(cross, dot)
                first += angle * ra
                second += angle * ra**2
                third += angle * ra**3
                continue
            length = math.sqrt(dx * dx + dy * dy)
            bend = ra * rb + dot if dot > 0 else cross * cross / (ra * rb - dot)  # or digits cancel
            per_length = 1 / length
            p = cross * per_length
            integral = p * math.log(1 + length * (ra + rb + length) / bend)
            ends = (rb * (bx * dx + by * dy) - ra * (ax * dx + ay * dy)) * per_length
            first += integral
            second += cross
            third += p * (ends + p * integral) / 2
        view = half_turns * math.pi + math.atan2(abs(sin), cos) + 1e-300  # -0.0 would give -π
        mean = first / view
        variance = max(second / view - mean * mean, 0.0)
        out[0, row], out[1, row] = mean, variance
        if variance > (_EVEN * mean) ** 2:
            cube = variance * math.sqrt(variance)
            out[2, row] = (third / view - 3 * mean * variance - mean**3) / cube


@kernel(_nrt=False)
def _hull_areas(pieces: Array, starts: Array, chain: Array, out: Array) -> None:
    """By Graham's scan, for which the corners are already in order. Arcs are taken in short
    steps, and those that stay on the hull add their bulge."""
    for row in range(len(out)):
        own = pieces[starts[row] : starts[row + 1]]
        first, most = 0, -1.0
        for end in range(2 * len(own)):
            reach = own[end // 2, end % 2 * 2] ** 2 + own[end // 2, end % 2 * 2 + 1] ** 2
            if reach > most:
                first, most = end, reach
        size = 0
        for end in range(first, first + 2 * len(own) + 1):
            k = _index(end // 2 - len(own) * (end >= 2 * len(own)))
            ax, ay, bx, by = own[k, 0], own[k, 1], own[k, 2], own[k, 3]
            if end % 2 and own[k, 4] == ARC and end > first:
                angle = math.atan2(ax * by - ay * bx, ax * bx + ay * by)
                steps = max(math.ceil(angle / _ARC_STEP), 1)
                cos, sin = math.cos(angle / steps), math.sin(angle / steps)
                bulge = (ax * ax + ay * ay) * (angle / steps - sin)
                for _ in range(steps):
                    ax, ay = ax * cos - ay * sin, ax * sin + ay * cos
                    size = _scan(chain, size, ax, ay, bulge)
            else:
                size = _scan(chain, size, bx if end % 2 else ax, by if end % 2 else ay, 0.0)
        for at in range(size):
            before = at - 1 if at else size - 1
            twice = chain[before, 0] * chain[at, 1] - chain[before, 1] * chain[at, 0]
            out[row] += (twice + chain[at, 2]) / 2


@kernel(_nrt=False, forceinline=True)
def _scan(chain: Array, size: int, x: float, y: float, bulge: float) -> int:
    """Add a corner to the convex `chain`, with twice the area beyond the edge that leads to it."""
    if size:
        px, py = chain[size - 1, 0], chain[size - 1, 1]
        along = px * x + py * y
        in_line = abs(px * y - py * x) < 1e-9 * along or (x == px and y == py)
        if in_line and along <= (1 + 1e-9) * (px * px + py * py):
            return size  # in front of the last, on the same line of sight
    while size > 1:
        px, py = chain[size - 1, 0], chain[size - 1, 1]
        if (px - chain[size - 2, 0]) * (y - py) >= (py - chain[size - 2, 1]) * (x - px):
            break
        size, bulge = size - 1, 0.0
    chain[size, 0], chain[size, 1], chain[size, 2] = x, y, bulge
    return size + 1
