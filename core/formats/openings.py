"""Which openings of a plan lead outside, whatever the plan's unit."""

from collections.abc import Sequence

import numpy as np
import shapely

from sightwalk.core.arrays import Array


class Outline:
    """What a ball from afar leaves untouched, with the openings, given as shapes, shut.

    The ball is too large for a doorway, so an entrance that is drawn open does not let it in.
    """

    def __init__(self, openings: Array, walls: Sequence[shapely.Geometry]) -> None:
        self.radius = 1.5 * float(np.median(shapely.minimum_bounding_radius(openings)))
        shapes = shapely.simplify(shapely.get_parts([*walls, *openings]), self.radius / 10)
        blocks = shapely.get_parts(
            shapely.union_all(shapely.buffer(shapes, self.radius, quad_segs=2))
        )
        # A sheet's frame has no openings, so what is round the building still counts as outside.
        holding = shapely.STRtree(blocks).query(shapely.centroid(openings), "intersects")[1]
        rings = shapely.get_exterior_ring(blocks[np.unique(holding)])
        self.padded = shapely.union_all(shapely.polygons(rings))
        """The building, grown by the ball's radius."""

    def sides_within(self, openings: Array) -> Array:
        """2 for each opening in an inner wall, 1 in an outer wall, and 0 out in the open."""
        beside = np.array([_beside(opening, self.radius / 2) for opening in openings])
        places = shapely.points(beside)
        is_deep = shapely.distance(self.padded.boundary, places) > self.radius
        return np.asarray((is_deep & shapely.contains(self.padded, places)).sum(axis=1))


def _beside(opening: shapely.Geometry, reach: float) -> Array:
    """A point on each side of an opening, `reach` from its wall."""
    corners = shapely.get_coordinates(opening.convex_hull)
    dx, dy = max(np.diff(corners, axis=0), key=np.linalg.norm)
    across = np.array([-dy, dx]) / np.hypot(dx, dy)
    way = across * (np.ptp(corners @ across) / 2 + reach)
    return shapely.get_coordinates(opening.centroid) + np.stack([way, -way])
