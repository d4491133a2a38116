"""From a soup of segments to the triangulation that isovists expand through."""

from typing import NamedTuple

import numpy as np
import pythoncdt as cdt
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.expansion import GRID, HULL, TOUCH, WALL, fill_buckets

MARGIN = 3e-8  # m; the hull is grown by this, so that a wall along it is met first
MAX_SPAN = 1e6  # m; beyond this, float64 cannot hold the grid


class Mesh(NamedTuple):
    """Edge 3t + i is side i of triangle t, which lies on its left. Metres from `origin`."""

    edges: Array
    """(e, 6): x and y of the start, the end, and the far corner of the triangle beyond."""
    links: Array
    """(e, 3): the right and the left edge beyond (or WALL or HULL), and the triangle beyond."""
    buckets: Array
    """(rows, columns): a triangle from which to start looking for a point."""
    frame: Array
    """(4,): x and y of the buckets' first corner, then buckets per metre in x and y."""
    origin: Array


def build_mesh(segments: Array, hull: Array) -> Mesh:
    """Triangulate the convex `hull` (m, 2) along whatever of `segments` (n, 2, 2) lies in it."""
    if not (np.isfinite(segments).all() and np.isfinite(hull).all()):
        raise InputError("A wall has a coordinate that is not a number. Repair the model.")
    origin = np.round(hull.mean(axis=0) * 1024) / 1024 if len(hull) else np.zeros(2)
    footprint = shapely.convex_hull(shapely.multipoints(hull - origin))
    if not footprint.area > 0:
        raise InputError("The model covers no area in plan. Check its up axis.")
    if np.ptp(hull, axis=0).max() > MAX_SPAN:
        raise InputError(f"The model is over {MAX_SPAN / 1000:.0f} km across. Check its scale.")
    rim = shapely.get_coordinates(footprint.buffer(MARGIN, join_style="mitre"))[:-1]
    walls = _noded(segments - origin, footprint.buffer(MARGIN / 2, join_style="mitre"))
    try:
        # Cuts through triangulated faces leave straight walls in many parts.
        straightened = shapely.simplify(shapely.line_merge(walls), TOUCH, preserve_topology=False)
        corners, triangles, fixed = _triangulate(straightened, rim)
    except RuntimeError:  # straightening made two walls cross that were nanometres apart
        corners, triangles, fixed = _triangulate(walls, rim)
    edges, links = _link(corners, triangles, fixed)
    return Mesh(edges, links, *_buckets(corners, edges, links), origin)


def _noded(segments: Array, footprint: shapely.Geometry) -> shapely.Geometry:
    """Lines within the footprint that meet only at their ends, each once."""
    lines = shapely.linestrings(segments)
    shapely.prepare(footprint)
    leaving = ~shapely.contains_xy(footprint, segments[..., 0], segments[..., 1]).all(axis=1)
    if leaving.any():
        lines[leaving] = shapely.intersection(lines[leaving], footprint)
        lines = shapely.get_parts(lines)
        lines = lines[shapely.length(lines) > 0]
    if not len(lines):
        return shapely.MultiLineString()
    return shapely.union_all(shapely.multilinestrings(lines), grid_size=GRID)


def _triangulate(walls: shapely.Geometry, rim: Array) -> tuple[Array, Array, Array]:
    """Corners (v, 2), the library's records of triangles, and the fixed edges (w, 2)."""
    points, line = shapely.get_coordinates(shapely.get_parts(walls), return_index=True)
    along, around = np.flatnonzero(line[1:] == line[:-1]), len(points) + np.arange(len(rim))
    unique, number = np.unique(np.vstack([points, rim]).view(np.complex128), return_inverse=True)
    corners = unique.view(np.float64).reshape(-1, 2)
    starts, ends = np.concatenate([along, around]), np.concatenate([along + 1, np.roll(around, 1)])
    fixed = number.ravel()[np.column_stack([starts, ends])]
    fixed = fixed[fixed[:, 0] != fixed[:, 1]]
    mesh = cdt.Triangulation(
        cdt.VertexInsertionOrder.AUTO, cdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    mesh.insert_vertices(corners)
    mesh.insert_edges(fixed.astype(np.uint32))
    mesh.erase_outer_triangles()
    # An edge is split where it runs through a corner.
    fixed = np.array([(edge.v1, edge.v2) for edge in mesh.fixed_edges_iter()])
    return corners, mesh.triangles_array(), fixed


def _link(corners: Array, triangles: Array, fixed: Array) -> tuple[Array, Array]:
    vertices = triangles["vertices"].astype(np.int64)
    start, end = vertices.ravel(), vertices[:, [1, 2, 0]].ravel()
    beyond = triangles["neighbors"].ravel().astype(np.int32)  # NO_NEIGHBOR becomes -1
    side = (vertices[beyond] == end[:, None]).argmax(axis=1)
    right, left = 3 * beyond + (side + 1) % 3, 3 * beyond + (side + 2) % 3
    size = len(corners)
    walls = np.sort(fixed.min(axis=1) * size + fixed.max(axis=1))
    keys = np.minimum(start, end) * size + np.maximum(start, end)
    right[walls.take(np.searchsorted(walls, keys), mode="clip") == keys] = WALL
    right[beyond < 0] = HULL
    edges = corners[np.column_stack([start, end, start[left]])].reshape(-1, 6)
    return edges, np.column_stack([right, left, beyond]).astype(np.int32)


def _buckets(corners: Array, edges: Array, links: Array) -> tuple[Array, Array]:
    """A grid over most of the corners, so that a stray line far away does not coarsen it."""
    strays = len(corners) // 200
    low, high = np.sort(corners, axis=0)[[strays, -1 - strays]]
    span = np.maximum(high - low, 1e-3)
    count = len(edges) // 2
    shape = np.clip(np.sqrt(count * span / span[::-1]), 1, count).astype(int)
    buckets, frame = np.empty(shape[::-1], np.int32), np.concatenate([low, shape / span])
    fill_buckets(edges, links, buckets, frame)
    return buckets, frame
