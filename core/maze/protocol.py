"""What each subject of an experiment is told, and which mazes they walk in what order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sightwalk.core.errors import InputError
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.settings import ExperimentSettings
from sightwalk.core.maze.subjects import PRACTICE, name_key
from sightwalk.core.maze.traversal import Traversal, is_junction, layout_of, maze_from
from sightwalk.core.maze.turns import TWELVE
from sightwalk.core.settings import Settings, setting

INSTRUCTIONS = (
    "Reach the goal with as few wrong turns as you can. There is no need to hurry.\n\n"
    "Red breadcrumbs mark where you have been. At a dead end, follow them back and try another "
    "way. The goal is a green disc, which appears only after your last turn towards it."
)
_MOST_ATTEMPTS = dict(ExperimentSettings.specs())["attempts"].high


class MazeVisit(NamedTuple):
    """One maze in a subject's sequence."""

    maze: Maze
    block: int
    condition: str = ""


@dataclass(frozen=True)
class MazeProtocol(Settings):
    """The defaults follow Browse and Gray (2006)."""

    practice: int = setting(
        1, "Practice mazes", "Walked first. They are kept, but never fitted.", low=0, high=99
    )
    scored: int = setting(4, "Mazes that count", "For each subject.", low=1, high=99)
    attempts: int = setting(6, "Attempts at each", "In a row.", low=1, high=_MOST_ATTEMPTS)
    full_screen: bool = setting(True, "Full screen", "Hide the desktop as well as the window.")
    instructions: str = INSTRUCTIONS
    mazes: tuple[tuple[str, str], ...] = tuple((turns, "") for turns in TWELVE)
    """Names and layouts, so that no other file is needed."""
    conditions: tuple[str, ...] = ("A", "B")
    """Labels that take turns, maze by maze."""
    subjects: tuple[tuple[int, str], ...] = ()
    """The number and name of everyone who has begun."""

    def with_mazes(self, mazes: Sequence[Maze]) -> "MazeProtocol":
        return replace(self, mazes=tuple((maze.name, layout_of(maze)) for maze in mazes))

    def enrolling(self, number: int, name: str) -> "MazeProtocol":
        return replace(self, subjects=tuple((dict(self.subjects) | {number: name}).items()))

    def check(self) -> None:
        if len({name_key(name) for name, _ in self.mazes}) < len(self.mazes):
            raise InputError("Two mazes have one name. Remove or rename one.")
        if (needed := self.practice + self.scored) > len(self.mazes):
            raise InputError(
                f"Each subject walks {needed} different mazes, and the list has "
                f"{len(self.mazes)}. Add mazes, or ask for fewer."
            )
        if PRACTICE in map(name_key, self.conditions):
            raise InputError(f'"{PRACTICE}" marks the practice mazes. Rename that condition.')
        for maze in (maze_from(*each) for each in self.mazes):
            maze.check_solvable()
            rows, columns = (maze.distances() >= 0).nonzero()
            cells = zip(columns.tolist(), rows.tolist(), strict=True)
            if not any(is_junction(maze, cell) and cell not in maze.goals for cell in cells):
                raise InputError(f"{maze.name} has no junction, so it offers no choice. Remove it.")

    @property
    def cycle(self) -> int:
        """How many subjects it takes for each maze to have each place equally often."""
        return len(self.mazes) * (1 + len(self.mazes) % 2) if len(self.mazes) > 1 else 1

    def sequence(self, number: int) -> list[MazeVisit]:
        """Subject `number`, from 1, takes a row of a balanced Latin square (Williams's design).

        The row's first mazes count, and the next are for practice. The conditions start one
        further on for each subject, and again after each cycle, which crosses them with the rows.
        """
        size, (rounds, row) = len(self.mazes), divmod(number - 1, self.cycle)
        order = [(row + ((at + 1) // 2 if at % 2 else -at // 2)) % size for at in range(size)]
        order = order[::-1] if row >= size else order
        conditions = self.conditions or ("",)
        walked = [(at, PRACTICE) for at in order[self.scored :][: self.practice]]
        walked += [
            (at, conditions[(row + rounds + place) % len(conditions)])
            for place, at in enumerate(order[: self.scored])
        ]
        return [
            MazeVisit(maze_from(*self.mazes[at]), block, condition)
            for block, (at, condition) in enumerate(walked, 1)
        ]

    def is_left_for(self, number: int, done: Sequence[Traversal]) -> bool:
        """Whether these attempts are a part of that subject's sequence, and not the whole."""
        visits = self.sequence(number)
        finished = sum(each.is_finished for each in done)
        return finished < len(visits) * self.attempts and all(
            MazeVisit(each.maze, each.block, each.condition) in visits
            and each.attempt <= self.attempts
            for each in done
        )
