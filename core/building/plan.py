"""A storey as an architect would draw it."""

from dataclasses import dataclass

import shapely

from sightwalk.core.arrays import Array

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
    doors: Array
    """(n, 2, 2) door leaves and swings, which block nothing."""
    sealed: shapely.Geometry
    """Mapped floor that no route joins to the largest region."""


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
