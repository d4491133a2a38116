"""The floor of rooms out to their walls, under and behind the furniture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.building import Building
from sightwalk.core.building.floors.raster import PIXEL, floor_raster, outline_of
from sightwalk.core.building.geometry.lattice import Stacks
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.rooms.doorways import groups_of

_DEEPEST_FURNITURE = 2.5


def tall_walls(building: Building, storey: int) -> Array:
    """(n, 2, 2) what is solid or glass at eye height."""
    eye = building.elevation(storey) + building.settings.eye_height
    return np.concatenate([building.section(eye), building.section(eye, Role.GLASS)])


def floor_outlines(
    building: Building, storey: int, of_node: Array, rooms: Sequence[int]
) -> dict[int, shapely.Geometry]:
    if not rooms:
        return {}
    surface, here = building.surface, building.walkable_on(storey)
    # Floor that furniture shuts off is no standing place of the room, but it is the room's.
    shut_off = surface.nodes.select(~building.layout.walkable)
    columns = np.concatenate([surface.fringe.column_of_each(), shut_off.column_of_each()])
    z = np.concatenate([surface.fringe.z, shut_off.z])[np.argsort(columns, kind="stable")]
    floor = replace(surface, fringe=Stacks(surface.fringe.first + shut_off.first, z))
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
        found[int(image.flat[pixels[own[0]]])] = shapely.make_valid(outline_of(mask, corner, PIXEL))
    return found
