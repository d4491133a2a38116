"""Hatching, lettering, dimensions and windows, known by their shape. Lines are in metres."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import (
    PARALLEL,
    boxes_of,
    cross,
    directions_of,
    gaps_beside,
    groups_of,
    lengths_of,
    marked,
    near_pairs,
    seen_from,
    strokes_of,
)

_TOUCH = 0.005
_WIDEST_TILE = 0.65
_LARGEST_LETTER = 1.0
_LONGEST_TICK = 0.5
_THICKEST_WALL = 0.45
_THICKEST_PANE = 0.045


def find_hatching(lines: Array) -> Array:
    """Many parallel lines at even steps, too close to walk between: hatches, tiles and treads."""
    count, heading = len(lines), directions_of(lines)
    long = np.flatnonzero(lengths_of(lines) > 0.1)
    middles = lines[long].mean(axis=1)
    probe = heading[long, ::-1] * [-_WIDEST_TILE, _WIDEST_TILE]
    this, that = near_pairs(np.stack([middles - probe, middles + probe], 1), lines[long], _TOUCH)
    this, that = long[this], long[that]
    aside = cross(heading[this], lines[that, 0] - lines[this, 0])
    parallel = np.abs(cross(heading[this], heading[that])) < PARALLEL
    step, neighbour = np.full((2, count), np.nan), np.zeros((2, count), int)
    for side, gap in enumerate((aside, -aside)):
        pairs = np.flatnonzero(parallel & (gap > _TOUCH))
        pairs = pairs[np.argsort(-gap[pairs])]
        step[side, this[pairs]], neighbour[side, this[pairs]] = gap[pairs], that[pairs]
    even = np.abs(step[0] - step[1]) < 0.04 * step[0]
    middle, beside = np.tile(np.flatnonzero(even), 2), neighbour[:, even].ravel()
    group = groups_of(count, middle, beside)
    pattern = (np.bincount(group, even) >= 4)[group]
    # The first and the last of a row may be a wall's face, which turns a corner.
    ends = lines.reshape(-1, 2)
    edge = np.flatnonzero(pattern & ~even)
    end, other = near_pairs(lines[edge].reshape(-1, 2), ends, _TOUCH)
    turns = np.abs(cross(heading[edge[end // 2]], heading[other // 2])) > PARALLEL
    return pattern & ~marked(count, edge[end[turns] // 2])


def find_floor_fill(lines: Array) -> Array:
    """All of a fill's outline if it is as wide as rooms are, and so is no wall or column."""
    gaps = gaps_beside(lines, 1.0)
    return np.full(len(lines), len(gaps) > 0 and np.quantile(gaps, 0.4) > 1.5)


def find_lettering(lines: Array) -> Array:
    """Small, intricate shapes that stand in a row, closer together than columns do."""
    short = np.flatnonzero(lengths_of(lines) < _LARGEST_LETTER)
    stroke = strokes_of(lines)
    low, high = boxes_of(lines, stroke)
    size, centre = (high - low).max(axis=1), (low + high) / 2
    pieces = np.bincount(stroke[short], minlength=len(size))
    letters = np.flatnonzero((size < _LARGEST_LETTER) & (size > 0) & (pieces >= 4))
    this, that = near_pairs(centre[letters], centre[letters], 1.3 * size[letters])
    alike = size[letters[that]] > 0.3 * size[letters[this]]
    word = groups_of(len(letters), this[alike], that[alike])
    intricate = np.bincount(word, pieces[letters] >= 8) >= 2
    # Two outlines about one centre are a column in its casing.
    first, last = boxes_of(centre[letters, None], word)
    spread = (last - first).max(axis=1, initial=0)[word] > 0.4 * size[letters]
    return marked(len(size), letters[intricate[word] & spread])[stroke]


def find_dimensions(lines: Array) -> Array:
    """Lines with a tick or an arrowhead at two places, and the lines that lead out to those."""
    length, heading = lengths_of(lines), directions_of(lines)
    stroke = strokes_of(lines)
    is_curve = np.bincount(stroke, length < _LONGEST_TICK)[stroke] > 12
    short = np.flatnonzero((length < _LONGEST_TICK) & (length > 0.03) & ~is_curve)
    tick, line = near_pairs(lines[short], lines, _TOUCH)
    tick = short[tick]
    slant = np.abs(cross(heading[tick], heading[line]))
    fits = (slant > 0.1) & (slant < 0.8) & (length[line] > 2 * length[tick])
    tick, line = tick[fits], line[fits]
    along, aside = seen_from(lines[tick], lines[line, 0], lines[line, 1] - lines[line, 0])
    place = along.mean(axis=1)
    # A mark reaches both sides of its line, in one stroke or two. A mitre or a hatch does not.
    aside = aside * length[line, None]
    ends_marked = np.ones(len(lines), bool)
    for near_end in (place * length[line], (1 - place) * length[line]):
        for side in (aside.max(axis=1), -aside.min(axis=1)):
            ends_marked &= marked(len(lines), line[(near_end < 0.4) & (side > 2 * _TOUCH)])
    tick, line = tick[ends_marked[line]], line[ends_marked[line]]
    mark, leader = near_pairs(lines[tick], lines, _TOUCH)
    along, aside = seen_from(lines[leader], lines[line[mark], 0], heading[line[mark]])
    leads = (np.ptp(along, axis=1) < _TOUCH) & (np.abs(aside).min(axis=1) < _LONGEST_TICK)
    # A dimension may end on a wall, whose ends meet other lines.
    leader, aside = leader[leads], aside[leads]
    near_ends = lines[leader, np.abs(aside).argmin(axis=1)]
    end, other = near_pairs(near_ends, lines, _TOUCH)
    own = marked(len(lines), tick, line, leader)
    return marked(len(lines), tick, line, np.delete(leader, end[~own[other]]))


def find_windows(lines: Array) -> Array:
    """Three or more lines side by side, all as long, in a gap of a wall that runs on."""
    length, heading = lengths_of(lines), directions_of(lines)
    panes = np.flatnonzero((length > 0.4) & (length < 8))
    this, that = near_pairs(lines[panes], lines, _THICKEST_WALL)
    this = panes[this]
    along, aside = seen_from(lines[that], lines[this, 0], heading[this])
    parallel = np.ptp(aside, axis=1) < PARALLEL * length[that]
    start, end = along.min(axis=1), along.max(axis=1) - length[this]
    twin = parallel & (np.abs(start) < 0.08) & (np.abs(end) < 0.08)
    level = np.round(aside[twin, 0] / 0.01).astype(int)
    levels = np.unique(np.column_stack([this[twin], level]), axis=0)[:, 0]
    bundled = np.bincount(levels, minlength=len(lines)) >= 3
    wall = parallel & ~bundled[that]
    before = marked(len(lines), this[wall & (start < -0.1) & (end + length[this] > -0.08)])
    after = marked(len(lines), this[wall & (end > 0.1) & (start - length[this] < 0.08)])
    return bundled & before & after


def find_panes(lines: Array) -> Array:
    """Pairs of lines too close together to be a wall, in a drawing whose walls are thick."""
    length, heading = lengths_of(lines), directions_of(lines)
    long = np.flatnonzero(length > 0.3)
    this, that = near_pairs(lines[long].mean(axis=1), lines[long], _THICKEST_WALL)
    this, that = long[this], long[that]
    along, aside = seen_from(lines[that], lines[this].mean(axis=1), heading[this])
    facing = (np.ptp(aside, axis=1) < PARALLEL * length[that]) & (along.prod(axis=1) < 0)
    gap = np.zeros(len(lines))
    np.maximum.at(gap, this[facing], np.abs(aside[facing, 0]))
    thin = (gap > 0.002) & (gap < _THICKEST_PANE)
    return thin & (length[gap >= _THICKEST_PANE].sum() > length[thin].sum())


def find_frames(lines: Array, glass: Array) -> Array:
    """Lines within a window: each has a line of `glass` close along either side, end to end."""
    length, heading = lengths_of(lines), directions_of(lines)
    long = np.flatnonzero(length > 0.3)
    this, that = near_pairs(lines[long].mean(axis=1), glass, _THICKEST_WALL / 2)
    this = long[this]
    along, aside = seen_from(glass[that], lines[this, 0], heading[this])
    beside = np.ptp(aside, axis=1) < PARALLEL * lengths_of(glass[that])
    beside &= (along.min(axis=1) < 0.08) & (along.max(axis=1) > length[this] - 0.08)
    left, right = (this[beside & (side * aside[:, 0] > _TOUCH)] for side in (1, -1))
    return marked(len(lines), left) & marked(len(lines), right)
