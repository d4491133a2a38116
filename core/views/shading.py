"""From what each pixel sees to its colour: a white model in daylight, with its edges inked."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.views.depth import Seen, Vector
from sightwalk.core.views.lens import Lens

WALL, FLOOR, GROUND = (253.0, 251.0, 247.0), (226.0, 219.0, 207.0), (203.0, 212.0, 194.0)
ZENITH, HORIZON = (150.0, 189.0, 226.0), (233.0, 240.0, 245.0)
GLASS, GLASS_OPACITY = (120.0, 184.0, 208.0), 0.24
INK, SHADE = (58.0, 63.0, 72.0), (70.0, 78.0, 96.0)
_SUN = (0.89, 0.45, 0.05)
_HAZE = 160.0
"""The distance in metres at which half of a colour is lost."""
_CREASE = 0.85
"""Faces whose normals have a smaller cosine meet in a line."""
_CORNER_REACH = 0.7
_CORNER_CELLS = 12_000
_CORNER_SAMPLES = 12

Colour = tuple[float, float, float]


@kernel(inline="always")
def _mix(a: Colour, b: Colour, share: float) -> Colour:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@kernel(inline="always")
def _ray(lens: Lens, column: float, row: float) -> Vector:
    """The way that a pixel looks, one unit deep."""
    u = (column - (lens.width - 1) / 2) * (1 / lens.focal)
    v = (row - (lens.height - 1) / 2) * (1 / lens.focal)
    axes = lens.axes
    return (
        axes[0, 0] * u + axes[1, 0] * v + axes[2, 0],
        axes[0, 1] * u + axes[1, 1] * v + axes[2, 1],
        axes[0, 2] * u + axes[1, 2] * v + axes[2, 2],
    )


@kernel(inline="always")
def _facing(normals: Array, index: int, ray: Vector) -> Vector:
    """The normal on the eye's side, since models face their triangles either way."""
    x, y, z = normals[index, 0], normals[index, 1], normals[index, 2]
    sign = -1.0 if x * ray[0] + y * ray[1] + z * ray[2] > 0 else 1.0
    return sign * x, sign * y, sign * z


@kernel(inline="always")
def _offset(lens: Lens, near: Array, i: int, j: int, to_i: int, to_j: int) -> Vector:
    """From the point that one pixel sees to the point that another sees."""
    a, b, s, t = _ray(lens, i, j), _ray(lens, to_i, to_j), 1 / near[j, i], 1 / near[to_j, to_i]
    return b[0] * t - a[0] * s, b[1] * t - a[1] * s, b[2] * t - a[2] * s


@kernel(inline="always")
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel(fastmath=True)
def edge_ink(lens: Lens, seen: Seen, normals: Array) -> Array:
    """The strength of the line at each pixel: where faces fold or step, not where they abut."""
    near, found = seen
    ink = np.zeros(found.shape, np.uint8)
    for down in range(2):
        for j in range(lens.height - down):
            for i in range(lens.width - 1 + down):
                to_i, to_j = i + 1 - down, j + down
                one, other = found[j, i], found[to_j, to_i]
                if one == other:
                    continue
                depth = 1 / max(near[j, i], near[to_j, to_i])
                if min(one, other) >= 0:
                    ray = _ray(lens, i, j)
                    m, n = _facing(normals, one, ray), _facing(normals, other, ray)
                    apart = _offset(lens, near, i, j, to_i, to_j)
                    gap = min(abs(_dot(m, apart)), abs(_dot(n, apart)))
                    if _dot(m, n) > _CREASE and gap < 0.01 + 0.6 * depth / lens.focal:
                        continue
                ink[j, i] = int(255 / (1 + depth / 22))
    return ink


@kernel(fastmath=True)
def crease_shade(lens: Lens, seen: Seen, normals: Array, cell: int) -> Array:
    """How much of the light nearby faces keep off, at every `cell`th pixel."""
    near, found = seen
    turns = np.arange(9 * _CORNER_SAMPLES)
    radii = (turns + 2.0) / len(turns)
    across, down = radii * np.cos(2.39996 * turns), radii * np.sin(2.39996 * turns)
    rows, columns = lens.height // cell + 2, lens.width // cell + 2
    dark = np.zeros((rows + 2, columns + 2))
    for row in range(rows + 2):
        for column in range(columns + 2):
            i = min(max((column - 1) * cell, 0), lens.width - 1)
            j = min(max((row - 1) * cell, 0), lens.height - 1)
            if found[j, i] < 0:
                continue
            normal = _facing(normals, found[j, i], _ray(lens, i, j))
            reach = lens.focal * min(_CORNER_REACH * near[j, i], 0.3)
            # Nine neighbours share one spiral of samples, and the blur below adds them up.
            for k in range(row % 3 * 3 + column % 3, len(turns), 9):
                to_i = min(max(i + int(reach * across[k]), 0), lens.width - 1)
                to_j = min(max(j + int(reach * down[k]), 0), lens.height - 1)
                if found[to_j, to_i] >= 0 and found[to_j, to_i] != found[j, i]:
                    apart = _offset(lens, near, i, j, to_i, to_j)
                    length = np.sqrt(_dot(apart, apart)) + 0.02
                    fade = max(1 - length / (2.5 * _CORNER_REACH), 0.0)
                    dark[row, column] += max(_dot(normal, apart) / length - 0.05, 0.0) * fade
    blurred = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            for k in range(9):
                blurred[row, column] += dark[row + k // 3, column + k % 3] / len(turns)
    return blurred


@kernel(inline="always")
def _tone(normal: Vector, is_ground: bool) -> Colour:
    if is_ground:
        return GROUND
    if normal[2] > 0.7:
        return _mix(FLOOR, SHADE, 0.6 * (1 - normal[2]))
    return _mix(WALL, SHADE, 0.11 - 0.105 * _dot(normal, _SUN))


@kernel(inline="always")
def _joint(at: float, pixel: float) -> float:
    """How much of a pixel, `pixel` metres wide, a joint between metre tiles covers."""
    return max(1 - abs(at - np.rint(at)) / (pixel + 0.006), 0.0) / (1 + 14 * pixel)


@kernel(fastmath=True)
def shade(lens: Lens, solid: Seen, glass: Seen, normals: Array, has_glass: bool) -> Array:
    """(h, w, 4) RGBA. The last two of the unit `normals` are the ground's."""
    image = np.empty((lens.height, lens.width), np.uint32)
    cell = max(int(np.sqrt(image.size / _CORNER_CELLS)), 2)
    corners, lines = crease_shade(lens, solid, normals, cell), edge_ink(lens, solid, normals)
    frames = edge_ink(lens, glass, normals) if has_glass else lines
    weight = min(0.55 + lens.focal / 2500, 1.0) / 255  # a large picture's lines are thinner
    right, down = lens.axes[0] / lens.focal, lens.axes[1] / lens.focal
    dark = np.empty(corners.shape[1] * cell)
    for j in range(lens.height):
        above, share = j // cell, j % cell / cell
        for column in range(corners.shape[1] - 1):
            a = corners[above, column] * (1 - share) + corners[above + 1, column] * share
            b = corners[above, column + 1] * (1 - share) + corners[above + 1, column + 1] * share
            for k in range(cell):
                dark[column * cell + k] = a + (b - a) * k * (1 / cell)
        start, latest, tone, is_floor = _ray(lens, 0, j), -1, WALL, False
        for i in range(lens.width):
            ray = start[0] + i * right[0], start[1] + i * right[1], start[2]
            index = solid.triangle[j, i]
            if index < 0:
                rise = max(ray[2], 0.0) / np.sqrt(_dot(ray, ray))
                colour = _mix(HORIZON, ZENITH, rise * (2 - rise))
            else:
                if index != latest:
                    latest, normal = index, _facing(normals, index, ray)
                    tone, is_floor = _tone(normal, index >= len(normals) - 2), normal[2] > 0.9
                depth, dim = 1 / solid.nearness[j, i], dark[i]
                dim += 0.08 * depth / (depth + 6)
                if is_floor:
                    tilt = down[2] / min(ray[2], -1e-3)
                    wide = depth * (abs(right[0]) + abs(down[0] - ray[0] * tilt))
                    deep = depth * (abs(right[1]) + abs(down[1] - ray[1] * tilt))
                    x, y = lens.eye[0] + ray[0] * depth, lens.eye[1] + ray[1] * depth
                    dim += 0.17 * max(_joint(x, wide), _joint(y, deep))
                else:  # darker towards the foot, so that a blank wall is more than one flat tone
                    dim += 0.03 * min(max(0.6 - ray[2] * depth, 0.0), 2.2)
                colour = _mix(_mix(tone, SHADE, dim), HORIZON, depth / (depth + _HAZE))
            if lines[j, i]:
                colour = _mix(colour, INK, lines[j, i] * weight)
            if has_glass:
                if glass.triangle[j, i] >= 0:
                    colour = _mix(colour, GLASS, GLASS_OPACITY)
                if frames[j, i]:
                    colour = _mix(colour, INK, frames[j, i] * weight * 0.4)
            image[j, i] = int(colour[0]) | int(colour[1]) << 8 | int(colour[2]) << 16 | 255 << 24
    return image.view(np.uint8).reshape(lens.height, lens.width, 4)


@kernel
def paint_disc(
    image: Array, lens: Lens, near: Array, window: tuple[int, ...], disc: Array, colour: Array
) -> None:
    """Colour the floor that is seen within a disc, given as x, y, z and radius."""
    for j in range(window[2], window[3]):
        for i in range(window[0], window[1]):
            ray, depth = _ray(lens, i, j), 1 / near[j, i]
            if abs(lens.eye[2] + ray[2] * depth - disc[2]) < 0.02:
                x, y = lens.eye[0] + ray[0] * depth, lens.eye[1] + ray[1] * depth
                inside = disc[3] - np.hypot(x - disc[0], y - disc[1])
                share = min(max(inside * lens.focal / depth, 0.0), 1.0)
                for k in range(3):
                    image[j, i, k] = image[j, i, k] * (1 - share) + colour[k] * share
