"""Floor that no stair leads to: earth and ceiling voids, or mezzanines and upper rooms.

Each is told by what a plumb line through it meets, since the way that faces point proves nothing.
"""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.stair_ends import LARGEST_FURNITURE
from sightwalk.core.building.floors.standing_places import (
    COVERED,
    HEADROOM,
    IN_SOLID,
    LAID,
    LEVEL,
    LOW,
    cast_down,
)
from sightwalk.core.building.floors.surface import NODE_AREA, STEP, Surface
from sightwalk.core.building.geometry.lattice import Lattice
from sightwalk.core.building.geometry.triangles import spans

_STRIDE = 3  # lattice steps between plumb lines
_LINE_AREA = _STRIDE**2 * NODE_AREA
_HAIR = 0.002
_THINNEST_SLAB, _THICKEST_SLAB = 0.09, 0.7
_SAME_LEVEL = 0.15
_SIZEABLE = 15.0  # m²
_SMALLEST_STOREY = 25.0  # m²; a blank box on a roof that is smaller is a lantern or a tank
_USUAL_HEIGHT = 2.4


class CloseCall(NamedTuple):
    pieces: Array
    """A mask of the pieces that are left out."""
    seems: str


class Unreached:
    """Each answer is a mask of the surface's pieces, of which the `roomy` ones are weighed."""

    def __init__(self, surface: Surface, roomy: Array, doors: Array) -> None:
        self.close_calls: list[CloseCall] = []
        self._surface, self._piece = surface, surface.pieces_on_foot
        piece, z, count = self._piece, surface.nodes.z, len(roomy)
        self._area = np.bincount(piece) * NODE_AREA
        self._level = np.bincount(piece, z) * NODE_AREA / self._area
        self._covered = roomy & (share_of(piece, surface.traits & COVERED > 0) > 0.9)
        self._walled = share_of(piece, surface.beside_wall, surface.rim)
        sloping = share_of(piece, np.abs(z - self._level[piece]) > 0.5) > 0
        self._lone = self._covered & ~sloping & (share_of(piece, surface.traits & LAID > 0) < 0.5)
        self._lines = _plumb_lines(surface, roomy[piece])

        bottom, top = spans(doors, 2)
        sills = np.column_stack([doors[:, :, :2].mean(axis=1), bottom])[top - bottom > HEADROOM]
        heads = surface.points[surface.loose_ends[:, 0]]
        used = np.r_[
            surface.nearest(sills, 0.6, _SAME_LEVEL),
            surface.nearest(heads, 1.5, 1.0, self._lone[piece]),
        ]
        self._used = np.bincount(piece[used[used >= 0]], minlength=count) > 0
        """A door stands on it, or a stair makes for it."""

    def earth(self) -> Array:
        """The bottoms of solid blocks on which the building stands."""
        lines, z = self._lines, self._surface.nodes.z[self._lines.node]
        surface = self._surface
        closed = share_of(
            self._piece, surface.beside_wall | (surface.traits & LOW > 0), surface.rim
        )
        is_rough = self._covered & (share_of(self._piece, surface.traits & LEVEL > 0) < 0.5)
        earth = (self._lone | is_rough) & ~self._used & (closed > 0.9)
        earth &= self._share(lines.is_lowest & lines.is_within) > 0.7
        others = ~earth[self._piece[lines.node]] & np.isfinite(lines.headroom)
        earth = self._apart_from(earth, z[others & lines.is_lowest])
        if not earth.any():
            return earth
        beneath = earth[self._piece[lines.node]] & np.isfinite(lines.headroom)
        bottom, top = np.median(z[beneath]), np.quantile((z + lines.headroom)[beneath], 0.9)
        rooms = others & (bottom + 1 < z) & (z < top + 1.5)
        if rooms.sum() * _LINE_AREA < 4:
            return np.zeros_like(earth)
        has_slabs = np.median(np.maximum(lines.thickness, lines.overhead)[rooms]) > 0.02
        is_site = lines.is_open_above[beneath].mean() > 0.2
        # Where floors are mere sheets, a blank storey looks the same. Then the datum decides.
        if not (has_slabs or (is_site and abs(top) < abs(bottom))):
            return np.zeros_like(earth)
        if not (has_slabs and is_site):
            self._close_call(earth, "the inside of a solid base")
        return earth

    def voids(self, among: Array) -> Array:
        """The tops of ceilings: too thin to carry anyone, in a model that has real slabs."""
        lines, z = self._lines, self._surface.nodes.z[self._lines.node]
        is_thin = lines.thickness < _THINNEST_SLAB
        grounds = (
            among[self._piece[lines.node]] & np.isfinite(lines.headroom) & ~lines.is_over_floor
        )
        has_slabs = 2 * (grounds & is_thin).sum() < grounds.sum()
        hung = is_thin & (has_slabs | (lines.overhead >= _THINNEST_SLAB))
        voids = among & self._lone & ~self._used & (self._share(hung & lines.is_over_floor) > 0.6)
        others = ~voids[self._piece[lines.node]] & np.isfinite(lines.headroom)
        voids = self._apart_from(voids, z[others & ~(hung & self._lone[self._piece[lines.node]])])
        self._close_call(
            voids & (self._share(lines.headroom >= _USUAL_HEIGHT) > 0.5), "the top of a ceiling"
        )
        return voids

    def mezzanines(self, mapped: Array, among: Array) -> Array:
        """Decks that look down on `mapped` nodes, under the same roof."""
        surface, lines, piece = self._surface, self._lines, self._piece
        decks = among & self._lone & (self._area > LARGEST_FURNITURE) & self._is_tall()
        decks &= self._share(lines.is_over_floor) > 0.5
        z, levels = surface.nodes.z[lines.node], self._level.round(1)
        indoors = mapped[lines.node] & np.isfinite(lines.headroom)
        rim, at_edge = np.flatnonzero(surface.rim & decks[piece]), np.zeros_like(mapped)
        for level in np.unique(levels[decks]):
            tall = indoors & (z < level - HEADROOM) & (z + lines.headroom > level + HEADROOM)
            if tall.sum() * _LINE_AREA > LARGEST_FURNITURE:  # unlike the floor under a hatch
                hall, here = np.zeros_like(mapped), rim[levels[piece[rim]] == level]
                hall[lines.node[tall]] = True
                at_edge[here] = surface.nearest(surface.points[here], 0.9, np.inf, hall) >= 0
        decks &= share_of(piece, at_edge, surface.rim) > 0.1
        # With no railing above its edge and a wall below, it may only roof a room in the hall.
        is_open = surface.beside_wall.copy()
        is_open[rim] |= _has_floor_below(surface, rim)
        lids = decks & (share_of(piece, is_open, at_edge) < 0.5)
        self._close_call(lids, "the roof of a room within a hall")
        return decks & ~lids

    def are_rooms(self, top: Array) -> bool:
        """Whether the pieces of a small `top` storey are rooms, and not a lantern or a loft."""
        if self._area[top & self._used].sum() > LARGEST_FURNITURE:
            return True
        rooms = top & self._is_tall()
        if self._area[rooms & (self._walled > 0.75)].sum() >= _SMALLEST_STOREY:
            return True
        self._close_call(rooms, "a loft, a lantern or a tank room")
        return False

    def _is_tall(self) -> Array:
        return share_of(self._piece, self._surface.traits & (LOW | IN_SOLID) > 0) < 0.15

    def _share(self, has: Array) -> Array:
        """For each piece, the share of its plumb lines that `has` marks."""
        piece, count = self._piece[self._lines.node], len(self._area)
        return np.bincount(piece, has, count) / np.maximum(np.bincount(piece, None, count), 1)

    def _apart_from(self, pieces: Array, heights: Array) -> Array:
        """Those that are not level with a real floor at `heights`, as a sealed room would be."""
        heights = np.sort(heights)
        low, high = np.searchsorted(heights, np.add.outer((-_SAME_LEVEL, _SAME_LEVEL), self._level))
        return pieces & ((high - low) * _LINE_AREA < LARGEST_FURNITURE)

    def _close_call(self, pieces: Array, seems: str) -> None:
        for earlier in self.close_calls:
            pieces = pieces & ~earlier.pieces
        if self._area[pieces].sum() >= _SIZEABLE:
            self.close_calls.append(CloseCall(pieces, seems))


class _PlumbLines(NamedTuple):
    node: Array
    headroom: Array
    thickness: Array
    """Of what is underfoot."""
    overhead: Array
    """The thickness of what is above."""
    is_lowest: Array
    is_within: Array
    """An odd number of faces is above, as in a closed solid."""
    is_open_above: Array
    """One face is above, and then the sky."""
    is_over_floor: Array


def _plumb_lines(surface: Surface, among: Array) -> _PlumbLines:
    x, y, _, columns, rows = surface.lattice
    coarse = Lattice(x, y, _STRIDE * STEP, -(-columns // _STRIDE), -(-rows // _STRIDE))
    row, column = np.divmod(surface.nodes.column_of_each(), columns)
    node = np.flatnonzero(among & (row % _STRIDE == 0) & (column % _STRIDE == 0))
    crossed, heights, _ = cast_down(surface.obstacles, coarse)
    # One sorted axis holds every line's crossings, with each line in its own stretch.
    z, pitch = surface.nodes.z[node], 4 * np.abs(heights).max(initial=0) + 100
    faces = np.r_[-np.inf, np.sort(crossed * pitch + heights), np.inf]
    line = (row[node] // _STRIDE * coarse.columns + column[node] // _STRIDE) * pitch
    feet = line + z
    first, stop, below, above = np.searchsorted(
        faces, [line - pitch / 2, line + pitch / 2, feet - _THICKEST_SLAB, feet + _HAIR]
    )
    is_covered = above < stop
    ceiling = np.where(is_covered, faces[above], feet)
    overhead = faces[np.searchsorted(faces, ceiling + _THICKEST_SLAB) - 1] - ceiling
    is_open_above = is_covered & (faces[stop - 1] < ceiling + _HAIR)
    return _PlumbLines(
        node,
        np.where(is_covered, ceiling - feet, np.inf),
        np.maximum(feet - faces[below], 0),
        np.where(is_covered, overhead, 0),
        np.abs(faces[first] - feet) < _HAIR,
        is_open_above | ((stop - above) % 2 == 1),
        is_open_above,
        _has_floor_below(surface, node),
    )


def _has_floor_below(surface: Surface, nodes: Array) -> Array:
    return (nodes > 0) & (surface.points[nodes, :2] == surface.points[nodes - 1, :2]).all(axis=1)


def share_of(label: Array, has: Array, among: Array | None = None) -> Array:
    """For each label, the share of its nodes (`among` them) that `has` marks."""
    count = label.max(initial=-1) + 1
    if among is not None:
        label, has = label[among], has[among]
    return np.bincount(label[has], None, count) / np.maximum(np.bincount(label, None, count), 1)
