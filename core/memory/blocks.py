"""A block of radial basis units that recalls, adapts or grows at each pattern.

Every method that presents patterns returns one record for each, with the fields

- `surprise`, in nats, and `case`: RECALL, ADAPT or GROW;
- `unit`: the one recalled, adapted or added;
- `nearest`: the most active unit beforehand (-1 in an empty block), and its `distance`.
"""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.errors import InputError
from sightwalk.core.memory import kernels, rings, shapes
from sightwalk.core.memory.kernels import ADAPT, ENTRY, GROW, RESPONSE, UNIT, Rule, State

Distance = Callable[[Array, Array], float]
Same = TypeVar("Same", bound="Block")


def depth_first(parent: Array) -> tuple[Array, Array]:
    """(nodes, depths) of a forest, for `Block.follow`. Parents come first; a root has -1."""
    parent = np.asarray(parent, np.int64)
    if ((parent < -1) | (parent >= np.arange(len(parent)))).any():
        raise ValueError("Each node must come after its parent.")
    return _order_depth_first(parent)


@kernel
def _order_depth_first(parent: Array) -> tuple[Array, Array]:
    """The nodes of a forest with each subtree in one run, and their depths. Parents come first."""
    count = len(parent)
    size = np.ones(count, np.int64)
    for node in range(count - 1, -1, -1):
        if parent[node] >= 0:
            size[parent[node]] += size[node]
    order, depth = np.empty(count, np.int64), np.empty(count, np.int64)
    free, level = np.empty(count + 1, np.int64), np.empty(count + 1, np.int64)
    free[-1], level[-1] = 0, -1  # the parent of the roots
    for node in range(count):
        place = free[parent[node]]
        free[parent[node]] += size[node]
        free[node], level[node] = place + 1, level[parent[node]] + 1
        order[place], depth[place] = node, level[node]
    return order, depth


class Block(ABC):
    """What all blocks share. A subclass supplies the distance. Use it from one thread at a time."""

    _dtype: type = np.float64

    def __init__(self, best: float, average: float, max_radius: float, forget: float = 0) -> None:
        if not 0 < average <= best < 1:
            raise InputError(f"Thresholds need 0 < average ≤ best < 1, not {average} and {best}.")
        self._rule = Rule(math.log(best), math.log(average), float(max_radius), float(forget))
        self._state = self._allocate(0, 0)
        self.steps = 0

    def __len__(self) -> int:
        return int(self._state.journal["count"][self.steps - 1]) if self.steps else 0

    @property
    def units(self) -> Array:
        """Each unit's `radius`, and the steps when it was `learned`, last `moved` and `used`."""
        return self._state.units[: len(self)].copy()

    @property
    def history(self) -> Array:
        """The unit that each step recalled, adapted or added."""
        return self._state.journal["unit"][: self.steps].copy()

    @property
    def centres(self) -> Array:
        return self.decode(self._state.centres[self.units["moved"]])

    def centre(self, unit: int) -> Array:
        return self.decode(self._state.centres[[self._state.units["moved"][unit]]])[0]

    def activation(self, unit: int, distance: float) -> float:
        """How strongly a unit would answer the next pattern, were it so far from the centre."""
        radius, used = (self._state.units[name][unit] for name in ("radius", "used"))
        return math.exp(-self._rule.forget * (self.steps - 1 - used) - (distance / radius) ** 2)

    def after(self: Same, steps: int) -> Same:
        """A copy that has had only the first `steps` presentations."""
        twin = copy.copy(self)
        twin._state = self._allocate(self.steps + 1, self._state.centres.shape[1])
        for new, kept in zip(twin._state, self._state, strict=True):
            new[: self.steps] = kept[: self.steps]
        twin.rewind(steps)
        return twin

    def encode(self, values: Array) -> Array:
        """Rows as users have them -> the patterns that this block is presented with."""
        patterns = np.asarray(values, np.float64)
        if patterns.ndim != 2 or not patterns.shape[1] or not np.isfinite(patterns).all():
            raise InputError("A pattern must be a vector of finite numbers.")
        return patterns

    def decode(self, patterns: Array) -> Array:
        return patterns

    def present(self, patterns: Array) -> Array:
        """Learn the patterns, one after another."""
        rows = np.arange(len(patterns))
        return self.follow(patterns, rows, self.steps + rows)

    def score(self, patterns: Array) -> Array:
        """What each pattern would meet if it came next. Nothing is learned."""
        now = self.steps
        try:
            return self.follow(patterns, np.arange(len(patterns)), np.full(len(patterns), now))
        finally:
            self.rewind(now)

    def rewind(self, steps: int) -> None:
        """Undo all but the first `steps` presentations."""
        if not 0 <= steps <= self.steps:
            raise ValueError(f"Only {self.steps} patterns have been presented.")
        kernels.rewind(self._state, self.steps, steps)
        self.steps = steps

    def follow(self, patterns: Array, rows: Array, depths: Array) -> Array:
        """Present each `patterns[rows[n]]` after undoing all but `depths[n]` presentations.

        In the order of `depth_first`, each node of a tree so meets the memory of its ancestors.
        """
        patterns = np.ascontiguousarray(patterns, self._dtype)
        rows, depths = (np.ascontiguousarray(each, np.int64) for each in (rows, depths))
        responses = np.zeros(len(rows), RESPONSE)
        if not len(rows):
            return responses
        if len(depths) != len(rows) or rows.min() < 0 or rows.max() >= len(patterns):
            raise ValueError("Each row must name a pattern and have a depth.")
        if depths.min() < 0 or np.diff(depths, prepend=self.steps - 1).max() > 1:
            raise ValueError("Depth starts at 0 and rises by one at a time.")
        self._reserve(int(depths.max()) + 1, patterns.shape[1])
        self._follow(patterns, rows, depths, responses)
        self.steps = int(depths[-1]) + 1
        return responses

    @abstractmethod
    def _follow(self, patterns: Array, rows: Array, depths: Array, out: Array) -> None: ...

    def _allocate(self, steps: int, width: int) -> State:
        columns = (np.zeros(steps, kind) for kind in (UNIT, ENTRY, UNIT, float))
        centres = shapes.empty_rows(steps, width, self._dtype)
        return State(centres, *columns, *np.zeros((2, steps, 2)))

    def _reserve(self, steps: int, width: int) -> None:
        room, known = self._state.centres.shape
        if self.steps and width != known:
            raise InputError(f"This memory holds patterns of {known} numbers, not {width}.")
        if steps > room or width != known:
            old, self._state = self._state, self._allocate(max(steps, 2 * room), width)
            for new, kept in zip(self._state, old, strict=True) if self.steps else ():
                new[:room] = kept


class VectorBlock(Block):
    """Vectors, compared by the root mean square of their differences."""

    def _follow(self, patterns: Array, rows: Array, depths: Array, out: Array) -> None:
        kernels.present_vectors(self._state, self.steps, self._rule, patterns, rows, depths, out)


class ShapeBlock(Block):
    """Outlines of 360 complex points, compared by Procrustes distance."""

    _dtype = np.float32

    def encode(self, values: Array) -> Array:
        return shapes.encode_shapes(values)

    def decode(self, patterns: Array) -> Array:
        return shapes.decode_shapes(patterns) if len(patterns) else np.empty((0, 360), complex)

    def _follow(self, patterns: Array, rows: Array, depths: Array, out: Array) -> None:
        if patterns.shape[1] != kernels.WIDTH:
            raise ValueError("Shapes must be encoded before they are presented.")
        tables = shapes.turns(), shapes.scratch()
        kernels.present_shapes(
            self._state, self.steps, self._rule, patterns, rows, depths, out, *tables
        )


class RingBlock(Block):
    """Stacks of 7 rings of 120 numbers, compared at their best shift and whatever their size."""

    _dtype = np.float32

    def encode(self, values: Array) -> Array:
        return rings.encode_rings(values)

    def decode(self, patterns: Array) -> Array:
        return rings.decode_rings(patterns)

    def _follow(self, patterns: Array, rows: Array, depths: Array, out: Array) -> None:
        if patterns.shape[1] != kernels.RING_WIDTH:
            raise ValueError("Rings must be encoded before they are presented.")
        tables = rings.ring_turns(), shapes.scratch()
        kernels.present_rings(
            self._state, self.steps, self._rule, patterns, rows, depths, out, *tables
        )


class CustomBlock(Block):
    """Vectors, compared by any Python function of (pattern, centre)."""

    def __init__(
        self, distance: Distance, best: float, average: float, max_radius: float, forget: float = 0
    ) -> None:
        super().__init__(best, average, max_radius, forget)
        self._distance = distance

    def _measure(self, pattern: Array, centre: Array) -> float:
        if not 0 <= (distance := float(self._distance(pattern, centre))) < math.inf:
            raise InputError(f"A distance must be finite and not negative, not {distance}.")
        return distance

    def _follow(self, patterns: Array, rows: Array, depths: Array, out: Array) -> None:
        state = self._state
        for row, step, response in zip(rows, depths.tolist(), out, strict=True):
            self.rewind(step)
            pattern, centres = patterns[row], self.centres
            state.distances[: len(centres)] = [self._measure(pattern, c) for c in centres]
            kernels.judge(state, step, self._rule, response)
            left = moved = 0.0
            if response["case"] == GROW:
                state.centres[step] = pattern
            elif response["case"] == ADAPT:
                old = centres[response["unit"]]
                state.centres[step] = new = (old + pattern) / 2
                left, moved = self._measure(pattern, new), self._measure(old, new)
            kernels.learn(state, step, self._rule, response, left, moved)
            self.steps = step + 1
