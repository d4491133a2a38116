"""What a plan shows below the eye: a model's furniture from above, or a drawing's as drawn."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, Role
from sightwalk.core.building.geometry.triangles import area_vectors, spans
from sightwalk.core.building.interpretation.line_names import names_furniture
from sightwalk.core.building.interpretation.mesh import ADDED
from sightwalk.core.outlines import unshared

_LOWEST, _LARGEST, _SMALLEST = 0.12, 30.0, 0.01  # m above the floor, and m²
_MOST_FACES = 12_000
"""Only a storey's largest faces are joined, or upholstery would take minutes."""
_SEAM = 0.015


class Furniture(NamedTuple):
    tops: Array
    """Polygons, lowest first."""
    lines: Array
    """(n, 2, 2)"""


_found: WeakKeyDictionary[Building, dict[int, Furniture]] = WeakKeyDictionary()


def furniture_of(building: Building, storey: int) -> Furniture:
    found = _found.setdefault(building, {})
    if storey not in found:
        if building.scene.is_drawing:
            found[storey] = Furniture(np.empty(0, object), _drawn(building, storey))
        else:
            found[storey] = Furniture(_tops(building, storey), np.empty((0, 2, 2)))
    return found[storey]


def _drawn(building: Building, storey: int) -> Array:
    """The lines that block nothing, and whose names say furniture, fittings or stairs."""
    lines, part = building.section_parts(building.elevation(storey) + building.settings.eye_height)
    is_named = [
        not each.hidden
        and each.kind not in ("text", "dimension", "hatch")
        and (names_furniture(each.layer) or names_furniture(each.name))
        for each in building.reading.parts
    ]
    return lines[((building.reading.roles == Role.IGNORED) & is_named)[part]]


def _tops(building: Building, storey: int) -> Array:
    mesh, plan, floor = building.mesh, building.plan(storey), building.elevation(storey)
    bottom, top = spans(mesh.triangles, 2)
    is_low = (floor + _LOWEST < bottom) & (top < floor + building.settings.eye_height)
    chosen = np.flatnonzero(is_low & (mesh.roles <= Role.GLASS) & (mesh.part != ADDED))
    areas = np.abs(area_vectors(mesh.triangles[chosen])[:, 2])
    chosen = chosen[np.argsort(-areas)[: min((areas > 1e-5).sum(), _MOST_FACES)]]
    middles = mesh.triangles[chosen].mean(axis=1)
    is_trodden = building.surface.nearest(middles, 0.4, 0.08, building.layout.mapped) >= 0
    chosen = chosen[~is_trodden & ~shapely.intersects_xy(unshared(plan.flights), middles[:, :2])]
    faces, part = shapely.polygons(mesh.triangles[chosen, :, :2]), mesh.part[chosen]
    parts = sorted(np.unique(part), key=lambda each: top[chosen[part == each]].max())
    tops = np.array([shapely.union_all(faces[part == each]) for each in parts], object)
    for grown in (_SEAM, -_SEAM):
        tops = shapely.buffer(tops, grown, join_style="mitre", mitre_limit=2)
    tops = shapely.get_parts(shapely.simplify(tops, 0.004))
    tops = tops[(shapely.area(tops) > _SMALLEST) & (shapely.area(tops) < _LARGEST)]
    beside = shapely.STRtree(tops).query(plan.floor, "dwithin", 0.5)
    return tops[np.sort(beside)]
