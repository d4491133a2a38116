"""A maze run's frames: one attempt after another, the agent's choices, and its errors."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from sightwalk.core.arrays import Array
from sightwalk.core.export.movie.backdrop import (
    ACCENT,
    FAINT,
    MUTED,
    Backdrop,
    Box,
    Brush,
    Viewport,
)
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.maze import CELL, Attempt, Run, centres, maze_building
from sightwalk.core.work import checkpoint

_PLAN, _CHOICE, _CURVE = Box(24, 96, 700, 564), Box(850, 130, 310, 132), Box(820, 350, 428, 306)
_WRONG, _GOAL, _BEEN = "#d1242f", "#1a9850", "#d6e4fb"
_TURNS = ("left", "ahead", "right")
_THINKING, _RESTING = 1.5, 4.0
"""How long the agent stands at a junction and at the goal, in steps."""
_CROSS = np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])


class _Trail:
    """An attempt, with the breadcrumbs that lie at each step."""

    def __init__(self, attempt: Attempt, ground: Viewport) -> None:
        self.points, cells = ground.place(centres(attempt.cells)), attempt.cells.tolist()
        self.choices = [each for each in attempt.moments if each.probabilities]
        self.picked_up = np.full(len(cells), np.inf)
        """The step at which each step's crumb is picked up."""
        lying: list[int] = []
        for step, cell in enumerate(cells):
            if len(lying) > 1 and cells[lying[-2]] == cell:
                self.picked_up[[lying.pop(), step]] = step
            else:
                lying.append(step)
        self.wrong = np.array([each.step + 1 for each in self.choices if each.wrong], int)
        waits = np.zeros(len(cells))
        waits[[each.step for each in self.choices]] = _THINKING
        waits[-1] = _RESTING
        leaving = np.arange(len(cells)) + waits.cumsum()
        self.clock = np.column_stack([leaving - waits, leaving]).ravel()
        """When the agent reaches and leaves each cell."""


class RunFilm:
    usual_speed = 8.0

    def __init__(self, run: Run) -> None:
        self._run = run
        cells = np.argwhere(run.maze.distances() >= 0)[:, ::-1]
        self._ground = Viewport(CELL * np.array([cells.min(axis=0), cells.max(axis=0) + 1]), _PLAN)
        self._cell = CELL * self._ground.scale
        self._radius = float(np.clip(0.36 * self._cell, 5, 18))
        self._trails = [_Trail(each, self._ground) for each in run.attempts]
        self._starts = np.cumsum([0, *(each.clock[-1] for each in self._trails)])
        self.metres = CELL * float(self._starts[-1])
        errors = np.array([each.error_percent for each in run.attempts])
        across = (np.arange(len(errors)) + 0.5) / len(errors)
        self._curve = _CURVE[:2] + np.column_stack([across, 1 - errors / 100]) * _CURVE[2:]

    def frames(self, shares: Sequence[float], zoom: float) -> Iterator[Array]:
        """At rising shares of the run. Each picture lasts until the next is asked for."""
        brush, backdrop = Brush(zoom), self._backdrop(zoom)
        for count, share in enumerate(shares):
            checkpoint("Filming", count / len(shares))
            time = share * self._starts[-1]
            attempt = int(np.searchsorted(self._starts[1:-1], time, side="right"))
            trail = self._trails[attempt]
            steps = np.arange(len(trail.clock)) // 2
            step = float(np.interp(time - self._starts[attempt], trail.clock, steps))
            brush.pixels[:] = backdrop
            wrong = self._agent(brush, trail, step)
            self._choice(brush, trail, step)
            self._errors(brush, attempt + (step == steps[-1]))
            facts = f"Attempt {attempt + 1} of {len(self._trails)}  ·  step {int(step):,}"
            brush.text(32, 76, f"{facts}  ·  {wrong:,} wrong turn{'s' * (wrong != 1)}", 18, MUTED)
            yield brush.pixels

    def _agent(self, brush: Brush, trail: _Trail, step: float) -> int:
        """Returns how many wrong turns it has backed out of."""
        points, last = trail.points, int(step)
        ahead = max(int(np.ceil(step)), 1)  # it faces the way it came, and gives no choice away
        facing = points[ahead] - points[ahead - 1]
        here = points[ahead] - facing * (ahead - step)
        brush.line(np.vstack([points[: last + 1], here]), _BEEN, 0.45 * self._cell)
        brush.disc(points[0], self._radius, INK)
        crumbs = points[1 : last + 1][trail.picked_up[1 : last + 1] > last]
        brush.strokes(np.stack([crumbs] * 2, axis=1), ACCENT, np.clip(0.2 * self._cell, 2.5, 10))
        wrong = points[trail.wrong[trail.picked_up[trail.wrong] <= last]]
        _crosses(brush, wrong, float(np.clip(0.18 * self._cell, 2, 9)))
        radius = float(np.clip(0.34 * self._cell, 7, 17))
        brush.walker(here, np.arctan2(-facing[1], facing[0]), radius)
        return len(wrong)

    def _choice(self, brush: Brush, trail: _Trail, step: float) -> None:
        moment = next((each for each in reversed(trail.choices) if each.step <= step), None)
        for turn, chance in moment.probabilities.items() if moment else ():
            y, taken = _row(turn), moment and turn == moment.action and step > moment.step
            ends = [(_CHOICE.x, y), (_CHOICE.x + 0.01 + chance * _CHOICE.width, y)]
            brush.line(ends, ACCENT if taken else "#9aa3ad", 16)
            brush.text(_CHOICE.x + _CHOICE.width + 26, y + 7, f"{chance:.0%}", 19)

    def _errors(self, brush: Brush, done: int) -> None:
        if not done:
            return
        brush.line(self._curve[:done], ACCENT, 3)
        for point in self._curve[:done]:
            brush.disc(point, 7 if len(self._curve) < 25 else 3, ACCENT)
        x, y = self._curve[done - 1]
        error = f"{self._run.attempts[done - 1].error_percent:.0f}%"
        brush.text(
            min(x + 6, _CURVE.x + _CURVE.width - 20),
            y - 13 if y > _CURVE.y + 20 else y + 28,
            error,
            17,
            ACCENT,
        )

    def _backdrop(self, zoom: float) -> Array:
        maze, count = self._run.maze, len(self._trails)
        backdrop = Backdrop(zoom, maze.name)
        backdrop.plan(maze_building(maze).plan(0), self._ground)
        backdrop.text(768, 76, "Chances at the latest junction", 19, weight="bold")
        backdrop.text(768, 104, "Blue is the turn that the agent took", color=MUTED)
        for turn in _TURNS:
            backdrop.text(768, _row(turn) + 6, turn.title(), 18)
        backdrop.text(768, 322, "Errors in each attempt", 19, weight="bold")
        axes = backdrop.axes(_CURVE)
        axes.set(xlim=(0.5, count + 0.5), ylim=(0, 100), yticks=range(0, 101, 25))
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter())
        axes.grid(axis="y", color=FAINT, lw=0.6)
        backdrop.text(_CURVE.x + _CURVE.width / 2, 702, "Attempt", ha="center", color=MUTED)
        for x, name in ((56, "Start"), (156, "Goal"), (256, "Breadcrumb"), (416, "Wrong turn")):
            backdrop.text(x, 698, name, color=MUTED)
        brush = backdrop.brush()
        for turn in _TURNS:
            ends = [(_CHOICE.x, _row(turn)), (_CHOICE.x + _CHOICE.width, _row(turn))]
            brush.line(ends, "#eef0f2", 16)
        for centre in self._ground.place(centres(list(maze.goals))):
            brush.disc(centre, self._radius, _GOAL)
        brush.disc((40, 692), 9, INK)
        brush.disc((140, 692), 9, _GOAL)
        brush.disc((240, 692), 5, ACCENT)
        _crosses(brush, np.array([[400, 692]]), 6)
        return brush.pixels


def _row(turn: str) -> float:
    return _CHOICE.y + (_TURNS.index(turn) + 0.5) * _CHOICE.height / len(_TURNS)


def _crosses(brush: Brush, centres: Array, arm: float) -> None:
    brush.strokes((centres[:, None, None] + arm * _CROSS).reshape(-1, 2, 2), _WRONG, arm / 2)
