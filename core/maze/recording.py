"""One run of an experiment with every step kept, to be watched."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.maze.agent import Agent
from sightwalk.core.maze.agent_kernel import ACTIONS
from sightwalk.core.maze.features import DEAD_END
from sightwalk.core.maze.layout import Maze, centres
from sightwalk.core.maze.settings import AgentSettings, ExperimentSettings
from sightwalk.core.memory.trace_kernels import TRACES

_KINDS = ("junction",) * DEAD_END + ("dead end", "goal")


@dataclass(frozen=True)
class Moment:
    """One experience: the agent probes its memory, and acts."""

    step: int
    """An index into the attempt's cells."""
    kind: str
    depth: int
    """The junctions on the trail behind it."""
    heading: int
    """An index into `STEPS`."""
    action: str
    wrong: bool
    """The agent later backed out of this turn."""
    probabilities: dict[str, float]
    """Empty where there was no choice."""
    intensity: float


@dataclass(frozen=True, eq=False)
class Attempt:
    cells: Array
    """(n, 2) every cell stepped on, backtracking included."""
    moments: list[Moment]
    error_percent: float
    steps: int


class Run:
    def __init__(
        self, maze: Maze, agent: AgentSettings, attempts: int, seed: int, run: int
    ) -> None:
        self.maze, self.agent, self.seed, self.number = maze, agent, seed, run
        self._agent, self._number = Agent(maze, agent, attempts, seed), np.array([run])
        self._minerva = agent.memory == "minerva"
        log, _ = self._agent.run(self._number, record=True)
        self._moments = moments = log.moments[log.moments["attempt"] >= 0]
        *paths, _ = np.split(log.cells, np.cumsum(log.steps[0] + 1))
        self.attempts = [
            Attempt(
                np.column_stack(np.divmod(path, maze.passages.shape[1])[::-1]),
                [_moment(row) for row in moments[moments["attempt"] == index]],
                float(log.error_percent[0, index]),
                len(path) - 1,
            )
            for index, path in enumerate(paths)
        ]

    def traces(self, attempt: int, moment: int) -> Table:
        """The traces as they answer that moment's probe. Attempts count from 0, here too."""
        number = np.flatnonzero(self._moments["attempt"] == range(len(self.attempts))[attempt])
        # Replaying is quick, whereas a copy of every trace at every moment would not fit in memory.
        _, store = self._agent.run(self._number, pause=int(number[moment]))
        count, stored = store.counts[TRACES], self._moments
        if self._minerva:
            stored = stored[(stored["percept"] < DEAD_END) & (stored["wrong"] == 0)]
        stored = stored[:count]
        return {
            "attempt": stored["attempt"].copy(),
            "depth": stored["depth"].copy(),
            "kind": np.array(_KINDS)[stored["percept"]],
            "action": np.array(ACTIONS)[stored["action"]],
            "activation": store.activation[:count],
            "utility": np.full(count, np.nan) if self._minerva else store.utility[:count],
            "radius": store.radius[:count],
        }

    def walk(self, attempt: int) -> Array:
        """(n, 3) points underfoot in the maze's building."""
        return np.insert(centres(self.attempts[attempt].cells), 2, 0.0, axis=1)


def _moment(row: np.void) -> Moment:
    _, step, percept, depth, heading, action, wrong, intensity, _ = row.item()
    chances = enumerate(row["chances"])
    offered = {ACTIONS[turn]: float(chance) for turn, chance in chances if chance >= 0}
    kind = _KINDS[percept]
    return Moment(step, kind, depth, heading, ACTIONS[action], bool(wrong), offered, intensity)


def watch_run(maze: Maze, agent: AgentSettings, attempts: int, seed: int = 0, run: int = 0) -> Run:
    """One agent's `attempts`, moment by moment.

    The same turns as run number `run` of an experiment with this seed, if it has this maze.

    >>> steps = sw.watch_run(sw.open_maze("LRRLLR"), sw.AgentSettings(), 3).attempts[2].steps
    """
    ExperimentSettings(attempts=attempts, seed=seed)  # checks their ranges
    if run < 0:
        raise InputError(f"Runs are numbered from 0, not {run}.")
    return Run(maze, agent, attempts, seed, run)
