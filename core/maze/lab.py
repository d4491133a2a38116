"""What users choose and collect in the maze lab."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Table
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.people import GROUPINGS, People
from sightwalk.core.maze.turns import TWELVE, turn_maze
from sightwalk.core.settings import Settings, setting

THE_TWELVE = tuple(map(turn_maze, TWELVE))
METHODS = ("automatic", "choices", "curves")


@dataclass(frozen=True)
class LabSettings(Settings):
    mazes: str = setting(
        "automatic",
        "Mazes",
        "Where the mean curve and the fits are run. Automatic takes the twelve while one of them "
        "is open, and otherwise the open maze.",
        choices=("automatic", "twelve", "open"),
    )
    run: int = setting(0, "Run on show", "Which run the plan plays.", low=0, high=999_999)
    groups: str = setting(
        "all",
        "Show and fit",
        "Everyone together, fast and slow learners apart, each subject alone, or by the condition "
        "or group column of their table.",
        choices=GROUPINGS,
    )
    method: str = setting(
        "automatic",
        "Fit to",
        "Each choice, by likelihood, or the mean curve. Automatic takes choices where it can.",
        choices=METHODS,
    )
    compare: bool = setting(
        False,
        "Compare models",
        "Rank the feature sets, Minerva 2 and no memory, and give each group its best features.",
    )

    def mazes_for(self, maze: Maze) -> tuple[Maze, ...]:
        """Where the mean curve and the fits are run while `maze` is open."""
        twelve = self.mazes == "twelve" or (self.mazes == "automatic" and maze in THE_TWELVE)
        return THE_TWELVE if twelve else (maze,)


@dataclass(frozen=True)
class KeptCurve:
    name: str
    where: str
    error_percent: tuple[float, ...]

    def curve(self) -> Table:
        errors = np.array(self.error_percent)
        return {"attempt": np.arange(1, len(errors) + 1), "error_percent": errors}


@dataclass(frozen=True)
class Comparisons:
    """What the mean curve is drawn against."""

    kept: tuple[KeptCurve, ...] = ()
    people: People | None = None
