"""Routes through waypoints, which go outside only where they must."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.outdoors import Site
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.building.floors.routes import find_legs
from sightwalk.core.errors import InputError

SNAP = 1.0
"""How far a waypoint may be from a standing place, in metres."""


def legs_between(
    waypoints: Array, ground: Array, own: Site, site: Callable[[], Site]
) -> list[Array]:
    """`ground` is the height under each of the (n, 3) waypoints that is outside, and else NaN."""
    surface, is_out = own.surface, np.isfinite(ground)
    near = surface.nearest(waypoints, SNAP, WAYPOINT_RISE, own.walkable)
    _check(waypoints, (near < 0) & ~is_out)
    piece = surface.pieces[near]
    is_joined = ~is_out[1:] & ~is_out[:-1] & (piece[1:] == piece[:-1])
    if is_joined.all() and not is_out.any():
        return find_legs(surface, near)
    wider, walkable = site()
    places = np.where(is_out[:, None], np.c_[waypoints[:, :2], ground], surface.points[near])
    stops = wider.nearest(places, SNAP, WAYPOINT_RISE, walkable)
    try:
        _check(waypoints, stops < 0)
        for leg in np.flatnonzero(np.diff(wider.pieces[stops]))[:1]:
            for end in (leg + np.flatnonzero(is_out[leg : leg + 2]))[::-1]:
                raise InputError(
                    f"{_name(waypoints, end)} is outside, and no door or steps lead from there to "
                    f"waypoint {2 * leg + 2 - end}. Move one of the two."
                )
        legs = find_legs(wider, stops)
    except InputError:
        # A waypoint just outside a wall with no door was meant for the room behind it.
        if (near >= 0).all():
            with suppress(InputError):
                return find_legs(surface, near)
        raise
    for leg in np.flatnonzero(is_joined):
        legs[leg + 1] = find_legs(surface, near[leg : leg + 2])[1]
    return legs


def _check(waypoints: Array, is_off: Array) -> None:
    for index in np.flatnonzero(is_off):
        raise InputError(
            f"{_name(waypoints, index)} cannot be reached: there is nowhere to stand within "
            f"{SNAP:g} m of it. Move it onto the floor."
        )


def _name(waypoints: Array, index: int | np.integer) -> str:
    x, y, z = waypoints[index]
    return f"Waypoint {index + 1} at ({x:.2f}, {y:.2f}, {z:.2f})"
