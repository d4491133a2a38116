"""Visibility graphs on one core and by CPU time, with SciPy's breadth-first search beside them.

    python benchmarks/graph.py [MODEL SPACING_OR_POINTS.csv [METRES_PER_UNIT]]

With no arguments, the sample villa is mapped at 0.25 m. SciPy is handed the finished graph, and
searches from a sample of the points; its time is scaled up to all of them.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.isovist.visibility import graph_measures, visibility_graph
from sightwalk.core.sources import open_scene
from sightwalk.core.study.places import viewpoints
from sightwalk.core.work import set_threads

SCIPY_SOURCES = 100
SCIPY_POINTS = 20_000  # its copy of a larger graph takes too much memory
JOBS = {
    "Graph": ("connectivity",),
    "Graph, mean depth and integration": ("mean_depth", "integration"),
    "Graph and clustering": ("clustering",),
}


def seconds(work: Callable[[], object]) -> float:
    """The least of three runs, or of one that is long."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 20:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main(model: str = "sample:savoye", where: str = "0.25", scale: str | None = None) -> None:
    set_threads(1)
    building = Building(open_scene(model), ImportSettings(scale=float(scale) if scale else None))
    if where.lower().endswith(".csv"):
        points = viewpoints(Path(where), building)
    else:
        points = building.grid(float(where)).points
    graph_measures(building, points[:: len(points) // 500 + 1])  # loads the kernels
    print(f"| {building.name}, {len(points):,} points | Seconds |\n|---|---|")
    for label, names in JOBS.items():
        print(
            f"| {label} | {seconds(partial(graph_measures, building, points, None, names)):.3f} |"
        )
    if len(points) <= SCIPY_POINTS:
        matrix = csr_array(visibility_graph(building, points).matrix(), dtype=float)
        sources = np.linspace(0, len(points) - 1, SCIPY_SOURCES).astype(int)
        sample = seconds(lambda: [breadth_first_order(matrix, each) for each in sources])
        print(f"| SciPy's searches alone | {sample * len(points) / SCIPY_SOURCES:.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
