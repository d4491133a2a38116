"""How well rooms are read from IFC files, and how well they are found with the spaces taken out.

python benchmarks/rooms.py FILE.ifc...
"""

import sys
import time
from dataclasses import replace

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell.util.shape import get_faces, get_vertices

from sightwalk.core.building import Building
from sightwalk.core.building.rooms import rooms_of
from sightwalk.core.formats import read_scene

SAME_ROOM = 0.8
"""The floor that two outlines share, over the floor that either has."""


def footprints(path: str) -> list[tuple[str, str, float]]:
    """Each space's long name, number and area in plan, straight from IfcOpenShell's triangles."""
    model, found = ifcopenshell.open(path), []
    for space in model.by_type("IfcSpace"):
        shape = ifcopenshell.geom.create_shape(ifcopenshell.geom.settings(), space)
        a, b, c = get_vertices(shape.geometry)[get_faces(shape.geometry)].swapaxes(0, 1)
        floor_and_ceiling = np.abs(np.cross(b - a, c - a)[:, 2]).sum() / 2
        found.append((space.LongName, space.Name, floor_and_ceiling / 2))
    return found


def main(paths: list[str]) -> None:
    print("| File | Spaces | Rooms | Worst area | Found from the floor | Their median area | CPU |")
    print("|---|---|---|---|---|---|---|")
    for path in paths:
        scene, spaces = read_scene(path), footprints(path)
        stated = {room.name: room for room in rooms_of(Building(scene)) if room.is_named}
        pairs = [(stated.get(f"{a} {b}") or stated.get(a), area) for a, b, area in spaces]
        errors = [abs(room.area / area - 1) for room, area in pairs if room]
        bare = Building(replace(scene, parts=tuple(p for p in scene.parts if p.kind != "IfcSpace")))
        _, start = bare.layout, time.process_time()
        found, seconds = rooms_of(bare), time.process_time() - start
        misses = [
            abs(other.area / room.area - 1)
            for room in stated.values()
            for other in found
            if other.storey == room.storey
            and (room.outline & other.outline).area
            > SAME_ROOM * (room.outline | other.outline).area
        ]
        print(
            f"| {scene.name} | {len(spaces)} | {len(errors)} | {max(errors):.1%} | {len(misses)} "
            f"| {np.median(misses):.1%} | {seconds:.2f} s |"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
