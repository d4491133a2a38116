"""The border and the title block of a drawing sheet."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.drawings.lines import (
    boxes_of,
    directions_of,
    groups_of,
    lengths_of,
    near_pairs,
)

_MARGIN = 0.1
"""The share of the sheet that may lie beyond a side of its frame."""
_FEW_RULES, _MOST_RULES = 150, 3000


def find_border(lines: Array, annotated: bool) -> Array:
    """A mask of a frame that stands clear round a plan, with its title block and margins.

    A hall with pillars or free-standing rooms is no sheet: it has no title block, and doors or
    notes do not make it one unless it has the shape of paper and one building fills it.
    """
    lines, nothing = _squared(lines), np.zeros(len(lines), bool)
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
    if furniture[long].sum() > max(_FEW_RULES, drawn[long].sum()):  # the plan touches the frame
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


def find_cutting_border(lines: Array) -> Array:
    """A mask of a frame that cuts a plan off. The closed rows and boxes in a corner tell it."""
    lines, nothing = _squared(lines), np.zeros(len(lines), bool)
    if (frame := _frame(lines)) is None:
        return nothing
    size = frame[1] - frame[0]
    touch, reach = 1e-3 * size.max(), np.abs(lines[:, 1] - lines[:, 0])
    margins = np.abs(box_of(lines) - frame)
    is_wall = touch < margins.min() and margins.max() < 1.3 * margins.min()
    ruled = (reach.min(axis=1) < 0.1 * touch) & (reach.max(axis=1) > 10 * touch)
    if is_wall or ruled.sum() > _MOST_RULES or not 1.2 < size.max() / size.min() < 1.7:
        return nothing
    noded = shapely.union_all(shapely.linestrings(lines[ruled]), grid_size=0.2 * touch)
    cells = shapely.get_parts(shapely.polygonize([noded]))
    boxes = shapely.bounds(cells).reshape(-1, 2, 2)
    areas = np.ptp(boxes, axis=1).prod(axis=1)
    filled = shapely.area(shapely.polygons(shapely.get_exterior_ring(cells))) > 0.98 * areas
    boxes, areas = boxes[filled], areas[filled]

    def within(shapes: Array, box: Array, slack: float = touch) -> Array:
        return ((shapes > box[0] - slack) & (shapes < box[1] + slack)).all(axis=(1, 2))

    blocks = []
    for across, up in ((0, 0), (0, 1), (1, 0), (1, 1)):
        for far in boxes[within(boxes, frame)][:, [1 - across, 1 - up], [0, 1]]:
            block = np.sort([frame[[across, up], [0, 1]], far], axis=0)
            area, own = np.ptp(block, axis=0).prod(), within(boxes, block)
            if own.sum() > 4 and area < 0.25 * size.prod() and areas[own].sum() > 0.97 * area:
                height, width = np.sort(np.ptp(boxes[own], axis=1), axis=1).T
                rows = (height > 5 * touch) & (height < 0.04 * size.min()) & (width > 4 * height)
                # The treads of a stair are all alike.
                is_varied = len(np.unique((height / (3 * touch)).round())) > 3
                if rows.sum() > 1 and is_varied and not _are_tiles(boxes, own, touch):
                    blocks.append((area, block))
    if not blocks:
        return nothing
    block = max(blocks, key=lambda each: each[0])[1]
    return within(lines, block) | ~within(lines.mean(axis=1, keepdims=True), frame, -touch)


def _are_tiles(boxes: Array, own: Array, touch: float) -> bool:
    """Whether one of the `own` boxes is repeated many times among the rest."""
    sizes = np.ptp(boxes, axis=1)
    return bool(
        ((np.abs(sizes[own, None] - sizes[~own]) < touch).all(axis=2).sum(axis=1) > 5).any()
    )


def _squared(lines: Array) -> Array:
    """Turned so that the longest, which is a side of any frame, is level."""
    x, y = directions_of(lines)[lengths_of(lines).argmax()]
    return (lines - lines[0, 0]) @ np.array([[x, -y], [y, x]])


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
