"""Links join two places as a lift does: one steps in here and out there, and walks no distance."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.floors.surface import NODE_AREA, Surface
from sightwalk.core.building.settings import Link
from sightwalk.core.errors import InputError

_REACH, _RISE = 1.0, 0.8
_SMALLEST_CAR = 0.5  # m²


def linked(surface: Surface, links: tuple[Link, ...]) -> Surface:
    if not links:
        return surface
    places, piece = np.reshape(links, (-1, 3)).astype(float), surface.pieces
    roomy = (np.bincount(piece) * NODE_AREA >= _SMALLEST_CAR)[piece]
    # The floor comes before the top of a table that stands on it.
    ends = surface.nearest(places, _REACH, MAX_RISER, roomy)
    ends[ends < 0] = surface.nearest(places[ends < 0], _REACH, _RISE, roomy)
    for end in np.flatnonzero(ends < 0):
        x, y, z = places[end]
        raise InputError(
            f"Link {end // 2 + 1} has an end at ({x:.2f}, {y:.2f}, {z:.2f}), with no floor within "
            f"{_REACH:g} m. Give x, y and the floor's height in metres, or remove the link."
        )
    for link in np.flatnonzero(ends[::2] == ends[1::2]):
        raise InputError(f"Link {link + 1} has both ends at one place. Move one, or remove it.")
    return replace(surface, links=ends.reshape(-1, 2))


def takes_link(links: Array, here: Array, there: Array) -> Array:
    """Which steps between nodes follow one of the (k, 2) `links`, either way."""
    taken = np.zeros(len(here), bool)
    for a, b in links:
        taken |= ((here == a) & (there == b)) | ((here == b) & (there == a))
    return taken


class Polyline(np.ndarray):
    """(m, 3) points of a route, which know the ends of the links that it may take."""

    links: Array

    def __array_finalize__(self, source: Any) -> None:
        self.links = getattr(source, "links", np.empty((0, 2, 3)))

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)


def polyline(points: Array, links: Array) -> Array:
    """`points`, in which a segment between the ends of one of the (k, 2, 3) `links` is a ride."""
    if not len(links):
        return points
    line = points.view(Polyline)
    line.links = links
    return line


def rides(line: ArrayLike) -> Array:
    """Which segments of a polyline are links."""
    points = np.asarray(line)
    found = np.zeros(max(len(points) - 1, 0), bool)
    for ends in getattr(line, "links", ()):
        at_a, at_b = ((np.abs(points - end) < 1e-6).all(axis=1) for end in ends)
        found |= (at_a[:-1] & at_b[1:]) | (at_b[:-1] & at_a[1:])
    return found


def metres_along(line: ArrayLike) -> Array:
    """How far one has walked at each point of a polyline."""
    lengths = np.linalg.norm(np.diff(np.asarray(line, float), axis=0), axis=1)
    return np.r_[0, np.where(rides(line), 0, lengths).cumsum()]
