"""Where a visitor can stand, the walks between those stances, and what it senses at each."""

from itertools import combinations

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Tree
from sightwalk.core.building.floors.surface import STEP
from sightwalk.core.building.geometry.graph import graph_from_pairs
from sightwalk.core.building.rooms.doorways import LINK, groups_of
from sightwalk.core.isovist import RAY_COUNT
from sightwalk.core.wayfinding.bays import SIGHT, STAGE, Bays, ray_towards
from sightwalk.core.wayfinding.visitor_kernel import ExitLegs
from sightwalk.core.work import checkpoint

_PLACE, _BEARING = 0.5, 0.1
"""What these count for in a cue, beside the exit's own looks. A full bearing would tell identical
wings apart without fail."""
_DEGREES = np.arange(RAY_COUNT)
_TOWARDS = np.arange(-10, 11)
_PACE = 0.25  # m between the points of a path
_READING = 6.0  # m within which a sign is read
_ROUNDABOUT = 1.5  # a goal in sight, but so much farther on foot, is behind a barrier


class Network:
    """The stances are those of the exits, and then the `ends` of journeys, which are nodes."""

    def __init__(self, building: Building, bays: Bays, ends: Array) -> None:
        self.building, self.bays = building, bays
        self.exit_count = len(bays.stances)
        self.nodes = np.append(bays.stances, ends)
        self.points = bays.surface.points[self.nodes]
        self.bay = bays.of_node[self.nodes].astype(np.int64)
        self._rays = bays.look(building, self.nodes)
        # With no way in to go by, a visitor faces the open side of the view.
        open_side = np.angle(self._rays**2 @ np.exp(2j * np.pi * _DEGREES / RAY_COUNT))
        given = np.append(bays.headings, np.full(len(ends), np.nan))
        self.headings = np.where(np.isnan(given), open_side, given)
        self._join()
        exits = [bays.exits[bay] for bay in self.bay]
        counts = list(map(len, exits))
        self.stance_of_leg = np.repeat(np.arange(len(exits)), counts)
        leads_to = np.concatenate(exits)
        pairs = list(zip(self.stance_of_leg.tolist(), leads_to.tolist(), strict=True))
        self.legs = ExitLegs(
            np.append(0, np.cumsum(counts)),
            leads_to,
            np.array([self._metres[pair] for pair in pairs], float),
            self._cues(leads_to, pairs),
            self.bay,
            np.array([self._metres[each, each ^ 1] for each in range(self.exit_count)], float),
        )

    def _join(self) -> None:
        self._lines: dict[tuple[int, int], Array] = {}
        self._metres: dict[tuple[int, int], float] = {}

        def add(a: int, b: int, line: Array, is_link: bool = False) -> None:
            self._lines[a, b], self._lines[b, a] = line, line[::-1]
            metres = 0.0 if is_link else float(np.linalg.norm(np.diff(line, axis=0), axis=1).sum())
            # A search needs some length, and the graph keeps single precision.
            self._metres[a, b] = self._metres[b, a] = float(
                np.float32(max(metres, STEP * (a != b)))
            )

        pairs = [(each, each + 1) for each in range(0, self.exit_count, 2)]
        for doorway, pair in enumerate(pairs):
            add(*pair, self.bays.crossing(doorway), self.bays.doorways[doorway].kind == LINK)
        for done, own in enumerate(groups := groups_of(self.bay)):
            checkpoint(STAGE, done / len(groups))
            stances, nodes = own.tolist(), self.nodes[own].tolist()
            for at, stance in enumerate(stances):
                for other, line in enumerate(self.bays.paths_from(nodes[at], nodes[at:]), at):
                    add(stance, stances[other], line)
            pairs += combinations(stances, 2)
        metres, size = np.array([self._metres[pair] for pair in pairs]), len(self.nodes)
        self.graph = graph_from_pairs(
            size, np.array(pairs, int).reshape(-1, 2), metres, np.ones(size)
        )

    def steps(self, stance: int, other: int) -> tuple[Array, Array]:
        """The points after a stance up to another of its bay or doorway, and each one's metres."""
        line, metres = self._lines[stance, other], self._metres[stance, other]
        is_crossing = stance == other ^ 1 and stance < self.exit_count
        if len(line) == 1 or (is_crossing and self.bays.doorways[stance // 2].kind == LINK):
            return line[-1:], np.array([metres])
        along = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
        count = max(round(along[-1] / _PACE), 1)
        at = np.linspace(0, along[-1], count + 1)[1:]
        points = np.column_stack([np.interp(at, along, each) for each in line.T])
        return points, np.full(count, metres / count)

    def _views(self) -> Array:
        """For each stance, the size and shape of the view, and its depth on three sides."""
        rays = self._rays.clip(STEP, None).astype(float)
        ahead = np.rint(self.headings / (2 * np.pi) * RAY_COUNT).astype(int)
        turned = np.take_along_axis(rays, (ahead[:, None] + _DEGREES + 225) % RAY_COUNT, axis=1)
        sides = turned[:, :270].reshape(-1, 3, 90).mean(axis=2)
        radius = np.sqrt((rays**2).mean(axis=1))
        roundness = 2 * (rays.mean(axis=1) / radius) ** 2 - 1
        sizes = np.column_stack([radius, np.quantile(rays, 0.98, axis=1), sides])
        return np.column_stack([roundness, _size(sizes)])

    def _cues(self, exits: Array, pairs: list[tuple[int, int]]) -> Array:
        """What is sensed of each leg's exit. Of a hidden one, that is the corner before it."""
        stances, points = self.stance_of_leg, self.bays.surface.points
        doors = np.array([each.point for each in self.bays.doorways]).reshape(-1, 3)[exits // 2]
        offsets = points[self.nodes[exits]] - self.points[stances]
        reach = self._rays[stances, ray_towards(offsets)]
        self.is_in_sight = np.hypot(*offsets[:, :2].T) <= reach
        for leg in np.flatnonzero(~self.is_in_sight):
            doors[leg] = self._lines[pairs[leg]][1]
        offsets = doors - self.points[stances]
        self.bearings = np.arctan2(offsets[:, 1], offsets[:, 0]) - self.headings[stances]
        towards = (ray_towards(offsets)[:, None] + _TOWARDS) % RAY_COUNT
        widths = np.array([each.width for each in self.bays.doorways])[exits // 2]
        looks = self._rays[stances[:, None], towards].mean(axis=1), widths * self.is_in_sight
        bearing = np.column_stack([np.cos(self.bearings), np.sin(self.bearings)])
        distance, rise = _size(np.hypot(*offsets[:, :2].T)), offsets[:, 2].clip(-1, 1)
        place = np.column_stack([self._views()[stances], distance, rise])
        return np.column_stack([*map(_size, looks), _PLACE * place, _BEARING * bearing])

    def nearness(self, ways: Tree) -> Array:
        """For each stance, the shortest of the `ways` from any stance of its bay."""
        least = np.full(len(self.bays.all), np.inf)
        np.minimum.at(least, self.bay, ways.walked)
        return least[self.bay]

    def in_sight_of(self, goal: int, ways: Tree) -> Array:
        """Metres to a goal from each stance that sees it and an open way to it, or else inf."""
        near = np.flatnonzero(ways.walked <= _ROUNDABOUT * SIGHT + 1)
        apart = np.linalg.norm(self.points[near] - self.points[goal], axis=1)
        seen = self.bays.sees(self.building, self.nodes[near], self.points[[goal]])[:, 0]
        is_found = self.bay == self.bay[goal]
        is_found[near] |= seen & (ways.walked[near] <= _ROUNDABOUT * apart + 1)
        return np.where(is_found, ways.walked, np.inf)

    def readers_of(self, signs: Array) -> Array:
        """Which stances are in the bay of a sign's node, or in its room, near it and in sight."""
        points, room = self.bays.surface.points[signs], self.bays.rooms.of_node
        is_near = np.linalg.norm(self.points[:, None] - points, axis=2) <= _READING
        is_near &= room[self.nodes, None] == room[signs]
        is_read = is_near & self.bays.sees(self.building, self.nodes, points)
        return is_read.any(axis=1) | np.isin(self.bay, self.bays.of_node[signs])


def _size(metres: Array) -> Array:
    """From -1 at 0.75 m to 1 at 20 m, by ratios as the eye judges them."""
    return 2 * np.log(np.clip(metres, 0.75, SIGHT) / 0.75) / np.log(SIGHT / 0.75) - 1
