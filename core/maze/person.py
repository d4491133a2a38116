"""A person in the agent's place: where they step, and their errors by the agent's definition."""

import random
from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from sightwalk.core.maze.lab import THE_TWELVE
from sightwalk.core.maze.layout import CELL, Cell, Maze, beside, centres
from sightwalk.core.maze.protocol import MazeVisit
from sightwalk.core.maze.traversal import Traversal, choices_in, error_of, layout_of, path_of

_COMMITTED = 0.5
"""Metres past a cell's edge at which it has been left. Leaning round a corner is no turn."""


def unseen_maze(seen: Collection[Maze]) -> Maze:
    """One of the twelve at random, and not one of `seen` while any other is left."""
    return random.choice([maze for maze in THE_TWELVE if maze not in seen] or THE_TWELVE)


class Trial:
    """One person's attempts at one maze, carrying on from those of `earlier` that were at it."""

    def __init__(
        self,
        visit: MazeVisit,
        subject: str = "",
        attempts: int = 6,
        earlier: Sequence[Traversal] = (),
    ) -> None:
        self.visit, self.maze, self.attempts = visit, visit.maze, attempts
        self.maze.check_solvable()
        self._blank = Traversal(
            subject, self.maze.name, 1, "", layout_of(self.maze), (), visit.block, visit.condition
        )
        made = [each for each in earlier if each.visit == self._blank.visit]
        self.errors = [each.error_percent for each in made if each.is_finished]
        """The error of each finished attempt, in percent."""
        self.latest = max(made, key=lambda each: each.attempt, default=self._blank)
        self.cells = list(self.latest.cells)
        """Those stepped on in the latest attempt."""

    @property
    def has_arrived(self) -> bool:
        return self.cells[-1] in self.maze.goals

    @property
    def is_over(self) -> bool:
        return len(self.errors) >= self.attempts

    def begin_attempt(self) -> None:
        self.cells = [self.maze.start]
        self.latest = replace(self._blank, attempt=len(self.errors) + 1)

    def move_to(self, x: float, y: float, seconds: float | None = None) -> None:
        """Note the person's place, in metres, so long into the attempt. A goal finishes it."""
        for cell in _way(self.maze, self.cells[-1], self.maze.cell_at(x, y)):
            if self.has_arrived or abs(centres(self.cells[-1]) - np.array([x, y])).max() < (
                CELL / 2 + _COMMITTED
            ):
                return
            self.cells.append(cell)
            choices, times = choices_in(self.maze, self.cells), self.latest.times
            times += (seconds,) * (len(choices) - len(times))
            self.latest = replace(self.latest, path=path_of(self.cells), times=times)
            if self.has_arrived:
                self.errors.append(error_of(choices))

    def goal_ahead(self) -> Cell | None:
        """The goal, once no junction lies before it, so that seeing it can sway no decision."""
        passed, cell = set(self.cells), self.cells[-1]
        while cell not in self.maze.goals:
            around = _neighbours(self.maze, cell)
            onward = [each for each in around if each not in passed]
            if len(around) > 2 or len(onward) != 1:
                return None
            passed.add(cell := onward[0])
        return cell


def _neighbours(maze: Maze, cell: Cell) -> list[Cell]:
    return [beside(cell, way) for way in maze.exits(cell)]


def _way(maze: Maze, start: Cell, end: Cell | None) -> tuple[Cell, ...]:
    """The cells after `start` up to `end`: more than one where a corner was cut."""
    queue: deque[tuple[Cell, ...]] = deque([(start,)])
    found = {start}
    while queue:
        if (way := queue.popleft())[-1] == end:
            return way[1:]
        onward = [cell for cell in _neighbours(maze, way[-1]) if cell not in found]
        found.update(onward)
        queue.extend((*way, cell) for cell in onward)
    return ()
