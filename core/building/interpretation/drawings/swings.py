"""Doors, known by the arc that a leaf sweeps."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import (
    cross,
    directions_of,
    lengths_of,
    near_pairs,
    seen_from,
)

_SWEEP = np.radians([25, 190])
_QUARTER = np.radians([75, 105])
_WALL = 0.5
"""The thickest wall round a door, in widths of that door."""


class Swing(NamedTuple):
    hinge: Array
    shut: Array
    """From the hinge to the other jamb."""
    lines: Array
    """The indices of the arc and the leaf."""
    has_leaf: bool

    @property
    def width(self) -> float:
        return float(np.hypot(*self.shut))

    def scaled(self, ratio: float) -> "Swing":
        return self._replace(hinge=self.hinge * ratio, shut=self.shut * ratio)


def find_swings(lines: Array, part: Array) -> list[Swing]:
    """Whatever is shaped like a door's swing, at any size. `part` numbers each line's part."""
    if not (arcs := _arcs(lines)):
        return []
    hinges, radii = np.array([arc[1] for arc in arcs]), np.array([arc[2] for arc in arcs])
    which, near = near_pairs(hinges, lines, 1.3 * radii)
    nearby = np.split(near, np.searchsorted(which, np.arange(1, len(arcs))))
    swings = (
        _swing(lines, part, run, hinge, sweep, np.setdiff1d(others, run))
        for (run, hinge, _, sweep), others in zip(arcs, nearby, strict=True)
    )
    return [swing for swing in swings if swing]


def _arcs(lines: Array) -> list[tuple[Array, Array, float, float]]:
    """The indices, centre, radius and sweep of each run of lines that follows a circle."""
    length, heading = lengths_of(lines), directions_of(lines)
    turn = np.arctan2(cross(heading[:-1], heading[1:]), (heading[:-1] * heading[1:]).sum(axis=1))
    shorter, longer = np.sort([length[:-1], length[1:]], axis=0)
    bends = np.linalg.norm(lines[1:, 0] - lines[:-1, 1], axis=1) < 0.02 * shorter
    bends &= (np.abs(turn) > 1e-3) & (np.abs(turn) < 0.56) & (longer < 4 * shorter)
    edges = np.flatnonzero(np.diff(bends, prepend=False, append=False)).reshape(-1, 2)
    arcs = []
    for first, last in edges[edges[:, 1] - edges[:, 0] >= 2]:
        sweep = abs(turn[first:last].sum()) * (1 + 1 / (last - first))
        if not _SWEEP[0] < sweep < _SWEEP[1]:
            continue
        points = np.vstack([lines[first : last + 1, 0], lines[last, 1]]) - lines[first, 0]
        terms = np.column_stack([2 * points, np.ones(len(points))])
        centre = np.linalg.lstsq(terms, (points**2).sum(axis=1))[0][:2]
        radii = np.linalg.norm(points - centre, axis=1)
        if np.ptp(radii) < 0.06 * radii.mean():
            arcs.append((np.arange(first, last + 1), centre + lines[first, 0], radii.mean(), sweep))
    return arcs


def _swing(
    lines: Array, part: Array, arc: Array, hinge: Array, sweep: float, others: Array
) -> Swing | None:
    rays = np.array([lines[arc[0], 0], lines[arc[-1], 1]]) - hinge
    radius, ends = np.hypot(*rays[0]), lines[others]
    reach = np.linalg.norm(ends - hinge, axis=2) / radius
    # A second curve beside the arc makes it one face of a curved wall.
    middle = lines[arc[len(arc) // 2], 0]
    beside = np.linalg.norm(ends.mean(axis=1) - middle, axis=1) < 0.35 * radius
    beside &= (np.ptp(reach, axis=1) < 0.01) & (np.abs(reach[:, 0] - 1) > 0.03)
    if beside.sum() >= 2:
        return None
    leaves, crowds, joined, walled = [], [], [], []
    for ray in rays:
        along, aside = seen_from(ends, hinge, ray)
        within = (np.abs(aside) < 0.13).all(axis=1) & (np.abs(along - 0.5) < 0.63).all(axis=1)
        spans = within & (np.ptp(along, axis=1) > 0.8)
        if (spans & (part[others] == part[arc[0]])).any():
            within &= part[others] == part[arc[0]]
            spans &= within
        at_tip = (np.hypot(along - 1, aside) < 0.15).any(axis=1)
        leaves.append(within & spans.any() & (spans | (np.ptp(along, axis=1) < 0.02)))
        crowds.append(int((at_tip & ~within).sum()))
        past = (along.min(axis=1) < 0.2) & (along.max(axis=1) > 1.2)
        walled.append((past & (np.abs(aside) < _WALL).all(axis=1)).any())
        onward = (np.hypot(along - 1, aside) < 0.01).any(axis=1) & (np.ptp(along, axis=1) < 0.02)
        joined.append((onward & (np.ptp(aside, axis=1) > 0.5)).any())
    # A rounded corner runs on into straight walls.
    if all(joined):
        return None
    # Of a leaf and a threshold, the leaf is the one along an unbroken wall, or with a free tip.
    both = all(leaf.any() for leaf in leaves)
    side = min(
        (0, 1), key=lambda end: (not leaves[end].any(), both and not walled[end], crowds[end])
    )
    has_leaf = bool(leaves[side].any())
    hung = (reach < 0.15).any(axis=1) & ~leaves[side]
    if not has_leaf and not (_QUARTER[0] < sweep < _QUARTER[1] and hung.any() and not crowds[side]):
        return None
    # A room or a pillar in the shape of a slice stands free of jambs.
    if both and (leaves[0] | leaves[1]).all():
        return None
    return Swing(hinge, rays[1 - side], np.concatenate([arc, others[leaves[side]]]), has_leaf)


def find_leaves(doors: Array, walls: Array, swings: list[Swing]) -> list[Swing]:
    """Doorways where a line of `doors` with no swing lies in, or hangs on, an unbroken wall.
    These lines are in metres."""
    length = lengths_of(doors)
    leaves = doors[(length > 0.55) & (length < 2.5)]
    if swings:
        hinges, widths = np.array([s.hinge for s in swings]), np.array([s.width for s in swings])
        leaves = np.delete(leaves, near_pairs(hinges, leaves, 1.05 * widths)[1], axis=0)
    leaf, wall = near_pairs(leaves, walls, 0.3)
    if not len(leaf):
        return []
    hull, found = shapely.linestrings(walls.reshape(-1, 2)).convex_hull, []
    for index in np.unique(leaf):
        ends, near = leaves[index], walls[wall[leaf == index]]
        width = float(lengths_of(ends[None])[0])
        along, aside = seen_from(near, ends[0], ends[1] - ends[0])
        spans = (along.min(axis=1) < 0.05) & (along.max(axis=1) > 0.95)
        faces = aside[spans & (np.ptp(aside, axis=1) < 0.05 * np.ptp(along, axis=1)), 0] * width
        if len(faces) and faces.min() < 0.03 and faces.max() > -0.03:
            found.append(Swing(ends[0], ends[1] - ends[0], np.empty(0, int), False))
            continue
        end, met = near_pairs(ends, near, 0.03)
        if len(end) == 1 and len(near_pairs(ends[1 - end], near, 0.2)[0]) == 0:
            hinge, tip, heading = ends[end[0]], ends[1 - end[0]], directions_of(near[met])[0]
            behind, ahead = (near[met[0]] - hinge) @ heading
            # A leaf at right angles does not tell its side, so the longer side has the doorway.
            lean = (tip - hinge) @ heading
            side = np.sign(lean if abs(lean) > 0.1 * width else behind + ahead) or 1
            fits = min(-behind, ahead) > 0.1 and (ahead if side > 0 else -behind) > width
            # So slight a sign opens no outer wall.
            if fits and hull.contains(shapely.Point(2 * hinge - tip)):
                found.append(Swing(hinge, side * width * heading, np.empty(0, int), True))
    return found


def across_doorways(lines: Array, swings: list[Swing]) -> tuple[Array, Array, Array]:
    """`lines` cut at the jambs: the pieces, the line of each, and which of them cross a doorway."""
    source, crossing = np.arange(len(lines)), np.zeros(len(lines), bool)
    if not swings:
        return lines, source, crossing
    hinges, shut = np.array([s.hinge for s in swings]), np.array([s.shut for s in swings])
    door, line = near_pairs(hinges + shut / 2, lines, _WALL * np.hypot(*shut.T))
    along, aside = seen_from(lines[line], hinges[door], shut[door])
    spans = (along.min(axis=1) < 0.2) & (along.max(axis=1) > 0.8)
    spans &= np.ptp(aside, axis=1) < 0.05 * np.ptp(along, axis=1)
    door, line, along = door[spans], line[spans], along[spans]
    jambs = np.sort((np.array([0, 1]) - along[:, :1]) / np.diff(along), axis=1).clip(0, 1)
    pieces, sources, crossings = [lines], [source], [crossing]
    for index in np.unique(line):
        own, (start, end) = jambs[line == index], lines[index]
        stops = np.unique([0, *own.ravel(), 1])
        middles = (stops[:-1, None] + stops[1:, None]) / 2
        points = start + stops[:, None] * (end - start)
        pieces.append(np.stack([points[:-1], points[1:]], axis=1))
        sources.append(np.full(len(middles), index))
        crossings.append(((own[:, 0] < middles) & (middles < own[:, 1])).any(axis=1))
    kept = np.ones(sum(map(len, pieces)), bool)
    kept[line] = False
    return (
        np.concatenate(pieces)[kept],
        np.concatenate(sources)[kept],
        np.concatenate(crossings)[kept],
    )
