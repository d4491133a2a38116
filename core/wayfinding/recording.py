"""One visitor with every step kept, to be watched."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.memory.trace_kernels import TRACES, activate, slot_of
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding.visitor_kernel import ACTIONS, DEAD_END, KINDS
from sightwalk.core.wayfinding.visitors import Newcomers, error_percent

_SIDES = ("ahead", "half left", "left", "back left", "back", "back right", "right", "half right")
_CLIMB = 0.5  # m


@dataclass(frozen=True, eq=False)
class Stop:
    """The visitor looks round, and picks an exit."""

    step: int
    """An index into the attempt's path."""
    kind: str
    place: str
    exits: Array
    """(k, 3) those on offer."""
    labels: tuple[str, ...]
    """Each as it lay from the way in, such as "left, 3 m"."""
    chances: Array
    taken: int
    """An index into the exits, or -1."""
    wrong: bool
    """The visitor later backed out of this exit."""
    intensity: float


@dataclass(frozen=True, eq=False)
class Trip:
    path: Array
    """(n, 3) points underfoot, backtracking included."""
    along: Array
    """The metres walked at each point."""
    is_retraced: Array
    """True at the points of stretches that it backed out of."""
    stops: list[Stop]
    metres: float
    detour: float
    error_percent: float


class Wayfinder:
    """Visitor number `run` of a batch, with the same turns. Attempts and stops count from 0."""

    def __init__(self, visitors: Newcomers, run: int) -> None:
        if not 0 <= run < len(visitors.goals):
            raise InputError(f"Visitors are numbered 0 to {len(visitors.goals) - 1}, not {run}.")
        self._visitors, self._network, self.number = visitors, visitors.network, run
        self.building, self.settings = visitors.network.building, visitors.groups
        self._place = cache(visitors.place)
        start, goal = int(visitors.starts[run]), int(visitors.goals[run])
        self.start, self.goal = self._network.points[[start, goal]]
        self._ways = visitors.ways_to(goal)
        self.shortest = float(self._ways.walked[start])
        home = (self._network.steps(*pair)[0] for pair in self._home(start))
        self.shortest_path = np.vstack([self.start, *home])
        notes, _ = visitors.run(np.array([run]), record=True)
        self._stops, self._odds = notes.stops, notes.shown
        self._rows = [
            np.flatnonzero(self._stops["attempt"] == attempt)
            for attempt in range(visitors.settings.attempts)
        ]
        self.attempts = list(map(self._trip, self._rows))

    def _home(self, stance: int) -> list[tuple[int, int]]:
        return list(pairwise(self._ways.path_to(stance)[::-1].tolist()))

    def _trip(self, rows: Array) -> Trip:
        path, metres, is_retraced, stops = [self.start[None]], [np.zeros(1)], [False], []
        for row in rows:
            stop = self._stops[row]
            stops.append(self._stop(row, len(is_retraced) - 1))
            at, via = int(stop["at"]), int(stop["via"])
            for pair in [(at, via), (via, via ^ 1)] if via >= 0 else self._home(at):
                if pair[0] != pair[1]:
                    points, lengths = self._network.steps(*pair)
                    path.append(points)
                    metres.append(lengths)
                    is_retraced += [bool(stop["wrong"] or stop["kind"] == DEAD_END)] * len(points)
        along = np.concatenate(metres).cumsum()
        length, (error,) = float(along[-1]), error_percent(self._stops[rows])
        arrays = np.concatenate(path), along, np.array(is_retraced)
        return Trip(*arrays, stops, length, length / self.shortest, float(error))

    def _offered(self, row: int) -> tuple[Array, Array]:
        """The legs on offer at a stop, and their chances."""
        own = np.flatnonzero(np.isfinite(self._odds[row]))
        return self._network.legs.first[self._stops["arrival"][row]] + own, self._odds[row, own]

    def _stop(self, row: int, step: int) -> Stop:
        network, stop, (legs, chances) = self._network, self._stops[row], self._offered(row)
        doorways = (network.bays.doorways[each // 2] for each in network.legs.exit[legs])
        exits = np.array([each.point for each in doorways]).reshape(-1, 3)
        offsets = exits - network.points[stop["arrival"]]
        labels = tuple(
            f"{_SIDES[round(4 * bearing / np.pi) % 8]}, {max(np.hypot(dx, dy), 1):.0f} m"
            + (" up" if dz > _CLIMB else " down" if dz < -_CLIMB else "")
            for bearing, (dx, dy, dz) in zip(network.bearings[legs], offsets, strict=True)
        )
        taken = int(np.flatnonzero(legs == stop["leg"]).max(initial=-1))
        kind, place, wrong = KINDS[stop["kind"]], self._place(int(stop["at"])), bool(stop["wrong"])
        intensity = float(stop["intensity"])
        return Stop(step, kind, place, exits, labels, chances, taken, wrong, intensity)

    def traces(self, attempt: int, stop: int, exit: int | None = None) -> Table:
        """The traces as they answer one exit of a stop, by default the one taken."""
        network, row = self._network, int(self._rows[attempt][stop])
        # Replaying is quick, whereas a copy of every trace at every stop would fill the memory.
        notes, store = self._visitors.run(np.array([self.number]), pause=row)
        leg = int(self._stops["leg"][row] if exit is None else self._offered(row)[0][exit])
        count = int(store.counts[TRACES]) if leg >= 0 else 0
        if count:
            activate(store, network.legs.cues[leg], slot_of(store, leg))
        attempts, legs, bays = notes.origins[:count].T
        stances = network.stance_of_leg[legs]
        return {
            "attempt": attempts,
            "place": np.array(list(map(self._place, stances.tolist())), str),
            **dict(zip("xyz", network.points[stances].T, strict=True)),
            "action": np.array(ACTIONS)[store.recommends[:count]],
            "activation": store.activation[:count],
            "utility": store.utility[:count],
            "radius": store.radius[:count],
            "elsewhere": bays != network.bay[self._stops["at"][row]],
        }


def watch_visitor(building: Building, study: Study, run: int = 0) -> Wayfinder:
    return Wayfinder(Newcomers(building, study), run)
