"""Exact isovists against Embree casting 360 rays and pysovist, on one core and by CPU time.

    python benchmarks/isovists.py [--scale M] [MODEL ...]

With no model, two generated plans are used. Viewpoints are scattered at random over a drawing's
hull, or over the mapped floor of all a model's storeys, and finding them is timed too. The peers
get the section that most viewpoints see. Needs embreex and pysovist.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ezdxf
import numpy as np
import pysovist
import shapely
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.geometry.segments import straightened
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.isovist import ALL_MEASURES, RAY_COUNT, Section, sight_of
from sightwalk.core.sources import open_building
from sightwalk.core.work import set_threads

VIEWPOINTS = 20_000
EMBREE_VIEWPOINTS = 1_000
PYSOVIST_SECONDS = 0.5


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


def pysovist_rate(segments: Array, eyes: Array) -> float:
    plan, start, done = pysovist.Plan(segments), time.process_time(), 0
    while time.process_time() - start < PYSOVIST_SECONDS:
        _ = pysovist.isovist(plan, eyes[done % len(eyes)]).metrics
        done += 1
    return done / (time.process_time() - start)


def viewpoints(building: Building) -> Array:
    random = np.random.default_rng(0)
    if building.scene.is_drawing:
        eyes = random.uniform(*building.bounds, (4 * VIEWPOINTS, 2))
        inside = shapely.contains_xy(shapely.Polygon(building.hull), eyes)
        return building.stand(eyes[inside][:VIEWPOINTS])
    eyes = random.choice(building.surface.points[building.layout.mapped], VIEWPOINTS)
    eyes[:, :2] += random.uniform(-0.01, 0.01, (VIEWPOINTS, 2))  # no two alike
    return eyes


def compare(path: Path, scale: float | None) -> None:
    building = open_building(path, ImportSettings(scale=scale))
    eyes = viewpoints(building)
    levels = building.sight_level(eyes[:, 2])
    heights, counts = np.unique(levels, return_counts=True)
    segments = straightened(building.section(heights[counts.argmax()]))
    few = eyes[levels == heights[counts.argmax()], :2][:EMBREE_VIEWPOINTS]
    build = seconds(partial(Section, segments, building.hull))
    sight = sight_of(building)
    works = sight.measures, partial(sight.measures, names=ALL_MEASURES), sight.rays
    rates = [len(eyes) / seconds(partial(work, eyes)) for work in works]
    embree = len(few) / seconds(embree_caster(segments, few))
    ours = " | ".join(f"{rate:,.0f} ({rate / embree:.0f}×)" for rate in rates)
    print(
        f"| {path.stem} | {len(segments):,} | {1000 * build:.0f} ms | {ours} "
        f"| {embree:,.0f} | {pysovist_rate(segments, few):,.0f} |"
    )


def drawn_rooms(count: int, folder: str) -> Path:
    drawing, path = ezdxf.new(units=ezdxf.units.M), Path(folder, f"{count**2} rooms.dxf")
    for start, end in rooms(count):
        drawing.modelspace().add_line(start, end)
    drawing.saveas(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--scale", type=float, help="metres per unit of every model")
    asked = parser.parse_args()
    set_threads(1)
    print(
        "| Model | Segments | Set-up | 8 measures /s | 16 measures /s | 360 rays /s "
        "| embreex, 360 rays /s | pysovist /s |"
    )
    print("|---" * 8 + "|")
    with TemporaryDirectory() as folder:
        for path in asked.models or [drawn_rooms(count, folder) for count in (8, 30)]:
            compare(path, asked.scale)


if __name__ == "__main__":
    main()
