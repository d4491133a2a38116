"""Embree's C interface, in the library that embreex ships.

embreex itself casts one ray at a time. Packets of neighbouring rays are several times faster.
"""

import ctypes
import weakref
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from functools import cache
from importlib import import_module, metadata
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array, kernel

PACKET = 16
# The fields of an RTCRayHit, and the rows of an RTCRayHit16.
_ORIGIN, _DIRECTION, _FAR, _MASK, _FACE, _GEOMETRY, _ROWS = 0, 4, 8, 9, 17, 18, 32
_ROBUST, _MEDIUM_QUALITY, _HIGH_QUALITY, _COHERENT = 4, 1, 2, 1 << 16
_TRIANGLES, _INDICES, _VERTICES, _UINT3, _FLOAT3 = 0, 0, 1, 0x5003, 0x9003
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "rtcNewDevice": (c_void_p, c_char_p),
    "rtcGetDeviceError": (c_int, c_void_p),
    "rtcNewScene": (c_void_p, c_void_p),
    "rtcSetSceneFlags": (None, c_void_p, c_int),
    "rtcSetSceneBuildQuality": (None, c_void_p, c_int),
    "rtcNewGeometry": (c_void_p, c_void_p, c_int),
    "rtcSetNewGeometryBuffer": (c_void_p, c_void_p, c_int, c_int, c_int, c_size_t, c_size_t),
    "rtcCommitGeometry": (None, c_void_p),
    "rtcAttachGeometry": (c_int, c_void_p, c_void_p),
    "rtcReleaseGeometry": (None, c_void_p),
    "rtcCommitScene": (None, c_void_p),
    "rtcReleaseScene": (None, c_void_p),
    "rtcIntersect1": (None, c_size_t, c_size_t, c_size_t),
    "rtcIntersect16": (None, c_size_t, c_size_t, c_size_t, c_size_t),
}


@cache
def _embree() -> tuple[ctypes.CDLL, int]:
    """The library and its device."""
    import_module("embreex.rtcore")  # loads what the library depends on
    shipped = metadata.files("embreex") or []
    file = next(each for each in shipped if each.name.removeprefix("lib").startswith("embree4"))
    library = ctypes.CDLL(str(file.locate()))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library, library.rtcNewDevice(None)


class RayScene:
    """(n, 3, 3) triangles, among which any number of threads may cast at once.

    Keep coordinates small, as Embree's are float32. A `quick` scene is built sooner, but is slower.
    """

    def __init__(self, triangles: Array, quick: bool = False) -> None:
        embree, device = _embree()
        self._scene = embree.rtcNewScene(device)
        weakref.finalize(self, embree.rtcReleaseScene, self._scene).atexit = False
        embree.rtcSetSceneFlags(self._scene, _ROBUST)
        embree.rtcSetSceneBuildQuality(self._scene, _MEDIUM_QUALITY if quick else _HIGH_QUALITY)
        geometry = embree.rtcNewGeometry(device, _TRIANGLES)
        for kind, form, values in (
            (_VERTICES, _FLOAT3, np.ascontiguousarray(triangles, np.float32)),
            (_INDICES, _UINT3, np.arange(3 * len(triangles), dtype=np.uint32)),
        ):
            if to := embree.rtcSetNewGeometryBuffer(geometry, kind, 0, form, 12, values.size // 3):
                ctypes.memmove(to, values.ctypes.data, values.nbytes)
        embree.rtcCommitGeometry(geometry)
        embree.rtcAttachGeometry(self._scene, geometry)
        embree.rtcReleaseGeometry(geometry)
        embree.rtcCommitScene(self._scene)
        if code := embree.rtcGetDeviceError(device):
            raise RuntimeError(f"Embree could not build its scene (error {code}).")

    def cast(self, eyes: Array, facing: Array, fan: Array) -> Array:
        """(eyes, rays) the triangle that each ray meets, or -1.

        `fan` is (3, rays) directions, and is turned about z by each eye's `facing`, in radians.
        """
        return _cast(_embree()[0].rtcIntersect16, self._scene, eyes, facing, fan)

    def between(self, starts: Array, ends: Array) -> Array:
        """The index of a triangle on each line, or -1 where it is clear."""
        lines = starts.astype(np.float32), (ends - starts).astype(np.float32)
        return _between(_embree()[0].rtcIntersect1, self._scene, *lines)


@kernel
def _aligned(size: int) -> Array:
    memory = np.zeros(size + 16, np.int32)
    skip = -np.int64(memory.ctypes.data) % 64 // 4  # Embree needs 64-byte alignment
    return memory[skip : skip + size]


@kernel
def _between(intersect: Any, scene: int, starts: Array, along: Array) -> Array:
    faces, whole = np.full(len(starts), -1, np.int32), _aligned(_ROWS)
    real, whole[_MASK] = whole.view(np.float32), -1
    for row in range(len(starts)):
        if along[row, 0] or along[row, 1] or along[row, 2]:
            for axis in range(3):
                real[_ORIGIN + axis], real[_DIRECTION + axis] = starts[row, axis], along[row, axis]
            real[_FAR], whole[_FACE], whole[_GEOMETRY] = 1, -1, -1
            intersect(scene, whole.ctypes.data, 0)
            faces[row] = whole[_FACE]
    return faces


@kernel
def _cast(intersect: Any, scene: int, eyes: Array, facing: Array, fan: Array) -> Array:
    count = fan.shape[1]
    faces = np.empty((len(eyes), count), np.int32)
    whole = _aligned((_ROWS + 2) * PACKET).reshape(-1, PACKET)
    real, valid, options = whole.view(np.float32), whole[_ROWS], whole[_ROWS + 1]
    valid[:], whole[_MASK], options[0], options[1] = -1, -1, _COHERENT, -1
    for row in range(len(eyes)):
        cos, sin = np.cos(facing[row]), np.sin(facing[row])
        for axis in range(3):
            real[_ORIGIN + axis] = eyes[row, axis]
        for first in range(0, count, PACKET):
            for lane in range(PACKET):
                ray = np.uintp(min(first + lane, count - 1))
                real[_DIRECTION, lane] = cos * fan[0, ray] - sin * fan[1, ray]
                real[_DIRECTION + 1, lane] = sin * fan[0, ray] + cos * fan[1, ray]
                real[_DIRECTION + 2, lane] = fan[2, ray]
                real[_FAR, lane] = np.inf
                whole[_FACE, lane] = whole[_GEOMETRY, lane] = -1
            intersect(valid.ctypes.data, scene, whole.ctypes.data, options.ctypes.data)
            for lane in range(min(PACKET, count - first)):
                faces[row, np.uintp(first + lane)] = whole[_FACE, lane]
    return faces
