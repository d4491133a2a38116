"""Which parts of the walkable surface are the building: rooms and terraces, not roofs or lawns."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.floors.access import find_sealed
from sightwalk.core.building.floors.stair_ends import LARGEST_FURNITURE
from sightwalk.core.building.floors.standing_places import (
    BODY_RADIUS,
    COVERED,
    IN_SOLID,
    LAID,
    LEVEL,
    LOW,
)
from sightwalk.core.building.floors.storeys import find_elevations, nearest_storey
from sightwalk.core.building.floors.surface import NODE_AREA, Surface
from sightwalk.core.building.floors.unreached import CloseCall, Unreached, share_of
from sightwalk.core.building.settings import ImportSettings, Place
from sightwalk.core.errors import InputError
from sightwalk.core.outlines import unshared

PLACE_REACH, PLACE_RISE = 0.5, 1.0
"""How far from a floor, in plan and in height, a place that chooses it may be."""
ENTRANCE_REACH = 1.5
WAYPOINT_RISE = 0.8
_SMALLEST_ROOM = 0.8
_NARROWEST_ROOM_CLEARANCE = 0.44
_STOREY_APART = 1.7
_EAVES = 1.2
"""Ground that is covered no deeper than this is still outdoors."""


@dataclass(frozen=True, eq=False)
class Regions:
    walkable: Array
    """True for nodes that routes may use: those mapped, and the ground around them."""
    label: Array
    """Each node's connected mapped part, largest first, or -1."""
    elevations: Array
    spare: Array
    """True for nodes that are not mapped, but have room for a person and could be."""
    sealed: Array
    """True for mapped nodes with no way in, from outside or from the largest region."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def mapped(self) -> Array:
        return self.label >= 0

    @property
    def areas(self) -> Array:
        return np.bincount(self.label[self.mapped]) * NODE_AREA


def find_regions(
    surface: Surface, levels: tuple[float, ...], doors: Array, settings: ImportSettings
) -> Regions:
    piece = surface.pieces_on_foot
    area = np.bincount(piece) * NODE_AREA
    roomy = np.bincount(piece, surface.clearance >= _NARROWEST_ROOM_CLEARANCE) > 0
    roomy &= area >= _SMALLEST_ROOM
    if not roomy.any():
        raise InputError(
            "There is no floor with room for a person to stand. Check the scale and the up axis."
        )
    is_plain = settings.plain_floors or (surface.traits & LAID).all()
    unreached = None if is_plain else Unreached(surface, roomy, doors)
    mapped = _rooms(surface, piece, roomy, np.array(levels), unreached)
    mapped = with_choices(surface, _with_linked(surface, mapped), settings)
    elevations = np.unique(settings.floors) if settings.floors else _elevations(surface, mapped)
    if unreached and not settings.floors:
        elevations = _with_small_storeys(surface, mapped, elevations)
    label = label_by_size(surface, mapped)
    walkable = (np.bincount(surface.pieces, label >= 0) > 0)[surface.pieces]
    sealed = find_sealed(surface, label, elevations)
    calls = unreached.close_calls if unreached else []
    doubts = tuple(filter(None, (_left_out(surface, mapped, each, settings) for each in calls)))
    return Regions(walkable, label, elevations, roomy[piece] & (label < 0), sealed, doubts)


def entered_on_each_storey(surface: Surface, regions: Regions) -> Regions:
    """`regions`, with the largest of each storey taken to have a way in."""
    storey = nearest_storey(regions.elevations, surface.nodes.z)
    sealed = regions.sealed.copy()
    for each in np.unique(storey[sealed]):
        largest = np.bincount(surface.pieces[regions.mapped & (storey == each)]).argmax()
        sealed &= surface.pieces != largest
    return replace(regions, sealed=sealed)


def _rooms(
    surface: Surface, piece: Array, roomy: Array, levels: Array, unreached: Unreached | None
) -> Array:
    """The nodes that seem to be the building, among those of the `roomy` pieces."""
    area = np.bincount(piece) * NODE_AREA
    laid = surface.traits & LAID > 0
    if (tall := roomy & (share_of(piece, surface.traits & LOW > 0) < 0.7)).any():
        roomy = tall
    if unreached and (rest := roomy & ~unreached.earth() & ~unreached.voids(roomy)).any():
        roomy = rest
    covered = laid | (surface.traits & COVERED > 0)
    indoors = _indoors(surface, covered, roomy[piece])
    sheltered = np.bincount(piece, indoors) * NODE_AREA
    # A loft or a canopy does not make a roofed model: much of the walls' length must be indoors.
    by_walls = surface.beside_wall & roomy[piece]
    roofed = sheltered.sum() >= 2.0 and (by_walls & indoors).sum() >= 0.25 * by_walls.sum()
    if not roofed:
        sheltered = area * roomy
    z = surface.nodes.z
    if len(levels):
        # In a model without floors, the level faces between the storeys are ceilings.
        floors = share_of(piece, np.abs(z - levels[nearest_storey(levels, z)]) < 0.5) > 0.2
        sheltered *= floors if (sheltered * floors).any() else 1

    # Walls bound a room, and drops bound a roof, a ceiling or a table.
    walled = share_of(piece, surface.beside_wall, surface.rim) >= 0.5
    hollow = share_of(piece, surface.traits & IN_SOLID > 0) < 0.5
    hollow |= not hollow[sheltered.argmax()]  # then doubled floors say nothing in this model
    main = sheltered >= 0.5 * sheltered.max()
    kept = (sheltered >= 0.5 * _SMALLEST_ROOM) & (main | (walled & hollow))
    if not roofed:
        kept &= walled | (sheltered == sheltered.max())

    mapped = kept[piece]
    if roofed:
        mapped &= ~_open_ground(surface, indoors & mapped)
    elevations = _elevations(surface, mapped)
    on_storey = np.abs(z - elevations[nearest_storey(elevations, z)]) < 0.3
    kept &= (area > LARGEST_FURNITURE) | (share_of(piece, on_storey) > 0.5) | main
    mapped &= kept[piece]
    if not unreached:
        return mapped & ~_loft(surface, mapped, piece, elevations)
    decks = unreached.mezzanines(mapped, (sheltered > 0) & ~main)[piece]
    loft = _loft(surface, mapped, piece, elevations) & ~decks
    if loft.any() and not unreached.are_rooms(np.bincount(piece, loft) > 0):
        mapped &= ~loft
    return mapped | decks


def _loft(surface: Surface, mapped: Array, piece: Array, elevations: Array) -> Array:
    """A small top storey that nothing leads to. It may be a lantern or a hollow roof."""
    storey = nearest_storey(elevations, surface.nodes.z)
    top = mapped & (storey == len(elevations) - 1)
    joined = np.bincount(piece, mapped & ~top)[piece[top]].any()
    return top & (not joined and 3 * top.sum() < np.bincount(storey[mapped]).max())


def _with_linked(surface: Surface, mapped: Array) -> Array:
    """`mapped`, and whatever a link leads to that has no part in it yet."""
    piece = surface.pieces_on_foot
    ends = piece[surface.links.ravel()]
    return mapped | np.isin(piece, np.setdiff1d(ends, piece[mapped])) if len(ends) else mapped


def _with_small_storeys(surface: Surface, mapped: Array, elevations: Array) -> Array:
    """A floor that no stair reaches is no landing, so it is a storey however small it is."""
    piece, z = surface.pieces_on_foot, surface.nodes.z
    near = np.abs(z - elevations[nearest_storey(elevations, z)]) < _STOREY_APART
    apart = np.bincount(piece, mapped) * NODE_AREA > LARGEST_FURNITURE
    apart &= np.bincount(piece, mapped & near) == 0
    if not apart.any():
        return elevations
    return np.union1d(elevations, _elevations(surface, mapped & apart[piece]))


def _left_out(
    surface: Surface, mapped: Array, call: CloseCall, settings: ImportSettings
) -> Doubt | None:
    piece = surface.pieces_on_foot
    chosen = surface.nearest(np.reshape(settings.exclude, (-1, 3)), PLACE_REACH, PLACE_RISE)
    pieces = call.pieces & (np.bincount(piece, mapped) == 0)
    pieces[piece[chosen[chosen >= 0]]] = False
    if not len(nodes := np.flatnonzero(pieces[piece])):
        return None
    nodes = nodes[np.argsort(-surface.clearance[nodes], kind="stable")]
    first = np.sort(np.unique(piece[nodes], return_index=True)[1])
    places = tuple(map(tuple, surface.points[nodes[first]].round(3).tolist()))
    x, y, z = places[0]
    text = (
        f"{len(nodes) * NODE_AREA:,.0f} m² of floor at {z:.2f} m, as at ({x:.1f}, {y:.1f}), is "
        f"left out. Nothing leads to it, and it looks like {call.seems}."
    )
    included = replace(settings, include=settings.include + places)
    return Doubt("left_out", text, places[0], (Alternative("Map that floor", included),))


def _elevations(surface: Surface, among: Array) -> Array:
    return find_elevations(surface.nodes.z[among], surface.traits[among] & LEVEL > 0)


def with_choices(surface: Surface, mapped: Array, settings: ImportSettings) -> Array:
    """`mapped`, after the regions that users have put in or left out."""

    def patches(places: tuple[Place, ...], within: Array) -> Array:
        if not places:
            return np.zeros_like(within)
        nodes = surface.nearest(np.array(places), PLACE_REACH, PLACE_RISE)
        patch = surface.graph.components(within)
        return within & np.isin(patch, patch[nodes[nodes >= 0]])

    mapped = (mapped & ~patches(settings.exclude, mapped)) | patches(settings.include, ~mapped)
    if not mapped.any():
        raise InputError("Every region is left out. Keep at least one.")
    return mapped


def _within(surface: Surface, seeds: Array, distance: float, through: Array) -> Array:
    """The nodes of `through` that lie within a walking distance of the mask `seeds`."""
    if not seeds.any() or not (through & ~seeds).any():
        return seeds & through
    tree = surface.graph.by_length().tree(np.flatnonzero(seeds), seeds | through, distance)
    return through & (tree.source >= 0)


def _indoors(surface: Surface, covered: Array, roomy: Array) -> Array:
    """Covered floor, less what is only under eaves, lintels or lamps."""
    covered = covered & roomy
    deep = covered & ~_within(surface, roomy & ~covered, _EAVES, covered)
    indoors = _within(surface, deep, 1.6 * _EAVES, covered)
    if len(regained := np.flatnonzero(indoors & ~deep)):
        # That also spills through each outer door, onto the ground under the eaves.
        rooms = footprint_of(surface, deep).buffer(BODY_RADIUS)
        indoors[regained] = shapely.intersects_xy(rooms, surface.points[regained, :2])
    return indoors


def footprint_of(surface: Surface, among: Array) -> shapely.Geometry:
    """Nodes lie in rows, and only the ends of a row can be corners of their hull."""
    nodes = np.flatnonzero(among)
    turns = np.flatnonzero(np.diff(surface.points[:, 1][among]))
    ends = nodes[np.r_[0, turns, turns + 1, -1]]
    return shapely.linestrings(surface.points[ends, :2]).convex_hull


def _open_ground(surface: Surface, indoors: Array) -> Array:
    """Outdoor floor that lies around the building, rather than on it or within it."""
    outdoors = ~indoors
    patch = surface.graph.components(outdoors)[outdoors]
    points = surface.points[outdoors]
    if not len(points) or indoors.sum() < 2:
        return np.zeros_like(indoors)
    footprint = footprint_of(surface, indoors)
    shapely.prepare(footprint := unshared(footprint))
    beyond = ~shapely.intersects_xy(footprint, points[:, 0], points[:, 1])
    low = points[:, 2] < np.quantile(surface.nodes.z[indoors], 0.05) + 1.5
    wide = np.bincount(patch, beyond) * NODE_AREA > 0.3 * footprint.area
    is_ground = (share_of(patch, beyond) > 0.25) & (wide | (share_of(patch, low) > 0.25))
    ground = outdoors.copy()
    ground[outdoors] = is_ground[patch]
    # An outside stair may lead from the lawn to a terrace: that has a room beneath it.
    column = surface.nodes.column_of_each()
    ground[1:] &= ~(indoors[:-1] & (column[1:] == column[:-1]))
    return ground & ~_podium(surface, ground, indoors)


def _podium(surface: Surface, ground: Array, indoors: Array) -> Array:
    """Paving that is level with the rooms and stands well above the ground round it."""
    z = surface.nodes.z
    if not (ground.any() and indoors.any()):
        return ground
    floors = _elevations(surface, indoors)
    raised = ground & (z > z[ground].min() + 1.0) & (surface.traits & LEVEL > 0)
    raised &= np.abs(z - floors[nearest_storey(floors, z)]) < 0.05
    return raised & (raised.sum() < indoors.sum())


def label_by_size(surface: Surface, mapped: Array) -> Array:
    label = surface.network.components(mapped)
    area = np.bincount(label[mapped]) * NODE_AREA
    rank = np.argsort(np.argsort(-area, kind="stable"))
    rank[area < min(_SMALLEST_ROOM, area.max())] = -1
    label[mapped] = rank[label[mapped]]
    return label
