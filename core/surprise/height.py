"""The view with height: rings of rays from the floor to the sky, and what they show."""

from functools import cache

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.isovist import sight_of
from sightwalk.core.isovist.volume import in_packets, rays_along
from sightwalk.core.memory.correlation import RING_POINTS

ELEVATIONS = np.radians([-30, -15, 0, 15, 30, 50, 75])
LEVEL = 2
"""The ring at eye height."""
SKY = 10.0
"""Metres from the eye. It is fixed, so that no tower out of sight can move it."""
BEARINGS = np.exp(2j * np.pi * np.arange(RING_POINTS) / RING_POINTS)
_WAVES = np.radians([5, 5, 0, 5, 5, 7, 7])[:, None] * np.tile([0, 1, -1], RING_POINTS // 3)
"""A flat ring would pass a window's head all at once, and draw a line on the map."""
RAY_ELEVATIONS = ELEVATIONS[:, None] + _WAVES
_OUT, _UP = np.cos(RAY_ELEVATIONS).astype(np.float32), np.sin(RAY_ELEVATIONS).astype(np.float32)


def _fan(elevations: Array) -> Array:
    out, up = np.broadcast_arrays(np.cos(elevations) * BEARINGS, np.sin(elevations))
    return np.array([out.real, out.imag, up]).reshape(3, -1)


_FAN = _fan(ELEVATIONS[:, None])
_AXES = (_FAN / np.linalg.norm(_FAN, axis=1, keepdims=True)).astype(np.float32)
_KEPT = np.sqrt(1 - (_FAN**2).mean(axis=1)).astype(np.float32)
_RISING = ELEVATIONS[LEVEL + 1 :]
_SHARES = np.diff(np.sin(np.r_[0, (_RISING[1:] + _RISING[:-1]) / 2, np.pi / 2])) / 2
"""Of all directions, the rising ones that are nearest to each rising ring."""


@cache
def _packets() -> tuple[Array, Array]:
    order = in_packets(fan := _fan(RAY_ELEVATIONS))
    return np.ascontiguousarray(fan[:, order]), np.argsort(order)


def rings_at(building: Building, points: Array) -> tuple[Array, Array]:
    """(n, 7, 120) lengths of the rays from (n, 3) points underfoot, and which of them are sky."""
    if len(building.ceilings) and not building.settings.outdoors:
        # In a drawing, the level rays tell all that there is between flat floor and ceiling.
        eye, level = building.settings.eye_height, sight_of(building).rays(points)[:, None, ::3]
        room = np.where(_UP > 0, max(DRAWN_WALL_HEIGHT - eye, 0), eye).astype(np.float32)
        lengths = np.minimum(level / _OUT, room / np.maximum(np.abs(_UP), 1e-20))
        return lengths, np.zeros(lengths.shape, bool)
    fan, back = _packets()
    lengths, sky = (
        each.take(back, axis=1).reshape(-1, len(ELEVATIONS), RING_POINTS)
        for each in rays_along(building, points, fan)
    )
    lengths[sky] = SKY
    return lengths, sky


def evened(rings: Array) -> Array:
    """Each length as the mean over one wave of its ring. The level ring has none."""
    means = (np.roll(rings, 1, axis=-1) + rings + np.roll(rings, -1, axis=-1)) / 3
    means[:, LEVEL] = rings[:, LEVEL]
    return means


def centred(rings: Array) -> Array:
    """Lengths so changed that their dot products are those of the rays' ends less their mean.

    The mean end is linear in the lengths, so taking it away only shrinks three components of
    them. One number a ray then does for three.
    """
    return _scaled(rings, _KEPT)


def uncentred(stacks: Array) -> Array:
    return _scaled(stacks, 1 / _KEPT)


def _scaled(rings: Array, by: Array) -> Array:
    flat = rings.reshape(-1, _FAN.shape[1])
    parts = np.einsum("nk,ak->na", flat, _AXES) * (by - 1)  # BLAS would start threads of its own
    return (flat + np.einsum("na,ak->nk", parts, _AXES)).reshape(rings.shape)


def volume_of(rings: Array, eye_height: float) -> Array:
    """(n,) m³ within the rays' ends. They are joined by square corners, as rooms mostly are."""
    squares, heights = (rings * _OUT) ** 2, rings * _UP
    rises, lower, upper = np.diff(heights, axis=1), squares[:, :-1], squares[:, 1:]
    slabs = rises * np.where(rises > 0, np.maximum(lower, upper), np.minimum(lower, upper))
    underfoot = squares[:, 0] * np.maximum(heights[:, 0] + eye_height, 0)
    return np.asarray(np.pi * (slabs.sum(axis=1) + underfoot).mean(axis=1, dtype=float))


def sky_share_of(sky: Array) -> Array:
    return np.asarray((sky[:, LEVEL + 1 :].mean(axis=2) * _SHARES).sum(axis=1))


def ceiling_of(rings: Array, sky: Array, eye_height: float) -> Array:
    """By the top ring's longer rays, so that a beam or a near wall is not taken for the ceiling."""
    rank = 3 * RING_POINTS // 4
    overhead = np.partition(rings[:, -1] * _UP[-1], rank)[:, rank].astype(float)
    return np.where(sky[:, -1].mean(axis=1) > 0.5, np.inf, eye_height + overhead)


def heights_at(building: Building, points: Array) -> Table:
    """The `ceiling` over (n, 3) points, infinite under open sky, with `volume` and `sky_share`."""
    (rings, sky), eye = rings_at(building, points), building.settings.eye_height
    return {
        "ceiling": ceiling_of(rings, sky, eye),
        "volume": volume_of(rings, eye),
        "sky_share": sky_share_of(sky),
    }


def cut(rings: Array, bearing: int) -> Array:
    """A complex outline of (7, 120) lengths, cut upright through the eye along one bearing."""
    ends = np.exp(1j * ELEVATIONS)
    behind = rings[:, (bearing + RING_POINTS // 2) % RING_POINTS] * -ends.conj()
    return np.concatenate([rings[:, bearing] * ends, behind[::-1]])
