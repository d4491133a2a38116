"""The inside of a plan that has walls but no floor, even if its doors and windows are gaps."""

import numpy as np
import scipy  # its submodules load on first use
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.raster import outline_of
from sightwalk.core.work import checkpoint

_PIXEL = (0.1, 0.15)
_QUICK_PIXELS = 500_000
_MOST_PIXELS = 6_000_000
_BALLS = (0.3, 0.7, 1.4, 2.8)
"""Radii of the balls that roll in from outside. The largest stops at a double garage's door."""
_HALF_DOORWAY = 0.25
_HALF_TILE = 0.8
_WIDEST_MOUTH = 0.2
"""A pocket that is open along more of its edge is a yard or an outer corner, and not a room."""


def inside_of(walls: Array) -> shapely.Geometry:
    """The area that (n, 2, 2) walls enclose, the walls themselves included. It may be empty."""
    if not len(walls):
        return shapely.MultiPolygon()
    room, low, pixel = _clearances(walls, walls[0])
    drawn = room == 0
    inside = np.zeros_like(drawn)
    for done, radius in enumerate(_BALLS):
        checkpoint("Finding the inside", done / len(_BALLS))
        centres, _ = scipy.ndimage.label(room > max(radius, pixel))
        outside = scipy.ndimage.distance_transform_edt(centres != centres[0, 0]) * pixel <= radius
        inside |= _closed_pockets(~outside & ~drawn & ~inside, outside & ~drawn, room > 0.4)
    return outline_of(scipy.ndimage.binary_dilation(inside, np.ones((3, 3), bool)), low, pixel)


def paved_by(pattern: Array) -> shapely.Geometry:
    """The area that (n, 2, 2) lines cover with tiles. A pool, left blank, is no part of it."""
    room, low, pixel = _clearances(pattern, pattern[0])
    paved = scipy.ndimage.distance_transform_edt(room <= _HALF_TILE) * pixel > _HALF_TILE
    return outline_of(scipy.ndimage.binary_opening(paved, iterations=3), low, pixel)


def is_outside(walls: Array, floor: Array, points: Array) -> Array:
    """Which (n, 2) points a person comes to from afar, through gaps in `walls`, before crossing
    any of the close-set (m, 2) points of `floor`."""
    if not len(walls):
        return np.ones(len(points), bool)
    room, low, pixel = _clearances(walls, np.vstack([floor, points]))

    def pixels(places: Array) -> tuple[Array, ...]:
        return tuple(((places - low) // pixel).astype(int).T[::-1])

    roomy, floored = room > max(_HALF_DOORWAY, pixel), np.zeros(room.shape, bool)
    floored[pixels(floor)] = True
    spaces, _ = scipy.ndimage.label(roomy & ~scipy.ndimage.binary_dilation(floored))
    outside = scipy.ndimage.binary_dilation(spaces == spaces[0, 0], iterations=3, mask=roomy)
    return outside[pixels(points)]


def _clearances(walls: Array, places: Array) -> tuple[Array, Array, float]:
    """An image, round walls and `places`, of the metres to a wall; its corner; and its pixel."""
    corners = np.vstack([walls.reshape(-1, 2), places])
    margin = _BALLS[-1] + 1.0
    low, size = corners.min(axis=0) - margin, np.ptp(corners, axis=0) + 2 * margin
    fine = np.clip(np.sqrt(size.prod() / _QUICK_PIXELS), *_PIXEL)
    pixel = float(max(fine, np.sqrt(size.prod() / _MOST_PIXELS)))
    drawn = drawn_pixels((walls - low) / pixel, (size / pixel).astype(int) + 1)
    return scipy.ndimage.distance_transform_edt(~drawn) * pixel, low, pixel


def drawn_pixels(lines: Array, shape: Array) -> Array:
    """The pixels, (y, x), that lines given in pixels pass through."""
    counts = (2 * np.abs(lines[:, 1] - lines[:, 0]).max(axis=1)).astype(int) + 2
    line = np.repeat(np.arange(len(lines)), counts)
    along = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line]) / (counts - 1)[line]
    x, y = (lines[line, 0] + (lines[line, 1] - lines[line, 0]) * along[:, None]).astype(int).T
    image = np.zeros(shape[::-1], bool)
    image[y, x] = True
    return image


def _closed_pockets(unreached: Array, outside: Array, roomy: Array) -> Array:
    pocket, count = scipy.ndimage.label(unreached)
    edge = unreached & ~scipy.ndimage.binary_erosion(unreached)
    mouth = edge & scipy.ndimage.binary_dilation(outside)
    edges, mouths, room = (np.bincount(pocket[at], None, count + 1) for at in (edge, mouth, roomy))
    closed = (mouths == 0) | ((mouths <= _WIDEST_MOUTH * edges) & (room > 0))
    closed[0] = False
    return closed[pocket]
