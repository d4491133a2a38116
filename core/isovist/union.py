"""All that a walk sees."""

import numpy as np
import shapely
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.isovist.pieces import IsovistPieces
from sightwalk.core.isovist.settings import UNLIMITED, SightSettings
from sightwalk.core.isovist.sight import sight_of
from sightwalk.core.work import in_parallel

STAGE = "Joining isovists"
_AT_ONCE = 256


def seen_along(
    building: Building,
    points: ArrayLike,
    settings: SightSettings = UNLIMITED,
    headings: ArrayLike | None = None,
) -> dict[int, shapely.Geometry]:
    """For each storey visited, the union of the isovists from its `points` (n, 3).

    `headings` are as in `Sight.measures`. Arcs are drawn in chords of 1° at most.
    """
    sight = sight_of(building)
    points = sight.as_rows(points)
    shapes = np.full(len(points), shapely.Polygon())

    def keep(batch: IsovistPieces) -> None:
        shapes[batch.rows] = _polygons(batch)

    sight.each_batch(points, settings, headings, keep)
    storeys = building.storey_of(points[:, 2])
    return {int(storey): _union(shapes[storeys == storey]) for storey in np.unique(storeys)}


def _polygons(batch: IsovistPieces) -> Array:
    corners, _, owner = batch.outlines()
    real = np.bincount(owner)[owner] > 2
    rings = np.full(len(batch.rows), shapely.LinearRing())
    shapely.linearrings(corners[real], indices=owner[real], out=rings)
    shapes = shapely.polygons(rings)
    # A wall seen edge-on leaves a spike of no width.
    spiked = ~shapely.is_valid(shapes)
    shapes[spiked] = shapely.make_valid(shapes[spiked], method="structure", keep_collapsed=False)
    return shapes


def _union(shapes: Array) -> shapely.Geometry:
    parts = [shapes[at : at + _AT_ONCE] for at in range(0, len(shapes), _AT_ONCE)]
    return shapely.union_all(list(in_parallel(STAGE, shapely.union_all, parts)))
