"""How well two shapes overlap at all 360 cyclic shifts, as straight-line vector code.

The overlaps are the inverse Fourier transform of a product of spectra. A library transform of so
few points spends most of its time on set-up, so this one is written out for LLVM, eight numbers
to an instruction. As 360 = 8 × 9 × 5 has coprime factors, it is three small transforms with no
twiddles between them (Good and Thomas), provided the frequencies lie in the order `FREQUENCIES`.
A sketch of the 56 = 8 × 7 lowest frequencies goes through the same code at an eighth of the cost.
Where an instruction takes sixteen numbers, the mirror image rides in the other eight.
Stacks of real rings, of 120 = 8 × 15 points each, take one such transform for both sides.

numba's cache misses edits to this file: delete `__pycache__` beside it after one.
"""

import cmath
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from sightwalk.core.memory.vector_instructions import (
    LANES,
    WIDE,
    Complex,
    Lanes,
    Rows,
    are_floats,
    loop,
    transpose,
)

POINTS = 360

_nine, _five, _eight = np.indices((9, 5, 8)).reshape(3, -1)
FREQUENCIES = (40 * _nine + 72 * _five + 45 * _eight) % POINTS
"""A spectrum is stored as the real parts of these frequencies, then their imaginary parts."""

_shift = np.arange(POINTS)
_row = _shift % 5 * 9 + _shift % 9
POWER_OF_SHIFT = _row // LANES * 64 + _shift % 8 * LANES + _row % LANES
"""Where `peak_power` writes the result for each shift."""
POWERS = (3 * 48 + 1) * 2 * LANES  # with room to work in, on both sides at once

SKETCH_POINTS = 56
_seven, _eight = np.indices((7, 8)).reshape(2, -1)
SKETCH_OFFSETS = (8 * _seven + 7 * _eight + 28) % SKETCH_POINTS - 28
"""The frequencies of a sketch, less 1, which is that of a circle. It follows the spectrum."""

RINGS, RING_POINTS = 7, 120
_fifteen, _eight = np.indices((8, 8)).reshape(2, -1)
RING_FREQUENCIES = (8 * _fifteen + 15 * _eight) % RING_POINTS
"""Each ring's spectrum is stored likewise. The frequencies left out are conjugates of these."""
_shift = np.arange(RING_POINTS)
FIT_OF_SHIFT = _shift % 15 // LANES * 64 + _shift % 8 * LANES + _shift % 15 % LANES
"""Where `ring_overlap` writes the result for each shift. The mirror image's is `MIRRORED` later."""
MIRRORED = 128
_OPPOSITE = [-lane % LANES for lane in range(LANES)]


def _transform(terms: list[Complex]) -> list[Complex]:
    """The unscaled inverse Fourier transform of a few terms, lane by lane."""
    size = len(terms)
    radix = next(factor for factor in range(2, size + 1) if size % factor == 0)
    if radix < size:
        parts = [_transform(terms[first::radix]) for first in range(radix)]
        joined = [
            _transform([part[k].turned(first * k / size) for first, part in enumerate(parts)])
            for k in range(size // radix)
        ]
        return [column[k] for k in range(radix) for column in joined]
    if size == 2:
        return [terms[0] + terms[1], terms[0] - terms[1]]
    half = range(1, size // 2 + 1)
    sums = [terms[n] + terms[-n] for n in half]
    differences = [terms[n] - terms[-n] for n in half]
    result = [sum(sums, terms[0])] * size
    for k in half:
        roots = [cmath.exp(2j * cmath.pi * n * k / size) for n in half]
        even = sum((term * root.real for term, root in zip(sums, roots, strict=True)), terms[0])
        first, *rest = (term * root.imag for term, root in zip(differences, roots, strict=True))
        odd = sum(rest, first).turned(0.25)
        result[k], result[-k] = even + odd, even - odd
    return result


def _products(shape: Rows, centre: Rows, side: Lanes, count: int) -> list[Complex]:
    def term(rows: Rows, n: int) -> Complex:
        return Complex(rows[n].re.repeated(side.groups), rows[n].im.repeated(side.groups))

    shapes = (term(shape, n) for n in range(count))
    pairs = ((Complex(x.re, x.im * side), term(centre, n)) for n, x in enumerate(shapes))
    return [Complex(x.re * c.re + x.im * c.im, x.im * c.re - x.re * c.im) for x, c in pairs]


def _across(square: list[Complex]) -> list[Complex]:
    """Transform across the lanes of eight rows."""
    columns = transpose([z.re for z in square]), transpose([z.im for z in square])
    return _transform(list(map(Complex, *columns)))


def _powers_across(square: list[Complex]) -> list[Lanes]:
    return [z.re * z.re + z.im * z.im for z in _across(square)]


def _greatest(rows: list[Lanes]) -> Lanes:
    while len(rows) > 1:  # in pairs, so that the comparisons need not wait for each other
        rows = list(map(Lanes.greater, rows[::2], rows[1::2]))
    return rows[0]


def _emit_sketch(shape: Rows, centre: Rows, side: Lanes, powers: Rows) -> Lanes:
    shape, centre = (replace(s.from_row(2 * s.gap), gap=7) for s in (shape, centre))
    rows = _transform(_products(shape, centre, side, 7))
    return _greatest(_powers_across(rows + rows[-1:]))


def _emit_spectrum(shape: Rows, centre: Rows, side: Lanes, powers: Rows) -> Lanes:
    powers = replace(powers, groups=side.groups)
    code, work = shape.code, replace(powers.from_row(48), gap=48)
    with loop(code, 9) as nine:
        terms = _products(shape.from_row(nine, 5), centre.from_row(nine, 5), side, 5)
        for five, value in enumerate(_transform(terms)):
            work.from_row(nine)[five * 9] = value
    with loop(code, 5) as five:
        run = work.from_row(five, 9)
        for nine, value in enumerate(_transform([run[n] for n in range(9)])):
            run[nine] = value
    for row in (45, 46, 47):  # these fill the last square of eight
        work[row] = work[44]
    work.store(96, Lanes.filled(code).repeated(side.groups))
    with loop(code, 6) as square:
        found = _powers_across([work.from_row(square, LANES)[n] for n in range(LANES)])
        for row, power in enumerate(found):
            powers.from_row(square, LANES).store(row, power)
        work.store(96, work.load(96).greater(_greatest(found)))
    return work.load(96)


def _emit_rings(stack: Rows, centre: Rows, fits: Rows) -> Lanes:
    """The overlaps are real, so those of the mirror image ride as the imaginary part."""
    stack, centre = replace(stack, gap=8), replace(centre, gap=8)
    code, work = stack.code, replace(fits.from_row(32), gap=16)
    with loop(code, 8) as row:
        x, c = ([s.from_row(row)[16 * ring] for ring in range(RINGS)] for s in (stack, centre))
        rr, ii, ir, ri = (
            reduce(
                Lanes.__add__, (getattr(p, a) * getattr(q, b) for p, q in zip(x, c, strict=True))
            )
            for a, b in (("re", "re"), ("im", "im"), ("im", "re"), ("re", "im"))
        )
        plain, mirrored = Complex(rr + ii, ir - ri), Complex(rr - ii, ir + ri)
        opposite = plain.re - mirrored.im, mirrored.re - plain.im
        back = code.sub(row.type(15), row)  # row 15 is spare
        work.from_row(back)[0] = Complex(*(v.shuffle(v, _OPPOSITE) for v in opposite))
        work.from_row(row)[0] = Complex(plain.re + mirrored.im, plain.im + mirrored.re)
    rows, peaks = _transform([work[n] for n in range(15)]), []
    for first, square in ((0, rows[:8]), (8, rows[8:] + rows[-1:])):
        for row, z in enumerate(_across(square), first):
            replace(fits, gap=MIRRORED // LANES)[row] = z
            peaks.append(z.re.greater(z.im))
    return _greatest(peaks)


def _ring_overlap(typing: Any, stack: Any, centre: Any, fits: Any) -> Any:
    """In a kernel, of contiguous float32 arrays: writes <shifted stack, centre> to `fits`, for the
    stack and for its mirror image, and returns the greatest."""

    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        return _emit_rings(*_rows(context, code, signature, arguments)).reduce(Lanes.greater)[0]

    return (types.float32(stack, centre, fits), emit) if are_floats(stack, centre, fits) else None


def _rows(context: Any, code: Any, signature: Any, arguments: Any) -> list[Rows]:
    arrays = zip(signature.args[:3], arguments[:3], strict=True)
    return [Rows.of(context, code, kind, array, POINTS // LANES) for kind, array in arrays]


def _peak_power(typing: Any, shape: Any, centre: Any, powers: Any, side: Any) -> Any:
    """In a kernel, of contiguous float32 arrays and a side, 1 or -1 for the mirror image: writes
    |<shifted shape, centre>|² to `powers`, and returns the greatest."""

    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        shape, centre, powers = _rows(context, code, signature, arguments)
        side = Lanes.filled(code, arguments[3])
        return _emit_spectrum(shape, centre, side, powers).reduce(Lanes.greater)[0]

    signature = types.float32(shape, centre, powers, types.float32)
    return (signature, emit) if are_floats(shape, centre, powers) else None


def _on_both_sides(emit_one: Callable[[Rows, Rows, Lanes, Rows], Lanes]) -> Any:
    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        shape, centre, powers = _rows(context, code, signature, arguments)
        peaks = []
        for sides in [(1.0, -1.0)] if WIDE else [(1.0,), (-1.0,)]:
            found = emit_one(shape, centre, Lanes.constant(code, *sides), powers)
            peaks += found.reduce(Lanes.greater)
        return context.make_tuple(code, signature.return_type, peaks)

    def peak_powers(typing: Any, shape: Any, centre: Any, powers: Any) -> Any:
        signature = types.UniTuple(types.float32, 2)(shape, centre, powers)
        return (signature, emit) if are_floats(shape, centre, powers) else None

    return intrinsic(peak_powers)


ring_overlap: Any = intrinsic(_ring_overlap)
peak_power: Any = intrinsic(_peak_power)
peak_powers = _on_both_sides(_emit_spectrum)
"""The `peak_power` of a shape and of its mirror image. `powers` is only room to work in."""
sketch_peak_powers = _on_both_sides(_emit_sketch)
"""The same for the two sketches, at 56 even shifts. It leaves `powers` alone."""
