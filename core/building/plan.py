"""A storey as an architect would draw it."""

from dataclasses import dataclass

import numpy as np
import shapely
from contourpy import contour_generator

from sightwalk.core.arrays import Array
from sightwalk.core.building.raster import PIXEL, Raster

_THICKEST_WALL = 0.8


@dataclass(frozen=True, eq=False)
class Plan:
    floor: shapely.Geometry
    walls: shapely.Geometry
    """The cut through solid walls, to be filled."""
    lines: Array
    """(n, 2, 2) everything that blocks sight at eye height."""
    glass: Array
    low: Array
    """(n, 2, 2) things seen over: sills, rails and furniture."""


def floor_outline(raster: Raster) -> shapely.Geometry:
    mask = np.pad(raster.cells >= 0, 1).astype(float)
    corner = np.array(raster.extent[::2]) - PIXEL / 2
    rings, offsets = contour_generator(z=mask, fill_type="OuterOffset").filled(0.5, 1.5)[:2]
    polygons = []
    for points, starts in zip(rings, offsets, strict=True):
        shell, *holes = np.split(np.asarray(points) * PIXEL + corner, np.asarray(starts)[1:-1])
        polygons.append(shapely.Polygon(shell, holes))
    return shapely.MultiPolygon(polygons).simplify(0.8 * PIXEL)


def wall_fill(lines: Array, floor: shapely.Geometry) -> shapely.Geometry:
    """The thin closed faces of a section that hold no floor."""
    if not len(lines):
        return shapely.MultiPolygon()
    origin = lines[0, 0]
    noded = shapely.union_all(shapely.multilinestrings(lines - origin), grid_size=0.001)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(noded)))
    faces = shapely.transform(faces, lambda points: points + origin)
    width = 2 * shapely.area(faces) / shapely.length(faces)
    shapely.prepare(floor)
    trodden = (width > 0.25) & shapely.contains(floor, shapely.point_on_surface(faces))
    return shapely.MultiPolygon(list(faces[(width < _THICKEST_WALL) & ~trodden]))
