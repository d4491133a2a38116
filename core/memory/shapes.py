"""Closed outlines of 360 points, and the spectra in which the memory keeps them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.errors import InputError
from sightwalk.core.memory.correlation import FREQUENCIES, POINTS, POWERS
from sightwalk.core.memory.kernels import SPECTRUM, WIDTH, align_shape, sketch_shapes


class Alignment(NamedTuple):
    outline: Array  # (360,) complex: centred, of norm 1, and laid over the other outline
    distance: float  # Procrustes disparity, 0 to 1
    shift: int
    mirrored: bool


def encode_shapes(outlines: Array) -> Array:
    """(n, 360) complex points -> (n, WIDTH) float32 patterns, free of position and size."""
    from scipy.fft import fft

    outlines = np.ascontiguousarray(outlines, complex)
    if outlines.shape[1:] != (POINTS,) or not np.isfinite(outlines.view(float)).all():
        raise InputError(f"A shape must be {POINTS} finite points, given as complex numbers.")
    spectra = fft(_centred(outlines), overwrite_x=True)
    shapes = empty_rows(len(outlines))
    _pack(spectra, shapes)
    sketch_shapes(shapes)
    return shapes


@kernel
def _centred(outlines: Array) -> Array:
    centred = np.empty(outlines.shape, np.complex64)
    for n in range(len(outlines)):
        total = 0j
        for k in range(POINTS):
            total += outlines[n, k]
        mean = total / POINTS
        for k in range(POINTS):
            centred[n, k] = outlines[n, k] - mean
    return centred


@kernel
def _pack(spectra: Array, shapes: Array) -> None:
    for n in range(len(spectra)):
        power = 0.0
        for term in spectra[n]:
            power += np.float64(term.real) ** 2 + np.float64(term.imag) ** 2
        if not power:  # a point is the smallest of circles
            spectra[n, 1] = power = 1.0
        scale = 1 / np.sqrt(power)
        for k in range(POINTS):
            term = spectra[n, FREQUENCIES[k]]
            shapes[n, k], shapes[n, POINTS + k] = term.real * scale, term.imag * scale


def decode_shapes(shapes: Array) -> Array:
    """(n, WIDTH) patterns -> (n, 360) complex points, centred and of norm 1."""
    spectra = np.empty((len(shapes), POINTS), complex)
    spectra[:, FREQUENCIES] = shapes[:, :POINTS] + 1j * shapes[:, POINTS:SPECTRUM]
    return np.fft.ifft(spectra, norm="ortho")


def align(outline: Array, onto: Array) -> Alignment:
    """Shift, mirror and turn one (360,) complex outline to fit another best."""
    shape, centre = encode_shapes(np.array([outline, onto]))
    aligned = np.empty((2, WIDTH), np.float32)
    fits = [align_shape(shape, centre, side, turns(), scratch(), aligned[side]) for side in (0, 1)]
    side = int(fits[1][0] > fits[0][0])
    overlap, shift = fits[side]
    return Alignment(decode_shapes(aligned)[side], 1 - overlap**2, shift, bool(side))


def empty_rows(count: int, width: int = WIDTH, dtype: type = np.float32) -> Array:
    """An array that starts on a cache line, as a vector load across two lines is slow."""
    size = count * width * np.dtype(dtype).itemsize
    raw = np.empty(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(count, width)


@cache
def turns() -> Array:
    """(360, 720): what each shift multiplies a spectrum by."""
    angles = np.radians(np.outer(np.arange(POINTS), FREQUENCIES) % POINTS)
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def scratch() -> Array:
    return empty_rows(1, POWERS)[0]
