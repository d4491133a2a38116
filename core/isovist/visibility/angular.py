"""Angular depth: how much one must turn, on average, to get from a cell to the others."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import publish
from sightwalk.core.isovist.visibility.at_one_height import triangles_of
from sightwalk.core.isovist.visibility.corners import STAGE, Corners, least_turns
from sightwalk.core.isovist.visibility.measures import error_facts, graph_grid, with_errors
from sightwalk.core.isovist.visibility.runs import RunGraph, parts_of, storey_graph
from sightwalk.core.isovist.visibility.sampling import Strata
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.settings import Settings, setting
from sightwalk.core.work import in_chunks

ANGULAR_DEPTH = with_errors(
    describe(
        angular_depth=Quantity(
            "Angular depth", "°", "How much one must turn, on average, to reach a cell."
        )
    )
)
_EXACT, _SAMPLES = 4096, 1024  # cells of a connected part
_WIDTH = 256  # searches at once
_REACH = 2.0  # m beyond the spacing; a corner farther from every cell is not walked round
_LEEWAY = 1e-5  # rad; a turn of just the radius is within it


@dataclass(frozen=True)
class AngularSettings(Settings):
    angular_radius: float = setting(
        0.0,
        "Angular radius",
        "Angular depth counts the places that take no more turning than this. 0 counts all.",
        unit="°",
        low=0,
        high=3600,
    )


def angular_map(
    building: Building, spacing: float, settings: AngularSettings, seed: int = 0
) -> CellMap:
    """Each storey by itself: the mean, over the other cells within the radius, of the least
    degrees that a route to them turns through. Routes go wherever sight does.
    """
    grid = graph_grid(building, spacing)
    graph, random = storey_graph(building, grid), np.random.default_rng(seed)
    limit = math.radians(settings.angular_radius or math.inf) + _LEEWAY
    found = np.full((2, graph.size), np.nan)

    def so_far() -> CellMap:
        layers = dict(zip(ANGULAR_DEPTH, map(graph.by_point, np.degrees(found)), strict=True))
        return CellMap(grid, layers, error_facts(layers))

    for level in range(len(graph.heights)):
        nodes = np.flatnonzero(graph.level == level)
        for better in _on_level(graph, nodes, _REACH + spacing, limit, random):
            found[:, nodes] = better
            publish(so_far)
    return so_far()


def _on_level(
    graph: RunGraph, nodes: Array, reach: float, limit: float, random: np.random.Generator
) -> Iterator[Array]:
    """(2, nodes) ever better means in radians. The last has their standard errors."""
    section, xy = graph.section(graph.level[nodes[0]]), graph.xy[nodes]
    corners, links = Corners(section, xy, reach), section.mesh.links
    counts, touched = corners.touched_from(xy)
    ends = np.append(0, counts.cumsum())
    sides = np.flatnonzero(links[:, 0] >= 0)
    spaces = parts_of(len(links) // 3, np.column_stack([sides // 3, links[sides, 2]]))
    part = np.unique(spaces[triangles_of(section, xy)[1]], return_inverse=True)[1]
    strata = Strata(xy, part)
    total = _SAMPLES if strata.sizes.max() > _EXACT else _EXACT
    sources, slots = strata.draw(total, random)
    rounds = -(-(slots.max() + 1) // _WIDTH)
    # Sums of turns and of cells, then of the products of their differences within each patch.
    sums = np.zeros((5, len(xy)))

    def add(chosen: Array, slot: Array) -> None:
        starts = np.concatenate([touched[ends[each] : ends[each + 1]] for each in chosen])
        routes = corners.turns_from(starts, np.repeat(slot, counts[chosen]), _WIDTH, limit)
        runs, in_view = graph.runs_of(nodes[chosen]), np.zeros((_WIDTH, len(xy)), bool)
        for each in np.unique(slot):
            in_view[each] = graph.seen_in(runs.ends[slot == each], runs.packed)[nodes]

        def arrive(some: slice) -> None:
            own = touched[ends[some.start] : ends[some.stop]]
            turns = np.where(in_view[:, some].T, 0, least_turns(*routes, counts[some], own))
            within, here = turns <= min(limit, 1e9), (some.start <= chosen) & (chosen < some.stop)
            within[chosen[here] - some.start, slot[here]] = False
            turns, cells = np.where(within, turns, 0), within.astype(np.float32)
            dt, dc = turns[:, ::2] - turns[:, 1::2], cells[:, ::2] - cells[:, 1::2]
            sums[:, some] += [
                each.sum(axis=1) for each in (turns, cells, dt * dt, dt * dc, dc * dc)
            ]

        in_chunks(STAGE, arrive, len(xy), 1024)

    for done in range(rounds):
        now = slots // 2 % rounds == done  # patches from all over, so that drafts are fair
        add(sources[now], slots[now] // 2 // rounds * 2 + slots[now] % 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            mean = sums[0] / sums[1]
            spread = np.maximum(sums[2] - 2 * mean * sums[3] + mean**2 * sums[4], 0)
            # Samples that all agree may have missed a few cells: allow half a sample at the mean.
            error = np.sqrt(spread + (mean / 2) ** 2) / sums[1] * (strata.sizes[part] > total)
        yield np.array([mean, error if done == rounds - 1 else mean * np.nan])
