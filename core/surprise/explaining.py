"""Why a place is as surprising as it is: what it met in one visitor's memory."""

from contextvars import Context
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.cell_lookup import cells_at
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.memory import GROW, RECALL, AssociativeMemory, align
from sightwalk.core.surprise.remembered import Remembered
from sightwalk.core.surprise.views import DIRECTIONS, Views, views_at
from sightwalk.core.work import checkpoint

STEP, AFTER_WALK, ARRIVAL = "step", "after a walk", "arrival"
_CELLS_AT_ONCE = 2048


class Features(NamedTuple):
    area: float  # m²
    circularity: float
    eccentricity: float


class Match(NamedTuple):
    """The most active IMB unit, as the place found it."""

    unit: int
    distance: float
    radius: float
    activation: float
    shape: Array  # (360,) complex, centred and of norm 1
    aligned: Array  # the place's isovist, laid over it
    mirrored: bool
    step: int  # when it was learned
    point: Array  # (3,) and where
    isovist: Array  # (360, 2) as seen from there, in metres
    adapted: bool  # whether the shape has changed since
    linked: int  # the AMB unit that most often came with it
    expected: Features  # that unit's


class Crowd(NamedTuple):
    """How the explained visitor stands among all who made a cell of the arrival map."""

    layer: str
    mean: float  # the map's value
    visitor: int
    values: Array  # the layer's value at each look in the cell
    nearby: bool  # nobody looked in the cell, so the looks are its neighbours'


@dataclass(frozen=True, eq=False)
class Explanation:
    building: Building
    kind: str
    walk: Remembered
    """The steps before this place and, for a `STEP`, that step and the later ones."""
    step: int
    """How many of them the memory had seen."""
    point: Array
    isovist: Array
    imb: np.void
    amb: np.void
    found: Features
    match: Match | None
    """None at the first step."""
    crowd: Crowd | None = None

    def __str__(self) -> str:
        from sightwalk.core.surprise.explain_words import text_of

        return text_of(self)

    @cached_property
    def values(self) -> dict[str, float]:
        imb, amb = float(self.imb["surprise"]), float(self.amb["surprise"])
        return {"surprise": (imb + amb) / 2, "imb": imb, "amb": amb}

    @property
    def way(self) -> Array:
        """(·, 3) where the visitor had looked before."""
        return self.walk.points[: self.step]

    @property
    def overlay(self) -> tuple[Array, Array | None]:
        """This isovist and the matched shape as (360,) complex outlines, in the latter's frame."""
        if self.match:
            return self.match.aligned, self.match.shape
        outline = self.isovist @ (1, 1j)
        return outline - outline.mean(), None

    def storey_of(self, point: Array) -> int:
        return int(self.building.storey_of(point[None, 2])[0])


def cell_under(building: Building, grid: Grid, x: float, y: float, storey: int) -> int:
    """The cell whose colour a map shows at a place, or -1."""
    left, right, bottom, top = grid.raster(storey)[1]
    if not (left - 1 <= x <= right + 1 and bottom - 1 <= y <= top + 1):
        return -1
    return int(cells_at(building, grid, storey, np.array([x]), np.array([y]))[0, 0])


def explain_step(building: Building, walk: Remembered, step: int) -> Explanation:
    """A step of a walk, by the memory just before it."""
    if not 0 <= step < len(walk.points):
        raise InputError(f"There is no step {step}. Choose 0 to {len(walk.points) - 1}.")
    return explain(building, STEP, walk, step, walk.points[step])


def explain_after_walk(building: Building, walk: Remembered, point: Array) -> Explanation:
    """A (3,) point underfoot, by the memory that a walk left."""
    return explain(building, AFTER_WALK, walk, len(walk.points), np.asarray(point, float))


def explain(
    building: Building,
    kind: str,
    walk: Remembered,
    step: int,
    point: Array,
    crowd: Crowd | None = None,
) -> Explanation:
    """What `point` meets after the first `step` steps of `walk`."""
    memory, view = walk.memory.after(step), views_at(building, point[None])
    imb, amb = memory.imb.score(view.shapes)[0], memory.amb.score(view.features)[0]
    match = _match(building, walk, memory, view, imb) if step else None
    found, isovist = _features(view.features[0]), _isovist(building, point)
    return Explanation(building, kind, walk, step, point, isovist, imb, amb, found, match, crowd)


def _match(
    building: Building, walk: Remembered, memory: AssociativeMemory, view: Views, imb: np.void
) -> Match:
    unit, distance = int(imb["nearest"]), float(imb["distance"])
    shape, learned = memory.imb.centre(unit), int(memory.imb.units["learned"][unit])
    laid, point = align(memory.imb.decode(view.shapes)[0], shape), walk.points[learned]
    linked = int(memory.weights[unit].argmax())
    return Match(
        unit,
        distance,
        float(memory.imb.units["radius"][unit]),
        memory.imb.activation(unit, distance),
        shape,
        laid.outline,
        laid.mirrored,
        learned,
        point,
        _isovist(building, point),
        bool(memory.imb.units["moved"][unit] != learned),
        linked,
        _features(memory.amb.centre(linked)),
    )


def stored_features(memory: AssociativeMemory) -> list[Features]:
    return [_features(centre) for centre in memory.amb.centres]


def _features(pattern: Array) -> Features:
    area = Views(np.empty(0), pattern[None]).area[0]
    return Features(float(area), float(pattern[1]), float(pattern[2]))


def _isovist(building: Building, point: Array) -> Array:
    ends = sight_of(building).rays(point[None])[0] * DIRECTIONS
    return point[:2] + np.column_stack([ends.real, ends.imag])


@dataclass(frozen=True, eq=False)
class Recalls:
    """The IMB unit that each cell would call up if it came next."""

    grid: Grid
    unit: Array
    """-1 where the shape would be new."""
    exact: Array
    """Whether it would be recalled as it is, and not adapted."""

    def cells(self, unit: int) -> tuple[Array, Array]:
        """Masks of the cells that would recall a unit, and of those that would adapt it."""
        return (self.unit == unit) & self.exact, (self.unit == unit) & ~self.exact


def recalls(building: Building, walk: Remembered, spacing: float) -> Recalls:
    """Over every storey, with the memory that a walk left."""
    grid, block = building.grid(spacing), walk.memory.imb.after(len(walk.points))
    count, parts = len(grid.points), by_height(grid.points, _CELLS_AT_ONCE)
    unit, exact = np.empty(count, np.int32), np.empty(count, bool)
    for done, cells in enumerate(parts):
        checkpoint("Recalling", done / len(parts))
        met = block.score(Context().run(views_at, building, grid.points[cells]).shapes)
        unit[cells] = np.where(met["case"] == GROW, -1, met["nearest"])
        exact[cells] = met["case"] == RECALL
    return Recalls(grid, unit, exact)
