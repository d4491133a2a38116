"""What shows of a painted drawing: light paint hides the walls beneath it, and makes openings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.formats.linework import clipped, packed_lines, polylines_of
from sightwalk.core.formats.openings import Outline
from sightwalk.core.outlines import polygons_of
from sightwalk.core.work import checkpoint

_CONTRAST = 0.25
"""How much lighter than a wall paint must be to break it, where white is 1."""
_LIGHT, _PAPER = 0.55, 0.85
_WIDEST_OPENING = 0.4
"""A share of the wall's extent."""


class Paint(NamedTuple):
    """One shape of a drawing. Colours are "#rrggbb"; any other is taken to hide nothing."""

    points: Array
    """Packed polylines, as `linework` has them."""
    fill: str = ""
    stroke: str = ""
    width: float = 0.0
    is_opaque: bool = True
    even_odd: bool = False
    window: shapely.Geometry | None = None
    """The area to which it is clipped."""


def what_shows(shapes: Sequence[Paint]) -> list[tuple[Array, str]]:
    """For each shape, in the order painted: its lines that stay, and a new kind or "".

    Paint across a wall is a "threshold" or a "window". Other bare paint on a wall is a "detail",
    since the wall's own outline then runs along it.
    """
    return [
        (points if shape.window is None or not len(points) else clipped(points, shape.window), kind)
        for shape, (points, kind) in zip(shapes, _unclipped(shapes), strict=True)
    ]


def _unclipped(shapes: Sequence[Paint]) -> list[tuple[Array, str]]:
    shown = [(shape.points, "") for shape in shapes]
    if len(shapes) < 2:
        return shown
    canvas = _Canvas(shapes)
    kinds: dict[int, str] = {}
    patches: dict[int, shapely.Geometry] = {}
    left: dict[int, shapely.Geometry] = {}
    for index, covers in canvas.covered().items():
        checkpoint("Reading the drawing")
        left[index], cuts = canvas.without(index, covers)
        for cover, cut, is_across in cuts:
            if is_across:
                patches[cover] = cut | patches.get(cover, cut)
            elif not shapes[cover].stroke and cut.area > 0.8 * canvas.area_of(cover).area:
                kinds[cover] = "detail"
        if cuts:
            shown[index] = _packed(left[index]), ""
    if patches:
        kinds |= canvas.openings(patches, list(left.values()))
        doorways = [cut for cover, cut in patches.items() if kinds[cover] == "threshold"]
        for index, clear in canvas.floors_under(doorways):
            if index not in patches:
                shown[index] = _packed(_lines(shown[index][0]) - clear), ""
    for index, kind in kinds.items():
        shown[index] = shown[index][0], kind
    return shown


class _Canvas:
    def __init__(self, shapes: Sequence[Paint]) -> None:
        self._shapes = shapes
        self._areas: dict[int, shapely.Geometry] = {}
        points = [
            shape.points if len(shape.points) else np.full((1, 2), np.nan) for shape in shapes
        ]
        starts, every = np.cumsum([0, *map(len, points[:-1])]), np.concatenate(points)
        low, high = np.fmin.reduceat(every, starts), np.fmax.reduceat(every, starts)
        self._sizes = high - low
        self._boxes = shapely.box(*low.T, *high.T)
        self._tree = shapely.STRtree(self._boxes)
        self._fill, self._stroke = np.array([(_tone(s.fill), _tone(s.stroke)) for s in shapes]).T
        if self._is_on_dark_paper():
            self._fill, self._stroke = 1 - self._fill, 1 - self._stroke

    def _is_on_dark_paper(self) -> bool:
        """Whether all lies on a dark shape that mostly stays in view, as a footprint does not."""
        if not (self._fill[0] < _LIGHT and self._sizes[0].prod() > 0):
            return False
        paper = self.area_of(0)
        if not shapely.covers(paper, self._boxes[shapely.is_geometry(self._boxes)]).all():
            return False
        light = np.flatnonzero(self._fill > _LIGHT).tolist()
        return bool(sum(self.area_of(index).area for index in light) < 0.5 * paper.area)

    def area_of(self, index: int) -> shapely.Geometry:
        """What a shape's fill covers or, if it has none, its stroke."""
        if index not in self._areas:
            shape = self._shapes[index]
            area = (
                filled_area(shape.points, shape.even_odd)
                if shape.fill and self._sizes[index].all()
                else _lines(shape.points).buffer(shape.width / 2, cap_style="flat")
            )
            self._areas[index] = area if shape.window is None else polygons_of(area & shape.window)
        return self._areas[index]

    def covered(self) -> dict[int, list[int]]:
        """For each dark shape, the later and lighter ones that may lie on it."""
        filled = np.array([bool(shape.fill) for shape in self._shapes]) & self._sizes.all(axis=1)
        light = np.choose(filled, [self._stroke, self._fill])
        dark = np.fmin(self._fill, self._stroke)
        opaque = np.array([shape.is_opaque for shape in self._shapes])
        covers = np.flatnonzero(opaque & (light > _LIGHT))
        over, under = self._tree.query(self._boxes[covers])
        over = covers[over]
        hides = (over > under) & (light[over] - dark[under] > _CONTRAST)
        # A light line may part the floor's tiles, but only a broad one breaks a wall.
        width = np.array([shape.width if shape.stroke else 0 for shape in self._shapes])
        hides &= filled[over] | (width[over] >= 0.8 * width[under])
        # Grey on thin lines is a wall's own fill.
        is_broad = width[under] > 0.5 * self._sizes[over].min(axis=1)
        is_solid = (self._fill[under] < 1 - _CONTRAST) & filled[under]
        hides &= (light[over] > _PAPER) | is_broad | is_solid
        # What is tiny beside the paint on it is a letter or a symbol, and no wall.
        hides &= ~is_solid | (self._sizes[under].max(axis=1) > 0.2 * self._sizes[over].max(axis=1))
        found = defaultdict(list)
        for index, cover in zip(under[hides].tolist(), over[hides].tolist(), strict=True):
            found[index].append(cover)
        return found

    def without(
        self, index: int, covers: list[int]
    ) -> tuple[shapely.Geometry, list[tuple[int, shapely.Geometry, bool]]]:
        """What is left of a shape; and of each cover, what it hides and if it is an opening."""
        shape = self._shapes[index]
        is_solid = self._fill[index] < 1 - _CONTRAST and self._sizes[index].all()
        whole = self.area_of(index) if is_solid else _lines(shape.points)
        shapely.prepare(whole)
        cuts, hidden = [], []
        for cover in covers:
            if not whole.intersects(area := self.area_of(cover)) or whole.touches(area):
                continue
            if is_solid:
                if self._fill[cover] - self._fill[index] < _CONTRAST:
                    continue
                # Paint that is flush with a face of the wall must leave no sliver of it.
                area = area.buffer(0.02 * area.area / area.length, join_style="mitre")
                cut = polygons_of(whole & area)
                is_across = _is_across(cut, whole.boundary & area)
            else:
                # A room's fill hides half of the stroke round it, and the wall still shows.
                pieces = shapely.get_parts(shapely.line_merge(whole & area))
                core = area.buffer(-max(0.4 * shape.width, 1e-3 * area.area / area.length))
                cut = shapely.multilinestrings(pieces[shapely.intersects(pieces, core)])
                is_across = _is_along(area, cut, shape.width)
                cut = cut.buffer(max(shape.width / 2, 1e-3 * cut.length), cap_style="flat")
            if cut.area:
                is_across &= _is_patch(area, cut, self._sizes[index].max())
                if is_across and self._is_painted_out(cover, cut):
                    continue
                cuts.append((cover, cut if is_solid or is_across else cut.boundary, is_across))
                hidden.append(area if is_solid else cut)
        return whole - shapely.union_all(hidden), cuts

    def _is_painted_out(self, cover: int, cut: shapely.Geometry) -> bool:
        return any(
            (self.area_of(index) & cut).area > 0.9 * cut.area
            for index in self._tree.query(cut).tolist()
            if index > cover
            and self._fill[index] < _LIGHT
            and not _is_tinted(self._shapes[index].fill)
        )

    def openings(
        self, patches: dict[int, shapely.Geometry], walls: list[shapely.Geometry]
    ) -> dict[int, str]:
        """Paint in an outer wall is a window if it is tinted, or has a line along it."""
        cuts = np.array(list(patches.values()))
        dark = np.flatnonzero(np.fmin(self._fill, self._stroke) < _LIGHT)
        long = dark[self._sizes[dark].max(axis=1) > np.median([_extent(cut) for cut in cuts])]
        walls = [*walls, *(_lines(self._shapes[index].points) for index in long)]
        kinds = {}
        is_outer = Outline(cuts, walls).sides_within(cuts) < 2
        for (cover, cut), outer in zip(patches.items(), is_outer, strict=True):
            shape = self._shapes[cover]
            glazed = outer and (
                _is_tinted(shape.fill or shape.stroke) or self._is_lined(cover, cut)
            )
            kinds[cover] = "window" if glazed else "threshold"
            for index in self._lines_on(cover, cut):
                kinds.setdefault(index, kinds[cover])
        return kinds

    def _lines_on(self, cover: int, cut: shapely.Geometry) -> list[int]:
        """The later strokes that run along an opening and stay within it."""
        near = cut.buffer(0.1 * _extent(cut), join_style="mitre")
        return [
            index
            for index in self._tree.query(near).tolist()
            if index > cover
            and self._shapes[index].stroke
            and self._sizes[index].max() > 0.4 * _extent(cut)
            and near.covers(_lines(self._shapes[index].points))
        ]

    def _is_lined(self, cover: int, cut: shapely.Geometry) -> bool:
        shape = self._shapes[cover]
        return bool((shape.fill and self._stroke[cover] < _LIGHT) or self._lines_on(cover, cut))

    def floors_under(
        self, doorways: list[shapely.Geometry]
    ) -> Iterator[tuple[int, shapely.Geometry]]:
        """The bare light fills whose edges may cross a doorway, and the area to clear of each."""
        if not doorways:
            return
        near = shapely.buffer(doorways, [0.05 * _extent(cut) for cut in doorways], quad_segs=1)
        doorway, shape = self._tree.query(near)
        for index in np.unique(shape).tolist():
            if self._fill[index] > 1 - _CONTRAST and not self._shapes[index].stroke:
                yield index, shapely.union_all(near[doorway[shape == index]])


def _is_across(cut: shapely.Geometry, faces: shapely.Geometry) -> bool:
    """Whether paint takes away both faces of a wall, which is then most of the cut's edge."""
    return bool(cut.area and 0.55 * cut.length < faces.length < 0.99 * cut.length)


def _is_patch(paint: shapely.Geometry, cut: shapely.Geometry, wall: float) -> bool:
    """Whether paint is little longer than what it cuts from a wall of that extent."""
    share = 0.9 if paint.area < 6 * cut.area else _WIDEST_OPENING
    return _extent(paint) < 2 * _extent(cut) < 2 * share * wall


def _is_along(paint: shapely.Geometry, cut: shapely.Geometry, width: float) -> bool:
    """Whether paint is a plain strip along a stroke, as a column on a grid line is not."""
    extent = _extent(paint)
    breadth = paint.area / extent
    is_strip = paint.convex_hull.area < 1.05 * paint.area and breadth < max(
        0.42 * extent, 4 * width
    )
    return bool(is_strip and cut.length > 0.7 * extent)


def _extent(shape: shapely.Geometry) -> float:
    return 2 * float(shapely.minimum_bounding_radius(shape))


def _lines(points: Array) -> shapely.Geometry:
    return shapely.MultiLineString([line for line in polylines_of(points) if len(line) > 1])


def _packed(shape: shapely.Geometry) -> Array:
    return packed_lines(shapely.get_rings(shapely.get_parts(shape)) if shape.area else shape)


def filled_area(points: Array, even_odd: bool) -> shapely.Geometry:
    """The area within a path, by its fill rule."""
    rings = [np.vstack([ring, ring[:1]]) for ring in polylines_of(points) if len(ring) > 2]
    if len(rings) == 1 and (simple := shapely.Polygon(rings[0])).is_valid:
        return simple
    edges = shapely.union_all(shapely.MultiLineString(rings))
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(edges)))
    within = shapely.get_coordinates(shapely.point_on_surface(faces))
    winding = np.zeros(len(faces), int)
    for ring in map(shapely.Polygon, rings):
        winding += shapely.contains_xy(ring, within) * (1 if ring.exterior.is_ccw else -1)
    return polygons_of(shapely.union_all(faces[(winding % 2 if even_odd else winding) != 0]))


@lru_cache(1024)
def _tone(colour: str) -> float:
    """From 0 for black to 1 for white, and NaN if it is no plain colour."""
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        return np.nan
    channels = bytes.fromhex(colour[1:])
    return (sum(channels) / 3 + max(channels)) / 510


def _is_tinted(colour: str) -> bool:
    red, _, blue = bytes.fromhex(colour[1:])
    return blue - red > 20
