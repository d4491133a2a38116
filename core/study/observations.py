"""What a map is tested against: values observed at points, named zones, and the plot's axes."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Point


@dataclass(frozen=True)
class Observations:
    belongs_to_subject: ClassVar[bool] = True
    name: str = ""
    places: tuple[Point, ...] = ()
    columns: tuple[tuple[str, tuple[float | None, ...]], ...] = ()
    """Each heading, with a value or None for each place."""

    def __post_init__(self) -> None:
        if any(len(values) != len(self.places) for _, values in self.columns):
            raise InputError("Each observed column needs one value for each place.")

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(heading for heading, _ in self.columns)

    def moved(self, before: Frame, after: Frame) -> Self:
        """Under another up axis they stay as they are, since they cannot be made again."""
        return replace(self, places=moved(self.places, before, after) or self.places)


@dataclass(frozen=True)
class Zone:
    name: str
    outline: tuple[tuple[float, float], ...]
    level: float = 0.0
    """The height of its storey."""

    def __post_init__(self) -> None:
        if len(self.outline) < 3:
            raise InputError(f'The zone "{self.name}" needs at least three corners.')


@dataclass(frozen=True)
class Zones:
    belongs_to_subject: ClassVar[bool] = True
    zones: tuple[Zone, ...] = ()

    def adding(self, *zones: Zone) -> Self:
        """A name that is taken gains a number."""
        every = list(self.zones)
        for zone in zones:
            every.append(replace(zone, name=unique(zone.name, {each.name for each in every})))
        return replace(self, zones=tuple(every))

    def without(self, index: int) -> Self:
        return replace(self, zones=self.zones[:index] + self.zones[index + 1 :])

    def renamed(self, index: int, name: str) -> Self:
        zone = self.without(index).adding(replace(self.zones[index], name=name)).zones[-1]
        return replace(self, zones=(*self.zones[:index], zone, *self.zones[index + 1 :]))

    def moved(self, before: Frame, after: Frame) -> Self:
        zones = []
        for zone in self.zones:
            if corners := moved(tuple((x, y, zone.level) for x, y in zone.outline), before, after):
                zones.append(Zone(zone.name, tuple(each[:2] for each in corners), corners[0][2]))
        return replace(self, zones=tuple(zones))


@dataclass(frozen=True)
class ScatterAxes:
    """Each axis is a layer or an observed column."""

    x: str = "area"
    y: str = "surprise"
    log_x: bool = False
    log_y: bool = False
    one_storey: bool = False


def unique(name: str, taken: set[str]) -> str:
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if each not in taken)
