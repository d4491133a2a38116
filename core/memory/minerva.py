"""Hintzman's Minerva 2, the memory from which the RBMM descends."""

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.memory import trace_kernels as kernels
from sightwalk.core.memory.traces import Echo, TraceMemory, check

_STEADY = 1e-9


class Minerva2(TraceMemory):
    """Events are `size` features of -1, 0 or 1, where 0 is unknown. Probes may lie between.

    >>> memory = sw.Minerva2(4)
    >>> trace = memory.encode([1, -1, 1, 1])
    >>> echo = memory.probe([1, -1, 0, 0])
    """

    def __init__(self, size: int, *, learning_rate: float = 1.0, seed: int = 0) -> None:
        super().__init__(size, 0, 0, learning_rate, seed)

    @property
    def traces(self) -> Array:
        """(traces, features), oldest first, with 0 for what was forgotten."""
        return np.nan_to_num(super().traces)

    def encode(self, event: ArrayLike) -> int:
        """Store a trace and return its number."""
        vector = np.nan_to_num(self._checked(event))
        if (vector != vector.round()).any():
            raise InputError("Minerva 2 stores only -1, 0 and 1. Use the RBMM for other values.")
        return self._encode(vector, -1, np.nan)

    def probe(self, event: ArrayLike) -> Echo:
        vector = np.nan_to_num(self._checked(event))
        intensity = kernels.activate_minerva(self._store, vector, self._new_slot())
        return self._echo(intensity, minerva=True)

    def reprobe(self, event: ArrayLike, rounds: int = 100) -> Array:
        """Probe with each echo, scaled to -1..1, until it is steady or `rounds` have passed."""
        check("The number of rounds", rounds, 1, 1_000_000, int)
        probe = self._checked(event)
        for _ in range(int(rounds)):
            content = self.probe(probe).content
            previous, probe = probe, content / (np.abs(content).max() or 1.0)
            if np.abs(probe - previous).max() < _STEADY:
                break
        return probe
