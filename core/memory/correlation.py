"""How well two shapes overlap at all 360 cyclic shifts, as straight-line vector code.

The overlaps are the inverse Fourier transform of a product of spectra. A library transform of so
few points spends most of its time on set-up, so this one is written out for LLVM, eight numbers
to an instruction. As 360 = 8 × 9 × 5 has coprime factors, it is three small transforms with no
twiddles between them (Good and Thomas), provided the frequencies lie in the order `FREQUENCIES`.
A sketch of the 56 = 8 × 7 lowest frequencies goes through the same code at an eighth of the cost.

numba's cache misses edits to this file: delete `__pycache__` beside it after one.
"""

import cmath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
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
_row = _shift % 5 * 9 + _shift % 9
POWER_OF_SHIFT = _row // LANES * 64 + _shift % 8 * LANES + _row % LANES
"""Where `peak_power` writes the result for each shift."""
POWERS = (3 * 48 + 1) * LANES  # with room to work in

SKETCH_POINTS = 56
_seven, _eight = np.indices((7, 8)).reshape(2, -1)
SKETCH_OFFSETS = (8 * _seven + 7 * _eight + 28) % SKETCH_POINTS - 28
"""The frequencies of a sketch, less 1, which is that of a circle. It follows the spectrum."""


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
            return _Complex(_Lanes(self.im.code, self.im.code.fneg(self.im.value)), self.re)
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


@dataclass
class _Rows:
    """Floats in memory, read and written a row of eight at a time."""

    code: Any
    data: Any
    gap: int = 0  # rows from a real part to its imaginary part

    def from_row(self, row: Any, stride: int = 1) -> "_Rows":
        row = row if isinstance(row, ir.Value) else _INDEX(row)
        at = self.code.mul(row, row.type(stride * LANES))
        return _Rows(self.code, self.code.gep(self.data, [at]), self.gap)

    def _address(self, row: int) -> Any:
        return self.code.bitcast(self.from_row(row).data, _VECTOR.as_pointer())

    def load(self, row: int) -> _Lanes:
        return _Lanes(self.code, self.code.load(self._address(row), align=4, typ=_VECTOR))

    def store(self, row: int, lanes: _Lanes) -> None:
        self.code.store(lanes.value, self._address(row), align=4)

    def __getitem__(self, row: int) -> _Complex:
        return _Complex(self.load(row), self.load(self.gap + row))

    def __setitem__(self, row: int, value: _Complex) -> None:
        self.store(row, value.re)
        self.store(self.gap + row, value.im)


def _products(shape: _Rows, centre: _Rows, side: _Lanes, count: int) -> list[_Complex]:
    pairs = ((_Complex(shape[n].re, shape[n].im * side), centre[n]) for n in range(count))
    return [_Complex(x.re * c.re + x.im * c.im, x.im * c.re - x.re * c.im) for x, c in pairs]


def _powers_across(square: list[_Complex]) -> list[_Lanes]:
    """Transform across the lanes of eight rows, and square the sizes."""
    columns = _transpose([z.re for z in square]), _transpose([z.im for z in square])
    return [z.re * z.re + z.im * z.im for z in _transform(list(map(_Complex, *columns)))]


def _greatest(rows: list[_Lanes]) -> _Lanes:
    while len(rows) > 1:  # in pairs, so that the comparisons need not wait for each other
        rows = list(map(_Lanes.greater, rows[::2], rows[1::2]))
    return rows[0]


@contextmanager
def _loop(code: Any, count: int) -> Iterator[Any]:
    """A loop that stays rolled: unrolled, its values overflow the sixteen registers."""
    before, body, after = code.block, code.append_basic_block(), code.append_basic_block()
    code.branch(body)
    code.position_at_end(body)
    index = code.phi(_INDEX)
    yield index
    following = code.add(index, _INDEX(1))
    index.add_incoming(_INDEX(0), before)
    index.add_incoming(following, code.block)
    code.cbranch(code.icmp_signed("<", following, _INDEX(count)), body, after)
    code.position_at_end(after)


def _emit_sketch(shape: _Rows, centre: _Rows, side: _Lanes) -> _Lanes:
    shape, centre = (replace(s.from_row(2 * s.gap), gap=7) for s in (shape, centre))
    rows = _transform(_products(shape, centre, side, 7))
    return _greatest(_powers_across(rows + rows[-1:]))


def _emit_spectrum(shape: _Rows, centre: _Rows, side: _Lanes, powers: _Rows) -> _Lanes:
    code, work = shape.code, replace(powers.from_row(48), gap=48)
    with _loop(code, 9) as nine:
        terms = _products(shape.from_row(nine, 5), centre.from_row(nine, 5), side, 5)
        for five, value in enumerate(_transform(terms)):
            work.from_row(nine)[five * 9] = value
    with _loop(code, 5) as five:
        run = work.from_row(five, 9)
        for nine, value in enumerate(_transform([run[n] for n in range(9)])):
            run[nine] = value
    for row in (45, 46, 47):  # these fill the last square of eight
        work[row] = work[44]
    work.store(96, _Lanes(code, _VECTOR(None)))
    with _loop(code, 6) as square:
        found = _powers_across([work.from_row(square, LANES)[n] for n in range(LANES)])
        for row, power in enumerate(found):
            powers.from_row(square, LANES).store(row, power)
        work.store(96, work.load(96).greater(_greatest(found)))
    return work.load(96)


def _emit(sketch: bool, context: Any, code: Any, signature: Any, arguments: Any) -> Any:
    shape, centre, powers = (
        _Rows(code, context.make_array(kind)(context, code, array).data, POINTS // LANES)
        for kind, array in zip(signature.args[:3], arguments[:3], strict=True)
    )
    side = _Lanes(code, code.insert_element(_VECTOR(None), arguments[3], _INDEX(0)))
    side = side.shuffle(side, [0] * LANES)
    peak = (
        _emit_sketch(shape, centre, side) if sketch else _emit_spectrum(shape, centre, side, powers)
    )
    for gap in (4, 2, 1):
        peak = peak.greater(peak.shuffle(peak, [n ^ gap for n in range(LANES)]))
    return code.extract_element(peak.value, _INDEX(0))


def _peak_finder(sketch: bool) -> Any:
    def peak_power(typing: Any, shape: Any, centre: Any, powers: Any, side: Any) -> Any:
        if all(a.dtype == types.float32 and a.layout == "C" for a in (shape, centre, powers)):
            return types.float32(shape, centre, powers, types.float32), partial(_emit, sketch)
        return None

    return intrinsic(peak_power)


peak_power = _peak_finder(sketch=False)
"""In a kernel, of contiguous float32 (shape, centre, powers) and a side, 1 or -1 for the mirror
image: writes |<shifted shape, centre>|² to `powers`, and returns the greatest."""
sketch_peak_power = _peak_finder(sketch=True)
"""The same for the two sketches, at 56 even shifts. It leaves `powers` alone."""
