"""An agent's frames: one attempt after another, its choices, and its errors and detours."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.floors.links import rides
from sightwalk.core.export.movie.backdrop import (
    ACCENT,
    FAINT,
    MUTED,
    Backdrop,
    Box,
    Brush,
    Viewport,
)
from sightwalk.core.export.plan_drawing import INK, plan_of
from sightwalk.core.export.provenance import CAUTION
from sightwalk.core.maze.trails import Practice, Trail
from sightwalk.core.work import checkpoint

_PLAN, _CHOICE = Box(24, 96, 700, 564), Box(930, 118, 240, 136)
_ERRORS, _DETOURS = Box(820, 336, 428, 126), Box(820, 546, 428, 116)
_WRONG, _GOAL, _BEEN, _SIGN = "#d1242f", "#1a9850", "#c4d8f8", "#7b57b5"
_THINKING, _RESTING = 3.0, 8.0
"""How long the agent stands at a choice and at the goal, in metres that it could have walked."""
_MOST_WAYS = 4
_CROSS = np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])
_POINTER = np.array([(-1, -0.7), (0.5, -0.7), (1.2, 0), (0.5, 0.7), (-1, 0.7)])


class _Score(NamedTuple):
    """A chart of one figure for each attempt."""

    title: str
    box: Box
    values: Array
    span: tuple[float, float]
    ticks: str
    reading: str

    @property
    def points(self) -> Array:
        across = (np.arange(len(self.values)) + 0.5) / len(self.values)
        down = np.interp(self.values, self.span, (1, 0))
        return self.box[:2] + np.column_stack([across, down]) * self.box[2:]


def _clock(trail: Trail) -> Array:
    """When the agent reaches and leaves each point."""
    waits = np.zeros(len(trail.points))
    waits[[each.step for each in trail.halts if len(each.probabilities) > 1]] = _THINKING
    waits[-1] = _RESTING
    leaving = trail.walked + waits.cumsum()
    return np.column_stack([leaving - waits, leaving]).ravel()


class RunFilm:
    usual_speed = 8.0

    def __init__(self, title: str, building: Building, practice: Practice, bounds: Array) -> None:
        self._title, self._building, self._practice = title, building, practice
        self._trails = trails = practice.trails
        self._ground = Viewport(bounds, _PLAN)
        stride = float(np.median(np.diff(trails[0].walked)))
        self._width = self._ground.scale * max(stride, 1.0)
        """Pixels across the way: a maze's cell, or a door."""
        self._clocks = [_clock(each) for each in trails]
        self._storeys = [building.storey_of(each.points[:, 2]) for each in trails]
        self._starts = np.cumsum([0, *(each[-1] for each in self._clocks)])
        self.metres = float(self._starts[-1])
        errors, detours = np.array([(each.error_percent, each.detour) for each in trails]).T
        longest = 1, max(np.ceil(detours.max()), 2)
        self._scores = (
            _Score("Errors in each attempt", _ERRORS, errors, (0, 100), "{x:g}%", "{:.0f}%"),
            _Score("Length over the shortest", _DETOURS, detours, longest, "{x:g}×", "{:.1f}×"),
        )

    def frames(self, shares: Sequence[float], zoom: float) -> Iterator[Array]:
        """At rising shares of the run. Each picture lasts until the next is asked for."""
        brush, backdrop = Brush(zoom), lru_cache(8)(partial(self._backdrop, zoom))
        for count, share in enumerate(shares):
            checkpoint("Filming", count / len(shares))
            time = share * self._starts[-1]
            attempt = int(np.searchsorted(self._starts[1:-1], time, side="right"))
            trail, clock = self._trails[attempt], self._clocks[attempt]
            steps = np.arange(len(clock)) // 2
            step = float(np.interp(time - self._starts[attempt], clock, steps))
            storeys = self._storeys[attempt]
            brush.pixels[:] = backdrop(storey := int(storeys[int(step)]))
            wrong = self._agent(brush, trail, step, storeys == storey)
            _choice(brush, trail, step)
            for score in self._scores:
                _plot(brush, score, attempt + (step == steps[-1]))
            facts = f"Attempt {attempt + 1} of {len(self._trails)}"
            facts += f"  ·  {trail.walked[int(step)]:,.0f} m"
            brush.text(32, 76, f"{facts}  ·  {wrong:,} wrong turn{'s' * (wrong != 1)}", 18, MUTED)
            yield brush.pixels

    def _agent(self, brush: Brush, trail: Trail, step: float, is_shown: Array) -> int:
        """Returns how many wrong turns it has backed out of."""
        points, last, width = self._ground.place(trail.points), int(step), self._width
        ahead = max(int(np.ceil(step)), 1)  # it faces the way it came, and gives no choice away
        facing = points[ahead] - points[ahead - 1]
        here = points[ahead] - facing * (ahead - step)
        been = np.vstack([np.where(is_shown[:, None], points, np.nan)[: last + 1], here])
        links = np.flatnonzero(rides(trail.points)[: last + 1]) + 1
        brush.line(np.insert(been, links, np.nan, axis=0), _BEEN, max(0.45 * width, 3))
        if is_shown[0]:
            brush.disc(points[0], self._radius, INK)
        crumbs, wrong = trail.marks(last)
        crumbs = points[crumbs[is_shown[crumbs] & trail.is_spaced(9 / self._ground.scale)[crumbs]]]
        brush.strokes(np.stack([crumbs] * 2, axis=1), ACCENT, np.clip(0.2 * width, 4, 10))
        _crosses(brush, points[wrong[is_shown[wrong]]], float(np.clip(0.18 * width, 3.5, 9)))
        brush.walker(here, np.arctan2(-facing[1], facing[0]), float(np.clip(0.34 * width, 9, 17)))
        return len(wrong)

    @property
    def _radius(self) -> float:
        return float(np.clip(0.36 * self._width, 7, 18))

    def _backdrop(self, zoom: float, storey: int) -> Array:
        building, practice = self._building, self._practice
        backdrop, right = Backdrop(zoom, self._title), _PLAN.x + _PLAN.width
        backdrop.plan(plan_of(building, storey), self._ground)
        if len(building.storeys) > 1:
            backdrop.text(right, 76, building.storey_names[storey], 18, ha="right", color=MUTED)
        backdrop.text(right, 674, building.caution, ha="right", color=CAUTION)
        backdrop.text(768, 76, "Chances at the latest choice", 19, weight="bold")
        for score in self._scores:
            backdrop.text(768, score.box.y - 26, score.title, 19, weight="bold")
            axes = backdrop.axes(score.box)
            axes.set(xlim=(0.5, len(self._trails) + 0.5), ylim=score.span)
            axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 2.5, 5, 10]))
            axes.yaxis.set_major_formatter(score.ticks)
            axes.grid(axis="y", color=FAINT, lw=0.6)
        backdrop.text(_DETOURS.x + _DETOURS.width / 2, 706, "Attempt", ha="center", color=MUTED)
        key = {56: "Start", 156: "Goal", 256: "Breadcrumb", 416: "Wrong turn"}
        for x, name in (key | {566: "Sign"} if len(practice.signs) else key).items():
            backdrop.text(x, 698, name, color=MUTED)
        brush = backdrop.brush()

        def shown(places: Array) -> Array:
            return self._ground.place(places[building.storey_of(places[:, 2]) == storey])

        for centre in shown(practice.goals):
            brush.disc(centre, self._radius, _GOAL)
        for centre in [*shown(practice.signs), (548, 692)] if len(practice.signs) else ():
            brush.shape(np.add(centre, 9 * _POINTER), _SIGN)
        brush.disc((40, 692), 9, INK)
        brush.disc((140, 692), 9, _GOAL)
        brush.disc((240, 692), 5, ACCENT)
        _crosses(brush, np.array([[400, 692]]), 6)
        return brush.pixels


def _choice(brush: Brush, trail: Trail, step: float) -> None:
    past = (each for each in reversed(trail.halts) if each.step <= step)
    if (halt := next((each for each in past if len(each.probabilities) > 1), None)) is None:
        return
    where = f"{halt.place}. {halt.note}" if halt.note else halt.place
    brush.text(768, 104, textwrap.shorten(where, 54, placeholder="…"), 16, MUTED)
    for row, (way, chance) in enumerate(halt.ways(_MOST_WAYS).items()):
        y = _CHOICE.y + (row + 0.5) * _CHOICE.height / _MOST_WAYS
        ink = ACCENT if way == halt.action and step > halt.step else "#9aa3ad"
        brush.text(768, y + 6, way[:1].upper() + way[1:], 16)
        for share, colour in ((1, "#eef0f2"), (chance, ink)):
            brush.line([(_CHOICE.x, y), (_CHOICE.x + 0.01 + share * _CHOICE.width, y)], colour, 16)
        brush.text(_CHOICE.x + _CHOICE.width + 22, y + 7, f"{chance:.0%}", 19)


def _plot(brush: Brush, score: _Score, done: int) -> None:
    if not done:
        return
    box, points = score.box, score.points[:done]
    brush.line(points, ACCENT, 3)
    for point in points:
        brush.disc(point, 7 if len(score.values) < 25 else 3, ACCENT)
    x, y = points[-1]
    x, y = min(x + 6, box.x + box.width - 24), y - 13 if y > box.y + 20 else y + 28
    brush.text(x, y, score.reading.format(score.values[done - 1]), 17, ACCENT)


def _crosses(brush: Brush, centres: Array, arm: float) -> None:
    brush.strokes((centres[:, None, None] + arm * _CROSS).reshape(-1, 2, 2), _WRONG, arm / 2)
