"""Visitors set down in a building, each with its journey, ready to make any of their runs."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array, ranks_of
from sightwalk.core.building import Building, Tree
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.building.floors.waypoints import SNAP
from sightwalk.core.building.rooms import RoomChanges, Rooms, rooms_of
from sightwalk.core.building.rooms.doorways import groups_of
from sightwalk.core.errors import InputError
from sightwalk.core.memory.trace_kernels import NEW_UTILITY, Store, new_store
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings, arrival_map
from sightwalk.core.surprise.settings import Seed
from sightwalk.core.wayfinding.bays import Bays
from sightwalk.core.wayfinding.network import Network
from sightwalk.core.wayfinding.settings import Journey, Journeys, Signs, WayfindingSettings
from sightwalk.core.wayfinding.visitor_kernel import (
    ACTIONS,
    CHOICE,
    FORK,
    GOAL,
    SIGN,
    STOP,
    Errand,
    Learning,
    Notes,
    walk,
)
from sightwalk.core.work import Memo

NEEDS: tuple[type, ...] = (WayfindingSettings, Journeys, Signs, Seed, RoomChanges)
_RUNS_A_GOAL, _RUNS = 100, (2000, 20_000)  # with fewer, a room's figure is mostly luck
_SLOTS = 127
# The memos hold no building, so each is freed with its own.
_memos: WeakKeyDictionary[Building, Memo] = WeakKeyDictionary()


class Newcomers:
    """Visitor r goes from stance `starts[r]` to `goals[r]`, however many others there are."""

    def __init__(self, building: Building, study: Study) -> None:
        self.groups: tuple[Any, ...] = tuple(map(study.get, NEEDS))
        settings, journeys, signs, seed, changes = self.groups
        self.settings: WayfindingSettings = settings
        self.seed, self.rooms = int(seed.seed), rooms_of(building, changes)
        memo = _memos.setdefault(building, Memo())
        bays = memo(changes, lambda: Bays(building, self.rooms))
        pools = [_ends(self.rooms, each) for each in journeys.journeys or (Journey(),)]
        ends = np.unique(np.concatenate([pool for pair in pools for pool in pair]))
        self.network = network = Network(building, bays, ends)
        wing = network.graph.components()
        runs = settings.runs or np.clip(_RUNS_A_GOAL * sum(len(to) for _, to in pools), *_RUNS)
        self.starts, self.goals = np.empty((2, int(runs)), np.int64)
        self.cut_off: list[int] = []
        """The ends that no way joins to another."""
        for index, pair in enumerate(pools):
            starts, goals = (network.exit_count + np.searchsorted(ends, pool) for pool in pair)
            pairs = _pairs(starts, goals, wing, np.random.default_rng([self.seed, index]))
            if not len(pairs):
                raise InputError(self._no_way(starts, goals))
            self.cut_off += np.setdiff1d(np.append(starts, goals), pairs).tolist()
            own = slice(index, None, len(pools))
            self.starts[own], self.goals[own] = np.resize(pairs, (len(self.goals[own]), 2)).T
        posts = [node_at(self.rooms, place, "A sign") for place in signs.places]
        self._reads = network.readers_of(np.array(posts, int))
        self._utility = np.full(len(network.nodes), NEW_UTILITY)
        if settings.by_surprise:
            cells = memo("surprise", lambda: arrival_map(building, MapSettings(0.3)))
            surprise = cells.layers["surprise"][cells.grid.nearest_cells(network.points)]
            self._utility *= 2 * (ranks_of(np.nan_to_num(surprise)) - 0.5) / len(surprise)

    def _no_way(self, starts: Array, goals: Array) -> str:
        def words(stances: Array) -> str:
            x, y, z = point = self.network.points[stances[0]]
            place = f"{self.rooms.place(point, doors=False)} ({x:.2f}, {y:.2f}, {z:.2f})"
            return place if len(stances) == 1 else "any other room"

        if len(starts) > 1 and len(goals) > 1:
            return "No two rooms are joined by a doorway. Choose a start and a goal."
        if np.array_equal(starts, goals):
            return f"The start and the goal are both at {words(goals)}. Choose two places."
        return (
            f"No doorway, ramp or stair leads from {words(starts)} to {words(goals)}. "
            "Choose another start or goal, cut an opening or add a link."
        )

    def place(self, stance: int) -> str:
        return self.rooms.place(self.network.points[stance])

    def room_name(self, stance: int) -> str:
        return self.rooms[self.rooms.of_node[self.network.nodes[stance]]].name

    def ways_to(self, goal: int) -> Tree:
        """The shortest walks, which only signs and the scoring know."""
        return self.network.graph.tree(np.array([goal]))

    def errand(self, goal: int) -> Errand:
        network, ways = self.network, self.ways_to(goal)
        legs, signed = network.legs, np.full(len(network.nodes), -1)
        nearness = network.nearness(ways)
        for stance in np.flatnonzero(self._reads & (np.diff(legs.first) > 0)):
            own = slice(*legs.first[stance : stance + 2])
            exits = legs.exit[own]
            by_each = legs.metres[own] + legs.crossing[exits] + ways.walked[exits ^ 1]
            best = exits[by_each.argmin()]
            # Turning back gives a bay up, which must not cut the visitor off from its goal.
            if best != stance or nearness[best ^ 1] < nearness[stance]:
                signed[stance] = best
        return Errand(network.in_sight_of(goal, ways), signed, self._utility)

    def run(self, runs: Array, record: bool = False, pause: int = -1) -> tuple[Notes, Store]:
        """Make some runs that share a goal. `record` and `pause` are for a single one."""
        settings, legs, bays = self.settings, self.network.legs, len(self.network.bays.all)
        attempts, widest = int(settings.attempts), int(np.diff(legs.first).max())
        most = 2 * bays * attempts  # each bay is entered once an attempt, and left once
        store = new_store(legs.cues.shape[1], len(ACTIONS), 1, most, _SLOTS)
        notes = Notes(
            np.zeros((bays, 2), np.int64),
            np.empty(bays + 1, FORK),
            np.empty(widest, np.int64),
            np.empty(widest),
            np.empty(widest),
            np.empty((most, 3), np.int64),
            np.empty(most * len(runs), STOP),
            np.full((most * record, widest), np.nan),
        )
        learning = Learning(
            settings.memory == "rbmm",
            attempts,
            float(settings.default_sigma),
            float(settings.sigma_scalar),
            float(settings.utility_scalar),
            float(settings.curiosity),
        )
        errand, starts = self.errand(self.goals[runs[0]]), self.starts[runs]
        count = walk(legs, errand, learning, store, notes, self.seed, runs, starts, pause)
        return notes._replace(stops=notes.stops[:count]), store


def node_at(rooms: Rooms, place: tuple[float, ...], what: str) -> int:
    point = np.array([place], float)
    if point.shape != (1, 3) or not np.isfinite(point).all():
        raise InputError(f"{what} needs a point with x, y and z, not {place}.")
    (node,) = rooms.surface.nearest(point, SNAP, WAYPOINT_RISE, rooms.of_node >= 0)
    if node < 0:
        x, y, z = place
        raise InputError(
            f"{what} at ({x:.2f}, {y:.2f}, {z:.2f}) is more than {SNAP:g} m from the mapped "
            "floor. Move it into a room."
        )
    return int(node)


def _ends(rooms: Rooms, journey: Journey) -> tuple[Array, Array]:
    """The nodes at which it may start, and end. A room in pieces goes by its largest."""
    pieces = sorted(rooms.in_pieces, key=lambda piece: len(piece.nodes))
    centres = {piece.name: piece.centre for piece in pieces}
    every = rooms.surface.nearest(np.array(list(centres.values())), SNAP)
    start, goal = (
        np.array([node_at(rooms, place, what)]) if place else np.sort(every)
        for place, what in ((journey.start, "The start"), (journey.goal, "The goal"))
    )
    # One who is in a room has no need to find it.
    if journey.start and not journey.goal:
        goal = goal[rooms.of_node[goal] != rooms.of_node[start]]
    if journey.goal and not journey.start:
        start = start[rooms.of_node[start] != rooms.of_node[goal]]
    if not journey.is_whole and len(every) < 2:
        raise InputError("This building has only one room. Choose a start and a goal in it.")
    return start, goal


def _pairs(starts: Array, goals: Array, wing: Array, random: np.random.Generator) -> Array:
    """(n, 2) every start with every goal that it is joined to, shuffled. The goals take turns."""
    pairs = np.stack(np.meshgrid(starts, goals), axis=-1).reshape(-1, 2)
    pairs = pairs[(wing[pairs[:, 0]] == wing[pairs[:, 1]]) & (pairs[:, 0] != pairs[:, 1])]
    pairs, turn = random.permutation(pairs), np.empty(len(pairs), int)
    for own in groups_of(pairs[:, 1]):
        turn[own] = np.arange(len(own))
    return pairs[np.argsort(turn, kind="stable")]


def error_percent(stops: Array) -> Array:
    """For each attempt among some stops, the share of its decisions that it backed out of."""
    is_end = stops["kind"] == GOAL
    attempt, decided = np.cumsum(is_end) - is_end, np.isin(stops["kind"], (CHOICE, SIGN))
    decisions = np.bincount(attempt, decided)
    return 100 * np.bincount(attempt, decided * stops["wrong"]) / np.maximum(decisions, 1)
