"""Starts the compiler, and lets the window say when it is waiting for it."""

import sys
from functools import cache
from importlib import import_module

from numba.core import event

from sightwalk.app.window.jobs import compiling

_BLAS = "scipy.linalg.cython_blas"


class _Listener(event.Listener):
    """Compiling nests, one thread at a time. Loading cached code does not count."""

    depth = 0

    def on_start(self, _: event.Event) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, _: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


@cache
def prepare() -> None:
    """Call this before any job uses a kernel."""
    event.register("numba:compile", _Listener())
    if _BLAS not in sys.modules:
        # numba would import scipy.linalg, a tenth of the start, only for np.correlate in kernels.
        sys.modules[_BLAS] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[_BLAS]
