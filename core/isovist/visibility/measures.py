"""The measures of a visibility graph (Turner et al. 2001; Turner 2001; Hillier and Hanson 1984)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.building.cell_map import publish
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility.graph import (
    MAX_POINTS,
    VisibilityGraph,
    check_size,
    checked_points,
    visibility_graph,
)
from sightwalk.core.isovist.visibility.large import large_graph
from sightwalk.core.isovist.visibility.merges import heads_of, linked_points, merge
from sightwalk.core.isovist.visibility.neighbourhoods import STAGE as COMPARING
from sightwalk.core.isovist.visibility.neighbourhoods import neighbourhoods
from sightwalk.core.isovist.visibility.runs import RunGraph
from sightwalk.core.isovist.visibility.sampled_clustering import sampled_clustering
from sightwalk.core.isovist.visibility.sampled_depths import sampled_depths
from sightwalk.core.isovist.visibility.search import counts_by_depth, from_depths
from sightwalk.core.layers import ERROR, LAYERS, Quantity, describe
from sightwalk.core.settings import Settings, setting

GLOBAL_MEASURES = describe(
    connectivity=Quantity("Connectivity", "cells", "How many other cells are in view."),
    mean_depth=Quantity(
        "Mean depth", "steps", "How many lines of sight it takes, on average, to reach a cell."
    ),
    integration=Quantity(
        "Integration", "", "Hillier and Hanson's: high where all else is few lines of sight away."
    ),
    entropy=Quantity("Entropy", "bits", "How evenly the other cells spread over the depths."),
)
LOCAL_MEASURES = describe(
    clustering=Quantity(
        "Clustering", "", "The share of the pairs of cells in view that see each other."
    ),
    control=Quantity("Control", "", "High where the cells in view see little themselves."),
    controllability=Quantity(
        "Controllability", "", "The cells in view, as a share of those within two lines of sight."
    ),
)
GRAPH_MEASURES = (*GLOBAL_MEASURES[:3], "clustering", "entropy", *LOCAL_MEASURES[1:], "node_count")
_BY_DEPTH = ("node_count", *GLOBAL_MEASURES[1:])


def with_errors(layers: Sequence[str]) -> tuple[str, ...]:
    """The layers, and then the standard errors of those that may be estimates."""
    meaning = "How far an estimate would stray with other samples. 0 where the map is exact."
    errors = {
        name + ERROR: Quantity(f"{LAYERS[name].label} standard error", LAYERS[name].unit, meaning)
        for name in layers
        if name not in ("connectivity", "control")
    }
    return *layers, *describe(**errors)


GRAPH_ERRORS = (*with_errors(GRAPH_MEASURES[:-1])[len(GRAPH_MEASURES) - 1 :], "node_count" + ERROR)


@dataclass(frozen=True)
class GraphSettings(Settings):
    radius: int = setting(
        0,
        "Radius",
        "Mean depth, integration and entropy count the places within this many visual steps. "
        "0 counts all.",
        unit="steps",
        low=0,
        high=1000,
    )


def graph_measures(
    building: Building,
    points: ArrayLike,
    settings: GraphSettings | None = None,
    names: Sequence[str] = GRAPH_MEASURES,
    seed: int = 0,
) -> Table:
    """The measures `names` of the visibility graph of (n, 3) points underfoot. None has a unit.

    A visual step goes from a point to one that it sees, its neighbour. For each point, n is the
    number of its neighbours, and k the number of points that can be reached from it (within the
    radius, if there is one), itself included. depthmapX's names are in brackets.

    - connectivity [Connectivity]: n.
    - node_count [Visual Node Count]: k.
    - mean_depth [Visual Mean Depth]: MD = the total of steps to those points / (k - 1).
    - integration [Visual Integration [HH]]: D / RA, with RA = 2(MD - 1)/(k - 2) and
      D = 2(k(log2((k + 2)/3) - 1) + 1)/((k - 1)(k - 2)).
    - entropy [Visual Entropy]: -Σ p log2 p in bits, where p is the share of the k - 1 other
      points that lie at each depth.
    - clustering [Visual Clustering Coefficient]: directed edges among the neighbours / n(n - 1).
    - control [Visual Control]: the sum of 1/connectivity over the neighbours.
    - controllability [Visual Controllability]: n / the number of points that at least one
      neighbour sees, the point itself included.

    The points nearest the two ends of a link count as one in node_count, mean_depth, integration
    and entropy, as with depthmapX's merge links. The other measures go by sight alone.

    Parts that do not see each other are measured apart. What is undefined is NaN (-1 in
    depthmapX): mean depth, entropy and controllability where n = 0; clustering where n < 2; and
    integration where n = k - 1, as a point that sees all that it can reach has RA = 0.

    Of a large graph on a grid, all but connectivity and control are estimated from samples, which
    `seed` picks. Each then has its standard error, under its name with _se added.
    """
    *_, table = _drafts(building, checked_points(building, points), None, settings, names, seed)
    return table


def _drafts(
    building: Building,
    points: Array,
    spacing: float | None,
    settings: GraphSettings | None,
    names: Sequence[str],
    seed: int,
) -> Iterator[Table]:
    """Ever better tables of `names`, with the standard errors of any that are estimates."""
    for name in sorted(set(names) - {*GRAPH_MEASURES, *GRAPH_ERRORS}):
        raise InputError(f"There is no measure {name!r}. Choose from {', '.join(GRAPH_MEASURES)}.")
    asked, radius = (
        {name.removesuffix(ERROR) for name in names},
        (settings or GraphSettings()).radius,
    )
    links = linked_points(building, points) if asked & set(_BY_DEPTH) else np.empty((0, 2), int)
    if not (large := large_graph(building, points, spacing)):
        graph = visibility_graph(building, points)
        found = _exact(graph, asked, links, radius) | dict.fromkeys(GRAPH_ERRORS, 0.0 * graph.order)
        yield {name: graph.by_point(found[name]) for name in names}
        return
    errors = [name + ERROR for name in names if name + ERROR in GRAPH_ERRORS]
    found = dict.fromkeys([*names, *errors], np.full(large.size, np.nan))
    for better in _estimates(large, asked, links, radius, seed):
        found |= {name: large.by_point(each) for name, each in better.items() if name in found}
        yield dict(found)


def _exact(graph: VisibilityGraph, asked: set[str], links: Array, radius: int) -> Table:
    found = {"connectivity": graph.degree.astype(float)}
    with np.errstate(divide="ignore", invalid="ignore"):
        if asked & set(LOCAL_MEASURES):
            found |= _from_neighbours(graph)
        if asked & set(_BY_DEPTH):
            head, batches = merge(graph, links), counts_by_depth(graph, radius)
            columns = np.hstack([np.empty((4, 0)), *map(from_depths, batches)])[:, head]
            found |= zip(_BY_DEPTH, columns, strict=True)
    return found


def _estimates(
    graph: RunGraph, asked: set[str], links: Array, radius: int, seed: int
) -> Iterator[Table]:
    """No estimate depends on which others are asked for."""
    degree = graph.census.degree
    yield {"connectivity": degree}
    if asked & set(_BY_DEPTH):
        head, watched = heads_of(graph.order, links), _BY_DEPTH.index("integration")
        for values, errors in sampled_depths(graph, head, radius, seed, watched):
            names = *_BY_DEPTH, *(name + ERROR for name in _BY_DEPTH)
            yield dict(zip(names, [*values, *errors], strict=True))
    if "control" in asked:
        yield {"control": graph.sums(COMPARING, 1 / np.maximum(degree, 1)) * (degree > 0)}
    if "clustering" in asked:
        values, errors = sampled_clustering(graph, seed)
        yield {"clustering": values, "clustering" + ERROR: errors}
    if "controllability" in asked:
        for (k, *_), (error, *_) in sampled_depths(graph, np.arange(graph.size), 2, seed, 0):
            share = np.where(degree > 0, degree / np.where(k > 2, k, 1), np.nan)
            yield {"controllability": share, "controllability" + ERROR: share * error / k}


def _from_neighbours(graph: VisibilityGraph) -> Table:
    n, (edges, control, onward) = graph.degree, neighbourhoods(graph)
    values = 2 * edges / (n * (n - 1)), control, n / onward
    return dict(zip(LOCAL_MEASURES, values, strict=True))


def error_facts(layers: Table) -> dict[str, float]:
    """For each layer that is an estimate, its median standard error as a share of its value."""
    facts = {}
    for name, values in layers.items():
        if (errors := layers.get(name + ERROR)) is not None and (errors > 0).any():
            facts[name + ERROR] = float(np.median(errors[values > 0] / values[values > 0]))
    return facts


def graph_grid(building: Building, spacing: float) -> Grid:
    """The cells of a map, unless there are too many for a graph."""
    estimate = sum(building.regions) / spacing**2
    if estimate > 1.2 * MAX_POINTS:  # refused before the grid is laid
        check_size(estimate, spacing=spacing)
    grid = building.grid(spacing)
    check_size(len(grid.points), spacing=spacing)
    return grid


def graph_map(
    building: Building,
    spacing: float,
    settings: GraphSettings | None = None,
    names: Sequence[str] = GLOBAL_MEASURES,
    seed: int = 0,
) -> CellMap:
    """`graph_measures` of the cells of every storey, as one graph."""
    grid = graph_grid(building, spacing)
    for layers in _drafts(
        building, checked_points(building, grid.points), spacing, settings, names, seed
    ):
        cells = CellMap(grid, layers, error_facts(layers))
        publish(partial(replace, cells))
    return cells
