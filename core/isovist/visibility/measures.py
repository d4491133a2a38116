"""The measures of a visibility graph (Turner et al. 2001; Turner 2001; Hillier and Hanson 1984)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.visibility.graph import (
    MAX_POINTS,
    VisibilityGraph,
    check_size,
    checked_points,
    visibility_graph,
)
from sightwalk.core.isovist.visibility.merges import linked_points, merge
from sightwalk.core.isovist.visibility.neighbourhoods import neighbourhoods
from sightwalk.core.isovist.visibility.search import counts_by_depth
from sightwalk.core.layers import Quantity, describe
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
    """
    for name in sorted(set(names) - set(GRAPH_MEASURES)):
        raise InputError(f"There is no measure {name!r}. Choose from {', '.join(GRAPH_MEASURES)}.")
    points = checked_points(building, points)
    graph = visibility_graph(building, points)
    found = {"connectivity": graph.degree.astype(float)}
    with np.errstate(divide="ignore", invalid="ignore"):
        if set(names) & set(LOCAL_MEASURES):
            found |= _from_neighbours(graph)
        if set(names) - {"connectivity", *LOCAL_MEASURES}:
            head = merge(graph, linked_points(building, points))
            batches = counts_by_depth(graph, (settings or GraphSettings()).radius)
            columns = np.hstack([np.empty((4, 0)), *map(_from_depths, batches)])[:, head]
            found |= zip(("node_count", *GLOBAL_MEASURES[1:]), columns, strict=True)
    return {name: graph.by_point(found[name]) for name in names}


def _from_depths(counts: Array) -> Array:
    k = counts.sum(axis=1) + 1.0
    mean_depth = counts @ np.arange(1, counts.shape[1] + 1) / (k - 1)
    asymmetry = np.where(mean_depth > 1, 2 * (mean_depth - 1) / (k - 2), np.nan)
    diamond = 2 * (k * (np.log2((k + 2) / 3) - 1) + 1) / ((k - 1) * (k - 2))
    shares = counts / (k[:, None] - 1)
    entropy = (shares * np.log2(1 / np.where(counts, shares, 1))).sum(axis=1)
    return np.array([k, mean_depth, diamond / asymmetry, entropy])


def _from_neighbours(graph: VisibilityGraph) -> Table:
    n, (edges, control, onward) = graph.degree, neighbourhoods(graph)
    values = 2 * edges / (n * (n - 1)), control, n / onward
    return dict(zip(LOCAL_MEASURES, values, strict=True))


def graph_grid(building: Building, spacing: float) -> Grid:
    """The cells of a map, unless there are too many for a graph."""
    estimate = sum(building.regions) / spacing**2
    if estimate > 2 * MAX_POINTS:  # refused before the grid is laid
        check_size(estimate, spacing)
    grid = building.grid(spacing)
    check_size(len(grid.points), spacing)
    return grid


def graph_map(
    building: Building,
    spacing: float,
    settings: GraphSettings | None = None,
    names: Sequence[str] = GLOBAL_MEASURES,
) -> CellMap:
    """`graph_measures` of the cells of every storey, as one graph."""
    grid = graph_grid(building, spacing)
    return CellMap(grid, graph_measures(building, grid.points, settings, names))
