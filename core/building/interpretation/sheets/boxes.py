"""Changes to the boxes that say which plans of a sheet are storeys."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.sheets.titles import rising
from sightwalk.core.building.settings import PlanBox

Plans = tuple[PlanBox, ...]
_MARGIN = 0.3


def names_of(plans: Plans) -> tuple[str, ...]:
    """The storeys, lowest first."""
    given = list(dict.fromkeys(plan[0] for plan in plans))
    return tuple(given[index] for index in rising(given))


def box_round(name: str, bounds: Array, scale: float) -> PlanBox:
    """From left, bottom, right and top in metres, with a margin and to about a centimetre."""
    box = (bounds + np.array([-1, -1, 1, 1]) * _MARGIN) / scale
    left, bottom, right, top = box.round(2 + int(np.ceil(np.log10(scale)))).tolist()
    return name, left, bottom, right, top


def with_box(plans: Plans, box: tuple[float, float, float, float]) -> Plans:
    """A new last box, or one in place of those that it mostly overlaps, with the first's name."""
    new, old = shapely.box(*box), shapely.box(*np.reshape([p[1:] for p in plans], (-1, 4)).T)
    shared = shapely.area(shapely.intersection(old, new))
    replaced = np.flatnonzero(shared > 0.5 * np.minimum(shapely.area(old), new.area)).tolist()
    if not replaced:
        free = (f"Plan {number}" for number in range(len(names_of(plans)) + 1, 2 * len(plans) + 2))
        return (*plans, (next(name for name in free if name not in names_of(plans)), *box))
    first, *others = replaced
    return tuple(
        (plan[0], *box) if index == first else plan
        for index, plan in enumerate(plans)
        if index not in others
    )


def upside_down(plans: Plans) -> Plans:
    """The same plans in the opposite order, under plain names."""
    names = names_of(plans)[::-1]
    return tuple((f"Storey {names.index(plan[0])}", *plan[1:]) for plan in plans)
