"""Walks from a CSV table or a DXF drawing."""

from pathlib import Path

from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.study.places import paths
from sightwalk.core.study.state import Walk
from sightwalk.core.surprise.polylines import can_walk_straight, walk_polyline
from sightwalk.core.surprise.remembered import MAX_STEPS


def read_walks(path: str | Path, building: Building, storey: int = 0) -> tuple[Walk, ...]:
    """Each path of the file: as given if a person could walk it so, and otherwise routed.

    Points with no height or storey of their own lie on `storey`.
    """
    walks = []
    for name, points in paths(Path(path), building, storey):
        try:
            if len(points) > MAX_STEPS:
                raise InputError(f"it has more than {MAX_STEPS:,} points. Thin them out.")
            exact = can_walk_straight(building, points)
            walks.append(Walk(name, tuple(map(tuple, points.tolist())), exact))
            walk_polyline(building, walks[-1])
        except InputError as error:
            where = Path(path).name + ("" if name == Path(path).stem else f", layer {name}")
            raise InputError(f"{where}: {error}") from None
    return tuple(walks)
