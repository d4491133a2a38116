"""Where a person can stand: floors with headroom, found by casting down a lattice's columns.

No test here uses the sign of a normal, because real models face their floors either way.
"""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.geometry.lattice import Lattice, Stacks
from sightwalk.core.work import checkpoint, in_chunks

HEADROOM = 1.7
BODY_RADIUS = 0.2
MAX_RISER = 0.32
"""Above the odd tall step at the head of a modelled stair, and below seats and low tables."""
WIDEST_CRACK = 0.35
"""A gap in a floor that is stepped over, such as the missing strip under a doorway."""

# The body is slimmer below the knee, so that the next treads of a stair are no obstacle.
_KNEE = 0.55
_LEG_RADIUS = 0.1
# So is the head, which leans round the edge of a stairwell.
_SHOULDER = 1.5
_HEAD_RADIUS = 0.075
_STEEPEST_NZ = 0.7
_LEVEL_NZ = 0.9995
_SAME_SHEET = 0.002
_LOWEST_ROOM = 2.0

# Bits of `Footing.traits`.
WALKABLE = 1
LEVEL = 2
COVERED = 4
IN_SOLID = 8
"""Doubled underfoot, with an odd number of faces above: as inside a block standing on a slab."""
LOW = 16
"""Too little headroom for a room, as in a crawl space or above a ceiling."""
LAID = 32
"""A floor that the file lacks. It has no stairwells, so stairs pass through it."""


class Ground(NamedTuple):
    obstacles: Array
    """The triangles that carry or stop a walker."""
    laid: Array
    """Triangles that stand in for missing floors."""
    levels: tuple[float, ...] = ()
    """Where a model with missing floors has its storeys, rising."""


class Footing(NamedTuple):
    floors: Stacks
    traits: Array
    blocked: Array
    """True where the body would touch something."""


def find_footing(ground: Ground, lattice: Lattice, bridge_cracks: bool = False) -> Footing:
    stage = "Finding the floors"
    checkpoint(stage)
    triangles = ground.obstacles
    real, laid = cast_down(triangles, lattice), cast_down(ground.laid, lattice)
    laid[2][:] |= LAID
    column, z, slope = (np.concatenate(pair) for pair in zip(real, laid, strict=True))
    first, heights, traits = _floors(column, z, slope, lattice.size)
    checkpoint(stage, 0.5)
    if bridge_cracks and len((cracks := _cracks(first, heights, lattice))[0]):
        crack_column, crack_z = cracks
        first, heights, traits = _floors(
            np.concatenate([column, crack_column]),
            np.concatenate([z, crack_z]),
            np.concatenate([slope, np.full(len(crack_z), WALKABLE, np.uint8)]),
            lattice.size,
        )
    blocked = np.zeros(len(heights), bool)
    in_chunks(
        "Finding room to stand",
        lambda rows: _block(triangles[rows], lattice, first, heights, blocked),
        len(triangles),
        20_000,
    )
    return Footing(Stacks(first, heights), traits, blocked)


def blocked_at(triangles: Array, lattice: Lattice, feet: float) -> Array:
    """For each column, whether a body with its feet at this height would touch something."""
    first, blocked = np.arange(lattice.size + 1, dtype=np.int32), np.zeros(lattice.size, bool)
    _block(triangles, lattice, first, np.full(lattice.size, float(feet)), blocked)
    return blocked


@kernel
def _localise(triangle: Array, lattice: Lattice, corners: Array) -> None:
    for k in range(3):
        corners[k, 0] = triangle[k, 0] - lattice.x
        corners[k, 1] = triangle[k, 1] - lattice.y
        corners[k, 2] = triangle[k, 2]


@kernel
def _indices(low: float, high: float, step: float, count: int) -> tuple[int, int]:
    """The range of lattice lines between two coordinates."""
    first = min(max(np.ceil(low / step), 0.0), count)
    last = min(max(np.floor(high / step) + 1, 0.0), count)
    return int(first), int(last)


@kernel
def _rows_near(corners: Array, lattice: Lattice, reach: float) -> tuple[int, int]:
    low = min(corners[0, 1], corners[1, 1], corners[2, 1])
    high = max(corners[0, 1], corners[1, 1], corners[2, 1])
    return _indices(low - reach, high + reach, lattice.step, lattice.rows)


@kernel
def _columns_near(corners: Array, lattice: Lattice, row: int, reach: float) -> tuple[int, int]:
    """Scanning by rows keeps a long diagonal wall from costing its whole bounding box."""
    below, above = row * lattice.step - reach, row * lattice.step + reach
    low, high = np.inf, -np.inf
    for k in range(3):
        ax, ay, bx, by = corners[k - 1, 0], corners[k - 1, 1], corners[k, 0], corners[k, 1]
        if max(ay, by) < below or min(ay, by) > above:
            continue
        if ay != by:
            run = (bx - ax) / (by - ay)
            bx = ax + (min(max(by, below), above) - ay) * run
            ax += (min(max(ay, below), above) - ay) * run
        low, high = min(low, ax, bx), max(high, ax, bx)
    return _indices(low - reach, high + reach, lattice.step, lattice.columns)


@kernel
def cast_down(triangles: Array, lattice: Lattice) -> tuple[Array, Array, Array]:
    """Column, height and slope traits of every crossing of a column and a triangle."""
    corners = np.empty((3, 3))
    count = 0
    for fill in (False, True):
        column, z, slope = np.empty(count, np.int32), np.empty(count), np.empty(count, np.uint8)
        count = 0
        for triangle in triangles:
            _localise(triangle, lattice, corners)
            x, y, height = corners[0, 0], corners[0, 1], corners[0, 2]
            ux, uy, uz = corners[1, 0] - x, corners[1, 1] - y, corners[1, 2] - height
            vx, vy, vz = corners[2, 0] - x, corners[2, 1] - y, corners[2, 2] - height
            nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
            upward = abs(nz) / np.sqrt(nx * nx + ny * ny + nz * nz)
            if not upward > 0.01:
                continue
            traits = WALKABLE * (upward > _STEEPEST_NZ) + LEVEL * (upward > _LEVEL_NZ)
            row_from, row_to = _rows_near(corners, lattice, 1e-7)
            for row in range(row_from, row_to):
                left, right = _columns_near(corners, lattice, row, 1e-7)
                for i in range(left, right):
                    if fill:
                        dx, dy = i * lattice.step - x, row * lattice.step - y
                        column[count] = row * lattice.columns + i
                        z[count] = height - (nx * dx + ny * dy) / nz
                        slope[count] = traits
                    count += 1
    return column, z, slope


@kernel
def _floors(column: Array, z: Array, slope: Array, size: int) -> tuple[Array, Array, Array]:
    """Stack the crossings, and keep those that are flat enough and have headroom."""
    end = np.zeros(size + 1, np.int32)
    for each in column:
        end[each + 1] += 1
    for each in range(size):
        end[each + 1] += end[each]
    order = np.empty(len(z), np.int32)
    for hit, each in enumerate(column):
        order[end[each]] = hit
        end[each] += 1

    first = np.zeros(size + 1, np.int32)
    heights, traits = np.empty(len(z)), np.empty(len(z), np.uint8)
    count = begin = 0
    for each in range(size):
        stop = end[each]
        for k in range(begin + 1, stop):
            hit = order[k]
            while k > begin and z[order[k - 1]] > z[hit]:
                order[k] = order[k - 1]
                k -= 1
            order[k] = hit
        sheets = found = 0
        for k in range(begin, stop):
            sheets += 1
            found |= slope[order[k]]
            above = stop - k - 1
            gap = z[order[k + 1]] - z[order[k]] if above else np.inf
            if gap < _SAME_SHEET:
                continue
            overhead = k + 1
            while overhead < stop and slope[order[overhead]] & LAID and gap > _LEG_RADIUS:
                overhead += 1
            headroom = z[order[overhead]] - z[order[k]] if overhead < stop else np.inf
            if headroom >= HEADROOM and found & WALKABLE:
                heights[count] = z[order[k]]
                traits[count] = (
                    found
                    + COVERED * (above > 0)
                    + IN_SOLID * (sheets > 1 and not found & LAID) * (above % 2)
                    + LOW * (gap < _LOWEST_ROOM)
                )
                count += 1
            sheets = found = 0
        first[each + 1], begin = count, stop
    return first, heights[:count].copy(), traits[:count].copy()


@kernel
def _step_to(first: Array, z: Array, column: int, height: float) -> int:
    """The floor of a column that is within one riser of a height, or -1."""
    for floor in range(first[column], first[column + 1]):
        if abs(z[floor] - height) <= MAX_RISER:
            return floor
    return -1


@kernel
def _cracks(first: Array, z: Array, lattice: Lattice) -> tuple[Array, Array]:
    """Floors to add in narrow gaps that have floor on both sides."""
    widest = int(WIDEST_CRACK / lattice.step) + 1
    count = 0
    for fill in (False, True):
        columns, heights = np.empty(count, np.int32), np.empty(count)
        count = 0
        for column in range(len(first) - 1):
            for floor in range(first[column], first[column + 1]):
                for axis in range(2):
                    stride = lattice.columns if axis else 1
                    along = column // lattice.columns if axis else column % lattice.columns
                    room = (lattice.rows if axis else lattice.columns) - along
                    for span in range(1, min(widest + 1, room)):
                        beyond = _step_to(first, z, column + span * stride, z[floor])
                        if beyond < 0:
                            continue
                        for k in range(1, span):
                            if fill:
                                columns[count] = column + k * stride
                                heights[count] = max(z[floor], z[beyond])
                            count += 1
                        break
    return columns, heights


@kernel
def on_ledges(first: Array, z: Array, lattice: Lattice) -> Array:
    """True for floors under three columns wide, such as the top of a parapet, which are no path."""
    ledge = np.ones(len(z), np.bool_)
    around = np.empty(9, np.int64)
    for row in range(1, lattice.rows - 1):
        for column in range(row * lattice.columns + 1, (row + 1) * lattice.columns - 1):
            for floor in range(first[column], first[column + 1]):
                for k in range(9):
                    beside = column + (k // 3 - 1) * lattice.columns + k % 3 - 1
                    around[k] = _step_to(first, z, beside, z[floor])
                if min(around[1], around[3], around[5], around[7]) >= 0:
                    for each in around:
                        if each >= 0:
                            ledge[each] = False
    return ledge


@kernel
def _block(triangles: Array, lattice: Lattice, first: Array, z: Array, blocked: Array) -> None:
    heights = (MAX_RISER, _KNEE, _SHOULDER, HEADROOM)
    radii = (_LEG_RADIUS, BODY_RADIUS, _HEAD_RADIUS)
    corners, spare = np.empty((3, 3)), np.empty((6, 3))
    slabs, sizes = np.empty((3, 6, 3)), np.empty(3, np.int64)
    for triangle in triangles:
        _localise(triangle, lattice, corners)
        bottom = min(corners[0, 2], corners[1, 2], corners[2, 2])
        top = max(corners[0, 2], corners[1, 2], corners[2, 2])
        clipped_at = np.nan
        row_from, row_to = _rows_near(corners, lattice, BODY_RADIUS)
        for row in range(row_from, row_to):
            left, right = _columns_near(corners, lattice, row, BODY_RADIUS)
            for i in range(left, right):
                column = row * lattice.columns + i
                for floor in range(first[column], first[column + 1]):
                    feet = z[floor]
                    if top <= feet + MAX_RISER or bottom >= feet + HEADROOM or blocked[floor]:
                        continue
                    if feet != clipped_at:
                        clipped_at = feet
                        for k in range(3):
                            low, high = feet + heights[k], feet + heights[k + 1]
                            sizes[k] = _slab(corners, low, high, spare, slabs[k])
                    x, y = i * lattice.step, row * lattice.step
                    for k in range(3):
                        if _touches(slabs[k], sizes[k], x, y, radii[k]):
                            blocked[floor] = True
                            break


@kernel
def _slab(corners: Array, low: float, high: float, spare: Array, result: Array) -> int:
    """Write the part of a triangle between two heights, and return its number of corners."""
    return _clip(spare, _clip(corners, 3, low, 1.0, spare), high, -1.0, result)


@kernel
def _clip(polygon: Array, corners: int, height: float, side: float, result: Array) -> int:
    count = 0
    for k in range(corners):
        following = k + 1 if k + 1 < corners else 0
        a, b = side * (polygon[k, 2] - height), side * (polygon[following, 2] - height)
        if a > 0:
            for axis in range(3):
                result[count, axis] = polygon[k, axis]
            count += 1
        if (a > 0) != (b > 0):
            for axis in range(3):
                change = polygon[following, axis] - polygon[k, axis]
                result[count, axis] = polygon[k, axis] + change * a / (a - b)
            count += 1
    return count


@kernel
def _touches(polygon: Array, corners: int, x: float, y: float, radius: float) -> bool:
    """Whether a disc meets a convex polygon's outline in plan. Headroom covers its interior."""
    for k in range(corners):
        following = k + 1 if k + 1 < corners else 0
        ax, ay = polygon[k, 0] - x, polygon[k, 1] - y
        dx, dy = polygon[following, 0] - polygon[k, 0], polygon[following, 1] - polygon[k, 1]
        along = min(max(-(ax * dx + ay * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
        if (ax + along * dx) ** 2 + (ay + along * dy) ** 2 < (radius - 1e-6) ** 2:
            return True
    return False
