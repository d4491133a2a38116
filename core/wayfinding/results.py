"""How many visitors learn their ways: the curve, the worst choices, the rooms and the maps."""

from collections import Counter
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Results, Table
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.building.floors.surface import STEP
from sightwalk.core.building.rooms.doorways import groups_of
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.study.state import Study
from sightwalk.core.wayfinding.recording import Wayfinder
from sightwalk.core.wayfinding.scoring import marks_of
from sightwalk.core.wayfinding.visitors import NEEDS, Newcomers, node_at
from sightwalk.core.work import in_parallel

LEARNED = 1.5
"""A way is learned once it is walked with no greater detour than this."""
_WRONG = "Wrong turns made in this part of a room"
_PASSES = "Passes through each metre of width, by 100 visitors"
WAYFINDING_LAYERS = describe(
    wrong_turns_first=Quantity(
        "Wrong turns, first visit", "per 100 visitors", f"{_WRONG}, at the first attempt."
    ),
    wrong_turns_practised=Quantity(
        "Wrong turns, practised", "per 100 visitors", f"{_WRONG}, at the last attempt."
    ),
    footfall_first=Quantity("Footfall, first visit", "per m", f"{_PASSES} at their first attempt."),
    footfall_practised=Quantity(
        "Footfall, practised", "per m", f"{_PASSES} at their last attempt."
    ),
    attempts_needed=Quantity(
        "Attempts to learn the way",
        "attempts",
        f"The first attempt at reaching this room that is at most {LEARNED:g} times the shortest "
        "way. A visitor with none counts as needing one more than it had.",
    ),
)
_TOLD = "place", "x", "y", "z", "confused_with"
_CHUNK = 64  # visitors
_SPREAD = 0.4  # m by which people stray to either side of a path


class Wayfinding:
    """Visitors are numbered from 0. `metres` and `error_percent` are (visitors, attempts)."""

    def __init__(self, visitors: Newcomers) -> None:
        self.visitors, self.settings = visitors, visitors.groups
        self._network = visitors.network
        runs, attempts = len(visitors.goals), int(visitors.settings.attempts)
        chunks = [
            own[at : at + _CHUNK]
            for own in groups_of(visitors.goals)
            for at in range(0, len(own), _CHUNK)
        ]
        self.shortest = np.empty(runs)
        self.metres, self.error_percent = np.empty((2, runs, attempts))
        self._wrong = np.zeros((attempts, len(self._network.bays.all)))
        self._lost = np.zeros(len(self._network.nodes))
        self._rivals: Counter[tuple[int, int]] = Counter()
        self._moves: list[Counter[tuple[int, int]]] = [Counter(), Counter()]
        for marks in in_parallel("Learning the ways", partial(marks_of, visitors), chunks):
            self.shortest[marks.runs], self.metres[marks.runs] = marks.shortest, marks.metres
            self.error_percent[marks.runs] = marks.error_percent
            turns, bays = marks.wrong_turns, self._network.bay[marks.wrong_turns["at"]]
            np.add.at(self._wrong, (turns["attempt"], bays), 100 / runs)
            np.add.at(self._lost, turns["arrival"], marks.lost / (runs * attempts))
            rivals, misled = turns[turns["rival"] >= 0], bays[turns["rival"] >= 0]
            stances = self._network.stance_of_leg[rivals["rival"]]
            pairs = zip(misled.tolist(), stances.tolist(), strict=True)
            for pair, activation in zip(pairs, rivals["rival_activation"].tolist(), strict=True):
                self._rivals[pair] += activation
            for total, moves in zip(self._moves, marks.moves, strict=True):
                total.update(moves)

    def curve(self) -> Table:
        """A row for each attempt. The `detour` is all the metres walked over all the shortest."""
        detours = self.metres / self.shortest[:, None]
        columns = {
            "attempt": np.arange(1, self.metres.shape[1] + 1),
            "metres": self.metres.mean(axis=0),
            "detour": self.metres.mean(axis=0) / self.shortest.mean(),
            "error_percent": self.error_percent.mean(axis=0),
            "sd": detours.std(axis=0, ddof=int(len(detours) > 1)),
        }
        return Results(columns, *self.settings)

    def notes(self) -> list[str]:
        """The worst choice in words, and the rooms that were nobody's start or goal."""
        worst, visitors, notes = self.worst(1), self.visitors, []
        for place, x, y, z, rival in zip(*(worst[name] for name in _TOLD), strict=True):
            confusion = f" It is confused with {rival}." if rival else ""
            notes.append(f"The worst choice is at {place} ({x:.2f}, {y:.2f}, {z:.2f}).{confusion}")
        if apart := list(dict.fromkeys(map(visitors.room_name, visitors.cut_off))):
            some = ", ".join(apart[:5]) + ", …" * (len(apart) > 5)
            notes.append(f"Rooms that no way joins to a journey's other end are left out: {some}")
        return notes

    def worst(self, count: int = 10) -> Table:
        """The choices whose wrong turns cost the most walking, over all attempts."""
        bay_of = self._network.bay
        lost = np.bincount(bay_of, self._lost, self._wrong.shape[1])
        bays = np.argsort(-lost, kind="stable")[: min(count, np.count_nonzero(lost))]
        stances = [int(np.where(bay_of == bay, self._lost, -1).argmax()) for bay in bays]
        answers = np.zeros((len(bays), len(bay_of)))
        rows = {bay: row for row, bay in enumerate(bays.tolist())}
        for (bay, stance), activation in self._rivals.items():
            if bay in rows:
                answers[rows[bay], stance] = activation
        rivals, has_rival = self._places(answers.argmax(axis=1)), answers.any(axis=1)
        places = self._places(np.array(stances, int))
        pairs = zip(places["place"], rivals["place"], strict=True)
        words = np.array(["another part of " * int(a == b) + str(b) for a, b in pairs], str)
        columns = {
            "rank": np.arange(1, len(bays) + 1),
            **places,
            "wrong_turns": self._wrong.mean(axis=0)[bays],
            "metres_lost": lost[bays],
            "confused_with": np.where(has_rival, words, ""),
            **{f"confused_{axis}": np.where(has_rival, rivals[axis], np.nan) for axis in "xyz"},
        }
        return Results(columns, *self.settings)

    def look_alikes(self, point: ArrayLike, count: int = 5) -> Table:
        """The places with an exit most like one of those at a point underfoot.

        The `likeness` is how strongly a new trace of one answers the other, from 0 to 1.
        """
        network, legs = self._network, self._network.legs
        node = node_at(self.visitors.rooms, tuple(np.asarray(point, float).tolist()), "The place")
        stances = network.stance_of_leg
        is_choice = legs.exit != stances  # nobody weighs the exit that they came in by
        is_here = network.bay[stances] == network.bays.of_node[node]
        others = np.flatnonzero(is_choice & ~is_here)
        squares = np.full(len(others), np.inf)
        for cue in legs.cues[is_choice & is_here]:
            squares = np.minimum(squares, ((legs.cues[others] - cue) ** 2).sum(axis=1))
        order = np.argsort(squares, kind="stable")[: np.isfinite(squares).sum()]
        firsts = np.unique(network.bay[stances[others[order]]], return_index=True)[1]
        best = order[np.sort(firsts)[:count]]
        likeness = np.exp(-squares[best] / self.visitors.settings.default_sigma**2)
        return Results(self._places(stances[others[best]]) | {"likeness": likeness}, *self.settings)

    def _places(self, stances: Array) -> Table:
        x, y, z = self._network.points[stances].T
        words = np.array([self.visitors.place(each) for each in stances], str)
        storey = self._network.building.storey_of(z)
        return {"place": words, "x": x, "y": y, "z": z, "storey": storey}

    def by_room(self) -> Table:
        """A row for each room that holds a goal."""
        rooms, (goals, visitors, needed) = self.visitors.rooms, self._rooms()
        shortest = np.bincount(goals, self.shortest)
        own = np.flatnonzero(visitors)
        columns = {
            "room": np.array([rooms[each].name for each in own.tolist()]),
            "storey": np.array([rooms[each].storey for each in own.tolist()]),
            "visitors": visitors[own],
            "attempts_needed": needed[own],
            "first_detour": np.bincount(goals, self.metres[:, 0])[own] / shortest[own],
            "last_detour": np.bincount(goals, self.metres[:, -1])[own] / shortest[own],
        }
        return Results(columns, *self.settings)

    def _rooms(self) -> tuple[Array, Array, Array]:
        """The room of each visitor's goal, and each room's visitors and attempts needed."""
        rooms = self.visitors.rooms
        goals = rooms.of_node[self._network.nodes[self.visitors.goals]]
        is_learned = self.metres <= LEARNED * self.shortest[:, None]
        needed = np.column_stack([is_learned, np.ones(len(goals), bool)]).argmax(axis=1) + 1
        visitors = np.bincount(goals, minlength=len(rooms))
        mean = np.bincount(goals, needed, len(rooms)) / np.where(visitors, visitors, np.nan)
        return goals, visitors, mean

    def cell_map(self, spacing: float = 0.25) -> CellMap:
        """Every layer of wayfinding."""
        bays, grid = self._network.bays, self._network.building.grid(spacing)
        nodes = bays.surface.nearest(grid.points, 2 * STEP, among=bays.of_node >= 0)
        values = (
            *self._wrong[[0, -1]][:, bays.of_node[nodes]],
            *self._footfall(grid),
            self._rooms()[2][bays.rooms.of_node[nodes]],
        )
        apart = set(map(self.visitors.room_name, self.visitors.cut_off))
        facts = {"newcomers": float(len(self.metres)), "rooms_left_out": float(len(apart))}
        layers = dict(zip(WAYFINDING_LAYERS, values, strict=True))
        return CellMap(grid, layers, facts, self.settings)

    def _footfall(self, grid: Grid) -> list[Array]:
        """The metres walked in each square metre, which is the passes through a metre of width."""
        pairs = sorted({pair for moves in self._moves for pair in moves})
        points, metres = zip(*(self._network.steps(*pair) for pair in pairs), strict=True)
        cells, counts = grid.nearest_cells(np.concatenate(points)), list(map(len, points))
        graph, layers = grid.graph, []
        neighbours = np.diff(graph.start)
        for moves in self._moves:
            walked = np.repeat([moves[pair] for pair in pairs], counts) * np.concatenate(metres)
            walked = np.bincount(cells + 1, walked, graph.size + 1)[1:]
            # Spread along the floor, so that none passes through a wall and none is lost.
            for _ in range(min(round((_SPREAD / grid.spacing) ** 2), 16)):
                share = walked / (neighbours + 1)
                walked = share + np.bincount(graph.target, share.repeat(neighbours), graph.size)
            layers.append(100 * walked / (len(self.metres) * grid.spacing**2))
        return layers

    def watch(self, run: int = 0) -> Wayfinder:
        """One of these visitors, step by step."""
        return Wayfinder(self.visitors, run)


_in_use: WeakValueDictionary[tuple[Any, ...], Wayfinding] = WeakValueDictionary()


def wayfinding_of(building: Building, study: Study) -> Wayfinding:
    """Whoever asks again, while the result is in use, gets the same one."""
    key = building, *map(study.get, NEEDS)
    return _in_use.get(key) or _in_use.setdefault(key, Wayfinding(Newcomers(building, study)))
