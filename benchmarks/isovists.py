"""Exact isovists against Embree casting 360 rays, on one core and by CPU time.

    python benchmarks/isovists.py [SEGMENTS.csv ...]

A file holds x0,y0,x1,y1 under a header; with none, two generated plans are used. Viewpoints are
scattered at random over the hull, and finding them is timed too. Needs embreex.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from sightwalk.core.arrays import Array
from sightwalk.core.isovist import RAY_COUNT, Section
from sightwalk.core.work import set_threads

VIEWPOINTS = 20_000
EMBREE_VIEWPOINTS = 1_000


def rooms(count: int) -> Array:
    """A square of count × count rooms of 5 m, with a 1 m doorway somewhere in each wall."""
    corners = 5.0 * np.mgrid[: count + 1, :count].reshape(2, -1).T
    doors = np.random.default_rng(0).uniform(0.5, 3.5, (2, len(corners), 1))
    up = np.array([0, 1])
    along_y, along_x = (
        np.stack([corners, corners + door * up, corners + (door + 1) * up, corners + 5 * up], 1)
        for door in doors
    )
    return np.concatenate([along_y, along_x[..., ::-1]]).reshape(-1, 2, 2)


def seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def embree_caster(segments: Array, eyes: Array) -> Callable[[], object]:
    """The casting alone: the scene and the rays are made beforehand."""
    low, high = (np.insert(segments, 2, z, axis=2) for z in (-1, 1))
    quads = np.concatenate([low, high[:, ::-1]], axis=1)
    scene = EmbreeScene()
    TriangleMesh(scene, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3).astype(np.float32))
    angles = np.radians(np.arange(RAY_COUNT))
    fan = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(RAY_COUNT)])
    origins = np.insert(eyes, 2, 0, axis=1).repeat(RAY_COUNT, axis=0).astype(np.float32)
    directions = np.tile(fan, (len(eyes), 1)).astype(np.float32)
    return partial(scene.run, origins, directions, query="DISTANCE")


def compare(name: str, segments: Array) -> None:
    footprint = shapely.multipoints(segments.reshape(-1, 2)).convex_hull
    hull = shapely.get_coordinates(footprint)[:-1]
    eyes = np.random.default_rng(0).uniform(hull.min(0), hull.max(0), (4 * VIEWPOINTS, 2))
    eyes = eyes[shapely.contains_xy(footprint, eyes)][:VIEWPOINTS]
    section = Section(segments, hull)
    build = seconds(partial(Section, segments, hull))
    measures = len(eyes) / seconds(partial(section.measures, eyes))
    rays = len(eyes) / seconds(partial(section.rays, eyes))
    few = eyes[:EMBREE_VIEWPOINTS]
    embree = len(few) / seconds(embree_caster(segments, few))
    print(
        f"| {name} | {len(segments):,} | {1000 * build:.0f} ms "
        f"| {measures:,.0f} ({measures / embree:.0f}×) | {rays:,.0f} ({rays / embree:.0f}×) "
        f"| {embree:,.0f} |"
    )


def main() -> None:
    set_threads(1)
    plans = {
        path.stem: np.loadtxt(path, delimiter=",", skiprows=1).reshape(-1, 2, 2)
        for path in map(Path, sys.argv[1:])
    } or {f"{count**2} rooms": rooms(count) for count in (8, 70)}
    print("| Plan | Segments | Set-up | 8 measures /s | 360 rays /s | embreex, 360 rays /s |")
    print("|---|---|---|---|---|---|")
    for name, segments in plans.items():
        compare(name, segments)


if __name__ == "__main__":
    main()
