"""People's own turns, fed to the agent's memory: what chance would it have given each choice?"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.maze.agent import Agent, junctions_in
from sightwalk.core.maze.agent_kernel import (
    ACT,
    BACKTRACK,
    BEGIN,
    BLAME,
    EVENT,
    KEEP,
    NOTHING,
    PUNISH,
    REWARD,
)
from sightwalk.core.maze.features import DEAD_END, GOAL
from sightwalk.core.maze.layout import Cell, Maze, beside
from sightwalk.core.maze.settings import AgentSettings
from sightwalk.core.maze.traversal import (
    Arrival,
    Traversal,
    explore,
    is_junction,
    turn_between,
    way_between,
)
from sightwalk.core.work import Watcher, in_parallel, watching

_CHUNK_EFFORT = 2 * 10**6


class Replay:
    """The choices of these traversals, in an order of its own. Each array has a row for each."""

    def __init__(self, traversals: Sequence[Traversal]) -> None:
        visits = _visits(traversals)
        scripts = [(visit[0].maze, _events(visit)) for visit in visits]
        # Without isovists, mazes with as many junctions share their senses, and so one call.
        self._chunks = {
            False: _chunks(scripts, junctions_in),
            True: _chunks(scripts, lambda maze: maze),
        }
        owners = [each for visit in visits for each in visit for _ in each.choices]
        offered = np.concatenate([events["offered"] for _, events in scripts])
        self.options = (offered[offered > 0, None] >> np.arange(4) & 1).sum(axis=1)
        """How many ways were on offer."""
        self.subject = np.unique([each.subject for each in owners], return_inverse=True)[1]
        """From 0, in the order of their names."""
        self.attempt = np.array([each.attempt for each in owners])

    def chances(self, agent: AgentSettings) -> Array:
        """The chance that this agent, with the same past, would have taken the same turn."""

        def replay(chunk: tuple[Maze, Array]) -> Array:
            return Agent(chunk[0], agent, 1, 0).replay(chunk[1])

        chunks = self._chunks["isovist" in agent.features]
        with watching(Watcher()):  # whoever asks reports the progress
            return np.concatenate([*in_parallel("", replay, chunks)])


def _chunks(
    scripts: Sequence[tuple[Maze, Array]], key: Callable[[Maze], object]
) -> list[tuple[Maze, Array]]:
    """Neighbours with one key, joined until they are work enough for a thread."""
    chunks: list[tuple[Maze, list[Array]]] = []
    effort = 0
    for maze, events in scripts:
        if not chunks or effort > _CHUNK_EFFORT or key(maze) != key(chunks[-1][0]):
            chunks.append((maze, []))
            effort = 0
        chunks[-1][1].append(events)
        effort += len(events) ** 2
    return [(maze, np.concatenate(events)) for maze, events in chunks]


def _visits(traversals: Iterable[Traversal]) -> list[list[Traversal]]:
    """Each visit's attempts in order, with like mazes together."""
    visits: dict[tuple[object, ...], list[Traversal]] = {}
    for each in sorted(traversals, key=lambda each: (each.visit, each.attempt)):
        earlier = visits.setdefault(each.visit, [])
        if each.attempt != len(earlier) + 1:
            fault = "twice" if each.attempt <= len(earlier) else f"but no {len(earlier) + 1}"
            raise InputError(
                f"{each.subject or 'The data'} has attempt {each.attempt} at {each.maze_name} "
                f"{fault}. Replaying choices needs each attempt once, from the first. Mend that, "
                "or fit to curves."
            )
        earlier.append(each)
    return sorted(
        visits.values(), key=lambda visit: (junctions_in(visit[0].maze), visit[0].visit[1:3])
    )


def _events(visit: Sequence[Traversal]) -> Array:
    scripts = [_script(each.maze, each.cells) for each in visit]
    events = np.concatenate([np.array([(BEGIN, *[0] * 7)], EVENT), *scripts])
    events["attempt"][1:] = np.repeat(np.arange(len(scripts)), [*map(len, scripts)])
    return events


@lru_cache(maxsize=4096)
def _script(maze: Maze, cells: tuple[Cell, ...]) -> Array:
    """What the agent's memory would have been told on this walk. Retraced steps tell it nothing."""
    script = _Script(maze)
    tip = script.seen[maze.start] = Arrival(maze.start, maze.heading, 0, None)
    for _, here, there, untried in explore(maze, cells):
        if here != tip:
            script.go_back(tip, here)
        if is_junction(maze, here.cell):
            script.turn(here, turn_between(here, there), untried)
        tip = script.seen[there.cell] = there
    if tip.cell in maze.goals:
        script.feed_back(REWARD)
        script.add(ACT, tip, NOTHING, GOAL)
        for fork, turn in script.trail:
            script.add(KEEP, fork, turn)
    return np.array(script.events, EVENT)


class _Script:
    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.events: list[tuple[int, ...]] = []
        self.seen: dict[Cell, Arrival] = {}
        self.trail: list[tuple[Arrival, int]] = []
        self._unjudged = -1
        """The last action, until it has had its feedback."""

    def add(self, kind: int, at: Arrival, action: int, percept: int = -1, offered: int = 0) -> None:
        if percept < 0:
            percept = _turns(at, self.maze.exits(at.cell)) & 7
        cell = at.cell[1] * self.maze.passages.shape[1] + at.cell[0]
        self.events.append((kind, 0, percept, at.depth, at.heading, cell, action, offered))
        self._unjudged = action if kind == ACT else -1

    def feed_back(self, kind: int) -> None:
        if self._unjudged >= 0:
            self.events.append((kind, 0, 0, 0, 0, 0, self._unjudged, 0))
        self._unjudged = -1

    def turn(self, fork: Arrival, turn: int, untried: Sequence[int] = ()) -> None:
        self.feed_back(REWARD)
        self.add(ACT, fork, turn, offered=_turns(fork, untried) * (len(untried) > 1))
        self.trail.append((fork, turn))

    def go_back(self, tip: Arrival, to: Arrival) -> None:
        """Give up the branch that ends at `tip`, and take up the search again at `to`."""
        forks, below = [], to
        while below.before is not None:
            above = self.seen[below.before]
            if is_junction(self.maze, above.cell):
                forks.append((above, turn_between(above, below)))
            below = above
        forks.reverse()
        if end := self._dead_end(tip):
            self.feed_back(PUNISH)
            self.add(ACT, end, BACKTRACK, DEAD_END)
            self.feed_back(REWARD)
            self.trail.pop()
        while self.trail != forks[: len(self.trail)]:
            self.add(BLAME, *self.trail.pop())
        for fork, turn in forks[len(self.trail) :]:
            self.turn(fork, turn)

    def _dead_end(self, at: Arrival) -> Arrival | None:
        """Where the corridor ends, if it does: people turn back as soon as they see that."""
        while at.cell not in self.maze.goals:
            around = (beside(at.cell, way) for way in self.maze.exits(at.cell))
            onward = [cell for cell in around if cell not in self.seen and cell != at.before]
            if not onward or is_junction(self.maze, at.cell):
                return None if onward else at
            at = Arrival(onward[0], way_between(at.cell, onward[0]), at.depth, at.cell)
        return None


def _turns(at: Arrival, ways: Iterable[int]) -> int:
    """A bit for each of these ways, by the turn that takes it."""
    return sum(1 << (at.heading + 1 - way) % 4 for way in ways)
