"""A visitor's attempts at a journey. It is given no map: only what each stance shows."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.memory import trace_kernels as memory
from sightwalk.core.memory.trace_kernels import TRACES, Store, lean_kernel

ACTIONS = ("take", "pass")
TAKE, PASS = range(2)
KINDS = ("choice", "only way", "sign", "dead end", "goal")
CHOICE, ONLY_WAY, SIGN, DEAD_END, GOAL = range(5)
DOUBT = 0.05
"""Added to the activation for and against an exit, so that a faint echo sways a choice little."""
LONGER = 1.1
"""A way is judged longer or shorter than the best so far when they differ by this factor."""
_FIRM = 2.0
"""Memory has an opinion where one weight is this many times another."""
STOP = np.dtype(
    [(name, "i4") for name in ("run", "attempt", "kind", "at", "arrival", "leg", "via", "wrong")]
    + [("rival", "i8"), ("rival_activation", "f8"), ("intensity", "f8"), ("walked", "f8")]
)
"""The visitor stands `at` a stance of the bay that it came into by `arrival`, and leaves by the
exit `via`. The `rival` is the leg of another bay whose trace answered most, or -1."""
FORK = np.dtype(
    [(name, "i8") for name in ("arrival", "leg", "stop", "favourite", "onward")]
    + [("remaining", "f8")]
)
"""A bay on the trail, with the leg last taken from it the one that memory favoured, and the
one that leads `onward` by the shortest way along the trail."""


class ExitLegs(NamedTuple):
    """Stance i has the legs `first[i]:first[i + 1]`, one to each exit of its bay in order."""

    first: Array
    exit: Array
    metres: Array
    cues: Array
    bay: Array
    """Of each stance."""
    crossing: Array
    """Metres through each exit."""


class Errand(NamedTuple):
    """What each stance offers to a visitor with one goal."""

    to_goal: Array
    """Metres, where the goal is in sight. Elsewhere inf."""
    signed: Array
    """The exit that a sign points to, or -1."""
    utility: Array
    """Of a trace that is stored there."""


class Learning(NamedTuple):
    remembers: bool
    attempts: int
    default_sigma: float
    sigma_scalar: float
    utility_scalar: float
    curiosity: float


class Notes(NamedTuple):
    crumbs: Array
    """For each bay, the last walk that came by and its place on that walk's trail."""
    forks: Array
    offered: Array
    weights: Array
    chances: Array
    origins: Array
    """(traces, 3) the attempt, the leg and the bay of each trace."""
    stops: Array
    shown: Array
    """(stops, exits of a bay) each exit's chance, if there is room for them."""


# Being inlined, these have no cache to go stale.
_step = kernel(_nrt=False, inline="always")


@_step
def _probe(store: Store, legs: ExitLegs, leg: int) -> float:
    return memory.activate(store, legs.cues[leg], memory.slot_of(store, leg))


@_step
def _odds(store: Store, origins: Array, here: int, stop: Any) -> float:
    """Of taking the exit that was last probed. It also notes the stop's rival."""
    pro = con = DOUBT
    for trace in range(store.counts[TRACES]):
        answer = store.activation[trace]
        pro += answer * (store.recommends[trace] == TAKE)
        con += answer * (store.recommends[trace] == PASS)
        if answer > stop.rival_activation and origins[trace, 2] != here:
            stop.rival, stop.rival_activation = origins[trace, 1], answer
    return pro / con


@_step
def _learn(
    store: Store,
    legs: ExitLegs,
    errand: Errand,
    learning: Learning,
    origins: Array,
    stance: int,
    leg: int,
    action: int,
    attempt: int,
) -> None:
    """Store what was right to do at a leg's exit, and judge the traces that spoke of it."""
    intensity, trace = _probe(store, legs, leg), store.counts[TRACES]
    radius = learning.default_sigma
    if attempt:
        radius = memory.inherited_radius(store, intensity, radius)
    memory.encode(store, legs.cues[leg], memory.slot_of(store, leg), action, radius, 1.0, 0)
    store.utility[trace] = store.activation[trace] = errand.utility[stance]
    origins[trace, 0], origins[trace, 1], origins[trace, 2] = attempt, leg, legs.bay[stance]
    for each in range(len(ACTIONS)):
        memory.reinforce(
            store, each, each == action, learning.utility_scalar, learning.sigma_scalar
        )


@lean_kernel
def _weigh(weights: Array, curiosity: float, chances: Array) -> int:
    """Fill in the chances, and return memory's favourite. Curiosity tries the unknown exits."""
    favourite, total, unknown = 0, 0.0, 0
    for option in range(len(chances)):
        favourite = option if weights[option] > weights[favourite] else favourite
        total += weights[option]
        unknown += 1 / _FIRM < weights[option] < _FIRM
    for option in range(len(chances)):
        chances[option] = weights[option] / total
        if unknown:
            is_unknown = 1 / _FIRM < weights[option] < _FIRM
            chances[option] += curiosity * (is_unknown / unknown - chances[option])
    return favourite


@lean_kernel
def _straighten(legs: ExitLegs, notes: Notes, depth: int, last: float) -> float:
    """Cut the trail short wherever it passed an exit to a later bay, and return its length."""
    forks, crumbs = notes.forks, notes.crumbs
    forks[depth].remaining = last
    for level in range(depth - 1, -1, -1):
        fork = forks[level]
        fork.remaining, crumb = np.inf, crumbs[legs.bay[fork.arrival], 0]
        for leg in range(legs.first[fork.arrival], legs.first[fork.arrival + 1]):
            beyond = legs.bay[legs.exit[leg] ^ 1]
            later = crumbs[beyond, 1]
            if crumbs[beyond, 0] == crumb and (leg == fork.leg or later > level + 1):
                rest = legs.metres[leg] + legs.crossing[legs.exit[leg]] + forks[later].remaining
                if rest < fork.remaining:
                    fork.remaining, fork.onward = rest, leg
    return forks[0].remaining


def _compile(sources: int) -> Callable[..., int]:
    """numba keys its cache on what a kernel closes over, so edits to `sources` compile it anew."""

    @lean_kernel
    def walk(
        legs: ExitLegs,
        errand: Errand,
        learning: Learning,
        store: Store,
        notes: Notes,
        seed: int,
        runs: Array,
        starts: Array,
        pause: int,
    ) -> int:
        """Note these runs' stops and return how many, or leave memory as it was at stop `pause`."""
        _ = sources
        first, exits, metres, _cues, bay, crossing = legs
        crumbs, forks, offered, weights, chances, origins, stops, shown = notes
        count = 0
        for row in range(len(runs)):
            memory.clear(store, 0)
            best, curiosity = np.inf, 0.0
            for attempt in range(learning.attempts):
                key = memory.branch(memory.branch(seed, runs[row]), attempt)
                crumb, begun, walked, depth = row * learning.attempts + attempt + 1, count, 0.0, 0
                at = forks[0].arrival = starts[row]
                while True:
                    if count == pause:
                        return count
                    fork, stop = forks[depth], stops[count]
                    arrival = fork.arrival
                    crumbs[bay[at], 0], crumbs[bay[at], 1] = crumb, depth
                    stop.run, stop.attempt, stop.at, stop.arrival = runs[row], attempt, at, arrival
                    stop.leg = stop.via = stop.rival = -1
                    stop.wrong, stop.rival_activation, stop.intensity = 0, 0.0, 0.0
                    stop.walked = walked
                    count += 1
                    if errand.to_goal[at] < np.inf:
                        stop.kind = GOAL
                        break

                    options, signed = 0, -1
                    for leg in range(first[arrival], first[arrival + 1]):
                        if crumbs[bay[exits[leg] ^ 1], 0] != crumb:
                            signed = options if exits[leg] == errand.signed[arrival] else signed
                            offered[options] = leg
                            options += 1
                    if options == 0 or errand.signed[arrival] == arrival:
                        stop.kind, stop.via = DEAD_END, arrival
                        crumbs[bay[at], 1] = -1
                        depth -= 1
                        stops[forks[depth].stop].wrong = 1
                        if learning.remembers:
                            _learn(store, legs, errand, learning, origins, forks[depth].arrival,
                                   forks[depth].leg, PASS, attempt)  # fmt: skip
                    else:
                        stop.kind = ONLY_WAY if options == 1 else SIGN if signed >= 0 else CHOICE
                        asks = stop.kind == CHOICE and learning.remembers and attempt > 0
                        for option in range(options):
                            weights[option] = signed < 0 or option == signed
                            if asks:
                                stop.intensity += _probe(store, legs, offered[option])
                                weights[option] = _odds(store, origins, bay[at], stop) ** 2
                        favourite = _weigh(weights, curiosity * asks, chances[:options])
                        taken = memory.draw(chances[:options], memory.uniform(key, count - begun))
                        for option in range(options if len(shown) else 0):
                            shown[count - 1, offered[option] - first[arrival]] = chances[option]
                        is_overruled = weights[favourite] > _FIRM * weights[taken]
                        fork.favourite = offered[favourite if is_overruled else taken]
                        stop.leg = fork.leg = offered[taken]
                        stop.via, fork.stop = exits[fork.leg], count - 1
                        depth += 1
                        forks[depth].arrival = stop.via ^ 1
                    for leg in range(first[at], first[at + 1]):
                        walked += metres[leg] + crossing[stop.via] if exits[leg] == stop.via else 0
                    at = stop.via ^ 1
                if not learning.remembers:
                    continue

                length, level, choices = _straighten(legs, notes, depth, errand.to_goal[at]), 0, 0
                while level < depth:
                    fork = forks[level]
                    stance, leg, is_new = fork.arrival, fork.onward, fork.favourite != fork.onward
                    # Where it overruled its memory, the way's length says which was right.
                    if not is_new or length <= LONGER * best:
                        _learn(store, legs, errand, learning, origins, stance, leg, TAKE, attempt)
                    if is_new and LONGER * length < best < np.inf:
                        leg = fork.favourite
                        _learn(store, legs, errand, learning, origins, stance, leg, PASS, attempt)
                    level = crumbs[bay[exits[fork.onward] ^ 1], 1]
                    choices += stops[fork.stop].kind == CHOICE
                best = min(best, length)
                curiosity = learning.curiosity * 0.5**attempt / max(choices, 1)
        return count

    return walk


walk = _compile(crc32(inspect.getsource(memory).encode()))
