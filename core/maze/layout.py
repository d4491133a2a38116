"""A maze: square cells, the passages between them, a start and goals."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError

Cell = tuple[int, int]
"""(column, row), counted from 0 at the bottom left."""

STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
EAST, NORTH, WEST, SOUTH = range(4)
CELL = 2.0
"""The width of a cell, in metres."""
MAX_SIDE = 256


def beside(cell: Cell, direction: int) -> Cell:
    return cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1]


def centres(cells: ArrayLike) -> Array:
    """The middles of (n, 2) cells, in metres."""
    return (np.asarray(cells) + 0.5) * CELL


def check_size(columns: int, rows: int) -> None:
    if max(columns, rows) > MAX_SIDE:
        raise InputError(
            f"The maze is {columns} × {rows} cells, past the limit of {MAX_SIDE} a side. "
            "Use a smaller one."
        )


def passages_from(east: Array, north: Array) -> Array:
    """`Maze.passages` from masks of the inner sides that are open: (r, c - 1) and (r - 1, c)."""
    passages = np.zeros((east.shape[0], north.shape[1]), np.uint8)
    passages[:, :-1][east] |= 1 << EAST
    passages[:, 1:][east] |= 1 << WEST
    passages[:-1][north] |= 1 << NORTH
    passages[1:][north] |= 1 << SOUTH
    return passages


def carve(passages: Array, cell: Cell, direction: int) -> None:
    """Open a wall that is shut, or shut one that is open, from both sides."""
    column, row = beside(cell, direction)
    passages[cell[1], cell[0]] ^= 1 << direction
    passages[row, column] ^= 1 << (direction + 2) % 4


@dataclass(frozen=True, eq=False)
class Maze:
    name: str
    passages: Array
    """(rows, columns) uint8. Bit d is set where one can step in direction d."""
    start: Cell
    goals: frozenset[Cell]

    def __post_init__(self) -> None:
        rows, columns = self.passages.shape
        check_size(columns, rows)
        for kind, cell in [("start", self.start), *(("goal", goal) for goal in self.goals)]:
            if not self.holds(cell):
                raise InputError(
                    f"The {kind} {cell[0]},{cell[1]} is outside {self.name}. Columns run from 0 to "
                    f"{columns - 1} and rows from 0 to {rows - 1}, from the bottom left."
                )
        self.passages.setflags(write=False)

    def _key(self) -> tuple[object, ...]:
        return self.name, self.passages.shape, self.passages.tobytes(), self.start, self.goals

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Maze) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.passages.shape[1] and 0 <= cell[1] < self.passages.shape[0]

    def exits(self, cell: Cell) -> list[int]:
        return [way for way in range(4) if self.passages[cell[1], cell[0]] >> way & 1]

    @property
    def heading(self) -> int:
        """The direction faced at the start: north if that way is open."""
        exits = self.exits(self.start)
        return NORTH if NORTH in exits or not exits else exits[0]

    def distances(self) -> Array:
        """(rows, columns) steps from the start, or -1 where no way leads."""
        steps = np.full(self.passages.shape, -1)
        steps[self.start[::-1]] = 0
        queue = deque([self.start])
        while queue:
            cell = queue.popleft()
            for direction in self.exits(cell):
                onward = beside(cell, direction)
                if steps[onward[::-1]] < 0:
                    steps[onward[::-1]] = steps[cell[::-1]] + 1
                    queue.append(onward)
        return steps

    def shortest(self) -> int:
        """The fewest steps from the start to a goal, in a maze that can be solved."""
        steps = self.distances()
        return int(min(steps[goal[::-1]] for goal in self.goals if steps[goal[::-1]] >= 0))

    def check_solvable(self) -> None:
        if not self.goals:
            raise InputError(
                f"{self.name} marks no goal. Choose one: in the window, or with --goal COLUMN,ROW, "
                "counted from 0 at the bottom left."
            )
        if self.start in self.goals:
            raise InputError(f"The start of {self.name} is also its goal. Move one of the two.")
        steps = self.distances()
        if all(steps[row, column] < 0 for column, row in self.goals):
            column, row = min(self.goals)
            raise InputError(
                f"The goal {column},{row} of {self.name} cannot be reached from the start. "
                "Open a wall or move the goal."
            )

    def toggled(self, cell: Cell, direction: int) -> "Maze":
        if not (self.holds(cell) and self.holds(beside(cell, direction))):
            raise InputError("The outer wall of a maze stays shut. Choose an inner wall.")
        passages = self.passages.copy()
        carve(passages, cell, direction)
        return replace(self, passages=passages)

    def with_start(self, cell: Cell) -> "Maze":
        return replace(self, start=cell)

    def with_goals(self, cells: Iterable[Cell]) -> "Maze":
        return replace(self, goals=frozenset(cells))

    def walls(self, around: Array | None = None) -> Array:
        """(n, 2, 2) walls in metres, one a cell side: of the mask `around`, or of all corridors."""
        around = self.passages > 0 if around is None else around
        corners = np.array([(1, 0), (1, 1), (0, 1), (0, 0), (1, 0)])
        sides = []
        for direction in range(4):
            cells = np.argwhere(around & (self.passages >> direction & 1 == 0))[:, ::-1]
            sides.append(cells[:, None] + np.sort(corners[direction : direction + 2], axis=0))
        return np.unique(np.concatenate(sides), axis=0) * CELL

    def cell_at(self, x: float, y: float) -> Cell | None:
        cell = int(x // CELL), int(y // CELL)
        return cell if self.holds(cell) else None

    def wall_at(self, x: float, y: float) -> tuple[Cell, int] | None:
        """The inner cell side nearest a point, open or shut."""
        if (cell := self.cell_at(x, y)) is None:
            return None
        direction = int(np.argmax(np.array(STEPS) @ (np.array([x, y]) - centres(cell))))
        return (cell, direction) if self.holds(beside(cell, direction)) else None
