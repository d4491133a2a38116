"""Who sees whom between heights: the 3D line between two eyes, tested by Embree.

Most such lines end in a floor or a wall. So a few are tried between each two blocks of points,
and the triangle that stops one strikes out the other lines that cross it. Only the rest are cast.
"""

from collections.abc import Iterator

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, Role
from sightwalk.core.building.geometry.sections import HAIR
from sightwalk.core.isovist.embree import RayScene
from sightwalk.core.isovist.sight import sight_of
from sightwalk.core.isovist.visibility.bit_operations import FULL, ONE, ZERO, count_bits, lowest_bit
from sightwalk.core.work import in_parallel

_ROUNDS = 48
_WORTHWHILE = 24  # lines; striking out costs as much as casting about this many
_PATIENCE = 4  # poor tries in a row, after which two blocks' other lines are simply cast
_BLOCKS_AT_ONCE = 128
_ASIDE = 1e-3  # m; float32 can tell which side of a wall this is


def join_across(building: Building, eyes: Array, stops: Array) -> Iterator[tuple[int, Array]]:
    """For each block, (64, words) bits: which nodes before its entry of `stops` each node sees."""
    mesh, centre = building.mesh, eyes.mean(axis=0)
    triangles = mesh.triangles[mesh.roles == Role.SOLID] - centre
    solid = RayScene(triangles, quick=True)
    eyes = _off_walls(building, solid, eyes, centre)
    eyes = np.pad(eyes, ((0, -len(eyes) % 64), (0, 0)), "edge")
    tiles = np.ascontiguousarray(eyes.reshape(-1, 64, 3).transpose(0, 2, 1))

    def join(block: int) -> tuple[int, Array]:
        rows = slice(64 * block, min(64 * block + 64, len(stops)))
        own, open_lines = eyes[rows], _all_before(stops[rows])
        patience = np.full(len(open_lines), _PATIENCE)
        for turn in range(_ROUNDS):
            near, far = _samples(open_lines, patience, turn)
            if not len(near):
                break
            hits = solid.between(own[near], eyes[far])
            _strike_out(open_lines, patience, own, tiles, far, hits, triangles)
        bits = np.zeros((64, len(open_lines)), np.uint64)
        for first in range(0, len(open_lines), _BLOCKS_AT_ONCE):
            near, far, starts, ends = _lines(open_lines, first, own, eyes)
            _mark(bits, near, far, solid.between(starts, ends))
        return block, bits

    return in_parallel("Joining the storeys", join, np.unique(np.flatnonzero(stops) // 64).tolist())


def _off_walls(building: Building, solid: RayScene, eyes: Array, centre: Array) -> Array:
    """The eyes from `centre`. One on a wall steps to its isovist's side, or it would see both."""
    moved = eyes - centre + np.array([0, 0, HAIR])
    near = np.zeros(len(eyes), bool)
    for probe in _ASIDE * np.array([(1, 0, 0), (0, 1, 0)]):
        near |= solid.between(moved - probe, moved + probe) >= 0
    heights = eyes[:, 2].round(4)
    for height in np.unique(heights[near]):
        rows = np.flatnonzero(near & (heights == height))
        steps = sight_of(building).section(float(height)).steps_off_walls(eyes[rows, :2])
        moved[rows, :2] += _ASIDE * steps / np.maximum(np.hypot(*steps.T), 1e-300)[:, None]
    return moved


@kernel
def _all_before(stops: Array) -> Array:
    """(blocks, rows) words, with a bit for each line that is yet to be decided."""
    lines = np.zeros(((stops.max() + 63) // 64, len(stops)), np.uint64)
    for row, stop in enumerate(stops):
        lines[: stop // 64, row] = FULL
        if stop % 64:
            lines[stop // 64, row] = (ONE << np.uint64(stop % 64)) - ONE
    return lines


@kernel
def _samples(lines: Array, patience: Array, turn: int) -> tuple[Array, Array]:
    """The row and the node of one open line to each block that is worth another try."""
    near, far, count = np.empty(len(lines), np.int64), np.empty(len(lines), np.int64), 0
    for block in range(len(lines)):
        left = 0
        for row in range(lines.shape[1] if patience[block] else 0):
            left += count_bits(lines[block, row])
        if left < _WORTHWHILE:
            patience[block] = 0
            continue
        skip, row = int((0.5 + 0.618034 * turn) % 1 * left), 0
        while skip >= count_bits(lines[block, row]):
            skip -= count_bits(lines[block, row])
            row += 1
        word = lines[block, row]
        for _ in range(skip):
            word &= word - ONE
        near[count], far[count] = row, 64 * block + lowest_bit(word)
        count += 1
    return near[:count], far[:count]


@kernel
def _strike_out(
    lines: Array,
    patience: Array,
    own: Array,
    tiles: Array,
    far: Array,
    hits: Array,
    triangles: Array,
) -> None:
    """Drop the lines to each block of `far` that pass through the triangle that it has hit."""
    for k in range(len(hits)):
        block, struck = far[k] // 64, 0
        for row in range(len(own) if hits[k] >= 0 else 0):
            if lines[block, row]:
                hidden = lines[block, row] & _shadow(triangles, hits[k], own, row, tiles, block)
                lines[block, row] ^= hidden
                struck += count_bits(hidden)
        patience[block] = _PATIENCE if struck >= _WORTHWHILE else patience[block] - 1


@kernel(inline="always")
def _normal(a: tuple[float, ...], b: tuple[float, ...], sign: float) -> tuple[float, float, float]:
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    return sign * x, sign * y, sign * z


@kernel(_nrt=False, fastmath={"contract"})
def _shadow(corners: Array, hit: int, own: Array, row: int, tiles: Array, block: int) -> np.uint64:
    """A bit for each eye of a block that lies behind one triangle, as seen from own[row]."""
    x, y, z = own[row, 0], own[row, 1], own[row, 2]
    a = corners[hit, 0, 0] - x, corners[hit, 0, 1] - y, corners[hit, 0, 2] - z
    b = corners[hit, 1, 0] - x, corners[hit, 1, 1] - y, corners[hit, 1, 2] - z
    c = corners[hit, 2, 0] - x, corners[hit, 2, 1] - y, corners[hit, 2, 2] - z
    u = _normal(b, c, 1.0)
    volume = u[0] * a[0] + u[1] * a[1] + u[2] * a[2]
    if abs(volume) < 1e-9:
        return ZERO
    u, v, w = _normal(b, c, 1 / volume), _normal(c, a, 1 / volume), _normal(a, b, 1 / volume)
    hidden = ZERO
    for k in range(64):
        px, py, pz = tiles[block, 0, k] - x, tiles[block, 1, k] - y, tiles[block, 2, k] - z
        # The eye as a mix of the three corners.
        of_a = u[0] * px + u[1] * py + u[2] * pz
        of_b = v[0] * px + v[1] * py + v[2] * pz
        of_c = w[0] * px + w[1] * py + w[2] * pz
        behind = (of_a >= 0) & (of_b >= 0) & (of_c >= 0) & (of_a + of_b + of_c > 1 + 1e-9)
        hidden |= np.uint64(behind) << np.uint64(k)
    return hidden


@kernel
def _lines(lines: Array, first: int, own: Array, eyes: Array) -> tuple[Array, Array, Array, Array]:
    """The open lines to some blocks from `first` on: their rows, nodes, starts and ends."""
    some, count = lines[first : first + _BLOCKS_AT_ONCE], 0
    for word in some.flat:
        count += count_bits(word)
    near, far = np.empty(count, np.int32), np.empty(count, np.int32)
    starts, ends = np.empty((count, 3), np.float32), np.empty((count, 3), np.float32)
    count = 0
    for block in range(len(some)):
        for row in range(some.shape[1]):
            word = some[block, row]
            while word:
                near[count], far[count] = row, 64 * (first + block) + lowest_bit(word)
                for axis in range(3):
                    starts[count, axis], ends[count, axis] = own[row, axis], eyes[far[count], axis]
                word &= word - ONE
                count += 1
    return near, far, starts, ends


@kernel
def _mark(bits: Array, near: Array, far: Array, hits: Array) -> None:
    for k in range(len(hits)):
        if hits[k] < 0:
            bits[near[k], far[k] >> 6] |= ONE << np.uint64(far[k] & 63)
