"""Tables as NPZ and as GeoJSON, in metres with z up."""

import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec
import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.export.geometry.patches import STAGE, Patches
from sightwalk.core.work import checkpoint

COORDINATES = "Local metres with z up, about the source file's origin. Not longitude and latitude."
# Without this, GIS programs take the numbers for degrees.
_LOCAL = {"type": "name", "properties": {"name": 'LOCAL_CS["Local metres",UNIT["metre",1]]'}}
_ROWS_AT_ONCE = 10_000


def write_npz(stream: BinaryIO, table: Table, record: dict[str, Any]) -> None:
    """Not `numpy.savez`, which would take a column called "file" for its own argument."""
    name = "provenance"
    while name in table:
        name += "_"
    about = np.array(msgspec.json.encode({**record, "coordinates": COORDINATES}).decode())
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for key, column in {**table, name: about}.items():
            values = np.asarray(column)
            with archive.open(f"{key}.npy", "w", force_zip64=True) as entry:
                np.save(entry, values.astype(str) if values.dtype == object else values, False)


def write_geojson(stream: BinaryIO, features: Iterable[bytes], record: dict[str, Any]) -> None:
    head = {"type": "FeatureCollection", "crs": _LOCAL, "note": COORDINATES, "provenance": record}
    stream.write(msgspec.json.encode(head)[:-1] + b',"features":[')
    for number, feature in enumerate(features):
        stream.write((b",\n" if number else b"\n") + feature)
    stream.write(b"\n]}\n")


def features_of(kind: str, shapes: Array, table: Table) -> Iterator[bytes]:
    """One for each row. msgspec writes NaN and infinity as null."""
    for start in range(0, len(shapes), _ROWS_AT_ONCE):
        checkpoint(STAGE, start / len(shapes))
        rows = slice(start, start + _ROWS_AT_ONCE)
        some = shapely.orient_polygons(shapes[rows])
        columns = [np.asarray(column[rows]).tolist() for column in table.values()]
        for text, *values in zip(shapely.to_geojson(some), *columns, strict=True):
            properties = {"feature": kind, **dict(zip(table, values, strict=True))}
            geometry = msgspec.Raw(text or "null")
            yield msgspec.json.encode(
                {"type": "Feature", "geometry": geometry, "properties": properties}
            )


def point_shapes(points: Array) -> Array:
    return np.where(np.isfinite(points).all(axis=1), shapely.points(points), np.array(None))


def cell_shapes(patches: Patches) -> Array:
    """One shape in plan for each cell that has patches, in the order of the cells."""
    order = np.argsort(patches.cell, kind="stable")
    _, first, count = np.unique(patches.cell[order], return_index=True, return_counts=True)
    pieces = patches.shapes[order]
    shapes = pieces[first]
    for size in np.unique(count[count > 1]):
        checkpoint(STAGE)
        alike = count == size
        shapes[alike] = shapely.union_all(pieces[first[alike, None] + np.arange(size)], axis=1)
    return shapes
