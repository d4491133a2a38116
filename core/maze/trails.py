"""An agent's attempts, in a maze or a building, as the window and the film show them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.maze.layout import CELL, centres
from sightwalk.core.maze.recording import Moment, Run

TURNS = ("left", "ahead", "right")


def no_places() -> Array:
    return np.empty((0, 3))


@dataclass(frozen=True, eq=False)
class Halt:
    """Where the agent probes its memory."""

    step: int
    """An index into the trail's points."""
    place: str
    probabilities: dict[str, float]
    """Of each way on, by name. Empty at a dead end and at the goal."""
    action: str
    intensity: float
    exits: Array = field(default_factory=no_places)
    """(k, 3) where each way leads, unless its name is enough."""
    note: str = ""
    """What decided, if memory did not."""

    def ways(self, most: int) -> dict[str, float]:
        """The way taken and the likeliest others, in their own order."""
        chances = self.probabilities
        kept = sorted(chances, key=lambda way: (way != self.action, -chances[way]))[:most]
        return {way: chance for way, chance in chances.items() if way in kept}


@dataclass(frozen=True, eq=False)
class Trail:
    """One attempt."""

    points: Array
    """(n, 3) underfoot, backtracking included."""
    walked: Array
    halts: list[Halt]
    picked_up: Array
    """(n,) the step at which each step's breadcrumb is picked up, or infinity."""
    wrong: Array
    """The steps that begin a branch which is later given up."""
    error_percent: float
    detour: float
    """Its length over the shortest."""

    def marks(self, step: int) -> tuple[Array, Array]:
        """The steps at which breadcrumbs lie by now, and those that began a branch given up."""
        crumbs = np.flatnonzero(self.picked_up[: step + 1] > step)
        return crumbs, self.wrong[self.picked_up[self.wrong] <= step]

    def is_spaced(self, metres: float) -> Array:
        """(n,) picks steps about this far apart, or all if they are farther."""
        return np.diff(self.walked // metres, prepend=0) > 0


@dataclass(frozen=True, eq=False)
class Practice:
    trails: list[Trail]
    traces: Callable[[int, int], Table]
    """For an attempt and a halt: a row for each trace, with its `place` and its `action` in
    words, and whether it was stored `elsewhere`."""
    goals: Array
    signs: Array = field(default_factory=no_places)
    shortest: Array = field(default_factory=no_places)
    """(n, 3) the shortest way, where the eye needs help to find it."""


def _place(kind: str, depth: int) -> str:
    return f"Junction {depth + 1}" if kind == "junction" else kind.capitalize()


def _halt(moment: Moment) -> Halt:
    chances = {turn: moment.probabilities[turn] for turn in TURNS if turn in moment.probabilities}
    place = _place(moment.kind, moment.depth)
    return Halt(moment.step, place, chances, moment.action, moment.intensity)


def _trail(run: Run, index: int, shortest: int) -> Trail:
    attempt = run.attempts[index]
    cells, picked_up = attempt.cells.tolist(), np.full(len(attempt.cells), np.inf)
    lying: list[int] = []
    for step, cell in enumerate(cells):
        if len(lying) > 1 and cells[lying[-2]] == cell:
            picked_up[[lying.pop(), step]] = step
        else:
            lying.append(step)
    return Trail(
        run.walk(index),
        CELL * np.arange(len(cells)),
        [_halt(each) for each in attempt.moments],
        picked_up,
        np.array([each.step + 1 for each in attempt.moments if each.wrong], int),
        attempt.error_percent,
        attempt.steps / shortest,
    )


def maze_practice(run: Run) -> Practice:
    def traces(attempt: int, halt: int) -> Table:
        table, now = run.traces(attempt, halt), run.attempts[attempt].moments[halt]
        kinds, depths = table["kind"], table["depth"]
        # The goal is one place, however many junctions led to it.
        elsewhere = (kinds != now.kind) | ((depths != now.depth) & (now.kind != "goal"))
        return table | {
            "place": np.array([_place(*each) for each in zip(kinds, depths, strict=True)], str),
            "action": np.where(np.isin(table["action"], TURNS), table["action"], ""),
            "elsewhere": elsewhere,
        }

    shortest = run.maze.shortest()
    trails = [_trail(run, index, shortest) for index in range(len(run.attempts))]
    return Practice(trails, traces, np.insert(centres(list(run.maze.goals)), 2, 0.0, axis=1))
