"""How well two shapes overlap at all 360 cyclic shifts, as straight-line vector code.

The overlaps are the inverse Fourier transform of a product of spectra. A library transform of so
few points spends most of its time on set-up, so this one is written out for LLVM, eight numbers
to an instruction. As 360 = 8 × 9 × 5 has coprime factors, it is three small transforms with no
twiddles between them (Good and Thomas), provided the frequencies lie in the order `FREQUENCIES`.

numba's cache misses edits to this file: delete `__pycache__` beside it after one.
"""

import cmath
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

POINTS = 360
LANES = 8
_FUSED = ("contract",)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)

_nine, _five, _eight = np.indices((9, 5, 8)).reshape(3, -1)
FREQUENCIES = (40 * _nine + 72 * _five + 45 * _eight) % POINTS
"""A spectrum is stored as the real parts of these frequencies, then their imaginary parts."""

_shift = np.arange(POINTS)
_row = _shift % 9 * 5 + _shift % 5
POWER_OF_SHIFT = _row // LANES * 64 + _shift % 8 * LANES + _row % LANES
"""Where `overlap_powers` writes the result for each shift."""
POWERS = 384


@dataclass
class _Lanes:
    """Eight floats. Arithmetic on them emits the instruction."""

    code: Any
    value: Any

    def __add__(self, other: "_Lanes") -> "_Lanes":
        return _Lanes(self.code, self.code.fadd(self.value, other.value, flags=_FUSED))

    def __sub__(self, other: "_Lanes") -> "_Lanes":
        return _Lanes(self.code, self.code.fsub(self.value, other.value, flags=_FUSED))

    def __mul__(self, other: "_Lanes | float") -> "_Lanes":
        factor = other.value if isinstance(other, _Lanes) else _VECTOR([other] * LANES)
        return _Lanes(self.code, self.code.fmul(self.value, factor, flags=_FUSED))

    def greater(self, other: "_Lanes") -> "_Lanes":
        wins = self.code.fcmp_ordered(">", self.value, other.value)
        return _Lanes(self.code, self.code.select(wins, self.value, other.value))

    def shuffle(self, other: "_Lanes", picks: list[int]) -> "_Lanes":
        mask = ir.VectorType(_INDEX, LANES)(picks)
        return _Lanes(self.code, self.code.shuffle_vector(self.value, other.value, mask))


@dataclass
class _Complex:
    re: _Lanes
    im: _Lanes

    def __add__(self, other: "_Complex") -> "_Complex":
        return _Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "_Complex") -> "_Complex":
        return _Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, factor: float) -> "_Complex":
        return _Complex(self.re * factor, self.im * factor)

    def turned(self, turns: float) -> "_Complex":
        if turns == 0:
            return self
        if turns == 0.25:
            return _Complex(self.im * -1.0, self.re)
        by = cmath.exp(2j * cmath.pi * turns)
        return _Complex(
            self.re * by.real - self.im * by.imag, self.re * by.imag + self.im * by.real
        )


def _transform(terms: list[_Complex]) -> list[_Complex]:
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


def _transpose(rows: list[_Lanes]) -> list[_Lanes]:
    for gap in (1, 2, 4):
        low = [LANES + n - gap if n & gap else n for n in range(LANES)]
        high = [LANES + n if n & gap else n + gap for n in range(LANES)]
        rows = [
            rows[n - gap].shuffle(rows[n], high) if n & gap else rows[n].shuffle(rows[n + gap], low)
            for n in range(LANES)
        ]
    return rows


def _emit_overlap_powers(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
    shape, centre, powers = (
        context.make_array(kind)(context, code, array).data
        for kind, array in zip(signature.args[:3], arguments[:3], strict=True)
    )

    def address(data: Any, at: int) -> Any:
        return code.bitcast(code.gep(data, [_INDEX(at)]), _VECTOR.as_pointer())

    def load(data: Any, at: int) -> _Lanes:
        return _Lanes(code, code.load(address(data, at), align=4, typ=_VECTOR))

    side = _Lanes(code, code.insert_element(_VECTOR(None), arguments[3], _INDEX(0)))
    side = side.shuffle(side, [0] * LANES)

    def product(at: int) -> _Complex:
        x = _Complex(load(shape, at), load(shape, POINTS + at) * side)
        c = _Complex(load(centre, at), load(centre, POINTS + at))
        return _Complex(x.re * c.re + x.im * c.im, x.im * c.re - x.re * c.im)

    fives = [_transform([product((a * 5 + b) * LANES) for b in range(5)]) for a in range(9)]
    nines = [_transform([five[b] for five in fives]) for b in range(5)]
    rows = [nines[b][a] for a in range(9) for b in range(5)]
    rows += rows[-1:] * 3  # fills the last square of eight
    peak = _Lanes(code, _VECTOR(None))
    for first in range(0, len(rows), LANES):
        square = rows[first : first + LANES]
        columns = _transpose([z.re for z in square]), _transpose([z.im for z in square])
        for k, z in enumerate(_transform(list(map(_Complex, *columns)))):
            power = z.re * z.re + z.im * z.im
            code.store(power.value, address(powers, (first + k) * LANES), align=4)
            peak = peak.greater(power)
    for gap in (4, 2, 1):
        peak = peak.greater(peak.shuffle(peak, [n ^ gap for n in range(LANES)]))
    return code.extract_element(peak.value, _INDEX(0))


@intrinsic
def overlap_powers(typing: Any, shape: Any, centre: Any, powers: Any, side: Any) -> Any:
    """In a kernel: write |<shifted shape, centre>|² to `powers`, and return the greatest.

    The arrays are contiguous float32. `side` is 1 for the shape itself, -1 for its mirror image.
    """
    if all(a.dtype == types.float32 and a.layout == "C" for a in (shape, centre, powers)):
        return types.float32(shape, centre, powers, types.float32), _emit_overlap_powers
    return None
