"""Measures a model's rooms, walls, doorways and steps, in whatever unit it has."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.geometry.probes import probe
from sightwalk.core.building.geometry.triangles import area_vectors, box_of, spans

_PROBES = 200
_MOST_FACES = 4000
"""Steps are sought among this many of the largest faces, and lintels among five times as many."""


class Survey(NamedTuple):
    """What a model would be with z up. Rooms and walls are sampled by their area of wall."""

    size: Array
    """The length of all that is upright, the whole model's breadth, and the former's height."""
    counts: Array
    """How much each room counts. The inside of a slab or a cupboard counts for little."""
    heights: Array
    """(n, 2) of rooms. With no floor or ceiling, that of one wall face and that of all walls."""
    widths: Array
    thicknesses: Array
    doorways: Array
    """(n, 2) width and height of the openings that are shaped like doors."""
    heads: Array
    """The height above the floor of every lintel, a window's too."""
    risers: Array
    levels: Array
    """The commonest distances between level faces and the next ones up."""
    unenclosed: float
    """The share of the rooms' sides that have no wall."""
    floorless: float
    """The share of the rooms that have a ceiling but no floor."""
    leaning: float
    """The share of faces that are neither level nor upright."""
    scatter: float
    """The entropy of the corners' heights, in nats."""

    @property
    def has_interior(self) -> bool:
        """Whether it has thin walls or lintels, as the bare blocks of a town have not."""
        if not len(self.heights):
            return False
        thin = self.thicknesses < 0.17 * (self.counts @ self.heights[:, 1])
        return bool(thin.sum() > _PROBES / 5 or len(self.heads) >= 4)


def survey_of(triangles: Array) -> Survey:
    triangles = np.ascontiguousarray(triangles - triangles[0, 0])
    vectors = area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1) + 1e-300
    slope = np.abs(vectors[:, 2]) / areas
    weights = _capped(areas)
    upright = np.flatnonzero((slope < 0.05) & (areas > 1e-12 * areas.max() + 1e-300))
    low, high = box_of(triangles[upright] if len(upright) else triangles)
    turns = np.linspace(0, np.pi, 12, endpoint=False)
    plan = triangles[_largest(np.arange(len(areas)), areas), :, :2].reshape(-1, 2)
    breadth = np.ptp(plan @ np.array([np.cos(turns), np.sin(turns)]), axis=0).min()
    size = np.array([(high - low)[:2].max(), breadth, high[2] - low[2]])
    walls = _WallFaces(triangles, upright, vectors, weights, low[2], high[2])
    counts, heights, widths, thicknesses, unenclosed, floorless = walls.rooms()
    level = _largest(np.flatnonzero(slope > 0.999), areas)
    return Survey(
        size,
        counts,
        heights,
        widths,
        thicknesses,
        *walls.openings(),
        _risers(triangles[level]),
        _levels(triangles[level, 0, 2], weights[level]),
        unenclosed,
        floorless,
        float(np.average((slope > 0.02) & (slope < 0.998), weights=weights)),
        _scatter(triangles[:, :, 2], weights),
    )


def _capped(areas: Array) -> Array:
    """The few huge faces of a site must not outvote the building on it."""
    rank = min(24, len(areas) // 2 + 1)
    return np.minimum(areas, np.partition(areas, -rank)[-rank])


def _largest(faces: Array, areas: Array, most: int = _MOST_FACES) -> Array:
    return faces[np.argsort(-areas[faces], kind="stable")[:most]]


class _WallFaces:
    def __init__(
        self, triangles: Array, faces: Array, vectors: Array, weights: Array, low: float, top: float
    ) -> None:
        self.triangles, self.faces, self.vectors, self.weights = triangles, faces, vectors, weights
        self.low, self.top = low, top
        self.random = np.random.default_rng(0)

    def either_side(self, faces: Array, points: Array, hair: Array) -> tuple[Array, Array, Array]:
        """Points just before each face and then just behind, their facing, and what they see."""
        normals = self.vectors[faces, :2]
        facing = np.concatenate([normals, -normals])
        facing /= np.linalg.norm(facing, axis=1, keepdims=True)
        points = np.tile(points, (2, 1))
        points[:, :2] += facing * np.tile(hair, 2)[:, None]
        return points, facing, probe(self.triangles, points, facing)

    def rooms(self) -> tuple[Array, Array, Array, Array, float, float]:
        if not len(self.faces):
            return np.empty(0), np.empty((0, 2)), np.empty(0), np.empty(0), 0.0, 0.0
        total = np.cumsum(self.weights[self.faces])
        faces = self.faces[np.searchsorted(total, (np.arange(_PROBES) + 0.5) / _PROBES * total[-1])]
        corners = self.triangles[faces]
        on_face = np.einsum("ij,ijk->ik", self.random.dirichlet((1, 1, 1), _PROBES), corners)
        bottom, top = spans(corners, 2)
        points, facing, seen = self.either_side(faces, on_face, 1e-3 * (top - bottom))
        across = seen[:, 0].sum(axis=1)
        nearer = np.minimum(*across.reshape(2, -1))
        extent = np.minimum(seen[:, 1:].sum(axis=2).max(axis=1), self.top - self.low)
        is_wall = (across == np.tile(nearer, 2)) & (across < 0.25 * extent)
        # Sills, shelves and eaves stand by the wall, so a room is measured from farther in.
        is_room = np.isfinite(across) & ~is_wall
        if not is_room.any():  # free-standing walls
            heights = np.column_stack([top - bottom, np.full(_PROBES, self.top - self.low)])
            counts, widths = np.full(_PROBES, 1 / _PROBES), np.full(_PROBES, np.inf)
            return counts, heights, widths, across[is_wall], 1.0, 0.0
        points, facing, bottom, top = (
            each[is_room] for each in (points, facing, np.tile(bottom, 2), np.tile(top, 2))
        )
        depth = across[is_room] * self.random.uniform(0.1, 0.5, len(points))
        points[:, :2] += facing * depth[:, None]
        seen, z = probe(self.triangles, points, facing), points[:, 2]
        above, below = seen[:, 2].T
        heights = np.column_stack(
            [
                np.where(np.isfinite(above), above, ceiling - z)
                + np.where(np.isfinite(below), below, z - floor)
                for floor, ceiling in ((bottom, top), (self.low, self.top))
            ]
        )
        widths = seen[:, :2].sum(axis=2).min(axis=1)
        least = np.minimum(heights[:, 1], widths)
        # A space beneath most walls, and far wider than all that stands on it, is solid ground.
        base = np.median(corners[..., 2].min(axis=1))
        built = np.ptp(on_face[on_face[:, 2] >= base, :2], axis=0).min()
        least[(z + above < base + least / 4) & (widths > 1.5 * built)] = 0
        counts = np.minimum(least, np.quantile(least, 0.75)) ** 2 + 1e-300
        counts /= counts.sum()
        return (
            counts,
            heights,
            widths,
            across[is_wall],
            float(np.isinf(seen[:, 1]).any(axis=1) @ counts),
            float((np.isinf(below) & np.isfinite(above)) @ counts),
        )

    def openings(self) -> tuple[Array, Array]:
        """A wall face that ends below in a level edge, with nothing under it, is a lintel."""
        faces = _largest(self.faces, np.linalg.norm(self.vectors, axis=1), 5 * _MOST_FACES)
        corners = self.triangles[faces]
        corners = np.take_along_axis(corners, np.argsort(corners[..., 2:], axis=1), axis=1)
        start, end, apex = corners.swapaxes(0, 1)
        width = np.linalg.norm(end - start, axis=1)
        is_lintel = (end[:, 2] - start[:, 2] < 1e-3 * width) & (apex[:, 2] - end[:, 2] > width / 20)
        chosen = np.flatnonzero(is_lintel & (start[:, 2] - self.low > width / 2))
        # A few of each size will do, or the feet of a tower's walls would use up every probe.
        sizes = np.round(10 * np.log([width[chosen], (apex - end)[chosen, 2]]))
        _, kind = np.unique(sizes[0] + 1j * sizes[1], return_inverse=True)
        by_kind = np.lexsort((self.random.random(len(kind)), kind))
        rank = np.arange(len(kind)) - np.searchsorted(kind[by_kind], kind[by_kind])
        chosen = chosen[np.sort(by_kind[rank < 8])[: 2 * _PROBES]]
        width, under = width[chosen], (start + end)[chosen] / 2
        under[:, 2] -= width / 50
        _, _, seen = self.either_side(faces[chosen], under, width / 200)
        is_open = seen[:, 0, 1].reshape(2, -1).min(axis=0) > width / 100
        # One side of a face is within the wall, over any sill, and the other over the floor.
        drops = np.minimum(seen[:, 2, 1].reshape(2, -1), under[:, 2] - self.low) + width / 50
        high, head = drops.min(axis=0), drops.max(axis=0)
        is_door = is_open & (high > width) & (high < 4 * width) & (high > 0.75 * head)
        return np.column_stack([width, high])[is_door], head[is_open & (high > width / 4)]


def _risers(level: Array) -> Array:
    """The rise from each level face that starts a run of five, at the pitch of a stair."""
    longest = np.linalg.norm(level - np.roll(level, 1, axis=1), axis=2).argmax(axis=1)
    rows = np.arange(len(level))
    # The middle of a triangle's longest side is that of the rectangle which it halves.
    middles = np.unique((level[rows, longest] + level[rows, longest - 1]) / 2, axis=0)
    rises = _flights(middles[np.argsort(middles[:, 2])])
    return rises[rises > 0]


@kernel
def _flights(treads: Array) -> Array:
    """Each tread's rise, or 0. They are sorted by height."""
    rises = np.zeros(len(treads))
    for low in range(len(treads)):
        nearest = np.inf
        for high in range(_count_below(treads, treads[low, 2]), len(treads)):
            rise = treads[high, 2] - treads[low, 2]
            if rise > 2 * nearest or rises[low]:
                break
            x, y = treads[high, 0] - treads[low, 0], treads[high, 1] - treads[low, 1]
            if 0.4**2 * (x * x + y * y) < rise**2 < 0.95**2 * (x * x + y * y) < (7 * nearest) ** 2:
                nearest = min(nearest, rise)
                rises[low] = rise * _goes_on(treads, low, x, y, rise)
    return rises


@kernel
def _goes_on(treads: Array, low: int, x: float, y: float, rise: float) -> bool:
    slack = 0.1 * rise
    for count in range(2, 5):
        z = treads[low, 2] + count * rise
        for at in range(_count_below(treads, z - slack), _count_below(treads, z + slack)):
            off_x = treads[at, 0] - treads[low, 0] - count * x
            if abs(off_x) < slack and abs(treads[at, 1] - treads[low, 1] - count * y) < slack:
                break
        else:
            return False
    return True


def _levels(heights: Array, weights: Array) -> Array:
    if not len(heights) or not (span := np.ptp(heights)):
        return np.empty(0)
    _, first, level = np.unique(np.round(heights / span, 5), return_index=True, return_inverse=True)
    return np.diff(np.sort(heights[first[np.argsort(-np.bincount(level, weights))[:8]]]))


def _scatter(heights: Array, weights: Array) -> float:
    level = np.round((heights - heights.min()) / (np.ptp(heights) / 500 or 1.0)).astype(int)
    shares = np.bincount(level.ravel(), np.repeat(weights**0.5, 3))
    shares = shares[shares > 0] / shares.sum()
    return float(-(shares * np.log(shares)).sum())


@kernel
def _count_below(treads: Array, z: float) -> int:
    """How many lie at or below a height. np.searchsorted takes most of a second to compile."""
    low, high = 0, len(treads)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if treads[middle, 2] <= z else (low, middle)
    return low
