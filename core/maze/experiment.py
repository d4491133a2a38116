"""Many agents, each with an empty memory, and their learning curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array, Results, Table
from sightwalk.core.errors import InputError
from sightwalk.core.maze.agent import Agent
from sightwalk.core.maze.agent_kernel import Log
from sightwalk.core.maze.choice_table import choices_table
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.settings import AgentSettings, ExperimentSettings
from sightwalk.core.maze.traversal import Traversal, layout_of
from sightwalk.core.maze.turns import TWELVE
from sightwalk.core.work import checkpoint, in_parallel

SPREAD = "± SD between walks"
"""What a curve's `sd` is, for the agent and for people alike."""
MAX_EFFORT = 10**11
MAX_ATTEMPTS_IN_ALL = 10_000_000
MAX_CHOICES = 5_000_000
_CHUNK_EFFORT = 3 * 10**7


@dataclass(frozen=True, eq=False)
class Experiment:
    mazes: tuple[Maze, ...]
    maze: Array
    """(runs,) the index of each run's maze."""
    error_percent: Array
    """(runs, attempts)"""
    steps: Array
    """(runs, attempts)"""
    turns: Array
    """(2, attempts, depths): how many decisions there were, and how many were wrong."""
    settings: tuple[AgentSettings, ExperimentSettings]

    @property
    def where(self) -> str:
        if len(self.mazes) == 1:
            return self.mazes[0].name
        is_twelve = tuple(maze.name for maze in self.mazes) == TWELVE
        return "the twelve" if is_twelve else f"{len(self.mazes)} mazes"

    @cached_property
    def detour(self) -> Array:
        """(runs, attempts) the steps taken, over the fewest that reach the goal."""
        return self.steps / np.array([maze.shortest() for maze in self.mazes])[self.maze, None]

    def curve(self) -> Table:
        columns = {
            "attempt": np.arange(1, self.steps.shape[1] + 1),
            "error_percent": self.error_percent.mean(axis=0),
            "sd": self.error_percent.std(axis=0, ddof=int(len(self.maze) > 1)),
            "steps": self.steps.mean(axis=0),
            "detour": self.detour.mean(axis=0),
        }
        return Results(columns, *self.settings)

    def per_run(self) -> Table:
        """Runs count from 0, as in `watch_run`."""
        run, attempt = np.indices(self.steps.shape).reshape(2, -1)
        columns = {
            "run": run,
            "maze": np.array([maze.name for maze in self.mazes])[self.maze[run]],
            "attempt": attempt + 1,
            "error_percent": self.error_percent.ravel(),
            "steps": self.steps.ravel(),
            "detour": self.detour.ravel(),
        }
        return Results(columns, *self.settings)

    def traversals(self) -> Iterator[Traversal]:
        """Each run's attempts, walked again to find their paths. Its number is its subject."""
        agent, experiment = self.settings
        agents = [Agent(maze, agent, experiment.attempts, experiment.seed) for maze in self.mazes]
        for run, index in enumerate(self.maze.tolist()):
            checkpoint("Listing the choices", run / len(self.maze))
            maze = self.mazes[index]
            for attempt, path in enumerate(agents[index].paths(run), 1):
                yield Traversal(str(run), maze.name, attempt, path, layout_of(maze))

    def choices(self) -> Table:
        """A row for each choice of each run, as `read_people` takes them."""
        if (count := int(self.turns[0].sum())) > MAX_CHOICES:
            raise InputError(
                f"These runs made {count:,} choices, past the limit of {MAX_CHOICES:,} for a "
                f"table. Use about {len(self.maze) * MAX_CHOICES // count:,} runs or fewer."
            )
        return Results(choices_table(self.traversals()), *self.settings)

    def by_junction(self) -> Table:
        """A row for each attempt and depth at which some run made a decision."""
        decisions, wrong = self.turns
        attempt, depth = made = np.nonzero(decisions)
        columns = {
            "attempt": attempt + 1,
            "junction": depth + 1,
            "error_percent": 100 * wrong[made] / decisions[made],
        }
        return Results(columns, *self.settings)


def run_experiment(
    mazes: Sequence[Maze], agent: AgentSettings, experiment: ExperimentSettings
) -> Experiment:
    """Many agents' errors, in per cent of their decisions, at each attempt.

    Run r uses `mazes[r % len(mazes)]`, and random numbers that no parameter changes.

    >>> result = sw.run_experiment(sw.twelve_mazes(), sw.AgentSettings(), sw.ExperimentSettings())
    >>> percent = result.curve()["error_percent"]
    """
    if not mazes:
        raise InputError("An experiment needs a maze. Choose at least one.")
    runs, attempts = int(experiment.runs), int(experiment.attempts)
    agents = [Agent(maze, agent, attempts, experiment.seed) for maze in mazes]
    effort = sum(each.effort for each in agents) // len(agents)
    most = min(MAX_EFFORT // effort, MAX_ATTEMPTS_IN_ALL // attempts)
    if runs > most:
        raise InputError(
            f"{runs:,} runs of {attempts} attempts are past the limit for mazes of this size. "
            f"Use at most {most:,} runs, or fewer attempts."
        )
    chunks: list[tuple[Agent, Array]] = []
    for index, each in enumerate(agents):
        own, size = np.arange(index, runs, len(agents)), max(_CHUNK_EFFORT // each.effort, 1)
        chunks += [(each, own[at : at + size]) for at in range(0, len(own), size)]

    def make(chunk: tuple[Agent, Array]) -> tuple[Array, Log]:
        return chunk[1], chunk[0].run(chunk[1])[0]

    errors, steps = np.empty((runs, attempts)), np.empty((runs, attempts), np.int64)
    turns = np.zeros((2, attempts, max(each.junctions for each in agents)), np.int64)
    for rows, log in in_parallel("Walking the mazes", make, chunks):
        errors[rows], steps[rows] = log.error_percent, log.steps
        turns[..., : log.turns.shape[2]] += log.turns
    return Experiment(
        tuple(mazes), np.arange(runs) % len(mazes), errors, steps, turns, (agent, experiment)
    )
