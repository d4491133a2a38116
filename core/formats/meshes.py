"""What trimesh reads or holds: STL, PLY, and its own meshes and scenes."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from trimesh.exchange import ply, stl

from sightwalk.core.arrays import Array
from sightwalk.core.files import read_bytes
from sightwalk.core.formats import model_files as checks
from sightwalk.core.formats.polygons import triangulate
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.text import KEEP_BYTES, encoding_of
from sightwalk.core.work import checkpoint

_HEADER, _FACET, _BLOCK = 84, 50, 2**20  # bytes
_PLAIN = bytes.maketrans(b",\r\n", b".  ")
_FIRST_FACET = re.compile(rb"\bfacet\s+normal")


def read(path: Path) -> Scene:
    """Neither format states a unit or an up axis."""
    checkpoint(checks.STAGE)
    start, kind = checks.check_file(path), path.suffix[1:].upper()
    is_binary_stl = kind == "STL" and b"\0" in start
    if not (
        is_binary_stl or re.match(rb"\W*solid" if kind == "STL" else rb"\W*ply\s", start, re.I)
    ):
        raise checks.wrong_type(path, kind)
    reader = _binary_stl if is_binary_stl else _text_stl if kind == "STL" else _ply
    with checks.parsing(path):
        named = reader(path, read_bytes(path))
    parts = [Part(name or path.stem, each, is_unnamed=not name) for name, each in named]
    return Scene(
        path.stem, checks.check_parts(path, parts), usual_up="z" if kind == "STL" else None
    )


def scene_of(model: "trimesh.Trimesh | trimesh.Scene") -> Scene:
    """A part for each placed mesh, with its name, material and opacity, in the model's `units`."""
    scene, parts = model if isinstance(model, trimesh.Scene) else model.scene(), []
    for node in scene.graph.nodes_geometry:
        placement, key = scene.graph[node]
        if isinstance(mesh := scene.geometry[key], trimesh.Trimesh):
            paint: Any = getattr(mesh.visual, "material", mesh.visual)
            corners = trimesh.transform_points(mesh.vertices, placement)[mesh.faces]
            parts.append(
                Part(
                    " / ".join(dict.fromkeys((str(node), str(key)))),
                    np.asarray(corners, float),
                    material=getattr(paint, "name", None) or "",
                    opacity=float(paint.main_color[3]) / 255,
                    is_unnamed=scene is not model,
                )
            )
    metres = trimesh.units.unit_conversion(model.units, "meters") if model.units else None
    return Scene("Mesh", checks.check_parts(Path("The mesh"), parts), metres)


def _binary_stl(path: Path, data: bytes) -> list[tuple[str, Array]]:
    stated = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    held, spare = divmod(len(data) - _HEADER, _FACET)
    count = held if stated == spare == 0 else stated  # some programs leave it at 0
    if not 0 <= count <= held or held > count + 20:
        raise checks.damaged(path, f"it lists {stated:,} triangles and holds {max(held, 0):,}")
    checks.check_size(path, count)
    exact = bytes(80) + count.to_bytes(4, "little") + data[_HEADER : _HEADER + count * _FACET]
    return [("", _corners(stl.load_stl_binary(BytesIO(exact))))]


def _text_stl(path: Path, data: bytes) -> list[tuple[str, Array]]:
    """trimesh gets a block at a time, so that names stay as they are and other threads run."""
    text, solids, start = data.lower(), [], 0
    while found := _FIRST_FACET.search(text, start):
        *_, name = (
            b"",
            *re.findall(rb"(?<![a-z])solid([^\r\n]*)", data[start : found.start()], re.I),
        )
        start, blocks = found.start(), []
        if (end := text.find(b"endsolid", start)) < 0:
            raise checks.damaged(path, 'it stops before "endsolid"')
        while start < end:
            checkpoint(checks.STAGE, start / len(text))
            stop = max(text.find(b"endfacet", start + _BLOCK, end), 0) or end
            lines = text[start:stop].translate(_PLAIN).replace(b"normal", b"")
            lines = lines.replace(b"vertex", b"\nvertex").replace(b"endloop", b"\nendloop")
            block = BytesIO(b"solid\n%b\nendsolid" % lines)
            blocks.append(
                _corners(stl.load_stl_ascii(block)).reshape(lines.count(b"endloop"), 3, 3)
            )
            start = stop
        solids.append((name.strip(), np.concatenate(blocks)))
    encoding = encoding_of(b"\n".join(name for name, _ in solids))
    return [(name.decode(encoding, KEEP_BYTES), each) for name, each in solids]


def _corners(loaded: dict[str, Any]) -> Array:
    return np.array(loaded.get("vertices", ()), float).reshape(-1, 3, 3)


def _ply(path: Path, data: bytes) -> list[tuple[str, Array]]:
    if not (end := re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data)):
        raise checks.damaged(path, "its header has no end")
    lines = re.findall(
        rb"[\r\n]\s*((?:format|element|property)[^\r\n]*)", data[: end.start()].lower()
    )
    header, body = b"\n".join([b"ply", *lines, b"end_header\n"]), data[end.end() :]
    checks.check_size(path, count := sum(map(int, re.findall(rb"element\s+face\s+(\d+)", header))))
    if not count:
        return []
    if is_text := b"ascii" in lines[0]:  # which keeps all its digits
        header = re.sub(rb"\bfloat(32)?\b", b"double", header)
        body = b"\n".join(row for row in body.replace(b",", b".").splitlines() if row.strip())
    # `load_ply` would cut concave faces wrongly, so its two steps of parsing are called alone.
    stream = BytesIO(header + body)
    elements = ply._parse_header(stream)[0]
    (ply._ply_ascii if is_text else _ply_binary)(elements, stream)
    vertex, face = elements["vertex"]["data"], elements["face"]["data"]
    rings = face["vertex_index" if "vertex_index" in face else "vertex_indices"]
    if getattr(rings, "ndim", 1) == 2:
        corners, sizes = rings.ravel().astype(np.int64), np.full(len(rings), rings.shape[1])
    else:
        corners, sizes = np.concatenate(rings).astype(np.int64), np.fromiter(map(len, rings), int)
    if len(rings) != count or sizes[-1] < 3 or (corners < 0).any():
        raise checks.damaged(path, "its faces are not those that it lists")
    vertices = np.column_stack([vertex[axis] for axis in "xyz"]).astype(float)
    return [("", vertices[triangulate(vertices, corners, sizes)[0]])]


def _ply_binary(elements: dict[str, Any], stream: BytesIO) -> None:
    """trimesh's own refuses faces of mixed sizes, which is how Blender saves them."""
    body, offset = stream.read(), 0
    for element in elements.values():
        kinds = {name: kind.split(", ($LIST,)") for name, kind in element["properties"].items()}
        runs, left, reach = [], element["length"], 64
        while left > 0:  # a run of rows whose lists are equally long
            checkpoint(checks.STAGE, offset / max(len(body), 1))
            fields: list[Any] = []
            for name, (*counter, item) in kinds.items():
                at = offset + np.dtype(fields).itemsize
                shape = [int(np.frombuffer(body, each, 1, at)[0]) for each in counter]
                fields += [*((f"{name} length", each) for each in counter), (name, item, (*shape,))]
            row = np.dtype(fields)
            room = (len(body) - offset) // row.itemsize
            rows = np.frombuffer(body, row, max(min(left, reach, room), 1), offset)
            for name in (name for name, *_ in fields if " " in name):
                rows = rows[: (rows[name] != rows[name][0]).argmax() or None]
            runs.append(rows)
            offset, left, reach = offset + rows.nbytes, left - len(rows), 64 + 4 * len(rows)
        if len({run.dtype for run in runs}) == 1:
            rows = np.concatenate(runs)
            element["data"] = {name: rows[name] for name in kinds}
        else:
            element["data"] = {name: [row for run in runs for row in run[name]] for name in kinds}
