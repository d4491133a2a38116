"""The findings in docs/surprise-model.md: python benchmarks/findings.py [MODEL]."""

import sys

import numpy as np

from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, random_tour
from sightwalk.core.surprise.calibration import calibrate
from sightwalk.core.surprise.remembered import remember_views
from sightwalk.core.surprise.views import views_at
from sightwalk.core.surprise.walk_results import FORGETTING_RATE

TOURS, STEPS = 40, 300
DOORWAY, PASSAGE, WIDENING = 1.3, 2.5, 1.5


def mean_and_error(values: list[float]) -> str:
    return f"{np.mean(values):.2f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.2f}"


def kinds_of_place(rays: np.ndarray) -> dict[str, np.ndarray]:
    """Which steps are in a doorway or a passage, by the shortest line through each."""
    width = (rays[:, :180] + rays[:, 180:]).min(axis=1)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(width, 2, "edge"), 5)
    opens = np.minimum(around[:, 0], around[:, -1]) > WIDENING * width
    steady = around.max(axis=1) < 1.1 * around.min(axis=1)
    return {"Doorways": (width < DOORWAY) & opens, "Passages": (width < PASSAGE) & steady}


def main(model: str = "sample:savoye") -> None:
    building = building_of(Study(scene=open_scene(model)))
    tours = [random_tour(building, STEPS, seed=seed) for seed in range(TOURS)]
    views = [views_at(building, tour) for tour in tours]
    tables = {
        rate: [
            remember_views(*walk, MemorySettings(forget=rate)).table()
            for walk in zip(tours, views, strict=True)
        ]
        for rate in (0.0, FORGETTING_RATE)
    }
    print("| | First third | Second | Last | Steps over 1 nat |\n|---|---|---|---|---|")
    for block in ("imb", "amb"):
        for rate, walks in tables.items():
            values = np.array([walk[block] for walk in walks])
            thirds = values.reshape(TOURS, 3, -1).mean(axis=2).T
            cells = [*map(mean_and_error, thirds), f"{(values > 1).sum(axis=1).mean():.0f}"]
            print(f"| {block.upper()}{', forgetting' * bool(rate)} | {' | '.join(cells)} |")

    kinds = [kinds_of_place(sight_of(building).rays(tour)) for tour in tours]
    for name in kinds[0]:
        met = [walk["surprise"][kind[name]] for walk, kind in zip(tables[0], kinds, strict=True)]
        means = [each.mean() for each in met if len(each)]
        print(f"{name}: {mean_and_error(means)} nats, {sum(map(len, met))} steps")

    found = [calibrate(building, tour) for tour in tours]
    for name in ("imb_best", "imb_average", "max_radius"):
        values = [getattr(each, name) for each in found]
        print(f"Calibrated {name}: {min(values):.2f} to {max(values):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
