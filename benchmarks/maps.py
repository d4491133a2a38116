"""The arrival map beside plain NumPy, on the same route trees.

    python benchmarks/maps.py [--view around|volume] [BUILDING ...]

NumPy works in single precision, with all of a block's units in one scipy.fft call. It is timed on
the first few visitors and scaled to 64 by their share of Sightwalk's time. It is given its trees
and views free, while Sightwalk's time is the whole map's: views, trees, errors and agreement.
With height, NumPy also casts its rays, with embreex. Like Sightwalk, it keeps one number a ray.
One core is timed by CPU, and two against one by the clock, which needs a quiet machine.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import fft

from sightwalk.core.arrays import Array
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
from sightwalk.core.surprise.height import centred
from sightwalk.core.surprise.starts import Starts
from sightwalk.core.surprise.views import views_at
from sightwalk.core.work import set_threads

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import plain_height
import plain_memory as plain

PLAIN_SECONDS = 12  # NumPy takes visitors until it has spent this long
MAP, STRIDE = MapSettings(), WalkSettings().stride


class RingSpectra:
    """The distance with height, on the flattened spectra of 7 real rings."""

    @staticmethod
    def overlaps(x: Array, centres: Array) -> Array:
        products = np.array([x, x.conj()]) * centres[:, None].conj()
        return fft.irfft(products.reshape(-1, 2, 7, 61).sum(axis=2), norm="forward")

    def distances(self, x: Array, centres: Array) -> Array:
        return 1 - self.overlaps(x, centres).max(axis=(1, 2)).astype(float) ** 2

    def merge(self, x: Array, centre: Array) -> Array:
        overlaps = self.overlaps(x, centre[None])[0]
        mirrored, shift = divmod(overlaps.argmax(), 120)
        turn = np.tile(np.exp(1j * np.radians(3 * shift) * np.arange(61)), 7)
        mean = centre + (x.conj() if mirrored else x) * turn
        return (mean / np.sqrt(2 + 2 * overlaps.max())).astype(x.dtype)


def views_with_height(building: Building, points: Array) -> tuple[Array, Array]:
    lengths, sky = plain_height.cast(building, points)
    stacks = centred(plain_height.evened(lengths))
    stacks /= np.linalg.norm(stacks, axis=(1, 2), keepdims=True)
    spectra = fft.rfft(stacks, norm="ortho").astype(np.complex64).reshape(len(points), -1)
    return spectra, plain_height.features_of(lengths, sky, building.settings.eye_height)


def peak_memory() -> str:
    if sys.platform != "linux":
        return "?"
    import resource

    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, float, object]:
    """Seconds by the clock, seconds of CPU, and the result."""
    clock, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return time.perf_counter() - clock, time.process_time() - cpu, result


def first_picture(building: Building, memory: MemorySettings) -> tuple[float, float]:
    """Seconds to the first draft and to the end, with the grid and the sections still to build."""
    drawn: list[float] = []

    def receive(draft: Draft) -> None:
        if not drawn:
            draft()
            drawn.append(time.perf_counter())

    building.plan(0)  # a building is on show before it is mapped
    start = time.perf_counter()
    with receiving(receive):
        arrival_map(building, MAP, memory)
    return drawn[0] - start, time.perf_counter() - start


def beside_numpy(building: Building, memory: MemorySettings) -> tuple[float, int, float]:
    """NumPy's seconds for all visitors, how many were timed, and the share of cells that agree."""
    grid = building.grid(MAP.spacing)
    starts, views = Starts(grid, MAP.seed, Entrances()), views_at(building, grid.points, memory)
    if memory.view == "volume":
        _, casting, (spectra, features) = timed(views_with_height, building, grid.points)
        metric = RingSpectra()
    else:
        outlines = plain.outlines_of(sight_of(building).rays(grid.points))
        spectra, features = plain.spectra_of(outlines, np.complex64), views.features
        casting, metric = 0.0, plain.Procrustes()
    differences, looks = np.zeros((2, len(spectra))), np.zeros(len(spectra))
    ours: list[float] = []
    theirs: list[float] = []
    for visitor in range(MAP.visitors):
        tree = grid.graph.tree(starts.of(visitor))
        _, seconds, (cells, surprise) = timed(visit, tree, views, memory, STRIDE)
        ours.append(seconds)
        if sum(theirs) < PLAIN_SECONDS:
            _, seconds, expected = timed(
                plain.visit, tree, spectra, features, memory, STRIDE, metric
            )
            theirs.append(seconds)
            differences[:, cells] += surprise - expected[:, cells]
            looks[cells] += 1
    errors = np.abs(differences[:, looks > 0]).max(axis=0) / looks[looks > 0]
    walking = sum(theirs) * sum(ours) / sum(ours[: len(theirs)])
    return casting + walking, len(theirs), (errors < 1e-3).mean()


def compare(source: str, memory: MemorySettings) -> None:
    arrival_map(open_building(source), MapSettings(visitors=2), memory)  # loads the compiled code
    building = open_building(source)
    set_threads(2)
    first, end = first_picture(building, memory)
    peak = peak_memory()
    two = min(timed(arrival_map, building, MAP, memory)[0] for _ in range(2))
    set_threads(1)
    one, cpu = np.min([timed(arrival_map, building, MAP, memory)[:2] for _ in range(2)], axis=0)
    numpy, visitors, agreeing = beside_numpy(building, memory)
    print(
        f"| {building.name} | {len(building.grid(MAP.spacing).points):,} "
        f"| {numpy:.0f} s (from {visitors} visitors) | {cpu:.2f} s ({numpy / cpu:.0f}×) "
        f"| {two:.2f} s ({one / two:.2f}×) | {agreeing:.2%} | {first:.2f} s, {end:.2f} s "
        f"| {peak} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--view", choices=("around", "volume"), default="around")
    parser.add_argument("buildings", nargs="*", default=["sample:savoye"])
    asked = parser.parse_args()
    print(
        "| Building | Cells | NumPy | One core | Two | Within 0.001 | First picture, end | Peak |"
    )
    print("|---" * 8 + "|")
    for source in asked.buildings:
        compare(source, MemorySettings(view=asked.view))


if __name__ == "__main__":
    main()
