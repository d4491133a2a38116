"""What can be seen in a whole building, from points underfoot at any height."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.isovist.horizon import horizon_of
from sightwalk.core.isovist.pieces import IsovistPieces
from sightwalk.core.isovist.section import CHUNK, STAGE, Section, Viewable, Visit
from sightwalk.core.isovist.settings import UNLIMITED
from sightwalk.core.work import in_parallel

CACHE_BYTES = 128 * 2**20


@dataclass
class _Slot:
    section: Section | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)


class SectionCache:
    """The sections most recently used, by height. Threads that want the same one build it once."""

    def __init__(self, max_bytes: int = CACHE_BYTES) -> None:
        self._max_bytes = max_bytes
        self._slots: OrderedDict[float, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, level: float, build: Callable[[], Section]) -> Section:
        with self._lock:
            slot = self._slots.setdefault(level, _Slot())
            self._slots.move_to_end(level)
        with slot.lock:
            if slot.section is None:
                slot.section = build()
                self._trim()
            return slot.section

    def _trim(self) -> None:
        with self._lock:
            sizes = [slot.section.nbytes if slot.section else 0 for slot in self._slots.values()]
            excess = sum(sizes) - self._max_bytes
            for size in sizes[:-1]:
                if excess <= 0:
                    break
                self._slots.popitem(last=False)
                excess -= size


class Sight(Viewable):
    """Isovists at eye height above points (n, 3) underfoot. Thread-safe."""

    dimensions = 3

    def __init__(self, building: Building, cache: SectionCache | None = None) -> None:
        self._building = building
        self._cache = cache or SectionCache()

    def _section_at(self, point: Array) -> Section:
        return self.section(float(self._building.sight_level(point[2:])[0]))

    def section(self, level: float) -> Section:
        """What an eye at this height sees."""
        building = self._building

        def build() -> Section:
            return Section(building.section(level), building.confines, horizon_of(building))

        return self._cache.get(level, build)

    def _visit(self, points: Array, visit: Visit) -> None:
        if not len(points):
            return
        levels = self._building.sight_level(points[:, 2])
        order = np.argsort(levels, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(levels[order])) + 1)
        chunks = [rows[at : at + CHUNK] for rows in groups for at in range(0, len(rows), CHUNK)]

        def look(rows: Array) -> None:
            visit(self.section(float(levels[rows[0]])), rows)

        for _ in in_parallel(STAGE, look, chunks):
            pass


# The caches hold no building, so each is freed with its own.
_caches: "WeakKeyDictionary[Building, SectionCache]" = WeakKeyDictionary()
_caches_lock = threading.Lock()


def sight_of(building: Building) -> Sight:
    """A `Sight` that shares its sections with every other one that this gives for the building."""
    with _caches_lock:
        return Sight(building, _caches.setdefault(building, SectionCache()))


def sees_out(building: Building, points: Array) -> bool:
    """Whether a line of sight from any of (n, 3) points meets no wall."""
    seen: list[bool] = []

    def look(batch: IsovistPieces) -> None:
        seen.append(batch.pieces[:, 4].min() <= 0)

    sight_of(building).each_batch(points, UNLIMITED, None, look)
    return any(seen)


def by_height(points: Array, size: int) -> list[Array]:
    """The rows of (n, 3) points, `size` at a time, so ordered that each section is built once."""
    order = np.argsort(points[:, 2], kind="stable")
    return [order[first : first + size] for first in range(0, len(order), size)]
