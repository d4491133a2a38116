"""3D isovists: evenly spread rays from the eye, cast among the solid faces by Embree.

Glass and doors are seen through. A ray ends at the horizon or where it leaves the building's
envelope, whichever is farther. One that meets nothing is sky if it rises, and else lands on level
ground. A drawing has no roof, so a ceiling is laid over its floor, at the top of its walls.
"""

import threading
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table, kernel
from sightwalk.core.building import Building
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.embree import PACKET, RayScene
from sightwalk.core.isovist.horizon import horizon_of, sides_of
from sightwalk.core.isovist.settings import UNLIMITED, SightSettings
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.settings import Settings, setting
from sightwalk.core.work import in_chunks

VOLUME_MEASURES = describe(
    volume=Quantity("Volume", "m³", "The volume of the space in view."),
    sky_share=Quantity("Sky share", "", "The share of the directions in view that show sky."),
    floor_share=Quantity(
        "Floor share", "", "The share of the directions in view that end on a floor or the like."
    ),
)
STAGE = "Finding 3D isovists"
_BATCH = 2**19  # rays
_GOLDEN = (5**0.5 - 1) / 2
_LEVEL = 0.7
"""The least upward part of a floor's unit normal: a slope of about 45°."""


@dataclass(frozen=True)
class VolumeSettings(Settings):
    rays: int = setting(
        2048,
        "Rays",
        "How many rays each 3D isovist casts. More find small openings and long corridors.",
        low=64,
        high=2**20,
    )


USUAL_RAYS = VolumeSettings()


class _Space:
    """A building's solid faces, about an origin that lets single precision do on a survey grid."""

    def __init__(self, building: Building) -> None:
        mesh, laid = building.mesh, building.ground.laid
        solid = mesh.triangles[mesh.roles == Role.SOLID]
        triangles = np.concatenate([solid, laid, building.ceilings])
        self.origin = np.array([*building.envelope.mean(axis=0), building.elevations[0]])
        corners = np.concatenate([mesh.obstacles, laid]).reshape(-1, 3)
        own = horizon_of(building).holds(corners[:, :2])
        self.top = float(corners[own, 2].max(initial=self.origin[2]) - self.origin[2])
        triangles = _distinct(triangles - self.origin)
        normals = area_vectors(triangles)
        normals /= np.maximum(np.linalg.norm(normals, axis=1), 1e-30)[:, None]
        self.planes = np.column_stack([normals, (normals * triangles[:, 0]).sum(axis=1)])
        self.sides = sides_of(building.envelope - self.origin[:2])
        self.scene = RayScene(triangles)


def _distinct(triangles: Array) -> Array:
    """Many files hold each face twice, once for each side."""
    order = np.lexsort(triangles.transpose(2, 0, 1))
    corners = np.take_along_axis(triangles, order[:, :, None], axis=1).reshape(-1, 9)
    corners = corners[np.lexsort(corners.T)]
    return corners[np.diff(corners, axis=0, prepend=np.nan).any(axis=1)].reshape(-1, 3, 3)


_spaces: WeakKeyDictionary[Building, _Space] = WeakKeyDictionary()
_lock = threading.Lock()


def volume_measures(
    building: Building,
    points: ArrayLike,
    settings: SightSettings = UNLIMITED,
    volume: VolumeSettings = USUAL_RAYS,
    headings: ArrayLike | None = None,
) -> Table:
    """The `VOLUME_MEASURES` at eye height above (n, 3) points underfoot.

    `volume` is Ω/3 times the mean cube of the rays' lengths, for the solid angle Ω in view. The
    shares are of the rays. The field of view is a wedge from the nadir to the zenith, about each
    of `headings` in degrees. The range cuts off volume and floor, but not sky.
    """
    places = _checked(building, points)
    facing = np.radians(
        np.broadcast_to(settings.facing if headings is None else headings, len(places))
    )
    if settings.field_of_view == 360:
        facing = np.zeros(len(places))
    angle = np.radians(settings.field_of_view)
    fan, reach = _fan(volume.rays, angle), float(settings.sight_range or np.inf)
    means = np.empty((len(VOLUME_MEASURES), len(places)))

    def look(rows: slice) -> None:
        means[:, rows] = _cast(building, places[rows], facing[rows], fan, reach)[2]

    in_chunks(STAGE, look, len(places), max(_BATCH // volume.rays, 1))
    means[0] *= 2 * angle / 3
    return dict(zip(VOLUME_MEASURES, means, strict=True))


def rays_along(building: Building, points: Array, fan: Array) -> tuple[Array, Array]:
    """(n, m) lengths of the rays along (3, m) unit vectors, and which of them are sky.

    They leave the eye above each of (n, 3) points. Each run of `PACKET` rays should lie close.
    """
    places = _checked(building, points)
    lengths, faces, _ = _cast(building, places, np.zeros(len(places)), fan, np.inf)
    return lengths, (faces < 0) & (fan[2] > 0)


def _cast(
    building: Building, places: Array, facing: Array, fan: Array, reach: float
) -> tuple[Array, Array, Array]:
    """Each ray's length and face, and the means that `_tally` gives."""
    with _lock:
        if building not in _spaces:
            _spaces[building] = _Space(building)
        space = _spaces[building]
    feet = places - space.origin
    eyes = feet + np.array([0, 0, building.settings.eye_height])
    # On the highest roof there is still a storey's height of air.
    tops = np.maximum(space.top, np.maximum(feet[:, 2] + DRAWN_WALL_HEIGHT, eyes[:, 2]))
    heights = np.column_stack([np.minimum(feet[:, 2], 0), tops])
    faces = space.scene.cast(eyes, facing, fan)
    lengths = np.empty(faces.shape, np.float32)
    limits = space.planes, space.sides, horizon_of(building).reach, reach
    return lengths, faces, _tally(eyes, heights, facing, fan, faces, lengths, *limits)


def _checked(building: Building, points: ArrayLike) -> Array:
    places = np.array(points, float, ndmin=2)
    if places.shape[1:] != (3,) or not np.isfinite(places).all():
        raise InputError("Give points as an (n, 3) array of finite coordinates.")
    footprint = shapely.Polygon(building.confines)
    for row in np.flatnonzero(~shapely.contains_xy(footprint, places[:, :2])):
        raise InputError(
            f"Point {row + 1} lies outside the model. "
            "Give points in metres, in the model's own coordinates."
        )
    return places


@lru_cache(4)
def _fan(count: int, angle: float) -> Array:
    """(3, count) unit vectors about +x, each for an equal solid angle: a Fibonacci lattice."""
    index = np.arange(count) + 0.5
    up, turn = 1 - 2 * index / count, (index * _GOLDEN % 1 - 0.5) * angle
    across = np.sqrt(1 - up**2)
    fan = np.array([across * np.cos(turn), across * np.sin(turn), up])
    return np.ascontiguousarray(fan[:, in_packets(fan)])


def in_packets(fan: Array) -> Array:
    """An order in which each packet's rays are neighbours, and mostly share an octant."""
    octant = (1, 2, 4) @ (fan > 0)
    waiting = [np.flatnonzero(octant == each) for each in range(8)]
    full, rest = [], []
    while waiting:
        rays = waiting.pop()
        if len(rays) > PACKET:
            some = fan[:, rays]
            rays = rays[np.argsort(some[np.ptp(some, axis=1).argmax()], kind="stable")]
            half = max(len(rays) // PACKET // 2, 1) * PACKET
            waiting += [rays[:half], rays[half:]]
        elif len(rays) == PACKET:
            full.append(rays)
        else:
            rest.append(rays)
    return np.concatenate(full + rest)


@kernel
def _tally(
    eyes: Array,
    heights: Array,
    facing: Array,
    fan: Array,
    faces: Array,
    lengths: Array,
    planes: Array,
    sides: Array,
    horizon: float,
    reach: float,
) -> Array:
    """(3, n) means over each eye's rays: of the length cubed, of being sky and of being floor.

    `heights` are those of the ground and of the envelope's top, for each eye. Fills `lengths`.
    """
    count = fan.shape[1]
    sums = np.zeros((3, len(eyes)))
    for row in range(len(eyes)):
        x, y, z = eyes[row, 0], eyes[row, 1], eyes[row, 2]
        cos, sin = np.cos(facing[row]), np.sin(facing[row])
        gaps = sides[:, 2] - sides[:, 0] * x - sides[:, 1] * y
        for ray in range(count):
            dx, dy = cos * fan[0, ray] - sin * fan[1, ray], sin * fan[0, ray] + cos * fan[1, ray]
            dz, face, length, is_floor = fan[2, ray], faces[row, ray], np.nan, True
            if face >= 0:
                a, b, c = planes[face, 0], planes[face, 1], planes[face, 2]
                length = (planes[face, 3] - a * x - b * y - c * z) / (a * dx + b * dy + c * dz)
                is_floor = abs(c) >= _LEVEL
            else:
                sums[1, row] += dz > 0
            if not np.isfinite(length):
                length = np.abs((heights[row, int(dz > 0)] - z) / dz)
                length = max(length, horizon) if dz > 0 else length
            limit = reach
            if length > horizon:
                enter, leave = 0.0, np.inf
                for side in range(len(sides)):
                    speed = sides[side, 0] * dx + sides[side, 1] * dy
                    if speed > 0:
                        leave = min(leave, gaps[side] / speed)
                    elif gaps[side] < 0:
                        enter = max(enter, gaps[side] / min(speed, -1e-300))
                limit = min(reach, max(horizon, leave if enter < leave else 0.0))
            sums[2, row] += dz < 0 and is_floor and length <= limit
            length = min(max(length, 0.0), limit)
            lengths[row, ray] = length
            sums[0, row] += length**3
    return sums / count
