"""Visibility graphs: small ones beside SciPy, large ones, and how honest their estimates are.

    python benchmarks/graph.py [MODEL SPACING_OR_POINTS.csv [METRES_PER_UNIT]]
    python benchmarks/graph.py large hall|open|district|MODEL [SPACING [LAYER|all ...]]
    python benchmarks/graph.py errors [MODEL [SPACING [SEEDS]]]

The first form uses one core and CPU time, by default on the sample villa at 0.25 m. SciPy is handed
the finished graph, and searches from a sample of the points; its time is scaled up to all of them.

`large` uses every core, and its first row includes opening the plan. Its default layer is
integration, which it checks against exact searches from 512 cells. At 0.25 m, `hall` has 65,000
cells, `open` 240,000 and `district` a million.

`errors` estimates a graph that is small enough to be exact as well, and compares the two.
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from sightwalk.core.analyses import analysis_for
from sightwalk.core.analyses.graphs import WHOLE_GRAPH, for_figure
from sightwalk.core.building import Building, ImportSettings, scene_from_segments
from sightwalk.core.isovist.visibility import (
    angular,
    graph_measures,
    large,
    through_vision,
    visibility_graph,
)
from sightwalk.core.isovist.visibility.sampled_depths import SLOTS, search_from
from sightwalk.core.isovist.visibility.search import from_depths
from sightwalk.core.sources import open_scene
from sightwalk.core.study.places import viewpoints
from sightwalk.core.study.state import Study
from sightwalk.core.surprise.settings import Seed, Spacing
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


def outline(x: float, y: float, width: float, depth: float, turn: float = 0.0) -> np.ndarray:
    corners = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j]) / 2
    return x + 1j * y + (corners.real * width + 1j * corners.imag * depth) * np.exp(1j * turn)


def hall() -> list[np.ndarray]:
    """78 × 54 m, with a round column every 6 m."""
    column = 0.25 * np.exp(2j * np.pi * np.arange(25) / 24)
    columns = [x + 1j * y + column for x in range(6, 78, 6) for y in range(6, 54, 6)]
    return [outline(39, 27, 78, 54), *columns]


def open_plan() -> list[np.ndarray]:
    """153 × 102 m, with columns, screens, and rooms that have a door each."""
    random, lines = np.random.default_rng(0), [outline(76.5, 51, 153, 102)]
    for x, y in np.mgrid[8.5:150:8.5, 8.5:100:8.5].reshape(2, -1).T:
        lines.append(outline(x, y, 0.5, 0.5))
        kind, turn = random.random(), np.pi / 2 * random.integers(4)
        if kind < 0.15:
            room = outline(x + 4.25, y + 4.25, 5.2, 5.2, turn)
            lines.append(np.append(room[:-1], room[3] + 0.75 * (room[0] - room[3])))
        elif kind < 0.4:
            lines.append(outline(x + 4.25, y + 4.25, 4, 0.2, turn))
    return lines


def district() -> list[np.ndarray]:
    """255 m square, with crooked streets and squares, and buildings that one may enter."""
    random, lines = np.random.default_rng(0), [outline(127.5, 127.5, 255, 255)]
    for x, y in np.mgrid[12.75:255:25.5, 12.75:255:25.5].reshape(2, -1).T:
        if random.random() > 0.1:
            size, shift = random.uniform(14, 19, 2), random.uniform(-1.5, 1.5, 2)
            block = outline(x + shift[0], y + shift[1], *size, random.uniform(-0.15, 0.15))
            lines.append(np.append(block[:-1], block[3] + 0.85 * (block[0] - block[3])))
    return lines


def opened(model: str) -> Building:
    if not (make := {"hall": hall, "open": open_plan, "district": district}.get(model)):
        return Building(open_scene(model), ImportSettings())
    ends = np.concatenate([np.column_stack([line[:-1], line[1:]]) for line in make()])
    segments = np.stack([ends.real, ends.imag], axis=2)
    return Building(scene_from_segments(segments), ImportSettings(scale=1.0))


def mapped(building: Building, layer: str, spacing: float, seed: int = 0) -> dict[str, np.ndarray]:
    analysis = WHOLE_GRAPH if layer == "all" else for_figure(analysis_for(layer), layer)
    return analysis.run(building, Study().having(Spacing(spacing)).having(Seed(seed))).layers


def accuracy(found: np.ndarray, errors: np.ndarray, exact: np.ndarray) -> str:
    known = np.broadcast_to(exact > 0, found.shape)
    misses, errors, exact = (
        np.broadcast_to(each, found.shape)[known] for each in (np.abs(found - exact), errors, exact)
    )
    return (
        f"median error {np.median(misses / exact):.2%}, stated {np.median(errors / exact):.2%}, "
        f"within two standard errors {np.mean(misses <= 2 * errors + 1e-6):.1%}"
    )


def time_large(model: str, spacing: str = "0.25", *layers: str) -> None:
    start, found = (time.perf_counter(), time.process_time()), {}
    building = opened(model)
    points = building.grid(float(spacing)).points
    print(f"{model}, {len(points):,} cells, open in {time.process_time() - start[1]:.1f} s of CPU")
    print("| Layer | Seconds | CPU seconds | Peak GB so far |\n|---|---|---|---|")
    for layer in layers or ["integration"]:
        found |= mapped(building, layer, float(spacing))
        now = time.perf_counter(), time.process_time()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"| {layer} | {now[0] - start[0]:.1f} | {now[1] - start[1]:.1f} | {peak:.1f} |",
            flush=True,
        )
        start = now
    for name in (name[:-3] for name in found if name.endswith("_se")):
        if name in found:
            share = found[name + "_se"][found[name] > 0] / found[name][found[name] > 0]
            print(f"{name}: median standard error {np.median(share):.2%}")
    if "integration_se" in found and (graph := large.large_graph(building, points, float(spacing))):
        nodes, everyone = (
            np.random.default_rng(1).choice(graph.size, SLOTS, False),
            np.arange(graph.size),
        )
        depths, _ = search_from(graph, everyone, nodes, np.arange(SLOTS), 0 * everyone + SLOTS, 0)
        counts = np.array([np.bincount(each, minlength=256)[1:256] for each in depths.T])
        counts[:, 0] -= 1  # the source itself
        cells, exact = graph.order[nodes], from_depths(counts)[2]
        print(f"About {counts[:, 0].mean() * graph.size / 2e9:.1f} billion pairs see each other")
        print(
            "integration:",
            accuracy(found["integration"][cells], found["integration_se"][cells], exact),
        )


def check_errors(model: str = "sample:savoye", spacing: str = "0.25", seeds: str = "8") -> None:
    building, layers = opened(model), ("all", "angular_depth", "through_vision")

    def everything(seed: int) -> dict[str, np.ndarray]:
        return {
            k: v for each in layers for k, v in mapped(building, each, float(spacing), seed).items()
        }

    size = len(building.grid(float(spacing)).points)
    large._SMALL, angular._EXACT, through_vision._EFFORT = size, size + size % 2, np.inf
    exact = everything(0)
    large._SMALL = large._EFFORT = angular._EXACT = through_vision._EFFORT = 0
    maps = [everything(seed) for seed in range(int(seeds))]
    print(f"{building.name}, {size:,} cells")
    for name in (name for name in exact if name + "_se" in maps[0]):
        found, errors = (np.array([each[key] for each in maps]) for key in (name, name + "_se"))
        print(f"{name}: {accuracy(found, errors, exact[name])}")


if __name__ == "__main__":
    if form := {"large": time_large, "errors": check_errors}.get("".join(sys.argv[1:2])):
        form(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
