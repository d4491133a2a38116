"""The floor that some lines would enclose, found quickly on a coarse raster. All in metres."""

from typing import NamedTuple

import numpy as np
import scipy

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import directions_of, lengths_of, marked

_FINEST, _PIXELS = 0.2, 150_000
_WIDEST_GAP = 3.2
_SMALLEST_ROOM = 2.5


class TrialFloor(NamedTuple):
    inside: Array
    """An image of what the lines enclose, themselves included."""
    near: Array
    """The pixels on or beside its floor."""
    piece: Array
    """A number for each connected piece of floor, and 0 elsewhere."""


class TrialRaster:
    """A raster over `lines`, turned to follow them so that their rotation does not matter."""

    def __init__(self, lines: Array) -> None:
        heading = directions_of(lines) @ [1, 1j]
        angle = np.angle((lengths_of(lines) * heading**4).sum()) / 4
        self._turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        corners = lines.reshape(-1, 2) @ self._turn
        size = np.ptp(corners, axis=0) + 2 * _WIDEST_GAP
        self.pixel = max(_FINEST, float(np.sqrt(size.prod() / _PIXELS)))
        self._low = corners.min(axis=0) - _WIDEST_GAP - 2.4 * self.pixel
        self._shape = (size / self.pixel).astype(int) + 6

    def pixels(self, points: Array) -> tuple[Array, ...]:
        at = (points @ self._turn - self._low) / self.pixel
        return tuple(at.clip(0, self._shape - 1).astype(int).T)

    def along(self, lines: Array) -> tuple[Array, Array, Array]:
        """Points along the lines, the length that each stands for, and the line of each."""
        length = lengths_of(lines)
        counts = np.minimum(length / self.pixel * 1.5, 2 * self._shape.max()).astype(int) + 1
        line = np.repeat(np.arange(len(lines)), counts)
        share = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line] + 0.5) / counts[line]
        points = lines[line, 0] + share[:, None] * (lines[line, 1] - lines[line, 0])
        return points, (length / counts)[line], line

    def drawn(self, lines: Array) -> Array:
        image = np.zeros(self._shape, bool)
        image[self.pixels(np.vstack([self.along(lines)[0], lines.reshape(-1, 2)]))] = True
        image[[0, -1]] = image[:, [0, -1]] = False
        return image

    def grown(self, image: Array, metres: float) -> Array:
        return scipy.ndimage.maximum_filter(image, 2 * max(round(metres / self.pixel), 1) + 1)

    def floor(self, walls: Array, openings: Array) -> TrialFloor:
        """From images of what blocks, and of the doors and windows that only bound the inside."""
        spaces = scipy.ndimage.label(~self.grown(walls | openings, _WIDEST_GAP / 2))[0]
        rim = np.setdiff1d(np.append(spaces[[0, -1]], spaces[:, [0, -1]]), 0)
        inside = ~self.grown(marked(spaces.max() + 1, rim)[spaces], _WIDEST_GAP / 2)
        roomy = inside & ~self.grown(walls | ~inside, 0.4)
        piece = scipy.ndimage.label(inside & ~walls)[0]
        is_floor = np.bincount(piece[roomy], minlength=piece.max() + 1) > 0
        return TrialFloor(inside, self.grown(roomy, 1.2), piece * is_floor[piece])

    def area(self, image: Array) -> float:
        return np.count_nonzero(image) * self.pixel**2

    def connected(self, floor: TrialFloor) -> float:
        """The share of the floor that is in the largest piece of its building."""
        on = floor.piece > 0
        return _largest(scipy.ndimage.label(floor.inside)[0][on], floor.piece[on]) / (on.sum() or 1)

    def cut_off(self, floor: TrialFloor, lines: Array) -> tuple[float, float]:
        """The area that an image of more lines would part from the rest, and that in scraps."""
        on = (floor.piece > 0) & ~lines
        piece = scipy.ndimage.label(on)[0][on]
        areas = np.bincount(piece) * self.pixel**2
        lost = (len(piece) - _largest(floor.piece[on], piece)) * self.pixel**2
        return lost, float(areas[areas < _SMALLEST_ROOM].sum())


def _largest(whole: Array, piece: Array) -> int:
    """The sum, over wholes, of the pixels in the largest piece of each."""
    largest = np.zeros(whole.max(initial=0) + 1, int)
    np.maximum.at(largest, whole, np.bincount(piece)[piece])
    return int(largest.sum())
