"""What a visitor takes in at a place, in each view: a shape, and a few features of it."""

import math
from collections.abc import Iterator
from contextvars import Context
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array, Table, kernel, settings_in
from sightwalk.core.building import Building
from sightwalk.core.isovist import SightSettings, sight_of
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.memory.associative import (
    AHEAD,
    AROUND,
    VOLUME,
    AssociativeMemory,
    MemorySettings,
)
from sightwalk.core.memory.kernels import RING_WIDTH
from sightwalk.core.memory.rings import encode_rings
from sightwalk.core.memory.shapes import empty_rows, encode_shapes
from sightwalk.core.surprise import height
from sightwalk.core.work import in_parallel

DEFAULT_MEMORY = MemorySettings()
VIEW_NAMES = {AROUND: "all around", AHEAD: "only ahead", VOLUME: "with height"}
DIRECTIONS = np.exp(1j * np.radians(np.arange(360)))
FACINGS = np.arange(0.0, 360, 30)
_SIZE_WEIGHT, _HEADROOM_WEIGHT = 0.1, 0.75  # twice the headroom is then new
_SKY_WEIGHT = 2.0  # at most half of all directions are sky
_LEAST_SIZE = 1e-12  # keeps the logarithm finite for a point that sees nothing
_EDGE = 1e-6  # degrees; rounding must not decide whether the outermost ray is in view
_CHUNK = 128


class Views(NamedTuple):
    shapes: Array  # (n, ·) encoded patterns for the IMB
    features: Array
    """(n, 3) patterns for the AMB: 0.1 ln area, circularity and eccentricity. With height they
    are (n, 6), and go on with 0.1 ln volume, twice the share of sky and 0.75 ln headroom."""

    @property
    def area(self) -> Array:
        return np.exp(self.features[:, 0] / _SIZE_WEIGHT)


def feature_table(features: Array) -> Table:
    """The AMB's patterns in their own units."""
    area, circularity, eccentricity, *more = features.T
    table = {
        "area": np.exp(area / _SIZE_WEIGHT),
        "circularity": circularity,
        "eccentricity": eccentricity,
    }
    if more:
        table["volume"], table["sky_share"] = np.exp(more[0] / _SIZE_WEIGHT), more[1] / _SKY_WEIGHT
        table["headroom"] = np.exp(more[2] / _HEADROOM_WEIGHT)
    return table


def empty_memory(memory: MemorySettings) -> AssociativeMemory:
    """One that takes the views that these settings name."""
    return AssociativeMemory(memory, "rings" if memory.view == VOLUME else "procrustes")


def memory_in(result: object) -> MemorySettings:
    """The settings with which a walk's table or a map was made."""
    memories = (each for each in settings_in(result) if isinstance(each, MemorySettings))
    return next(memories, DEFAULT_MEMORY)


def view_remark(result: object) -> str:
    """To follow "surprise" in a figure's title. The paper's view needs none."""
    view = memory_in(result).view
    return "" if view == AROUND else f", seen {VIEW_NAMES[view]}"


def view_doubt(building: Building, memory: MemorySettings) -> str:
    """What a user should know before trusting this view of this building, if anything."""
    if memory.view != VOLUME or not building.scene.is_drawing:
        return ""
    return "A drawing has no heights, so the view with height finds no tall rooms or voids in it."


def sight_in(memory: MemorySettings) -> SightSettings:
    """The limits of the level isovist that is remembered."""
    return SightSettings(field_of_view=memory.view_angle if memory.view == AHEAD else 360.0)


def headings_along(steps: Array, facing: float = 0.0) -> Array:
    """Degrees from each of (n, 3) steps to the next. One that goes nowhere keeps the last heading.

    `facing` serves a walk that never moves.
    """
    dx, dy = np.diff(steps[:, :2], axis=0).T
    moves = np.flatnonzero(np.hypot(dx, dy) > 1e-9)
    if not len(moves):
        return np.full(len(steps), float(facing))
    latest = np.searchsorted(moves, np.arange(len(steps)), side="right") - 1
    return np.degrees(np.arctan2(dy, dx))[moves[np.maximum(latest, 0)]]


def rays_at(
    building: Building,
    points: Array,
    memory: MemorySettings = DEFAULT_MEMORY,
    headings: Array | None = None,
) -> Array:
    """(n, 360) lengths of the level rays from (n, 3) points. Those out of view are 0."""
    rays = sight_of(building).rays(points)
    if memory.view != AHEAD:
        return rays
    return rays_ahead(rays, headings_along(points) if headings is None else headings, memory)


def rays_ahead(rays: Array, headings: Array, memory: MemorySettings) -> Array:
    """Float32 rays, with 0 for those out of view. One heading serves them all."""
    seen, facing = np.array(rays, np.float32, order="C"), headings % 360 + np.zeros(len(rays))
    _blinker(seen, facing, 180 - memory.view_angle / 2 - _EDGE)
    return seen


@kernel(_nrt=False)
def _blinker(rays: Array, headings: Array, half_hidden: float) -> None:
    for n in range(len(rays)):
        heading = headings[n]
        for k in range(360):
            rays[n, k] *= np.float32(abs(abs(k - heading) - 180) >= half_hidden)


def views_of_rays(rays: Array) -> Views:
    """From (n, 360) ray lengths in metres."""
    outlines = rays.astype(complex)
    outlines *= DIRECTIONS  # twice as quick as casting on the way
    return Views(encode_shapes(outlines), _features(outlines))


def _views_with_height(building: Building, points: Array) -> Views:
    (rings, sky), eye = height.rings_at(building, points), building.settings.eye_height
    volume, ceiling = height.volume_of(rings, eye), height.ceiling_of(rings, sky, eye)
    features = (
        _features(rings[:, height.LEVEL] * height.BEARINGS),
        _SIZE_WEIGHT * np.log(np.maximum(volume, _LEAST_SIZE)),
        _SKY_WEIGHT * height.sky_share_of(sky),
        _HEADROOM_WEIGHT * np.log(np.nan_to_num(ceiling, posinf=height.SKY)),
    )
    return Views(encode_rings(height.centred(height.evened(rings))), np.column_stack(features))


def views_at(
    building: Building,
    points: Array,
    memory: MemorySettings = DEFAULT_MEMORY,
    headings: Array | None = None,
) -> Views:
    """From (n, 3) points underfoot, in the view that `memory` names.

    The view ahead faces `headings`, in degrees, or else from each point to the next.
    """
    count, tall = len(points), memory.view == VOLUME
    shapes = empty_rows(count, RING_WIDTH) if tall else empty_rows(count)
    views = Views(shapes, np.empty((count, 6 if tall else 3)))
    facing = headings_along(points) if headings is None else headings

    def seen(rows: Array) -> Views:
        if tall:
            return _views_with_height(building, points[rows])
        return views_of_rays(rays_at(building, points[rows], memory, facing[rows]))

    def look(rows: Array) -> None:  # unwatched: progress is reported below
        views.shapes[rows], views.features[rows] = Context().run(seen, rows)

    for _ in in_parallel("Looking around", look, by_height(points, _CHUNK)):
        pass
    return views


def views_turning(building: Building, points: Array, memory: MemorySettings) -> Iterator[Views]:
    """For places with no way in: the view ahead at each of `FACINGS`, or else the one view."""
    if memory.view != AHEAD:
        yield Context().run(views_at, building, points, memory)
        return
    rays = Context().run(sight_of(building).rays, points)  # unwatched: the caller reports progress
    for facing in FACINGS:
        yield views_of_rays(rays_ahead(rays, np.array([facing]), memory))


@kernel
def _features(outlines: Array) -> Array:
    features = np.empty((len(outlines), 3))
    for n in range(len(outlines)):
        area = perimeter = x = y = xx = yy = xy = 0.0
        a = outlines[n, -1]
        for b in outlines[n]:
            if a == 0 and b == 0:  # out of view
                continue
            # The moments of the triangle (viewpoint, a, b), less their constant factors.
            part = (a.real * b.imag - a.imag * b.real) / 2
            both, edge = a + b, b - a
            area += part
            perimeter += math.sqrt(edge.real**2 + edge.imag**2)
            x += part * both.real
            y += part * both.imag
            xx += part * (both.real**2 + a.real**2 + b.real**2)
            yy += part * (both.imag**2 + a.imag**2 + b.imag**2)
            xy += part * (both.real * both.imag + a.real * a.imag + b.real * b.imag)
            a = b
        circularity = eccentricity = 0.0
        if area > _LEAST_SIZE:
            x, y = x / (3 * area), y / (3 * area)
            xx, yy, xy = (
                xx / (12 * area) - x * x,
                yy / (12 * area) - y * y,
                xy / (12 * area) - x * y,
            )
            spread = math.hypot(xx - yy, 2 * xy)  # the difference of the eigenvalues
            circularity = 4 * math.pi * area / perimeter**2
            eccentricity = math.sqrt(2 * spread / (xx + yy + spread))
        features[n, 0] = _SIZE_WEIGHT * math.log(max(area, _LEAST_SIZE))
        features[n, 1], features[n, 2] = circularity, eccentricity
    return features
