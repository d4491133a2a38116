"""What the multiple-trace memories share: a growing store of traces, and checks on their input."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.memory import trace_kernels as kernels
from sightwalk.core.settings import Spec


@dataclass(frozen=True, eq=False)
class Echo:
    """A memory's answer to a probe."""

    content: Array
    intensity: float
    activations: Array
    """One for each trace."""


def check(label: str, value: float, low: float, high: float, kind: type = float) -> None:
    Spec(label, "", kind, low=low, high=high).check(value)


class TraceMemory:
    """Keeps every experience as a trace of its own."""

    def __init__(
        self, size: int, actions: int, components: int, learning_rate: float, seed: int
    ) -> None:
        check("The number of components", size, 1, 1_000_000, int)
        check("The learning rate", learning_rate, 0, 1)
        check("The seed", seed, 0, 2**63 - 1, int)
        self.size, self._learning_rate = int(size), float(learning_rate)
        self._random = np.random.default_rng(int(seed))
        self._store = kernels.new_store(self.size, actions, components, capacity=16)
        self._probes = 0

    def __len__(self) -> int:
        return int(self._store.counts[kernels.TRACES])

    @property
    def traces(self) -> Array:
        """(traces, components), oldest first, with NaN for nil."""
        return self._store.patterns[:, self._store.pattern[: len(self)]].T

    def following(self, trace: int) -> int | None:
        """The trace that came next in time, or None for the newest."""
        check("The trace", trace, 0, len(self) - 1, int)
        return trace + 1 if trace + 1 < len(self) else None

    def _checked(self, experience: ArrayLike) -> Array:
        try:
            vector = np.array(experience, float)
        except (TypeError, ValueError) as error:
            raise InputError(f"An experience is a list of {self.size} numbers.") from error
        if vector.shape != (self.size,):
            raise InputError(f"An experience has {self.size} components, not {vector.shape}.")
        if (np.abs(vector) > 1).any():
            raise InputError("Components lie between -1 and 1. Scale the experience to that range.")
        return vector

    def _new_slot(self) -> int:
        self._probes += 1
        return kernels.slot_of(self._store, self._probes)

    def _echo(self, intensity: float, minerva: bool) -> Echo:
        # Each encoding here makes a pattern of its own, so patterns are in the traces' order.
        content = [kernels.echo(self._store, row, minerva) for row in self._store.patterns]
        return Echo(np.array(content), intensity, self._store.activation[: len(self)].copy())

    def _encode(self, vector: Array, action: int, radius: float) -> int:
        if len(self) == len(self._store.utility):
            self._store = kernels.enlarged(self._store)
        key = int(self._random.integers(2**63))
        slot = self._new_slot()
        kernels.encode(self._store, vector, slot, action, radius, self._learning_rate, key)
        return len(self) - 1
