"""From a soup of segments to the triangulation that isovists expand through."""

from typing import Any, NamedTuple, cast

import numpy as np
import pythoncdt as cdt
import shapely

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.geometry.segments import numbered
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.expansion import FAR_HULL, FAR_WALL, GRID, HULL, WALL, fill_buckets
from sightwalk.core.isovist.horizon import Horizon
from sightwalk.core.isovist.noding import noded

MARGIN = 3e-8  # m; the hull is grown by this, so that a wall along it is met first
FEW_POINTS = 256
MAX_SPAN = 1e6  # m; beyond this, float64 cannot hold the grid


class Triangulation(NamedTuple):
    """Edge 3t + i is side i of triangle t, which lies on its left. Metres from `origin`."""

    edges: Array
    """(e, 6): x and y of the start, the end, and the far corner of the triangle beyond."""
    links: Array
    """(e, 3): the right and the left edge beyond (or what ends sight), and the triangle beyond."""
    buckets: Array
    """(rows, columns): a triangle from which to start looking for a point."""
    frame: Array
    """(4,): x and y of the buckets' first corner, then buckets per metre in x and y."""
    origin: Array

    def by_place(self, points: Array, rows: Array) -> Array:
        """`rows` of `points` with neighbours together, which the CPU's cache and guesses like."""
        if len(rows) < FEW_POINTS:
            return rows
        per_metre = self.frame[2:] / self.buckets.shape[::-1]
        tiles = _tiles(points, rows, self.origin + self.frame[:2], per_metre)
        return rows[np.argsort(tiles, kind="stable")]


@kernel
def _tiles(points: Array, rows: Array, corner: Array, per_metre: Array) -> Array:
    """Numbers that run up and down 64 strips of the plan."""
    tiles = np.empty(len(rows), np.uint16)
    for at, row in enumerate(rows):
        strip = int(63.9 * min(max((points[row, 0] - corner[0]) * per_metre[0], 0.0), 1.0))
        along = int(1023 * min(max((points[row, 1] - corner[1]) * per_metre[1], 0.0), 1.0))
        tiles[at] = 1024 * strip + (1023 - along if strip % 2 else along)
    return tiles


def build_mesh(segments: Array, hull: Array, horizon: Horizon | None = None) -> Triangulation:
    """Triangulate the convex `hull` (m, 2) along whatever of `segments` (n, 2, 2) lies in it.

    With a `horizon`, the mesh reaches that far beyond the hull.
    """
    if not (np.isfinite(segments).all() and np.isfinite(hull).all()):
        raise InputError("A wall has a coordinate that is not a number. Repair the model.")
    core = horizon.envelope if horizon else hull
    origin = np.round(core.mean(axis=0) * 1024) / 1024 if len(core) else np.zeros(2)
    footprint = shapely.convex_hull(shapely.multipoints(hull - origin))
    if not footprint.area > 0:
        raise InputError("The model covers no area in plan. Check its up axis.")
    if np.ptp(hull, axis=0).max() > MAX_SPAN:
        raise InputError(f"The model is over {MAX_SPAN / 1000:.0f} km across. Check its scale.")
    if horizon:
        footprint = footprint.envelope.buffer(horizon.reach + 1, join_style="mitre")
    rim = shapely.get_coordinates(footprint.buffer(MARGIN, join_style="mitre"))
    outline, inside = (
        np.stack([rim[:-1], rim[1:]], axis=1),
        footprint.buffer(MARGIN / 2, join_style="mitre"),
    )
    # Rounding can leave walls crossing that were nanometres apart. A coarser grid joins them.
    for grid in GRID * np.array([1, 4, 16, 128]):
        try:
            corners, barriers = numbered(
                np.concatenate([noded(segments - origin, inside, grid), outline])
            )
            triangles, barriers = _triangulate(corners, barriers)
        except (RuntimeError, shapely.errors.GEOSException) as error:
            if isinstance(error, RuntimeError) and "intersect" not in str(error).lower():
                raise  # no fault of the model's
            continue
        edges, links = _link(corners, triangles, barriers)
        if horizon:
            walls = np.flatnonzero(links[:, 0] == WALL)
            within = horizon.holds(edges[walls, :4].reshape(-1, 2) + origin).reshape(-1, 2)
            links[walls[~within.all(axis=1)], 0] = FAR_WALL
            links[links[:, 0] == HULL, 0] = FAR_HULL
        return Triangulation(edges, links, *_buckets(corners, edges, links), origin)
    raise InputError("Many walls lie almost on top of each other. Remove the duplicates.")


def _triangulate(corners: Array, barriers: Array) -> tuple[Array, Array]:
    """The library's records of the triangles within the rim, and the sorted barriers among them."""
    mesh = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    mesh.insert_vertices(cast(Any, corners))  # its stubs do not know arrays for buffers
    mesh.insert_edges(cast(Any, barriers.astype(np.uintc)))  # uint32 differs on Windows
    mesh.erase_outer_triangles()
    if mesh.piece_to_originals_count():  # a barrier ran through a corner and was split there
        barriers = np.array(sorted((edge.v1, edge.v2) for edge in mesh.fixed_edges_iter()))
    return mesh.triangles_array(), barriers


def _link(corners: Array, triangles: Array, barriers: Array) -> tuple[Array, Array]:
    vertices = triangles["vertices"].astype(np.int64)
    start, end = vertices.ravel(), vertices[:, [1, 2, 0]].ravel()
    beyond = triangles["neighbors"].ravel().astype(np.int32)  # NO_NEIGHBOR becomes -1
    side = (vertices[beyond] == end[:, None]).argmax(axis=1)
    right, left = 3 * beyond + (side + 1) % 3, 3 * beyond + (side + 2) % 3
    size = len(corners)
    walls = barriers[:, 0] * size + barriers[:, 1]
    keys = np.minimum(start, end) * size + np.maximum(start, end)
    right[walls.take(np.searchsorted(walls, keys), mode="clip") == keys] = WALL
    right[beyond < 0] = HULL
    edges = corners[np.column_stack([start, end, start[left]])].reshape(-1, 6)
    return edges, np.column_stack([right, left, beyond]).astype(np.int32)


def _buckets(corners: Array, edges: Array, links: Array) -> tuple[Array, Array]:
    """A grid over most of the corners, so that a stray line far away does not coarsen it."""
    strays = len(corners) // 200 + 2 * (len(corners) > 8)  # the rim lies far out too
    low, high = np.sort(corners, axis=0)[[strays, -1 - strays]]
    span = np.maximum(high - low, 1e-3)
    count = len(edges) // 2
    shape = np.clip(np.sqrt(count * span / span[::-1]), 1, count).astype(int)
    buckets, frame = np.empty(shape[::-1], np.int64), np.concatenate([low, shape / span])
    fill_buckets(edges, links, buckets, frame)
    return buckets, frame
