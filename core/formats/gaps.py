"""The doors and windows of a pictured plan: what is drawn where a wall stops and goes on again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from sightwalk.core.arrays import Array
from sightwalk.core.formats.masks import at, grown
from sightwalk.core.formats.openings import Outline
from sightwalk.core.outlines import outline_segments
from sightwalk.core.work import checkpoint

_LONGEST = 0.5
"""A share of the plan's longer side."""
_WIDEST_DOOR = 16
"""In thicknesses of the usual wall."""
_MOST_SIDES = 3000
_SQUARE = np.radians(12)
_LANES = np.array([-0.3, 0, 0.3])[:, None, None]
_LEAF_ANGLES = np.radians(np.arange(80, 101, 2))
_ALONG_LEAF = np.linspace(0.3, 0.75, 10)
_ARC_ANGLES = np.radians(np.linspace(15, 75, 12))


@dataclass(frozen=True, eq=False)
class _Gap:
    ends: Array
    depth: float
    """The thickness of its wall."""
    in_wall: bool
    """It carries a wall on, and does not just leave a post or a corner."""
    lines: int
    """How many run along it. A broad one counts as two."""
    has_swing: bool

    @cached_property
    def width(self) -> float:
        return float(np.linalg.norm(self.ends[1] - self.ends[0]))

    def line(self, overlap: float) -> Array:
        return (
            self.ends + np.array([[-overlap], [overlap]]) * np.diff(self.ends, axis=0) / self.width
        )

    @cached_property
    def shape(self) -> shapely.Geometry:
        return shapely.LineString(self.line(3)).buffer(self.depth / 2, cap_style="flat")


def doors_and_windows(walls: shapely.Geometry, mask: Array, ink: Array) -> tuple[Array, Array]:
    """(n, 2, 2) lines of each. `mask` has the pixels of the `walls`, and `ink` all drawn."""
    walls = shapely.union_all(shapely.buffer(shapely.get_parts(walls), 0))
    gaps = [] if walls.is_empty else _gaps(walls, mask, ink)
    # A single line between posts is the edge of a terrace, unless the building needs it.
    likely = [gap for gap in gaps if gap.in_wall or gap.lines > 1 or gap.has_swing]
    doors, windows, inner = [], [], []
    if gaps:
        outline = _outline(gaps, walls)
        if likely and len(likely) < len(gaps):
            tighter = _outline(likely, walls)
            if tighter.padded.area > 0.7 * outline.padded.area:
                gaps, outline = likely, tighter
        sides = outline.sides_within(np.array([gap.shape for gap in gaps]))
        for gap, within in zip(gaps, sides, strict=True):
            if within != 1 and not (gap.in_wall or gap.has_swing):
                continue
            if gap.has_swing or (within == 2 and gap.lines < 2):
                doors.append(gap)
            elif within == 2:
                inner.append(gap)
            elif within + gap.lines > 1:
                windows.append(gap)
    needed, glazed = _doors_needed(inner, doors, windows, walls)
    return (
        np.reshape([gap.ends for gap in doors + needed], (-1, 2, 2)),
        np.reshape([gap.line(3) for gap in windows + glazed], (-1, 2, 2)),
    )


def _outline(gaps: list[_Gap], walls: shapely.Geometry) -> Outline:
    return Outline(np.array([gap.shape for gap in gaps]), [walls])


def _doors_needed(
    inner: list[_Gap], doors: list[_Gap], windows: list[_Gap], walls: shapely.Geometry
) -> tuple[list[_Gap], list[_Gap]]:
    """Doors, and windows such as a yard has: wide, in a stout wall, and not the only way in."""
    if not inner:
        return [], []
    usual = np.median([gap.width for gap in doors]) if doors else min(gap.width for gap in inner)
    outer = np.median([gap.depth for gap in windows]) if windows else np.inf
    shut = shapely.union_all([walls, *(gap.shape for gap in inner + windows)])
    rooms = shapely.get_parts(shut.envelope.buffer(5) - shut)
    tree, group = shapely.STRtree(rooms), np.arange(len(rooms))
    needed, glazed = [], []
    for gap in sorted(inner, key=lambda gap: gap.width):
        middle = shapely.Point(gap.ends.mean(axis=0))
        joined = np.unique(group[tree.query(middle, "dwithin", gap.depth / 2 + 1)])
        if len(joined) > 1 or gap.width < 1.25 * usual or gap.depth < 0.8 * outer:
            needed.append(gap)
            group[np.isin(group, joined)] = joined.min(initial=len(rooms))
        else:
            glazed.append(gap)
    return needed, glazed


def _gaps(walls: shapely.Geometry, mask: Array, ink: Array) -> list[_Gap]:
    """Each gap once, if a line or a swing is drawn in it, or it lies between two jambs."""
    thickness = 2 * walls.area / walls.length
    longest = _LONGEST * np.ptp(np.reshape(walls.bounds, (2, 2)), axis=0).max()
    near_ink = grown(ink, 1)
    parts = shapely.get_parts(walls)
    posts = shapely.multipolygons(parts[shapely.minimum_bounding_radius(parts) < 2.5 * thickness])
    gaps: list[_Gap] = []
    middles = np.empty((0, 2))
    for start, along, depth, in_wall in zip(*_wall_ends(walls, mask, thickness), strict=True):
        checkpoint("Finding doors and windows", 0.7)
        aside = np.array([-along[1], along[0]])
        way = start + np.arange(-2, longest)[:, None] * along
        blocked = np.logical_or.reduce(at(mask, way + _LANES * depth * aside))
        first = int(blocked.argmin())
        last = first + int(blocked[first:].argmax())
        if first > depth + 4 or last - first < max(1.5 * thickness, 8):
            continue
        ends = way[[first, last]] - 0.5 * along
        if (np.hypot(*(middles - ends.mean(axis=0)).T) < max(0.3 * (last - first), depth)).any():
            continue
        lanes = np.arange(-depth / 2 - 2, depth / 2 + 2.5)[:, None, None] * aside
        inked = at(ink, way[first + 2 : last - 2] + lanes)
        lines = 0
        if np.count_nonzero(inked.any(axis=0)) > 0.9 * inked.shape[1]:
            runs = (np.diff(inked.astype(int), axis=0, prepend=0) > 0).sum(axis=0)
            is_broad = inked.sum() / inked.shape[1] > max(0.8 * depth, 4)
            lines = 2 if is_broad or runs.mean() > 1.5 else 1
        is_doorway = in_wall and last - first < _WIDEST_DOOR * thickness
        has_swing = is_doorway and _has_swing(near_ink, *ends)
        if lines or has_swing or (is_doorway and _is_jamb(mask, ends[1], along, depth)):
            in_wall &= not (posts and posts.dwithin(shapely.Point(ends[1]), 2))
            gaps.append(_Gap(ends, depth, in_wall, lines, has_swing))
            middles = np.vstack([middles, ends.mean(axis=0)])
    return gaps


def _wall_ends(
    walls: shapely.Geometry, mask: Array, thickness: float
) -> tuple[Array, Array, Array, Array]:
    """Where each face stops: the wall's middle, its way, its depth, and if it is long enough."""
    sides = outline_segments(shapely.orient_polygons(walls))
    steps = (sides[:, 1] - sides[:, 0]) @ np.array([1, 1j])
    keep = np.argsort(-np.abs(steps))[: min(_MOST_SIDES, np.count_nonzero(np.abs(steps) > 3))]
    sides, steps = sides[keep], steps[keep]
    length, angle = np.abs(steps), np.angle(steps)
    # A short face points only roughly, and most walls are square to the rest.
    grain = np.angle((length**2 * np.exp(4j * angle)).sum()) / 4
    off = (angle - grain + np.pi / 4) % (np.pi / 2) - np.pi / 4
    is_square = np.abs(off) < np.minimum(_SQUARE, 3 / length)
    keep = is_square | (length > max(3 * thickness, 12))
    sides, length, angle = sides[keep], length[keep], (angle - off * is_square)[keep]
    along = np.column_stack([np.cos(angle), np.sin(angle)])
    inward = np.tile(along[:, ::-1] * [-1, 1], (2, 1))
    ends, along = np.vstack([sides[:, 1], sides[:, 0]]), np.vstack([along, -along])
    length = np.tile(length, 2)
    behind = ends - np.minimum(length / 2, 3)[:, None] * along
    reach = np.arange(1, 4 * thickness + 3)
    within = at(mask, behind[:, None] + reach[:, None] * inward[:, None])
    depth = np.where(within.all(axis=1), np.inf, within.argmin(axis=1) + 0.5)
    is_face = np.isfinite(depth)
    depth = np.where(is_face, np.maximum(depth, 1), thickness)
    middles = ends + inward * depth[:, None] / 2
    # A stub counts with the corner that it stands on.
    run = np.linspace(2, 1.6 * depth + 2, 6).T[..., None] * along[:, None]
    in_wall = is_face & at(mask, middles[:, None] - run).all(axis=1)
    # Both faces of a wall stop at one place. The surest ends go first.
    free = np.flatnonzero(~at(mask, middles + 6 * along))
    free = free[np.lexsort((-length[free], ~in_wall[free]))]
    places = np.column_stack([middles / 4, 3 * along])[free].round()
    free = free[np.sort(np.unique(places, axis=0, return_index=True)[1])]
    return middles[free], along[free], depth[free], in_wall[free]


def _is_jamb(mask: Array, end: Array, along: Array, depth: float) -> bool:
    """Whether what a gap ends at is the same wall again, and not the face of another."""
    aside = np.array([-along[1], along[0]]) * (depth + 3)
    return not at(mask, end + 2 * along + np.stack([aside, -aside])).all()


def _has_swing(ink: Array, a: Array, b: Array) -> bool:
    """Whether a leaf and its arc are hinged at one end, or a half of each at both."""
    # By the number of leaves, the side to which they open, and the end.
    hinges = np.array([complex(*a), complex(*b)])
    shut = (hinges[::-1] - hinges) * np.array([1, 0.5])[:, None, None]
    sides = np.array([[1, -1], [-1, 1]])
    turns = np.exp(1j * sides[..., None, None] * _LEAF_ANGLES[:, None])
    leaves = hinges[:, None, None] + shut[..., None, None] * turns * _ALONG_LEAF
    found = np.count_nonzero(_inked(ink, leaves).all(axis=4), axis=3) > 0

    def is_hinge(count: int, side: int, end: int) -> bool:
        return _is_arc(ink, hinges[end], shut[count, 0, end], sides[side, end])

    return any(is_hinge(0, side, end) for side, end in np.argwhere(found[0])) or any(
        found[1, side].all() and is_hinge(1, side, 0) and is_hinge(1, side, 1) for side in (0, 1)
    )


def _is_arc(ink: Array, hinge: complex, shut: complex, side: int) -> bool:
    """An arc keeps its radius and has paper on both sides, as tiles and furniture do not."""
    width = abs(shut)
    clear = round(4 + 0.08 * width)
    radii = np.arange(0.8 * width - clear, 1.2 * width + clear)
    arcs = _inked(ink, hinge + shut / width * np.exp(side * 1j * _ARC_ANGLES)[:, None] * radii)
    steady = ndimage.maximum_filter1d(arcs, 1 + 2 * round(0.03 * width)).mean(axis=0)
    beside = np.maximum(steady[: -2 * clear], steady[2 * clear :])
    return bool(((steady[clear:-clear] > 0.9) & (beside < 0.45)).any())


def _inked(ink: Array, points: Array) -> Array:
    return at(ink, np.stack([points.real, points.imag], axis=-1))
