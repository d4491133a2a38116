"""The agent's walk: Figure 10 of the thesis, with breadcrumbs for mazes that branch and loop."""

import inspect
from collections.abc import Callable
from typing import NamedTuple
from zlib import crc32

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.maze import features
from sightwalk.core.maze.features import DEAD_END, GOAL, PERCEPTS, Senses
from sightwalk.core.memory import trace_kernels as memory
from sightwalk.core.memory.trace_kernels import Store, lean_kernel

ACTIONS = ("left", "ahead", "right", "backtrack", "nothing")
BACKTRACK, NOTHING = 3, 4
MEMORIES = ("rbmm", "minerva", "none")
_RBMM, _MINERVA = 0, 1
SPARE_PATTERNS = 64
MOMENT = np.dtype(
    [(name, "i8") for name in ("attempt", "step", "percept", "depth", "heading", "action", "wrong")]
    + [("intensity", "f8"), ("chances", "f8", 4)]
)
"""One experience. An action that was not on offer has the chance -1."""
FORK = np.dtype(
    [(name, "i8") for name in ("cell", "percept", "heading", "action", "moment", "decided")]
)
"""A junction on the trail, and the way last taken from it."""
EVENT = np.dtype(
    [(name, "i8") for name in ("kind", "attempt", "percept", "depth", "heading", "cell")]
    + [("action", "i8"), ("offered", "i8")]
)
"""One thing that a replayed walk tells the memory. A choice has a bit for each turn on offer."""
BEGIN, ACT, REWARD, PUNISH, BLAME, KEEP = range(6)
"""Empty the memory; have an experience; judge its action; punish an earlier turn; and store a
turn that led to the goal, which is all that Minerva 2 is given."""


class Rules(NamedTuple):
    memory: int
    default_sigma: float
    sigma_scalar: float
    utility_scalar: float
    learning_rate: float
    greatest: bool
    lapse: float
    link: float
    contrast: float


class MazeArrays(NamedTuple):
    """A maze with its cells numbered row by row."""

    passages: Array
    is_goal: Array
    offsets: Array
    """What a step in each direction adds to a cell's number."""
    start: int
    heading: int


class Scratch(NamedTuple):
    crumbs: Array
    """For each cell, the number of the last walk that came by."""
    trail: Array
    forks: Array
    probe: Array
    offered: Array
    chances: Array
    primed: Array
    """For each trace, what the one before it passed on at the last experience."""


class Log(NamedTuple):
    error_percent: Array
    steps: Array
    turns: Array
    """(2, attempts, depths): how many decisions there were, and how many were wrong."""
    moments: Array
    cells: Array
    """The cells of one run, if there is room for them."""


@lean_kernel
def _sense(senses: Senses, values: tuple[int, int, int, int], probe: Array) -> None:
    at = 0
    for feature in range(4):
        table = senses[feature]
        for component in range(table.shape[1]):
            probe[at + component] = table[values[feature], component]
        at += table.shape[1]


@lean_kernel
def _label(senses: Senses, values: tuple[int, int, int, int]) -> int:
    """A number that is the same where the agent senses the same."""
    percept, depth, heading, cell = values
    label = cell if senses.isovist.size else 0
    label = label * len(senses.depth) + depth if senses.depth.size else label
    label = label * 4 + heading if senses.heading.size else label
    return label * PERCEPTS + percept


# Walking and replaying share these steps. Being inlined, they have no cache to go stale.
_step = kernel(_nrt=False, inline="always")


@_step
def _recall(store: Store, rules: Rules, probe: Array, slot: int, primed: Array) -> float:
    intensity = 0.0
    if rules.memory == _RBMM:
        intensity = memory.activate(store, probe, slot)
        if rules.link:
            intensity = memory.follow_links(store, primed, rules.link)
    elif rules.memory == _MINERVA:
        intensity = memory.activate_minerva(store, probe, slot)
    return intensity


@_step
def _weigh(store: Store, rules: Rules, offered: Array, attempt: int, chances: Array) -> None:
    """The chance of each turn on offer. In the first attempt they are equal."""
    minerva = rules.memory == _MINERVA
    for option in range(len(chances)):
        chances[option] = memory.action_echo(store, offered[option], minerva) if attempt else 0.0
    memory.to_chances(chances, rules.greatest)
    for option in range(len(chances)):
        chances[option] = (1 - rules.lapse) * chances[option] + rules.lapse / len(chances)


@_step
def _radius(store: Store, rules: Rules, intensity: float, attempt: int) -> float:
    radius = rules.default_sigma
    if attempt:
        radius = memory.inherited_radius(store, intensity, radius)
    return radius


@_step
def _judge(store: Store, rules: Rules, action: int, success: bool) -> None:
    memory.reinforce(store, action, success, rules.utility_scalar, rules.sigma_scalar)
    if rules.contrast:
        memory.contrast(store, action, success, rules.contrast * rules.utility_scalar)


def _compile(sources: int) -> tuple[Callable[..., None], Callable[..., None]]:
    """numba keys its cache on what a kernel closes over, so edits to `sources` compile it anew."""

    @lean_kernel
    def walk(
        ground: MazeArrays,
        senses: Senses,
        rules: Rules,
        store: Store,
        scratch: Scratch,
        log: Log,
        seed: int,
        runs: Array,
        pause: int,
    ) -> None:
        """Fill `log` with these runs, or stop once memory is probed at moment number `pause`."""
        _ = sources
        passages, is_goal, offsets, start, first_heading = ground
        crumbs, trail, forks, probe, offered, chances, primed = scratch
        rbmm, minerva = rules.memory == _RBMM, rules.memory == _MINERVA
        rate, recording = rules.learning_rate, len(log.cells) > 0
        attempts = log.steps.shape[1]
        for row in range(len(runs)):
            memory.clear(store, SPARE_PATTERNS if rate >= 1 else 0)
            count = logged = 0
            for attempt in range(attempts):
                key = memory.branch(memory.branch(seed, runs[row]), attempt)
                turn_key, storing_key = memory.branch(key, 0), memory.branch(key, 1)
                crumb, first_moment = row * attempts + attempt + 1, count
                cell, heading, action = start, first_heading, -1
                steps = length = depth = decisions = errors = 0
                returning = False
                while True:
                    # Follow the corridor, or the crumbs back, to the next thing worth noticing.
                    while True:
                        if recording:
                            log.cells[logged + steps] = cell
                        crumbs[cell], trail[length] = crumb, cell
                        if returning:
                            if cell == forks[depth - 1].cell:
                                break
                            length -= 1
                            cell = trail[length]
                        else:
                            ways = passages[cell] & ~(1 << (heading + 2 & 3) if length else 0)
                            if is_goal[cell] or ways == 0 or ways & (ways - 1):
                                break
                            way = (ways >> 1) - (ways >> 3)
                            if crumbs[cell + offsets[way]] == crumb:
                                break
                            cell, heading, length = cell + offsets[way], way, length + 1
                        steps += 1

                    if returning:
                        depth -= 1
                        heading = forks[depth].heading
                    fork, percept, options = forks[depth], 0, 0
                    for turn in range(4):
                        way = heading + 1 - turn & 3
                        if passages[cell] >> way & 1:
                            percept |= 1 << turn & 7
                            if crumbs[cell + offsets[way]] != crumb:
                                offered[options] = turn
                                options += 1
                    if is_goal[cell]:
                        percept, options = GOAL, 0
                    elif options == 0 and not returning:
                        percept = DEAD_END
                    values = percept, depth, heading, cell
                    slot = memory.slot_of(store, _label(senses, values))
                    if not memory.is_known(store, slot):
                        _sense(senses, values, probe)

                    if rbmm and action >= 0:
                        _judge(store, rules, action, percept != DEAD_END)
                    if returning:
                        log.moments[fork.moment].wrong = 1
                        errors += fork.decided
                        log.turns[1, attempt, depth] += fork.decided
                        if rbmm and fork.moment < count - 2:
                            # The turn led to another junction, so no dead end has punished it.
                            memory.activate(store, probe, slot)
                            _judge(store, rules, fork.action, False)
                        if options == 0:
                            action, length, steps = -1, length - 1, steps + 1
                            cell = trail[length]
                            continue

                    intensity = _recall(store, rules, probe, slot, primed)
                    if count == pause:
                        return
                    action = NOTHING if percept == GOAL else offered[0] if options else BACKTRACK
                    if options > 1:
                        _weigh(store, rules, offered, attempt, chances[:options])
                        number = memory.uniform(turn_key, 4 * cell + options)
                        action = offered[memory.draw(chances[:options], number)]
                        decisions += 1
                        log.turns[0, attempt, depth] += 1
                    if rbmm:
                        radius = _radius(store, rules, intensity, attempt)
                        key = memory.branch(storing_key, count - first_moment)
                        memory.encode(store, probe, slot, action, radius, rate, key)
                        if rules.link:
                            memory.pass_on(store, action, primed)
                    if recording:
                        moment = log.moments[count]
                        moment.attempt, moment.step, moment.percept = attempt, steps, percept
                        moment.depth, moment.heading, moment.action = depth, heading, action
                        moment.intensity = intensity
                        for option in range(options if options > 1 else 0):
                            moment.chances[offered[option]] = chances[option]
                    count += 1

                    if percept == GOAL:
                        break
                    returning = percept == DEAD_END
                    if not returning:
                        fork.cell, fork.percept, fork.heading = cell, percept, heading
                        fork.action, fork.moment, fork.decided = action, count - 1, options > 1
                        heading = heading + 1 - action & 3
                        cell += offsets[heading]
                        depth, length, steps = depth + 1, length + 1, steps + 1

                # Minerva 2 takes no feedback, so it is given only the turns that led to the goal.
                for level in range(depth if minerva else 0):
                    fork = forks[level]
                    values = fork.percept, level, fork.heading, fork.cell
                    slot = memory.slot_of(store, _label(senses, values))
                    _sense(senses, values, probe)
                    key = memory.branch(storing_key, level)
                    memory.encode(store, probe, slot, fork.action, np.nan, rate, key)
                log.error_percent[row, attempt] = 100 * errors / max(decisions, 1)
                log.steps[row, attempt] = steps
                logged += steps + 1

    @lean_kernel
    def replay(
        senses: Senses, rules: Rules, store: Store, scratch: Scratch, events: Array, taken: Array
    ) -> None:
        """Fill `taken` with the chance of the turn that each choice among `events` took."""
        _ = sources
        probe, offered, chances, primed = scratch[3:]
        rbmm, count = rules.memory == _RBMM, 0
        for index in range(len(events)):
            event = events[index]
            if event.kind == BEGIN:
                memory.clear(store, SPARE_PATTERNS)
                continue
            if event.kind != REWARD and event.kind != PUNISH:
                values = event.percept, event.depth, event.heading, event.cell
                slot = memory.slot_of(store, _label(senses, values))
                if not memory.is_known(store, slot):
                    _sense(senses, values, probe)
                intensity = 0.0
                if event.kind == ACT:
                    intensity = _recall(store, rules, probe, slot, primed)
                elif rbmm and event.kind == BLAME:
                    memory.activate(store, probe, slot)
                if event.offered:
                    options = chosen = 0
                    for turn in range(4):
                        offered[options] = turn
                        chosen += event.offered >> turn & (turn < event.action)
                        options += event.offered >> turn & 1
                    _weigh(store, rules, offered, event.attempt, chances[:options])
                    taken[count] = chances[chosen]
                    count += 1
                if event.kind == (ACT if rbmm else KEEP) and rules.memory <= _MINERVA:
                    radius = _radius(store, rules, intensity, event.attempt) if rbmm else np.nan
                    memory.encode(
                        store, probe, slot, event.action, radius, rules.learning_rate, index
                    )
                    if rules.link:
                        memory.pass_on(store, event.action, primed)
            if rbmm and REWARD <= event.kind <= BLAME:
                _judge(store, rules, event.action, event.kind == REWARD)

    return walk, replay


walk, replay = _compile(crc32((inspect.getsource(memory) + inspect.getsource(features)).encode()))
