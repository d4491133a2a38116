"""How wide a drawing's doors, walls and rooms are, in its own units."""

import numpy as np
import scipy

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import (
    boxes_of,
    cross,
    directions_of,
    gaps_beside,
    lengths_of,
    marked,
    near_pairs,
    strokes_of,
)
from sightwalk.core.building.interpretation.drawings.swings import Swing

Measures = dict[str, Array]
"""The lengths found for "doors", "walls", "rooms" and the like. Only "size" is always there."""

_MOST_ENDS = 80


def measures_of(lines: Array, swings: list[Swing], is_picture: bool) -> Measures:
    if not len(lines) or not (size := float(np.ptp(lines.reshape(-1, 2), axis=0).max())):
        return {}
    gaps = gaps_beside(lines, size)
    room = float(np.quantile(gaps, 0.8)) if len(gaps) else size
    widest = float(gaps.max()) if len(gaps) else size
    # In a hall, doors and walls are tiny beside the room. In a picture, what is tiny is noise.
    least = room / (20 if is_picture else 80)
    doors = [swing for swing in swings if swing.has_leaf and least < swing.width < widest]
    widths = np.array([door.width for door in doors])
    if doors:
        hung = near_pairs(np.array([door.hinge for door in doors]), lines, 0.3 * widths)[0]
        widths = widths[np.unique(hung)]
    found = {"doors": widths} if len(widths) else {"doorways": _doorways(lines, least, room, size)}
    walls = (gaps < room / 7) & (gaps > least / (3 if is_picture else 5))
    if is_thick := walls.sum() > 0.2 * len(gaps):
        found["walls"] = np.median(gaps[walls], keepdims=True)
    if room < 0.5 * size or is_thick:
        # Tiles and hatching make many narrow gaps, which are no rooms.
        roomy = gaps > room / 4 if room > widest / 12 else gaps > 2 * room
        if is_thick and not is_picture:
            roomy = gaps > min(6 * found["walls"], 0.9 * room)
        found["rooms"] = np.median(gaps[roomy], keepdims=True)
    if columns := _columns(lines, size):
        found = {name: own for name, own in found.items() if name.startswith("door")} | columns
    return {name: own for name, own in found.items() if len(own)} | {"size": np.array([size])}


def _columns(lines: Array, size: float) -> Measures:
    """Their width and spacing, in a hall where they are much of what is drawn."""
    stroke = strokes_of(lines)
    low, high = boxes_of(lines, stroke)
    length = np.bincount(stroke, lengths_of(lines))
    small = (length < size / 8) & (length > 2.6 * (high - low).max(axis=1))
    if small.sum() < 6 or length[small].sum() < 0.2 * length.sum():
        return {}
    centres = (low + high)[small] / 2
    bays = scipy.spatial.KDTree(centres).query(centres, [2])[0]
    width, (near, bay) = np.median(length[small]) / 3.5, np.quantile(bays, [0.2, 0.5])
    is_hall = near > 0.8 * bay and bay > 4 * width
    return {"columns": np.array([width]), "bays": np.array([bay])} if is_hall else {}


def _doorways(lines: Array, least: float, room: float, size: float) -> Array:
    """How far it is from where a wall stops to whatever stands next in its line."""
    start, onward, thickness = _wall_ends(lines, least, room, 1e-5 * size)
    widths = []
    for end in np.unique(np.linspace(0, len(start) - 1, min(len(start), _MOST_ENDS)).astype(int)):
        offsets = lines - start[end]
        along, aside = offsets @ onward[end], cross(onward[end], offsets)
        through = aside[:, 0] * aside[:, 1] < 0
        share = aside[through, 0] / (aside[through, 0] - aside[through, 1])
        met = along[through, 0] + share * (along[through, 1] - along[through, 0])
        met = np.append(met, along[np.abs(aside) < 0.02 * along])
        width = met[met > 1e-5 * size].min(initial=np.inf)
        if max(1.5 * thickness[end], least) < width < room:
            widths.append(width)
    return np.array(widths)


def _wall_ends(lines: Array, least: float, room: float, touch: float) -> tuple[Array, Array, Array]:
    """The place, heading and thickness of each jamb, and of each end that meets no line."""
    length, heading = lengths_of(lines), directions_of(lines)
    ends, outward = lines.reshape(-1, 2), np.stack([-heading, heading], axis=1).reshape(-1, 2)
    this, that = scipy.spatial.KDTree(ends).query_pairs(touch, output_type="ndarray").T
    this, that = np.append(this, that), np.append(that, this)
    square = np.abs((outward[this] * outward[that]).sum(axis=1)) < 0.2
    face = square & (length[that // 2] > 1.5 * length[this // 2])
    onward = np.zeros_like(ends)
    onward[this[face]] = outward[that[face]]
    jamb = ((onward[::2] * onward[1::2]).sum(axis=1) > 0.95) & (length < room / 5)
    free = np.flatnonzero(~marked(len(ends), this) & np.repeat(length > least, 2))
    free = free[np.bincount(near_pairs(ends[free], lines, touch)[0], minlength=len(free)) < 2]
    return (
        np.concatenate([lines[jamb].mean(axis=1), ends[free]]),
        np.concatenate([onward[::2][jamb], outward[free]]),
        np.concatenate([length[jamb], np.zeros(len(free))]),
    )
