"""Draws a building's storeys: their plans, and their floors as pixels. `Building` keeps these."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits.edited_plan import patched_floor, patched_walls
from sightwalk.core.building.floors.raster import Raster, floor_raster
from sightwalk.core.building.floors.regions import PLACE_RISE
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.plans.plan import Plan, wall_fill, with_flights
from sightwalk.core.building.plans.stairs import flight_faces

if TYPE_CHECKING:
    from sightwalk.core.building.building import Building

LOW_CUT = 0.45
"""The height at which a model's plan cuts sills, rails and furniture."""


def draw_plan(building: Building, storey: int) -> Plan:
    original, is_drawing = building.original, building.scene.is_drawing
    if building is not original and _is_as_it_was(building, storey):
        return original.plan(storey)
    lines, glass, low = _cuts(building, storey)
    raster, cut_off = building.floor_raster(storey), building.layout.sealed
    sealed = raster.outline(cut_off) if cut_off.any() else shapely.MultiPolygon()
    # A model's plan also draws its flights, so only a drawing's can be patched.
    if building is not original and is_drawing:
        before = original.plan(storey)
        floor = patched_floor(before.floor, original.floor_raster(storey), raster)
        walls = patched_walls(before.walls, building.on_storey(building.edits, storey))
    else:
        floor = raster.outline()
        walls = wall_fill(lines, floor)
    doors = building.section(building.elevation(storey) + building.settings.eye_height, Role.DOOR)
    plan = Plan(floor, walls, lines, glass, low, doors, sealed)
    return plan if is_drawing else _with_flights(building, plan, storey)


def mapped_raster(building: Building, storey: int) -> Raster:
    here, level = building.walkable_on(storey), building.elevation(storey)
    walls = np.concatenate(_cuts(building, storey))
    return floor_raster(building.surface, here & building.layout.mapped, level, walls, here)


def spare_floor(building: Building, storey: int) -> shapely.Geometry:
    surface, level = building.surface, building.elevation(storey)
    shown = building.layout.spare & (np.abs(surface.nodes.z - level) < PLACE_RISE)
    return floor_raster(surface, shown, level, np.concatenate(_cuts(building, storey))).outline()


def find_flights(building: Building) -> Array:
    mapped = building.layout.mapped
    return flight_faces(building.mesh.obstacles, building.surface, mapped, building.elevations)


def _cuts(building: Building, storey: int) -> tuple[Array, Array, Array]:
    """What is solid at eye height, what is glass there, and what is solid lower down."""
    floor = building.elevation(storey)
    eye = floor + building.settings.eye_height
    low = np.empty((0, 2, 2)) if building.scene.is_drawing else building.section(floor + LOW_CUT)
    return building.section(eye), building.section(eye, Role.GLASS), low


def _is_as_it_was(edited: Building, storey: int) -> bool:
    """Whether edits elsewhere have left a storey's plan alone. They may have cut it off."""
    if edited.on_storey(edited.edits, storey):
        return False
    now, before = (
        [(each.walkable_on(storey) & of).sum() for of in (each.layout.mapped, each.layout.sealed)]
        for each in (edited, edited.original)
    )
    return now == before


def _with_flights(building: Building, plan: Plan, storey: int) -> Plan:
    if not len(faces := building.flight_faces):
        return plan
    surface = building.surface
    below, here, above = [-np.inf, *building.elevations, np.inf][storey : storey + 3]
    level = building.floor_raster(storey).outline(np.abs(surface.nodes.z - here) < 0.05)
    places = surface.points[building.layout.mapped]
    cuts = here + LOW_CUT, here + building.settings.eye_height
    return with_flights(plan, faces, places, level, (below, here, above), cuts)
