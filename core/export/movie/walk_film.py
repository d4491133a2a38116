"""A walk's frames: the plan, what the visitor sees, and surprise and its moments."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import gaussian_filter1d

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.export.moment_cards import draw_band
from sightwalk.core.export.movie.backdrop import (
    ACCENT,
    FAINT,
    MUTED,
    Backdrop,
    Box,
    Brush,
    Viewport,
    around,
)
from sightwalk.core.export.plan_drawing import INK, plan_of
from sightwalk.core.export.provenance import CAUTION
from sightwalk.core.isovist import SightSettings, sight_of
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.looks import MapStyle, colours_of, ramp_of, walk_span
from sightwalk.core.surprise.moments import band_of, moments_of
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.views import renderer_of
from sightwalk.core.work import in_parallel

_PLAN, _EYE = Box(24, 96, 616, 548), Box(672, 32, 576, 360)
_CURVE, _STILL = Box(708, 436, 540, 96), Box(672, 576, 180, 112)
_CARD = Box(672, 570, 608, 150)
_COLOUR = "#00805e"
_LEAP = 1.5
"""Metres between steps past which the visitor is not shown on the way, which may cross a wall."""


class WalkFilm:
    usual_speed = 2.0

    def __init__(
        self, building: Building, table: Table, style: MapStyle, sight: SightSettings
    ) -> None:
        if len(table["step"]) < 2:
            raise InputError("A movie needs a walk of two steps or more. Add waypoints first.")
        self._building, self._table, self._sight = building, table, sight
        self._steps = steps = np.column_stack([table[axis] for axis in "xyz"])
        self._gaps = np.linalg.norm(np.diff(steps, axis=0), axis=1)
        self.metres = float(self._gaps.sum())
        self._storeys = building.storey_of(steps[:, 2])
        headings = np.unwrap(np.radians(table.get("heading", headings_along(steps))))
        self._remembered = np.degrees(headings)
        # People look into a turn before they take it.
        smooth = gaussian_filter1d(headings, 1.2, mode="nearest")
        self._headings = headings if np.median(self._gaps) > _LEAP else smooth
        self._style = style = replace(style, opacity=1.0)
        self._span = style.span("surprise", walk_span(table["surprise"]))
        self._colours = colours_of(style, "surprise", table["surprise"], self._span) / 255
        band = band_of(table, "surprise") or ()
        self._top = 1.1 * float(np.nanmax([table["surprise"], *band])) or 1.0
        self._moments = sorted(moments_of(table), key=lambda moment: moment.step)
        self._ground = Viewport(around(building, steps), _PLAN)
        self._path = self._ground.place(steps)
        self._pen = float(np.clip(self._ground.scale * 0.25, 3, 6))

    def frames(self, shares: Sequence[float], zoom: float) -> Iterator[Array]:
        """At rising shares of the walk. Each picture lasts until the next is asked for."""
        brush, layer = Brush(zoom), Brush(zoom)
        backdrop = lru_cache(8)(partial(self._backdrop, zoom))
        card = lru_cache(1)(partial(self._card, zoom))
        times = [share * (len(self._steps) - 1) for share in shares]
        look = partial(self._look, brush.area(_EYE).shape[1::-1])
        path, shown, drawn = Brush(zoom), -1, 0
        for time, (place, heading, isovist, view) in zip(
            times, in_parallel("Filming", look, times), strict=True
        ):
            step, storey = round(time), int(self._building.storey_of(place[None, 2])[0])
            if storey != shown:
                path.pixels[:], shown, drawn = 0, storey, 0
            self._extend(path, storey, drawn, int(time))
            drawn = int(time)
            brush.pixels[:] = backdrop(storey)
            if passed := sum(moment.step <= step + 1 for moment in self._moments):
                brush.area(_CARD)[:] = card(passed - 1)
            # Filling a layer in a solid colour is several times quicker than in a clear one.
            outline = self._ground.place(isovist)
            seen = _PLAN.around(outline, 3)
            layer.area(seen)[:] = 0
            layer.shape(outline, ACCENT, within=seen)
            brush.lay(layer, seen, 0.17)
            brush.shape(outline, None, (ACCENT, 0.6), 1, _PLAN)
            brush.lay(path, _PLAN.around(self._path[: drawn + 1], 8))
            here = self._ground.place(place)
            brush.line([self._path[drawn], here], self._colours[step], self._pen)
            brush.walker(here, heading, 11)
            brush.area(_EYE)[:] = view
            self._cursor(brush, time)
            name = self._building.storey_names[storey]
            brush.text(32, 76, f"{name}  ·  step {step:,}", 18, MUTED)
            yield brush.pixels

    def _look(self, size: tuple[int, int], time: float) -> tuple[Array, float, Array, Array]:
        step = min(int(time), len(self._gaps) - 1)
        share = time - step if self._gaps[step] <= _LEAP else round(time - step)
        weights = np.array([1 - share, share])
        place, heading = (weights @ each[step : step + 2] for each in (self._steps, self._headings))
        facing = weights @ self._remembered[step : step + 2]
        isovist = sight_of(self._building).isovist(place, self._sight, facing).polygon
        view = renderer_of(self._building).first_person(place, heading, 0.0, size)
        return place, heading, np.vstack([isovist, isovist[:1]]), view

    def _extend(self, path: Brush, storey: int, start: int, stop: int) -> None:
        """Each step colours the path from halfway back to halfway on."""
        for step in range(start, stop):
            if storey not in self._storeys[step : step + 2]:
                continue
            before, after = self._path[step : step + 2]
            # The dark casing keeps the palest yellow visible on a pale floor.
            path.line([before, after], INK, self._pen + 1.5)
            for end, each in ((before, step), (after, step + 1)):
                path.line([end, (before + after) / 2], self._colours[each], self._pen)
            if step and storey in self._storeys[step - 1 : step + 1]:
                halfway = (self._path[step - 1] + before) / 2
                path.line([halfway, before], self._colours[step], self._pen)

    def _cursor(self, brush: Brush, time: float) -> None:
        box, values = _CURVE, self._table["surprise"]
        x, right = box.x + box.width * time / (len(values) - 1), box.x + box.width + 1
        foot, value = box.y + box.height, np.interp(time, np.arange(len(values)), values)
        brush.fade(Box(x, box.y, right - x, box.height - 1), 0.7)
        brush.line([(x, box.y), (x, foot)], INK, 1)
        brush.disc((x, foot - box.height * value / self._top), 5.5, _COLOUR)
        brush.text(right - 38, box.y - 10, f"{values[round(time)]:.1f}", 17, _COLOUR)

    def _card(self, zoom: float, index: int) -> Array:
        """A moment's words, beside a still that faces what changed."""
        card, moment, x = Backdrop(zoom, ""), self._moments[index], _STILL.x + _STILL.width + 16
        lines = textwrap.wrap(moment.change.words, 42, max_lines=3, placeholder="…")
        for row, line in enumerate(lines):
            card.text(x, _STILL.y + 16 + 22 * row, line, 17)
        where = textwrap.shorten(f"{moment.label} {moment.where}", 52, placeholder="…")
        for row, line in enumerate((where, moment.strength)):
            card.text(x, _STILL.y + 90 + 20 * row, line, 14, color=MUTED)
        still = (brush := card.brush()).area(_STILL)
        size = still.shape[1], still.shape[0]
        still[:] = renderer_of(self._building).first_person(*moment.change.pose, size)
        return brush.area(_CARD).copy()

    def _backdrop(self, zoom: float, storey: int) -> Array:
        backdrop, count = Backdrop(zoom, self._building.name), len(self._steps)
        backdrop.text(_PLAN.x + _PLAN.width, 76, self._building.caution, ha="right", color=CAUTION)
        backdrop.plan(plan_of(self._building, storey), self._ground)
        backdrop.scale_bar(40, 678, self._ground)
        bar = backdrop.axes(Box(420, 668, 200, 11))
        ramp = ramp_of(self._style, "surprise")[None]
        bar.imshow(ramp, aspect="auto", extent=(*self._span, 0, 1))
        bar.set_yticks([])
        bar.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        backdrop.text(408, 680, LAYERS["surprise"].label, ha="right", color=MUTED)
        axes, table = backdrop.axes(_CURVE), self._table
        title = f"{LAYERS['surprise'].label}, by step"
        backdrop.text(_EYE.x, _CURVE.y - 10, title, 17, color=_COLOUR)
        draw_band(axes, table, "surprise", _COLOUR)
        axes.plot(table["surprise"], color=_COLOUR, lw=1.3 if count < 1000 else 0.6)
        axes.set(xlim=(0, count - 1), ylim=(0, self._top), axisbelow=True)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        axes.grid(axis="y", color=FAINT, lw=0.5)
        return backdrop.brush().pixels
