"""What can be seen in one horizontal cut through a building."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.expansion import MEASURES, OUTSIDE, RAY_COUNT, TOUCH, survey
from sightwalk.core.isovist.mesh import build_mesh
from sightwalk.core.work import in_chunks

CHUNK = 16384
STAGE = "Finding isovists"
_NO_MEASURES = np.empty((len(MEASURES), 0))
_NO_RAYS = np.empty((0, RAY_COUNT), np.float32)


@dataclass(frozen=True)
class Isovist:
    """All that is seen from `viewpoint` (2,): an anticlockwise `polygon` (k, 2) in metres.

    `is_wall` (k,) tells whether the edge from each corner to the next is wall or occluding.
    """

    viewpoint: Array
    polygon: Array
    is_wall: Array


class Viewable(ABC):
    """Something to look at from many points, each a row of `dimensions` coordinates."""

    dimensions: int

    def rays(self, points: ArrayLike) -> Array:
        """Float32 lengths (n, 360) in metres; ray k points k degrees anticlockwise from +x."""
        points = self._as_rows(points)
        rays = np.empty((len(points), RAY_COUNT), np.float32)
        self._fill(points, _NO_MEASURES, rays)
        return rays

    def measures(self, points: ArrayLike) -> Table:
        """The `MEASURES` of each point's exact isovist, in metres and square metres."""
        points = self._as_rows(points)
        measures = np.empty((len(MEASURES), len(points)))
        self._fill(points, measures, _NO_RAYS)
        return dict(zip(MEASURES, measures, strict=True))

    def _as_rows(self, points: ArrayLike) -> Array:
        rows = np.array(points, np.float64, order="C", ndmin=2)
        if rows.size == 0:
            return rows.reshape(0, self.dimensions)
        if rows.shape[1:] != (self.dimensions,):
            raise InputError(f"Give points as an (n, {self.dimensions}) array, not {rows.shape}.")
        if not np.isfinite(rows).all():
            row = np.isfinite(rows).all(axis=1).argmin()
            raise InputError(f"{_name(rows, row)} is not a position. Give it finite coordinates.")
        return rows

    @abstractmethod
    def _fill(self, points: Array, measures: Array, rays: Array) -> None: ...


class Section(Viewable):
    """Sight among `segments` (n, 2, 2), which may overlap or cross, out to a convex `hull` (m, 2).

    A viewpoint on a wall or corner looks to the side where it sees most. Thread-safe.
    """

    dimensions = 2

    def __init__(self, segments: ArrayLike, hull: ArrayLike) -> None:
        self._mesh = build_mesh(
            np.asarray(segments, np.float64).reshape(-1, 2, 2),
            np.asarray(hull, np.float64).reshape(-1, 2),
        )

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._mesh)

    def isovist(self, xy: ArrayLike) -> Isovist:
        (viewpoint,) = points = self._as_rows(xy)
        pieces, eye = self.look(points, np.arange(1), _NO_MEASURES, _NO_RAYS)
        corners = pieces[:, :4].reshape(-1, 2)
        is_wall = np.column_stack([pieces[:, 4] > 0, np.zeros(len(pieces), bool)]).ravel()
        real = np.abs(np.roll(corners, -1, axis=0) - corners).max(axis=1) > TOUCH
        return Isovist(viewpoint, corners[real] + eye + self._mesh.origin, is_wall[real])

    def look(self, points: Array, rows: Array, measures: Array, rays: Array) -> tuple[Array, Array]:
        """Run `survey` on this thread. Returns the pieces and the eye of the last row seen."""
        # A corner splits the view once at most, and there are fewer corners than this.
        cones, pieces = np.empty((2, len(self._mesh.edges) + 8, 5))
        trial = np.empty((len(MEASURES), 1))
        rows = self._mesh.by_place(points, rows)
        row, count, x, y = survey(*self._mesh, points, rows, cones, pieces, trial, measures, rays)
        if count == OUTSIDE:
            raise InputError(
                f"{_name(points, row)} lies outside the model. "
                "Give points in metres, in the model's own coordinates."
            )
        if count < 0:
            raise InputError(
                f"{_name(points, row)} is caught in a knot of walls. Move it a little."
            )
        return pieces[:count], np.array([x, y])

    def _fill(self, points: Array, measures: Array, rays: Array) -> None:
        def look(chunk: slice) -> None:
            self.look(points, np.arange(chunk.start, chunk.stop), measures, rays)

        in_chunks(STAGE, look, len(points), CHUNK)


def _name(points: Array, row: int | np.integer) -> str:
    where = ", ".join(f"{value:.10g}" for value in points[row])
    return f"Point {row + 1} ({where})" if len(points) > 1 else f"The point ({where})"
