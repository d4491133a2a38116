"""PLY meshes, as text or binary. They state neither a unit nor an up axis."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.model_files import (
    STAGE,
    check_file,
    check_parts,
    check_size,
    damaged,
    parsing,
    wrong_type,
)
from sightwalk.core.formats.polygons import triangulate
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint

_OLD_TYPES = {
    "char": "i1",
    "uchar": "u1",
    "short": "i2",
    "ushort": "u2",
    "int": "i4",
    "uint": "u4",
    "float": "f4",
}


@dataclass
class _Element:
    name: str
    count: int
    properties: dict[str, list[np.dtype]] = field(default_factory=dict)
    """The type of each property. A list has two: that of its length, then that of its items."""


def read(path: Path) -> Scene:
    checkpoint(STAGE)
    if not re.match(rb"\W*ply\s", check_file(path), re.I):
        raise wrong_type(path, "PLY")
    data = read_bytes(path)
    end = re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data)
    if end is None:
        raise damaged(path, "its header has no end")
    with parsing(path):
        is_text, elements = _header(data[: end.start()].decode("latin-1"))
        faces = sum(element.count for element in elements if element.name == "face")
        check_size(path, faces)
        triangles = [_triangles(data[end.end() :], is_text, elements)] if faces else []
    parts = [Part(path.stem, each, is_unnamed=True) for each in triangles]
    return Scene(path.stem, check_parts(path, parts))


def _header(text: str) -> tuple[bool, list[_Element]]:
    """Text is turned into float64 before it is read, so there every type is float64."""
    encoding = ""
    elements: list[_Element] = []
    for line in text.lower().splitlines():
        match line.split():
            case ["format", encoding, *_]:
                pass
            case ["element", name, count]:
                elements.append(_Element(name, int(count)))
            case ["property", "list", *types, name] | ["property", *types, name]:
                elements[-1].properties[name] = [
                    np.dtype(float)
                    if encoding == "ascii"
                    else np.dtype(_OLD_TYPES.get(kind, kind)).newbyteorder(
                        ">" if "big" in encoding else "<"
                    )
                    for kind in types
                ]
    return encoding == "ascii", elements


def _triangles(body: bytes, is_text: bool, elements: list[_Element]) -> Array:
    if is_text:
        body = np.fromstring(body.replace(b",", b"."), sep=" ").tobytes()
    tables: dict[str, list[Array]] = {}
    offset = 0
    for element in elements:
        if not {"vertex", "face"} <= tables.keys():
            tables[element.name], offset = _runs(body, offset, element)
    vertices = np.concatenate(
        [np.c_[r["x"], r["y"], r["z"]] for r in tables["vertex"]], dtype=float
    )
    names = tables["face"][0].dtype.names or ()
    rings = [
        r["vertex_index" if "vertex_index" in names else "vertex_indices"] for r in tables["face"]
    ]
    corners = np.concatenate([ring.ravel() for ring in rings]).astype(np.int64)
    if (corners < 0).any():
        raise ValueError("a face uses a negative vertex number")
    sizes = np.repeat([ring.shape[1] for ring in rings], [len(ring) for ring in rings])
    return vertices[triangulate(vertices, corners, sizes)[0]]


def _runs(body: bytes, offset: int, element: _Element) -> tuple[list[Array], int]:
    """An element's rows, as runs whose lists are equally long, and the offset after them."""
    runs, left, reach = [], element.count, 64
    while left > 0:
        checkpoint(STAGE, offset / max(len(body), 1))
        fields: list[tuple[str, np.dtype, tuple[int, ...]]] = []
        lengths, position = {}, offset
        for name, (*length_type, item_type) in element.properties.items():
            length = 1
            if length_type:
                length = int(np.frombuffer(body, length_type[0], 1, position)[0])
                lengths[f"{name} length"] = length
                fields.append((f"{name} length", length_type[0], ()))
                position += length_type[0].itemsize
            fields.append((name, item_type, (length,) if length_type else ()))
            position += length * item_type.itemsize
        room = (len(body) - offset) // (position - offset)
        rows = np.frombuffer(body, np.dtype(fields), max(min(left, reach, room), 1), offset)
        for name, length in lengths.items():
            differs = rows[name] != length
            rows = rows[: max(differs.argmax(), 1)] if differs.any() else rows
        runs.append(rows)
        offset, left, reach = offset + rows.nbytes, left - len(rows), 64 + 4 * len(rows)
    return runs, offset
