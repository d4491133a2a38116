"""Why a place is as surprising as it is: what it met in one visitor's memory."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Grid
from sightwalk.core.building.cell_lookup import cells_at
from sightwalk.core.building.rooms import NO_CHANGES, RoomChanges, rooms_of
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.memory import GROW, RECALL, AssociativeMemory, align
from sightwalk.core.memory.associative import AHEAD, VOLUME
from sightwalk.core.memory.rings import align_rings
from sightwalk.core.surprise import height
from sightwalk.core.surprise.after_walk import scores_turning
from sightwalk.core.surprise.changes import ViewChange, change_on_reaching
from sightwalk.core.surprise.remembered import Remembered
from sightwalk.core.surprise.views import (
    DIRECTIONS,
    FACINGS,
    Views,
    feature_table,
    rays_at,
    views_at,
    views_turning,
)
from sightwalk.core.work import checkpoint

STEP, AFTER_WALK, ARRIVAL = "step", "after a walk", "arrival"
_CELLS_AT_ONCE = 2048


class Features(NamedTuple):
    area: float  # m²
    circularity: float
    eccentricity: float


class FeaturesWithHeight(NamedTuple):
    area: float
    circularity: float
    eccentricity: float
    volume: float  # m³
    sky_share: float
    headroom: float  # m


class Match(NamedTuple):
    """The most active IMB unit, as the place found it."""

    unit: int
    distance: float
    radius: float
    activation: float
    shape: Array  # a complex outline; with height, the upright cut where the two differ most
    aligned: Array  # the place's isovist, laid over it
    mirrored: bool
    step: int  # when it was learned
    point: Array  # (3,) and where
    isovist: Array  # (360, 2) as seen from there, in metres
    adapted: bool  # whether the shape has changed since
    linked: int  # the AMB unit that most often came with it
    expected: Features | FeaturesWithHeight  # that unit's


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
    found: Features | FeaturesWithHeight
    match: Match | None
    """None at the first step."""
    crowd: Crowd | None = None
    heading: float | None = None
    """In the view ahead, the way that the visitor faces, in degrees."""
    turning: Array | None = None
    """After a walk in the view ahead: the surprise at each of `FACINGS`, which the map averages."""
    change: ViewChange | None = None
    """What happened on the way here. None at a first step, and after a walk."""
    room_changes: RoomChanges = NO_CHANGES

    def in_rooms(self, changes: RoomChanges) -> "Explanation":
        """With the user's names for rooms. Those are found now, so that its words come at once."""
        _ = rooms_of(self.building, changes).doorways
        return replace(self, room_changes=changes)

    def place_of(self, point: Array) -> str:
        return rooms_of(self.building, self.room_changes).place(point)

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
        """This isovist and the matched shape as complex outlines, in the latter's frame."""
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
    return explain(building, STEP, walk, step, walk.points[step], _heading(walk, step))


def explain_after_walk(building: Building, walk: Remembered, point: Array) -> Explanation:
    """A (3,) point underfoot, by the memory that a walk left."""
    point, steps = np.asarray(point, float), len(walk.points)
    if walk.headings is None:
        return explain(building, AFTER_WALK, walk, steps, point)
    turning = scores_turning(building, point[None], walk.memory.after(steps)).mean(axis=(1, 2))
    typical = FACINGS[np.abs(turning - turning.mean()).argmin()]
    return replace(explain(building, AFTER_WALK, walk, steps, point, typical), turning=turning)


def _heading(walk: Remembered, step: int) -> float:
    return 0.0 if walk.headings is None else float(walk.headings[step])


def explain(
    building: Building,
    kind: str,
    walk: Remembered,
    step: int,
    point: Array,
    heading: float = 0.0,
    crowd: Crowd | None = None,
) -> Explanation:
    """What `point` meets after the first `step` steps of `walk`."""
    memory = walk.memory.after(step)
    view = views_at(building, point[None], memory.settings, np.array([heading]))
    imb, amb = memory.imb.score(view.shapes)[0], memory.amb.score(view.features)[0]
    match = _match(building, walk, memory, view, imb) if step else None
    found, isovist = _features(view.features[0]), _isovist(building, walk, point, heading)
    faces = float(heading % 360) if memory.settings.view == AHEAD else None
    why = Explanation(
        building, kind, walk, step, point, isovist, imb, amb, found, match, crowd, faces
    )
    if not step or kind == AFTER_WALK:
        return why
    return replace(why, change=change_on_reaching(building, walk, step, point, heading))


def _match(
    building: Building, walk: Remembered, memory: AssociativeMemory, view: Views, imb: np.void
) -> Match:
    unit, distance = int(imb["nearest"]), float(imb["distance"])
    learned, linked = int(memory.imb.units["learned"][unit]), int(memory.weights[unit].argmax())
    point = walk.points[learned]
    return Match(
        unit,
        distance,
        float(memory.imb.units["radius"][unit]),
        memory.imb.activation(unit, distance),
        *_overlaid(memory, unit, view),
        learned,
        point,
        _isovist(building, walk, point, _heading(walk, learned)),
        bool(memory.imb.units["moved"][unit] != learned),
        linked,
        _features(memory.amb.centre(linked)),
    )


def _overlaid(memory: AssociativeMemory, unit: int, view: Views) -> tuple[Array, Array, bool]:
    """A unit's outline, the view's laid over it, and whether that is mirrored."""
    centre, seen = memory.imb.centre(unit), memory.imb.decode(view.shapes)[0]
    if memory.settings.view != VOLUME:
        laid = align(seen, centre)
        return centre, laid.outline, laid.mirrored
    seen, mirrored = align_rings(seen, centre)
    gaps = ((seen - centre) ** 2).sum(axis=0).reshape(2, -1).sum(axis=0)  # ahead and behind
    there, here = (
        height.cut(height.uncentred(each), int(gaps.argmax())) for each in (centre, seen)
    )
    return there - there.mean(), here - here.mean(), mirrored


def stored_outline(memory: AssociativeMemory, unit: int) -> Array:
    """A unit's shape as a complex outline. With height, it is cut upright along its length."""
    centre = memory.imb.centre(unit)
    if memory.settings.view != VOLUME:
        return centre
    rings = height.uncentred(centre)
    return height.cut(rings, int(rings.sum(axis=0).reshape(2, -1).sum(axis=0).argmax()))


def stored_features(memory: AssociativeMemory) -> list[Features | FeaturesWithHeight]:
    return [_features(centre) for centre in memory.amb.centres]


def _features(pattern: Array) -> Features | FeaturesWithHeight:
    values = [float(column[0]) for column in feature_table(pattern[None]).values()]
    return Features(*values) if len(values) == 3 else FeaturesWithHeight(*values)


def _isovist(building: Building, walk: Remembered, point: Array, heading: float) -> Array:
    ends = rays_at(building, point[None], walk.memory.settings, np.array([heading]))[0] * DIRECTIONS
    return point[:2] + np.column_stack([ends.real, ends.imag])


@dataclass(frozen=True, eq=False)
class Recalls:
    """The IMB unit that each cell would call up if it came next."""

    grid: Grid
    unit: Array
    """-1 where the shape would be new."""
    exact: Array
    """Whether it would be recalled as it is, and not adapted."""
    storey_words: tuple[str, ...]

    def cells(self, unit: int) -> tuple[Array, Array]:
        """Masks of the cells that would recall a unit, and of those that would adapt it."""
        return (self.unit == unit) & self.exact, (self.unit == unit) & ~self.exact


def recalls(building: Building, walk: Remembered, spacing: float) -> Recalls:
    """Over every storey, with the memory that a walk left. A view ahead faces its best match."""
    grid, block = building.grid(spacing), walk.memory.imb.after(len(walk.points))
    count, parts = len(grid.points), by_height(grid.points, _CELLS_AT_ONCE)
    unit, exact = np.empty(count, np.int32), np.empty(count, bool)
    for done, cells in enumerate(parts):
        checkpoint("Recalling", done / len(parts))
        views = views_turning(building, grid.points[cells], walk.memory.settings)
        met = np.array([block.score(each.shapes) for each in views])
        met = met[met["surprise"].argmin(axis=0), np.arange(len(cells))]
        unit[cells] = np.where(met["case"] == GROW, -1, met["nearest"])
        exact[cells] = met["case"] == RECALL
    return Recalls(
        grid, unit, exact, tuple(map(building.storey_words, range(len(building.elevations))))
    )
