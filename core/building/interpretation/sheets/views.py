"""The separate views of a sheet: lines that stand together, clear of the others."""

from dataclasses import dataclass

import numpy as np
import scipy
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import groups_of, lengths_of

_CELL = 0.25
GAP = 1.3
"""Lines nearer than this, in metres, belong to one view. So a doorway parts nothing."""
_MOST_POINTS = 200_000
_MOST_HULLS = 300


@dataclass(frozen=True, eq=False)
class SheetView:
    members: Array
    """The indices of its lines."""
    hull: shapely.Geometry

    @property
    def size(self) -> float:
        return float(self.hull.length / 4)


def points_along(lines: Array, step: float) -> tuple[Array, Array]:
    """Points at most `step` apart, ends included, and the line of each."""
    counts = (lengths_of(lines) / step).astype(int) + 2
    line = np.repeat(np.arange(len(lines)), counts)
    along = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line]) / (counts - 1)[line]
    return lines[line, 0] + (lines[:, 1] - lines[:, 0])[line] * along[:, None], line


def clusters_of(lines: Array, gap: float = 0.0) -> Array:
    """A label for each line, the same for those that touch or come within about `gap`."""
    cell = max(_CELL, gap / 3, lengths_of(lines).sum() / _MOST_POINTS)
    points, line = points_along(lines - lines[0, 0], 0.9 * cell)
    cells, which = np.unique(np.floor(points / cell).view(complex).ravel(), return_inverse=True)
    tree = scipy.spatial.KDTree(cells.view(float).reshape(-1, 2))
    pairs = tree.query_pairs(max(1.5, gap / cell), output_type="ndarray")
    label = groups_of(len(cells), pairs[:, 0], pairs[:, 1])
    return label[which[np.searchsorted(line, np.arange(len(lines)))]]


def pieces_of(lines: Array, own: Array, gap: float = 0.0) -> list[SheetView]:
    """The clusters of the lines at `own` that have an area, largest first."""
    label = clusters_of(lines[own], gap)
    order = np.argsort(label, kind="stable")
    groups = np.split(own[order], np.flatnonzero(np.diff(label[order])) + 1)
    longest = np.argsort(-np.bincount(label, lengths_of(lines[own])), kind="stable")[:_MOST_HULLS]
    hulls = [shapely.linestrings(lines[groups[at]].reshape(-1, 2)).convex_hull for at in longest]
    views = [SheetView(groups[at], hull) for at, hull in zip(longest, hulls, strict=True)]
    return sorted((view for view in views if view.hull.area), key=lambda view: -view.hull.area)


def find_views(lines: Array, own: Array, gap: float = GAP) -> list[SheetView]:
    """The views among the lines at `own`, in metres. Each includes whatever stands within it."""
    views: list[SheetView] = []
    for view in pieces_of(lines, own, gap):
        shared = shapely.area(shapely.intersection(view.hull, [each.hull for each in views]))
        if len(views) and shared.max() > 0.4 * view.hull.area:
            host = views[shared.argmax()]
            hull = host.hull.union(view.hull).convex_hull
            views[shared.argmax()] = SheetView(np.r_[host.members, view.members], hull)
        else:
            views.append(view)
    return views


def is_closed(lines: Array, hull: shapely.Geometry) -> bool:
    """Whether the lines run all round their hull, with no way in."""
    ring = shapely.get_exterior_ring(hull)
    step = max(0.1, ring.length / 2000)
    stops = shapely.get_coordinates(shapely.segmentize(ring, step))
    tree = scipy.spatial.KDTree(points_along(lines, step)[0], balanced_tree=False)
    return bool(np.isfinite(tree.query(stops, distance_upper_bound=max(0.3, 4 * step))[0]).all())
