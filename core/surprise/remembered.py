"""The memory that a walk leaves, with what each of its steps met."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Results, Table, settings_in
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.memory import AssociativeMemory, MemorySettings
from sightwalk.core.memory.associative import AHEAD, surprise_table
from sightwalk.core.surprise.views import DEFAULT_MEMORY as DEFAULT_MEMORY
from sightwalk.core.surprise.views import (
    Views,
    empty_memory,
    feature_table,
    headings_along,
    views_at,
)
from sightwalk.core.work import checkpoint

MAX_STEPS = 100_000
_CHUNK = 256


class Remembered(NamedTuple):
    points: Array  # (n, 3) underfoot
    views: Views
    memory: AssociativeMemory  # after the last step
    imb: Array  # (n,) the block's response records
    amb: Array
    settings: tuple[Any, ...] = ()
    headings: Array | None = None  # (n,) degrees, in the view ahead

    def table(self) -> Table:
        columns = {
            "step": np.arange(len(self.points)),
            **dict(zip("xyz", self.points.T.copy(), strict=True)),
            **surprise_table(
                self.imb["surprise"].astype(float), self.amb["surprise"].astype(float)
            ),
            **feature_table(self.views.features),
        }
        if self.headings is not None:
            columns["heading"] = self.headings % 360
        return Results(columns, *self.settings)


def remember_walk(
    building: Building,
    points: Array,
    memory: MemorySettings = DEFAULT_MEMORY,
    headings: ArrayLike | None = None,
) -> Remembered:
    """Present the view from each of (n, 3) points underfoot, in order, to an empty memory."""
    groups, points = (*settings_in(points), memory), checked_steps(points)
    facing = _checked_headings(points, headings) if memory.view == AHEAD else None
    walk = remember_views(points, views_at(building, points, memory, facing), memory)
    return walk._replace(settings=groups, headings=facing)


def remember_views(points: Array, views: Views, memory: MemorySettings) -> Remembered:
    visitor, imb, amb = empty_memory(memory), [], []
    for first in range(0, len(points), _CHUNK):
        checkpoint("Walking", first / len(points))
        imb.append(visitor.imb.present(views.shapes[first : first + _CHUNK]))
        amb.append(visitor.amb.present(views.features[first : first + _CHUNK]))
    return Remembered(points, views, visitor, np.concatenate(imb), np.concatenate(amb))


def checked_steps(points: Array) -> Array:
    points = np.asarray(points, float)
    check_step_count(len(points))
    if points.shape[1:] != (3,) or not np.isfinite(points).all():
        raise InputError("Each point of a walk needs a finite x, y and z.")
    return points


def _checked_headings(points: Array, headings: ArrayLike | None) -> Array:
    if headings is None:
        return headings_along(points)
    degrees = np.asarray(headings, float)
    if degrees.shape not in ((), (len(points),)) or not np.isfinite(degrees).all():
        raise InputError(f"Give a finite heading in degrees for each of the {len(points):,} steps.")
    return degrees + np.zeros(len(points))


def check_step_count(count: int) -> None:
    if not 1 <= count <= MAX_STEPS:
        raise InputError(f"A walk must have between 1 and {MAX_STEPS:,} steps, not {count:,}.")
