"""Closed outlines of 360 points, and the spectra in which the memory keeps them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.memory.correlation import FREQUENCIES, POINTS, POWERS
from sightwalk.core.memory.kernels import SKETCH, SPECTRUM, align_shape, sketch_shapes

WIDTH = SPECTRUM + SKETCH


class Alignment(NamedTuple):
    outline: Array  # (360,) complex: centred, of norm 1, and laid over the other outline
    distance: float  # Procrustes disparity, 0 to 1
    shift: int
    mirrored: bool


def encode_shapes(outlines: Array) -> Array:
    """(n, 360) complex points -> (n, WIDTH) float32 patterns, free of position and size."""
    from scipy.fft import fft

    outlines = np.asarray(outlines)
    if outlines.ndim != 2 or outlines.shape[1] != POINTS or not np.isfinite(outlines).all():
        raise InputError(f"A shape must be {POINTS} finite points, given as complex numbers.")
    centred = (outlines - outlines.mean(axis=1, keepdims=True)).astype(np.complex64, copy=False)
    spectra = fft(centred, overwrite_x=True).take(FREQUENCIES, axis=1)
    shapes = np.empty((len(outlines), WIDTH), np.float32)
    parts = shapes[:, :SPECTRUM]
    parts[:, :POINTS], parts[:, POINTS:] = spectra.real, spectra.imag
    parts[~parts.any(axis=1), :POINTS] = FREQUENCIES == 1  # a point is the smallest of circles
    parts /= np.sqrt(np.einsum("nk,nk->n", parts, parts))[:, None]
    sketch_shapes(shapes)
    return shapes


def decode_shapes(shapes: Array) -> Array:
    """(n, WIDTH) patterns -> (n, 360) complex points, centred and of norm 1."""
    spectra = np.empty((len(shapes), POINTS), complex)
    spectra[:, FREQUENCIES] = shapes[:, :POINTS] + 1j * shapes[:, POINTS:SPECTRUM]
    return np.fft.ifft(spectra, norm="ortho")


def align(outline: Array, onto: Array) -> Alignment:
    """Shift, mirror and turn one (360,) complex outline to fit another best."""
    shape, centre = encode_shapes(np.array([outline, onto]))
    aligned = np.empty_like(shape)
    overlap, shift, mirrored = align_shape(shape, centre, turns(), scratch(), aligned)
    return Alignment(decode_shapes(aligned[None])[0], 1 - overlap**2, shift, mirrored)


@cache
def turns() -> Array:
    """(360, 720): what each shift multiplies a spectrum by."""
    angles = np.radians(np.outer(np.arange(POINTS), FREQUENCIES) % POINTS)
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)


def scratch() -> Array:
    return np.empty(POWERS, np.float32)
