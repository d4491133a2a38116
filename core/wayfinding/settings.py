"""What users choose about wayfinding: the journeys, the signs and the visitors."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.building import Building
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.building.settings import Place
from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting

End = str | ArrayLike | None
"""A room's name, a point, or None for every room."""


@dataclass(frozen=True)
class Journey:
    """From one point underfoot to another. An end that is left empty stands for every room."""

    start: tuple[float, ...] = ()
    goal: tuple[float, ...] = ()

    @property
    def is_whole(self) -> bool:
        return bool(self.start and self.goal)


def journey_in(
    building: Building, changes: RoomChanges, start: End, goal: End, storey: int = 0
) -> Journey:
    """A point with no z lies on `storey`."""

    def place(end: End) -> tuple[float, ...]:
        if isinstance(end, str):
            rooms = rooms_of(building, changes)
            return tuple(rooms[rooms.named(end)].centre.tolist())
        if end is None:
            return ()
        point = np.asarray(end, float)
        if point.shape not in ((2,), (3,)) or not np.isfinite(point[:2]).all():
            raise InputError("Give a journey's end as a room's name, (x, y) or (x, y, z).")
        return tuple(building.stand(point, storey)[0].tolist())

    return Journey(place(start), place(goal))


@dataclass(frozen=True)
class Journeys:
    belongs_to_subject: ClassVar[bool] = True
    journeys: tuple[Journey, ...] = ()
    """With none, visitors go between all pairs of rooms."""

    def moved(self, before: Frame, after: Frame) -> Self:
        """Under another up axis, places mean nothing."""

        def end(place: tuple[float, ...]) -> tuple[float, ...]:
            return place and moved(((place[0], place[1], place[2]),), before, after)[0]

        kept = self.journeys if before.up == after.up else ()
        return replace(self, journeys=tuple(Journey(end(j.start), end(j.goal)) for j in kept))


@dataclass(frozen=True)
class Signs:
    belongs_to_subject: ClassVar[bool] = True
    places: tuple[Place, ...] = ()
    """Underfoot. Each points the shortest way to the goal of whoever reads it."""

    def moved(self, before: Frame, after: Frame) -> Self:
        return replace(self, places=moved(self.places, before, after))


@dataclass(frozen=True)
class WayfindingSettings(Settings):
    runs: int | None = setting(
        None,
        "Newcomers",
        "How many visitors learn a way, in all. Automatic is 100 for each goal, and 2,000 or more.",
        int,
        low=1,
        high=100_000,
    )
    attempts: int = setting(6, "Attempts", "How often each makes its journey.", low=1, high=30)
    memory: str = setting(
        "rbmm",
        "Memory",
        "The model that remembers the way.",
        choices=("rbmm", "none"),
        names=("RBMM", "No memory"),
    )
    default_sigma: float = setting(
        0.2, "Default sigma", "How unlike two exits can look and be confused.", low=0.01, high=10
    )
    sigma_scalar: float = setting(
        0.3, "Sigma scalar", "How fast a trace narrows when it misleads.", low=0, high=1
    )
    utility_scalar: float = setting(
        0.7, "Utility scalar", "How fast feedback changes a trace's utility.", low=0, high=1
    )
    curiosity: float = setting(
        0.5, "Curiosity", "How readily unknown exits are tried for a shorter way.", low=0, high=1
    )
    by_surprise: bool = setting(
        False, "Store by surprise", "Store surprising places more surely than dull ones."
    )
