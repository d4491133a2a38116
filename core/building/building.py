"""The one kind of building that models, drawings and mazes all become."""

import threading
from dataclasses import replace
from weakref import WeakValueDictionary

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import UNSURE, Doubt
from sightwalk.core.building.edits import NO_EDITS, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import outline_of_edit
from sightwalk.core.building.edits.edited_mesh import Levels, remodel
from sightwalk.core.building.edits.edited_plan import patched_floor, patched_walls, wall_changes
from sightwalk.core.building.floors.grid import Grid, build_grid
from sightwalk.core.building.floors.links import polyline
from sightwalk.core.building.floors.outdoors import (
    Site,
    site_of,
)
from sightwalk.core.building.floors.raster import Raster, floor_raster
from sightwalk.core.building.floors.regions import (
    PLACE_RISE,
    Regions,
    footprint_of,
)
from sightwalk.core.building.floors.standing_places import Ground
from sightwalk.core.building.floors.storeys import Storey, nearest_storey, storey_names
from sightwalk.core.building.floors.surface import NODE_AREA, Surface
from sightwalk.core.building.floors.waypoints import SNAP, legs_between
from sightwalk.core.building.geometry.sections import HAIR, cut, sight_levels
from sightwalk.core.building.geometry.triangles import box_of, convex_hull, spans
from sightwalk.core.building.interpretation.envelope import envelope_of
from sightwalk.core.building.interpretation.mesh import ADDED, Mesh, build_mesh
from sightwalk.core.building.interpretation.reading import Reading, interpret
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.room_names import storeys_round_rooms
from sightwalk.core.building.plans.plan import LOW_CUT, Plan, wall_fill, with_flights
from sightwalk.core.building.plans.stairs import flight_faces
from sightwalk.core.building.premises import EditedPremises, Premises
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene
from sightwalk.core.work import Memo

_SURROUNDS = 2.5
_GRIDS_KEPT = 3
_originals: "WeakValueDictionary[tuple[Scene, ImportSettings], Building]" = WeakValueDictionary()


class Building:
    """What `open_building` gives. It never changes, and threads may share it.

    Coordinates are metres with z up, about the file's own origin. Its slow parts are built on first
    use. With `edits`, it takes the unit, roles, storeys and mapped floor from its `original`, which
    is built once for all its edits.

    >>> house.elevations.tolist(), house.route([(1, 1), (6, 3)]).shape[1]
    ([0.0], 3)
    """

    def __init__(
        self, scene: Scene, settings: ImportSettings | None = None, edits: Edits = NO_EDITS
    ) -> None:
        self.scene, self.edits = scene, edits
        self.name = scene.name
        self.settings = settings or ImportSettings()
        self._original: Building | None = None
        self._once = Memo()
        if edits != NO_EDITS:
            original = _originals.get((scene, self.settings)) or Building(scene, self.settings)
            self._original = original
            self.reading: Reading = original.reading
            self.mesh: Mesh = original.mesh
            self._premises: Premises = original._premises
        if edits.steps:
            self.mesh, thresholds = remodel(
                original.mesh, edits, original._levels_beside, original._is_trodden
            )
            self._premises = EditedPremises(
                original._premises,
                self.mesh,
                self._with_new_walls(original.hull),
                thresholds,
                lambda: [original.on_storey(edits, n) for n in range(len(original.elevations))],
                original.plan,
            )
        elif not edits.name:
            self.reading = interpret(scene, self.settings)
            self.mesh = build_mesh(scene, self.reading, self.settings)
            self._premises = Premises(scene, self.reading, self.mesh, self.settings)
        self.hull: Array = self._premises.hull
        self.bounds = self._premises.bounds
        self.frame = self.reading.frame
        self.metres_per_unit, self.up = self.frame.metres_per_unit, self.frame.up
        self._grids: dict[float, Grid] = {}
        self._grids_lock = threading.Lock()
        if edits == NO_EDITS:
            _originals[scene, self.settings] = self

    @property
    def original(self) -> "Building":
        """The building without its edits."""
        return self._original or self

    def _levels_beside(self, edit: Edit) -> Levels:
        storey = int(self.storey_of(np.array(edit.level)))
        limit = np.append(self.elevations, np.inf)[storey + 1]
        along = self.stand(np.linspace(edit.start, edit.end, 9), storey)
        return Levels(float(np.median(along[:, 2])), float(limit))

    def _is_trodden(self, points: Array, reach: float) -> Array:
        return self.surface.nearest(points, reach, among=self.layout.walkable) >= 0

    def edited(self, *edits: Edit, name: str = "") -> "Building":
        """The building with these edits too. A `name` makes it a design option."""
        named = replace(self.edits, name=name or self.edits.name)
        return Building(self.scene, self.settings, named.adding(*edits))

    def _with_new_walls(self, hull: Array) -> Array:
        walls = [outline_of_edit(step) for step in self.edits.mitred() if not step.clears]
        return convex_hull(np.vstack([hull, shapely.get_coordinates(walls)]))

    @property
    def envelope(self) -> Array:
        """(m, 2) corners of the convex hull of the mapped floor and the walls round it."""

        def find() -> Array:
            if (
                self.scene.is_drawing or self._premises.town.blocks
            ):  # all of it stands at eye height
                return self.hull
            if self._original:
                return self._with_new_walls(self._original.envelope)
            floor = footprint_of(self.surface, self._premises.unlimited.mapped)
            return envelope_of(self.mesh, floor, self.elevations + self.settings.eye_height)

        return self._once("envelope", find)

    @property
    def confines(self) -> Array:
        """(4, 2) corners of the box within which one can stand, anticlockwise."""
        return site_of(self.bounds)[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]]

    def on_storey(self, edits: Edits, storey: int) -> list[Edit]:
        return [step for step in edits.steps if self.storey_of(np.array(step.level)) == storey]

    @property
    def notes(self) -> tuple[str, ...]:
        """What was assumed about the file."""
        return self.original._premises.notes

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """What the user should check. A clean file has none."""
        _ = self.original.layout
        return self.known_doubts

    @property
    def caution(self) -> str:
        """What any picture of it must say, in a few words."""
        return ". ".join(filter(None, (self.edits.remark, UNSURE * bool(self.known_doubts))))

    @property
    def known_doubts(self) -> tuple[Doubt, ...]:
        """The `doubts`, without building the floor for them."""
        return self.original._premises.doubts

    @property
    def ground(self) -> Ground:
        return self._premises.ground

    @property
    def ceilings(self) -> Array:
        return self._premises.ceilings

    @property
    def surface(self) -> Surface:
        return self._premises.surface

    @property
    def layout(self) -> Regions:
        return self._premises.layout

    @property
    def site(self) -> Site:
        return self._premises.site

    def site_for(self, points: Array) -> Site:
        """The floor, with the ground round it if any of the (n, 3) points is outside."""
        return self._premises.site_for(points)

    @property
    def elevations(self) -> Array:
        # A drawing's floors are known, so isovists at given points need no walkable surface.
        if self.scene.is_drawing:
            return self.reading.stack.elevations
        return self.original.layout.elevations

    @property
    def storey_names(self) -> tuple[str, ...]:
        """As the file names them, or else "Storey 0" and so on."""
        stated = [(z * self.metres_per_unit, name) for z, name in self.scene.storey_names]
        stated += self._once("groups", lambda: storeys_round_rooms(self.scene, self.frame))
        stated += zip(self.elevations.tolist(), self.reading.stack.names, strict=False)
        return storey_names(self.elevations, stated)

    def storey_words(self, storey: int) -> str:
        """Its name within a sentence."""
        name = self.storey_names[storey]
        return name.lower() if name == f"Storey {storey}" else name

    @property
    def storeys(self) -> tuple[Storey, ...]:
        def measure() -> tuple[Storey, ...]:
            storey = self.storey_of(self.surface.nodes.z[self.layout.mapped])
            areas = np.bincount(storey, minlength=len(self.elevations)) * NODE_AREA
            return tuple(map(Storey, self.elevations.tolist(), areas.tolist(), self.storey_names))

        return self._once("storeys", measure)

    @property
    def regions(self) -> tuple[float, ...]:
        """The areas of the connected mapped parts in m², largest first."""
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
        return self._once(("plan", storey), lambda: self._draw_plan(storey))

    def _draw_plan(self, storey: int) -> Plan:
        old, is_drawing, eye_height = (
            self._original,
            self.scene.is_drawing,
            self.settings.eye_height,
        )
        steps = self.on_storey(self.edits, storey)
        # Edits elsewhere may have cut this storey off.
        if old and not steps and old._node_counts(storey) == self._node_counts(storey):
            return old.plan(storey)
        lines, glass, low = self._cuts(storey)
        raster, cut_off = self.floor_raster(storey), self.layout.sealed
        sealed = raster.outline(cut_off) if cut_off.any() else shapely.MultiPolygon()
        # A model's plan also draws its flights, so only a drawing's can be patched.
        if old and is_drawing:
            floor = patched_floor(old.plan(storey).floor, old.floor_raster(storey), raster)
            walls = patched_walls(old.plan(storey).walls, steps)
        else:
            floor = raster.outline()
            walls = wall_fill(lines, floor)
            if (blocks := self._premises.town.blocks) and not steps:
                walls = blocks.outlines
        below, here, above = [-np.inf, *self.elevations, np.inf][storey : storey + 3]
        doors = self.section(here + eye_height, Role.DOOR)
        plan = Plan(floor, walls, lines, glass, low, doors, sealed)
        if old and steps:
            plan = replace(plan, changes=wall_changes(old.plan(storey), steps))
        if is_drawing or not len(faces := self._flight_faces):
            return plan
        level = raster.outline(np.abs(self.surface.nodes.z - here) < 0.05)
        places = self.surface.points[self.layout.mapped]
        return with_flights(plan, faces, places, level, (below, here, above), eye_height)

    def _node_counts(self, storey: int) -> list[int]:
        here = self.walkable_on(storey)
        return [(here & nodes).sum() for nodes in (self.layout.mapped, self.layout.sealed)]

    def _cuts(self, storey: int) -> tuple[Array, Array, Array]:
        """What is solid at eye height, what is glass there, and what is solid lower down."""
        floor = self.elevation(storey)
        eye = floor + self.settings.eye_height
        low = np.empty((0, 2, 2)) if self.scene.is_drawing else self.section(floor + LOW_CUT)
        return self.section(eye), self.section(eye, Role.GLASS), low

    @property
    def _flight_faces(self) -> Array:
        floors = self.surface, self.layout.mapped, self.elevations
        return self._once("flights", lambda: flight_faces(self.mesh.obstacles, *floors))

    def floor_raster(self, storey: int) -> Raster:
        """Which surface node each pixel of a storey's mapped floor belongs to."""

        def draw() -> Raster:
            here, level = self.walkable_on(storey), self.elevation(storey)
            walls = np.concatenate(self._cuts(storey))
            return floor_raster(self.surface, here & self.layout.mapped, level, walls, here)

        return self._once(("raster", storey), draw)

    def spare_floor(self, storey: int) -> shapely.Geometry:
        """Unmapped floor near a storey's level, which `ImportSettings.include` can add."""
        level, walls = self.elevation(storey), np.concatenate(self._cuts(storey))
        shown = self.layout.spare & (np.abs(self.surface.nodes.z - level) < PLACE_RISE)
        return floor_raster(self.surface, shown, level, walls).outline()

    def section_parts(self, height: float) -> tuple[Array, Array]:
        """A section through all parts, whatever their role: segments, and the part of each."""
        bottom, top = spans(self.mesh.triangles, 2)
        crossing = (bottom <= height + HAIR) & (height + HAIR < top) & (self.mesh.part != ADDED)
        return cut(self.mesh.triangles, crossing, height), self.mesh.part[crossing]

    def walkable_on(self, storey: int) -> Array:
        """A mask of the surface nodes of a storey that routes may use."""
        return self._once(
            ("walkable", storey),
            lambda: self.layout.walkable & (self.storey_of(self.surface.nodes.z) == storey),
        )

    def _nodes_on(self, xy: Array, storey: int) -> Array:
        points = np.column_stack([xy, np.full(len(xy), self.elevation(storey))])
        among = self.walkable_on(storey)
        nodes = self.surface.nearest(points, 0.1, np.inf, among)
        nodes[nodes < 0] = self.surface.nearest(points[nodes < 0], SNAP, np.inf, among)
        return nodes

    def place(self, x: float, y: float, storey: int = 0) -> Array:
        """The standing place nearest a point of a storey's plan."""
        (z,) = self._premises.heights_outside(np.array([[x, y, self.elevation(storey)]], float))
        node = self._nodes_on(np.array([[x, y]]), storey)[0]
        is_on_floor = node >= 0 and np.hypot(*self.surface.points[node, :2] - (x, y)) < 0.1
        if np.isfinite(z) and not is_on_floor:
            return np.array([x, y, z])
        if node < 0:
            raise InputError(
                f"There is nowhere to stand near ({x:.2f}, {y:.2f}) on storey {storey}. "
                "Choose a point on the floor, or on the ground outside."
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
            # Edits move no floor, so a look needs no new surface.
            original = self.original
            nodes = original._nodes_on(points[missing, :2], storey)
            points[missing[nodes >= 0], 2] = original.surface.nodes.z[nodes[nodes >= 0]]
            z = original._premises.heights_outside(points[missing])
            points[missing[np.isfinite(z)], 2] = z[np.isfinite(z)]
        return points

    def route(self, waypoints: Array, storey: int = 0) -> Array:
        """An (m, 3) polyline through waypoints. Those with no z lie on `storey`."""
        return polyline(np.concatenate(self.legs(waypoints, storey)), self.surface.link_ends)

    def legs(self, waypoints: Array, storey: int = 0) -> list[Array]:
        """The route in pieces, each of which ends at a waypoint."""
        try:
            return self._legs(waypoints, storey)
        except InputError as error:
            if self._original is None:
                raise
            try:
                self._original._legs(waypoints, storey)
            except InputError:
                raise error from None
            cause = str(error).rpartition(". ")[0]
            raise InputError(
                f"An edit cuts this walk off. {cause}. Undo the edit, cut an opening or move the "
                "waypoint."
            ) from None

    def _legs(self, waypoints: Array, storey: int) -> list[Array]:
        waypoints = self.stand(waypoints, storey)
        own, whole = Site(self.surface, self.layout.walkable), self._premises
        return legs_between(waypoints, whole.heights_outside(waypoints), own, lambda: whole.site)

    def grid(self, spacing: float) -> Grid:
        """The mapped cells of every storey."""
        # Each spacing has its own lock, so that a slow grid holds up no other.
        with self._once.lock(("grid", spacing)):
            grid = self._grids.get(spacing) or build_grid(
                self.ground, self.surface, self.layout, spacing, self.floor_raster
            )
            with self._grids_lock:
                others = [entry for entry in self._grids.items() if entry[0] != spacing]
                self._grids = dict([*others, (spacing, grid)][-_GRIDS_KEPT:])
        return grid
