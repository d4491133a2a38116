"""Lets the window say when it is waiting for the compiler."""

from functools import cache

from numba.core import event

from sightwalk.app.window.jobs import compiling
from sightwalk.core import warm_up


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
    warm_up.on_first_compilation()
