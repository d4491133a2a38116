"""From an OBJ file to a first route across storeys, at two sizes, each in a process of its own.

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


def write(path: str, rooms: int) -> None:
    corners = np.concatenate(made.block(rooms, rooms, STOREYS, pieces=11)).reshape(-1, 3)
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    with Path(path).open("w") as stream:
        np.savetxt(stream, vertices, "v %.6f %.6f %.6f")
        np.savetxt(stream, faces.reshape(-1, 3) + 1, "f %d %d %d")


def main() -> None:
    print("| Triangles | Walkable | Route's rise | Time | Peak memory |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for rooms in (2, 7, 20):  # the first also fills numba's cache
            path = str(Path(folder) / f"{rooms}.obj")
            subprocess.run([sys.executable, __file__, path, str(rooms)], check=True)
            subprocess.run([sys.executable, __file__, path], check=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [path]:
            load(path)
        case [path, rooms]:
            write(path, int(rooms))
        case _:
            main()
