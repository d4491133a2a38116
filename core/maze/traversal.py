"""One attempt at a maze as it was walked, and the choices that were made on the way."""

import base64
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sightwalk.core.errors import InputError
from sightwalk.core.maze.layout import (
    EAST,
    MAX_SIDE,
    NORTH,
    STEPS,
    Cell,
    Maze,
    beside,
    passages_from,
)
from sightwalk.core.maze.turns import MAX_TURNS, turn_maze

COMPASS = "ENWS"
TURNS = ("left", "ahead", "right", "back")


class Arrival(NamedTuple):
    """A cell as it was first entered."""

    cell: Cell
    heading: int
    depth: int
    """The junctions on the way to it."""
    before: Cell | None


class Decision(NamedTuple):
    step: int
    """Which step of the path made it, from 0."""
    cell: Cell
    junction: int
    """From 1, counting along the way from the start."""
    turn: str
    """As seen on first arriving at the junction."""
    correct: bool
    """It was not backed out of."""


@dataclass(frozen=True)
class Traversal:
    subject: str
    maze_name: str
    attempt: int
    path: str
    """A letter of COMPASS for each step from the start. It may stop short of the goal."""
    layout: str = ""
    """The maze, as `layout_of` gives it."""
    times: tuple[float | None, ...] = ()
    """Seconds from the start of the attempt to each choice, if they are known."""
    block: int = 1
    """Tells apart a subject's visits to one maze. Each begins with an empty memory."""
    condition: str = ""
    group: str = ""

    @property
    def maze(self) -> Maze:
        return maze_from(self.maze_name, self.layout)

    @property
    def visit(self) -> tuple[str, str, str, int]:
        """What the attempts that share a memory have in common."""
        return self.subject, self.maze_name, self.layout, self.block

    @property
    def cells(self) -> tuple[Cell, ...]:
        return _walked(self.maze, self.path)[0]

    @property
    def choices(self) -> tuple[Decision, ...]:
        return _walked(self.maze, self.path)[1]

    @property
    def is_finished(self) -> bool:
        east, north, west, south = map(self.path.count, COMPASS)  # quicker than walking it
        column, row = self.maze.start
        return (column + east - west, row + north - south) in self.maze.goals

    @property
    def error_percent(self) -> float:
        return error_of(self.choices)


def error_of(choices: Sequence[Decision]) -> float:
    return 100 * sum(not choice.correct for choice in choices) / max(len(choices), 1)


def way_between(here: Cell, there: Cell) -> int:
    return STEPS.index((there[0] - here[0], there[1] - here[1]))


def path_of(cells: Sequence[Cell]) -> str:
    return "".join(COMPASS[way_between(*step)] for step in pairwise(cells))


def is_junction(maze: Maze, cell: Cell) -> bool:
    return len(maze.exits(cell)) + (cell == maze.start) > 2


def explore(maze: Maze, cells: Sequence[Cell]) -> Iterator[tuple[int, Arrival, Arrival, list[int]]]:
    """Each step on to new ground: its number, its two ends, and the ways that were untried."""
    places = {cells[0]: Arrival(cells[0], maze.heading, 0, None)}
    for step, (here, there) in enumerate(pairwise(cells)):
        if there not in places:
            untried = [way for way in maze.exits(here) if beside(here, way) not in places]
            depth = places[here].depth + is_junction(maze, here)
            places[there] = Arrival(there, way_between(here, there), depth, here)
            yield step, places[here], places[there], untried


def turn_between(here: Arrival, there: Arrival) -> int:
    """An index into TURNS."""
    return (here.heading + 1 - there.heading) % 4


def choices_in(maze: Maze, cells: Sequence[Cell]) -> tuple[Decision, ...]:
    """Leaving a cell that has two or more untried ways is a choice.

    Unlike the agent, a person may retrace a right turn. That is an error only if they then try
    another way from its junction.
    """
    trail: dict[Cell, None] = {}  # a dict, as a stack that is quick to search
    for cell in cells:
        while cell in trail:
            trail.popitem()
        trail[cell] = None
    steps = list(explore(maze, cells))
    last_tried = {here.cell: there.cell for _, here, there, _ in steps}
    kept = set(pairwise(trail)) & set(last_tried.items())
    return tuple(
        Decision(step, a.cell, a.depth + 1, TURNS[turn_between(a, b)], (a.cell, b.cell) in kept)
        for step, a, b, untried in steps
        if len(untried) > 1
    )


@lru_cache(maxsize=8192)
def _walked(maze: Maze, path: str) -> tuple[tuple[Cell, ...], tuple[Decision, ...]]:
    ways = [COMPASS.find(letter) for letter in path]
    cells = tuple(accumulate(ways, beside, initial=maze.start))
    for step, (cell, way) in enumerate(zip(cells, ways, strict=False), 1):
        if way not in maze.exits(cell) or cell in maze.goals:
            raise InputError(f"step {step} of the path cannot be taken in {maze.name}.")
    return cells, choices_in(maze, cells)


def is_turns(name: str) -> bool:
    return 0 < len(name) <= MAX_TURNS and not name.upper().strip("LR")


@lru_cache(maxsize=256)
def layout_of(maze: Maze) -> str:
    """The maze as one word that fits a spreadsheet's cell. Empty if its name spells it."""
    if is_turns(maze.name) and turn_maze(maze.name) == maze:
        return ""
    marks = (maze.passages & (1 << EAST | 1 << NORTH)).astype(np.uint8)
    marks[maze.start[::-1]] |= 4
    for goal in maze.goals:
        marks[goal[::-1]] |= 8
    packed = base64.b64encode(zlib.compress(marks.tobytes(), 9)).decode()
    return f"{marks.shape[1]}x{marks.shape[0]}:{packed}"


@lru_cache(maxsize=256)
def maze_from(name: str, layout: str) -> Maze:
    if not layout or is_turns(layout):
        return replace(turn_maze(layout or name), name=name or layout)
    try:
        size, packed = layout.split(":")
        columns, rows = map(int, size.split("x"))
        plain = zlib.decompressobj().decompress(base64.b64decode(packed), MAX_SIDE**2 + 1)
        marks = np.frombuffer(plain, np.uint8).reshape(rows, columns)
        (start,), goals = (np.argwhere(marks & bit)[:, ::-1].tolist() for bit in (4, 8))
    except (ValueError, zlib.error):
        raise InputError(f"the layout of {name} is damaged. Restore it, or empty it.") from None
    passages = passages_from(marks[:, :-1] >> EAST & 1 > 0, marks[:-1] >> NORTH & 1 > 0)
    return Maze(name, passages, tuple(start), frozenset(map(tuple, goals)))
