"""A grid's cells as flat polygons that lie on the floor and stop at its walls."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.footing import BODY_RADIUS, MAX_RISER, cast_down
from sightwalk.core.building.lattice import Lattice
from sightwalk.core.building.raster import PIXEL, Raster, floor_raster
from sightwalk.core.building.triangles import spans
from sightwalk.core.work import checkpoint

STAGE = "Exporting"
_FLAT = 0.004
"""How far a patch may stray from the floor, in metres."""
_SLIT = 2e-4
_MOST_SHEETS = 4


class Patches(NamedTuple):
    """A cell has one patch, or several where it meets a corner or a step."""

    cell: Array
    shapes: Array
    planes: Array
    """(n, 5): a point of each patch's plane, and its rise along x and along y."""

    def select(self, rows: Array) -> "Patches":
        return Patches(*(each[rows] for each in self))

    def lifted(self, xy: Array, patch: Array) -> Array:
        """(n, 3) points, each on the plane of its `patch`."""
        planes = self.planes[patch]
        return np.column_stack([xy, planes[:, 2] + ((xy - planes[:, :2]) * planes[:, 3:]).sum(1)])


def patches_of(building: Building, grid: Grid, storey: int | None) -> Patches:
    count = len(building.elevations)
    # On a stair, a cell's floor may reach into the next storey.
    near = [each for each in range(count) if storey is None or abs(each - storey) <= 1]
    found = []
    for done, number in enumerate(near):
        checkpoint(STAGE, done / len(near))
        plan = building.plan(number)
        walls = np.concatenate([plan.lines, plan.glass])
        for cells, nodes in _sheets(building, grid, number, walls):
            if storey is not None:
                cells = np.where(grid.storey[cells] == storey, cells, -1)
            if (cells >= 0).any():
                found.append(_stopped_at(walls, _rectangles(building, cells, nodes)))
    bare = np.ones(len(grid.points), bool) if storey is None else grid.storey == storey
    for each in found:
        bare[each.cell] = False
    centres, half = grid.points[bare], min(grid.spacing, BODY_RADIUS) / 2
    squares = shapely.box(*(centres[:, :2] - half).T, *(centres[:, :2] + half).T)
    found.append(Patches(np.flatnonzero(bare), squares, np.pad(centres, ((0, 0), (0, 2)))))
    return Patches(*map(np.concatenate, zip(*found, strict=True)))


def groups_of(*keys: Array) -> list[Array]:
    """The rows that share all their keys, in the keys' order."""
    order = np.lexsort(keys[::-1])
    starts = np.flatnonzero(np.any([np.diff(key[order]) != 0 for key in keys], axis=0)) + 1
    return np.split(order, starts) if len(order) else []


def _sheets(
    building: Building, grid: Grid, storey: int, walls: Array
) -> Iterator[tuple[Array, Raster]]:
    """Each pixel's cell and surface node: as the plan shows them, then what lies over or under."""
    surface, nodes = building.surface, building.floor_raster(storey)
    yield grid.raster(storey).cells, nodes
    left = building.layout.mapped & (building.storey_of(surface.nodes.z) == storey)
    for _ in range(_MOST_SHEETS - 1):
        left[nodes.cells[nodes.cells >= 0]] = False
        if not left.any():
            return
        nodes = floor_raster(surface, left, building.elevation(storey), walls)
        owner = np.full(len(left) + 1, -1)
        owner[:-1][left] = grid.nearest_cells(surface.points[left])
        yield owner[nodes.cells], nodes


def _heights(building: Building, nodes: Raster, shown: Array) -> Array:
    """The model's own floor at the centre of each `shown` pixel."""
    rough = building.surface.nodes.z[nodes.cells[shown]]
    if building.scene.is_drawing:
        return rough
    triangles = np.concatenate([building.ground.obstacles, building.ground.laid])
    bottom, top = spans(triangles, 2)
    near = (top >= rough.min() - MAX_RISER) & (bottom <= rough.max() + MAX_RISER)
    x, y = np.add(nodes.extent[::2], PIXEL / 2)
    lattice = Lattice(float(x), float(y), PIXEL, shown.shape[1], shown.shape[0])
    pixel, z, _ = cast_down(triangles[near], lattice)
    expected, highest = np.full(shown.size, np.nan), np.full(shown.size, -np.inf)
    expected[shown.ravel()] = rough
    underfoot = np.abs(z - expected[pixel]) <= MAX_RISER
    np.maximum.at(highest, pixel[underfoot], z[underfoot])
    exact = highest[shown.ravel()]
    return np.where(np.isfinite(exact), exact, rough)


def _slopes(cell: Array, row: Array, column: Array, z: Array) -> Array:
    """(n, 2) the rise from each pixel to the next, if its cell is one plane, and otherwise 0."""
    count = np.maximum(np.bincount(cell), 1)
    u, v, w = (each - (np.bincount(cell, each) / count)[cell] for each in (column, row, z))
    uu, uv, vv, uw, vw = (
        np.bincount(cell, a * b) for a, b in ((u, u), (u, v), (v, v), (u, w), (v, w))
    )
    uu, vv = np.add([uu, vv], 1e-6)  # a single row of pixels has no slope across it
    rise = np.column_stack([uw * vv - vw * uv, vw * uu - uw * uv]) / (uu * vv - uv**2)[:, None]
    rise[cell[np.abs(w - rise[cell, 0] * u - rise[cell, 1] * v) > _FLAT]] = 0
    rise[np.abs(rise).max(axis=1) > PIXEL] = 0  # two pixels, with a riser between them
    return rise.round(8)[cell]


def _rectangles(building: Building, cells: Array, nodes: Raster) -> Patches:
    """Runs of pixels of one cell and one plane, joined to the like runs in the rows above."""
    shown = cells >= 0
    (row, column), cell, z = np.nonzero(shown), cells[shown], _heights(building, nodes, shown)
    rise = _slopes(cell, row, column, z)
    tread = np.where(rise.any(axis=1), 0, np.rint(z / _FLAT))
    parted = (np.diff(column) != 1) | (np.diff(row) != 0) | (np.diff(cell) != 0)
    first = np.flatnonzero(np.r_[True, parted | (np.diff(tread) != 0)])
    width = np.diff(first, append=len(cell))
    keys = np.array([width, column[first], tread[first], cell[first]])
    order = np.lexsort(keys)
    parted = np.diff(keys[:, order]).any(axis=0) | (np.diff(row[first[order]]) != 1)
    lowest = np.flatnonzero(np.r_[True, parted])
    size = np.column_stack([width[order[lowest]], np.diff(lowest, append=len(order))])
    first = first[order[lowest]]
    corner = np.column_stack([column[first], row[first]])
    low, high = ((each * PIXEL + nodes.extent[::2]).round(6) for each in (corner, corner + size))
    planes = np.column_stack([low + PIXEL / 2, z[first], rise[first] / PIXEL])
    return Patches(cell[first], shapely.box(*low.T, *high.T), planes)


def _stopped_at(walls: Array, patches: Patches) -> Patches:
    """A pixel is right only at its centre, so shave off what a wall parts from the centres."""
    lines, bounds = shapely.linestrings(walls), shapely.bounds(patches.shapes)
    inward = np.array([1, 1, -1, -1])
    insides = shapely.box(*(bounds + _SLIT * inward).T)
    patch, wall = shapely.STRtree(lines).query(insides, "intersects")
    if not len(patch):
        return patches
    crossed, number = np.unique(patch, return_inverse=True)
    slits = shapely.buffer(lines, _SLIT, cap_style="square")[wall]
    shapes, turn = patches.shapes[crossed], np.arange(len(patch)) - np.searchsorted(patch, patch)
    for rows in groups_of(turn):
        shapes[number[rows]] = shapely.difference(shapes[number[rows]], slits[rows])
    parts, source = shapely.get_parts(shapes, return_index=True)
    source = crossed[source]
    centres = bounds[source] + PIXEL / 2 * inward
    kept = shapely.intersects_xy(parts[:, None], centres[:, [0, 0, 2, 2]], centres[:, [1, 3, 1, 3]])
    kept, whole = kept.any(axis=1), np.delete(np.arange(len(bounds)), crossed)
    result = patches.select(np.concatenate([whole, source[kept]]))
    result.shapes[len(whole) :] = parts[kept]
    return result
