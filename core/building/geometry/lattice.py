"""Square lattices of vertical columns, and heights stacked in those columns."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array


class Lattice(NamedTuple):
    """Column `row * columns + column` stands at (x + column * step, y + row * step)."""

    x: float
    y: float
    step: float
    columns: int
    rows: int

    @property
    def size(self) -> int:
        return self.columns * self.rows

    def positions(self, index: Array) -> Array:
        row, column = np.divmod(index, self.columns)
        return np.stack([self.x + column * self.step, self.y + row * self.step], axis=-1)


def lattice_over(bounds: Array, step: float) -> Lattice:
    """Cell borders fall on multiples of `step`, so two designs of one site share their cells."""
    low = np.floor(bounds[0] / step) - 1  # an empty border spares the kernels bounds checks
    columns, rows = np.ceil(bounds[1] / step) + 1 - low
    x, y = (low + 0.5) * step
    return Lattice(float(x), float(y), float(step), int(columns), int(rows))


class Stacks(NamedTuple):
    """Column c holds the heights `z[first[c]:first[c + 1]]`, lowest first."""

    first: Array
    z: Array

    def column_of_each(self) -> Array:
        return np.repeat(np.arange(len(self.first) - 1, dtype=np.int32), np.diff(self.first))

    def select(self, keep: Array) -> "Stacks":
        before = np.zeros(len(keep) + 1, np.int32)
        np.cumsum(keep, out=before[1:])
        return Stacks(before[self.first], self.z[keep])
