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
# The rows of an RTCRayHit16.
_ORIGIN, _DIRECTION, _FAR, _MASK, _FACE, _GEOMETRY, _ROWS = 0, 4, 8, 9, 17, 18, 32
_ROBUST, _HIGH_QUALITY, _COHERENT = 4, 2, 1 << 16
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
    """(n, 3, 3) triangles, among which any number of threads may cast at once."""

    def __init__(self, triangles: Array) -> None:
        embree, device = _embree()
        self._scene = embree.rtcNewScene(device)
        weakref.finalize(self, embree.rtcReleaseScene, self._scene).atexit = False
        embree.rtcSetSceneFlags(self._scene, _ROBUST)
        embree.rtcSetSceneBuildQuality(self._scene, _HIGH_QUALITY)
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


@kernel
def _cast(intersect: Any, scene: int, eyes: Array, facing: Array, fan: Array) -> Array:
    count = fan.shape[1]
    faces = np.empty((len(eyes), count), np.int32)
    memory = np.zeros((_ROWS + 3) * PACKET, np.int32)
    skip = -np.int64(memory.ctypes.data) % 64 // 4  # Embree needs 64-byte alignment
    whole = memory[skip : skip + (_ROWS + 2) * PACKET].reshape(-1, PACKET)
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
