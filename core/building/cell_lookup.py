"""What lies under a pixel or a pointer. Walls are exact here, however thin and however near."""

import math

import numpy as np
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.grid import Grid
from sightwalk.core.building.floors.raster import PIXEL, Raster
from sightwalk.core.building.floors.standing_places import BODY_RADIUS

_TOUCH = 1e-6  # of a raster pixel


def viewpoint_near(
    building: Building, x: float, y: float, storey: int
) -> tuple[float, float, float]:
    """That very point of the floor or, from inside a wall, the nearest standing place."""
    place, walls = building.place(x, y, storey), building.plan(storey).lines
    step = np.array([(x, y), place[:2]])
    (x0, y0, x1, y1), (left, bottom), (right, top) = (
        walls.reshape(-1, 4).T,
        step.min(0),
        step.max(0),
    )
    near = (np.minimum(x0, x1) <= right) & (np.maximum(x0, x1) >= left)
    near &= (np.minimum(y0, y1) <= top) & (np.maximum(y0, y1) >= bottom)
    parted = shapely.intersects(shapely.linestrings(walls[near]), shapely.linestrings(step))
    if np.any(parted) or math.dist(*step) > 2 * BODY_RADIUS:
        x, y = float(place[0]), float(place[1])
    return x, y, float(place[2])


def cells_at(building: Building, grid: Grid, storey: int, xs: Array, ys: Array) -> Array:
    """(len(ys), len(xs)) the cell whose colour each point takes, or -1. None is behind a wall."""
    return indices_at(building, grid.raster(storey), storey, xs, ys)


def indices_at(building: Building, raster: Raster, storey: int, xs: Array, ys: Array) -> Array:
    """As `cells_at`, for whatever a raster of the storey's floor holds."""
    (cells, (left, _, bottom, _)), plan = raster, building.plan(storey)
    us, vs = (np.asarray(xs) - left) / PIXEL, (np.asarray(ys) - bottom) / PIXEL
    u, v = (max(int(each.min()) - 2, 0) for each in (us, vs))
    window = cells[v : max(int(vs.max()) + 3, 0), u : max(int(us.max()) + 3, 0)]
    walls = (np.concatenate([plan.lines, plan.glass]) - (left, bottom)) / PIXEL - (u, v)
    return _sample(np.ascontiguousarray(window, np.int32), walls, us - u, vs - v)


@kernel
def _sample(cells: Array, walls: Array, us: Array, vs: Array) -> Array:
    """A raster is right at its pixels' centres, so each point takes the nearest that it sees."""
    rows, columns = cells.shape
    first, entries = _walls_by_pixel(walls, rows, columns)
    found = np.full((len(vs), len(us)), -1, np.int32)
    for i, v in enumerate(vs):
        for j, u in enumerate(us):
            if not (-1 <= v < rows + 1 and -1 <= u < columns + 1):
                continue
            row, column = math.floor(v), math.floor(u)
            if first[row + 2, column + 2] < 0:
                if 0 <= row < rows and 0 <= column < columns:
                    found[i, j] = cells[row, column]
                continue
            least = np.inf
            for r in range(max(row - 1, 0), min(row + 2, rows)):
                for c in range(max(column - 1, 0), min(column + 2, columns)):
                    distance = (c + 0.5 - u) ** 2 + (r + 0.5 - v) ** 2
                    if distance < least and _sees(walls, first, entries, u, v, r, c):
                        least, found[i, j] = distance, cells[r, c]
    return found


@kernel
def _walls_by_pixel(walls: Array, rows: int, columns: int) -> tuple[Array, Array]:
    """A linked list of (wall, next entry) for each pixel, and for two more on every side."""
    first, count = np.full((rows + 4, columns + 4), -1, np.int32), 0
    for fill in (False, True):
        entries, count = np.empty((count, 2), np.int32), 0
        for wall in range(len(walls)):
            end = int(walls[wall, 0, 0] <= walls[wall, 1, 0])
            x0, y0 = walls[wall, 1 - end, 0] + 2, walls[wall, 1 - end, 1] + 2
            x1, y1 = walls[wall, end, 0] + 2, walls[wall, end, 1] + 2
            for column in range(max(int(x0 - _TOUCH), 0), min(int(x1 + _TOUCH) + 1, columns + 4)):
                a, b = y0, y1
                if x1 - x0 > _TOUCH:
                    slope = (y1 - y0) / (x1 - x0)
                    a = y0 + slope * (max(column - _TOUCH, x0) - x0)
                    b = y0 + slope * (min(column + 1 + _TOUCH, x1) - x0)
                low, high = int(min(a, b) - _TOUCH), int(max(a, b) + _TOUCH)
                for row in range(max(low, 0), min(high + 1, rows + 4)):
                    if fill:
                        entries[count, 0], entries[count, 1] = wall, first[row, column]
                        first[row, column] = count
                    count += 1
    return first, entries


@kernel
def _sees(
    walls: Array, first: Array, entries: Array, u: float, v: float, row: int, column: int
) -> bool:
    """Whether no wall touches the line from (u, v) to the centre of a pixel beside it."""
    du, dv = column + 0.5 - u, row + 0.5 - v
    for r in (row, math.floor(v)):
        for c in (column, math.floor(u)):
            entry = first[r + 2, c + 2]
            while entry >= 0:
                wall, entry = entries[entry, 0], entries[entry, 1]
                x, y = walls[wall, 0, 0] - u, walls[wall, 0, 1] - v
                dx, dy = walls[wall, 1, 0] - u - x, walls[wall, 1, 1] - v - y
                turn = du * dy - dv * dx
                on_line, on_wall = (x * dy - y * dx) / turn, (x * dv - y * du) / turn
                if 0 <= on_line <= 1 + 1e-3 and -1e-9 <= on_wall <= 1 + 1e-9:
                    return False
    return True
