"""The arrival map beside plain NumPy, on the same route trees.

    python benchmarks/maps.py [BUILDING ...]

NumPy works in single precision, with all of a block's units in one scipy.fft call. It is timed on
the first few visitors and scaled to 64 by their share of Sightwalk's time. It is given its trees
and views free, while Sightwalk's time is the whole map's: views, trees, errors and agreement.
One core is timed by CPU, and two against one by the clock, which needs a quiet machine.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sightwalk.core.building import Building
from sightwalk.core.building.cell_map import Draft, receiving
from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import (
    Entrances,
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
)
from sightwalk.core.surprise.arrival import visit
from sightwalk.core.surprise.starts import Starts
from sightwalk.core.surprise.views import views_at
from sightwalk.core.work import set_threads

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import plain_memory as plain

PLAIN_SECONDS = 12  # NumPy takes visitors until it has spent this long
MAP, MEMORY, STRIDE = MapSettings(), MemorySettings(), WalkSettings().stride


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, float, object]:
    """Seconds by the clock, seconds of CPU, and the result."""
    clock, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return time.perf_counter() - clock, time.process_time() - cpu, result


def first_picture(building: Building) -> tuple[float, float]:
    """Seconds to the first draft and to the end, with the grid and the sections still to build."""
    drawn: list[float] = []

    def receive(draft: Draft) -> None:
        if not drawn:
            draft()
            drawn.append(time.perf_counter())

    building.plan(0)  # a building is on show before it is mapped
    start = time.perf_counter()
    with receiving(receive):
        arrival_map(building)
    return drawn[0] - start, time.perf_counter() - start


def beside_numpy(building: Building) -> tuple[float, int, float]:
    """NumPy's seconds for all visitors, how many were timed, and the share of cells that agree."""
    grid = building.grid(MAP.spacing)
    starts, views = Starts(grid, MAP.seed, Entrances()), views_at(building, grid.points)
    outlines = plain.outlines_of(sight_of(building).rays(grid.points))
    spectra = plain.spectra_of(outlines, np.complex64)
    differences, looks = np.zeros((2, len(spectra))), np.zeros(len(spectra))
    ours: list[float] = []
    theirs: list[float] = []
    for visitor in range(MAP.visitors):
        tree = grid.graph.tree(starts.of(visitor))
        _, seconds, (cells, surprise) = timed(visit, tree, views, MEMORY, STRIDE)
        ours.append(seconds)
        if sum(theirs) < PLAIN_SECONDS:
            _, seconds, expected = timed(plain.visit, tree, spectra, views.features, MEMORY, STRIDE)
            theirs.append(seconds)
            differences[:, cells] += surprise - expected[:, cells]
            looks[cells] += 1
    errors = np.abs(differences[:, looks > 0]).max(axis=0) / looks[looks > 0]
    return sum(theirs) * sum(ours) / sum(ours[: len(theirs)]), len(theirs), (errors < 1e-3).mean()


def compare(source: str) -> None:
    arrival_map(open_building(source), MapSettings(visitors=2))  # loads the compiled code
    building = open_building(source)
    set_threads(2)
    first, end = first_picture(building)
    two = min(timed(arrival_map, building)[0] for _ in range(2))
    set_threads(1)
    one, cpu = np.min([timed(arrival_map, building)[:2] for _ in range(2)], axis=0)
    numpy, visitors, agreeing = beside_numpy(building)
    print(
        f"| {building.name} | {len(building.grid(MAP.spacing).points):,} "
        f"| {numpy:.0f} s (from {visitors} visitors) | {cpu:.2f} s ({numpy / cpu:.0f}×) "
        f"| {two:.2f} s ({one / two:.2f}×) | {agreeing:.2%} | {first:.2f} s, {end:.2f} s |"
    )


def main() -> None:
    print("| Building | Cells | NumPy | One core | Two | Within 0.001 | First picture, end |")
    print("|---|---|---|---|---|---|---|")
    for source in sys.argv[1:] or ["sample:savoye"]:
        compare(source)


if __name__ == "__main__":
    main()
