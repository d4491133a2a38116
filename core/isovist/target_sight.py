"""How much of each target is seen, by lines of sight from the eye to points spread over it."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, Role
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.embree import RayScene
from sightwalk.core.isovist.settings import UNLIMITED, SightSettings
from sightwalk.core.isovist.targets import Target, solid_round
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.work import Memo, in_chunks

TARGET_MEASURES = describe(
    target_seen=Quantity(
        "Target seen", "", "The share of the target that is in view. Of several, their mean."
    ),
    target_best=Quantity(
        "Best-seen target", "", "The share that is in view of whichever target is seen best."
    ),
)
SAMPLES = 64
_BATCH = 2**16  # lines of sight
_SHORT = 0.001
"""A line of sight stops this short, so that the face on which a target lies does not hide it."""
_SHALLOW, _DEEP = (0.0, 0.02, 0.05), (0.1, 0.15, 0.2, 0.3)
"""How far within a wall a target may have been put, in metres."""
_WITNESSES = 300
_PLASTIC = 1.324717957244746  # its powers spread points evenly over a square
_AROUND = np.array([each for each in product((-1, 0, 1), repeat=3) if any(each)])


class _Aim(NamedTuple):
    """All in metres from `origin`, which lets single precision do on a survey grid."""

    scene: RayScene
    origin: Array
    samples: Array
    """(k, 3) points, each for an equal share of the target."""
    shifts: Array
    """(m, 3) ways out of the solid that the samples lie in. An eye takes the one towards it."""

    def lines(self, eyes: Array) -> Array:
        """(n, k, 3) from each eye to each sample."""
        shift = self.shifts[((eyes - self.samples.mean(axis=0)) @ self.shifts.T).argmax(axis=1)]
        return self.samples + (shift - eyes)[:, None]

    def clear(self, eyes: Array, lines: Array) -> Array:
        lengths = np.sqrt(np.einsum("nkj,nkj->nk", lines, lines))
        starts = eyes.repeat(len(self.samples), axis=0)
        along = lines * (1 - _SHORT / np.maximum(lengths, _SHORT))[..., None]
        return (self.scene.between(starts, starts + along.reshape(-1, 3)) < 0).reshape(
            lengths.shape
        )


# The memos hold no building, so each is freed with its own.
_memos: WeakKeyDictionary[Building, Memo] = WeakKeyDictionary()


def shares_seen(
    building: Building,
    targets: Sequence[Target],
    points: Array,
    sight: SightSettings = UNLIMITED,
    headings: Array | None = None,
) -> Array:
    """(targets, n) the share of each that is seen from eye height above (n, 3) points underfoot.

    A part that an edit has erased is seen from nowhere.
    """
    facing = np.radians(
        np.broadcast_to(sight.facing if headings is None else headings, len(points))
    )
    eyes = points + np.array([0, 0, building.settings.eye_height])
    shares = np.zeros((len(targets), len(points)))
    for target, share in zip(targets, shares, strict=True):
        if aim := _aim_at(building, target):
            _look(aim, eyes - aim.origin, facing, sight, share)
    return shares


def target_layers(shares: Array) -> Table:
    """NaN while there is no target."""
    shares = shares if len(shares) else np.full((1, shares.shape[1]), np.nan)
    return dict(zip(TARGET_MEASURES, (shares.mean(axis=0), shares.max(axis=0)), strict=True))


def _look(aim: _Aim, eyes: Array, facing: Array, sight: SightSettings, share: Array) -> None:
    def look(rows: slice) -> None:
        seen = aim.clear(eyes[rows], lines := aim.lines(eyes[rows]))
        if sight.sight_range is not None:
            seen &= np.linalg.norm(lines, axis=2) <= sight.sight_range
        if sight.field_of_view < 360:
            turn = np.arctan2(lines[..., 1], lines[..., 0]) - facing[rows, None]
            seen &= np.cos(turn) >= np.cos(np.radians(sight.field_of_view / 2))
        share[rows] = seen.mean(axis=1)

    in_chunks("Looking for targets", look, len(eyes), _BATCH // len(aim.samples))


def _aim_at(building: Building, target: Target) -> _Aim | None:
    mesh, origin = building.mesh, np.append(building.envelope.mean(axis=0), building.elevations[0])

    def scene(solid: Array) -> RayScene:
        faces = mesh.triangles[solid], building.ground.laid, building.ceilings
        return RayScene(np.concatenate(faces) - origin, quick=True)

    solid, unshifted = mesh.roles == Role.SOLID, np.zeros((1, 3))
    if target.part:
        if not target.faces(building.original).any():
            raise InputError(
                f'{building.name} has no part "{target.part}" for the target "{target.name}". '
                "Check the name, or mark the target again."
            )
        own = target.faces(building)
        samples = _over(mesh.triangles[own] - origin)
        return _Aim(scene(solid & ~own), origin, samples, unshifted) if len(samples) else None
    whole = _memos.setdefault(building, Memo())("scene", lambda: scene(solid))
    samples, ways = np.array(target.places) - origin, _AROUND
    if target.kind == "wall":
        along, index = samples[1] - samples[0], np.arange(SAMPLES)
        across, up = (index + 0.5) / SAMPLES, (index * 19 % SAMPLES + 0.5) / SAMPLES
        samples = samples[0] + along * np.column_stack([across, across, up])
        ways = np.outer([1, -1], [-along[1], along[0], 0])
    aim, eyes = _Aim(whole, origin, samples, unshifted), _witnesses(building, target) - origin
    ways = ways / np.linalg.norm(ways, axis=1)[:, None]
    # What is seen from nowhere lies within a solid, which must not hide it.
    found = _brought_out(aim, eyes, ways, _SHALLOW)
    if not found and target.kind == "point":
        within = aim._replace(scene=scene(solid & ~solid_round(building, target.places[0])))
        found = _brought_out(within, eyes, ways, (0.0,))
    return found or _brought_out(aim, eyes, ways, _DEEP) or aim


def _witnesses(building: Building, target: Target) -> Array:
    """Eyes all over the floor, and most of them near the target."""
    eyes = building.surface.points[building.layout.mapped]
    eyes = eyes + np.array([0, 0, building.settings.eye_height])
    order = np.argsort(np.linalg.norm(eyes - np.mean(target.places, axis=0), axis=1), kind="stable")
    return eyes[order[np.unique(np.geomspace(1, len(order), _WITNESSES).astype(int) - 1)]]


def _brought_out(aim: _Aim, eyes: Array, ways: Array, depths: Sequence[float]) -> _Aim | None:
    """With the least shifts after which the `eyes` see a fair part of it."""

    def shows(shift: Array) -> bool:
        lines = aim.samples + (shift - eyes)[:, None]
        return bool(aim.clear(eyes, lines).any(axis=0).mean() > 0.25)

    for depth in depths:
        if shifts := [each for each in np.unique(depth * ways, axis=0) if shows(each)]:
            return aim._replace(shifts=np.array(shifts))
    return None


def _over(triangles: Array) -> Array:
    """Points spread evenly over faces, and just within them, clear of whatever they rest on."""
    vectors = area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1)
    if not areas.sum():
        return np.empty((0, 3))
    # Many candidates, taken in order along the part, leave each stretch of it its fair share.
    index = np.arange(32 * SAMPLES) + 0.5
    face = np.searchsorted(areas.cumsum(), index / len(index) * areas.sum())
    u, v = np.sqrt(index / _PLASTIC % 1), index / _PLASTIC**2 % 1
    points = np.einsum("kn,nkj->nj", [1 - u, u * (1 - v), u * v], triangles[face])
    normals = vectors[face] / areas[face, None]
    inwards = ((points.mean(axis=0) - points) * normals).sum(axis=1).clip(-0.01, 0.01)
    points += inwards[:, None] * normals
    groups = points[None]
    while len(groups) < SAMPLES:
        longest = np.ptp(groups, axis=1).argmax(axis=1)
        order = groups[np.arange(len(groups)), :, longest].argsort(axis=1, kind="stable")
        groups = np.take_along_axis(groups, order[..., None], 1).reshape(2 * len(groups), -1, 3)
    off = np.linalg.norm(groups - groups.mean(axis=1, keepdims=True), axis=2)
    return groups[np.arange(SAMPLES), off.argmin(axis=1)]


class Sighting(NamedTuple):
    """When any of a target is in view on a walk, in metres from its start."""

    name: str
    stretches: tuple[tuple[float, float], ...]
    length: float
    """Of the whole walk."""

    @property
    def first(self) -> float:
        return self.stretches[0][0] if self.stretches else np.nan

    @property
    def metres(self) -> float:
        return sum(end - start for start, end in self.stretches)

    @property
    def words(self) -> str:
        if not self.stretches:
            return "Never in view."
        when = f"First seen after {self.first:,.1f} m" if self.first else "Seen from the start"
        times = f", in {len(self.stretches)} stretches" * (len(self.stretches) > 1)
        return f"{when}. In view for {self.metres:,.1f} of {self.length:,.1f} m{times}."


def sightings_of(targets: Sequence[Target], shares: Array, walked: Array) -> list[Sighting]:
    """From `shares_seen` at a walk's steps. A view holds from its step to the next."""
    metres, found = np.append(walked, walked[-1]), []
    for target, share in zip(targets, shares, strict=True):
        changes = np.flatnonzero(np.diff(share > 0, prepend=False, append=False))
        stretches = tuple((start, end) for start, end in metres[changes].reshape(-1, 2).tolist())
        found.append(Sighting(target.name, stretches, float(walked[-1])))
    return found


def sightings_table(sightings: Sequence[Sighting]) -> Table:
    return {
        "target": np.array([each.name for each in sightings]),
        "first_seen": np.array([each.first for each in sightings]),
        "metres_seen": np.array([each.metres for each in sightings], float),
        "stretches": np.array([len(each.stretches) for each in sightings]),
    }
