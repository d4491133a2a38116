"""Floors for drawings, and for models whose walls stand on nothing."""

from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.interior import inside_of, paved_by
from sightwalk.core.building.floors.standing_places import Ground, cast_down
from sightwalk.core.building.geometry.lattice import lattice_over
from sightwalk.core.building.geometry.sections import cut
from sightwalk.core.building.geometry.triangles import area_vectors, cropped, spans
from sightwalk.core.building.interpretation.drawings.lines import lengths_of
from sightwalk.core.building.interpretation.mesh import Mesh, build_mesh
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Scene
from sightwalk.core.outlines import polygons_of, sheet

_LOWEST_WALL = 1.8
_STOREY = 2.0
_CUTS = (0.4, 1.5)
"""Below sills and through walls, so that a window is no gap."""
_SMALLEST_FLOOR = 4.0


def lay_ground(scene: Scene, reading: Reading, mesh: Mesh, settings: ImportSettings) -> Ground:
    if scene.is_drawing:
        levels = tuple(reading.stack.elevations.tolist())
        floors = [_drawing_floor(scene, reading, mesh, settings, level) for level in levels]
        return Ground(mesh.obstacles, np.concatenate(floors), levels if len(levels) > 1 else ())
    standing = mesh.roles <= Role.DOOR
    triangles = mesh.triangles if standing.all() else mesh.triangles[standing]
    levels = tuple(sorted(settings.floors or _wall_feet(triangles)))
    laid = _missing_floors(
        triangles, shapely.Polygon(mesh.hull), levels, stated=bool(settings.floors)
    )
    return Ground(mesh.obstacles, laid, levels if len(laid) else ())


def _drawing_floor(
    scene: Scene, reading: Reading, mesh: Mesh, settings: ImportSettings, level: float
) -> Array:
    hull = shapely.Polygon(mesh.hull)
    if is_stacked := len(reading.stack.elevations) > 1:
        walls = cut(mesh.triangles, mesh.roles <= Role.GLASS, level + 1.0)
        hull = shapely.multilinestrings(walls).convex_hull
        if not hull.area:  # the crop has taken this storey
            return np.empty((0, 3, 3))
    if scene.floor is not None:
        stated = np.insert(scene.floor * reading.frame.metres_per_unit, 2, level, axis=2)
        return cropped(stated, np.reshape(hull.bounds, (2, 2)))[0]
    # The walls beyond a crop still tell which side is the inside.
    whole = build_mesh(scene, reading, replace(settings, crop=None)) if settings.crop else mesh
    inside = inside_of(_lines(whole, reading, level)).intersection(hull)
    if not inside.area:
        inside = inside_of(_lines(mesh, reading, level)).intersection(hull)
    if not settings.as_drawn and (paving := _paving(inside, whole, reading, level)):
        inside = polygons_of(inside.union(paving).intersection(hull))
    places = [place for place in settings.include if not is_stacked or abs(place[2] - level) < 1]
    outside = [not inside.intersects(shapely.Point(place[:2])) for place in places]
    return sheet(hull if any(outside) or inside.area < 0.02 * hull.area else inside, level)


def _paving(
    inside: shapely.Geometry, mesh: Mesh, reading: Reading, level: float
) -> shapely.Geometry | None:
    """A pattern that floors separate rooms and runs on between them is their common floor."""
    rooms = shapely.get_parts(inside)
    if len(rooms := rooms[shapely.area(rooms) > _SMALLEST_FLOOR]) < 2:
        return None
    layers = np.unique([part.layer for part in reading.parts], return_inverse=True)[1][mesh.part]
    for layer in np.unique(layers[mesh.roles == Role.IGNORED]):
        pattern = cut(mesh.triangles, (mesh.roles == Role.IGNORED) & (layers == layer), level + 1.0)
        near = shapely.contains_xy(inside.envelope.buffer(30), pattern).all(axis=1)
        pattern = pattern[near & (lengths_of(pattern) > 0.5)]
        if lengths_of(pattern).sum() < inside.area:
            continue
        for paving in shapely.get_parts(paved_by(pattern)):
            shares = shapely.area(shapely.intersection(rooms, paving)) / shapely.area(rooms)
            if (shares > 0.5).sum() > 1:
                return paving
    return None


def _lines(mesh: Mesh, reading: Reading, level: float) -> Array:
    """What bounds the inside. A door that swings outwards adds nothing to it."""
    swings = np.array([part.kind == "swing" for part in reading.parts])[mesh.part]
    return cut(
        mesh.triangles,
        (mesh.roles <= Role.DOOR) & ~(swings & (mesh.roles == Role.DOOR)),
        level + 1.0,
    )


def _missing_floors(
    triangles: Array, hull: shapely.Geometry, levels: tuple[float, ...], stated: bool
) -> Array:
    """Level triangles that floor the rooms at those `levels` that have none."""
    everything = np.ones(len(triangles), bool)
    floors = [np.empty((0, 3, 3))]
    for level in levels:
        walls = np.concatenate([cut(triangles, everything, level + rise) for rise in _CUTS])
        if not len(walls):
            continue
        reach = (0.3, 0.3) if stated else (1.5, _STOREY)
        bare = _bare_places(triangles, walls, level - reach[0], level + reach[1])
        # The quick test spares most models the search for their inside.
        if len(bare) > _SMALLEST_FLOOR:
            inside = inside_of(walls).intersection(hull)  # nothing can be seen from beyond it
            unfloored = shapely.contains_xy(inside, bare).sum()
            if unfloored > max(0.7 * inside.area, _SMALLEST_FLOOR):
                floors.append(sheet(inside, level))
        # Above a real floor, walls that start in the air are the upper part of a tall room.
        if not stated and len(floors) == 1:
            break
    return np.concatenate(floors)


def _wall_feet(triangles: Array) -> list[float]:
    """The heights at which much tall wall starts."""
    bottom, top = spans(triangles, 2)
    tall = np.flatnonzero(top - bottom > _LOWEST_WALL)
    vectors = area_vectors(triangles[tall])
    areas = np.linalg.norm(vectors, axis=1)
    length = areas / (top - bottom)[tall] * (np.abs(vectors[:, 2]) < 0.1 * areas)
    heights, which = np.unique(np.round(bottom[tall], 2), return_inverse=True)
    lengths = np.bincount(which, length)
    least = max(0.15 * lengths.max(initial=0), 6.0)
    feet = []
    while lengths.max(initial=0) >= least:
        peak = lengths.argmax()
        feet.append(float(np.median(bottom[tall][which == peak])))
        lengths[np.abs(heights - heights[peak]) < _STOREY] = 0
    return feet


def _bare_places(triangles: Array, walls: Array, low: float, high: float) -> Array:
    """Points, one a square metre within the walls' hull, with no face between two heights."""
    hull = shapely.linestrings(walls.reshape(-1, 2)).convex_hull
    lattice = lattice_over(np.reshape(hull.bounds, (2, 2)), 1.0)
    column, z, _ = cast_down(triangles, lattice)
    places = lattice.positions(
        np.setdiff1d(np.arange(lattice.size), column[(low < z) & (z < high)])
    )
    places = places[shapely.contains_xy(hull, places)]
    return places if len(places) > 0.15 * hull.area else places[:0]
