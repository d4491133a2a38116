"""Which strokes of a picture are walls: each likely pen is tried, and the best building wins."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from sightwalk.core.arrays import Array
from sightwalk.core.formats.masks import bridged, coarse, counts_in, grown, pieces_of, stout
from sightwalk.core.work import checkpoint

_TONES = (0.0, 0.55, 0.8)
_CELLS = 300
"""Buildings are compared on a grid with about so many cells along the plan."""
_CAVITIES = (1 / 210, 1 / 100, 1 / 62, 1 / 42)
_OPEN_GAP, _DRAWN_GAP = 1 / 6, 1 / 2
_HALF_DOORWAYS = (1 / 70, 1 / 42, 1 / 20, 1 / 10)
"""These are shares of the plan's longer side."""
_TIE, _CLOSE = 0.02, 0.1
_WALLED = 0.6
"""The share of a building's edge that is wall, at least. The rest is windows and doors."""
_HOPELESS = 0.5
"""So far behind the best score, a still wider pen is not tried."""


class Pen(NamedTuple):
    """What makes a stroke a wall."""

    tone: float = 0.0
    """The least darkness, as a share of the darkest ink."""
    width: int = 1
    cavity: int = 0
    """Lines closer than this are the two faces of one wall."""

    def walls(self, lines: Array, darkness: Array) -> Array:
        dark = lines & (darkness > self.tone) if self.tone else lines
        return stout(bridged(dark, self.cavity) if self.cavity else dark, self.width)


def best_pen(lines: Array, darkness: Array) -> Pen:
    """For the mask of a plan's lines."""
    if not lines.any():
        return Pen()
    (box,) = ndimage.find_objects(lines.view(np.uint8))
    lines, darkness = lines[box], darkness[box]
    size = max(lines.shape)
    step = max(round(size / _CELLS), 1)
    drawn = enclosed_by(coarse(lines, step), _OPEN_GAP * size / step)
    weight = ndimage.uniform_filter(darkness, 5)
    scores: dict[bytes, float] = {}
    best, most = Pen(), -np.inf
    for pens in _pens(size):
        series: dict[Pen, float] = {}
        before = -np.inf
        for pen in pens:
            checkpoint("Finding the walls", 0.4)
            walls = pen.walls(lines, darkness)
            cells = coarse(walls, step)
            if np.count_nonzero(cells) < size / step or (
                pen.cavity and _is_solid(lines, walls, pen)
            ):
                break
            if pen != Pen() and pen.width < 4 and not _stands_out(walls, lines, weight):
                continue
            if (key := cells.tobytes()) not in scores:
                scores[key] = _score(cells, drawn) - _crumbling(coarse(walls, max(step // 2, 2)))
            score = series[pen] = scores[key] - 0.15 * bool(pen.cavity)
            if pen.width > 3 and score < min(before, max(most, *series.values()) - _HOPELESS):
                break
            before = score
        if (top := max(series.values(), default=-np.inf)) > most + _TIE:
            # A wider pen saves line by gnawing at the thinnest walls, so it must win clearly.
            best, most = next(pen for pen in series if series[pen] >= top - _CLOSE), top
    return best


def _stands_out(walls: Array, lines: Array, weight: Array) -> bool:
    """Strokes of one pen differ by how they fall on the pixels, but hold equal ink."""
    others = weight[lines & ~grown(walls, 2)]
    return bool(len(others) and weight[walls].mean() > 1.4 * others.mean())


def _is_solid(lines: Array, walls: Array, pen: Pen) -> bool:
    """Walls that need no filling would only lose their windows by it."""
    return bool(np.count_nonzero(stout(lines, pen.width)) > 0.4 * np.count_nonzero(walls))


def _pens(size: int) -> Iterator[list[Pen]]:
    """Series of pens, each of which keeps less and less."""
    widths = [1]
    while widths[-1] < max(4, size / 110):
        widths.append(max(widths[-1] + 1, round(1.3 * widths[-1])))
    for tone in _TONES:
        yield [Pen(tone, width) for width in widths]
    for share in _CAVITIES:
        least, cavity = max(4, round(size / 300)), max(2, round(share * size))
        yield [
            Pen(0, width, cavity) for width in (least, 3 * least // 2)[: 1 + (cavity > 2 * least)]
        ]


def _score(walls: Array, drawn: Array) -> float:
    """High for much connected floor in many rooms, bounded by little line.

    `drawn` is what all the lines enclose, windows too.
    """
    size = max(walls.shape)
    inside = enclosed_by(walls, _DRAWN_GAP * size) & drawn
    floor = inside & ~walls
    parts, count = ndimage.label(floor)
    areas = counts_in(parts, count, stout(floor, 3))
    if not areas.any():
        return -np.inf
    # A sheet may show several plans, each with a connected floor of its own.
    plan = np.zeros(count + 1, int)
    plan[parts] = ndimage.label(inside)[0]
    reached = np.zeros(plan.max() + 1)
    np.maximum.at(reached, plan[1:], areas)
    cores = [~grown(~np.pad(floor, 1), round(share * size)) for share in _HALF_DOORWAYS]
    rooms = max(map(_rooms, cores))
    edge = inside & ~ndimage.binary_erosion(inside)
    walled = min(grown(walls, 1)[edge].mean(), _WALLED)
    # The two faces of a hollow wall count once.
    walls = np.pad(bridged(walls, max(round(_CAVITIES[-1] * size), 1)), 1)
    line = np.count_nonzero(np.diff(walls, axis=0)) + np.count_nonzero(np.diff(walls, axis=1))
    roomy = areas.sum() / np.count_nonzero(inside)
    return float(
        1.5 * np.log(reached.sum()) + rooms + 2 * np.log(roomy * walled) - 1.2 * np.log(line)
    )


def _crumbling(walls: Array) -> float:
    """A pen that is nearly the walls' own leaves many small pieces, and little else."""
    label, boxes = pieces_of(walls)
    extents = np.ptp(boxes, axis=1).max(axis=1) / max(walls.shape)
    areas = counts_in(label, len(boxes), walls)
    short = areas[extents < 1 / 25].sum() / areas.sum()
    return float(0.6 * np.log(20 + np.count_nonzero(extents < 1 / 50)) + 4 * short**2)


def enclosed_by(walls: Array, gap: float) -> Array:
    """The walls and all within them, although they have gaps up to so wide."""
    rim = round(gap / 2) + 1
    spaces, _ = ndimage.label(~grown(np.pad(walls, rim), rim - 1))
    return ~grown(spaces == spaces[0, 0], rim - 1)[rim:-rim, rim:-rim]


def _rooms(cores: Array) -> float:
    """The logarithm of the number of rooms, in which small ones count for less."""
    label, count = ndimage.label(cores)
    weights = np.sqrt(counts_in(label, count, cores))
    shares = weights / max(weights.sum(), 1)
    return float(-(shares * np.log(shares)).sum())
