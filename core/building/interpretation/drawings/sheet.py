"""The border and the title block of a drawing sheet."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import (
    boxes_of,
    groups_of,
    lengths_of,
    near_pairs,
)

_MARGIN = 0.1
"""The share of the sheet that may lie beyond a side of its frame."""
_MOST_RULES = 3000


def find_border(lines: Array, annotated: bool) -> Array:
    """A mask of a frame that stands clear round a plan, with its title block and margins.

    A hall with pillars or free-standing rooms is no sheet: it has no title block, and doors or
    notes do not make it one unless it has the shape of paper and one building fills it.
    """
    nothing = np.zeros(len(lines), bool)
    if (frame := _frame(lines)) is None:
        return nothing
    size = frame[1] - frame[0]
    touch = 1e-3 * size.max()
    length = lengths_of(lines)
    long = np.flatnonzero(length > 4 * touch)
    this, that = near_pairs(lines[long], lines[long], touch)
    group = groups_of(len(lines), long[this], long[that])
    low, high = boxes_of(lines, group)
    clearance = np.minimum(low - frame[0], frame[1] - high)
    attached = (clearance < touch).any(axis=1)
    cornered = (clearance < 0.04 * size.max()).all(axis=1) & ((high - low) < 0.6 * size).any(axis=1)
    furniture = (attached | cornered)[group]
    if furniture[long].all() or furniture[long].sum() > _MOST_RULES:
        return nothing
    ruled = shapely.linestrings(lines[long[furniture[long]]])
    ink = shapely.union_all(shapely.buffer(ruled, touch, cap_style="square"))
    cells = shapely.get_parts(shapely.box(*frame.ravel()).difference(ink))
    if not len(cells):
        return nothing
    field = cells[shapely.area(cells).argmax()]
    drawn = shapely.contains_xy(field, lines.mean(axis=1)) & ~furniture
    if field.area < 0.55 * size.prod() or not drawn.any():
        return nothing
    main = np.bincount(group, length * drawn).argmax()
    has_plan = ((high - low)[main] > 0.15 * size).all() and (group == main).sum() > 4
    # The rows of a title block are too low to be rooms beside such a plan.
    sides = np.diff(shapely.bounds(cells).reshape(-1, 2, 2), axis=1)[:, 0]
    height, width = np.sort(sides, axis=1).T
    has_title = (
        (height < 0.1 * size.min()) & (height > 5 * touch) & (width > 3 * height)
    ).sum() > 1
    margin = (frame[0] - lines.min(axis=(0, 1))).max()
    is_wall = touch < margin < 0.02 * size.max()
    is_paper = 1.25 < size.max() / size.min() < 1.6 and not is_wall
    alone = (high - low)[main].prod() > 0.5 * np.ptp(lines[drawn].reshape(-1, 2), axis=0).prod()
    if has_plan and (has_title or (annotated and is_paper and alone)):
        return ~drawn
    return nothing


def _frame(lines: Array) -> Array | None:
    """The corners of the innermost rectangle of long lines near the drawing's edges."""
    low, high = lines.min(axis=(0, 1)), lines.max(axis=(0, 1))
    size, reach = high - low, np.abs(lines[:, 1] - lines[:, 0])
    frame = np.empty((2, 2))
    for axis in range(2):
        long = reach[:, 1 - axis] > (1 - 2 * _MARGIN) * size[1 - axis]
        at = lines[long & (reach[:, axis] < 1e-3 * size[axis]), 0, axis]
        first = at[at < low[axis] + _MARGIN * size[axis]]
        last = at[at > high[axis] - _MARGIN * size[axis]]
        if not (len(first) and len(last)):
            return None
        frame[:, axis] = first.max(), last.min()
    return frame
