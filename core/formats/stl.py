"""STL, as text or binary. It states neither a unit nor an up axis."""

import re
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
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.formats.text import KEEP_BYTES, encoding_of
from sightwalk.core.work import checkpoint

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_FIRST_FACET = re.compile(rb"\bfacet\s+normal")
_BLOCK = 2**20


def read(path: Path) -> Scene:
    checkpoint(STAGE)
    start = check_file(path)
    with parsing(path):
        if b"\0" in start:
            parts = [Part(path.stem, _binary(path, start), is_unnamed=True)]
        elif re.match(rb"\W*solid", start, re.I):
            parts = _text(path)
        else:
            raise wrong_type(path, "STL")
    return Scene(path.stem, check_parts(path, parts), usual_up="z")


def _binary(path: Path, start: bytes) -> Array:
    stated = int.from_bytes(start[_HEADER - 4 : _HEADER], "little")
    held, spare = divmod(path.stat().st_size - _HEADER, _FACET.itemsize)
    # Some programs leave the count at 0.
    count = held if stated == spare == 0 else stated
    if not 0 <= count <= held or held > count + 20:
        raise damaged(path, f"it lists {stated:,} triangles and holds {max(held, 0):,}")
    check_size(path, count)
    return np.frombuffer(read_bytes(path), _FACET, count, _HEADER)["corners"].astype(float)


def _text(path: Path) -> list[Part]:
    data = read_bytes(path)
    text = data.lower()
    if text.rfind(b"endsolid") < text.rfind(b"facet"):
        raise damaged(path, 'it stops before "endsolid"')
    solids, start = [], 0
    while found := _FIRST_FACET.search(text, start):
        first = found.start()
        end = text.find(b"endsolid", first)
        heading = re.findall(rb"(?<![a-z])solid([^\r\n]*)", data[start:first], re.I)
        solids.append((heading[-1].strip() if heading else b"", _corners(text, first, end)))
        start = end + 1
    encoding = encoding_of(b"\n".join(name for name, _ in solids))
    return [
        Part(name.decode(encoding, KEEP_BYTES) or path.stem, each, is_unnamed=not name)
        for name, each in solids
    ]


def _corners(text: bytes, start: int, end: int) -> Array:
    """Block by block, so that other threads get their turn."""
    blocks = []
    while start < end:
        checkpoint(STAGE, start / len(text))
        stop = text.find(b"endfacet", start + _BLOCK, end)
        stop = end if stop < 0 else stop
        loops = re.findall(rb"loop\s+vertex([^l]*)loop", text[start:stop])
        numbers = b" ".join(loops).replace(b"vertex", b"").replace(b"end", b"").replace(b",", b".")
        facets = text.count(b"endloop", start, stop)
        blocks.append(np.fromstring(numbers, sep=" ").reshape(facets, 3, 3))
        start = stop
    return np.concatenate(blocks)
