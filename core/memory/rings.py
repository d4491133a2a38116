"""Stacks of 7 rings of 120 real numbers, and the spectra in which the memory keeps them.

Two stacks are compared at the best cyclic shift of all their rings alike, mirrored or not.
"""

from functools import cache

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.memory.correlation import RING_FREQUENCIES, RING_POINTS, RINGS
from sightwalk.core.memory.kernels import RING_WIDTH


def encode_rings(stacks: Array) -> Array:
    """(n, 7, 120) -> (n, RING_WIDTH) float32 patterns of norm 1."""
    from scipy.fft import fft

    stacks = np.asarray(stacks, np.float32)
    if stacks.shape[1:] != (RINGS, RING_POINTS) or not np.isfinite(stacks).all():
        raise InputError(f"A stack must be {RINGS} rings of {RING_POINTS} finite numbers.")
    norms = np.sqrt(np.einsum("nrk,nrk->n", stacks, stacks, dtype=float) * RING_POINTS)
    spectra = fft(stacks).take(RING_FREQUENCIES, axis=2)
    patterns = np.concatenate([spectra.real, spectra.imag], axis=2).reshape(-1, RING_WIDTH)
    patterns /= np.where(norms > 0, norms, 1).astype(np.float32)[:, None]
    patterns[norms == 0, :: RING_WIDTH // RINGS] = RINGS**-0.5  # a point is the smallest sphere
    return patterns


def decode_rings(patterns: Array) -> Array:
    """(n, RING_WIDTH) patterns -> (n, 7, 120) stacks of norm 1."""
    parts = patterns.reshape(-1, RINGS, 2, len(RING_FREQUENCIES))
    half = parts[:, :, 0] + 1j * parts[:, :, 1]
    spectra = np.empty((len(parts), RINGS, RING_POINTS), complex)
    spectra[..., -RING_FREQUENCIES], spectra[..., RING_FREQUENCIES] = half.conj(), half
    return np.fft.ifft(spectra, norm="ortho").real


def align_rings(stack: Array, onto: Array) -> tuple[Array, bool]:
    """A (7, 120) stack shifted to fit another best, and whether it was mirrored first."""
    sides = np.array([stack, stack[:, ::-1]])
    fits = np.fft.irfft((np.fft.rfft(sides).conj() * np.fft.rfft(onto)).sum(axis=1))
    mirrored, shift = divmod(int(fits.argmax()), RING_POINTS)
    return np.roll(sides[mirrored], shift, axis=1), bool(mirrored)


@cache
def ring_turns() -> Array:
    """(120, 128): what each shift multiplies a ring's spectrum by."""
    angles = 2 * np.pi / RING_POINTS * np.outer(np.arange(RING_POINTS), RING_FREQUENCIES)
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)
