"""What changes in the view along a few metres of a walk: in a client's words, and as a picture."""

import math
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.memory.associative import VOLUME, MemorySettings
from sightwalk.core.surprise import height
from sightwalk.core.surprise.remembered import Remembered
from sightwalk.core.surprise.views import DIRECTIONS, headings_along, rays_at
from sightwalk.core.views import Pose

_MARKED = 1.25  # the least ratio of two sizes that is put into words
_MARKED_SKY, _MARKED_SWAP = 0.05, 0.05  # shares of all directions, and of the area in view
_DEPTHS = np.sqrt((np.arange(32) + 0.5) / 32)[:, None]  # along a ray, each for an equal area
_FRAME, _ONE_SIDE = 35, 60  # degrees to each side: of a picture, and of "on your left"
_STEEPEST = math.radians(15)
_SIDES = (
    "ahead",
    "ahead on your left",
    "on your left",
    "behind you on your left",
    "behind you",
    "behind you on your right",
    "on your right",
    "ahead on your right",
)


class ViewChange(NamedTuple):
    words: str
    """A sentence, such as "The view shrinks from 151 to 55 m², behind you."."""
    pose: Pose
    """Where to stand and look to see it: at what comes into view, or is about to leave it."""
    facts: dict[str, float]
    """`area_before` and `area_after`; with height, the same for `ceiling`, `volume` and
    `sky_share`. A ceiling is NaN under open sky."""


def view_change(
    building: Building, memory: MemorySettings, points: Array, headings: Array, before: int = 1
) -> ViewChange:
    """Between the first `before` of (n, 3) points and the rest, walked at `headings` in degrees.

    Only what the memory's view takes in is told.
    """
    rays = rays_at(building, points, memory, headings)
    areas = (rays * np.roll(rays, 1, axis=1)).sum(axis=1) * math.sin(math.radians(1)) / 2
    sizes = np.log(np.maximum(areas, 1e-9))
    ratios = np.abs(sizes[:before, None] - sizes[before:])
    old, new = np.add(np.unravel_index(ratios.argmax(), ratios.shape), (0, before))
    gained, lost = (_unseen(points, rays, *pair) for pair in ((new, old), (old, new)))
    is_marked = ratios.max() >= math.log(_MARKED)
    # Where the size holds, what arrives says more than what goes.
    opens = areas[new] > areas[old] if is_marked else _MARKED**2 * gained.sum() >= lost.sum()
    viewer, changed = (new, gained) if opens else (old, lost)
    is_slight = not is_marked and changed.sum() <= _MARKED_SWAP * areas[viewer]
    bearing = headings[viewer] if is_slight else int(_within(changed, _FRAME).argmax())
    is_focused = _within(changed, _ONE_SIDE)[round(bearing) % 360] >= changed.sum() / 2
    side = _SIDES[round((bearing - headings[new]) / 45) % 8] if is_focused else "on several sides"
    if is_marked:
        level = (
            f"the view {'opens' if opens else 'shrinks'} {_span(areas[old], areas[new])} m², {side}"
        )
    elif is_slight:
        level = f"the view changes little, at about {_number(areas[new])} m²"
    else:
        level = (
            f"{_number(changed.sum())} m² {'comes into' if opens else 'drops out of'} view, {side}"
        )
    facts = {"area_before": float(areas[old]), "area_after": float(areas[new])}
    pose, parts = _pose(points[viewer], math.radians(bearing)), [level]
    if memory.view == VOLUME:
        ends = points[[0, -1]]
        heights = height.heights_at(building, ends)
        for name, values in heights.items():
            known = np.where(np.isfinite(values), values, np.nan).tolist()
            facts |= {f"{name}_before": known[0], f"{name}_after": known[1]}
        if overhead := _overhead(**heights, is_told=is_marked):
            parts = [overhead[0], level] if is_marked else [overhead[0]]
            pose = _facing_height(building, ends[::-1] if overhead[1] else ends)
    words = "; ".join(parts)
    return ViewChange(f"{words[0].upper()}{words[1:]}.", pose, facts)


def change_on_reaching(
    building: Building, walk: Remembered, step: int, point: Array, heading: float
) -> ViewChange:
    """From a walk's last two looks before `step` to a (3,) point."""
    earlier = slice(max(step - 2, 0), step)
    points = np.vstack([walk.points[earlier], point])
    headings = (
        headings_along(points)
        if walk.headings is None
        else np.append(walk.headings[earlier], heading)
    )
    return view_change(building, walk.memory.settings, points, headings, len(points) - 1)


def _unseen(points: Array, rays: Array, viewer: int, other: int) -> Array:
    """The m² along each of one point's rays that another point does not see."""
    offset = complex(*points[viewer, :2] - points[other, :2])
    spots = offset + _DEPTHS * rays[viewer] * DIRECTIONS
    reach = rays[other, np.rint(np.angle(spots, deg=True)).astype(int) % 360]
    return np.asarray((np.abs(spots) > reach).mean(axis=0) * np.pi * rays[viewer] ** 2 / 360)


def _within(values: Array, degrees: int) -> Array:
    """Sums round a circle. The middle counts a little more, so that the greatest is centred."""
    turns = np.arange(-(reach := degrees * len(values) // 360), reach + 1)
    around = values[(np.arange(len(values))[:, None] + turns) % len(values)]
    return np.asarray((around * (1 - 0.2 * np.abs(turns) / reach)).sum(axis=1))


def _overhead(
    ceiling: Array, volume: Array, sky_share: Array, is_told: bool
) -> tuple[str, bool] | None:
    """What only height shows, and whether it grows. Volume follows an area that `is_told`."""
    was, now = ceiling.tolist()
    if math.isinf(was) != math.isinf(now):
        if math.isinf(now):
            return f"a ceiling at {_number(was)} m gives way to open sky", True
        return f"open sky gives way to a ceiling at {_number(now)} m", False
    if max(was, now) / min(was, now) >= _MARKED:
        return f"the ceiling {'rises' if now > was else 'drops'} {_span(was, now)} m", now > was
    was, now = sky_share.tolist()
    if abs(now - was) >= _MARKED_SKY:
        shares = f"from {was:.0%} to {now:.0%} of all directions"
        return f"the sky {'grows' if now > was else 'shrinks'} {shares}", now > was
    was, now = volume.tolist()
    if not is_told and max(was, now) > _MARKED * min(was, now):
        return (
            f"the space in view {'grows' if now > was else 'shrinks'} {_span(was, now)} m³",
            now > was,
        )
    return None


def _facing_height(building: Building, points: Array) -> Pose:
    """From the first of two points, towards where it sees farther up or down than the second."""
    (wide, narrow), _ = height.rings_at(building, points)
    more = np.maximum(wide - narrow, 0) * np.abs(np.sin(height.ELEVATIONS))[:, None]
    # Far things fill a picture better than the wall at one's elbow.
    bearing = int(_within(more.sum(axis=0) * wide[height.LEVEL], _FRAME).argmax())
    pitch = (more.sum(axis=1) * height.ELEVATIONS).sum() / (more.sum() or 1)
    heading = float(np.angle(height.BEARINGS[bearing]))
    return _pose(points[0], heading, float(np.clip(pitch, -_STEEPEST, _STEEPEST)))


def _pose(point: Array, heading: float, pitch: float = 0.0) -> Pose:
    x, y, z = point.tolist()
    return Pose((x, y, z), heading % math.tau, pitch)


def _span(was: float, now: float) -> str:
    return f"from {_number(was)} to {_number(now)}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{round(value, 1):g}"
