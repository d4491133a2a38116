"""The paper's experiment on any walk: surprise with and without forgetting, and telling places."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.isovist import sight_of
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.changes import ViewChange, change_on_reaching
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_views, remember_walk

FORGETTING_RATE = 0.05
PLACES = 4
_APART = 3.0  # metres between two places, so that one doorway is not shown twice
_GLANCE = np.arange(-70, 71)  # degrees from the way ahead


class MarkedStep(NamedTuple):
    step: int
    heading: float
    """Radians anticlockwise from +x: towards the `change`, or else the most open view ahead."""
    change: ViewChange | None = None


class WalkResults(NamedTuple):
    keeping: Table
    """The walk's table without forgetting."""
    forgetting: Table
    memory: MemorySettings
    """That of `forgetting`."""
    most: list[MarkedStep]
    """The most surprising places without forgetting, from the greatest down."""
    least: list[MarkedStep]


def walk_results(
    building: Building, points: Array, memory: MemorySettings = DEFAULT_MEMORY
) -> WalkResults:
    """Forgetting is at the rate of `memory` or, if that is 0, at `FORGETTING_RATE`."""
    walk = remember_walk(building, points, replace(memory, forget=0.0))
    memory = replace(memory, forget=memory.forget or FORGETTING_RATE)
    keeping, points = walk.table(), walk.points
    surprise = keeping["surprise"]
    # Many steps score 0: of those, the least surprising lie in the quietest stretches.
    rising = np.lexsort((smoothed(surprise, 3), surprise))
    rising = rising[rising > 0]  # the first view scores 0 only because the memory is empty
    most = _apart(points, rising[surprise[rising] > 0][::-1][: (len(rising) + 1) // 2], [])
    least = _apart(points, rising[: len(rising) // 2], most)
    facing = keeping.get("heading", np.zeros(len(points)))
    changes = [change_on_reaching(building, walk, n, points[n], facing[n]) for n in most]
    places = (
        [MarkedStep(n, each.pose.heading, each) for n, each in zip(most, changes, strict=True)],
        [MarkedStep(n, _heading(building, points, n)) for n in least],
    )
    forgetting = remember_views(points, walk.views, memory).table()
    return WalkResults(keeping, forgetting, memory, *places)


def smoothed(values: Array, steps: float) -> Array:
    """A Gaussian running mean with a standard deviation of `steps`, over the values there are."""
    from scipy.signal import fftconvolve

    reach = int(4 * steps) + 1
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / steps) ** 2)
    total, weight = (fftconvolve(each, bell, "same") for each in (values, np.ones(len(values))))
    return np.asarray(total / weight)


def _apart(points: Array, ranked: Array, taken: list[int]) -> list[int]:
    chosen: list[int] = []
    while len(chosen) < PLACES:
        for step in taken + chosen:
            ranked = ranked[np.linalg.norm(points[ranked] - points[step], axis=1) >= _APART]
            ranked = ranked[np.abs(ranked - step) > len(points) / 50]  # room for labels on a chart
        if not len(ranked):
            break
        chosen.append(int(ranked[0]))
    return chosen


def _heading(building: Building, points: Array, step: int) -> float:
    dx, dy, _ = points[min(step + 2, len(points) - 1)] - points[step - 1]
    ahead = round(np.degrees(np.arctan2(dy, dx)))
    depth = np.sqrt(sight_of(building).rays(points[step : step + 1])[0])
    in_frame = depth[(ahead + _GLANCE[:, None] + np.arange(-35, 36)) % 360].mean(axis=1)
    return float(np.radians(ahead + _GLANCE[(in_frame * np.cos(np.radians(_GLANCE / 3))).argmax()]))
