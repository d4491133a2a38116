"""Wavefront OBJ. All lines of one kind are parsed at once, as arrays."""

import codecs
import re
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.files import read_bytes
from sightwalk.core.formats.model_files import STAGE, check_file, check_size
from sightwalk.core.formats.mtl import find_opacities, material_files
from sightwalk.core.formats.polygons import triangulate
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.text import KEEP_BYTES, encoding_of
from sightwalk.core.formats.units import metres_per
from sightwalk.core.work import checkpoint

_REMEDY = "Export or copy the model again."
_LAST_KEYWORDS = ("f", "v", "l", "p", "s", "g", "end")
_NAMING = ("o", "g", "usemtl")
_UNITS_COMMENT = re.compile(rb"^#.*?\b(?:units?\s*[=:]\s*(\w+)|uses (\w+) as units)", re.M | re.I)


class _Lines:
    """The lines of a file, found by keyword without a Python loop over them."""

    def __init__(self, name: str, data: bytes) -> None:
        data = data.replace(b"\r\n", b"\n").translate(bytes.maketrans(b"\r\t", b"\n "))
        if b"\\\n" in data:
            data = re.sub(rb"(?<=[ \d])\\\n", b" ", data)
        self.name = name
        self.ends_mid_line = not data.rstrip(b" ").endswith(b"\n")
        self.data = re.sub(rb"\n +", b"\n", data.lstrip(b" ")) + b"\n"
        self.codes = np.frombuffer(self.data, np.uint8)
        self.ends = np.flatnonzero(self.codes == ord("\n"))
        self.starts = np.r_[0, self.ends[:-1] + 1]
        named = np.concatenate([self.find(keyword) for keyword in (*_NAMING, "mtllib")])
        self.encoding = encoding_of(b"\n".join(dict.fromkeys(map(self.line, named.tolist()))))

    def find(self, keyword: str) -> Array:
        """The numbers of the lines that start with this word."""
        rows = np.flatnonzero(self.codes[self.starts] == ord(keyword[0]))
        for offset, letter in enumerate(keyword[1:], 1):
            rows = rows[self.codes[self.starts[rows] + offset] == ord(letter)]
        return rows[self.codes[self.starts[rows] + len(keyword)] <= ord(" ")]

    def line(self, row: int) -> bytes:
        return self.data[self.starts[row] : self.ends[row]]

    def text(self, row: int) -> str:
        return self.decoded(self.line(row))

    def argument(self, row: int) -> bytes:
        return self.line(row).partition(b" ")[2].strip()

    def decoded(self, text: bytes) -> str:
        return text.decode(self.encoding, KEEP_BYTES)

    def numbers(self, rows: Array, dtype: type) -> tuple[Array, Array]:
        """The numbers after a one-letter keyword on these lines, and how many each line has.

        Of a corner such as 7/2/5, only the first number is kept.
        """
        chosen = np.zeros(len(self.starts), bool)
        chosen[rows] = True
        mask = np.repeat(chosen, self.ends - self.starts + 1)
        mask[self.starts[rows]] = False
        block = self.codes[mask].tobytes().replace(b",", b".")
        block = _before_slashes(re.sub(rb"#.*", b"", block))
        codes = np.frombuffer(block, np.uint8)
        blank = codes <= ord(" ")
        word_starts = np.flatnonzero(blank[:-1] & ~blank[1:])
        counts = np.diff(np.searchsorted(word_starts, np.flatnonzero(codes == 10)), prepend=0)
        if (counts < 3).any():
            raise self.damaged(rows[np.argmax(counts < 3)], "is incomplete")
        if (values := _parse(block, dtype, len(word_starts))) is not None:
            return values, counts
        lines = zip(rows, block.split(b"\n"), counts, strict=False)
        row = next((row for row, line, n in lines if _parse(line, dtype, n) is None), rows[-1])
        raise self.damaged(row, "holds something other than numbers")

    def damaged(self, row: int, fault: str) -> InputError:
        return InputError(
            f'{self.name} is cut short or damaged: line {row + 1} ("{self.text(row)[:60]}") '
            f"{fault}. {_REMEDY}"
        )


def companions(path: Path) -> dict[str, Path]:
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    named = b"\n".join(re.findall(rb"mtllib[^\r\n]*", data))
    # Only other alphabets need the whole file, whose names help to tell the encoding.
    return material_files(path, _libraries(_Lines(path.name, named if named.isascii() else data)))


def _libraries(lines: _Lines) -> list[str]:
    return [lines.decoded(lines.argument(row)) for row in lines.find("mtllib")]


def read(path: Path) -> Scene:
    checkpoint(STAGE)
    check_file(path)
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    lines = _Lines(path.name, data)
    vertex_rows, face_rows = lines.find("v"), lines.find("f")
    if b"\0" in data[:1024] or not len(vertex_rows):
        raise InputError(
            f"{path.name} is not a Wavefront OBJ model: it lists no vertices as plain text. "
            "Export the model as OBJ; renaming a file does not convert it."
        )
    if not len(face_rows):
        raise InputError(
            f"{path.name} has vertices but no faces, so it is cut short or holds only points "
            "and curves. Export the model again, as a polygon mesh."
        )
    check_size(path, len(face_rows))
    vertices = _vertices(lines, vertex_rows)
    checkpoint(STAGE, 0.4)
    corners, sizes = _faces(lines, face_rows, vertex_rows)
    ending_notes = _check_ending(lines, vertex_rows, face_rows, corners)
    checkpoint(STAGE, 0.7)
    triangles, face_of = triangulate(vertices, corners, sizes)

    labels, label_of = _labels(lines, face_rows)
    label_of = label_of[face_of]
    order = np.argsort(label_of, kind="stable")
    present, firsts = np.unique(label_of[order], return_index=True)
    labels = [labels[index] for index in present]
    used = {material: lines.decoded(material) for _, material in labels if material}
    opacities, notes = find_opacities(path, _libraries(lines), used)
    pieces = np.split(vertices[triangles[order]], firsts[1:])
    parts = tuple(
        Part(
            lines.decoded(name) or path.stem,
            piece,
            material=used.get(material, ""),
            opacity=opacities.get(material, 1.0),
            is_unnamed=not name,
        )
        for (name, material), piece in zip(labels, pieces, strict=True)
    )
    stated = _UNITS_COMMENT.search(lines.data[: min(lines.starts[vertex_rows[0]], 4096)])
    scale = metres_per((stated[1] or stated[2]).decode()) if stated else None
    return Scene(path.stem, parts, scale, notes=(*ending_notes, *notes))


def _before_slashes(block: bytes) -> bytes:
    """Cut each word at its first slash, several times faster than a regular expression."""
    if b"/" not in block:
        return block
    codes = np.frombuffer(block, np.uint8)
    breaks = np.flatnonzero((codes <= ord(" ")) | (codes == ord("/")))
    keep = np.repeat(codes[breaks] != ord("/"), np.diff(breaks, append=len(codes)))
    return codes[keep].tobytes()


def _parse(block: bytes, dtype: type, count: int) -> Array | None:
    try:
        values: Array = np.fromstring(block, dtype, sep=" ")
    except ValueError:
        return None
    return values if len(values) == count and np.isfinite(values).all() else None


def _vertices(lines: _Lines, rows: Array) -> Array:
    """(n, 3), without the weights or colours that may follow x, y and z."""
    values, counts = lines.numbers(rows, np.float64)
    return values[(np.cumsum(counts) - counts)[:, None] + np.arange(3)]


def _faces(lines: _Lines, rows: Array, vertex_rows: Array) -> tuple[Array, Array]:
    """The vertex of every corner, counted from 0, and the number of corners of each face."""
    numbers, sizes = lines.numbers(rows, np.int64)
    so_far = np.repeat(np.searchsorted(vertex_rows, rows), sizes)
    corners = np.where(numbers < 0, so_far + numbers, numbers - 1)
    missing = (corners < 0) | (corners >= len(vertex_rows))
    if missing.any():
        first = missing.argmax()
        fault = f"uses vertex {numbers[first]}, but the file has {len(vertex_rows)} vertices"
        raise lines.damaged(np.repeat(rows, sizes)[first], fault)
    return corners, sizes


def _check_ending(lines: _Lines, vertex_rows: Array, face_rows: Array, corners: Array) -> list[str]:
    """OBJ has no end mark. Refuse a file that is plainly cut, and note one that may be."""
    earlier_face = face_rows[face_rows < vertex_rows[-1]].max(initial=-1)
    has_curves = any((lines.find(kind) > earlier_face).any() for kind in ("l", "p", "curv"))
    unused = 0 if has_curves else len(vertex_rows) - 1 - corners.max()
    # A complete file may have a few loose vertices. A cut leaves a good share of the last object's.
    awaits_faces = unused > max(8, 0.05 * (vertex_rows > earlier_face).sum())

    row = len(lines.starts) - 1
    if lines.ends_mid_line and not lines.text(row).startswith("#"):
        keyword, *words = lines.text(row).partition("#")[0].split() or [""]
        corner_forms = {re.sub(r"-?\d+", "1", word) for word in words if keyword == "f"}
        if awaits_faces or len(corner_forms) > 1 or keyword not in _LAST_KEYWORDS:
            raise lines.damaged(row, "is where the file stops")
        return ["The file's last line has no line break. Check that the model is complete."]
    if unused:
        return ["The file ends with vertices that no face uses. Check that the model is complete."]
    return []


def _labels(lines: _Lines, face_rows: Array) -> tuple[list[tuple[bytes, bytes]], Array]:
    """The distinct (name, material) pairs, and which of them each face has."""
    state = dict.fromkeys(_NAMING, b"")
    changes = sorted((row, keyword) for keyword in state for row in lines.find(keyword).tolist())
    numbers = {(b"", b""): 0}
    in_force = [0]
    faces_before = np.searchsorted(face_rows, [row for row, _ in changes]).tolist()
    group_start, holds_objects = 0, False
    for (row, keyword), faces in zip(changes, faces_before, strict=True):
        if keyword == "g":
            group_start, holds_objects = faces, not state["o"]
        elif keyword == "o":
            # A group lasts through the objects named after it. One named within an object ends
            # with it, as Blender means it to.
            holds_objects |= faces == group_start
            state["g"] = state["g"] if holds_objects else b""
        state[keyword] = lines.argument(row)
        levels = list(dict.fromkeys(filter(None, (state["o"], state["g"]))))
        name = b" / ".join(levels[::-1]) if holds_objects else b" ".join(levels)
        material = b"" if state["usemtl"] in (b"(null)", b"None") else state["usemtl"]
        in_force.append(numbers.setdefault((name, material), len(numbers)))
    latest = np.searchsorted([row for row, _ in changes], face_rows)
    return list(numbers), np.array(in_force)[latest]
