"""Tables as NPZ and as GeoJSON, in metres with z up."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

import msgspec
import numpy as np
import shapely

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.export.geometry.outlines import numerals, outlines_of
from sightwalk.core.export.geometry.patches import STAGE, Patches, groups_of
from sightwalk.core.export.geometry.wall_clipping import CORNERS
from sightwalk.core.formats.scene import Georeference
from sightwalk.core.work import checkpoint

COORDINATES = "Local metres with z up, about the source file's origin. Not longitude and latitude."
# Without this, GIS programs take the numbers for degrees.
_LOCAL = {"type": "name", "properties": {"name": 'LOCAL_CS["Local metres",UNIT["metre",1]]'}}
_ROWS_AT_ONCE = 5000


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


def write_geojson(
    stream: BinaryIO, features: Iterable[bytes], record: dict[str, Any], place: Georeference | None
) -> None:
    frame: dict[str, Any] = {"crs": _LOCAL, "note": COORDINATES}
    if place and (place.in_degrees or place.crs):
        frame = {"note": "Shapes are in the source file's coordinates, and columns in metres."}
        if place.crs:
            frame["crs"] = {"type": "name", "properties": {"name": place.crs}}
    head = {"type": "FeatureCollection", **frame, "provenance": record}
    stream.write(msgspec.json.encode(head)[:-1] + b',"features":[')
    for number, feature in enumerate(features):
        stream.write((b",\n" if number else b"\n") + feature)
    stream.write(b"\n]}\n")


def features_of(kind: str, shapes: Sequence[str], table: Table) -> Iterator[bytes]:
    """One for each row and its shape in JSON, many at a time. NaN and infinity become null."""
    table, encoder = {"feature": np.full(len(shapes), kind), **table}, msgspec.json.Encoder()
    properties = b",".join(encoder.encode(name).replace(b"%", b"%%") + b":%b" for name in table)
    form = b'{"type":"Feature","geometry":%b,"properties":{' + properties + b"}}"
    for start in range(0, len(shapes), _ROWS_AT_ONCE):
        checkpoint(STAGE, start / len(shapes))
        rows = slice(start, start + _ROWS_AT_ONCE)
        columns = [
            encoder.encode_lines(np.asarray(column[rows]).tolist()).split(b"\n")[:-1]
            for column in table.values()
        ]
        geometries = map(str.encode, shapes[rows])
        yield b",\n".join([form % row for row in zip(geometries, *columns, strict=True)])


def on_source_map(shapes: list[str], building: Building) -> list[str]:
    """Shapes in JSON, in the coordinates of the map that the building was read from, if any."""
    if (place := building.scene.georeference) is None:
        return shapes

    def move(points: Array) -> Array:
        return np.c_[place.to_map(points[:, :2] / building.metres_per_unit), points[:, 2:]]

    local = shapely.from_geojson(np.array(shapes, object), on_invalid="ignore")
    moved = shapely.transform(local, move, include_z=None)
    return [each or "null" for each in shapely.to_geojson(moved)]


def point_shapes(points: Array) -> list[str]:
    shapes = np.where(np.isfinite(points).all(axis=1), shapely.points(points), np.array(None))
    return [text or "null" for text in shapely.to_geojson(shapes)]


def cell_shapes(patches: Patches) -> list[str]:
    """One anticlockwise shape in plan for each cell that has patches, in the cells' order."""
    cells, cell = np.unique(patches.cell, return_inverse=True)
    sheets = patches.sheet.max(initial=0) + 1
    is_box = (np.bincount(cell)[cell] == 1) & ~patches.is_cut  # most cells, and their own outline
    rest = outlines_of(patches.select(~is_box), (cell * sheets + patches.sheet)[~is_box])
    corners = np.concatenate([patches.boxes[is_box][:, CORNERS].reshape(-1, 2), rest.corners])
    sizes = np.r_[np.full(is_box.sum(), 4), rest.sizes]
    owner, starts = np.r_[cell[is_box], rest.group // sheets], np.cumsum(sizes) - sizes
    shapes, is_tangled = np.full(len(cells), None), np.bincount(owner, minlength=len(cells)) != 1
    is_cut = np.bincount(cell, patches.is_cut) > 0
    for size in np.unique(sizes):
        form = '{"type":"Polygon","coordinates":[[' + ",".join(["[%s,%s]"] * (size + 1)) + "]]}\n"
        alike = np.flatnonzero(sizes == size)
        for rings in np.array_split(alike, len(alike) // _ROWS_AT_ONCE + 1):
            checkpoint(STAGE)
            closed = corners[starts[rings, None] + np.arange(size + 1) % size]
            shapes[owner[rings]] = (form * len(rings) % numerals(closed)).splitlines()
            # It takes ten corners for a ring of whole boxes to touch itself.
            doubtful = is_cut[owner[rings]] | (size >= 10)
            is_sound = size > 2 and shapely.is_valid(shapely.polygons(closed[doubtful]))
            is_tangled[owner[rings[doubtful]]] |= np.logical_not(is_sound)
    # A cell with several rings, or one that touches itself, needs a true union.
    some = patches.select(is_tangled[cell])
    pieces, unions = np.where(some.is_cut, some.cut, shapely.box(*some.boxes.T)), []
    for rows in groups_of(some.cell):
        checkpoint(STAGE)
        unions.append(shapely.to_geojson(shapely.orient_polygons(shapely.union_all(pieces[rows]))))
    shapes[is_tangled] = unions
    return list(shapes)
