"""What the agent senses: a table of vectors for each feature."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.isovist import sight_of
from sightwalk.core.maze.corridors import maze_building
from sightwalk.core.maze.layout import Maze, centres
from sightwalk.core.maze.settings import AgentSettings

DEAD_END, GOAL = 8, 9
"""Percepts. Lower ones are junctions, whose bits 0 to 2 say if left, ahead and right are open."""
PERCEPTS = 10
_DEPTH_ONES, _DEPTH_SLIDE = 10, 2


class Senses(NamedTuple):
    """A row for each value of a feature. One that is switched off has no columns."""

    percept: Array
    depth: Array
    heading: Array
    isovist: Array
    """A row for each cell, row by row."""


def senses_of(maze: Maze, agent: AgentSettings, deepest: int) -> Senses:
    tables = {
        "percept": _percepts(),
        "depth": _depths(deepest),
        "heading": np.array([(1.0, 1), (1, -1), (-1, -1), (-1, 1)]),
    }
    if agent.memory == "minerva":  # it would read 0 as unknown
        tables = {name: np.where(table > 0, 1.0, -1.0) for name, table in tables.items()}
    if "isovist" in agent.features:
        tables["isovist"] = _isovists(maze)
    return Senses(*(tables[n] if n in agent.features else np.empty((0, 0)) for n in Senses._fields))


@lru_cache(maxsize=1)
def _percepts() -> Array:
    """Six ones each. A junction spends two on each side, as either open or shut."""
    is_open = np.arange(DEAD_END)[:, None] >> np.arange(3) & 1
    table = np.zeros((PERCEPTS, 24))
    table[:DEAD_END, :12] = np.hstack([is_open, 1 - is_open]).repeat(2, axis=1)
    table[DEAD_END, 12:18] = table[GOAL, 18:] = 1
    return table


def _depths(deepest: int) -> Array:
    starts = _DEPTH_SLIDE * np.arange(deepest + 1)
    places = np.arange(starts[-1] + _DEPTH_ONES) - starts[:, None]
    return ((places >= 0) & (places < _DEPTH_ONES)).astype(float)


@lru_cache(maxsize=32)
def _isovists(maze: Maze) -> Array:
    """The measures at each cell's centre, each scaled so that it spans -1..1 over the maze."""
    reached = maze.distances() >= 0
    points = np.insert(centres(np.argwhere(reached)[:, ::-1]), 2, 0.0, axis=1)
    measures = np.column_stack(list(sight_of(maze_building(maze)).measures(points).values()))
    # Rounding keeps a measure that is the same everywhere from being stretched into noise.
    measures = np.nan_to_num(measures).round(6)
    low, high = measures.min(axis=0), measures.max(axis=0)
    table = np.zeros((reached.size, measures.shape[1]))
    table[reached.ravel()] = (2 * measures - low - high) / np.where(high > low, high - low, 1)
    return table
