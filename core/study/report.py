"""What a user chooses about the report: its title, paper and parts, and their own views."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from sightwalk.core.building import Building
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting
from sightwalk.core.study.state import Point

PARTS = {
    "storeys": "Storeys",
    "rooms": "Rooms",
    "outlook": "View out",
    "walk": "The walk",
    "targets": "Targets",
    "wayfinding": "Wayfinding",
    "options": "Options",
    "views": "Views",
}
"""In their order, between the summary and the method, which every report has."""


@dataclass(frozen=True)
class CaptionedView:
    place: Point
    """Underfoot, in metres."""
    heading: float = 0.0
    """Degrees anticlockwise from +x."""
    pitch: float = 0.0
    caption: str = ""


@dataclass(frozen=True)
class ReportSettings(Settings):
    belongs_to_subject: ClassVar[bool] = True
    title: str = setting("", "Title", "The report's title, in place of the model's name.")
    paper: str = setting(
        "A4", "Paper", "A4 stands upright, and A3 lies flat.", choices=("A4", "A3")
    )
    plan_scale: int | None = setting(
        None,
        "Scale",
        "Draw each storey at a scale of 1 to this, as in 1:100. By default, the largest that fits.",
        int,
        low=1,
        high=100_000,
    )
    north: float | None = setting(
        None,
        "North",
        "Where north is, clockwise from the top of the unturned plan. "
        "By default, as the file says.",
        float,
        unit="°",
        low=-360,
        high=360,
    )
    parts: tuple[str, ...] = setting(
        tuple(PARTS), "Parts", "The parts between the summary and the method.", choices=tuple(PARTS)
    )
    views: tuple[CaptionedView, ...] = ()

    def __post_init__(self) -> None:
        parts = [self.parts] if isinstance(self.parts, str) else self.parts
        object.__setattr__(self, "parts", tuple(parts))
        if isinstance(self.plan_scale, str):
            raise InputError("Give the scale as a number, such as 100 for 1:100.")
        super().__post_init__()

    def adding(self, views: Iterable[CaptionedView], building: Building, storey: int = 0) -> Self:
        """A view whose z is NaN stands on `storey`. One that is far from any floor is refused."""
        added = []
        for view in views:
            x, y, z = building.stand(np.array(view.place), storey)[0].tolist()
            if not np.isfinite([x, y, z, view.heading]).all():
                raise InputError("A view needs a place and a heading in finite numbers.")
            building.place(x, y, int(building.storey_of(np.array(z))))
            added.append(replace(view, place=(x, y, z)))
        return replace(self, views=(*self.views, *added))

    def moved(self, before: Frame, after: Frame) -> Self:
        places = moved(tuple(view.place for view in self.views), before, after)
        views = (replace(view, place=at) for view, at in zip(self.views, places, strict=False))
        return replace(self, views=tuple(views))
