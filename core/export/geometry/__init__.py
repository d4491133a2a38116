"""Results as data and as geometry: NPZ, GeoJSON, DXF, GLB and DAE."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export import DATA_EXTENSIONS, SHAPE_EXTENSIONS, check_output, map_table
from sightwalk.core.export.geometry import data, meshes, painting, patches, placing
from sightwalk.core.export.provenance import provenance
from sightwalk.core.files import atomic_write
from sightwalk.core.isovist import SightSettings
from sightwalk.core.study.looks import MapStyle, walk_span


def write_map(
    path: str | Path,
    building: Building,
    cell_map: CellMap,
    layer: str = "surprise",
    storey: int | None = None,
    style: MapStyle | None = None,
    walks: Sequence[Array] = (),
    isovists: Array | Sequence[Sequence[float]] = (),
    sight: SightSettings | None = None,
) -> None:
    """NPZ and GeoJSON hold every layer, and the others colour one.

    DXF also draws `walks`, each (n, 3) steps, and `isovists` from these (x, y, z) places.
    """
    kind, record = _kind(path, DATA_EXTENSIONS), provenance(building)
    if storey is not None:
        building.elevation(storey)
    with atomic_write(path) as stream:
        record["map"] = {"spacing": cell_map.grid.spacing}
        if kind == ".npz":
            data.write_npz(stream, map_table(cell_map, storey), record)
            return
        if kind == ".geojson":
            shapes = data.cell_shapes(patches.patches_of(building, cell_map.grid, storey))
            _write_geojson(stream, building, record, ("cell", shapes, map_table(cell_map, storey)))
            return
        painted = painting.paint(building, cell_map, layer, storey, style)
        record["map"] |= {"layer": layer, "colour_range": [*map(float, painted.scale.span)]}
        if kind == ".glb":
            stream.write(meshes.glb_bytes(painted, placing.in_gltf(building), record))
        elif kind == ".dae":
            stream.write(meshes.dae_bytes(painted, placing.on_source(building), record))
        else:
            from sightwalk.core.export.geometry.drawing import DxfDrawing

            drawing = DxfDrawing(building, storey)
            drawing.add_cells(painted)
            drawing.add_legend(painted.scale)
            for walk in walks:
                drawing.add_walk(np.reshape(walk, (-1, 3)))
            drawing.add_isovists(np.reshape(isovists, (-1, 3)), sight, {})
            stream.write(drawing.to_bytes(record))


def write_walk(
    path: str | Path, building: Building, table: Table, style: MapStyle | None = None
) -> None:
    kind, points = _kind(path, SHAPE_EXTENSIONS), _points(path, table)
    if not len(points):
        raise InputError("The walk has no steps to export. Add waypoints first.")
    with atomic_write(path) as stream:
        if kind == ".npz":
            data.write_npz(stream, table, provenance(building))
        elif kind == ".geojson":
            lines = [shapely.to_geojson(shapely.LineString(points))] if len(points) > 1 else []
            steps = "step", data.point_shapes(points), table
            _write_geojson(stream, building, provenance(building), ("walk", lines, {}), steps)
        else:
            from sightwalk.core.export.geometry.drawing import DxfDrawing

            drawing = DxfDrawing(building)
            drawing.add_walk(points)
            if (surprise := table.get("surprise")) is not None:
                scale = painting.scale_of(style, "surprise", walk_span(surprise))
                drawing.add_steps(points, surprise, scale)
                drawing.add_legend(scale)
            stream.write(drawing.to_bytes(provenance(building)))


def write_points(
    path: str | Path,
    building: Building | None,
    table: Table,
    sight: SightSettings | None = None,
) -> None:
    """Any table as NPZ; viewpoints as GeoJSON, or as DXF with the isovists that `sight` gives."""
    kind = _kind(path, SHAPE_EXTENSIONS if building else (".npz",))
    with atomic_write(path) as stream:
        if kind == ".npz" or building is None:
            data.write_npz(stream, table, provenance(building))
        elif kind == ".geojson":
            shapes = data.point_shapes(_points(path, table))
            _write_geojson(stream, building, provenance(building), ("viewpoint", shapes, table))
        else:
            from sightwalk.core.export.geometry.drawing import DxfDrawing

            drawing = DxfDrawing(building)
            drawing.add_isovists(_points(path, table), sight, table)
            stream.write(drawing.to_bytes(provenance(building)))


def _write_geojson(
    stream: BinaryIO,
    building: Building,
    record: dict[str, Any],
    *groups: tuple[str, list[str], Table],
) -> None:
    features = chain.from_iterable(
        data.features_of(kind, data.on_source_map(shapes, building), table)
        for kind, shapes, table in groups
    )
    data.write_geojson(stream, features, record, building.scene.georeference)


def _kind(path: str | Path, extensions: Sequence[str]) -> str:
    check_output(path, extensions)
    return Path(path).suffix.lower()


def _points(path: str | Path, table: Table) -> Array:
    if not {"x", "y", "z"} <= table.keys():
        raise InputError(f"Cannot write {path}: the table has no x, y and z. Use .csv or .npz.")
    return np.column_stack([table["x"], table["y"], table["z"]]).astype(float)
