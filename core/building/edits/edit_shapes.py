"""The wall or doorway that someone points at in a plan, and where a new wall's end snaps to."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import ERASE, OPENING, SHUT, Edit, Spot
from sightwalk.core.building.geometry.triangles import spans
from sightwalk.core.building.plans.plan import Plan

DOOR_WIDTH = 0.9
_MARGIN = 0.02
_THICKEST = 0.8
_DOORWAYS = (0.45, 3.0)
_LEAF = 0.06
_ANGLE = np.radians(15)


class Axes(NamedTuple):
    """Coordinates along and across a line. A third coordinate is left as it is."""

    origin: Array
    turn: Array

    @classmethod
    def between(cls, start: ArrayLike, end: ArrayLike) -> "Axes":
        step = np.subtract(end, start, dtype=float)
        x, y = step / np.hypot(*step)
        return cls(np.asarray(start, float), np.array([[x, -y], [y, x]]))

    def from_plan(self, points: ArrayLike) -> Array:
        local = np.array(points, float)
        local[..., :2] = ((local[..., :2] - self.origin).reshape(-1, 2) @ self.turn).reshape(
            *local.shape[:-1], 2
        )
        return local

    def to_plan(self, points: ArrayLike) -> Array:
        plan = np.array(points, float)
        plan[..., :2] = plan[..., :2] @ self.turn.T + self.origin
        return plan

    def edit(self, kind: str, along: ArrayLike, across: ArrayLike, level: float) -> Edit:
        """The edit that covers two ranges."""
        (first, last), (low, high) = np.asarray(along), np.asarray(across)
        middle = (low + high) / 2
        start, end = self.to_plan([(first, middle), (last, middle)]).tolist()
        return Edit(kind, tuple(start), tuple(end), float(high - low), level)


def outline_of_edit(edit: Edit) -> shapely.Geometry:
    return shapely.LineString([edit.start, edit.end]).buffer(edit.thickness / 2, cap_style="flat")


def crossings(lines: Array) -> Array:
    """Where (n, 2, 2) lines cross the x axis."""
    (ax, ay), (bx, by) = lines[(lines[:, 0, 1] > 0) != (lines[:, 1, 1] > 0)].transpose(1, 2, 0)
    return ax + (bx - ax) * ay / (ay - by)


def _around(lines: Array, point: ArrayLike, reach: float) -> Array:
    x, y = np.asarray(point)
    (left, right), (low, high) = spans(lines, 0), spans(lines, 1)
    near = (right > x - reach) & (left < x + reach) & (high > y - reach) & (low < y + reach)
    return lines[near & (right - left + high - low > 1e-6)]


def _feet(lines: Array, point: ArrayLike) -> tuple[Array, Array]:
    """The nearest point of each line, and how far it is."""
    step = lines[:, 1] - lines[:, 0]
    share = ((point - lines[:, 0]) * step).sum(axis=1) / (step**2).sum(axis=1)
    feet = lines[:, 0] + step * share.clip(0, 1)[:, None]
    return feet, np.linalg.norm(feet - point, axis=1)


def _in_strip(lines: Array, low: float, high: float) -> tuple[Array, Array, Array]:
    """Which lines enter low ≤ y ≤ high, and the least and greatest x of each in there."""
    bottom, top = spans(lines, 1)
    enters = (top >= low) & (bottom <= high)
    (ax, ay), (bx, by) = lines[enters].transpose(1, 2, 0)
    rise = np.where(ay == by, 1e-30, by - ay)
    x = ax + (bx - ax) * ((np.array([[low], [high]]) - ay) / rise).clip(0, 1)
    return enters, x.min(axis=0), x.max(axis=0)


def _is_parallel(lines: Array) -> Array:
    step = np.abs(lines[:, 1] - lines[:, 0])
    return step[:, 1] <= 0.05 * step[:, 0]


def _faces(plan: Plan, lines: Array, axes: Axes) -> tuple[float, float]:
    """How far to each side the wall at the origin of `axes` reaches."""
    local = axes.from_plan(_around(lines, axes.origin, 2 * _THICKEST))
    offsets = crossings(local[_is_parallel(local)][..., ::-1])
    sides = []
    for sign in (-1, 1):
        face = 0.0
        for offset in np.sort(sign * offsets[sign * offsets > 1e-6]):
            between = shapely.Point(axes.to_plan((0, sign * (face + offset) / 2)))
            is_room = offset - face > 0.35 and plan.floor.contains(between)
            if offset > _THICKEST or is_room:
                break
            face = offset
        sides.append(sign * face)
    return sides[0], sides[1]


def _wall(plan: Plan, point: Spot, reach: float) -> tuple[Axes, Array, tuple[float, float]] | None:
    """Axes along the wall at a point, the plan's lines in them, and the wall's two faces."""
    lines = np.concatenate([plan.lines, plan.glass])
    near = _around(lines, point, reach + _THICKEST)
    if not len(near):
        return None
    feet, distances = _feet(near, point)
    lengths = np.linalg.norm(near[:, 1] - near[:, 0], axis=1)
    best = (distances + 0.15 * (lengths < 0.35)).argmin()  # a wall's end does not show its run
    axes = Axes(feet[best], Axes.between(*near[best]).turn)
    inwards = near[best].mean(axis=0) - feet[best]
    probe = axes._replace(origin=feet[best] + 1e-3 * inwards)
    # A window is thinner than the wall under it.
    is_window = (_feet(_around(plan.glass, feet[best], 0.3), feet[best])[1] < 0.3).any()
    low, high = _faces(plan, np.concatenate([lines, plan.low]) if is_window else lines, probe)
    along, across = axes.from_plan(point)
    if abs(along) > reach or not low - reach <= across <= high + reach:
        return None
    return axes, axes.from_plan(lines), (low - _MARGIN, high + _MARGIN)


def _run(lines: Array, faces: tuple[float, float]) -> list[float]:
    """How far each way a wall runs: to just past a free end, or to just short of another wall."""
    enters, first, last = _in_strip(lines, *faces)
    lines = lines[enters]
    parallel, (bottom, top) = _is_parallel(lines), spans(lines, 1)
    meets = ~parallel & ((bottom < faces[0] - 0.12) | (top > faces[1] + 0.12))
    ends = []
    for sign, near, far in ((-1, -last, -first), (1, first, last)):
        end, ahead = 0.0, np.flatnonzero(parallel & (far > 0))
        for index in ahead[np.argsort(near[ahead])]:
            if near[index] > end + _MARGIN:
                break
            end = max(end, far[index])
        ends.append(sign * (near[meets & (near > 0.003)] - 0.002).min(initial=end + _MARGIN))
    return ends


def erasure_at(plan: Plan, point: Spot, reach: float, level: float) -> Edit | None:
    """The edit that erases the wall at a point, as far as the walls that meet it."""
    if (wall := _wall(plan, point, reach)) is None:
        return None
    axes, lines, faces = wall
    return axes.edit(ERASE, _run(lines, faces), faces, level)


def erasure_between(corner: Spot, opposite: Spot, level: float) -> Edit | None:
    (x0, x1), (y0, y1) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
    middle = (y0 + y1) / 2
    return Edit(ERASE, (x0, middle), (x1, middle), y1 - y0, level) if x0 < x1 and y0 < y1 else None


def opening_at(
    plan: Plan, point: Spot, reach: float, level: float, towards: Spot | None = None
) -> Edit | None:
    """A doorway through the wall at a point: a door wide, or as far as `towards`."""
    if (wall := _wall(plan, point, reach)) is None:
        return None
    axes, lines, faces = wall
    if towards is not None:
        along = sorted([0.0, axes.from_plan(towards)[0]])
        return axes.edit(OPENING, along, faces, level) if along[1] - along[0] > 0.01 else None
    first, last = _run(lines, faces)
    start = max(min(-DOOR_WIDTH / 2, last - DOOR_WIDTH), first)
    return axes.edit(OPENING, (start, min(start + DOOR_WIDTH, last)), faces, level)


def _clear_ahead(lines: Array, axes: Axes, width: float) -> float:
    _, first, last = _in_strip(axes.from_plan(lines), -width, width)
    return float(first[last > _MARGIN].min(initial=np.inf))


def doorway_at(plan: Plan, point: Spot, level: float, reach: float = 1.1) -> Edit | None:
    """The leaf that shuts the doorway near a point: a gap in line with a wall that ends there."""
    lines = _around(np.concatenate([plan.lines, plan.glass]), point, _DOORWAYS[1] + reach)
    doors = _around(plan.doors, point, _DOORWAYS[1] + reach)
    rays = np.concatenate([lines, lines[:, ::-1]])
    lengths = np.linalg.norm(rays[:, 1] - rays[:, 0], axis=1)
    onward = (rays[:, 1] - rays[:, 0]) / lengths[:, None]
    _, distances = _feet(np.stack([rays[:, 1], rays[:, 1] + _DOORWAYS[1] * onward], 1), point)
    hopeful = np.flatnonzero((distances < reach) & (lengths > 0.09))
    nearest_first = np.argsort(np.linalg.norm(rays[hopeful, 1] - point, axis=1))
    found = []
    for index in hopeful[nearest_first[:80]]:
        axes = Axes.between(rays[index, 1], rays[index, 1] + onward[index])
        if not _DOORWAYS[0] < (width := _clear_ahead(lines, axes, 0.01)) < _DOORWAYS[1]:
            continue
        gap = axes.to_plan([(0, 0), (width, 0)])
        distance = _feet(gap[None], point)[1][0]
        hung = all((_feet(doors, jamb)[1] < 0.3).any() for jamb in gap)
        # The mapped floor may stop short of an outer door.
        sides = axes.to_plan([(width / 2, aside) for aside in (0, -0.4, 0.4)[: 1 + 2 * hung]])
        if distance < reach and shapely.contains(plan.floor, shapely.points(sides)).any():
            doubt = 0.3 * width + 0.4 * (lengths[index] < 0.45) - 0.9 * hung
            found.append((distance + doubt, index, axes, width))
    if not found:
        return None
    *_, axes, width = min(found)
    middle = sum(_faces(plan, lines, axes._replace(origin=axes.to_plan((-0.01, 0))))) / 2
    centre = axes.to_plan((width / 2, middle))
    back, forth = (_clear_ahead(lines, Axes(centre, way * axes.turn), 0.01) for way in (-1, 1))
    if back + forth > width + 0.3:  # the far jamb is not in line with the wall's middle
        middle, back, forth = 0.0, width / 2, width / 2
    along = width / 2 - back - _MARGIN, width / 2 + forth + _MARGIN
    return axes.edit(SHUT, along, (middle - _LEAF / 2, middle + _LEAF / 2), level)


def snapped(
    point: Spot, reach: float, walls: Array, corners: Array, start: Spot | None = None
) -> tuple[Spot, bool]:
    """Where a wall's end goes, and whether it is on another wall.

    One of `corners` comes first, then a wall's corner or face, then a round angle and length.
    """
    walls, target = _around(walls, point, reach), np.array(point)
    for places in (corners, _corners(walls)):
        distances = np.linalg.norm(places - target, axis=1)
        if (distances < reach).any():
            return tuple(places[distances.argmin()].tolist()), True
    if start is not None and (length := np.hypot(*(target - start))) > reach:
        angle = np.round(np.arctan2(*(target - start)[::-1]) / _ANGLE) * _ANGLE
        axes = Axes.between(start, start + np.round([np.cos(angle), np.sin(angle)], 15))
        along, aside = axes.from_plan(target)
        if abs(aside) < min(reach, 0.1 * length):
            hits = crossings(axes.from_plan(walls))
            if is_on_wall := bool((np.abs(hits - along) < reach).any()):
                along = hits[np.abs(hits - along).argmin()]
            if is_on_wall or not (_feet(walls, target)[1] < reach / 2).any():
                along = along if is_on_wall else _rounded(along, reach)
                return tuple(axes.to_plan((along, 0)).tolist()), is_on_wall
    feet, distances = _feet(walls, target)
    if (distances < reach).any():
        return tuple(feet[distances.argmin()].tolist()), True
    return (_rounded(point[0], reach), _rounded(point[1], reach)), False


def _rounded(value: float, reach: float) -> float:
    return round(float(value), 1 if reach > 0.05 else 2)


def _corners(lines: Array) -> Array:
    """The ends of lines, but for those where a straight wall merely goes on."""
    ends, outward = lines.reshape(-1, 2), (lines - lines[:, ::-1]).reshape(-1, 2)
    _, which = np.unique(ends.round(5), axis=0, return_inverse=True)
    pull = np.zeros_like(ends)
    np.add.at(pull, which, outward / np.linalg.norm(outward, axis=1)[:, None])
    return ends[np.linalg.norm(pull[which], axis=1) > 0.05]
