"""Results as data and as geometry: NPZ, GeoJSON, DXF, GLB and DAE."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sightwalk.core.arrays import Array, Table

if TYPE_CHECKING:
    from sightwalk.core.building import Building, CellMap
    from sightwalk.core.study.looks import MapStyle

POINT_EXTENSIONS = (".npz", ".geojson", ".dxf")
"""For walks and for points."""
DATA_EXTENSIONS = (*POINT_EXTENSIONS, ".glb", ".dae")
"""For maps."""


def write_map(
    path: str | Path,
    building: "Building",
    cell_map: "CellMap",
    layer: str = "surprise",
    storey: int | None = None,
    style: "MapStyle | None" = None,
    walks: Sequence[Array] = (),
    isovists: Array | Sequence[Sequence[float]] = (),
) -> None:
    """`walks` are (n, 3) steps, and `isovists` the (x, y, z) places that they are seen from."""
    raise NotImplementedError


def write_walk(
    path: str | Path, building: "Building", table: Table, style: "MapStyle | None" = None
) -> None:
    raise NotImplementedError


def write_points(path: str | Path, building: "Building | None", table: Table) -> None:
    raise NotImplementedError
