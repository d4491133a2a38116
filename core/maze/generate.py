"""Random mazes from a seed."""

import numpy as np

from sightwalk.core.errors import InputError
from sightwalk.core.maze.layout import EAST, NORTH, Maze, beside, carve, check_size

_BRANCHING = 0.3
"""How often digging resumes from a random cell instead of the newest."""


def generate_maze(columns: int, rows: int, seed: int = 0, loops: float = 0.0) -> Maze:
    """From the bottom left to the top right. `loops` is the share of spare walls to remove."""
    check_size(columns, rows)
    if min(columns, rows) < 2 or seed < 0 or not 0 <= loops <= 1:
        raise InputError(
            "A maze needs 2 or more cells a side, a seed from 0 and loops from 0 to 1."
        )
    random = np.random.default_rng(seed)
    passages = np.zeros((rows, columns), np.uint8)
    solid = {(column, row) for column in range(columns) for row in range(rows)} - {(0, 0)}
    growing = [(0, 0)]
    while growing:
        index = int(random.integers(len(growing))) if random.random() < _BRANCHING else -1
        ways = [way for way in range(4) if beside(growing[index], way) in solid]
        if not ways:
            growing.pop(index)
            continue
        way = ways[random.integers(len(ways))]
        carve(passages, growing[index], way)
        growing.append(beside(growing[index], way))
        solid.remove(growing[-1])
    for way, inner in ((EAST, passages[:, :-1]), (NORTH, passages[:-1])):
        for row, column in np.argwhere(
            (inner >> way & 1 == 0) & (random.random(inner.shape) < loops)
        ):
            carve(passages, (column, row), way)
    name = f"Maze {columns}×{rows}, seed {seed}"
    return Maze(name, passages, (0, 0), frozenset({(columns - 1, rows - 1)}))
