"""Maps of targets and of the view out: seconds from an open building, and accuracy.

    python benchmarks/seen.py [MODEL]

The targets are the middle of the floor, the longest wall and the part nearest the middle. The view
out is checked at random cells by 1,800 rays, which look upwards at every 5 cm for open sky.
"""

import sys
import time

import numpy as np

from sightwalk.core.analyses import map_of
from sightwalk.core.building import Building, Role
from sightwalk.core.isovist.embree import RayScene
from sightwalk.core.isovist.targets import part_at, targets_of
from sightwalk.core.sources import open_building
from sightwalk.core.study.state import Study


def fresh(building):
    """The same building, with its floor and grid but nothing else that a map would reuse."""
    again = Building(building.scene, building.settings)
    again.grid(0.25)
    return again


def cases(building):
    storey = len(building.storeys) // 2
    grid, level = building.grid(0.25), building.elevation(storey)
    x, y, _ = grid.points[grid.storey == storey].mean(axis=0)
    lines = building.plan(storey).lines
    a, b = lines[np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1).argmax()]
    yield "A point", "target_seen", [(x, y, level + 1.5)]
    yield "A stretch of wall", "target_seen", [[(*a, level + 1), (*b, level + 2)]]
    yield "A part", "target_seen", [part_at(building, x, y, storey, 2.0)]
    yield "View out", "view_out", []


def rayed_view_out(building, places):
    mesh, origin = building.mesh, places[0]
    solid = RayScene(mesh.triangles[mesh.roles == Role.SOLID] - origin)
    roofs = RayScene(np.concatenate([mesh.obstacles, building.ceilings]) - origin)
    turns = np.radians(np.arange(0.1, 360, 0.2))
    for eye in places - origin:
        eye[2] = building.sight_level(eye[2] + origin[2]) - origin[2] + 1e-4
        ways, out = 0.05 * np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]), 0
        at = np.tile(eye, (len(ways), 1))
        while len(at):
            is_out = roofs.between(at, at + np.array([0, 0, 500])) < 0
            goes_on = ~is_out & (solid.between(at, at + ways) < 0)
            out, at, ways = out + is_out.sum(), (at + ways)[goes_on], ways[goes_on]
        yield 0.2 * out


def main(model="sample:savoye"):
    building = open_building(model)
    print(f"{len(building.grid(0.25).points):,} cells\n\n| Map | Clock | CPU |\n|---|---|---|")
    for name, layer, targets in cases(building):
        study = Study().having(targets_of(targets))
        map_of(building, layer, study)  # loads the kernels
        again, clock, cpu = fresh(building), time.perf_counter(), time.process_time()
        cells = map_of(again, layer, study)
        print(f"| {name} | {time.perf_counter() - clock:.2f} | {time.process_time() - cpu:.2f} |")
    rows = np.random.default_rng(0).choice(np.flatnonzero(cells.layers[layer] < 360), 100)
    gaps = np.abs(cells.layers[layer][rows] - [*rayed_view_out(building, cells.grid.points[rows])])
    median, most, worst = np.quantile(gaps, [0.5, 0.9, 1])
    print(f"\nView out against rays: median {median:.1f}°, 90% {most:.1f}°, worst {worst:.1f}°")


if __name__ == "__main__":
    main(*sys.argv[1:])
