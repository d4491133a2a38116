"""The open ground round a building: what the file has of it, and level ground where it has none."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy  # its submodules load on first use
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.raster import outline_of
from sightwalk.core.building.floors.regions import Regions, label_by_size, with_choices
from sightwalk.core.building.floors.standing_places import COVERED, LAID, MAX_RISER, Ground
from sightwalk.core.building.floors.surface import NODE_AREA, STEP, Surface
from sightwalk.core.building.floors.unreached import share_of
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.outlines import polygons_of, sheet, unshared

SITE_MARGIN = 30.0
"""How far beyond the model one can stand, in metres."""
_MAPPED_MARGIN = 10.0
_HALF_STOREY = 1.5
_SMALLEST_YARD = 8.0
_ON_FLOOR = 0.35
"""A point this near a standing place belongs to it, though it may lie in a wall."""


class Site(NamedTuple):
    surface: Surface
    walkable: Array


@dataclass(frozen=True, eq=False)
class Outside:
    """Where one can stand off a building's own floor. It needs no surface but the building's."""

    own: Site
    lawn: Array
    """True for the nodes of ground that the file has."""
    bare: shapely.Geometry
    """Where it has none."""
    level: float
    """The height at which that is laid."""
    storey: float
    """The elevation of the ground floor."""

    def heights(self, points: Array) -> Array:
        """The ground's height at each (n, 3) point, or NaN if the point is not out on it."""
        surface, walkable = self.own
        lawn = surface.nearest(points, _ON_FLOOR, np.inf, self.lawn)
        laid = np.where(shapely.contains_xy(unshared(self.bare), points[:, :2]), self.level, np.nan)
        z = np.where(lawn >= 0, surface.nodes.z[lawn], laid)
        is_out = surface.nearest(points, _ON_FLOOR, _HALF_STOREY, walkable) < 0
        # A point may be given at the ground's height, or at the ground floor's.
        off = np.minimum(np.abs(points[:, 2] - z), np.abs(points[:, 2] - self.storey))
        return np.where(is_out & (off < _HALF_STOREY), z, np.nan)

    def added_to(self, ground: Ground, within: shapely.Geometry | None = None) -> Ground:
        bare = polygons_of(self.bare if within is None else self.bare.intersection(within))
        return ground._replace(laid=np.concatenate([ground.laid, sheet(bare, self.level)]))

    def open_pieces(self, wider: Surface) -> Array:
        """The nodes joined to open ground, on a surface built with what `added_to` lays."""
        piece = wider.pieces
        laid = (wider.traits & LAID > 0) & (np.abs(wider.nodes.z - self.level) < 1e-3)
        laid &= wider.rim  # enough to tell the pieces by
        laid[laid] = shapely.contains_xy(unshared(self.bare), wider.points[laid, :2])
        is_open = np.bincount(piece, laid | carried(self.own.surface, self.lawn, wider)) > 0
        is_open &= np.bincount(piece) * NODE_AREA >= _SMALLEST_YARD
        return is_open[piece]

    def site_on(self, wider: Surface) -> Site:
        return Site(wider, self.open_pieces(wider) | _joined(wider, carried(*self.own, wider)))


def site_of(bounds: Array) -> Array:
    """The least and greatest corner of where one can stand."""
    return bounds + np.array([[-SITE_MARGIN], [SITE_MARGIN]])


def with_grounds(hull: Array, walls: Array) -> Array:
    """The corners of the convex `hull`, and of the ground to map round (n, 2, 2) `walls`."""
    built = shapely.linestrings(walls.reshape(-1, 2) if len(walls) else hull).convex_hull
    origin = np.array(built.bounds[:2])  # far from zero, the rectangle would come out askew
    plot = shapely.oriented_envelope(shapely.transform(built, lambda xy: xy - origin))
    plot = plot.buffer(_MAPPED_MARGIN, cap_style="square", join_style="mitre")
    return np.vstack([hull, shapely.get_coordinates(plot) + origin])


def find_outside(surface: Surface, layout: Regions, site: shapely.Geometry) -> Outside:
    """`site` is where ground may be laid."""
    piece, z, lattice = surface.pieces, surface.nodes.z, surface.lattice
    storey = layout.elevations[np.abs(layout.elevations).argmin()]
    storey = storey if abs(storey) < _HALF_STOREY else layout.elevations[0]
    low = z < storey + _HALF_STOREY
    is_lawn = (np.bincount(piece, low) > 0) & (np.bincount(piece) * NODE_AREA >= _SMALLEST_YARD)
    is_lawn &= share_of(piece, surface.traits & (COVERED | LAID) == 0, ~layout.mapped) > 0.5
    lawn = is_lawn[piece] & ~layout.mapped
    trodden, column = lawn | (layout.walkable & low), surface.nodes.column_of_each()

    # Footings and basements that reach beyond the walls lie under the ground.
    floored = np.zeros(lattice.size, bool)
    floored[column[trodden]] = True
    for floors in (surface.nodes, surface.fringe):
        near = (storey - MAX_RISER < floors.z) & (floors.z < storey + _HALF_STOREY)
        floored[floors.column_of_each()[near]] = True
    spaces, _ = scipy.ndimage.label(~floored.reshape(lattice.rows, lattice.columns))
    taken = scipy.ndimage.binary_erosion(spaces != spaces[0, 0])

    # The ground meets the lowest edge that one could step off: a lawn's, a doorstep or a sill.
    edge = trodden & ~surface.beside_wall & ~taken.ravel()[column]
    edge &= low & ((z > storey - _HALF_STOREY) | (surface.traits & (COVERED | LAID) == 0))
    corner = np.array([lattice.x, lattice.y]) - STEP / 2
    bare = site.difference(shapely.make_valid(outline_of(taken, corner, STEP), method="structure"))
    level = float(z[edge].min() if edge.any() else storey)
    return Outside(Site(surface, layout.walkable), lawn, bare, level, float(storey))


def with_open_ground(
    surface: Surface, outside: Outside, indoors: Regions, settings: ImportSettings
) -> Regions:
    """`indoors` and all the open ground, on the `surface` that holds both."""
    mapped, sealed, spare = (
        carried(outside.own.surface, nodes, surface)
        for nodes in (indoors.mapped, indoors.sealed, indoors.spare)
    )
    is_open = outside.open_pieces(surface)
    label = label_by_size(surface, with_choices(surface, mapped | is_open, settings))
    return replace(
        indoors,
        walkable=_joined(surface, label >= 0),
        label=label,
        spare=(spare | mapped | is_open) & (label < 0),
        sealed=sealed & ~is_open & (label >= 0),
    )


def limited(surface: Surface, layout: Regions, box: tuple[float, ...] | None) -> Regions:
    """`layout` with only what lies in a box mapped. Routes still cross the rest."""
    if box is None:
        return layout
    xy = surface.points[:, :2]
    within = ((xy >= box[:2]) & (xy <= box[2:])).all(axis=1)
    if not (layout.mapped & within).any():
        raise InputError("The limit holds no floor to map. Draw it round some, or remove it.")
    label = label_by_size(surface, layout.mapped & within)
    return replace(
        layout, label=label, spare=layout.spare & within, sealed=layout.sealed & (label >= 0)
    )


def carried(surface: Surface, nodes: Array, wider: Surface) -> Array:
    """A mask of one surface's nodes, as a mask of another's on the same lattice."""
    found = wider.nearest(surface.points[nodes], 0.6 * STEP)
    return np.bincount(found[found >= 0], minlength=len(wider.points)) > 0


def _joined(surface: Surface, nodes: Array) -> Array:
    return (np.bincount(surface.pieces, nodes) > 0)[surface.pieces]
