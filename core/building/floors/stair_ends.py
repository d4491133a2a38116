"""The heads and feet of stairs that miss their floor. Those that nearly land are joined to it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.standing_places import (
    BODY_RADIUS,
    LAID,
    LEVEL,
    LOW,
    MAX_RISER,
    blocked_at,
)
from sightwalk.core.building.floors.surface import NODE_AREA, STEP, Surface
from sightwalk.core.building.geometry.lattice import lattice_over
from sightwalk.core.building.geometry.triangles import spans

TALLEST_STEP, WIDEST_GAP = 0.5, 0.6
LARGEST_FURNITURE = 8.0
"""In m². A larger platform is a floor, and a smaller one a tread, a landing or a table."""
_LEAST_RISER = 0.09
_FEWEST_TREADS = 3
_STOREY_FLIGHT = 1.0
"""Steps that rise less than this are not reported, since they may be seats or a plinth."""


class _End(NamedTuple):
    nodes: Array
    """Those of a flight's top or bottom tread."""
    lands: bool


def with_stairs_joined(surface: Surface) -> Surface:
    if (surface.traits & LAID).all():
        return surface
    z = surface.nodes.z
    platform = surface.graph.components(heights=z, rise=_LEAST_RISER)
    is_floor = (np.bincount(platform) * NODE_AREA > LARGEST_FURNITURE)[platform]
    flights = [
        ends for ends in _flights(surface, platform, is_floor) if not all(e.lands for e in ends)
    ]
    if not flights:
        return surface
    boxes = np.array([spans(surface.obstacles, axis) for axis in range(3)])
    # A head may meet a floor or the foot of the next flight, and a foot likewise.
    targets = [is_floor & (surface.traits & LOW == 0) for _ in range(2)]
    for foot, head in flights:
        targets[0][head.nodes], targets[1][foot.nodes] = foot.lands, head.lands
    joins, loose = [], []
    for ends in flights:
        steps = [
            np.empty((0, 2), int) if end.lands else _steps(surface, end.nodes, onto, way, boxes)
            for end, onto, way in zip(ends, targets, (-1, 1), strict=True)
        ]
        missing = [
            end for end, each in zip(ends, steps, strict=True) if not (end.lands or len(each))
        ]
        bottom, top = (z[end.nodes[0]] for end in ends)
        runs_into_slab = (surface.traits[ends[1].nodes] & LOW).all() and ends[0].lands
        if not missing:  # steps that lead nowhere may be furniture
            joins += [each for each in steps if len(each)]
        elif len(missing) == 1 and (top - bottom >= _STOREY_FLIGHT or runs_into_slab):
            other = ends[missing[0] is ends[0]]
            loose.append([_middle(surface, end.nodes) for end in (missing[0], other)])
            joins += [each for each in steps if len(each) and missing[0] is ends[0]]
    surface = replace(surface, loose_ends=np.array(loose, int).reshape(-1, 2))
    if not joins:
        return surface
    pairs = np.unique(np.sort(np.concatenate(joins), axis=1), axis=0)
    length = np.linalg.norm(np.subtract(*surface.points[pairs.T]), axis=1)
    # A gap between two flights is joined from both sides, and counts once.
    counted = (each for each in joins if is_floor[each[0, 1]] or np.diff(z[each[0]])[0] > 0)
    joined = np.array([_middle(surface, each[:, 0]) for each in counted], int)
    return replace(
        surface, graph=surface.graph.adding(pairs, length, surface.weight), joined=joined
    )


def joining_notes(surface: Surface) -> tuple[str, ...]:
    if not (count := len(surface.joined)):
        return ()
    x, y, z = surface.points[surface.joined[0]]
    others = f" So do {count - 1} more ends of stairs." if count > 2 else ""
    others = " So does one more." if count == 2 else others
    return (
        f"A stair just misses its floor at ({x:.1f}, {y:.1f}, {z:.1f}), and is joined.{others}",
    )


def _flights(surface: Surface, platform: Array, is_floor: Array) -> Iterator[tuple[_End, _End]]:
    """The foot and head of each run of level treads."""
    z, graph = surface.nodes.z, surface.graph
    nodes = np.flatnonzero(~is_floor)
    run = graph.components(~is_floor)[nodes]
    level = surface.traits[nodes] & LEVEL > 0
    treads = np.bincount(run[level][np.unique(platform[nodes[level]], return_index=True)[1]])
    for each in np.flatnonzero(treads >= _FEWEST_TREADS):
        own = nodes[(run == each) & level]
        heights = z[own]
        if len(own) < 0.5 * (run == each).sum() or np.ptp(heights) < MAX_RISER:
            continue
        beside = graph.beside(nodes[run == each])
        floors = z[beside[is_floor[beside]]]
        low, high = heights.min(), heights.max()
        yield (
            _End(own[heights < low + 0.02], bool((floors < low + _LEAST_RISER).any())),
            _End(own[heights > high - 0.02], bool((floors > high - MAX_RISER).any())),
        )


def _middle(surface: Surface, nodes: Array) -> int:
    points = surface.points[nodes]
    return int(nodes[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()])


def _steps(surface: Surface, tread: Array, targets: Array, way: int, boxes: Array) -> Array:
    """(n, 2) nodes: the shortest steps from a tread to `targets` in which the body meets nothing.

    `way` is 1 at a head and -1 at a foot. `boxes` holds the obstacles' spans on each axis.
    """
    reach, points = WIDEST_GAP + 1.5 * STEP, surface.points
    tread = tread[surface.rim[tread]]
    pairs = surface.pairs_within(tread, reach, TALLEST_STEP + 1e-3)
    onward = way * np.diff(surface.nodes.z[pairs])[:, 0] > -_LEAST_RISER
    pairs = pairs[onward & targets[pairs[:, 1]] & surface.rim[pairs[:, 1]]]
    if not len(pairs):
        return pairs
    a, b = points[pairs.T]
    low, high = np.minimum(a, b).min(axis=0), np.maximum(a, b).max(axis=0)
    margin = np.array([BODY_RADIUS + STEP, BODY_RADIUS + STEP, 2.0])
    near = (high + margin > boxes[:, 0].T) & (low - margin < boxes[:, 1].T)
    obstacles = surface.obstacles[near.all(axis=1)]
    lattice = lattice_over(np.array([low[:2], high[:2]]), STEP)
    lines = (np.linspace(a, b, 12)[..., :2] - (lattice.x, lattice.y)) / STEP
    columns = np.rint(lines).astype(int) @ (1, lattice.columns)
    upper, clear = np.maximum(a[:, 2], b[:, 2]).round(2), np.zeros(len(pairs), bool)
    for feet in np.unique(upper):
        blocked = blocked_at(obstacles, lattice, feet)
        clear |= (upper == feet) & ~blocked[columns].any(axis=0)
    length = np.where(clear, np.linalg.norm(a - b, axis=1), np.inf)
    return pairs[clear & (length < length.min() + STEP / 2)]
