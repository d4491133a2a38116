"""Doubts about stairs that do not land and storeys that nothing reaches, each with its link."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.floors.regions import Regions
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.floors.surface import NODE_AREA, Surface
from sightwalk.core.building.settings import ImportSettings, Link

_REACH, _RISE = 3.0, 2.4
"""How far a floor may be from the end of a stair that makes for it. A slab with no stairwell
stops the stair a headroom short."""
SMALLEST_FLOOR = 4.0  # m²; more than the top treads of a stair
_NEARLY = 1.0
"""Steps that end farther from a floor that has another way to it lead to a stage or a dais."""
_WAY_ROUND = 8.0
"""A stair that is no longer a walk from its floor lands after all."""


def link_doubts(surface: Surface, layout: Regions, settings: ImportSettings) -> Iterator[Doubt]:
    if len(layout.elevations) < 2:
        return
    storey = nearest_storey(layout.elevations, surface.nodes.z)
    on_storey = np.abs(surface.nodes.z - layout.elevations[storey]) < MAX_RISER
    count, floor = len(layout.elevations), on_storey & layout.mapped
    key = surface.pieces * count + storey
    is_floor = np.bincount(key, floor) * NODE_AREA > SMALLEST_FLOOR
    floor &= is_floor[key]
    # Storeys that one can get between share a group.
    group = np.arange(count)
    piece, served = np.divmod(np.flatnonzero(is_floor), count)
    for each in np.unique(piece):
        _merge(group, served[piece == each])

    if stairs := list(_short_stairs(surface, layout, floor, storey)):
        links = _links(surface, stairs)
        (x, y, z), (_, _, level) = links[0]
        more = f" So do {len(links) - 1} more." if len(links) > 2 else " So does one more."
        text = (
            f"A stair stops at ({x:.1f}, {y:.1f}, {z:.1f}), short of the floor at {level:.2f} m."
            f"{more * (len(links) > 1)} A step, a landing or the opening for it may be missing, "
            "or something solid is in the way."
        )
        yield _doubt("stair", text, links, "Link the stair to that floor", settings)
        for end, goal in stairs:
            _merge(
                group,
                np.append(storey[floor & (surface.pieces == surface.pieces[end])], storey[goal]),
            )

    lifts, levels = [], []
    ground = int(np.abs(layout.elevations).argmin())
    for upper in sorted(np.unique(served).tolist(), key=lambda each: abs(each - ground)):
        reached = np.intersect1d(np.flatnonzero(group == group[ground]), served)
        if len(reached) and upper not in reached:
            lower = reached[np.abs(reached - upper).argmin()]
            lifts.append(_lift(surface, layout, *(floor & (storey == k) for k in (upper, lower))))
            levels += layout.elevations[group == group[upper]].tolist()
            _merge(group, np.array([upper, lower]))
    if lifts:
        links = _links(surface, lifts)
        heights = ", ".join(f"{level:.2f}" for level in sorted(levels))
        text = (
            f"No stair or ramp reaches the storey{'s' * (len(levels) > 1)} at {heights} m, so "
            "nobody walks there from the others. Add a link where the lift or stair is."
        )
        label = "Link at ({:.1f}, {:.1f})".format(*links[0][0])
        yield _doubt("unreached", text, links, label, settings)


def _merge(group: Array, members: Array) -> None:
    group[np.isin(group, group[members])] = group[members[0]]


def _links(surface: Surface, pairs: list[tuple[int, int]]) -> tuple[Link, ...]:
    ends = surface.points[np.array(pairs)].round(2).tolist()
    return tuple((tuple(a), tuple(b)) for a, b in ends)


def _doubt(
    kind: str, text: str, links: tuple[Link, ...], label: str, settings: ImportSettings
) -> Doubt:
    linked = replace(settings, links=settings.links + links)
    return Doubt(kind, text, links[0][0], (Alternative(label, linked),))


def _short_stairs(
    surface: Surface, layout: Regions, floor: Array, storey: Array
) -> Iterator[tuple[int, int]]:
    """The loose end of each stair, and the nearest place on the floor that it makes for."""
    z, points = surface.nodes.z, surface.points
    for end, start in surface.loose_ends.tolist():
        if not layout.mapped[end]:
            continue
        beyond = (layout.elevations - z[end]) * np.sign(z[end] - z[start])
        onward = np.flatnonzero((beyond > -MAX_RISER) & (beyond < _RISE))
        if not len(onward):
            continue
        here = floor & (storey == onward[beyond[onward].argmin()])
        (goal,) = surface.nearest(points[[end]], _REACH, np.inf, here)
        is_reached = surface.pieces[goal] == surface.pieces[end]
        if goal < 0 or (is_reached and abs(z[goal] - z[end]) > _NEARLY):
            continue
        walked = surface.network.by_length().tree(np.array([end]), limit=_WAY_ROUND).order
        if not here[walked].any():
            yield end, int(goal)


def _lift(surface: Surface, layout: Regions, upper: Array, lower: Array) -> tuple[int, int]:
    """Roomy places in the largest regions of two floors: central, and one above the other."""
    upper, lower = (
        floor & (layout.label == np.bincount(layout.label[floor]).argmax())
        for floor in (upper, lower)
    )
    points, nodes = surface.points, np.flatnonzero(upper)
    under = surface.nearest(points[nodes], 0.05, np.inf, lower)
    if (under < 0).all():  # the floors do not overlap
        below = np.flatnonzero(lower)
        there = below[np.linalg.norm(points[below] - points[nodes].mean(axis=0), axis=1).argmin()]
        return int(nodes[np.linalg.norm(points[nodes] - points[there], axis=1).argmin()]), there
    nodes, under = nodes[under >= 0], under[under >= 0]
    room = np.minimum(surface.clearance[nodes], surface.clearance[under]).clip(max=0.8)
    off_centre = np.linalg.norm(points[nodes] - points[nodes].mean(axis=0), axis=1)
    best = np.lexsort((off_centre, -room))[0]
    return int(nodes[best]), int(under[best])
