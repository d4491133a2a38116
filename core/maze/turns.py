"""Mazes of T junctions, written as the turns that solve them, such as LRRLLR."""

import numpy as np

from sightwalk.core.errors import InputError
from sightwalk.core.maze.layout import NORTH, STEPS, Cell, Maze, beside, carve

TWELVE = (
    *("LLRLRR", "LLRRLR", "LRLLRR", "LRLRRL", "LRRLLR", "LRRLRL"),
    *("RLLRLR", "RLLRRL", "RLRLLR", "RLRRLL", "RRLLRL", "RRLRLL"),
)
MAX_TURNS = 40

# An arm runs out, bends forward, and bends back to the heading of its turn. Two cells to a leg
# hide its far end from the junction.
_LEG = 2
_Move = tuple[Cell, int]


def turn_maze(turns: str) -> Maze:
    turns = turns.upper()
    if not turns or set(turns) - set("LR"):
        raise InputError(f"{turns!r} is not a layout. Write its turns as L and R, such as LRRLLR.")
    if len(turns) > MAX_TURNS:
        raise InputError(f"A layout has at most {MAX_TURNS} turns, not {len(turns)}.")
    # Corridors of one length offer no landmark. Only a layout that coils needs longer ones.
    moves, goal = _corridors(turns, outgrow=False)
    cells = [(0, 0), *(beside(*move) for move in moves)]
    if len(set(cells)) < len(cells):
        moves, goal = _corridors(turns, outgrow=True)
        cells = [(0, 0), *(beside(*move) for move in moves)]
    left, bottom = np.min(cells, axis=0).tolist()
    passages = np.zeros(np.ptp(cells, axis=0)[::-1] + 1, np.uint8)
    for (column, row), direction in moves:
        carve(passages, (column - left, row - bottom), direction)
    return Maze(turns, passages, (-left, -bottom), frozenset({(goal[0] - left, goal[1] - bottom)}))


def _corridors(turns: str, outgrow: bool) -> tuple[list[_Move], Cell]:
    """With `outgrow`, each junction lies beyond all that came before, so nothing can overlap."""
    moves: list[_Move] = []

    def dig(cell: Cell, direction: int, length: int) -> Cell:
        for _ in range(length):
            moves.append((cell, direction))
            cell = beside(cell, direction)
        return cell

    def dog_leg(junction: Cell, heading: int, side: int) -> Cell:
        return dig(dig(dig(junction, side, _LEG), heading, _LEG), side, 1)

    junction, heading = dig((0, 0), NORTH, _LEG), NORTH
    for index, turn in enumerate(turns, 1):
        side = (heading + (1 if turn == "L" else -1)) % 4
        dog_leg(junction, heading, (side + 2) % 4)
        junction, heading = dog_leg(junction, heading, side), side
        if index < len(turns):
            ahead = (np.array([beside(*move) for move in moves] + [(0, 0)]) - junction) @ STEPS[
                side
            ]
            junction = dig(junction, heading, 1 + (int(ahead.max()) if outgrow else 0))
    return moves, junction


def twelve_mazes() -> list[Maze]:
    """The twelve layouts on which experiments and fits usually run.

    >>> len(sw.twelve_mazes())
    12
    """
    return [turn_maze(turns) for turns in TWELVE]
