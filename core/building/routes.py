"""Routes over the walkable surface, as a person would walk them."""

from itertools import pairwise

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.surface import STEP, Surface
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint

_SMOOTHING_PASSES = 24


def find_route(surface: Surface, stops: Array) -> Array:
    """An (m, 3) polyline, with points about 0.1 m apart, through the nodes `stops`."""
    legs = [surface.points[stops[:1]]]
    for leg, (origin, goal) in enumerate(pairwise(stops)):
        checkpoint("Finding the route", leg / len(stops))
        tree = surface.graph.tree(origin, goal=goal)
        if tree.source[goal] < 0:
            x, y, z = surface.points[goal]
            raise InputError(
                f"Waypoint {leg + 2} at ({x:.2f}, {y:.2f}, {z:.2f}) cannot be reached from "
                f"waypoint {leg + 1}: no doorway, ramp or stair joins them. Move one of the two."
            )
        if origin != goal:
            path = tree.path_to(goal)
            legs.append(_smoothed(surface, _straightened(surface, path, tree.cost[path]))[1:])
    return np.concatenate(legs)


def _straightened(surface: Surface, path: Array, cost: Array) -> Array:
    """Replace the lattice's zigzags by straight lines wherever those cost no more."""
    points = surface.points[path]
    pieces = [points[:1]]
    spans = [(0, len(path) - 1)]
    while spans:
        a, b = spans.pop()
        if b - a < 2 or surface.straight_costs(path[[[a, b]]])[0] <= 1.02 * (cost[b] - cost[a]):
            pieces.append(_line(surface, points[a], points[b], points[a : b + 1, 2]))
            continue
        offsets = points[a + 1 : b] - points[a]
        detour = np.linalg.norm(np.cross(offsets, points[b] - points[a]), axis=1)
        corner = a + 1 + int(detour.argmax())
        spans += [(corner, b), (a, corner)]
    return np.concatenate(pieces)


def _line(surface: Surface, a: Array, b: Array, heights: Array) -> Array:
    """Points after `a` up to `b`, lifted onto the surface that the path's `heights` follow."""
    steps = max(round(np.abs(b - a)[:2].max() / STEP), 1)
    line = np.linspace(a, b, steps + 1)[1:]
    line[:, 2] = np.interp(
        np.arange(1, steps + 1) / steps, np.linspace(0, 1, len(heights)), heights
    )
    under = surface.nearest(line, STEP, rise=0.8)
    line[under >= 0, 2] = surface.nodes.z[under[under >= 0]]
    return line


def _smoothed(surface: Surface, line: Array) -> Array:
    """Round the corners, without leaving the surface."""
    everywhere = np.ones(len(surface.points), bool)
    for _ in range(_SMOOTHING_PASSES):
        moved = line[1:-1].copy()
        moved[:, :2] = (line[:-2, :2] + 2 * moved[:, :2] + line[2:, :2]) / 4
        under = surface.nearest(moved, 0.72 * STEP, among=everywhere)
        moved[:, 2] = surface.nodes.z[under]
        line[1:-1][under >= 0] = moved[under >= 0]
    return line
