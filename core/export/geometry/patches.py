"""A grid's cells as flat polygons that lie on the floor and stop at its walls."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.floors.raster import PIXEL, Raster, floor_raster
from sightwalk.core.building.floors.standing_places import BODY_RADIUS, MAX_RISER, cast_down
from sightwalk.core.building.geometry.lattice import Lattice
from sightwalk.core.building.geometry.triangles import spans
from sightwalk.core.export.geometry.wall_clipping import shaved
from sightwalk.core.work import checkpoint

STAGE = "Exporting"
_FLAT = 0.004
"""How far a patch may stray from the floor, in metres."""
_MOST_SHEETS = 4


class Patches(NamedTuple):
    """A cell has one patch, or several where it meets a corner or a step."""

    cell: Array
    sheet: Array
    """Patches of one sheet never overlap."""
    boxes: Array
    """(n, 4): left, bottom, right and top."""
    cut: Array
    """The polygon that a wall leaves of each box, or None if it is whole."""
    planes: Array
    """(n, 5): a point of each patch's plane, and its rise along x and along y."""

    @property
    def is_cut(self) -> Array:
        return shapely.is_geometry(self.cut)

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
    found: list[Patches] = []
    for done, number in enumerate(near):
        checkpoint(STAGE, done / len(near))
        plan = building.plan(number)
        walls = np.concatenate([plan.lines, plan.glass])
        for cells, nodes in _sheets(building, grid, number, walls):
            if storey is not None:
                cells = np.where(grid.storey[cells] == storey, cells, -1)
            if (cells >= 0).any():
                whole = _whole(len(found), *_rectangles(building, cells, nodes))
                found.append(_stopped_at(walls, whole))
    bare = np.ones(len(grid.points), bool) if storey is None else grid.storey == storey
    for each in found:
        bare[each.cell] = False
    centres, half = grid.points[bare], min(grid.spacing, BODY_RADIUS) / 2
    squares = np.hstack([centres[:, :2] - half, centres[:, :2] + half])
    planes = np.pad(centres, ((0, 0), (0, 2)))
    found.append(_whole(len(found), np.flatnonzero(bare), squares, planes))
    return Patches(*map(np.concatenate, zip(*found, strict=True)))


def groups_of(*keys: Array) -> list[Array]:
    """The rows that share all their keys, in the keys' order."""
    order = np.lexsort(keys[::-1])
    starts = np.flatnonzero(np.any([np.diff(key[order]) != 0 for key in keys], axis=0)) + 1
    return np.split(order, starts) if len(order) else []


def _whole(sheet: int, cell: Array, boxes: Array, planes: Array) -> Patches:
    return Patches(cell, np.full(len(cell), sheet), boxes, np.full(len(cell), None), planes)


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
    exact = _highest_near(shown.ravel(), rough, pixel, z)
    return np.where(np.isfinite(exact), exact, rough)


@kernel
def _highest_near(shown: Array, rough: Array, pixel: Array, z: Array) -> Array:
    number, count = np.empty(len(shown), np.int32), 0
    for each in range(len(shown)):
        number[each], count = count, count + shown[each]
    highest = np.full(count, -np.inf)
    for hit, each in enumerate(pixel):
        if shown[each] and abs(z[hit] - rough[number[each]]) <= MAX_RISER:
            highest[number[each]] = max(highest[number[each]], z[hit])
    return highest


def _slopes(cell: Array, row: Array, column: Array, z: Array) -> Array:
    """(cells, 2) the rise from each pixel to the next, if a cell is one plane, and otherwise 0."""
    some = np.zeros(cell.max() + 1)
    some[cell], is_uneven = z, np.zeros(len(some), bool)
    is_uneven[cell[np.abs(z - some[cell]) > 1e-9]] = True
    pixels = np.flatnonzero(is_uneven[cell])
    cell, row, column, z = (each[pixels] for each in (cell, row, column, z))
    total = partial(np.bincount, cell, minlength=len(some))
    count = np.maximum(total(), 1)
    u, v, w = (each - (total(each) / count)[cell] for each in (column, row, z))
    uu, uv, vv, uw, vw = (total(a * b) for a, b in ((u, u), (u, v), (v, v), (u, w), (v, w)))
    uu, vv = np.add([uu, vv], 1e-6)  # a single row of pixels has no slope across it
    rise = np.column_stack([uw * vv - vw * uv, vw * uu - uw * uv]) / (uu * vv - uv**2)[:, None]
    rise[cell[np.abs(w - rise[cell, 0] * u - rise[cell, 1] * v) > _FLAT]] = 0
    rise[np.abs(rise).max(axis=1) > PIXEL] = 0  # two pixels, with a riser between them
    return rise.round(8)


def _rectangles(building: Building, cells: Array, nodes: Raster) -> tuple[Array, Array, Array]:
    """The cell, box and plane of each rectangle of pixels that have one cell and one plane."""
    shown = cells >= 0
    (row, column), cell, z = np.nonzero(shown), cells[shown], _heights(building, nodes, shown)
    rise = _slopes(cell, row, column, z)
    tread = np.where(np.hypot(*rise.T)[cell] > 0, 0, np.rint(z / _FLAT))
    first, size = _stacked_runs(row, column, cell, tread, cells.shape[1])
    corner = np.column_stack([column[first], row[first]])
    low, high = ((each * PIXEL + nodes.extent[::2]).round(6) for each in (corner, corner + size))
    planes = np.column_stack([low + PIXEL / 2, z[first], rise[cell[first]] / PIXEL])
    return cell[first], np.hstack([low, high]), planes


@kernel
def _stacked_runs(
    row: Array, column: Array, cell: Array, tread: Array, columns: int
) -> tuple[Array, Array]:
    """Runs of like pixels, joined to the like runs above: the first pixel and size of each."""
    first, size = np.empty(len(cell), np.int64), np.empty((len(cell), 2), np.int64)
    latest, count, start = np.full(columns, -1), 0, 0
    for end in range(1, len(cell) + 1):
        kind, width = (row[start], cell[start], tread[start]), end - start
        is_next = end < len(cell) and column[end] == column[start] + width
        if is_next and (row[end], cell[end], tread[end]) == kind:
            continue
        below = latest[column[start]]
        at = first[below] if below >= 0 and size[below, 0] == width else -1
        if at >= 0 and kind == (row[at] + size[below, 1], cell[at], tread[at]):
            size[below, 1] += 1
        else:
            first[count], size[count, 0], size[count, 1] = start, width, 1
            latest[column[start]] = count
            count += 1
        start = end
    return first[:count], size[:count]


def _stopped_at(walls: Array, patches: Patches) -> Patches:
    crossed, parts, source = shaved(walls, patches.boxes)
    whole = np.delete(np.arange(len(patches.cell)), crossed)
    result = patches.select(np.concatenate([whole, source]))
    result.cut[len(whole) :] = parts
    return result
