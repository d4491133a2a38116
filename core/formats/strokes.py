"""Which ink of a pictured plan is wall, text or other linework."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from sightwalk.core.arrays import Array
from sightwalk.core.formats.masks import chosen, coarse, counts_in, grown, pieces_of, stout
from sightwalk.core.formats.wall_strokes import Pen, best_pen, enclosed_by
from sightwalk.core.work import checkpoint

_LARGEST_LETTER = 0.04
_LARGEST_SPECK = 0.004
_LARGEST_SYMBOL = 0.12
"""These three are shares of the plan's longer side."""


class Strokes(NamedTuple):
    walls: Array
    thin: Array
    text: Array
    """These three are masks of pixels."""
    has_openings: bool
    """Walls stand out from other lines, so that a line across a gap in one is no wall."""


def sort_strokes(ink: Array, darkness: Array) -> Strokes:
    if not ink.any():
        return Strokes(ink, ink, ink, False)
    label, boxes = pieces_of(ink)
    count, size = len(boxes), int(np.ptp(boxes.reshape(-1, 2), axis=0).max())
    is_line, is_text = _lines_and_text(boxes, size)
    areas = counts_in(label, count, ink)
    is_frame = _frames(label, boxes, areas)
    lines = chosen(label, is_line)
    pen = best_pen(chosen(label, is_line & ~is_frame), darkness)
    checkpoint("Finding the walls", 0.5)
    walls = pen.walls(lines, darkness)
    is_left_out = is_frame & (counts_in(label, count, walls) < 0.5 * areas)
    is_left_out |= _symbols(label, boxes, is_line & ~is_frame, size)
    if is_left_out.any():
        walls = pen.walls(chosen(label, is_line & ~is_left_out), darkness)
    if pen != Pen() and walls.any():
        thickness = 2 * np.count_nonzero(walls) / np.count_nonzero(_edge(walls))
        # Where thin lines cross, or end in an arrow, they leave a blob.
        blobs, places = pieces_of(walls)
        least = min(4 * pen.width**2, 2 * thickness**2)
        walls = chosen(blobs, counts_in(blobs, len(places), walls) > least)
        # Marks in a row that are as stout as the walls are piers, and not letters.
        solid = stout(ink & (darkness > pen.tone), max(int(0.8 * thickness), pen.width, 3))
        is_pier = is_text & (counts_in(label, count, solid) > 0.85 * areas)
        walls, is_text = walls | chosen(label, is_pier), is_text & ~is_pier
    # The soft edge of a wall, and the tip of its corner, belong to it.
    thin = lines & ~walls & grown(lines & ~grown(walls, 2), 2)
    walls = walls | (lines & ~thin)
    return Strokes(walls, thin, chosen(label, is_text), pen != Pen())


def _lines_and_text(boxes: Array, size: int) -> tuple[Array, Array]:
    """Small marks in a row are text, one alone may be a column, and dust is neither."""
    extent = np.ptp(boxes, axis=1).max(axis=1)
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
    return ~text & ~speck, text


def _frames(label: Array, boxes: Array, areas: Array) -> Array:
    """The pieces that run round the sheet, and stand clear of a large one within."""
    sides, sheet = np.ptp(boxes, axis=1), np.ptp(boxes.reshape(-1, 2), axis=0)
    is_round = (sides > 0.85 * sheet).all(axis=1)
    is_large = ~is_round & (sides > 0.1 * sheet).all(axis=1) & (sides > 0.3 * sheet).any(axis=1)
    if not is_large.any():
        return is_large
    (top, left), (bottom, right) = box = boxes[(areas * is_large).argmax()]
    is_round &= ((boxes[:, 0] < box[0]) & (boxes[:, 1] > box[1])).all(axis=1)
    within = label[top:bottom, left:right]
    return is_round & (counts_in(within, len(boxes), within > 0) == 0)


def _symbols(label: Array, boxes: Array, among: Array, size: int) -> Array:
    """Small, intricate pieces outside the building: titles, trees and north points."""
    sides = np.ptp(boxes, axis=1)
    is_small = sides.max(axis=1) < _LARGEST_SYMBOL * size
    edges = counts_in(label, len(boxes), _edge(label > 0))
    is_symbol = among & is_small & (edges > 3 * sides.sum(axis=1))
    if not is_symbol.any() or edges[among & ~is_small].sum() < edges[is_symbol].sum():
        return np.zeros_like(among)
    step = max(size // 200, 1)
    inside = enclosed_by(
        coarse(chosen(label, among & ~is_small), step), _LARGEST_SYMBOL * size / step
    )
    return is_symbol & ~inside[tuple((boxes.sum(axis=1) // (2 * step)).T)]


def _edge(mask: Array) -> Array:
    return mask & grown(~mask, 1)
