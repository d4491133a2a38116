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
        blocks = shapely.get_parts(shapely.union_all(shapely.buffer(shapes, self.radius, 2)))
        # A sheet's frame has no openings, so what is round the building still counts as outside.
        holding = shapely.STRtree(blocks).query(shapely.centroid(openings), "intersects")[1]
        rings = shapely.get_exterior_ring(blocks[np.unique(holding)])
        self.inside = shapely.union_all(shapely.polygons(rings)).buffer(-self.radius)

    def sides_within(self, openings: Array) -> Array:
        """2 for each opening in an inner wall, 1 in an outer wall, and 0 out in the open."""
        boxes = shapely.get_exterior_ring(shapely.oriented_envelope(openings))
        corners = shapely.get_coordinates(boxes).reshape(-1, 5, 2)
        sides = np.diff(corners[:, :3], axis=1)
        across = sides[np.arange(len(sides)), np.linalg.norm(sides, axis=2).argmin(axis=1)]
        across *= 0.5 + 0.5 * self.radius / np.linalg.norm(across, axis=1, keepdims=True)
        middles = corners[:, :4].mean(axis=1)
        beside = np.stack([middles + across, middles - across], axis=1)
        return np.asarray(shapely.contains_xy(self.inside, beside).sum(axis=1))
