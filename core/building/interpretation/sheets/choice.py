"""Which views of a sheet are the storeys of one building, and in what order."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import groups_of, lengths_of, marked
from sightwalk.core.building.interpretation.sheets.alignment import overlap_of
from sightwalk.core.building.interpretation.sheets.boxes import box_round
from sightwalk.core.building.interpretation.sheets.frames import find_frames
from sightwalk.core.building.interpretation.sheets.stack import SheetLines
from sightwalk.core.building.interpretation.sheets.titles import Title, title_of
from sightwalk.core.building.interpretation.sheets.views import (
    GAP,
    SheetView,
    find_views,
    is_closed,
)
from sightwalk.core.building.settings import PlanBox
from sightwalk.core.formats.scene import Caption, Scene
from sightwalk.core.work import checkpoint

_SAME_BUILDING, _PERHAPS = 0.55, 0.4
"""Shares of a plan's lines that lie on another's. Any two rectangles share a corner."""
_MOST_VIEWS = 40
_WIDEST_PASSAGE = 3.0


class SheetChoice(NamedTuple):
    plans: tuple[PlanBox, ...] = ()
    """Empty if the sheet is best left as drawn."""
    left_out: tuple[str, ...] = ()
    """The title of each view that is left out, or "" if it has none."""
    guesses: tuple[str, ...] = ()
    """Any of "order", "left_out", "frame" and "site"."""
    others: tuple[PlanBox, ...] = ()
    """The storeys that a site would be, if it were none."""
    merit: tuple[int, int, int] = (0, 0, 0)
    """More storeys with titles are better, then fewer pages, then more storeys."""


_Titles = list[tuple[Caption, Title]]


@dataclass(eq=False)
class _JudgedView:
    view: SheetView
    sheet: SheetLines
    page: int
    title: Title | None = None

    @cached_property
    def walls(self) -> Array:
        return self.sheet.lines[self.view.members[self.sheet.stands[self.view.members]]]

    @cached_property
    def has_swings(self) -> bool:
        return bool(self.sheet.is_swing[self.view.members].any())

    @cached_property
    def has_rooms(self) -> bool:
        """Walls run through its midst, as they do not in a block of a town or a plain box."""
        midst = self.view.hull.buffer(-max(1.0, 0.08 * self.view.size))
        deep = shapely.contains_xy(midst, self.walls.mean(axis=1))
        return bool(lengths_of(self.walls[deep]).sum() > 0.3 * self.view.size)

    @property
    def is_plan(self) -> bool:
        return self.has_swings or self.has_rooms

    @property
    def level(self) -> float | None:
        return self.title.level if self.title else None

    def likeness(self, other: "_JudgedView") -> float:
        """How much two views look like plans of one building, from 0 to 1."""
        checkpoint("Comparing the plans")
        shift, share = overlap_of(self.walls, other.walls)
        own, fixed = shapely.transform(self.view.hull, lambda xy: xy + shift), other.view.hull
        same_outline = own.intersection(fixed).area > 0.95 * own.union(fixed).area
        return max(share, _SAME_BUILDING * same_outline)


def choose_plans(sheet: SheetLines, scene: Scene) -> SheetChoice:
    """A floor pattern may hold an open plan together, and a grid may tie two plans together."""
    masks = [~sheet.is_markup] + [sheet.stands] * bool((~sheet.is_markup & ~sheet.stands).any())
    titles = [(each, title) for each in scene.captions if (title := title_of(each.text))]
    # Only their titles can part plans that nearly touch.
    levels = {title.level for _, title in titles} - {None}
    gaps = [GAP] + [0.0] * (len(levels) > 1)
    best = SheetChoice()
    for gap, among in product(gaps, masks):
        best = max(best, _choice(sheet, scene, titles, among, gap), key=lambda each: each.merit)
        if best.merit[:2] == (len(levels), -1) and len(levels) > 1:
            break
    return best


def _choice(
    sheet: SheetLines, scene: Scene, titles: _Titles, among: Array, gap: float
) -> SheetChoice:
    spots = shapely.points(np.reshape([(c.x, c.y) for c, _ in titles], (-1, 2)) * sheet.scale)
    frames = find_frames(sheet, np.flatnonzero(among), spots, scene.is_picture)
    among = among & ~marked(len(among), *(frame.members for frame in frames))
    views = find_views(sheet.lines, np.flatnonzero(among), gap)
    pages = shapely.box(*np.reshape(scene.pages, (-1, 4)).T * sheet.scale)
    everything = [_JudgedView(view, sheet, _page_of(view.hull.centroid, pages)) for view in views]
    walled = [each for each in everything if len(each.walls)]
    large = [each for each in everything if walled and _is_large(each.view, walled[0].view)]
    if not 0 < len(large) <= _MOST_VIEWS:
        return SheetChoice()
    _give_titles(large, titles, spots, pages)
    no_plans = [each for each in large if each.title and not each.title.is_plan]
    large = [each for each in large if len(each.walls) or each in no_plans]
    if not any(each.title or each.is_plan for each in large if each not in no_plans):
        # A section's mark beside the only plan does not make a section of it.
        no_plans = [each for each in no_plans if not each.has_swings]
    if len(no_plans) == len(large):
        return SheetChoice()
    piles = _Piles([each for each in large if each not in no_plans], no_plans)
    main, is_ruled = piles.main, any(frame.is_ruled for frame in frames)
    piles.add_alike([] if is_ruled else _beside(main, walled), is_paged=len(pages) > 1)
    piles.settle_rest(is_framed=bool(frames))
    is_sheet = len(piles.storeys) > 1 or bool(piles.left_out) or len(pages) > 1
    is_sheet |= is_ruled and (main.is_plan or bool(main.title))
    if not is_sheet and frames and scene.is_picture and main.has_rooms:
        piles.guesses.append("frame")
    elif not is_sheet and piles.alike:
        others = _boxes(_in_order([[each] for each in (main, *piles.alike)])[0], large)
        return SheetChoice(guesses=("site",), others=others, merit=(0, 0, 1))
    elif not is_sheet:
        return SheetChoice()
    for each in everything:  # porches, piers and garden walls
        host, distance = piles.nearest(each)
        if each not in large and distance < _WIDEST_PASSAGE and not frames:
            host += [each] * (each.page == host[0].page)
    storeys, is_sure = _in_order(piles.storeys)
    names = [each.title.name if each.title else "" for each in piles.left_out]
    names += ["a frame"] * bool(frames)
    guesses = piles.guesses + ["order"] * (not is_sure)
    titled = sum(own[0].level is not None for own in storeys)
    merit = titled, -len({own[0].page for own in storeys}) * bool(titled), len(storeys)
    return SheetChoice(_boxes(storeys, large), tuple(names), tuple(guesses), merit=merit)


class _Piles:
    """Sorts the views that may be plans: first by title, then by likeness, then by distance."""

    def __init__(self, views: list[_JudgedView], no_plans: list[_JudgedView]) -> None:
        titled, copies = _titled_storeys(views)
        self.is_named = bool(titled)
        self.main = max(
            [own[0] for own in titled] or views,
            key=lambda each: (each.has_swings, each.has_rooms, each.view.hull.area),
        )
        self.storeys, self.left_out = titled or [[self.main]], no_plans + copies
        self.guesses = ["left_out"] * any(copy.page == titled[0][0].page for copy in copies)
        self.alike: list[_JudgedView] = []
        """Those that are not taken for storeys, but might be."""
        self._rest = [each for each in views if each not in [*copies, *chain(*self.storeys)]]

    def add_alike(self, wings: list[_JudgedView], is_paged: bool) -> None:
        main, found = self.main, []
        for each in [each for each in self._rest if each.is_plan]:
            likeness, is_wing = 0.0, each in wings and not each.title
            if is_wing and each.has_swings and main.has_swings:
                likeness = min(each.likeness(main), _PERHAPS)
            elif not is_wing and (main.has_rooms or main.title):
                likeness = each.likeness(main)
            has_page = each.page != main.page and each.view.hull.area > 0.2 * main.view.hull.area
            if likeness < _SAME_BUILDING and (main.title or not has_page):
                self.alike += [each] * (likeness >= _PERHAPS)
            elif main.has_swings and not each.has_swings and not each.title:
                self._rest.remove(each)
                self._leave_out(each, is_guess=True)  # the same outline with no doors: its roof
            else:
                found.append(each)
        rest = [each for each in self._rest if each not in found]
        if self.is_named or is_paged or not any(_is_building(each, main) for each in rest):
            self.storeys += [[each] for each in found]
            self._rest = rest
        else:  # like houses among unlike ones are a site
            self.alike += found

    def settle_rest(self, is_framed: bool) -> None:
        main, is_sheet = self.main, len(self.storeys) > 1 or bool(self.left_out)
        for each in self._rest:
            host, distance = self.nearest(each)
            is_projection = _is_projection(each, main)
            is_wing = distance < _WIDEST_PASSAGE and not (is_framed or is_projection)
            is_markup = (is_sheet and not is_wing) or (main.has_swings and is_projection)
            if each.page != host[0].page:
                self._leave_out(each, is_guess=False)
            elif is_markup and not _is_lived_in(each, main):
                self._leave_out(each, is_guess=not (self.is_named and main.has_swings))
            elif len(self.storeys) > 1 and distance > host[0].view.size:
                self._leave_out(each, is_guess=True)
            else:
                host.append(each)

    def nearest(self, each: _JudgedView) -> tuple[list[_JudgedView], float]:
        """The views of the nearest storey, and how far off it is."""
        distances = shapely.distance(each.view.hull, [own[0].view.hull for own in self.storeys])
        return self.storeys[distances.argmin()], float(distances.min())

    def _leave_out(self, each: _JudgedView, is_guess: bool) -> None:
        self.left_out.append(each)
        self.guesses += ["left_out"] * is_guess


def _page_of(point: shapely.Geometry, pages: Array) -> int:
    return int(shapely.distance(pages, point).argmin()) if len(pages) else 0


def _beside(main: _JudgedView, views: list[_JudgedView]) -> list[_JudgedView]:
    """Those that no more than passages part from `main`."""
    hulls = [each.view.hull for each in views]
    group = groups_of(len(views), *shapely.STRtree(hulls).query(hulls, "dwithin", _WIDEST_PASSAGE))
    return [views[at] for at in np.flatnonzero(group == group[views.index(main)])]


def _is_large(view: SheetView, largest: SheetView) -> bool:
    area = view.hull.area
    return area > max(6, 0.02 * largest.hull.area) and area > 0.5 * view.hull.length


def _is_building(each: _JudgedView, main: _JudgedView) -> bool:
    return _is_lived_in(each, main) and each.view.hull.area > 0.25 * main.view.hull.area


def _is_lived_in(each: _JudgedView, main: _JudgedView) -> bool:
    if each.has_swings or main.has_swings:
        return each.has_swings
    return each.has_rooms and not _is_projection(each, main)


def _is_projection(each: _JudgedView, main: _JudgedView) -> bool:
    """A shape with no way in, as wide as a side of the plan: an elevation."""
    sides, own = (
        np.linalg.norm(np.diff(shapely.get_coordinates(box)[:3], axis=0), axis=1)
        for box in shapely.oriented_envelope([main.view.hull, each.view.hull])
    )
    is_as_wide = (np.abs(own.max() / sides - 1) < 0.1).any()
    return bool(is_as_wide and is_closed(each.walls, each.view.hull))


def _give_titles(views: list[_JudgedView], found: _Titles, points: Array, pages: Array) -> None:
    """Each view gets at most one: near, in large letters, and best if it says a level."""
    if not found:
        return
    page = np.array([_page_of(point, pages) for point in points])
    heights = np.array([caption.height for caption, _ in found]) + 1e-12
    is_vague = np.array([title.is_plan and title.level is None for _, title in found])
    is_plan = np.array([title.is_plan for _, title in found])
    cost = np.zeros((len(views), len(found)))
    for row, each in zip(cost, views, strict=True):
        apart = shapely.distance(each.view.hull, points) / each.view.size
        alone = len(pages) > 1 and sum(other.page == each.page for other in views) == 1
        fits = (page == each.page) & ((apart < 1) | alone)
        # Text within a view names a room or a part of it, unless it says a level or stands out.
        fits &= (apart > 0) | (is_plan & ~is_vague) | (heights > 0.9 * heights.max()) & is_plan
        smallness = np.log(heights.max() / heights).clip(0, 2)
        own = apart.clip(0, 1) + 0.5 * smallness + 0.3 * is_vague + 0.2 * (apart == 0)
        row[fits] = (own + 0.6 * (each.has_swings & ~is_plan))[fits] - 4
    pairs = scipy.sparse.csgraph.min_weight_full_bipartite_matching(
        scipy.sparse.csr_array(cost + 5)
    )
    for view, caption in zip(*pairs, strict=True):
        if cost[view, caption] < 0:
            views[view].title = found[caption][1]


def _titled_storeys(views: list[_JudgedView]) -> tuple[list[list[_JudgedView]], list[_JudgedView]]:
    """The views of each level that a title says, and those that show one of them again."""
    titled = [each for each in views if each.level is not None]
    # Plans on one page share a scale, so the page with most levels goes first.
    levels_on = Counter(page for page, _ in {(each.page, each.level) for each in titled})
    levels: dict[float | None, list[_JudgedView]] = {}
    copies = []
    for each in sorted(titled, key=lambda each: (-levels_on[each.page], not each.has_swings)):
        own = levels.setdefault(each.level, [])
        if own and (own[0].page != each.page or each.likeness(own[0]) > 0.8):
            copies.append(each)
        else:
            own.append(each)
    return list(levels.values()), copies


def _in_order(storeys: list[list[_JudgedView]]) -> tuple[list[list[_JudgedView]], bool]:
    """Lowest first, and whether their titles leave no doubt of that."""
    size = min(own[0].view.size for own in storeys)
    centres = shapely.get_coordinates([own[0].view.hull.centroid for own in storeys])
    by_height = np.argsort(centres[:, 1])
    row = np.empty(len(storeys), int)
    row[by_height] = np.cumsum(np.diff(centres[by_height, 1], prepend=-np.inf) > size / 2)
    # Pages and rows are read like text, but a single column rises like the building.
    is_single = len(set(row.tolist())) == len(row)
    row = row * (np.ptp(centres[:, 0]) < size / 2) if is_single else -row
    order = np.lexsort((centres[:, 0], row, np.array([own[0].page for own in storeys])))
    storeys = [storeys[index] for index in order]
    known = [own[0].level for own in storeys if own[0].level is not None]
    if len(known) > 1 and known == sorted(known, reverse=True):
        storeys, known = storeys[::-1], known[::-1]
    is_in_turn = len(known) > 1 and known == sorted(known)
    return storeys, len(storeys) in (1, len(known)) or is_in_turn


def _boxes(storeys: list[list[_JudgedView]], large: list[_JudgedView]) -> tuple[PlanBox, ...]:
    plans: list[PlanBox] = []
    is_named = any(own[0].level is not None for own in storeys)
    for number, own in enumerate(storeys):
        title = own[0].title if own[0].title and own[0].title.is_plan else None
        name = title.name if title else f"{'Plan' if is_named else 'Storey'} {number}"
        if any(plan[0] == name for plan in plans):
            name = f"{name} ({number})"
        areas = [shapely.GeometryCollection([each.view.hull for each in own])]
        if any(areas[0].envelope.contains(e.view.hull.centroid) for e in large if e not in own):
            areas = [each.view.hull for each in own]
        plans += [box_round(name, box, own[0].sheet.scale) for box in shapely.bounds(areas)]
    return tuple(plans)
