"""From what each pixel sees to its colour: a white model in daylight, with its edges inked."""

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.views.depth_buffer import DepthBuffer, Vector
from sightwalk.core.views.lens import Lens

WALL, FLOOR, GROUND = (253.0, 251.0, 247.0), (226.0, 219.0, 207.0), (203.0, 212.0, 194.0)
ZENITH, HORIZON = (150.0, 189.0, 226.0), (233.0, 240.0, 245.0)
GLASS, GLASS_OPACITY = (120.0, 184.0, 208.0), 0.24
INK, SHADE = (58.0, 63.0, 72.0), (70.0, 78.0, 96.0)
SUN = (0.89, 0.45, 0.05)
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


@kernel
def _differences(ones: Array, others: Array, places: Array) -> int:
    """List where two rows differ, and return how many places that is. Few pixels do."""
    differs = np.zeros(len(others) // 8 * 8 + 8, np.uint8)
    for i in range(len(others)):
        differs[i] = ones[i] != others[i]
    eights, count = differs.view(np.uint64), 0
    for eight in range(len(eights)):
        if eights[eight]:
            for i in range(8 * eight, 8 * eight + 8):
                places[count] = i
                count += differs[i]
    return count


@kernel(fastmath=True)
def edge_ink(lens: Lens, seen: DepthBuffer, normals: Array) -> Array:
    """The strength of the line at each pixel: where faces fold or step, not where they abut."""
    near, found = seen
    ink, places = np.zeros(found.shape, np.uint8), np.empty(lens.width + 1, np.int32)
    for down in range(2):
        for j in range(lens.height - down):
            ones, others = found[j], found[j + down, 1 - down :]
            for i in places[: _differences(ones, others, places)]:
                one, other = ones[i], others[i]
                to_i, to_j = i + 1 - down, j + down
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
def _darken(dark: Array, lens: Lens, at: Array, j: int, faces: Array, samples: Array) -> None:
    """`faces` are normals in the lens's axes and depths; `samples` are columns, rows, nearness."""
    middle, centre, step = (lens.width - 1) / 2, (lens.height - 1) / 2, 1 / lens.focal
    for k in range(len(dark)):
        depth, other = faces[3, k], 1 / max(samples[2, k], 1e-8)
        x = (samples[0, k] - middle) * other - (np.int32(at[k]) - middle) * depth
        y = (samples[1, k] - centre) * other - (j - centre) * depth
        apart, normal = (x * step, y * step, other - depth), (faces[0, k], faces[1, k], faces[2, k])
        length = np.sqrt(_dot(apart, apart)) + 0.02
        fade = max(1 - length / (2.5 * _CORNER_REACH), 0.0)
        dark[k] += max(_dot(normal, apart) / length - 0.05, 0.0) * fade


@kernel(fastmath=True)
def crease_shade(lens: Lens, seen: DepthBuffer, normals: Array, cell: int) -> Array:
    """How much of the light nearby faces keep off, at every `cell`th pixel."""
    near, found = seen
    turns = np.arange(9 * _CORNER_SAMPLES)
    radii = (turns + 2.0) / len(turns)
    across, down = radii * np.cos(2.39996 * turns), radii * np.sin(2.39996 * turns)
    rows, columns = lens.height // cell + 2, lens.width // cell + 2
    dark = np.zeros((rows + 2, columns + 2))
    at = np.clip((np.arange(columns + 2) - 1) * cell, 0, lens.width - 1)
    phases, reach = np.arange(len(at)) % 3, np.empty(len(at))
    faces, samples = np.empty((4, len(at)), np.float32), np.empty((3, len(at)), np.float32)
    for row in range(rows + 2):
        j = min(max((row - 1) * cell, 0), lens.height - 1)
        for column in range(len(at)):
            i = at[column]
            reach[column] = lens.focal * min(_CORNER_REACH * near[j, i], 0.3)
            normal = _facing(normals, max(found[j, i], 0), _ray(lens, i, j))
            for axis in range(3):
                way = lens.axes[axis, 0], lens.axes[axis, 1], lens.axes[axis, 2]
                faces[axis, column] = _dot(normal, way)
            faces[3, column] = 1 / max(near[j, i], 1e-9)
        # Nine neighbours share one spiral of samples, and the blur below adds them up.
        for first in range(row % 3 * 3, len(turns), 9):
            for column in range(len(at)):
                turn = np.uint64(first + phases[column])
                to_i = min(max(at[column] + int(reach[column] * across[turn]), 0), lens.width - 1)
                to_j = min(max(j + int(reach[column] * down[turn]), 0), lens.height - 1)
                samples[0, column], samples[1, column] = to_i, to_j
                samples[2, column] = near[np.uint64(to_j), np.uint64(to_i)]
            _darken(dark[row], lens, at, j, faces, samples)
    blurred = np.zeros((rows, columns))
    for row in range(rows):
        for column in range(columns):
            for k in range(9):
                blurred[row, column] += dark[row + k // 3, column + k % 3] / len(turns)
    return blurred


@kernel(inline="always")
def _tone(normal: Vector, is_ground: bool, light: Vector) -> Colour:
    if is_ground:
        return GROUND
    if normal[2] > 0.7:
        return _mix(FLOOR, SHADE, 0.6 * (1 - normal[2]))
    return _mix(WALL, SHADE, 0.11 - 0.105 * _dot(normal, light))


@kernel(inline="always")
def _joint(at: float, pixel: float) -> float:
    """How much of a pixel, `pixel` metres wide, a joint between metre tiles covers."""
    return max(pixel + 0.006 - abs(at - np.rint(at)), 0.0) / ((pixel + 0.006) * (1 + 14 * pixel))


@kernel(inline="always")
def _packed(colour: Colour, alpha: int = 255) -> int:
    red, green, blue = np.int32(colour[0]), np.int32(colour[1]), np.int32(colour[2])
    return int(red | green << 8 | blue << 16 | alpha << 24)


@kernel(inline="always")
def _unpacked(pixel: int) -> Colour:
    red, green, blue = pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255
    return float(np.int32(red)), float(np.int32(green)), float(np.int32(blue))


@kernel(fastmath=True)
def _light_row(row: Array, lens: Lens, j: int, near: Array, tones: Array, dark: Array) -> None:
    """A tone's alpha marks a floor. No pixel depends on another, so that several go at once."""
    start, beside, below = _ray(lens, 0, j), _ray(lens, 1, j), _ray(lens, 0, j + 1)
    right = beside[0] - start[0], beside[1] - start[1]
    down = below[0] - start[0], below[1] - start[1], below[2] - start[2]
    east, north, tilt = lens.eye[0], lens.eye[1], down[2] / min(start[2], -1e-3)
    for i in range(len(row)):
        ray = start[0] + np.int32(i) * right[0], start[1] + np.int32(i) * right[1], start[2]
        depth, tone = 1 / max(near[i], 1e-9), tones[i]
        dim = dark[i] + 0.08 * depth / (depth + 6)
        if tone >> 24:
            wide = depth * (abs(right[0]) + abs(down[0] - ray[0] * tilt))
            deep = depth * (abs(right[1]) + abs(down[1] - ray[1] * tilt))
            x, y = east + ray[0] * depth, north + ray[1] * depth
            dim += 0.17 * max(_joint(x, wide), _joint(y, deep))
        else:  # darker towards the foot, so that a blank wall is more than one flat tone
            dim += 0.03 * min(max(0.6 - ray[2] * depth, 0.0), 2.2)
        colour = _mix(_mix(_unpacked(tone), SHADE, dim), HORIZON, depth / (depth + _HAZE))
        if near[i] == 0:
            rise = max(ray[2], 0.0) / np.sqrt(_dot(ray, ray))
            colour = _mix(HORIZON, ZENITH, rise * (2 - rise))
        row[i] = _packed(colour)


@kernel(fastmath=True)
def _tint_row(row: Array, strength: Array, colour: Colour, weight: float) -> None:
    for i in range(len(row)):
        row[i] = _packed(_mix(_unpacked(row[i]), colour, strength[i] * weight))


@kernel(fastmath=True)
def _widened(coarse: Array, cell: int) -> Array:
    """With `cell` columns for each one, on straight lines between them."""
    wide = np.empty((len(coarse), (coarse.shape[1] - 1) * cell))
    for row in range(len(coarse)):
        for k in range(cell):
            for column in range(coarse.shape[1] - 1):
                a, b = coarse[row, column], coarse[row, column + 1]
                wide[row, np.uint64(column * cell + k)] = a + (b - a) * (k / cell)
    return wide


@kernel(fastmath=True)
def shade(
    lens: Lens,
    solid: DepthBuffer,
    glass: DepthBuffer,
    normals: Array,
    has_glass: bool,
    light: Vector,
) -> Array:
    """(h, w, 4) RGBA. The last two of the unit `normals` are the ground's."""
    image = np.empty((lens.height, lens.width), np.uint32)
    cell = max(int(np.sqrt(image.size / _CORNER_CELLS)), 2)
    corners, lines = crease_shade(lens, solid, normals, cell), edge_ink(lens, solid, normals)
    frames = edge_ink(lens, glass, normals) if has_glass else lines
    weight = min(0.55 + lens.focal / 2500, 1.0) / 255  # a large picture's lines are thinner
    wide, glazed = _widened(corners, cell), (glass.triangle >= 0).view(np.uint8)
    dark, tones = np.empty(lens.width), np.zeros(lens.width, np.uint32)
    changes = np.empty(lens.width + 1, np.int32)
    for j in range(lens.height):
        above, below, share = wide[j // cell], wide[j // cell + 1], j % cell / cell
        for i in range(lens.width):
            dark[i] = above[i] + (below[i] - above[i]) * share
        found, start = solid.triangle[j], 0
        count = _differences(found[:-1], found[1:], changes)
        changes[count] = lens.width - 1
        for last in changes[: count + 1]:
            normal = _facing(normals, max(found[last], 0), _ray(lens, last, j))
            tone = _tone(normal, found[last] >= len(normals) - 2, light)
            tones[start : last + 1], start = _packed(tone, normal[2] > 0.9), last + 1
        _light_row(image[j], lens, j, solid.nearness[j], tones, dark)
        _tint_row(image[j], lines[j], INK, weight)
        if has_glass:
            _tint_row(image[j], glazed[j], GLASS, GLASS_OPACITY)
            _tint_row(image[j], frames[j], INK, 0.4 * weight)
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
