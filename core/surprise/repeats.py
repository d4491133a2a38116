"""The same route walked again and again, with the first step and the line slightly moved."""

from contextvars import Context
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Table, settings_in
from sightwalk.core.building import Building
from sightwalk.core.building.floors.surface import STEP
from sightwalk.core.layers import SURPRISES
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.remembered import remember_walk
from sightwalk.core.surprise.settings import WalkSettings
from sightwalk.core.surprise.views import headings_along
from sightwalk.core.work import in_parallel

SWAY = 0.2
"""The farthest that a repeat strays from the line, in metres."""
_SWAY_LENGTH = 4.0  # metres over which it drifts to another side


class Footsteps(NamedTuple):
    """A walk's steps, and whatever lies between them."""

    building: Building
    steps: Array
    metres: Array
    headings: Array
    """Degrees, unwrapped."""

    @staticmethod
    def of(building: Building, walk: Table) -> "Footsteps":
        steps = np.column_stack([walk[axis] for axis in "xyz"])
        gaps = np.linalg.norm(np.diff(steps, axis=0), axis=1)
        for group in settings_in(walk):
            # A stride round a corner, or into a lift, is not the gap between its ends.
            if isinstance(group, WalkSettings) and 2 * (gaps < 1.5 * group.stride).sum() > len(
                gaps
            ):
                gaps = np.full(len(gaps), group.stride)
        headings = walk["heading"] if "heading" in walk else headings_along(steps)
        return Footsteps(building, steps, np.r_[0, gaps.cumsum()], np.unwrap(headings, period=360))

    def among(self, values: Array, places: Array) -> Array:
        """A value for each step, read at fractional step numbers."""
        return np.asarray(np.interp(places, np.arange(len(self.steps)), values))

    def places_at(self, metres: Array) -> Array:
        return np.asarray(np.interp(metres, self.metres, np.arange(len(self.steps))))

    def points_at(self, places: Array, aside: Array | float = 0.0) -> Array:
        """(m, 3) points at fractional step numbers, moved `aside` by (m, 3) metres.

        Each is a straight walk from the nearest step. Where a wall or the floor's edge is in the
        way, it keeps to the line or, failing that, to the step.
        """
        surface, walkable = self.building.site_for(self.steps)
        points = self.steps[np.rint(places).astype(int)]
        line = np.column_stack([self.among(axis, places) for axis in self.steps.T])
        starts = surface.nearest(points, STEP, among=walkable)
        for wanted in (line, line + aside):
            ends = surface.nearest(wanted, STEP, among=walkable)
            rows = np.flatnonzero((starts >= 0) & (ends >= 0))
            rows = rows[np.isfinite(surface.straight_costs(np.column_stack([starts, ends])[rows]))]
            points[rows, :2], points[rows, 2] = wanted[rows, :2], surface.nodes.z[ends[rows]]
        return points


class Repeats(NamedTuple):
    """Each array has a row for each repeat, and a column for each step."""

    metres: Array
    points: Array
    values: Table


def walk_again(way: Footsteps, memory: MemorySettings, count: int, seed: int) -> Repeats:
    """Each repeat has an empty memory, and takes its steps up to half a stride early or late."""
    random, last = np.random.default_rng(seed), len(way.steps) - 1
    # Spread evenly over a stride, so that no narrow place is stepped over by all.
    shifts = (np.arange(count) + random.random()) / count - 0.5
    places = (np.arange(last + 1) + shifts[:, None]).clip(0, last)
    knots = np.arange(0, way.metres[-1] + _SWAY_LENGTH, _SWAY_LENGTH)
    radius, turn = random.random((2, count, len(knots)))
    sways = SWAY * np.sqrt(radius) * np.exp(2j * np.pi * turn)

    def walk(repeat: int) -> tuple[Array, ...]:
        sway, at = np.interp(way.metres, knots, sways[repeat]), places[repeat]
        points = way.points_at(at, np.column_stack([sway.real, sway.imag, 0 * at]))
        table = remember_walk(way.building, points, memory, way.among(way.headings, at)).table()
        return points, *(table[layer] for layer in SURPRISES)

    # Unwatched, since progress is reported for the whole.
    walks = in_parallel("Walking again", lambda each: Context().run(walk, each), range(count))
    points, *values = map(np.array, zip(*walks, strict=True))
    metres = way.among(way.metres, places)
    return Repeats(metres, points, dict(zip(SURPRISES, values, strict=True)))
