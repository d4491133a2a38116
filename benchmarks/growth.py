"""How the time of surprise grows with a map's cells and with a route's length, by CPU time.

    python benchmarks/growth.py [BUILDING]

The maps have 8 visitors. The routes are the first steps of one random tour.
"""

import sys
import time

from sightwalk.core.memory import AssociativeMemory
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import MapSettings, MemorySettings, arrival_map, random_tour
from sightwalk.core.surprise.views import views_at
from sightwalk.core.work import set_threads


def main() -> None:
    set_threads(1)
    building = open_building(sys.argv[1] if sys.argv[1:] else "sample:savoye")
    arrival_map(building, MapSettings(0.3, visitors=1))  # builds the sections
    print("| Spacing | Cells | Seconds | µs a cell and visitor |\n|---|---|---|---|")
    for spacing in (0.3, 0.25, 0.2):
        cells, start = len(building.grid(spacing).points), time.process_time()
        arrival_map(building, MapSettings(spacing, visitors=8))
        seconds = time.process_time() - start
        print(f"| {spacing} m | {cells:,} | {seconds:.2f} | {1e6 * seconds / cells / 8:.1f} |")

    views = views_at(building, random_tour(building, steps=30_000))
    print("\n| Forgetting | Steps | IMB units | IMB µs a step | AMB |\n|---|---|---|---|---|")
    for forget in (0, 0.05):
        for steps in (300, 3_000, 30_000):
            memory, times = AssociativeMemory(MemorySettings(forget=forget)), []
            for block, patterns in zip((memory.imb, memory.amb), views, strict=True):
                start = time.process_time()
                block.present(patterns[:steps])
                times.append(f"{1e6 * (time.process_time() - start) / steps:.1f}")
            print(
                f"| {forget}", f"{steps:,}", f"{len(memory.imb):,}", *times, sep=" | ", end=" |\n"
            )


if __name__ == "__main__":
    main()
