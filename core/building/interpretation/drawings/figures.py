"""What the shape of lines that join end to end says of them. Lines are in metres."""

from typing import NamedTuple

import numpy as np
import scipy
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import (
    boxes_of,
    cross,
    directions_of,
    groups_of,
    lengths_of,
    marked,
    near_pairs,
    strokes_of,
)

_TOUCH = 0.03
_THICKEST_WALL = 0.75
_LARGEST_FITTING = 2.6
_WIDEST_DOORWAY = 2.6
_WIDEST_TILE = 1.6


class Shapes(NamedTuple):
    """For each line, what its figure is like."""

    outline: Array
    thick: Array
    """Drawn as two faces, as walls and panes are."""
    large: Array
    loose: Array
    """It touches no other large figure, nor any door or window."""
    pillar: Array
    curved: Array
    pattern: Array
    """It runs through thick walls, or is part of a close mesh."""


def shapes_of(lines: Array, group: Array, openings: Array) -> tuple[Shapes, Array, Array]:
    """The shapes, each line's figure, and the thickness that it has with the lines beside it."""
    outline = find_outlines(lines)
    group = 2 * group + outline
    ends = np.column_stack([lines.reshape(-1, 2), np.repeat(group, 2)])
    this, that = scipy.spatial.KDTree(ends).query_pairs(0.002, output_type="ndarray").T
    figure, length = groups_of(len(lines), this // 2, that // 2), lengths_of(lines)
    total = np.maximum(np.bincount(figure, length), 1e-300)

    def share(mask: Array) -> Array:
        return (np.bincount(figure, length * mask) / total)[figure]

    low, high = boxes_of(lines, figure)
    centre = (low + high) / 2
    reach = np.linalg.norm(lines - centre[figure, None], axis=2).max(axis=1)
    size = np.zeros(len(total))
    np.maximum.at(size, figure, 2 * reach)
    bent = _bent(lines)
    thickness = _thickness(lines, group, bent, size[figure] > 0.4)
    large, thick = size[figure] > _LARGEST_FITTING, share(thickness > 0) > 0.5

    tips = np.flatnonzero(~bent & (length > 0.05))
    firm = np.concatenate([lines[large], openings])
    tip, other = near_pairs(lines[tips], firm, _TOUCH)
    apart = figure[tips[tip]] != np.append(figure[large], np.full(len(openings), -1))[other]
    loose = ~marked(len(total), figure[tips[tip[apart]]])[figure]

    met = marked(len(ends), this, that)
    is_ring = share(~(met[::2] & met[1::2])) == 0
    compact = (size > 0.1) & (size < 1.5) & (total > 2.2 * size) & (total < 4.5 * size)
    compact &= marked(len(total), figure[is_ring & (loose | ~thick)])
    # Chairs stand closer together than columns do.
    own = np.flatnonzero(compact)
    places = np.column_stack([centre, 10 * np.bincount(figure, group) / np.bincount(figure)])[own]
    first, second = scipy.spatial.KDTree(places).query_pairs(1.8, output_type="ndarray").T
    crowded = np.linalg.norm(places[first] - places[second], axis=1) > 0.2
    compact[own[first[crowded]]] = compact[own[second[crowded]]] = False

    pillar, lone = compact[figure], (np.bincount(figure)[figure] == 1) & (length > 1)
    pattern = np.zeros(len(lines), bool)
    pattern[lone] = _is_ruled(lines[lone], lines, thick[lone])
    crossroads = np.bincount(figure, _crossroads(lines, groups_of(len(ends), this, that)))
    pattern |= ((crossroads > 3) & (total < 3 * _WIDEST_TILE * crossroads))[figure]
    thick &= ~pillar & ~pattern
    thin = large & ~thick
    pattern[thin] |= crossings(lines[thin], lines[large & thick], bent[thin]) > 0
    curved = thin & (share(bent) > 0.5)
    pattern = share(pattern) > np.where(curved, 0, 0.3)
    shapes = Shapes(outline, thick, large, loose, pillar, curved, pattern)
    return shapes, figure, thickness


def crossings(lines: Array, others: Array, bent: Array | bool = False) -> Array:
    """How many of `others` each line passes right through, and does not merely meet."""
    tree = shapely.STRtree(shapely.linestrings(others))
    this, that = tree.query(shapely.linestrings(lines), "intersects")
    first, second = directions_of(lines)[this], directions_of(others)[that]
    slant = cross(first, second)
    steep = np.abs(slant) > 0.15
    offset, slant = others[that, 0] - lines[this, 0], np.where(steep, slant, 1)
    along, across = cross(offset, second) / slant, cross(offset, first) / slant
    past = np.minimum(along, lengths_of(lines)[this] - along) > 0.3
    past |= np.broadcast_to(bent, len(lines))[this]
    past &= np.minimum(across, lengths_of(others)[that] - across) > 0.15
    return np.bincount(this[steep & past], minlength=len(lines))


def _is_ruled(lone: Array, lines: Array, is_paired: Array) -> Array:
    """Whether single lines make a close mesh, or cross others and end in the air, as axes do."""
    mesh = crossings(lone, lone)
    # A wall of one line may end at a doorway, but the face of a thick wall ends at a corner.
    ends, reach = lone.reshape(-1, 2), np.repeat(np.where(is_paired, _TOUCH, 1.3), 2)
    touches = np.bincount(near_pairs(ends, lines, reach)[0], minlength=len(ends))
    is_axis = (touches.reshape(-1, 2) < 2).all(axis=1) & (crossings(lone, lines) > 1)
    return is_axis | ((mesh > 1) & (lengths_of(lone) < _WIDEST_TILE * (mesh + 1)))


def _crossroads(lines: Array, node: Array) -> Array:
    """Each line's share of the nodes, one for each end, from which lines leave four ways."""
    heading = directions_of(lines) @ [1, 1j]
    way = np.round(np.angle(np.c_[heading, -heading].ravel()) / np.pi * 6 + 0.13).astype(int) % 12
    ways = np.bincount(np.unique(12 * node + way) // 12)
    return ((ways > 3) / np.bincount(node))[node].reshape(-1, 2).sum(axis=1)


def _bent(lines: Array) -> Array:
    """The pieces of curves."""
    heading = directions_of(lines)
    turn = np.abs(cross(heading[:-1], heading[1:]))
    bends = (np.diff(strokes_of(lines)) == 0) & (turn > 1e-3) & (turn < 0.55)
    return np.append(bends, False) | np.insert(bends, 0, False)


def _thickness(lines: Array, group: Array, bent: Array, among: Array) -> Array:
    """The width of a narrow band of parallel lines, or 0. Treads and tiles make a wider one."""
    length, heading = lengths_of(lines), directions_of(lines)
    own = np.flatnonzero(among & (length > 0.02))
    middles, probe = lines[own].mean(axis=1), heading[own, ::-1] * [-1, 1] * _THICKEST_WALL
    probes = shapely.linestrings(np.stack([middles - probe, middles + probe], 1))
    at, that = shapely.STRtree(shapely.linestrings(lines[own])).query(probes, "intersects")
    this, that = own[at], own[that]
    slant = np.abs(cross(heading[this], heading[that]))
    twin = (group[this] == group[that]) & (slant < np.where(bent[this], 0.12, 0.03))
    this, that = this[twin], that[twin]
    aside = cross(heading[that], lines[that, 0] - middles[at[twin]])
    aside *= np.sign((heading[this] * heading[that]).sum(axis=1))
    left, right = np.zeros((2, len(lines)))
    np.maximum.at(left, this, aside)
    np.maximum.at(right, this, -aside)
    band = left + right
    is_slender = np.where(bent, band < 0.5, length > 2.5 * band)
    return band * ((band > 0.004) & (band < _THICKEST_WALL) & is_slender)


def find_outlines(lines: Array) -> Array:
    """Rings that run along a room's walls and across its doorways."""
    stroke = strokes_of(lines)
    first = np.flatnonzero(np.diff(stroke, prepend=-1))
    last = np.append(first[1:], len(lines)) - 1
    closed = (np.linalg.norm(lines[first, 0] - lines[last, 1], axis=1) < 1e-6) & (last > first + 1)
    length = np.bincount(stroke, lengths_of(lines))
    rings = np.flatnonzero(closed & (length > 4))
    rooms = np.array([shapely.Polygon(lines[first[ring] : last[ring] + 1, 0]) for ring in rings])
    if not len(rooms):
        return np.zeros(len(lines), bool)
    wide = shapely.area(rooms) > 0.27 * length[rings]
    rings, rooms = rings[wide], rooms[wide]
    # The inner face of a shell has outlines along it too, but it holds several of them.
    inner, outer = shapely.STRtree(rooms).query(shapely.point_on_surface(rooms), "intersects")
    share = shapely.area(rooms[inner]) / shapely.area(rooms[outer])
    holds = np.bincount(outer, share * (share < 0.95), len(rooms)) > 0.5
    rings, rooms = rings[~holds], rooms[~holds]
    walls = shapely.STRtree(shapely.linestrings(lines[~marked(len(first), rings)[stroke]]))
    found = []
    for ring, room in zip(rings, rooms, strict=True):
        steps = np.linspace(0, length[ring], min(int(length[ring] / 0.25), 400), endpoint=False)
        places = shapely.line_interpolate_point(room.exterior, steps)
        walled = steps[np.unique(walls.query(places, "dwithin", _TOUCH)[0])]
        if len(walled) > 0.6 * len(steps):
            widest = np.diff(walled, append=walled[0] + length[ring]).max()
            found += [ring] * int(widest < _WIDEST_DOORWAY)
    return marked(len(first), np.array(found, int))[stroke]
