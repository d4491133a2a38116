"""What-if changes to a building, as plain data. `edited_mesh` applies them."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from sightwalk.core.building.interpretation.sheets.carrying import carried
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError

Spot = tuple[float, float]
EXISTING = "Existing"
WALL, GLASS, SHUT, ERASE, OPENING = KINDS = ("wall", "glass", "shut", "erase", "opening")
THICKNESS = {WALL: 0.1, GLASS: 0.04}
TITLES = {
    WALL: "Wall",
    GLASS: "Glass wall",
    SHUT: "Shut door",
    ERASE: "Erasure",
    OPENING: "Opening",
}


@dataclass(frozen=True)
class Edit:
    """A rectangle of a storey's plan that is filled or cleared. All lengths are metres.

    `kind` is "wall", "glass", "shut", "erase" or "opening".

    >>> glazed = house.edited(sw.Edit("glass", (2, 0), (2, 3), thickness=0.05))
    """

    kind: str
    start: Spot
    end: Spot
    """The ends of the rectangle's centre line."""
    thickness: float = 0.1
    level: float = 0.0
    """The storey's elevation."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"An edit is one of {', '.join(KINDS)}, not {self.kind!r}.")
        numbers = (*self.start, *self.end, self.thickness, self.level)
        if not (all(map(math.isfinite, numbers)) and self.length > 0 and self.thickness > 0):
            raise InputError("An edit needs two different ends and a thickness above zero.")

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end)

    @property
    def clears(self) -> bool:
        return self.kind in (ERASE, OPENING)

    def moved(self, before: Frame, after: Frame) -> Edit:
        ends = np.array([(*self.start, self.level), (*self.end, self.level)], float)
        (ax, ay, level), (bx, by, _) = carried(ends, before, after).tolist()
        thickness = self.thickness * (after.metres_per_unit / before.metres_per_unit)
        return Edit(self.kind, (ax, ay), (bx, by), thickness, level)


@dataclass(frozen=True)
class Edits:
    belongs_to_subject: ClassVar[bool] = True

    steps: tuple[Edit, ...] = ()
    """In the order in which they apply."""
    name: str = ""
    """Of the design option that they make."""

    @property
    def title(self) -> str:
        return self.name or ("Edited design" if self.steps else EXISTING)

    @property
    def remark(self) -> str:
        """What an export of the building says, lest it pass for the design in the file."""
        count = len(self.steps)
        return f"{self.title}: {count} what-if edit{'s' * (count > 1)}" if count else self.name

    def adding(self, *steps: Edit) -> Edits:
        return replace(self, steps=self.steps + steps)

    def without(self, *indices: int) -> Edits:
        kept = (step for index, step in enumerate(self.steps) if index not in indices)
        return replace(self, steps=tuple(kept))

    def mitred(self) -> list[Edit]:
        """The steps, with walls that share an end drawn out to fill their corner."""
        walls = [step for step in self.steps if step.kind in (WALL, GLASS)]
        uses = Counter((end, step.level) for step in walls for end in (step.start, step.end))

        def beyond(step: Edit, end: Spot, other: Spot) -> Spot:
            if step.kind not in (WALL, GLASS) or uses[end, step.level] < 2:
                return end
            share = step.thickness / 2 / step.length
            return end[0] + (end[0] - other[0]) * share, end[1] + (end[1] - other[1]) * share

        return [
            replace(s, start=beyond(s, s.start, s.end), end=beyond(s, s.end, s.start))
            for s in self.steps
        ]

    def moved(self, before: Frame, after: Frame) -> Edits:
        """Edits scale with the model. Under another up axis they are in no plan."""
        if before.up != after.up:
            return Edits(name=self.name)
        return replace(self, steps=tuple(step.moved(before, after) for step in self.steps))


NO_EDITS = Edits()
