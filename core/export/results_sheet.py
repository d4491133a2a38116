"""The paper's Figures 5 and 6 for any walk, on one page: its plans and views, then its curves."""

import math
import textwrap
from dataclasses import replace

import numpy as np
from matplotlib.patches import Wedge

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.export.framing import usual_ratio
from sightwalk.core.export.marks import badge, name_place
from sightwalk.core.export.plan_drawing import ABOVE_PLAN, INK
from sightwalk.core.export.results_curves import CURVES_HEIGHT, Keyed, draw_curves, heading
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.export.storey_drawing import storey_caption
from sightwalk.core.layers import reading
from sightwalk.core.study.looks import MapStyle, colours_of, walk_span
from sightwalk.core.surprise.views import view_remark
from sightwalk.core.surprise.walk_results import PLACES, WalkResults
from sightwalk.core.views import Pose, field_of_view, renderer_of

_LEFT, _WIDTH, _GAP, _TOP = 0.5, 9.8, 0.12, 1.5
_PLANS_HEIGHT, _PLAN_CAPTION, _MOST_COLUMNS = 3.2, 0.24, 4
_PIXELS = 960, 570
_VIEW_WIDTH = (_WIDTH - _GAP * (PLACES - 1)) / PLACES
_VIEW_HEIGHT = _VIEW_WIDTH * _PIXELS[1] / _PIXELS[0]
_VIEW_ROW = _VIEW_HEIGHT + 0.85


class ResultsSheet(Sheet):
    def __init__(
        self,
        building: Building,
        results: WalkResults,
        style: MapStyle | None = None,
        page: FigureSettings = USUAL_PAGE,
    ) -> None:
        self._table = results.keeping
        self._points = np.column_stack([self._table[axis] for axis in "xyz"])
        self._storeys = building.storey_of(self._points[:, 2])
        most = [Keyed(str(n + 1), each, True) for n, each in enumerate(results.most)]
        least = [Keyed(chr(ord("A") + n), each, False) for n, each in enumerate(results.least)]
        rows = [("b", "Most surprising places", most), ("c", "Least surprising places", least)]

        shown, storeys = np.vstack([building.focus, self._points[:, :2]]), np.unique(self._storeys)
        self.frame(building, page, np.array([shown.min(axis=0), shown.max(axis=0)]))
        extent = self.drawing.framing.size
        columns, self.scale = _arranged(len(storeys), extent, self.true_scale)
        pitch = extent * self.scale + (_GAP, _PLAN_CAPTION + _GAP)
        self.left, self.width = _LEFT, _WIDTH
        self.legend_top = _TOP + math.ceil(len(storeys) / columns) * pitch[1]
        views_top = self.legend_top + 0.66
        curves_top = views_top + sum(_VIEW_ROW if row[2] else 0.55 for row in rows)
        self.start_figure(_WIDTH + 2 * _LEFT, curves_top + CURVES_HEIGHT)

        self._title(results)
        heading(
            self, _TOP - 0.28, "a", "The walk", "Each dot is a step; wedges are the views below"
        )
        left = _LEFT + (_WIDTH - columns * pitch[0] + _GAP) / 2
        for place, storey in enumerate(storeys.tolist()):
            x, y = (left, _TOP) + pitch * (place % columns, place // columns)
            self._plan(storey, x, y, extent)
        self._scale_bar()
        self._path(replace(page.colouring(style, "surprise"), opacity=1.0))
        for letter, title, places in rows:
            heading(self, views_top, letter, title, "" if places else "None on so short a walk")
            for column, keyed in enumerate(places):
                self._view(_LEFT + column * (_VIEW_WIDTH + _GAP), views_top + 0.26, keyed)
            views_top += _VIEW_ROW if places else 0.55
        for step, name in ((0, "Start"), (-1, "End"))[: len(self._points)]:
            name_place(
                self.plans[self._storeys[step]], self._points[step, :2] - self.origin, name, 7
            )
        draw_curves(self, curves_top, results, self._storeys, most + least)

    def _title(self, results: WalkResults) -> None:
        memory, count = results.memory, len(self._points)
        metres = np.linalg.norm(np.diff(self._points, axis=0), axis=1).sum()
        name = self.page.title or self.building.name
        self.text(_LEFT, 0.42, name, size=16, weight="bold", gid="title")
        subtitle = (
            f"Surprise along a walk of {count:,} step{'s' * (count > 1)} ({metres:,.0f} m)"
            f"{view_remark(self._table)}. "
            f"Best and average match: IMB {memory.imb_best:g} and {memory.imb_average:g}, "
            f"AMB {memory.amb_best:g} and {memory.amb_average:g}. "
            f"Greatest radius {memory.max_radius:g}."
        )
        self.text(_LEFT, 0.78, subtitle, size=9, color=MUTED)

    def _plan(self, storey: int, x: float, y: float, extent: Array) -> None:
        self.text(x + 0.05, y + 0.08, storey_caption(self.building, storey), size=8, color=MUTED)
        self.plans[storey] = self.axes(x, y + _PLAN_CAPTION, *(extent * self.scale))
        self.drawing.draw(self.plans[storey], storey, self.scale)

    def _path(self, style: MapStyle) -> None:
        surprise, points = self._table["surprise"], self._points[:, :2] - self.origin
        span = style.span("surprise", walk_span(surprise))
        colours = colours_of(style, "surprise", surprise, span) / 255
        size, rising = np.clip(self.scale * 72 * 0.5, 2.5, 5.5), np.argsort(surprise, kind="stable")
        for storey, axes in self.plans.items():
            here = self._storeys == storey
            line = np.where(here[:, None], points, np.nan)
            axes.plot(*line.T, color=MUTED, lw=0.5, zorder=ABOVE_PLAN - 1)
            dots = rising[here[rising]]
            x, y = points[dots].T
            axes.scatter(x, y, size**2, colours[dots], ec=INK, lw=0.3, zorder=ABOVE_PLAN)
        self.colour_bar(style, "surprise", span, surprise)

    def _view(self, x: float, y: float, keyed: Keyed) -> None:
        step, facing, change = keyed.place
        point, storey = self._points[step], self._storeys[step]
        pose = change.pose if change else Pose(tuple(point), facing)
        axes = self.axes(x, y, _VIEW_WIDTH, _VIEW_HEIGHT)
        picture = renderer_of(self.building).first_person(*pose, _PIXELS)
        axes.imshow(picture, aspect="auto", extent=(0, 1, 0, 1))
        axes.set(xticks=[], yticks=[], label=f"view {keyed.label}")
        badge(axes, 0.06, 0.9, keyed.label, keyed.surprising)
        value = reading("surprise", round(float(self._table["surprise"][step]), 2))
        caption = f"{value} at step {step:,}, {self.building.storey_words(storey)}"
        lines = textwrap.wrap(change.words, 46, max_lines=3, placeholder="…") if change else []
        self.text(x, y + _VIEW_HEIGHT + 0.06, "\n".join(lines), size=7.5)
        self.text(x, y + _VIEW_HEIGHT + 0.07 + 0.125 * len(lines), caption, size=7.5, color=MUTED)

        plan, centre, half = self.plans[storey], point[:2] - self.origin, field_of_view(_PIXELS) / 2
        edges = np.degrees([facing - half, facing + half])
        wedge = Wedge(tuple(centre), 0.3 / self.scale, *edges, fc="#0072b2", alpha=0.35, lw=0)
        plan.add_artist(wedge).set(zorder=ABOVE_PLAN - 2, clip_on=False)
        badge(plan, centre[0], centre[1], keyed.label, keyed.surprising)


def _arranged(count: int, extent: Array, given: float | None) -> tuple[int, float]:
    """The number of columns that shows the plans largest, and its inches per metre."""
    if given:
        if not (columns := int((_WIDTH + _GAP) / (extent[0] * given + _GAP))):
            ratio = usual_ratio(_WIDTH / extent[0])
            raise InputError(f"At that scale a plan is wider than the sheet. Choose 1:{ratio}.")
        return min(count, columns), given

    def scale(columns: int) -> float:
        rows = math.ceil(count / columns)
        across = (_WIDTH - _GAP * (columns - 1)) / columns
        return float(min(across / extent[0], max(_PLANS_HEIGHT / rows, 1.8) / extent[1]))

    best = max(range(min(count, _MOST_COLUMNS), 0, -1), key=scale)
    return best, scale(best)
