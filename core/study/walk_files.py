"""Walks from a CSV table or a DXF drawing."""

from pathlib import Path

import numpy as np

from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.formats.paths import read_paths
from sightwalk.core.study.state import Walk
from sightwalk.core.surprise.courses import can_walk_straight, walk_polyline
from sightwalk.core.surprise.remembered import MAX_STEPS


def read_walks(path: str | Path, building: Building, storey: int = 0) -> tuple[Walk, ...]:
    """Each path of the file: as given if a person could walk it so, and otherwise routed.

    Points with no height lie on `storey`.
    """
    walks = []
    for name, points in read_paths(path, building.metres_per_unit, building.scene.metres_per_unit):
        try:
            if len(points) > MAX_STEPS:
                raise InputError(f"it has more than {MAX_STEPS:,} points. Thin them out.")
            if building.scene.is_drawing:
                points[:, 2] = np.nan  # a drawing has one floor, whatever its lines' elevation
            points = building.stand(points, storey)
            exact = can_walk_straight(building, points)
            walks.append(Walk(name, tuple(map(tuple, points.tolist())), exact))
            walk_polyline(building, walks[-1])
        except InputError as error:
            where = Path(path).name + ("" if name == Path(path).stem else f", layer {name}")
            raise InputError(f"{where}: {error}") from None
    return tuple(walks)
