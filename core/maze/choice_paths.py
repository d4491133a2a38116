"""The path behind a list of turns, for tables of choices that give no path."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from sightwalk.core.maze.layout import Cell, Maze, beside
from sightwalk.core.maze.traversal import TURNS, choices_in, is_junction, path_of, way_between

Said = tuple[int, str, bool | None]
"""A row's junction, its turn, and whether that was correct, if the table says."""


def agrees(maze: Maze, cells: Sequence[Cell], rows: Sequence[Said]) -> bool:
    """Whether walking these cells makes just these choices."""
    made, finished = choices_in(maze, cells), cells[-1] in maze.goals
    return len(made) == len(rows) and all(
        (choice.junction, choice.turn) == (junction, turn)
        and (correct in (None, choice.correct) or not finished)
        for choice, (junction, turn, correct) in zip(made, rows, strict=True)
    )


@lru_cache(maxsize=8192)
def path_behind(maze: Maze, rows: tuple[Said, ...]) -> tuple[str, tuple[int, ...]] | None:
    """A path that makes these choices, and which rows are choices, in order.

    Either every wrong branch was searched to its end, as the agent does, or the rows give only
    the first turn at each junction of the route.
    """
    cells = list(_searching(maze, [turn for _, turn, _ in rows]))
    if cells[-1] in maze.goals and agrees(maze, cells, rows):
        return path_of(cells), tuple(range(len(rows)))
    # The turn that mends a wrong one may have a row of its own, but it is no choice.
    runs = [list(run) for _, run in groupby(range(len(rows)), lambda at: rows[at][0])]
    if any(len({rows[at][1] for at in run}) < len(run) for run in runs):
        return None
    firsts = sorted((run[0] for run in runs), key=lambda at: rows[at][0])
    cells = list(_along_route(maze, [rows[at][1] for at in firsts]))
    fits = agrees(maze, cells, [rows[at] for at in firsts])
    return (path_of(cells), tuple(firsts)) if fits else None


def _turned(maze: Maze, trail: Sequence[Cell], turn: str) -> Cell | None:
    """The cell that a turn at the end of the trail leads to, unless it meets a wall."""
    heading = way_between(*trail[-2:]) if len(trail) > 1 else maze.heading
    way = (heading + 1 - TURNS.index(turn)) % 4
    return beside(trail[-1], way) if way in maze.exits(trail[-1]) else None


def _searching(maze: Maze, turns: Sequence[str]) -> Iterator[Cell]:
    trail, seen, left = [maze.start], {maze.start}, iter(turns)
    while trail:
        yield (here := trail[-1])
        untried = [cell for way in maze.exits(here) if (cell := beside(here, way)) not in seen]
        if here in maze.goals:
            return
        if not untried:
            trail.pop()
            continue
        there: Cell | None = untried[0]
        if len(untried) > 1:
            there = _turned(maze, trail, turn) if (turn := next(left, "")) else None
        if there is None or there in seen:
            return
        trail.append(there)
        seen.add(there)


def _along_route(maze: Maze, turns: Sequence[str]) -> Iterator[Cell]:
    route, left = _route(maze), iter(turns)
    for at, here in enumerate(route):
        yield here
        if is_junction(maze, here) and here not in maze.goals:
            there = _turned(maze, route[: at + 1], turn) if (turn := next(left, "")) else None
            if there is None:
                return
            if there != route[at + 1]:
                yield from (there, here)


@lru_cache(maxsize=64)
def _route(maze: Maze) -> list[Cell]:
    """A shortest way from the start to a goal."""
    steps = maze.distances().T
    route = [min((goal for goal in maze.goals if steps[goal] > 0), key=lambda g: (steps[g], g))]
    while route[-1] != maze.start:
        around = (beside(route[-1], way) for way in maze.exits(route[-1]))
        route.append(min(around, key=lambda cell: steps[cell]))
    return route[::-1]
