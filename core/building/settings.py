"""How a file is turned into a building."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.errors import InputError
from sightwalk.core.settings import Settings, setting

Place = tuple[float, float, float]
PlanBox = tuple[str, float, float, float, float]
"""A storey's name, then left, bottom, right and top of its plan in the file's own units."""
Link = tuple[Place, Place]


@dataclass(frozen=True)
class ImportSettings(Settings):
    """How a file becomes a building. What is None is worked out from the file.

    >>> seated = sw.open_building("house.obj", sw.ImportSettings(scale=1, up="z", eye_height=1.2))
    """

    scale: float | None = setting(
        None,
        "Scale",
        "The length of one unit of the file. Found from the file when not given.",
        float,
        unit="m per unit",
        low=1e-6,
        high=1e6,
    )
    up: str | None = setting(
        None,
        "Up axis",
        "The file's axis that points up. Found from the model when not given.",
        str,
        choices=("y", "z"),
    )
    eye_height: float = setting(
        1.6,
        "Eye height",
        "The eye's height above the surface underfoot.",
        unit="m",
        low=0.1,
        high=2.5,
    )
    roles: tuple[tuple[str, str], ...] = ()
    """(pattern, role name) rules, such as ("layer:A-FURN", "solid"). The last that fits wins."""
    floors: tuple[float, ...] = ()
    """The storeys' elevations in metres. Found from the model when there are none."""
    crop: tuple[float, float, float, float] | None = None
    """Left, bottom, right and top of the part of the plan to keep, in metres."""
    include: tuple[Place, ...] = ()
    """Places whose connected floor is mapped, whatever it seems to be."""
    exclude: tuple[Place, ...] = ()
    outdoors: bool = setting(False, "Outdoors", "Map the open ground round the building too.")
    streets: bool | None = None
    """Map the streets between closed outlines, and not their insides."""
    within: tuple[float, float, float, float] | None = None
    """Left, bottom, right and top of the part to map, in metres. The rest still blocks sight."""
    horizon: float = setting(
        8.0,
        "Horizon",
        "How far one sees outdoors. Within the building, sight has no limit.",
        unit="m",
        low=0,
        high=1000,
    )
    checked: tuple[str, ...] = ()
    """The kinds of doubt that the user has looked into, and wants no more."""
    links: tuple[Link, ...] = ()
    """Pairs of places that are joined as by a lift, such as ((2, 3, 0), (2, 3, 3.1))."""
    plain_floors: bool = False
    """Join no stair that misses its floor, and do not tell earth, voids and mezzanines apart."""
    plans: tuple[PlanBox, ...] = ()
    """The plans of a drawing's sheet that are storeys, each (name, left, bottom, right, top) in the
    file's own units. Names that say a level set the order, and otherwise the lowest comes first."""
    as_drawn: bool = False
    """Leave a drawing as one storey, with every view of its sheet where it is."""

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            links = np.array(self.links, float).reshape(len(self.links), 2, 3)
        except (TypeError, ValueError):
            links = np.array(np.nan)
        if not np.isfinite(links).all():
            raise InputError("A link is two places, each with x, y and z in metres.")
        object.__setattr__(self, "links", tuple((tuple(a), tuple(b)) for a, b in links.tolist()))
        numbers = [*self.floors, *(self.crop or ()), *np.ravel(self.include + self.exclude)]
        if not np.isfinite(numbers).all():
            raise InputError("Storeys, the crop and chosen regions need ordinary numbers.")
        for name, left, bottom, right, top in self.plans:
            if not (name.strip() and 0 < right - left < np.inf and 0 < top - bottom < np.inf):
                raise InputError(
                    "A plan needs a name, then left, bottom, right and top, with left and bottom "
                    "the less."
                )
        for name, box in (("crop", self.crop), ("limit", self.within)):
            if box and not (np.isfinite(box).all() and box[0] < box[2] and box[1] < box[3]):
                raise InputError(
                    f"A {name} is left, bottom, right, top, with left and bottom the less."
                )
