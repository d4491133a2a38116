"""What can be seen in one horizontal cut through a building."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.expansion import (
    MEASURES,
    OUTSIDE,
    RAY_COUNT,
    TIE,
    TOUCH,
    cast_each,
    gather,
)
from sightwalk.core.isovist.horizon import Horizon, outline_holds, sides_of
from sightwalk.core.isovist.limits import horizon_room, within_horizon
from sightwalk.core.isovist.measures import ALL_MEASURES, measured
from sightwalk.core.isovist.pieces import IsovistPieces
from sightwalk.core.isovist.settings import UNLIMITED, SightSettings
from sightwalk.core.isovist.triangulation import build_mesh
from sightwalk.core.work import in_chunks

CHUNK = 16384
BATCH_PIECES = 32768
STAGE = "Finding isovists"

Visit = Callable[["Section", Array], object]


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
        points = self.as_rows(points)
        rays = np.empty((len(points), RAY_COUNT), np.float32)

        def cast(section: Section, rows: Array) -> None:
            for batch in section.batches(points, rows, tie=0.0):
                cast_each(batch.pieces, batch.starts, batch.rows, rays)

        self._visit(points, cast)
        return rays

    def measures(
        self,
        points: ArrayLike,
        names: Sequence[str] = MEASURES,
        settings: SightSettings = UNLIMITED,
        headings: ArrayLike | None = None,
    ) -> Table:
        """Any of `ALL_MEASURES` for each point's exact isovist; `measures.py` defines them.

        `headings`, one or one per point, are degrees anticlockwise from +x. Without them the eye
        faces as `settings` say.
        """
        points = self.as_rows(points)
        names = [names] if isinstance(names, str) else names
        for name in names:
            if name not in ALL_MEASURES:
                raise InputError(f"{name!r} is no measure. Choose from {', '.join(ALL_MEASURES)}.")
        table = {name: np.empty(len(points)) for name in names}

        def measure(batch: IsovistPieces) -> None:
            found = measured(batch.pieces, batch.starts, names)
            for name, column in table.items():
                column[batch.rows] = found[name]

        self.each_batch(points, settings, headings, measure)
        return table

    def isovist(
        self, point: ArrayLike, settings: SightSettings = UNLIMITED, heading: float | None = None
    ) -> Isovist:
        """The outline of what is seen, with arcs drawn in chords of 1° at most."""
        (viewpoint,) = points = self.as_rows(point)
        (batch,) = self._section_at(viewpoint).batches(points, np.arange(1))
        polygon, is_wall, _ = batch.limited(settings, _headings(heading, settings, 1)).outlines()
        return Isovist(viewpoint[:2], polygon, is_wall)

    def each_batch(
        self,
        points: ArrayLike,
        settings: SightSettings,
        headings: ArrayLike | None,
        use: Callable[[IsovistPieces], None],
    ) -> None:
        """Hand all the points' isovists to `use`, in any order and on any thread."""
        points = self.as_rows(points)
        facing = _headings(headings, settings, len(points))

        def visit(section: Section, rows: Array) -> None:
            for batch in section.batches(points, rows):
                use(batch.limited(settings, facing))

        self._visit(points, visit)

    def as_rows(self, points: ArrayLike) -> Array:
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
    def _section_at(self, point: Array) -> "Section": ...

    @abstractmethod
    def _visit(self, points: Array, visit: Visit) -> None:
        """Call `visit` with each chunk of the points' rows, and the section that they see."""


class Section(Viewable):
    """Sight among `segments` (n, 2, 2), which may overlap or cross, out to a convex `hull` (m, 2).

    With a `horizon`, that ends sight, and the hull only says where a viewpoint may be.
    A viewpoint on a wall or corner looks to the side where it sees most. Thread-safe.
    """

    dimensions = 2

    def __init__(
        self, segments: ArrayLike, hull: ArrayLike, horizon: Horizon | None = None
    ) -> None:
        hull = np.asarray(hull, np.float64).reshape(-1, 2)
        self.mesh = build_mesh(np.asarray(segments, np.float64).reshape(-1, 2, 2), hull, horizon)
        self._horizon = horizon
        if horizon:
            self._hull = sides_of(hull - self.mesh.origin)
            self._sides = sides_of(horizon.envelope - self.mesh.origin)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.mesh)

    def batches(self, points: Array, rows: Array, tie: float = TIE) -> Iterator[IsovistPieces]:
        """The isovists of points[rows], out to the horizon. Each batch overwrites the last."""
        out = np.empty((0, 5))  # kept between batches, since fresh pages cost more than the cutting
        for batch in self.uncut(points, rows, tie):
            pieces, starts = batch.pieces, batch.starts
            if self._horizon:
                sides, reach = self._sides, self._horizon.reach
                if room := horizon_room(pieces, len(batch.rows), len(sides)):
                    out = out if room <= len(out) else np.empty((2 * room, 5))
                    cuts = np.empty(len(sides) + 2)
                    within_horizon(pieces, starts, batch.eyes, sides, reach, out, cuts)
                    pieces = out[: starts[-1]]
                for row in np.sort(batch.rows[~outline_holds(self._hull, batch.eyes)]):
                    raise _refusal(points, row, OUTSIDE)
            yield IsovistPieces(batch.rows, batch.eyes + self.mesh.origin, pieces, starts)

    def uncut(self, points: Array, rows: Array, tie: float) -> Iterator[IsovistPieces]:
        """`batches` that ignore the horizon. Their eyes are from the mesh's origin."""
        cones, pieces, trial = self._scratch(BATCH_PIECES if len(rows) > 1 else 0)
        starts, eyes = np.empty(len(rows) + 1, np.int64), np.empty((len(rows), 2))
        rows = self.mesh.by_place(points, rows)
        while len(rows):
            done, fault = gather(*self.mesh, points, rows, tie, cones, pieces, trial, starts, eyes)
            if fault:
                raise _refusal(points, rows[done], fault)
            yield IsovistPieces(
                rows[:done], eyes[:done], pieces[: starts[done]], starts[: done + 1]
            )
            rows = rows[done:]

    def steps_off_walls(self, points: Array) -> Array:
        """(n, 2) the tiny step that an isovist takes from each point on a wall; 0 for others."""
        points = np.ascontiguousarray(points)
        steps = np.zeros_like(points)
        for batch in self.uncut(points, np.arange(len(points)), 0.0):
            steps[batch.rows] = batch.eyes - (points[batch.rows] - self.mesh.origin)
        return np.where(np.abs(steps).max(axis=1, keepdims=True) > TOUCH, steps, 0)

    def _scratch(self, spare_pieces: int = 0) -> tuple[Array, Array, Array]:
        # A corner splits the view once at most, and there are fewer corners than this.
        size = len(self.mesh.edges) + 8
        return np.empty((size, 5)), np.empty((size + spare_pieces, 5)), np.empty((len(MEASURES), 1))

    def _section_at(self, point: Array) -> "Section":
        return self

    def _visit(self, points: Array, visit: Visit) -> None:
        def look(chunk: slice) -> None:
            visit(self, np.arange(chunk.start, chunk.stop))

        in_chunks(STAGE, look, len(points), CHUNK)


def _headings(given: ArrayLike | None, settings: SightSettings, count: int) -> Array:
    headings = np.asarray(settings.facing if given is None else given, np.float64)
    if headings.shape not in ((), (1,), (count,)):
        raise InputError(f"Give one heading, or one for each of the {count} points.")
    if not np.isfinite(headings).all():
        raise InputError("A heading is not a number. Give degrees anticlockwise from +x.")
    return np.broadcast_to(headings, count)


def _refusal(points: Array, row: int, fault: int) -> InputError:
    if fault == OUTSIDE:
        return InputError(
            f"{_name(points, row)} lies outside the model. "
            "Give points in metres, in the model's own coordinates."
        )
    return InputError(f"{_name(points, row)} is caught in a knot of walls. Move it a little.")


def _name(points: Array, row: int | np.integer) -> str:
    where = ", ".join(f"{value:.10g}" for value in points[row])
    return f"Point {row + 1} ({where})" if len(points) > 1 else f"The point ({where})"
