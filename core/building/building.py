"""The one kind of building that models, drawings and mazes all become."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import NO_EDITS, Edits
from sightwalk.core.building.floorless import lay_ground
from sightwalk.core.building.footing import Ground
from sightwalk.core.building.grid import Grid, build_grid
from sightwalk.core.building.mesh import build_mesh
from sightwalk.core.building.plan import Plan, wall_fill
from sightwalk.core.building.raster import Raster, floor_raster
from sightwalk.core.building.reading import interpret
from sightwalk.core.building.regions import PLACE_RISE, Regions, find_regions
from sightwalk.core.building.roles import Role
from sightwalk.core.building.routes import find_route
from sightwalk.core.building.sections import HAIR, cut, sight_levels
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.building.storeys import Storey, nearest_storey
from sightwalk.core.building.surface import NODE_AREA, Surface, build_surface, check_extent
from sightwalk.core.building.triangles import box_of, spans
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene

Value = TypeVar("Value")

_SNAP = 1.0
"""How far a waypoint may be from a standing place, in metres."""
_SURROUNDS = 2.5
LOW_CUT = 0.45
_GRIDS_KEPT = 3


class Building:
    """Immutable, and safe to share between threads. Its slow parts are built on first use.

    Coordinates are metres with z up, about the file's own origin.
    """

    def __init__(
        self, scene: Scene, settings: ImportSettings | None = None, edits: Edits = NO_EDITS
    ) -> None:
        self.scene, self.edits = scene, edits
        self.name = scene.name
        self.settings = settings or ImportSettings()
        self.reading = interpret(scene, self.settings)
        self.frame = self.reading.frame
        self.metres_per_unit, self.up = self.frame.metres_per_unit, self.frame.up
        self.mesh = build_mesh(scene, self.reading, self.settings)
        self.hull = self.mesh.hull
        self.bounds = np.array([self.hull.min(axis=0), self.hull.max(axis=0)])
        self._built: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self._grids: dict[float, Grid] = {}

    def _once(self, key: Hashable, build: Callable[[], Value]) -> Value:
        if key not in self._built:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._built:
                    self._built[key] = build()
        return self._built[key]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed about the file."""
        notes = self.scene.notes + self.reading.notes + self.mesh.notes
        if self.scene.is_drawing or not len(levels := np.unique(self.ground.laid[:, 0, 2])):
            return notes
        heights = ", ".join(f"{level:.2f}" for level in levels)
        return (*notes, f"The walls stand on nothing, so a floor is laid at {heights} m.")

    @property
    def ground(self) -> Ground:
        def lay() -> Ground:
            check_extent(self.bounds)
            return lay_ground(self.scene, self.reading, self.mesh, self.settings)

        return self._once("ground", lay)

    @property
    def surface(self) -> Surface:
        return self._once("surface", lambda: build_surface(self.ground, self.bounds))

    @property
    def layout(self) -> Regions:
        return self._once(
            "layout", lambda: find_regions(self.surface, self.ground.levels, self.settings)
        )

    @property
    def elevations(self) -> Array:
        # A drawing has one floor, so isovists at given points need no walkable surface.
        return np.zeros(1) if self.scene.is_drawing else self.layout.elevations

    @property
    def storeys(self) -> tuple[Storey, ...]:
        def measure() -> tuple[Storey, ...]:
            storey = self.storey_of(self.surface.nodes.z[self.layout.mapped])
            areas = np.bincount(storey, minlength=len(self.elevations)) * NODE_AREA
            return tuple(map(Storey, self.elevations.tolist(), areas.tolist()))

        return self._once("storeys", measure)

    @property
    def regions(self) -> tuple[float, ...]:
        """The areas of the connected mapped parts, largest first."""
        return self._once("regions", lambda: tuple(self.layout.areas.tolist()))

    @property
    def focus(self) -> Array:
        """The corners of what is worth showing: the mapped floor and its walls."""

        def measure() -> Array:
            low, high = box_of(self.surface.points[self.layout.mapped, :2])
            return np.clip([low - _SURROUNDS, high + _SURROUNDS], *self.bounds)

        return self._once("focus", measure)

    def storey_of(self, z: Array) -> Array:
        return nearest_storey(self.elevations, z)

    def elevation(self, storey: int) -> float:
        if not 0 <= storey < len(self.elevations):
            raise InputError(
                f"There is no storey {storey}. Choose one from 0 to {len(self.elevations) - 1}."
            )
        return float(self.elevations[storey])

    def sight_level(self, z: Array) -> Array:
        """The height of the section that an eye above the surface `z` sees, within 5 cm."""
        return sight_levels(z, self.elevations[self.storey_of(z)], self.settings.eye_height)

    def section(self, height: float, role: Role = Role.SOLID) -> Array:
        """(n, 2, 2) segments at a height. They may be open, doubled or crossing."""
        return cut(self.mesh.triangles, self.mesh.roles == role, float(height))

    def plan(self, storey: int) -> Plan:
        def draw() -> Plan:
            lines, glass, low = self._cuts(storey)
            raster = self._floor_raster(storey)
            floor, sealed = raster.outline(), raster.outline(self.layout.sealed)
            doors = self.section(self.elevation(storey) + self.settings.eye_height, Role.DOOR)
            return Plan(floor, wall_fill(lines, floor), lines, glass, low, doors, sealed)

        return self._once(("plan", storey), draw)

    def spare_floor(self, storey: int) -> shapely.Geometry:
        """Unmapped floor near a storey's level, which `ImportSettings.include` can add."""
        level = self.elevation(storey)
        shown = self.layout.spare & (np.abs(self.surface.nodes.z - level) < PLACE_RISE)
        walls = np.concatenate(self._cuts(storey))
        return floor_raster(self.surface, shown, level, walls).outline()

    def section_parts(self, height: float) -> tuple[Array, Array]:
        """A section through all parts, whatever their role: segments, and the part of each."""
        bottom, top = spans(self.mesh.triangles, 2)
        crossing = (bottom <= height + HAIR) & (height + HAIR < top)
        return cut(self.mesh.triangles, crossing, height), self.mesh.part[crossing]

    def _cuts(self, storey: int) -> tuple[Array, Array, Array]:
        floor = self.elevation(storey)
        eye = floor + self.settings.eye_height
        low = np.empty((0, 2, 2)) if self.scene.is_drawing else self.section(floor + LOW_CUT)
        return self.section(eye), self.section(eye, Role.GLASS), low

    def _floor_raster(self, storey: int) -> Raster:
        def draw() -> Raster:
            here, mapped = self._walkable_on(storey), self.layout.mapped
            walls = np.concatenate(self._cuts(storey))
            return floor_raster(self.surface, here & mapped, self.elevation(storey), walls, here)

        return self._once(("raster", storey), draw)

    def _walkable_on(self, storey: int) -> Array:
        return self._once(
            ("walkable", storey),
            lambda: self.layout.walkable & (self.storey_of(self.surface.nodes.z) == storey),
        )

    def _nodes_on(self, xy: Array, storey: int) -> Array:
        points = np.column_stack([xy, np.full(len(xy), self.elevation(storey))])
        among = self._walkable_on(storey)
        nodes = self.surface.nearest(points, 0.1, np.inf, among)
        nodes[nodes < 0] = self.surface.nearest(points[nodes < 0], _SNAP, np.inf, among)
        return nodes

    def place(self, x: float, y: float, storey: int = 0) -> Array:
        """The standing place nearest a point of a storey's plan."""
        node = self._nodes_on(np.array([[x, y]]), storey)[0]
        if node < 0:
            raise InputError(
                f"There is nowhere to stand near ({x:.2f}, {y:.2f}) on storey {storey}. "
                "Choose a point on the floor."
            )
        return self.surface.points[node].copy()

    def stand(self, points: Array, storey: int = 0) -> Array:
        """(n, 3) points with x and y as given. A missing or NaN z becomes the storey's surface."""
        given = np.atleast_2d(np.asarray(points, float))
        points = np.full((len(given), 3), np.nan)
        points[:, : given.shape[1]] = given
        missing = np.flatnonzero(np.isnan(points[:, 2]))
        points[missing, 2] = self.elevation(storey)
        if len(missing) and not self.scene.is_drawing:
            nodes = self._nodes_on(points[missing, :2], storey)
            points[missing[nodes >= 0], 2] = self.surface.nodes.z[nodes[nodes >= 0]]
        return points

    def route(self, waypoints: Array, storey: int = 0) -> Array:
        """An (m, 3) polyline through waypoints. Those with no z lie on `storey`."""
        waypoints = self.stand(waypoints, storey)
        stops = self.surface.nearest(waypoints, _SNAP, 0.8, self.layout.walkable)
        for index in np.flatnonzero(stops < 0):
            x, y, z = waypoints[index]
            raise InputError(
                f"Waypoint {index + 1} at ({x:.2f}, {y:.2f}, {z:.2f}) cannot be reached: there is "
                f"nowhere to stand within {_SNAP:g} m of it. Move it onto the floor."
            )
        return find_route(self.surface, stops)

    def grid(self, spacing: float) -> Grid:
        """The mapped cells of every storey."""
        grid = self._grids.get(spacing) or build_grid(
            self.ground, self.surface, self.layout, spacing, self._floor_raster
        )
        others = [entry for entry in self._grids.items() if entry[0] != spacing]
        self._grids = dict([*others, (spacing, grid)][-_GRIDS_KEPT:])
        return grid
