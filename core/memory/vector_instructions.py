"""Vector instructions for kernels, eight floats at a time, on any processor that LLVM knows.

numba's cache misses edits to this file: delete `__pycache__` beside it after one.
"""

import cmath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

LANES = 8
_FEATURES = vars(config)["CPU_FEATURES"]
WIDE = "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES)
"""Whether two groups of eight take no longer than one. numba's cache is kept by processor."""
_FUSED = ("contract",)
_INDEX = ir.IntType(32)
_ZERO = ir.FloatType()(0)


def _vector(groups: int) -> Any:
    return ir.VectorType(ir.FloatType(), groups * LANES)


@dataclass
class Lanes:
    """One or two groups of eight floats. Arithmetic on them emits the instruction."""

    code: Any
    value: Any

    @staticmethod
    def filled(code: Any, scalar: Any = _ZERO) -> "Lanes":
        first = Lanes(code, code.insert_element(_vector(1)(None), scalar, _INDEX(0)))
        return first.shuffle(first, [0] * LANES)

    @staticmethod
    def constant(code: Any, *groups: float) -> "Lanes":
        return Lanes(code, _vector(len(groups))([each for each in groups for _ in range(LANES)]))

    @property
    def groups(self) -> int:
        return self.value.type.count // LANES

    def repeated(self, times: int) -> "Lanes":
        return self._picked(self, list(range(LANES)) * times)

    def reduce(self, combine: Callable[["Lanes", "Lanes"], "Lanes"]) -> list[Any]:
        """One float for each group."""
        rest = self
        for gap in (4, 2, 1):
            rest = combine(rest, rest.shuffle(rest, [n ^ gap for n in range(LANES)]))
        return [
            self.code.extract_element(rest.value, _INDEX(LANES * n)) for n in range(self.groups)
        ]

    def __add__(self, other: "Lanes") -> "Lanes":
        return Lanes(self.code, self.code.fadd(self.value, other.value, flags=_FUSED))

    def __sub__(self, other: "Lanes") -> "Lanes":
        return Lanes(self.code, self.code.fsub(self.value, other.value, flags=_FUSED))

    def __mul__(self, other: "Lanes | float") -> "Lanes":
        if not isinstance(other, Lanes):
            other = Lanes.constant(self.code, *[other] * self.groups)
        return Lanes(self.code, self.code.fmul(self.value, other.value, flags=_FUSED))

    def greater(self, other: "Lanes") -> "Lanes":
        wins = self.code.fcmp_ordered(">", self.value, other.value)
        return Lanes(self.code, self.code.select(wins, self.value, other.value))

    def shuffle(self, other: "Lanes", picks: list[int]) -> "Lanes":
        """Within each group: picks 0 to 7 are this one's lanes, and 8 to 15 the other's."""
        firsts = range(0, LANES * self.groups, LANES)
        picks = [n if n < LANES else n + firsts[-1] for n in picks]
        return self._picked(other, [first + n for first in firsts for n in picks])

    def _picked(self, other: "Lanes", picks: list[int]) -> "Lanes":
        mask = ir.VectorType(_INDEX, len(picks))(picks)
        return Lanes(self.code, self.code.shuffle_vector(self.value, other.value, mask))


@dataclass
class Complex:
    re: Lanes
    im: Lanes

    def __add__(self, other: "Complex") -> "Complex":
        return Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Complex") -> "Complex":
        return Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, factor: float) -> "Complex":
        return Complex(self.re * factor, self.im * factor)

    def turned(self, turns: float) -> "Complex":
        if turns == 0:
            return self
        if turns == 0.25:
            return Complex(Lanes(self.im.code, self.im.code.fneg(self.im.value)), self.re)
        by = cmath.exp(2j * cmath.pi * turns)
        return Complex(self.re * by.real - self.im * by.imag, self.re * by.imag + self.im * by.real)


@dataclass
class Rows:
    """Floats in memory, read and written a row at a time."""

    code: Any
    data: Any
    gap: int = 0  # rows from a real part to its imaginary part
    groups: int = 1  # of eight in a row

    @staticmethod
    def of(context: Any, code: Any, kind: Any, array: Any, gap: int = 0) -> "Rows":
        return Rows(code, context.make_array(kind)(context, code, array).data, gap)

    def from_row(self, row: Any, stride: int = 1) -> "Rows":
        row = row if isinstance(row, ir.Value) else _INDEX(row)
        at = self.code.mul(row, row.type(stride * self.groups * LANES))
        return Rows(self.code, self.code.gep(self.data, [at]), self.gap, self.groups)

    def _address(self, row: int) -> Any:
        return self.code.bitcast(self.from_row(row).data, _vector(self.groups).as_pointer())

    def load(self, row: int) -> Lanes:
        return Lanes(
            self.code, self.code.load(self._address(row), align=4, typ=_vector(self.groups))
        )

    def store(self, row: int, lanes: Lanes) -> None:
        self.code.store(lanes.value, self._address(row), align=4)

    def __getitem__(self, row: int) -> Complex:
        return Complex(self.load(row), self.load(self.gap + row))

    def __setitem__(self, row: int, value: Complex) -> None:
        self.store(row, value.re)
        self.store(self.gap + row, value.im)


def transpose(rows: list[Lanes]) -> list[Lanes]:
    for gap in (1, 2, 4):
        low = [LANES + n - gap if n & gap else n for n in range(LANES)]
        high = [LANES + n if n & gap else n + gap for n in range(LANES)]
        rows = [
            rows[n - gap].shuffle(rows[n], high) if n & gap else rows[n].shuffle(rows[n + gap], low)
            for n in range(LANES)
        ]
    return rows


@contextmanager
def loop(code: Any, count: int) -> Iterator[Any]:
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


def are_floats(*arrays: Any) -> bool:
    return all(array.dtype == types.float32 and array.layout == "C" for array in arrays)


def dot_product(length: int) -> Any:
    """For kernels: the dot product of the first `length` floats (a multiple of 8) of two arrays.

    The order of the sum is fixed. With fastmath, fresh and cached code would round differently.
    """

    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> Any:
        a, b = (Rows.of(context, code, signature.args[n], arguments[n]) for n in (0, 1))
        sums = [a.load(row) * b.load(row) for row in range(4)]
        for row in range(4, length // LANES):
            sums[row % 4] += a.load(row) * b.load(row)
        return ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce(Lanes.__add__)[0]

    def dot(typing: Any, a: Any, b: Any) -> Any:
        return (types.float32(a, b), emit) if are_floats(a, b) else None

    return intrinsic(dot)


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    """For kernels: start to bring the line of `array[index]` into the cache, and do not wait."""

    def emit(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        data = Rows.of(context, code, signature.args[0], arguments[0]).data
        line = code.bitcast(code.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [line.type, _INDEX, _INDEX, _INDEX])
        read, near, of_data = _INDEX(0), _INDEX(2), _INDEX(1)
        function = code.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        code.call(function, [line, read, near, of_data])

    return (types.none(array, index), emit) if are_floats(array) else None


prefetch: Any = intrinsic(_prefetch)
