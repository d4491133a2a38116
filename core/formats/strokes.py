"""Which ink of a pictured plan is wall, window, text or other linework, by its width and shape."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from sightwalk.core.arrays import Array
from sightwalk.core.work import checkpoint

_AROUND = np.ones((3, 3), bool)
_LARGEST_LETTER = 0.04
_LARGEST_SPECK = 0.004
_SHORTEST_PARTITION = 0.25
"""These three are shares of the plan's longer side."""
_MOST_CONTACTS = 40


class Strokes(NamedTuple):
    walls: Array
    thin: Array
    text: Array
    """These three are masks of pixels."""
    windows: Array
    """(n, 2, 2) lines."""


def sort_strokes(ink: Array) -> Strokes:
    no_windows = np.empty((0, 2, 2))
    if not ink.any():
        return Strokes(ink, ink, ink, no_windows)
    size = int(np.ptp(_box(ink), axis=0).max())
    lines, text = _lines_and_text(ink, size)
    checkpoint("Finding the walls", 0.4)
    lengths = _lengths_by_width(lines, max(4, size // 250) + 1)
    width = _wall_width(lengths, size)
    if width is None:
        return Strokes(lines, np.zeros_like(ink), text, no_windows)
    thick = ndimage.grey_opening(lines, size=width)
    # Where thin lines cross, or end in an arrow, they leave a blob.
    label, _ = ndimage.label(thick, _AROUND)
    thick &= (np.bincount(label[thick], minlength=1) > 4 * width**2)[label]
    if not thick.any():
        return Strokes(lines, thick, text, no_windows)
    checkpoint("Finding the walls", 0.5)
    thickness = thick.sum() / lengths[width]
    # Marks in a row that are as stout as the walls are piers, and not letters.
    label, count = ndimage.label(text, _AROUND)
    stout = ndimage.minimum_filter(text, max(int(0.8 * thickness), width), mode="constant")
    piers = (np.bincount(label[stout], minlength=count + 1) > 0)[label]
    thick, text = thick | piers, text & ~piers
    beside = ndimage.maximum_filter(thick, 3)
    label, _ = ndimage.label(lines & ~beside, _AROUND)
    windows = _windows(label, lines, beside, thickness)
    box = _box(thick)
    if lengths[width] < 2.1 * np.ptp(box, axis=0).sum():
        # Only the outer wall or the sheet's border is thick, so long thin lines divide the rooms.
        boxes = _boxes(label)
        within = ((boxes[:, 0] >= box[0]) & (boxes[:, 1] <= box[1])).all(axis=1)
        long = np.ptp(boxes, axis=1).max(axis=1) > _SHORTEST_PARTITION * size
        thick |= lines & ndimage.maximum_filter(np.append(False, within & long)[label], 3)
    thin = lines & ndimage.maximum_filter((label > 0) & ~thick, 3) & ~thick
    return Strokes(thick, thin, text, windows)


def _box(mask: Array) -> Array:
    return _boxes(mask.view(np.uint8))[0]


def _boxes(label: Array) -> Array:
    """(n, 2, 2): the low and the high corner, as (row, column), of each label from 1."""
    slices = ndimage.find_objects(label)
    return np.array([(y.start, x.start, y.stop, x.stop) for y, x in slices], int).reshape(-1, 2, 2)


def _lines_and_text(ink: Array, size: int) -> tuple[Array, Array]:
    """Small marks in a row are text, one alone may be a column, and dust is neither."""
    label, _ = ndimage.label(ink, _AROUND)
    boxes = _boxes(label)
    sides = np.ptp(boxes, axis=1)
    extent = sides.max(axis=1)
    speck = extent <= max(2, _LARGEST_SPECK * size)
    small = np.flatnonzero((extent < _LARGEST_LETTER * size) & ~speck)
    text = np.zeros(len(boxes), bool)
    if len(small) > 1:
        centres = boxes[small].mean(axis=1)
        distance, nearest = KDTree(centres).query(centres, range(2, min(len(small), 4) + 1))
        own, other = extent[small, None], extent[small[nearest]]
        lesser, greater = np.minimum(own, other), np.maximum(own, other)
        in_row = (distance > 0.25 * lesser) & (distance < 1.3 * greater) & (own < 3 * other)
        text[small] = in_row.any(axis=1)
    return np.append(False, ~text & ~speck)[label], np.append(False, text)[label]


def _lengths_by_width(ink: Array, widest: int) -> Array:
    """[w] is about the length of the strokes that are at least w pixels wide."""
    areas = [0, np.count_nonzero(ink)]
    for _ in range(widest):
        ink = ink[1:] & ink[:-1]
        ink = ink[:, 1:] & ink[:, :-1]
        areas.append(np.count_nonzero(ink))
    return -np.diff(np.array(areas))


def _wall_width(lengths: Array, size: int) -> int | None:
    """A width that parts thin lines from walls: few strokes have it, and many are wider."""
    for width in range(max(3, size // 600), len(lengths) - 1):
        plenty = lengths[width] > max(1.5 * size, 0.12 * lengths[1])
        if plenty and lengths[width + 1] > 0.9 * lengths[width]:
            return width
    return None


def _windows(thin: Array, ink: Array, walls: Array, thickness: float) -> Array:
    """Straight lines, among the labelled `thin` ones, that carry a wall on across a gap."""
    touching = (thin > 0) & ndimage.maximum_filter(walls, 3)
    contact = ndimage.label(touching, _AROUND)[0][touching] - 1
    rows, columns = np.nonzero(touching)
    sums = np.column_stack([np.bincount(contact, at) for at in (columns, rows)])
    places = sums / np.bincount(contact)[:, None] + 0.5
    owner = np.zeros(len(places), int)
    owner[contact] = thin[touching]
    near_ink = ndimage.maximum_filter(ink, 3)
    windows = []
    for line in np.flatnonzero(np.bincount(owner) > 1):
        checkpoint("Finding the walls", 0.55)
        ends = places[owner == line]
        for a, b in combinations(ends if len(ends) <= _MOST_CONTACTS else (), 2):
            length = np.linalg.norm(b - a)
            if length < 1.5 * thickness:
                continue
            along, gap = (b - a) / length, np.linspace(a, b, 40)
            if _share(near_ink, gap) < 0.95 or _share(walls, gap) > 0.3:
                continue
            beyond = np.linspace(2, 2 + 2.5 * thickness, 10)[:, None] * along
            in_wall = max(_share(walls, a - beyond), _share(walls, b + beyond)) > 0.85
            if in_wall and not _has_swing(near_ink, a, b):
                windows.append((a - 3 * along, b + 3 * along))
    return np.reshape(windows, (-1, 2, 2))


def _has_swing(ink: Array, a: Array, b: Array) -> bool:
    """Whether an arc about one end starts from the other, which makes the line a door's sill."""
    turns = np.exp(1j * np.radians(np.linspace(20, 70, 12)))
    for hinge, tip in ((a, b), (b, a)):
        for turn in (turns, turns.conj()):
            arcs = complex(*(tip - hinge)) * turn[:, None] * np.linspace(0.85, 1.2, 30)
            inked = _at(ink, hinge + np.stack([arcs.real, arcs.imag], axis=-1))
            if inked.any(axis=1).all() and inked.mean() < 0.6:
                return True
    return False


def _share(mask: Array, points: Array) -> float:
    return float(_at(mask, points).mean())


def _at(mask: Array, points: Array) -> Array:
    pixels = np.clip(points.astype(int), 0, np.array(mask.shape[::-1]) - 1)
    return mask[pixels[..., 1], pixels[..., 0]] & (pixels == np.floor(points)).all(axis=-1)
