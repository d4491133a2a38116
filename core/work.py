"""Long work: one thread pool, with progress and cancelling for whoever is watching."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar, cast

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 256


class Cancelled(Exception):
    """Raised inside work whose watcher has asked it to stop."""


@dataclass
class Watcher:
    """Hears (stage, fraction done) from the work in its `watching` block, and can stop it.

    >>> (watcher := sw.Watcher()).cancel.set()  # from any thread
    >>> with contextlib.suppress(watcher.Cancelled), sw.watching(watcher):
    ...     mapped = sw.map_of(house)
    """

    Cancelled: ClassVar[type[Exception]] = Cancelled
    on_progress: Callable[[str, float], None] = lambda stage, fraction: None
    cancel: threading.Event = field(default_factory=threading.Event)


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_this_thread = threading.local()
_pool = ThreadPoolExecutor(
    MAX_THREADS, "sightwalk-pool", initializer=lambda: setattr(_this_thread, "pooled", True)
)
_threads = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def set_threads(count: int) -> None:
    """How many items of one job run at once. Results never depend on it.

    >>> sw.set_threads(2)
    """
    global _threads
    _threads = min(max(count, 1), MAX_THREADS)


def thread_count() -> int:
    return _threads


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Report the work within the block to `watcher`, each stage's fraction going from 0 to 1.

    >>> with sw.watching(sw.Watcher(lambda stage, fraction: None)):
    ...     mapped = sw.map_of(house, "area")
    """
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def checkpoint(stage: str, fraction: float = 0.0) -> None:
    """Report progress, and raise `Cancelled` if the watcher wants no more."""
    if (watcher := _watcher.get()) is not None:
        if watcher.cancel.is_set():
            raise Cancelled
        watcher.on_progress(stage, fraction)


def in_parallel(
    stage: str, work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order. `work` should release the GIL."""
    inline = _threads == 1 or len(items) == 1 or getattr(_this_thread, "pooled", False)
    results = (work(item) for item in items) if inline else _pooled(work, items)
    checkpoint(stage)
    try:
        for done, result in enumerate(results, 1):
            checkpoint(stage, done / len(items))
            yield result
    finally:
        results.close()


def in_chunks(stage: str, work: Callable[[slice], object], count: int, size: int) -> None:
    """Call `work` on consecutive slices of `count` rows. It writes its own results."""
    chunks = [slice(start, min(start + size, count)) for start in range(0, count, size)]
    for _ in in_parallel(stage, work, chunks):
        pass


def _pooled(work: Callable[[Item], Result], items: Sequence[Item]) -> Generator[Result, None, None]:
    running = threading.Semaphore(_threads)
    abandoned = threading.Event()

    def take_turn(item: Item) -> Result:
        with running:
            if abandoned.is_set():
                raise Cancelled
            return work(item)

    # Twice as many are queued as run, so that one slow item leaves no core idle.
    queued: deque[Future[Result]] = deque()
    try:
        for item in items:
            queued.append(_pool.submit(take_turn, item))
            if len(queued) > 2 * _threads:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        abandoned.set()
        wait(queued)


class Memo:
    """Values that are each built once, by whichever thread asks first."""

    def __init__(self) -> None:
        self._built: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._built

    def lock(self, key: Hashable) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())

    def __call__(self, key: Hashable, build: Callable[[], Result]) -> Result:
        if key not in self._built:
            with self.lock(key):
                if key not in self._built:
                    self._built[key] = build()
        return cast(Result, self._built[key])
