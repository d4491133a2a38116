"""An agent set down in one maze, ready to make any of its runs."""

from functools import lru_cache

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.maze import agent_kernel
from sightwalk.core.maze.agent_kernel import ACTIONS, FORK, MEMORIES, MOMENT, Log, MazeArrays, Rules
from sightwalk.core.maze.features import senses_of
from sightwalk.core.maze.layout import STEPS, Maze
from sightwalk.core.maze.settings import AgentSettings
from sightwalk.core.maze.traversal import COMPASS
from sightwalk.core.memory.trace_kernels import Store, new_store

MAX_JUNCTIONS = 2_000
MAX_BYTES = 2**29
_ACTION_COMPONENTS = 4
_SLOTS = 1021


@lru_cache(maxsize=64)
def _survey(maze: Maze) -> tuple[MazeArrays, int, int]:
    """The maze for the kernel, its junctions, and the ways that lead on from them."""
    maze.check_solvable()
    columns = maze.passages.shape[1]
    is_goal = np.zeros(maze.passages.size, bool)
    is_goal[[row * columns + column for column, row in maze.goals]] = True
    passages = maze.passages.ravel().astype(np.int64)
    start = int(maze.start[1] * columns + maze.start[0])
    onward = (passages[:, None] >> np.arange(4) & 1).sum(axis=1) - 1
    onward[start] += 1
    onward = onward[(onward > 1) & (maze.distances().ravel() >= 0)]
    ground = MazeArrays(passages, is_goal, np.array(STEPS) @ (1, columns), start, maze.heading)
    return ground, len(onward), int(onward.sum())


def junctions_in(maze: Maze) -> int:
    return _survey(maze)[1]


class Agent:
    def __init__(self, maze: Maze, settings: AgentSettings, attempts: int, seed: int) -> None:
        self._ground, self.junctions, ways = _survey(maze)
        if self.junctions > MAX_JUNCTIONS:
            raise InputError(
                f"{maze.name} has {self.junctions:,} junctions, past the agent's limit of "
                f"{MAX_JUNCTIONS:,}. Use a smaller maze."
            )
        self._attempts, self._seed = int(attempts), int(seed)
        self._senses = senses_of(maze, settings, self.junctions)
        self._width = sum(table.shape[1] for table in self._senses)
        self._rules = Rules(
            MEMORIES.index(settings.memory),
            float(settings.default_sigma),
            float(settings.sigma_scalar),
            float(settings.utility_scalar),
            float(settings.learning_rate),
            settings.choice == "greatest",
            float(settings.lapse),
            float(settings.trace_link),
            float(settings.contrast),
        )
        # Each way is taken at most once an attempt, and may end in a dead end.
        moments = 2 * ways + 1
        most = MAX_BYTES // (8 * (self._width + _SLOTS) * moments)
        if attempts > most:
            raise InputError(
                f"{attempts} attempts at {maze.name} could overfill the agent's memory. "
                f"Use a smaller maze, or fewer attempts: at most {most}."
            )
        self._most_moments = self._attempts * moments
        turns = self._attempts * (ways + 1)
        forgets = settings.learning_rate < 1
        pair = {"rbmm": 4 if forgets else 1, "minerva": 10 if forgets else 1, "none": 0}
        self.effort = turns * (100 + turns * pair[settings.memory])
        """The work of one run, in comparisons of a probe with a trace, roughly."""

    def run(self, runs: Array, record: bool = False, pause: int = -1) -> tuple[Log, Store]:
        """Make the runs with these numbers. `record` and `pause` are for a single one."""
        cells, shape = len(self._ground.passages), (len(runs), self._attempts)
        store, scratch = self._memory(self._most_moments)
        log = Log(
            np.empty(shape),
            np.empty(shape, np.int64),
            np.zeros((2, self._attempts, self.junctions), np.int64),
            np.zeros(self._most_moments, MOMENT),
            np.empty(2 * cells * self._attempts if record else 0, np.int64),
        )
        log.moments["attempt"] = log.moments["chances"] = -1
        numbers = np.array(runs, np.int64)
        agent_kernel.walk(
            self._ground, self._senses, self._rules, store, scratch, log, self._seed, numbers, pause
        )
        return log, store

    def replay(self, events: Array) -> Array:
        """The chance that the agent gives to each choice among these EVENTs."""
        begins = np.flatnonzero(events["kind"] == agent_kernel.BEGIN)
        store, scratch = self._memory(int(np.diff(begins, append=len(events)).max()))
        taken = np.empty(np.count_nonzero(events["offered"]))
        agent_kernel.replay(self._senses, self._rules, store, scratch, events, taken)
        return taken

    def paths(self, run: int) -> list[str]:
        """The steps of each of a run's attempts, as letters of the compass."""
        log, _ = self.run(np.array([run]), record=True)
        letters = dict(zip(self._ground.offsets.tolist(), COMPASS, strict=True))
        *attempts, _ = np.split(log.cells, np.cumsum(log.steps[0] + 1))
        return ["".join(letters[step] for step in np.diff(cells).tolist()) for cells in attempts]

    def _memory(self, traces: int) -> tuple[Store, agent_kernel.Scratch]:
        # With nothing forgotten, an action's components are all alike and one can stand for them.
        components = _ACTION_COMPONENTS if self._rules.learning_rate < 1 else 1
        capacity = traces + agent_kernel.SPARE_PATTERNS
        store = new_store(self._width, len(ACTIONS), components, capacity, _SLOTS)
        cells = len(self._ground.passages)
        return store, agent_kernel.Scratch(
            np.zeros(cells, np.int64),
            np.empty(cells, np.int64),
            np.empty(self.junctions + 1, FORK),
            np.empty(self._width),
            np.empty(4, np.int64),
            np.empty(4),
            np.zeros(capacity + 1),
        )
