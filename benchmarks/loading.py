"""From an OBJ file to a first route across storeys, at several sizes, each in a process of its own.

python benchmarks/loading.py
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import made

from sightwalk.core.sources import open_building

STOREYS = 5
SIZES = (2, 1), (4, 35), (12, 32), (20, 11)
"""Rooms along a side, and pieces of each wall. The first also fills numba's cache."""


def load(path: str) -> None:
    start = time.perf_counter()
    building = open_building(path)
    far_corner = building.bounds[1] - 2
    route = building.route(np.array([[2, 2, 0], [*far_corner, building.elevations[-1]]]))
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"| {len(building.mesh.triangles):,} | {sum(building.regions):,.0f} m² "
        f"| {np.ptp(route[:, 2]):.0f} m | {seconds:.1f} s | {peak:,.0f} MB |"
    )


def write(path: str, rooms: int, pieces: int) -> None:
    corners = np.concatenate(made.block(rooms, rooms, STOREYS, pieces)).reshape(-1, 3)
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    with Path(path).open("w") as stream:
        np.savetxt(stream, vertices, "v %.6f %.6f %.6f")
        np.savetxt(stream, faces.reshape(-1, 3) + 1, "f %d %d %d")


def main() -> None:
    print("| Triangles | Walkable | Route's rise | Time | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rooms, pieces in SIZES:
            path = str(Path(folder) / f"{rooms}.obj")
            subprocess.run([sys.executable, __file__, path, str(rooms), str(pieces)], check=True)
            subprocess.run([sys.executable, __file__, path], check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path]:
            load(path)
        case [path, rooms, pieces]:
            write(path, int(rooms), int(pieces))
        case _:
            main()
