"""A short walk that visits every room."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building, Graph
from sightwalk.core.building.geometry.graph import graph_from_pairs
from sightwalk.core.building.rooms import room_centres
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint

MAX_ROOMS = 5000
_STAGE = "Planning the tour"


class Tour(NamedTuple):
    waypoints: tuple[tuple[float, float, float], ...]
    """The middle of each room, in the order of the visit."""
    unreached: int
    """How many rooms no doorway, ramp or stair leads to."""

    @property
    def summary(self) -> str:
        count, left = len(self.waypoints), self.unreached
        text = f"The tour visits {count:,} room{'s' * (count != 1)}."
        return f"{text} {left:,} more cannot be reached from these." if left else text


def room_tour(building: Building) -> Tour:
    """Start in the largest room of the lowest storey, and visit every room that is joined to it.

    Where the floor is in separate pieces, the tour keeps to the one with the most rooms.
    """
    surface, rooms = building.surface, room_centres(building)
    if not len(rooms):
        raise InputError("No room was found for a tour. Check the model's scale.")
    piece = surface.pieces[rooms]
    stops = rooms[piece == piece[np.bincount(piece)[piece].argmax()]]
    if len(stops) > MAX_ROOMS:
        raise InputError(
            f"The building has {len(stops):,} rooms, and a tour visits at most {MAX_ROOMS:,}. "
            "Crop the model."
        )
    distances = _distances(surface.network, stops)
    order = _nearest_first(distances, int(building.storey_of(surface.nodes.z[stops]).argmin()))
    while _untangle(distances, order):
        checkpoint(_STAGE, 0.9)
    places = surface.points[stops[order]].tolist()
    return Tour(tuple(map(tuple, places)), len(rooms) - len(stops))


def _distances(floor: Graph, stops: Array) -> Array:
    """(n, n) metres between stops, by way of neighbouring stops: one search of the floor in all."""
    count = len(stops)
    if count == 1:
        return np.zeros((1, 1), np.float32)
    checkpoint(_STAGE)
    areas = floor.by_length().tree(stops)
    direct = _borders(floor.start, floor.target, floor.length, areas.source, areas.walked, count)
    pairs = np.argwhere(np.isfinite(direct))
    graph = graph_from_pairs(count, pairs, direct[tuple(pairs.T)], np.ones(count))
    for stop in range(count):
        checkpoint(_STAGE, 0.5 + 0.4 * stop / count)
        direct[stop] = graph.tree(np.array([stop])).walked
    return direct


@kernel
def _borders(
    start: Array, target: Array, length: Array, source: Array, walked: Array, count: int
) -> Array:
    """The shortest way over the border of each two stops' areas, above the diagonal."""
    direct = np.full((count, count), np.inf, np.float32)
    for node in range(len(source)):
        for edge in range(start[node], start[node + 1]):
            a, b = source[node], source[target[edge]]
            if a < b:
                direct[a, b] = min(direct[a, b], walked[node] + length[edge] + walked[target[edge]])
    return direct


def _nearest_first(distances: Array, first: int) -> Array:
    order, barred = [first], np.zeros(len(distances))
    for _ in range(len(distances) - 1):
        barred[order[-1]] = np.inf
        order.append(int((distances[order[-1]] + barred).argmin()))
    return np.array(order)


@kernel
def _untangle(distances: Array, order: Array) -> bool:
    """Reverse each stretch whose reversal shortens the tour (2-opt). Says whether any did."""
    last, improved = len(order) - 1, False
    for i in range(1, last):
        for j in range(i + 1, last + 1):
            gain = distances[order[i - 1], order[i]] - distances[order[i - 1], order[j]]
            if j < last:
                gain += distances[order[j], order[j + 1]] - distances[order[i], order[j + 1]]
            if gain > 0.01:
                for k in range((j - i + 1) // 2):
                    order[i + k], order[j - k] = order[j - k], order[i + k]
                improved = True
    return improved
