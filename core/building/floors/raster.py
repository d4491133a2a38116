"""A storey's floor as pixels, each naming the surface node that it belongs to."""

from typing import NamedTuple

import numpy as np
import shapely
from contourpy import contour_generator

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.floors.surface import STEP, Surface
from sightwalk.core.building.geometry.lattice import Lattice

PIXEL = STEP / 2
_GROWTH = 14
"""Pixels by which the floor spreads from its nodes: enough to fill the corner of a room."""


class Raster(NamedTuple):
    cells: Array
    """(rows, columns) indices, or -1 for no floor. Row 0 has the least y."""
    extent: tuple[float, float, float, float]
    """Left, right, bottom and top, in metres."""

    def outline(self, where: Array | None = None) -> shapely.Geometry:
        """The pixels that hold an index, or those whose index the mask `where` marks."""
        shown = self.cells >= 0
        if where is not None:
            shown &= where[self.cells]
        return outline_of(shown, np.array(self.extent[::2]), PIXEL)


def outline_of(mask: Array, corner: Array, pixel: float) -> shapely.Geometry:
    """The polygons of a (y, x) mask whose first pixel has its low `corner` there."""
    contours = contour_generator(z=np.pad(mask, 1).astype(float), fill_type="OuterOffset")
    polygons = []
    for points, starts in zip(*contours.filled(0.5, 1.5)[:2], strict=True):
        rings = np.split(np.asarray(points), np.asarray(starts)[1:-1])
        shell, *holes = ((_corners(ring) - 0.5) * pixel + corner for ring in rings)
        polygons.append(shapely.Polygon(shell, holes))
    # Only shapely's functions of arrays let go of the GIL.
    return shapely.simplify([shapely.MultiPolygon(polygons)], 0.8 * pixel)[0]


def _corners(ring: Array) -> Array:
    """A closed contour without the points along its straight runs."""
    steps = np.diff(ring, axis=0)
    return ring[np.concatenate([[True], (steps[1:] != steps[:-1]).any(axis=1), [True]])]


def floor_raster(
    surface: Surface,
    shown: Array,
    elevation: float,
    walls: Array,
    rivals: Array | None = None,
    growth: int = _GROWTH,
) -> Raster:
    """Spread the `shown` nodes out to the (n, 2, 2) `walls`, and never through them.

    `rivals` spread too, and are then wiped, so that a room does not seep out along the lawn.
    """
    lattice = surface.lattice
    nodes = np.flatnonzero(shown)
    # Where a ramp passes over the floor, the one nearer the storey's level is painted last.
    nodes = nodes[np.argsort(-np.abs(surface.nodes.z[nodes] - elevation), kind="stable")]
    if rivals is not None:
        nodes = np.concatenate([np.flatnonzero(rivals), nodes])
    coarse = np.full(lattice.size, -1, np.int32)
    coarse[surface.nodes.column_of_each()[nodes]] = nodes
    image = coarse.reshape(lattice.rows, lattice.columns).repeat(2, axis=0).repeat(2, axis=1)
    corner = np.array([lattice.x, lattice.y]) - STEP / 2
    _spread(
        image,
        partings(walls, corner, image.shape),
        lattice,
        *surface.fringe,
        surface.nodes.z,
        growth,
    )
    image[~shown[image]] = -1

    rows, columns = (np.flatnonzero((image >= 0).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        rows = columns = np.zeros(1, int)
    left, right = corner[0] + PIXEL * np.array([columns[0], columns[-1] + 1])
    bottom, top = corner[1] + PIXEL * np.array([rows[0], rows[-1] + 1])
    cropped = image[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return Raster(cropped, (float(left), float(right), float(bottom), float(top)))


def partings(walls: Array, corner: Array, shape: tuple[int, ...]) -> Array:
    """(2, rows, columns) where `walls` part a pixel from the next along x, and along y."""
    in_pixels = (walls - corner) / PIXEL - 0.5
    in_pixels += (3.1e-5, 1.3e-5)  # or rounding puts a centre that is on a wall on both its sides
    shut = np.zeros((2, *shape), bool)
    _mark_crossings(in_pixels, shut)
    return shut


@kernel
def _mark_crossings(walls: Array, shut: Array) -> None:
    """Set shut[axis, row, column] where a wall parts a pixel from the next one along that axis."""
    for wall in walls:
        for axis in range(2):
            across = 1 - axis
            low, high = min(wall[0, across], wall[1, across]), max(wall[0, across], wall[1, across])
            lines, steps = shut.shape[1 + axis], shut.shape[2 - axis]
            if low == high:
                continue
            slope = (wall[1, axis] - wall[0, axis]) / (wall[1, across] - wall[0, across])
            for line in range(max(int(np.ceil(low)), 0), min(int(np.floor(high)) + 1, lines)):
                step = int(np.floor(wall[0, axis] + (line - wall[0, across]) * slope))
                if 0 <= step < steps:
                    shut[axis, step if axis else line, line if axis else step] = True


@kernel
def _spread(
    image: Array,
    shut: Array,
    lattice: Lattice,
    first: Array,
    fringe_z: Array,
    node_z: Array,
    growth: int,
) -> None:
    rows, columns = image.shape
    queue = np.empty(image.size, np.int32)
    head = tail = 0
    for row in range(rows):
        for column in range(columns):
            if image[row, column] >= 0:
                queue[tail] = row * columns + column
                tail += 1
    for _ in range(growth):
        frontier_end = tail
        for pixel in queue[head:frontier_end]:
            row, column = pixel // columns, pixel % columns
            node = image[row, column]
            for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0)):
                y, x = row + dy, column + dx
                if not (0 <= y < rows and 0 <= x < columns) or image[y, x] >= 0:
                    continue
                if shut[abs(dy), min(row, y), min(column, x)]:
                    continue
                stack = (y // 2) * lattice.columns + x // 2
                for floor in range(first[stack], first[stack + 1]):
                    if abs(fringe_z[floor] - node_z[node]) <= MAX_RISER:
                        image[y, x], queue[tail] = node, y * columns + x
                        tail += 1
                        break
        head = frontier_end
