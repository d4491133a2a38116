"""A building cut into storeys: each with its floor, low walls, and the stairs that rise from it."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.building.geometry.triangles import area_vectors, behind, cropped, spans
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.plans.plan import wall_fill
from sightwalk.core.outlines import sheet
from sightwalk.core.work import checkpoint

FLOOR, WALL, CUT, GLASS = range(4)
CUT_HEIGHT = 1.25
_SLAB = 0.42
"""How much of what lies under a floor goes with it, in metres."""
_LINE = 0.05
"""The width of the cut through a wall that has no thickness."""
_UP = np.array([0.0, 0.0, 1.0])
_SAMPLES = np.array([[2, 2, 2], [4, 1, 1], [1, 4, 1], [1, 1, 4]]) / 6


class Slices(NamedTuple):
    triangles: Array
    kind: Array
    storey: Array
    normals: Array


def slice_of(building: Building, z: Array) -> Array:
    """The storey that each height moves with. A stair stays with the storey at its foot."""
    return np.searchsorted(building.elevations[1:] - _SLAB, z)


def slices_of(building: Building) -> Slices:
    mesh, laid = building.mesh, building.ground.laid
    drawn = mesh.roles <= Role.GLASS
    whole, source = cropped(np.concatenate([mesh.triangles[drawn], laid]), building.focus)
    kinds = np.r_[np.where(mesh.roles[drawn] == Role.GLASS, GLASS, WALL), np.full(len(laid), WALL)]
    kinds, (low, high) = kinds[source], spans(whole, 2)
    limits = np.r_[low.min() - 1, building.elevations[1:] - _SLAB, high.max() + CUT_HEIGHT]
    pieces: list[tuple[Array, Array, int]] = []
    for storey, floor in enumerate(building.elevations):
        checkpoint("Cutting the storeys", storey / len(building.elevations))
        bottom, top = limits[storey : storey + 2]
        cut = min(floor + CUT_HEIGHT, top)
        near = np.flatnonzero((high >= bottom) & (low <= top))
        lower, source = _between(whole[near], bottom, cut)
        upper, _ = _between(whole[near[kinds[near] == WALL]], cut, top)
        stairs, caps = upper[_is_trodden(building, upper)], _caps(building, storey, cut)
        pieces += [
            (lower, kinds[near[source]], storey),
            (stairs, np.full(len(stairs), WALL), storey),
            (caps, np.full(len(caps), CUT), storey),
        ]
    triangles = np.concatenate([each for each, _, _ in pieces])
    kind = np.concatenate([each for _, each, _ in pieces]).astype(np.uint8)
    storeys = np.concatenate([np.full(len(each), storey) for each, _, storey in pieces])
    normals = area_vectors(triangles)
    areas = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(areas, 1e-30)[:, None]
    kind[(kind == WALL) & (np.abs(normals[:, 2]) > 0.7)] = FLOOR
    return Slices(*(each[areas > 0] for each in (triangles, kind, storeys, normals)))


def _between(triangles: Array, bottom: float, top: float) -> tuple[Array, Array]:
    below, first = behind(triangles, _UP, top)
    within, second = behind(below, -_UP, -bottom)
    return within, first[second]


def _is_trodden(building: Building, triangles: Array) -> Array:
    """Treads, risers, landings and ramps."""
    vectors, (low, high) = area_vectors(triangles), spans(triangles, 2)
    is_level = np.abs(vectors[:, 2]) > 0.7 * np.linalg.norm(vectors, axis=1)
    trodden = is_level | (high - low < MAX_RISER)
    points = (_SAMPLES @ triangles[trodden]).reshape(-1, 3)
    nodes = building.surface.nearest(points, 0.3, 0.2, building.layout.mapped)
    trodden[trodden] = (nodes >= 0).reshape(-1, len(_SAMPLES)).any(axis=1)
    return trodden


def _caps(building: Building, storey: int, height: float) -> Array:
    """What closes the cut walls, whose faces would otherwise show them hollow."""
    lines, plan = building.section(height), building.plan(storey)
    filled = plan.walls if building.scene.is_drawing else wall_fill(lines, plan.floor)
    along = lines[:, 1] - lines[:, 0]
    side = along[:, ::-1] * (_LINE / 2, -_LINE / 2) / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    strips = lines[:, [0, 1, 1, 0, 1, 0]] + side[:, None] * np.c_[[1, 1, -1, 1, -1, -1]]
    strips = np.insert(strips.reshape(-1, 3, 2), 2, height, axis=2)
    caps, _ = cropped(np.concatenate([sheet(filled, height), strips]), building.focus)
    return caps
