"""The cutaway: every storey at once, pulled apart and seen from outside, with a map draped on."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building
from sightwalk.core.building.floors.grid import Grid
from sightwalk.core.building.floors.raster import PIXEL
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.views.depth_buffer import Clusters, DepthBuffer, clustered, see
from sightwalk.core.views.lens import Lens, lens_at
from sightwalk.core.views.shading import crease_shade, edge_ink
from sightwalk.core.views.slices import FLOOR, GLASS, WALL, slice_of, slices_of

_FIELD = math.radians(24)
_SUN = np.array([0.87, 0.49, 0.0])
_FULL_SPREAD = 0.62
"""The widest gap between storeys, as a share of the plan's diagonal."""


class Orbit(NamedTuple):
    heading: float = math.radians(62)
    dip: float = math.radians(30)
    """Below the horizon."""
    zoom: float = 1.0
    """At 1 the whole building fits the picture."""
    pan: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """From the building's middle to the point looked at, in metres."""
    spread: float = 0.7
    """0 stacks the storeys as built. At 1 none hides another."""


class Drape(NamedTuple):
    grid: Grid
    colours: Array
    """(cells, 4) RGBA bytes."""


class Picture(NamedTuple):
    rgba: Array
    lens: Lens
    nearness: Array


class Cutaway:
    def __init__(self, building: Building) -> None:
        self.building = building
        triangles, self._kind, self._storey, self._normals = slices_of(building)
        low, high = box_of(triangles)
        self._origin, self._half = (low + high) / 2, (high - low) / 2
        self._triangles = (triangles - self._origin).astype(np.float32)
        sunlit = 0.74 + 0.22 * np.abs(self._normals @ _SUN)
        self._light = np.where(self._kind == WALL, sunlit, 0.6 + 0.4 * np.abs(self._normals[:, 2]))
        self._spread: tuple[float, Clusters, Clusters] | None = None

    def lens(self, orbit: Orbit, size: tuple[int, int]) -> Lens:
        lens = lens_at(np.zeros(3), orbit.heading, -orbit.dip, size, _FIELD)
        return lens._replace(eye=orbit.pan - lens.axes[2] * self._distance(orbit, lens))

    def panned(self, orbit: Orbit, size: tuple[int, int], right: float, down: float) -> Orbit:
        """With the picture moved by that many pixels."""
        lens = self.lens(orbit, size)
        shift = (right, down) @ lens.axes[:2] * self._distance(orbit, lens) / lens.focal
        x, y, z = (orbit.pan - shift).tolist()
        return orbit._replace(pan=(x, y, z))

    def draw(
        self, orbit: Orbit, size: tuple[int, int], tones: Array, drape: Drape | None
    ) -> Picture:
        """`tones` is (5, 3) RGB: floors, walls, cuts, glass and the background."""
        lens, lifts = self.lens(orbit, size), self._lifts(orbit)
        if (parts := self._spread) is None or parts[0] != orbit.spread:
            triangles, glass = self._triangles.copy(), self._kind == GLASS
            triangles[:, :, 2] += lifts[self._storey, None]
            parts = orbit.spread, clustered(triangles, ~glass), clustered(triangles, glass)
            self._spread = parts
        seen = see(parts[1], lens)
        panes = see(parts[2], lens, seen).triangle
        cells, colours = np.full(panes.shape, -1, np.int32), np.zeros((1, 4), np.uint8)
        if drape is not None:
            colours = drape.colours
            self._find_cells(drape.grid, lens, seen, lifts, cells)
        step = max(int(math.sqrt(panes.size / 40_000)), 2)
        corners, lines = (
            crease_shade(lens, seen, self._normals, step),
            edge_ink(lens, seen, self._normals),
        )
        surfaces = seen.triangle, self._kind, self._light, panes
        rgba = _paint(*surfaces, cells, colours, corners, step, lines, np.asarray(tones, float))
        return Picture(rgba, lens, seen.nearness)

    def project(self, points: Array, orbit: Orbit, lens: Lens, rise: float = 0.0) -> Array:
        """The column, row and depth of what is `rise` metres above (n, 3) standing places."""
        placed = points - self._origin
        placed[:, 2] += self._lifts(orbit)[slice_of(self.building, points[:, 2])] + rise
        viewed = (placed - lens.eye) @ lens.axes.T
        viewed[:, :2] *= lens.focal / np.maximum(viewed[:, 2:], 1e-3)
        return viewed + np.array([lens.width / 2, lens.height / 2, 0])

    def _lifts(self, orbit: Orbit) -> Array:
        order = np.arange(len(self.building.elevations))
        return (order - order.mean()) * orbit.spread * _FULL_SPREAD * 2 * np.hypot(*self._half[:2])

    def _distance(self, orbit: Orbit, lens: Lens) -> float:
        """Fits an upright cylinder, so that the building keeps its size as it turns."""
        radius, rise = np.hypot(*self._half[:2]), self._half[2] + self._lifts(orbit)[-1]
        sin, cos = math.sin(orbit.dip), math.cos(orbit.dip)
        upright = (rise * cos + radius * sin) * 2.05 * lens.focal / lens.height
        across = radius * 2.05 * lens.focal / lens.width
        return float(
            max(upright + abs(radius * cos - rise * sin), across + rise * sin) / orbit.zoom
        )

    def _find_cells(
        self, grid: Grid, lens: Lens, seen: DepthBuffer, lifts: Array, cells: Array
    ) -> None:
        floors = np.where(self._kind == FLOOR, self._storey, -9)
        placed, reach = lens._replace(eye=lens.eye + self._origin), MAX_RISER + grid.spacing / 3
        for storey in np.unique(grid.storey).tolist():
            raster, (left, _, bottom, _) = grid.raster(storey)
            where = raster, left, bottom, grid.points, reach
            _look_up(placed, seen, floors, storey, lifts, *where, cells)


def is_seen(picture: Picture, projected: Array) -> Array:
    """Which of the points from `Cutaway.project` nothing hides."""
    column, row, depth = projected.T
    height, width = picture.nearness.shape
    near = picture.nearness[
        row.clip(0, height - 1).astype(int), column.clip(0, width - 1).astype(int)
    ]
    return (depth > 0) & (near * (depth * (1 - 3 / picture.lens.focal) - 0.3) < 1)


@kernel
def _look_up(
    lens: Lens,
    seen: DepthBuffer,
    floors: Array,
    storey: int,
    lifts: Array,
    raster: Array,
    left: float,
    bottom: float,
    points: Array,
    reach: float,
    cells: Array,
) -> None:
    """Give each pixel of floor its cell of `storey`, whose stairs may hang on the slice below."""
    axes, eye = lens.axes, lens.eye
    for j in range(lens.height):
        v = (j - (lens.height - 1) / 2) / lens.focal
        for i in range(lens.width):
            index = seen.triangle[j, i]
            if index < 0 or cells[j, i] >= 0 or not 0 <= storey - floors[index] <= 1:
                continue
            u, depth = (i - (lens.width - 1) / 2) / lens.focal, 1 / seen.nearness[j, i]
            x = (eye[0] + (axes[0, 0] * u + axes[1, 0] * v + axes[2, 0]) * depth - left) / PIXEL
            y = (eye[1] + (axes[0, 1] * u + axes[1, 1] * v + axes[2, 1]) * depth - bottom) / PIXEL
            z = eye[2] + (axes[1, 2] * v + axes[2, 2]) * depth - lifts[floors[index]]
            if 0 <= x < raster.shape[1] and 0 <= y < raster.shape[0]:
                cell = raster[int(y), int(x)]
                if cell >= 0 and abs(points[cell, 2] - z) < reach:
                    cells[j, i] = cell


@kernel(fastmath=True)
def _paint(
    found: Array,
    kind: Array,
    light: Array,
    panes: Array,
    cells: Array,
    colours: Array,
    corners: Array,
    step: int,
    lines: Array,
    tones: Array,
) -> Array:
    """The map takes no shadow, so that its colours are those of the colour bar."""
    image = np.full((*found.shape, 4), 255, np.uint8)
    for j in range(found.shape[0]):
        row, down = j // step, j % step / step
        for i in range(found.shape[1]):
            index, cell = found[j, i], cells[j, i]
            tone, lit = -1, 1.0
            if index >= 0:
                at, right = np.uint32(i) // np.uint32(step), np.uint32(i) % np.uint32(step) / step
                upper = corners[row, at] * (1 - right) + corners[row, at + 1] * right
                lower = corners[row + 1, at] * (1 - right) + corners[row + 1, at + 1] * right
                tone, lit = kind[index], light[index] * (1 - 0.5 * (upper + (lower - upper) * down))
            for k in range(3):
                value = tones[tone, k] * lit
                if cell >= 0:
                    value += (colours[cell, k] - value) * colours[cell, 3] * (1 / 255)
                if panes[j, i] >= 0:
                    value += (tones[GLASS, k] - value) * 0.35
                image[j, i, k] = value * 0.68 if lines[j, i] else value
    return image
