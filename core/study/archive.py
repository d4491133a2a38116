"""A zip file that holds one JSON document and the arrays that it points to. It runs no code."""

import io
import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal, TypeVar, get_origin

import msgspec
import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.work import checkpoint

Value = TypeVar("Value")

DOCUMENT, ARRAYS = "study.json", "arrays.bin"
LIMITS = {DOCUMENT: 2**28, ARRAYS: 2**32}
"""The most bytes that each may unpack to."""
_ALWAYS_ALLOWED, _MOST_SWELLING = 2**24, 40
_CHUNK = 2**22
DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    ArithmeticError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    msgspec.MsgspecError,
)
"""What reading bytes or JSON of the wrong shape can raise."""


class _Span(msgspec.Struct):
    type: Literal["<f8", "<f4", "<i8", "<i4", "<i2", "|i1", "<u8", "<u4", "<u2", "|u1", "|b1"]
    shape: tuple[int, ...]
    offset: int


class Packer:
    """Turns dataclasses into plain JSON values, and collects their arrays."""

    def __init__(self) -> None:
        self.arrays = bytearray()

    def plain(self, value: Any) -> Any:
        return msgspec.to_builtins(value, enc_hook=self._plain_array)

    def _plain_array(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        array = np.ascontiguousarray(value, value.dtype.newbyteorder("<"))
        self.arrays += bytes(-len(self.arrays) % 8)
        span = {"type": array.dtype.str, "shape": array.shape, "offset": len(self.arrays)}
        self.arrays += array.tobytes()
        return span


class Unpacker:
    """Turns plain JSON values into dataclasses, as their annotations say."""

    def __init__(self, arrays: bytearray) -> None:
        self._arrays, self._unclaimed = arrays, len(arrays)

    def typed(self, plain: Any, kind: type[Value]) -> Value:
        return msgspec.convert(plain, kind, strict=False, dec_hook=self._array)

    def _array(self, kind: Any, plain: Any) -> Array:
        if (get_origin(kind) or kind) is not np.ndarray:
            raise TypeError(f"{kind} cannot be stored")
        span = msgspec.convert(plain, _Span)
        if len(span.shape) > 4 or not all(0 <= side <= 2**31 for side in span.shape):
            raise ValueError("an array has an impossible shape")
        count = math.prod(span.shape)
        # Counting every claim stops many arrays from naming the same bytes.
        self._unclaimed -= count * np.dtype(span.type).itemsize
        if self._unclaimed < 0:
            raise ValueError("its arrays are larger than the file")
        return np.frombuffer(self._arrays, span.type, count, span.offset).reshape(span.shape)


def packed(document: Any, arrays: bytearray) -> memoryview:
    members = {DOCUMENT: json.dumps(document, separators=(",", ":")).encode(), ARRAYS: arrays}
    if any(len(members[name]) > limit for name, limit in LIMITS.items()):
        raise InputError("The model is too large for a study. Export less of it, and open that.")
    data = _zipped(members, zipfile.ZIP_DEFLATED)
    if _swells(sum(map(len, members.values())), len(data)):
        return _zipped(members, zipfile.ZIP_STORED)  # or it would be taken for a zip bomb
    return data


def unpacked(path: Path) -> tuple[Any, bytearray]:
    with zipfile.ZipFile(path) as archive:
        document, arrays = archive.getinfo(DOCUMENT), archive.getinfo(ARRAYS)
        too_large = any(archive.getinfo(name).file_size > limit for name, limit in LIMITS.items())
        if too_large or _swells(document.file_size + arrays.file_size, path.stat().st_size):
            raise ValueError("it unpacks to far more than a study of its size can")
        return json.loads(_read(archive, document)), _read(archive, arrays)


def _swells(contents: int, size: int) -> bool:
    return contents > _ALWAYS_ALLOWED + _MOST_SWELLING * size


def _zipped(members: dict[str, Any], method: int) -> memoryview:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method, compresslevel=1) as archive:
        for name, data in members.items():
            with archive.open(name, "w", force_zip64=len(data) > 2**30) as member:
                for start in range(0, len(data), _CHUNK):
                    checkpoint("Packing", start / len(data))
                    member.write(memoryview(data)[start : start + _CHUNK])
    return stream.getbuffer()


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytearray:
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is packed in an unknown way")
    data = bytearray()
    with archive.open(entry) as member:
        while chunk := member.read(_CHUNK):
            checkpoint("Reading the study", len(data) / entry.file_size)
            data += chunk
    return data
