"""The floor of a building and the ground round it: where one can stand, and what is mapped."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.checks import floor_doubts
from sightwalk.core.building.doubt import Doubt
from sightwalk.core.building.edits import Edit
from sightwalk.core.building.edits.edited_regions import Annex, find_annexes, inherit_regions
from sightwalk.core.building.floors.links import linked
from sightwalk.core.building.floors.missing_links import link_doubts
from sightwalk.core.building.floors.outdoors import (
    Outside,
    Site,
    find_outside,
    limited,
    site_of,
    with_grounds,
    with_open_ground,
)
from sightwalk.core.building.floors.regions import (
    WAYPOINT_RISE,
    Regions,
    entered_on_each_storey,
    find_regions,
)
from sightwalk.core.building.floors.stair_ends import joining_notes, with_stairs_joined
from sightwalk.core.building.floors.standing_places import Ground
from sightwalk.core.building.floors.streets import find_streets, lay_streets
from sightwalk.core.building.floors.surface import Surface, build_surface, check_extent
from sightwalk.core.building.geometry.triangles import box_of, convex_hull
from sightwalk.core.building.interpretation.blocks import walls_in_plan
from sightwalk.core.building.interpretation.mesh import DRAWN_WALL_HEIGHT, Mesh
from sightwalk.core.building.interpretation.missing_floors import lay_ground
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.town import Town, find_town
from sightwalk.core.building.plans.plan import Plan
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene
from sightwalk.core.outlines import sheet
from sightwalk.core.work import Memo


class Premises:
    """Each part is built on first use."""

    def __init__(
        self, scene: Scene, reading: Reading, mesh: Mesh, settings: ImportSettings
    ) -> None:
        self.scene, self.reading, self.mesh, self.settings = scene, reading, mesh, settings
        self._once = Memo()

    @property
    def town(self) -> Town:
        return self._once("town", lambda: find_town(self.scene, self.mesh, self.settings))

    @property
    def hull(self) -> Array:
        if not self.settings.outdoors or self.town.blocks:
            return self.mesh.hull
        return self._once(
            "hull",
            lambda: convex_hull(with_grounds(self.mesh.hull, walls_in_plan(self.mesh.obstacles))),
        )

    @property
    def bounds(self) -> Array:
        return box_of(self.hull)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.scene.notes + self.reading.notes + self.mesh.notes
        if blocks := self.town.blocks:
            said = f"It is an urban plan, so the streets between its {blocks.count:,} blocks"
            return (*notes, f"{said} are mapped.")
        if self._is_stacked and not self.settings.links:
            return (*notes, "Drawn stairs join no storeys. Add a link to walk between them.")
        if self.scene.is_drawing:
            return notes
        notes += joining_notes(self._unlinked_surface)
        if not len(levels := np.unique(self._own_ground.laid[:, 0, 2])):
            return notes
        heights = ", ".join(f"{level:.2f}" for level in levels)
        return (*notes, f"The walls stand on nothing, so a floor is laid at {heights} m.")

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Those about the floor join them once it is built."""
        doubts = self.reading.doubts + self.town.doubts
        if "layout" in self._once and not self.town.blocks:
            whole = self.surface, self.unlimited, self.mesh, self.reading, self.settings
            doubts += self._once("doubts", lambda: tuple(floor_doubts(*whole)))
            floors = self.surface, self.unlimited, self.settings
            doubts += self.layout.doubts + self._once("links", lambda: tuple(link_doubts(*floors)))
        known = self.settings.checked + ("unreached",) * self._is_stacked
        return tuple(each for each in doubts if each.kind not in known)

    @property
    def _extent(self) -> Array:
        """The corners of the walkable surface. Of a town, only the part to map need fit it."""
        if not (self.settings.within and self.town.blocks):
            return self.bounds
        return np.clip(site_of(np.reshape(self.settings.within, (2, 2))), *self.bounds)

    @property
    def ground(self) -> Ground:
        check_extent(self._extent)
        return self._once("ground", self._lay_ground)

    def _lay_ground(self) -> Ground:
        if blocks := self.town.blocks:
            return lay_streets(self.mesh.obstacles, blocks.streets, self._extent)
        if self.settings.outdoors:
            return self._indoors[0].added_to(self._own_ground, shapely.Polygon(self.hull))
        return self._own_ground

    @property
    def ceilings(self) -> Array:
        """Triangles over a drawing's rooms. Its streets and grounds are open to the sky."""
        if not self.scene.is_drawing or self.town.blocks:
            return np.empty((0, 3, 3))
        rooms = self._own_ground if self.settings.outdoors else self.ground
        return rooms.laid + np.array([0, 0, DRAWN_WALL_HEIGHT])

    @property
    def _own_ground(self) -> Ground:
        check_extent(self.bounds)
        whole = self.scene, self.reading, self.mesh, self.settings
        return self._once("own ground", lambda: lay_ground(*whole))

    @property
    def _indoors(self) -> tuple[Outside, Regions]:
        """What lies outside, and what would be mapped without it."""

        def find() -> tuple[Outside, Regions]:
            surface = self._surface_on(self._own_ground, box_of(self.mesh.hull))
            with suppress(InputError):  # a link may end outside
                surface = linked(surface, self.settings.links)
            layout = self._regions_on(surface, replace(self.settings, exclude=()))
            return self._outside_of(surface, layout), layout

        return self._once("indoors", find)

    def _outside_of(self, surface: Surface, layout: Regions) -> Outside:
        site = shapely.box(*site_of(self._extent).ravel())
        if self.scene.floor is not None:  # beyond it, a robot's map knows nothing
            site = shapely.Polygon()
        elif blocks := self.town.blocks:
            site = site.difference(blocks.outlines)
        return find_outside(surface, layout, site)

    @property
    def _outside(self) -> Outside:
        return self._once("outside", lambda: self._outside_of(self.surface, self.unlimited))

    @property
    def site(self) -> Site:
        """The walkable surface with the ground round it, which only a walk outside needs."""

        def build() -> Site:
            wider = self._surface_on(self._outside.added_to(self.ground), site_of(self._extent))
            return self._outside.site_on(linked(wider, self.settings.links))

        return self._once("site", build)

    def site_for(self, points: Array) -> Site:
        """The `site` if any of the (n, 3) points is outside, or else the building's own floor."""
        is_out = np.isfinite(self.heights_outside(points)).any()
        return self.site if is_out else Site(self.surface, self.layout.walkable)

    def heights_outside(self, points: Array) -> Array:
        if (self.surface.nearest(points, 0.1, WAYPOINT_RISE, self.layout.walkable) >= 0).all():
            return np.full(len(points), np.nan)
        return self._outside.heights(points)

    @property
    def surface(self) -> Surface:
        return self._once("surface", lambda: linked(self._unlinked_surface, self.settings.links))

    @property
    def _unlinked_surface(self) -> Surface:
        return self._once("unlinked surface", lambda: self._surface_on(self.ground, self._extent))

    def _surface_on(self, ground: Ground, bounds: Array) -> Surface:
        surface = build_surface(ground, bounds)
        return surface if self.settings.plain_floors else with_stairs_joined(surface)

    @property
    def layout(self) -> Regions:
        box = self.settings.within
        return self._once("layout", lambda: limited(self.surface, self.unlimited, box))

    @property
    def unlimited(self) -> Regions:
        return self._once("unlimited", self._find_regions)

    def _find_regions(self) -> Regions:
        if blocks := self.town.blocks:
            return find_streets(self.surface, blocks.streets, self.settings)
        if self.settings.outdoors:
            return with_open_ground(self.surface, *self._indoors, self.settings)
        return self._regions_on(self.surface, self.settings)

    def _regions_on(self, surface: Surface, settings: ImportSettings) -> Regions:
        if self.scene.is_drawing:
            settings = replace(settings, floors=tuple(self.reading.stack.elevations.tolist()))
        doors = self.mesh.triangles[self.mesh.roles == Role.DOOR]
        regions = find_regions(surface, self._own_ground.levels, doors, settings)
        return entered_on_each_storey(surface, regions) if self._is_stacked else regions

    @property
    def _is_stacked(self) -> bool:
        """Its storeys are plans of a sheet, which show stairs that nobody can climb."""
        return len(self.reading.stack.elevations) > 1


class EditedPremises(Premises):
    """They follow the `original`'s, so that maps of the two can be compared."""

    def __init__(
        self,
        original: Premises,
        mesh: Mesh,
        hull: Array,
        thresholds: Array,
        edits_by_storey: Callable[[], list[list[Edit]]],
        original_plan: Callable[[int], Plan],
    ) -> None:
        super().__init__(original.scene, original.reading, mesh, original.settings)
        self._original, self._hull, self._thresholds = original, hull, thresholds
        self._edits, self._plan = edits_by_storey, original_plan

    @property
    def town(self) -> Town:
        return self._original.town

    @property
    def hull(self) -> Array:
        return self._hull

    @property
    def _annexes(self) -> list[Annex]:
        old = self._original
        return self._once(
            "annexes",
            lambda: find_annexes(self._edits(), self.hull, old.surface, old.layout, self._plan),
        )

    def _lay_ground(self) -> Ground:
        _, laid, levels = self._original.ground
        new = [self._thresholds, *(sheet(area, level) for level, area in self._annexes)]
        # New floors are obstacles too, so that they replace a lawn just beneath them.
        obstacles = np.concatenate([self.mesh.obstacles, *new])
        return Ground(obstacles, np.concatenate([laid, *new]), levels)

    def _find_regions(self) -> Regions:
        old = self._original
        return inherit_regions(self.surface, self._annexes, old.surface, old.unlimited, self._plan)
