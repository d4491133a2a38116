"""Boxed plans, laid on each other as storeys, and the way back to the sheet."""

from dataclasses import dataclass, field

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.interpretation.drawings.lines import lengths_of
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.sheets.alignment import overlap_of
from sightwalk.core.building.interpretation.sheets.boxes import names_of
from sightwalk.core.building.interpretation.sheets.titles import level_of
from sightwalk.core.building.interpretation.sheets.views import clusters_of
from sightwalk.core.building.settings import PlanBox
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part
from sightwalk.core.work import checkpoint

DRAWN_WALL_HEIGHT = 3.0
"""Also the height from one drawn storey to the next."""
_MARKUP = ("text", "dimension", "border")


@dataclass(frozen=True, eq=False)
class SheetLines:
    """Every line of a drawing, in metres."""

    lines: Array
    part: Array
    stands: Array
    """True for walls, glass and doors."""
    is_door: Array
    is_swing: Array
    is_markup: Array
    scale: float

    @classmethod
    def of(cls, parts: tuple[Part, ...], roles: Array, scale: float) -> "SheetLines":
        part = np.repeat(np.arange(len(parts), dtype=np.int32), [len(own.lines) for own in parts])
        stands, is_door = roles <= Role.DOOR, roles == Role.DOOR
        is_swing = np.array([own.kind == "swing" for own in parts])
        is_markup = np.array([own.kind in _MARKUP or own.hidden for own in parts]) & ~stands
        lines = np.concatenate([own.lines for own in parts]) * scale
        return cls(lines, part, stands[part], is_door[part], is_swing[part], is_markup[part], scale)

    def without(self, dropped: Array) -> "SheetLines":
        columns = self.lines, self.part, self.stands, self.is_door, self.is_swing, self.is_markup
        lines, part, stands, is_door, is_swing, is_markup = (each[~dropped] for each in columns)
        return SheetLines(lines, part, stands, is_door, is_swing, is_markup, self.scale)


@dataclass(frozen=True, eq=False)
class PlanStack:
    """A drawing's storeys, lowest first. With no `plans`, it is one storey, just as drawn."""

    plans: tuple[PlanBox, ...] = ()
    names: tuple[str, ...] = ()
    elevations: Array = field(default_factory=lambda: np.zeros(1))
    shifts: Array = field(default_factory=lambda: np.zeros((1, 2)))
    """(storeys, 2) metres from the sheet to the building. The ground floor stays where it is."""
    fits: tuple[float, ...] = ()
    """How well each storey lies on the others, from 0 to 1."""
    storeys: tuple[tuple[Array, Array], ...] = ()
    """Each one's lines in the building's metres, and the part of each line."""

    def on_sheet(self, points: Array) -> Array:
        """(..., 3) points of the building, each on its own storey's plan."""
        if len(self.elevations) == 1:
            return points
        moves = np.column_stack([self.shifts, self.elevations])
        return points - moves[nearest_storey(self.elevations, points[..., 2])]

    def storey_under(self, xy: Array, scale: float) -> Array:
        """The storey on whose plan each of (n, 2) points of the sheet lies, or -1."""
        storey, nearest = np.full(len(xy), -1), np.full(len(xy), np.inf)
        for name, *sides in self.plans:
            box = np.reshape(sides, (2, 2)) * scale
            apart = np.linalg.norm(xy - box.mean(axis=0), axis=1)
            here = _within(xy, box) & (apart < nearest)
            storey[here], nearest[here] = self.names.index(name), apart[here]
        return storey


def stack_plans(sheet: SheetLines, plans: tuple[PlanBox, ...]) -> PlanStack:
    """Boxes of one name are one storey, and move together."""
    names = names_of(plans)
    cluster = np.full(len(sheet.lines), -1)
    cluster[sheet.stands] = clusters_of(sheet.lines[sheet.stands])
    boxed = [_boxed(sheet, cluster, [own for own in plans if own[0] == name]) for name in names]
    levels = [np.inf if (level := level_of(name)) is None else level for name in names]
    # Where floors count from one, or from two, the lowest above the basements is the ground floor.
    ground = min(range(len(names)), key=lambda at: (levels[at] < 0, abs(levels[at])))
    if np.isinf(levels[0]) and levels[ground] > 0:
        ground = 0
    shifts, fits = np.zeros((len(names), 2)), np.ones(len(names))
    walls = [lines[sheet.stands[source]] for lines, source in boxed]
    for storey in [*range(ground + 1, len(names)), *range(ground - 1, -1, -1)]:
        checkpoint("Aligning the plans")
        beside = storey - 1 if storey > ground else storey + 1
        found = [overlap_of(walls[storey], walls[at] + shifts[at]) for at in {beside, ground}]
        shifts[storey], fits[storey] = max(found, key=lambda each: each.share)
    return PlanStack(
        plans,
        names,
        (np.arange(len(names)) - ground) * DRAWN_WALL_HEIGHT,
        shifts,
        tuple(fits.tolist()),
        tuple((own + by, sheet.part[at]) for (own, at), by in zip(boxed, shifts, strict=True)),
    )


def _boxed(sheet: SheetLines, cluster: Array, plans: list[PlanBox]) -> tuple[Array, Array]:
    """The lines in some boxes, and the index of each. What only strays into one stays out."""
    pieces, sources = [], []
    free = np.ones(len(cluster), bool)
    whole = np.bincount(cluster + 1, lengths_of(sheet.lines))
    for name, *sides in plans:
        lines = _clipped(sheet.lines, np.reshape(sides, (2, 2)) * sheet.scale)
        length = lengths_of(lines)
        held = np.bincount(cluster + 1, length)
        if not held[1:].any():
            raise InputError(
                f'The box for "{name}" holds no walls. Draw it round a plan, or give its lines '
                "the role solid."
            )
        belongs = (held > 0.6 * whole) | (held > 0.3 * held[1:].sum())
        kept = np.flatnonzero(free & (length > 0) & (belongs[cluster + 1] | (cluster < 0)))
        free[kept[(lines[kept] == sheet.lines[kept]).all(axis=(1, 2))]] = False
        pieces.append(lines[kept])
        sources.append(kept)
    return np.concatenate(pieces), np.concatenate(sources)


def _within(points: Array, box: Array) -> Array:
    return ((points >= box[0]) & (points <= box[1])).all(axis=-1)


def _clipped(lines: Array, box: Array) -> Array:
    """Each line's stretch in a box, which has no length if it has none."""
    start, along = lines[:, 0], lines[:, 1] - lines[:, 0]
    crossings = (box[:, None] - start) / np.where(along == 0, 1e-200, along)
    first = crossings.min(axis=0).max(axis=1).clip(0, 1)
    last = crossings.max(axis=0).min(axis=1).clip(first, 1)
    stretch = start[:, None] + np.stack([first, last], axis=1)[..., None] * along[:, None]
    is_whole = _within(lines[:, 0], box) & _within(lines[:, 1], box)
    return np.where(is_whole[:, None, None], lines, stretch)
