"""Where the outdoors is: wherever nothing lies overhead, and there is room to look into."""

import re
from typing import NamedTuple

import numpy as np
import scipy  # its submodules load on first use
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Role
from sightwalk.core.building.floors.interior import inside_of
from sightwalk.core.building.floors.raster import outline_of
from sightwalk.core.building.floors.standing_places import cast_down
from sightwalk.core.building.geometry.lattice import Lattice, lattice_over
from sightwalk.core.building.geometry.sections import cut
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.line_names import words_of
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.building.rooms import RoomChanges, rooms_of
from sightwalk.core.outlines import outline_segments, polygons_of, sheet

_PIXEL = 0.1  # m
_MOST_PIXELS = 1_000_000
_HALF_SLOT = 0.4
"""A gap of less than twice this, in metres, is a crack or a shaft."""
_MARGIN = 3.0
"""This far beyond the envelope, all is outdoors."""
_ROOFLESS = 0.75
_CUTS = (1.6, 2.3)
"""Through walls and lintels, and over parapets, which make no room."""
_OPEN_ROOM = re.compile(
    r"\b(court ?yard|yard|patio|light ?well|(?<!winter )garden|terra(ce|sse|za|zza)|balcony|"
    r"bal[ck][oó]n|(innen|licht)?hof|cour|cortile)( \w)?$"
)


class OpenAir(NamedTuple):
    lattice: Lattice
    pixels: Array
    edges: Array
    """(n, 2, 2) lines a little way into it, where a line of sight has reached it."""

    def holds(self, points: Array) -> Array:
        return self.pixels[_pixels_of(self.lattice, points)]


class Roofs:
    """The height of the highest thing over each place in plan. A glass roof is a roof."""

    def __init__(self, building: Building, rooms: RoomChanges) -> None:
        box = box_of(building.envelope) + np.array([[-_MARGIN], [_MARGIN]])
        step = max(_PIXEL, float(np.sqrt(np.ptp(box, axis=0).prod() / _MOST_PIXELS)))
        self._lattice = lattice_over(box, step)
        self._tops = np.full((self._lattice.rows, self._lattice.columns), -np.inf)
        self._cover(np.concatenate([building.ground.laid, building.ceilings]))
        if building.scene.is_drawing:  # only its name tells a court from a room
            for room in rooms_of(building, rooms):
                if _OPEN_ROOM.search(words_of(room.name)):
                    self._uncover(room.outline, building.elevation(room.storey))
        else:
            self._cover(building.mesh.obstacles)
            for storey in reversed(range(len(building.elevations))):
                self._cover(self._missing_roof(building, storey))

    def _cover(self, triangles: Array) -> None:
        column, z, _ = cast_down(triangles, self._lattice)
        np.maximum.at(self._tops.reshape(-1), column, z)

    def _uncover(self, outline: shapely.Geometry, level: float) -> None:
        """Take off a drawing's ceiling, unless another storey lies over it."""
        tops = self._tops.reshape(-1)
        column = cast_down(sheet(polygons_of(outline), level), self._lattice)[0]
        tops[column[tops[column] < level + DRAWN_WALL_HEIGHT + 0.01]] = level

    def _missing_roof(self, building: Building, storey: int) -> Array:
        """Triangles over the rooms of a storey that is modelled without its roof."""
        mesh, level, none = building.mesh, building.elevation(storey), np.empty((0, 3, 3))
        floor = building.surface.points[building.walkable_on(storey) & building.layout.mapped]
        eyes = floor[:, 2] + building.settings.eye_height
        is_bare = self._tops[_pixels_of(self._lattice, floor)] < eyes
        # A model without floors has no slabs at all, and a ceiling only here and there.
        is_shell = any(abs(laid - level) < 0.5 for laid in building.ground.levels)
        if is_bare.sum() <= _ROOFLESS * len(floor) * (not is_shell):
            return none
        walls = [cut(mesh.triangles, mesh.roles <= Role.DOOR, level + rise) for rise in _CUTS]
        inside = polygons_of(inside_of(np.concatenate(walls)))
        within = shapely.contains_xy(inside, floor[:, :2])
        is_rooms = building.settings.outdoors or within.mean() > 0.5
        if is_shell or (is_rooms and is_bare[within].sum() > _ROOFLESS * within.sum()):
            return sheet(inside, level + DRAWN_WALL_HEIGHT)
        return none

    def open_air(self, level: float) -> OpenAir:
        lattice = self._lattice
        reach = max(round(_HALF_SLOT / lattice.step), 3)
        deep = scipy.ndimage.minimum_filter(self._tops < level, 2 * reach + 1)
        deep[[0, -1]] = deep[:, [0, -1]] = True
        # Short of the roof's edge, lest the inner face of a thin wall lie outdoors.
        inner = scipy.ndimage.maximum_filter(deep, 2 * reach - 3)
        corner = np.array([lattice.x, lattice.y]) - lattice.step / 2
        edges = outline_segments(outline_of(~inner, corner, lattice.step))
        return OpenAir(lattice, scipy.ndimage.maximum_filter(inner, 3), edges)


def _pixels_of(lattice: Lattice, points: Array) -> tuple[Array, Array]:
    rows = np.rint((points[:, 1] - lattice.y) / lattice.step).clip(0, lattice.rows - 1)
    columns = np.rint((points[:, 0] - lattice.x) / lattice.step).clip(0, lattice.columns - 1)
    return rows.astype(int), columns.astype(int)
