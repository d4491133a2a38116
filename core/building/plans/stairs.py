"""Ramps, stairs and landings in a plan: drawn in outline, and never filled like walls."""

from collections.abc import Iterable

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.geometry.triangles import area_vectors
from sightwalk.core.outlines import line_segments

_OFF_LEVEL = 0.08
_FLAT_ENOUGH = 0.75
_REACH = 0.4
"""How far in plan any part of a flight may be from a standing place."""
_UNDERFOOT = 0.08
_SLAB = 0.6
_HALF_WALL = 0.17
_GRID = 0.001


def flight_faces(triangles: Array, surface: Surface, mapped: Array, elevations: Array) -> Array:
    """The (n, 3, 3) triangles that people tread between storeys."""
    z = triangles[:, :, 2]
    at_level = np.zeros(len(z), bool)
    for elevation in elevations:
        at_level |= np.abs(z - elevation).max(axis=1) < _OFF_LEVEL
    faces = triangles[~at_level]
    normals = area_vectors(faces)
    faces = faces[np.abs(normals[:, 2]) > _FLAT_ENOUGH * np.linalg.norm(normals, axis=1)]
    return faces[surface.nearest(faces.mean(axis=1), _REACH, _UNDERFOOT, mapped) >= 0]


def seen_from_above(faces: Array, hidden: shapely.Geometry) -> tuple[shapely.Geometry, Array]:
    """The area of `faces` outside `hidden`, and the (n, 2, 2) edges of each tread and slope."""
    z = faces[:, :, 2]
    nx, ny, nz = area_vectors(faces).T
    # Slopes are told apart by which way they fall, with no border at a likely angle.
    fall = np.floor(np.arctan2(ny * nz, nx * nz) / (np.pi / 2) + 0.37) % 4
    tread = np.where(np.ptp(z, axis=1) < 0.02, np.round(z[:, 0], 2), 1e9 + fall)
    flat = shapely.polygons(faces[:, :, :2])
    shapes = np.array([_solid(flat[tread == each]) for each in np.unique(tread)], object)
    edges = shapely.difference(shapely.boundary(shapes), hidden)
    return shapely.difference(_solid(shapes), hidden), line_segments(shapely.get_parts(edges))


def cut_flights(
    walls: shapely.Geometry, flights: shapely.Geometry, places: Array, eye: float
) -> shapely.Geometry:
    """What of `walls`, cut at the height `eye`, is really `flights` with standing `places` on them.

    The cut passes just under some tread of a flight. A wall that only carries a floor has none.
    """
    places = places[places[:, 2] > eye - _UNDERFOOT]
    grazing = (places[:, 2] < eye + _SLAB) & shapely.intersects_xy(flights, places[:, :2])
    faces = shapely.get_parts(walls)
    feet = shapely.points(places[:, :2])
    foot, face = shapely.STRtree(faces).query(feet, "dwithin", _UNDERFOOT)
    found, steps, is_low = [], [], []
    for index in np.unique(face):
        above = foot[face == index]
        near = shapely.multipoints(feet[above]).convex_hull.buffer(_REACH)
        if near.intersection(faces[index]).area > 0.7 * faces[index].area:
            steps.append(faces[index])
            is_low.append(grazing[above].any())
        elif grazing[above].any():  # it is one solid with a wall, which may be just as thick
            core = faces[index].buffer(-_HALF_WALL, join_style="mitre")
            bulk = shapely.get_parts(core.buffer(_HALF_WALL + _GRID, join_style="mitre"))
            trodden = flights.buffer(_GRID, join_style="mitre")
            found += list(shapely.intersection(bulk[shapely.intersects(bulk, near)], trodden))
    # Solid steps adjoin one that the cut grazes, unlike a wall under the stairs.
    runs = shapely.get_parts(_solid(steps))
    grazed = _solid(step for step, low in zip(steps, is_low, strict=True) if low)
    return _solid([*found, *runs[shapely.intersects(runs, grazed)]])


def underfoot(segments: Array, places: Array, height: float) -> Array:
    """Which segments of a cut at `height` cross a flight, just under its standing `places`."""
    near = places[np.abs(places[:, 2] - height - _SLAB / 2) < _SLAB / 2 + _UNDERFOOT]
    middles = shapely.points(segments.mean(axis=1))
    hits = shapely.STRtree(shapely.points(near[:, :2])).query(middles, "dwithin", _UNDERFOOT)
    return np.isin(np.arange(len(segments)), hits[0])


def _solid(shapes: Iterable[shapely.Geometry]) -> shapely.Geometry:
    """The union of shapes, with no cracks between them."""
    return shapely.GeometryCollection(list(shapes)).buffer(_GRID, join_style="bevel")
