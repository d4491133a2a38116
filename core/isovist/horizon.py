"""Where sight ends outdoors, so that it does not depend on where the model happens to end."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building import Building

_ON_OUTLINE = 1e-6  # m
_LEAST_REACH = 1e-3  # m; an isovist needs some area


class Horizon(NamedTuple):
    """Sight ends at `reach` metres, or where it leaves `envelope` if that is farther."""

    reach: float
    envelope: Array
    """(m, 2) corners of a convex outline, anticlockwise."""

    def holds(self, points: Array) -> Array:
        """Which of (n, 2) points lie in or on the envelope."""
        corner = self.envelope[0]
        return outline_holds(sides_of(self.envelope - corner), points - corner)


def horizon_of(building: Building) -> Horizon:
    return Horizon(max(float(building.settings.horizon), _LEAST_REACH), building.envelope)


def sides_of(corners: Array) -> Array:
    """(m, 5) for a convex outline: each side's unit normal outwards, offset and first corner."""
    outwards = (np.roll(corners, -1, axis=0) - corners)[:, ::-1] * (1, -1)
    lengths = np.hypot(*outwards.T)
    real = lengths > 1000 * _ON_OUTLINE  # rounding would turn a shorter side
    corners, outwards = corners[real], outwards[real] / lengths[real, None]
    return np.column_stack([outwards, (outwards * corners).sum(axis=1), corners])


@kernel
def outline_holds(sides: Array, points: Array) -> Array:
    held = np.ones(len(points), np.bool_)
    for row in range(len(points)):
        for side in range(len(sides)):
            beyond = sides[side, 0] * points[row, 0] + sides[side, 1] * points[row, 1]
            held[row] &= beyond <= sides[side, 2] + _ON_OUTLINE
    return held
