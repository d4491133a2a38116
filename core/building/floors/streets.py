"""The floor of an urban plan: the ground between its blocks."""

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.regions import Regions, label_by_size, with_choices
from sightwalk.core.building.floors.standing_places import COVERED, Ground, cast_down
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.floors.unreached import share_of
from sightwalk.core.building.geometry.lattice import lattice_over
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.outlines import polygons_of, sheet, unshared

_POCKET = 0.05
"""Open space under this share of the largest, and cut off from it, is a yard and no street."""


def lay_streets(obstacles: Array, streets: shapely.Geometry, bounds: Array) -> Ground:
    """Level with the foot of the blocks, unless the file has most of its ground."""
    streets = polygons_of(streets.intersection(shapely.box(*bounds.ravel())))
    lattice = lattice_over(bounds, 2.0)
    in_street = shapely.contains_xy(streets, lattice.positions(np.arange(lattice.size)))
    if in_street[np.unique(cast_down(obstacles, lattice)[0])].sum() > in_street.sum() / 2:
        return Ground(obstacles, np.empty((0, 3, 3)))
    bottom, top = obstacles[..., 2].min(axis=1), obstacles[..., 2].max(axis=1)
    feet = bottom[top > bottom]
    level = float(np.quantile(feet, 0.5, method="lower"))
    return Ground(obstacles, sheet(streets, level))


def find_streets(surface: Surface, streets: shapely.Geometry, settings: ImportSettings) -> Regions:
    """With `settings.outdoors`, ground that the file has beyond the outermost blocks counts too."""
    piece = surface.pieces
    between = shapely.contains_xy(unshared(streets), surface.points[:, :2])
    size = np.bincount(piece, between) * (share_of(piece, surface.traits & COVERED > 0) < 0.5)
    if not size.any():
        raise InputError("There is no street with room to stand. Check the scale and the limit.")
    is_street = (size > _POCKET * size.max())[piece]
    mapped = with_choices(surface, is_street & (between | settings.outdoors), settings)
    label = label_by_size(surface, mapped)
    elevations = np.unique(settings.floors or np.median(surface.nodes.z[mapped]))
    walkable = (np.bincount(piece, mapped) > 0)[piece]
    spare = (between | is_street) & (label < 0)
    return Regions(walkable, label, elevations, spare, np.zeros_like(mapped))
