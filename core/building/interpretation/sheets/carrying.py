"""Keeps places on their own plan when a file is read at another scale or with other storeys."""

from dataclasses import dataclass, field

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.sheets.stack import PlanStack
from sightwalk.core.building.interpretation.units import Frame


@dataclass(frozen=True)
class DrawnFrame(Frame):
    """A drawing's frame. Its heights are not the file's, so they do not scale."""

    stack: PlanStack = field(default_factory=PlanStack, compare=False)


def carried(points: Array, old: Frame, new: Frame) -> Array:
    """(n, 3) points of the building as read in `old`, where they are in `new`."""
    ratio = new.metres_per_unit / old.metres_per_unit
    if not (isinstance(old, DrawnFrame) and isinstance(new, DrawnFrame)):
        return points * ratio
    if old.stack.plans == new.stack.plans:
        return points * (ratio, ratio, 1)
    points = old.stack.on_sheet(points) * (ratio, ratio, 1)
    storey = new.stack.storey_under(points[:, :2], new.metres_per_unit)
    moves = np.column_stack([new.stack.shifts, new.stack.elevations])
    return points + moves[storey] * (storey >= 0)[:, None]
