"""The visibility graph as a matrix of bits, in an order that keeps neighbours together."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility.at_one_height import join_level
from sightwalk.core.isovist.visibility.between_heights import join_across
from sightwalk.core.isovist.visibility.bit_operations import FULL, ONE, count_bits
from sightwalk.core.work import in_chunks

MAX_POINTS = 1_500_000
MAX_EXACT = 150_000
"""The matrix takes n²/8 bytes: 2.8 GB at this limit."""
_WORTH_A_SECTION = 128  # points at one height; fewer are quicker to join by rays
_CURVE_BITS = 20


@dataclass(frozen=True, eq=False)
class VisibilityGraph:
    """Node i is point `order[i]`. A block is 64 consecutive nodes, which lie close together."""

    bits: Array
    """(64 × blocks, blocks) uint64: bit j of bits[i, b] joins node i to node 64b + j."""
    order: Array
    degree: Array

    @property
    def size(self) -> int:
        return len(self.order)

    def by_point(self, values: Array) -> Array:
        """One value a node, put in the order of the points."""
        return values[np.argsort(self.order)]

    def matrix(self) -> Array:
        """(n, n) booleans: whether each point sees each other one. It takes n² bytes."""
        nodes = np.argsort(self.order)
        joined = np.unpackbits(self.bits[nodes].view(np.uint8), axis=1, bitorder="little")
        return joined[:, nodes].view(bool)


def visibility_graph(building: Building, points: ArrayLike) -> VisibilityGraph:
    """Join each two of the (n, 3) points underfoot when nothing solid lies between their eyes.

    Glass and doors do not block. Points that coincide see each other. On a level floor, a line
    that grazes a corner is blocked, and a point on a wall looks to the side where it sees most.
    """
    points = checked_points(building, points)
    check_size(len(points), MAX_EXACT)
    eyes, order, group, heights, stops = levels_of(building, points)
    blocks = -(-len(eyes) // 64)
    bits = np.zeros((64 * blocks, blocks), np.uint64)
    for each, height in enumerate(heights.tolist()):
        first, stop = np.searchsorted(group, [each, each + 1])
        join_level(building, height, eyes[first:stop, :2], int(first), bits)
    for block, words in join_across(building, eyes, stops) if stops.any() else ():
        bits[64 * block : 64 * block + 64, : words.shape[1]] |= words
    in_chunks("Joining the points", lambda part: _mirror(bits, part.start, part.stop), blocks, 32)
    return VisibilityGraph(bits, order, _degrees(bits)[: len(eyes)])


class EyeLevels(NamedTuple):
    """Eyes by height, then along a curve that keeps neighbours together. Eye i is `order[i]`."""

    eyes: Array
    order: Array
    group: Array
    """Which of the `heights` each is at. Those past the last have too few at theirs."""
    heights: Array
    """Where a section joins the eyes."""
    stops: Array
    """Rays join each eye to all those before this one."""


def levels_of(building: Building, points: Array) -> EyeLevels:
    eyes = points + np.array([0, 0, building.settings.eye_height])
    # A sheet's storeys have no slabs to stop a ray, so each is joined by its own section alone.
    is_stacked = building.scene.is_drawing and len(building.elevations) > 1
    if is_stacked:
        eyes[:, 2] += building.elevations[building.storey_of(points[:, 2])] - points[:, 2]
    heights, level, counts = np.unique(eyes[:, 2].round(4), return_inverse=True, return_counts=True)
    has_section = (counts >= _WORTH_A_SECTION) | (len(heights) == 1) | is_stacked
    # The rest go last, a storey at a time.
    rest = len(heights) + np.floor(eyes[:, 2] / 3).astype(int) - int(eyes[:, 2].min(initial=0) // 3)
    group = np.where(has_section[level], has_section.cumsum()[level] - 1, rest)
    order = np.lexsort((along_hilbert_curve(eyes[:, :2] - building.bounds[0]), group))
    group, heights = group[order], heights[has_section]
    stops = np.where(group < len(heights), np.searchsorted(group, group), np.arange(len(eyes)))
    return EyeLevels(eyes[order], order, group, heights, stops * (not is_stacked))


def check_size(count: float, limit: float = MAX_POINTS, spacing: float | None = None) -> None:
    if count <= limit:
        return
    remedy = "Give fewer points."
    if spacing:
        wider = np.ceil(20 * spacing * np.sqrt(count / limit)) / 20
        remedy = f"Choose a spacing of {wider:g} m or more."
    kind = "" if limit == MAX_POINTS else " for points off a grid, or spread over several heights"
    raise InputError(
        f"A visibility graph of {count:,.0f} points is past the limit of {limit:,.0f}{kind}. "
        f"{remedy}"
    )


def checked_points(building: Building, given: ArrayLike) -> Array:
    """(n, 3) points. Those with no z stand on the lowest storey."""
    points = np.array(given, float, ndmin=2)
    if not points.size:
        return np.empty((0, 3))
    if points.shape[1:] not in ((2,), (3,)):
        raise InputError(f"Give points as an (n, 2) or (n, 3) array, not {points.shape}.")
    check_size(len(points))
    footprint = shapely.Polygon(building.confines)
    inside = shapely.contains_xy(footprint, points[:, :2]) & ~np.isinf(points).any(axis=1)
    for row in np.flatnonzero(~inside):
        where = ", ".join(f"{value:.10g}" for value in points[row])
        raise InputError(
            f"Point {row + 1} ({where}) lies outside the model. "
            "Give points in metres, in the model's own coordinates."
        )
    return building.stand(points)


@kernel
def along_hilbert_curve(xy: Array) -> Array:
    places = np.zeros(len(xy), np.int64)
    scale = (2**_CURVE_BITS - 1) / max(xy.max(), 1e-9) if len(xy) else 1.0
    for row in range(len(xy)):
        x, y = int(max(xy[row, 0], 0) * scale), int(max(xy[row, 1], 0) * scale)
        for bit in range(_CURVE_BITS - 1, -1, -1):
            right, up = (x >> bit) & 1, (y >> bit) & 1
            places[row] = 4 * places[row] + ((3 * right) ^ up)
            if not up:
                x, y = (~y, ~x) if right else (y, x)
    return places


@kernel
def _mirror(bits: Array, first: int, stop: int) -> None:
    """Copy what these blocks of rows hold below the diagonal to their columns above it."""
    tile = np.empty(64, np.uint64)
    for across in range(stop):
        for block in range(max(first, across), stop):
            for k in range(64):
                tile[k] = bits[64 * block + k, across]
                if across == block:
                    tile[k] &= (ONE << np.uint64(k)) - ONE
                    bits[64 * block + k, across] = tile[k]
            if tile.any():
                transpose(tile)
                for k in range(64):
                    bits[64 * across + k, block] |= tile[k]


@kernel
def transpose(tile: Array) -> None:
    """Turn 64 × 64 bits over, by swapping ever smaller quarters."""
    mask = FULL
    for half in (32, 16, 8, 4, 2, 1):
        shift = np.uint64(half)
        mask ^= mask << shift
        for k in range(64):
            if not k & half:
                swapped = ((tile[k] >> shift) ^ tile[k + half]) & mask
                tile[k] ^= swapped << shift
                tile[k + half] ^= swapped


@kernel
def _degrees(bits: Array) -> Array:
    degree = np.zeros(len(bits), np.int64)
    for node in range(len(bits)):
        total = 0
        for block in range(bits.shape[1]):
            total += count_bits(bits[node, block])
        degree[node] = total
    return degree
