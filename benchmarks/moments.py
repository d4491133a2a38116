"""Do moments hold when the stride changes? python benchmarks/moments.py [MODEL...]

Each model's promenade, or else its tour of every room, is walked with strides of 0.5 and 0.6 m.
"""

import sys
import time
from pathlib import Path

import numpy as np

import sightwalk as sw
from sightwalk.core.formats import sample_walk
from sightwalk.core.surprise.moments import REPEATS
from sightwalk.core.surprise.tours import room_tour

STRIDES, TOP, NEAR, APART = (0.5, 0.6), 5, 1.5, 3.0
VIEWS = "around", "ahead", "volume"


def single_peaks(walk: dict, stride: float) -> np.ndarray:
    """(n, 2) metres and nats, from the greatest down, as far apart as moments are."""
    left, metres, peaks = walk["surprise"].copy(), walk["step"] * stride, []
    while left.max() > 0:
        peaks.append((metres[step := left.argmax()], left[step]))
        left[np.abs(metres - metres[step]) < APART] = 0
    return np.reshape(peaks, (-1, 2))


def outcomes(a: np.ndarray, b: np.ndarray) -> list[tuple[bool, float]]:
    """For each top peak of either: whether it is in the other's top, and how much it changes."""
    found = []
    for own, other in ((a, b), (b, a)):
        for metres, nats in own[:TOP]:
            near = np.abs(other[:, 0] - metres) <= NEAR
            twin = other[near, 1].max(initial=0)
            found.append((near[:TOP].any(), abs(nats - twin) / max(nats, twin)))
    return found


def row(name: str, *kinds: list[tuple[bool, float]]) -> str:
    cells = []
    for kept, change in (np.reshape(kind, (-1, 2)).T for kind in kinds):
        cells += [
            f"{each.mean():.0%}" if len(each) else "none" for each in (kept, change, change > 0.5)
        ]
    return f"| {name} | {' | '.join(cells)} |"


def main(*models: str) -> None:
    totals: dict[str, tuple[list, list]] = {view: ([], []) for view in VIEWS}
    print("| | Single: kept | Change | Halved | Moments: kept | Change | Halved | CPU |")
    for model in models or ["sample:savoye"]:
        building, waypoints = sw.open_building(model), sample_walk(model)
        line = building.route(room_tour(building).waypoints if waypoints is None else waypoints)
        for view in VIEWS:
            singles, moments = [], []
            for seed, stride in enumerate(STRIDES):  # another seed too, so no luck is shared
                steps, start = sw.steps_along(line, stride), time.process_time()
                memory = sw.MemorySettings(view=view)
                walk = sw.walk_surprise(building, steps, memory, repeats=REPEATS, seed=seed)
                singles.append(single_peaks(walk, stride))
                moments.append(np.reshape([(m.metres, m.surprise) for m in walk.moments], (-1, 2)))
            seconds, found = time.process_time() - start, (outcomes(*singles), outcomes(*moments))
            for total, each in zip(totals[view], found, strict=True):
                total += each
            name = f"{Path(model).name}, {stride * len(steps):.0f} m, {view}"
            print(row(name, *found), f"{seconds:.2f} s |", flush=True)
    for view, found in totals.items():
        print(row(f"All, {view}", *found))


if __name__ == "__main__":
    main(*sys.argv[1:])
