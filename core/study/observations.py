"""What a map is tested against: values observed at points and the plot's axes."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.rooms import RoomChange, RoomChanges
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Point

Zone, Zones = RoomChange, RoomChanges
"""A zone is a room whose outline the user has drawn."""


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
class ScatterAxes:
    """Each axis is a layer or an observed column."""

    x: str = "area"
    y: str = "surprise"
    log_x: bool = False
    log_y: bool = False
    one_storey: bool = False
