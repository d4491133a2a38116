"""Doubts that only the finished floor can raise: much of it is cut off, or it has no rooms."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.floors.missing_links import SMALLEST_FLOOR
from sightwalk.core.building.floors.regions import Regions
from sightwalk.core.building.floors.standing_places import COVERED, LAID, MAX_RISER
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.floors.surface import NODE_AREA, STEP, Surface
from sightwalk.core.building.geometry.sections import HAIR, cut
from sightwalk.core.building.geometry.triangles import spans
from sightwalk.core.building.interpretation.mesh import Mesh
from sightwalk.core.building.interpretation.part_groups import (
    TITLES,
    PartGroup,
    groups_by,
    with_role,
)
from sightwalk.core.building.interpretation.reading import Reading
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.settings import ImportSettings, Place

_MUCH = 0.2
"""Shafts and cupboards are a smaller share of the floor than this."""
_WAIST = 1.0
_LEAF = (0.55, 2.6)
_BESIDE = 0.5
_MOST_CUTS = 20_000
_TWO_STOREYS = 5.0


def floor_doubts(
    surface: Surface, layout: Regions, mesh: Mesh, reading: Reading, settings: ImportSettings
) -> Iterator[Doubt]:
    storey = nearest_storey(layout.elevations, surface.nodes.z)
    # A storey that nothing reaches lacks a stair, which is another doubt.
    is_level = np.abs(surface.nodes.z - layout.elevations[storey]) < MAX_RISER
    area = np.bincount(storey, layout.mapped & ~layout.sealed & is_level) * NODE_AREA
    entered = (area >= min(SMALLEST_FLOOR, area.max()))[storey]
    sealed = layout.sealed & entered
    if _is_shell(surface, layout, mesh):
        text = (
            "The model is a tall shell with no rooms, doors or upper floors. It may show only the "
            "outside of the building. Export it with its inner walls, or open a floor plan."
        )
        yield Doubt("shell", text, _midst(surface, layout.mapped))
    elif (share := sealed.sum() / layout.mapped.sum()) > _MUCH:
        place = _midst(surface, sealed)
        level = float(layout.elevations[nearest_storey(layout.elevations, np.array(place[2]))])
        leaves = _likely_doors(surface, layout, mesh, reading, level)
        cause = f'"{leaves.title}" may be doors' if leaves else "Its doors may be solid or missing"
        text = (
            f"{share:.0%} of the floor, {sealed.sum() * NODE_AREA:,.0f} m², has no way in, as at "
            f"({place[0]:.1f}, {place[1]:.1f}). {cause}, or lines that are not walls may block it."
        )
        yield Doubt("cut_off", text, place, tuple(_remedies(surface, layout, leaves, settings)))


def _remedies(
    surface: Surface, layout: Regions, leaves: PartGroup | None, settings: ImportSettings
) -> Iterator[Alternative]:
    if leaves:
        opened = with_role(settings, [leaves.pattern], "door")
        yield Alternative(f'Read "{leaves.title}" as doors', opened)
    nodes = np.flatnonzero(layout.sealed)
    nodes = nodes[np.argsort(-surface.clearance[nodes], kind="stable")]
    first = np.unique(layout.label[nodes], return_index=True)[1]
    places = tuple(map(tuple, surface.points[nodes[first]].round(3).tolist()))
    yield Alternative("Leave that floor out", replace(settings, exclude=settings.exclude + places))


def _midst(surface: Surface, among: Array) -> Place:
    x, y, z = surface.points[np.where(among, surface.clearance, -1).argmax()].round(2).tolist()
    return x, y, z


def _likely_doors(
    surface: Surface, layout: Regions, mesh: Mesh, reading: Reading, level: float
) -> PartGroup | None:
    """The group that is mostly leaves with cut-off floor on one side and other floor beyond."""
    bottom, top = spans(mesh.triangles, 2)
    height = level + _WAIST
    crossing = (bottom <= height + HAIR) & (height + HAIR < top) & (mesh.roles <= Role.GLASS)
    if crossing.sum() > _MOST_CUTS:
        return None
    lines, part = cut(mesh.triangles, crossing, height), mesh.part[crossing]
    along = lines[:, 1] - lines[:, 0]
    length = np.hypot(*along.T)
    aside = along[:, ::-1] * (1, -1) * (_BESIDE / np.maximum(length, 1e-9))[:, None]
    middles = (np.insert(lines.mean(axis=1) + side, 2, level, axis=1) for side in (aside, -aside))
    a, b = (surface.nearest(each, 2 * STEP, among=layout.mapped) for each in middles)
    parting = (a >= 0) & (b >= 0) & (layout.label[a] != layout.label[b])
    parting &= layout.sealed[a] | layout.sealed[b]
    parting_parts = set(part[parting].tolist())
    best, most = None, 0.0
    for group in (each for field in TITLES for each in groups_by(reading, field)):
        if not group.text or parting_parts.isdisjoint(group.parts):
            continue
        own = np.isin(part, group.parts)
        parted = length[own & parting].sum()
        if parted > most and length[own].sum() < 0.3 * length.sum() and _are_leaves(lines[own]):
            best, most = group, parted
    return best


def _are_leaves(lines: Array) -> bool:
    pieces = shapely.get_parts(shapely.multilinestrings(lines).buffer(0.02, quad_segs=1))
    widths = 2 * shapely.minimum_bounding_radius(pieces)
    return bool(widths[(_LEAF[0] < widths) & (widths < _LEAF[1])].sum() > 0.7 * widths.sum())


def _is_shell(surface: Surface, layout: Regions, mesh: Mesh) -> bool:
    """Tall and doorless, with bare ground for a floor and no wall within."""
    level, mapped, z = layout.elevations[0], layout.mapped, surface.nodes.z
    if len(layout.elevations) > 1 or (mesh.roles == Role.DOOR).any():
        return False
    if spans(mesh.obstacles, 2)[1].max() < level + _TWO_STOREYS:
        return False
    lawn = ~mapped & (np.abs(z - level) < 0.05) & (surface.traits & COVERED == 0)
    is_entered = np.isin(surface.pieces[lawn], surface.pieces[mapped & surface.rim]).any()
    if is_entered or not (lawn.any() or (surface.traits[mapped] & LAID).any()):
        return False
    rim = np.flatnonzero(mapped & surface.rim)
    rim = rim[np.argsort(layout.label[rim], kind="stable")]
    region = np.unique(layout.label[rim], return_inverse=True)[1]
    hulls = shapely.convex_hull(shapely.multipoints(surface.points[rim, :2], indices=region))
    return bool(len(rim) * STEP < 1.3 * shapely.length(hulls).sum())
