"""Which of a styled drawing's pens draw the walls: thin fills and heavy strokes."""

import re
from collections.abc import Sequence

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import gaps_beside, lengths_of

_STROKE = re.compile(r"stroke (\S+) ([\d.e+-]+)")
_FILL = re.compile(r"fill (\S+)")


def is_inked_in(material: str) -> bool:
    """Whether a shape is filled with a dark colour, as letters are and door swings are not."""
    return bool((fill := _FILL.search(material)) and _is_dark(fill[1]))


def light_pens(materials: Sequence[str], lines: Array, pen: Array) -> Array:
    """A mask of the lines, each in the material at `pen`, that are drawn lighter than walls."""
    size, length = np.ptp(lines.reshape(-1, 2), axis=0).max(), lengths_of(lines)
    # Letters and icons have much outline but no long lines.
    drawn = np.bincount(pen, length * (length > 0.02 * size), len(materials))
    much = drawn > 0.2 * drawn.max()
    strokes = [_STROKE.search(material) for material in materials]
    width = np.array([float(s[2]) if s and _is_dark(s[1]) else 0.0 for s in strokes])
    filled = np.array([bool(_FILL.search(material)) for material in materials])
    poche = np.zeros(len(materials))
    for index in np.flatnonzero(much & filled):
        gaps = gaps_beside(lines[(pen == index) & (length > 0.02 * size)], size)
        if len(gaps) and np.mean(gaps < size / 35) > 0.4:
            poche[index] = drawn[index]
    heaviest = width[much].max(initial=0)
    if not (poche.any() or heaviest):
        return np.zeros(len(lines), bool)
    # Without fills, partitions may well be drawn half as heavy as the outer walls.
    heavy = (width > 0) & (width >= (0.85 if poche.any() else 0.45) * heaviest)
    return ~(heavy | (poche > 0.5 * poche.max()))[pen]


def _is_dark(colour: str) -> bool:
    return bool(re.fullmatch("#[0-9a-f]{6}", colour)) and sum(bytes.fromhex(colour[1:])) < 360
