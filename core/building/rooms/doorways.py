"""The places where one steps from room to room."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.standing_places import BODY_RADIUS
from sightwalk.core.building.floors.surface import STEP, Surface
from sightwalk.core.building.geometry.graph import Graph, graph_from_pairs

DOOR, STAIR, LINK, OUTDOORS = "door", "stair", "link", "outdoors"


@dataclass(frozen=True, eq=False)
class Doorway:
    rooms: tuple[int, int]
    nodes: tuple[int, int]
    """Surface nodes one step apart, on the side of each room."""
    point: Array
    """(3,) where to stand: the first of `nodes`."""
    width: float
    kind: str
    """A door is any opening within a storey, and a stair is any way on foot to another. Outdoors
    is a way over unmapped ground between rooms that nothing else joins."""


def find_doorways(
    surface: Surface, walkable: Array, of_node: Array, storeys: Array
) -> tuple[Doorway, ...]:
    """`of_node` is each node's room or -1, and `storeys` is each room's."""

    def doorway(label: Array, here: int, there: int, width: float, kind: str) -> Doorway:
        rooms = int(label[here]), int(label[there])
        kind = STAIR if kind == DOOR and storeys[rooms[0]] != storeys[rooms[1]] else kind
        return Doorway(rooms, (int(here), int(there)), surface.points[here], width, kind)

    found = [doorway(of_node, *each, DOOR) for each in _openings(surface, of_node)]
    for here, there in surface.links:
        if min(of_node[here], of_node[there]) >= 0 and of_node[here] != of_node[there]:
            found.append(doorway(of_node, here, there, 2 * BODY_RADIUS, LINK))
    pairs = np.array([each.rooms for each in found], int).reshape(-1, 2)
    wing = graph_from_pairs(len(storeys), pairs, np.ones(len(pairs)), np.ones(len(storeys)))
    wing_of = wing.components()
    if wing_of.any() and (walkable & (of_node < 0)).any():
        label = grown(surface.graph, of_node, walkable)
        for here, there, width in _openings(surface, label):
            if wing_of[label[here]] != wing_of[label[there]]:
                found.append(doorway(label, here, there, width, OUTDOORS))
    return tuple(found)


def border_steps(graph: Graph, label: Array) -> tuple[Array, Array]:
    """The two ends of each step from a lower label to a higher. Nodes of -1 take no part."""
    own = np.repeat(label, np.diff(graph.start))
    edges = np.flatnonzero((own >= 0) & (own < label[graph.target]))
    return np.searchsorted(graph.start, edges, side="right") - 1, graph.target[edges]


def grown(graph: Graph, label: Array, within: Array) -> Array:
    """`label`, in which each -1 of the mask `within` takes the label nearest on foot."""
    blank = within & (label < 0)
    shore = np.unique(graph.beside(np.flatnonzero(blank)))
    shore = shore[label[shore] >= 0]
    label = label.copy()
    if len(shore):
        blank[shore] = True
        tree = graph.by_length().tree(shore, blank)
        label[tree.order] = label[shore[tree.source[tree.order]]]
    return label


def groups_of(keys: Array) -> list[Array]:
    """The indices of each distinct key, in rising order of the keys."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []


def _openings(surface: Surface, label: Array) -> list[tuple[int, int, float]]:
    """The middle step and the width of each unbroken border between two labels."""
    here, there = border_steps(surface.graph, label)
    on_border = np.zeros(len(label), bool)
    on_border[here] = on_border[there] = True
    stretch, count = surface.graph.components(on_border)[here].astype(np.int64), label.max() + 1
    found = []
    for steps in groups_of((stretch * count + label[here]) * count + label[there]):
        xy = (surface.points[here[steps], :2] + surface.points[there[steps], :2]) / 2
        clearance = surface.clearance[here[steps]]
        off_middle = np.hypot(*(xy - xy.mean(axis=0)).T)
        step = steps[np.where(clearance >= 0.85 * clearance.max(), off_middle, np.inf).argmin()]
        width = np.hypot(*np.ptp(xy, axis=0)) + 2 * BODY_RADIUS + STEP
        found.append((here[step], there[step], float(width)))
    return found
