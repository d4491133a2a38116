"""Which floor has no way in."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.interior import is_outside
from sightwalk.core.building.floors.standing_places import COVERED, LAID, MAX_RISER
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.geometry.sections import cut

_CUTS = (MAX_RISER + 0.03, 0.9, 1.5)
"""Through sills, rails and walls."""
_HALF_STOREY = 1.5


def find_sealed(surface: Surface, label: Array, elevations: Array) -> Array:
    """The mapped nodes that are joined neither to the largest region nor to the outside.

    The file may have no ground, so any gap in the outer walls of a ground storey is a way in.
    """
    piece, z = surface.pieces, surface.nodes.z
    mapped = label >= 0
    sealed = mapped & (piece != piece[np.argmax(label == 0)])
    if not sealed.any():
        return sealed
    # The ground is at the lowest storey, unless one at zero shows that those below are basements.
    has_zero = np.abs(elevations).min() < _HALF_STOREY
    highest = (0 if has_zero else elevations[0]) + _HALF_STOREY
    lawn = ~mapped & (surface.traits & (COVERED | LAID) == 0)
    everything = np.ones(len(surface.obstacles), bool)
    for level in elevations.tolist():
        here = np.abs(z - level) < MAX_RISER
        in_doubt = (np.bincount(piece, sealed) > 0)[piece]
        if len(nodes := np.flatnonzero(here & in_doubt & (lawn | (level < highest)))):
            walls = np.concatenate([cut(surface.obstacles, everything, level + h) for h in _CUTS])
            floor, places = surface.points[here & mapped, :2], surface.points[nodes, :2]
            sealed &= ~np.isin(piece, piece[nodes[is_outside(walls, floor, places)]])
    return sealed
