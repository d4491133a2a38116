"""The floor of rooms out to their walls, under and behind the furniture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.raster import PIXEL, floor_raster, outline_of
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.geometry.lattice import Stacks
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.rooms.doorways import groups_of
from sightwalk.core.outlines import polygons_of

_DEEPEST_FURNITURE = 2.5
_HOLE = 0.5  # m²


def tall_walls(building: Building, storey: int) -> Array:
    """(n, 2, 2) what is solid or glass at eye height."""
    eye = building.elevation(storey) + building.settings.eye_height
    return np.concatenate([building.section(eye), building.section(eye, Role.GLASS)])


def _spare_floor(building: Building, storey: int) -> Stacks:
    """The floor on which one cannot stand: by walls, behind furniture and under it."""
    surface, level = building.surface, building.elevation(storey)
    shut_off = surface.nodes.select(~building.layout.walkable)
    columns = np.concatenate([surface.fringe.column_of_each(), shut_off.column_of_each()])
    z = np.concatenate([surface.fringe.z, shut_off.z])
    tops = np.zeros((surface.lattice.rows, surface.lattice.columns), bool)
    tops.flat[columns[(z > level + MAX_RISER) & (z < level + building.settings.eye_height)]] = True
    if tops.any():
        from scipy import ndimage  # slow to import

        # The top of a sill or a parapet is too narrow to be furniture.
        under = np.flatnonzero(ndimage.binary_opening(tops, np.ones((4, 4))))
        columns, z = np.append(columns, under), np.append(z, np.full(len(under), level, z.dtype))
    first = np.append(0, np.bincount(columns, minlength=surface.lattice.size).cumsum())
    return Stacks(first.astype(surface.fringe.first.dtype), z[np.argsort(columns, kind="stable")])


def closed(outline: shapely.Geometry) -> shapely.Geometry:
    """Without the cracks that are left where two outlines have been joined."""
    wider = outline.buffer(0.9 * PIXEL, join_style="mitre")
    return polygons_of(wider.buffer(-0.9 * PIXEL, join_style="mitre"))


def _filled(outline: shapely.Geometry) -> shapely.Geometry:
    """Without the holes that columns and the legs of things make."""
    parts = shapely.get_parts(polygons_of(outline))
    filled = [
        shapely.Polygon(
            part.exterior, [hole for hole in part.interiors if shapely.Polygon(hole).area > _HOLE]
        )
        for part in parts
    ]
    return shapely.union_all(filled)


def floor_outlines(
    building: Building, storey: int, of_node: Array, rooms: Sequence[int]
) -> dict[int, shapely.Geometry]:
    if not rooms:
        return {}
    surface, here = building.surface, building.walkable_on(storey)
    floor = replace(surface, fringe=_spare_floor(building, storey))
    reach = 0.7 if building.scene.is_drawing else _DEEPEST_FURNITURE
    level, walls = building.elevation(storey), tall_walls(building, storey)
    raster = floor_raster(floor, here & (of_node >= 0), level, walls, here, round(reach / PIXEL))
    image = np.append(of_node, -1)[raster.cells]
    pixels = np.flatnonzero(np.isin(image, rooms))
    found = {}
    for own in groups_of(image.flat[pixels]):
        rows, columns = np.divmod(pixels[own], image.shape[1])
        mask = np.zeros((np.ptp(rows) + 1, np.ptp(columns) + 1), bool)
        mask[rows - rows.min(), columns - columns.min()] = True
        corner = np.array(raster.extent[::2]) + PIXEL * np.array([columns.min(), rows.min()])
        outline = polygons_of(shapely.make_valid(outline_of(mask, corner, PIXEL)))
        if outline.is_empty:
            continue
        # Smoothing cuts the corners, so it is widened to the area of its pixels again.
        lost = (len(own) * PIXEL**2 - outline.area) / outline.length
        found[int(image.flat[pixels[own[0]]])] = _filled(outline.buffer(lost, join_style="mitre"))
    return found
