"""How far each place is from a chosen one: in visual steps, and on foot."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap, Role
from sightwalk.core.building.corrections import moved
from sightwalk.core.building.floors.links import takes_link
from sightwalk.core.building.floors.regions import WAYPOINT_RISE
from sightwalk.core.building.floors.surface import Surface
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.embree import RayScene
from sightwalk.core.isovist.visibility.graph import checked_points, visibility_graph
from sightwalk.core.isovist.visibility.large import large_graph
from sightwalk.core.isovist.visibility.measures import graph_grid
from sightwalk.core.isovist.visibility.merges import heads_of, linked_points, merge
from sightwalk.core.isovist.visibility.runs import RunGraph
from sightwalk.core.isovist.visibility.search import STAGE, steps_from
from sightwalk.core.layers import Quantity, describe
from sightwalk.core.work import checkpoint

DEPTH_MEASURES = describe(
    step_depth=Quantity(
        "Step depth", "steps", "How many lines of sight it takes to get here from the origin."
    ),
    walking_distance=Quantity("Walking distance", "m", "The shortest walk from the origin."),
)
_REACH = 1.5  # m; how far a chosen place may be from the floor
_BAND = 0.3  # m of walking, within which routes are straightened together
_WAIST = 1.0  # m
_SAME_PLACE = 1e-3  # m


@dataclass(frozen=True)
class Origin:
    belongs_to_subject: ClassVar[bool] = True
    is_required: ClassVar[bool] = True
    places: tuple[tuple[float, float, float], ...] = ()
    """Underfoot. Depth and distance are from the nearest of them."""

    def moved(self, before: Frame, after: Frame) -> Self:
        return replace(self, places=moved(self.places, before, after))


def depth_measures(
    building: Building, points: ArrayLike, origin: Origin, spacing: float | None = None
) -> Table:
    """How far (n, 3) points underfoot are from the origin. depthmapX's names are in brackets.

    - step_depth [Visual Step Depth]: the fewest visual steps from the origin, by way of the
      points: 0 at the origin, 1 where it is seen, 2 where one of those is seen, and so on.
    - walking_distance [Metric Step Shortest-Path Length]: metres along the shortest walk, up
      ramps and stairs. Unlike depthmapX's, it goes round glass and keeps a body's width from walls.

    A link adds no step and no distance. Each is NaN where no such steps, or no walk, lead.
    """
    points, places = checked_points(building, points), _places(origin)
    try:
        places = checked_points(building, places)
    except InputError as error:
        raise InputError(str(error).replace("Point", "Origin", 1)) from None
    at_origin = np.zeros(len(points), bool)
    for place in places:
        at_origin |= np.linalg.norm(points - place, axis=1) < _SAME_PLACE
    links = linked_points(building, points)
    if large := large_graph(building, points, spacing):
        steps = _steps_by_runs(building, large, links, at_origin, points, places)
    else:
        graph = visibility_graph(building, np.vstack([points, places]))
        head = merge(graph, links)
        sources = np.append(at_origin, np.ones(len(places), bool))[graph.order]
        steps = graph.by_point(steps_from(graph, head[sources])[head])
    values = steps[: len(points)], _walking_distances(building, points, places)
    return {
        name: np.where(at_origin, 0.0, each)
        for name, each in zip(DEPTH_MEASURES, values, strict=True)
    }


def depth_map(building: Building, spacing: float, origin: Origin) -> CellMap:
    """`depth_measures` of every cell, from the cell that is nearest each of the origin's places."""
    places = _places(origin)
    grid = graph_grid(building, spacing)
    cells = grid.nearest_cells(places, _REACH, WAYPOINT_RISE)
    surface, walkable = building.site_for(places[cells < 0])
    is_off = (cells < 0) & (surface.nearest(places, 0.5, WAYPOINT_RISE, walkable) < 0)
    for x, y, z in places[is_off]:
        raise InputError(
            f"The origin at ({x:.2f}, {y:.2f}, {z:.2f}) has no mapped floor within {_REACH:g} m. "
            "Move it onto the floor."
        )
    # An origin in the street stays where it is.
    places = np.where(cells[:, None] < 0, places, grid.points[cells])
    snapped = Origin(tuple(map(tuple, places.tolist())))
    return CellMap(grid, depth_measures(building, grid.points, snapped, spacing))


def _steps_by_runs(
    building: Building,
    graph: RunGraph,
    links: Array,
    at_origin: Array,
    points: Array,
    places: Array,
) -> Array:
    """Exact, like `steps_from`. A place that is no point is joined to the points by rays."""
    first, rise = np.zeros(len(points), bool), (0, 0, building.settings.eye_height)
    for place in places:
        if np.linalg.norm(points[at_origin] - place, axis=1).min(initial=1) >= _SAME_PLACE:
            solid = RayScene(building.mesh.triangles[building.mesh.roles == Role.SOLID] - place)
            eyes = points - place + rise
            is_clear = solid.between(np.zeros_like(eyes) + rise, eyes) < 0
            if building.scene.is_drawing:  # its storeys have no slabs to stop a ray
                is_clear &= building.storey_of(points[:, 2]) == building.storey_of(place[2:])
            first |= is_clear
    head, steps = heads_of(graph.order, links), np.full(graph.size, np.nan)
    front, first, depth = at_origin[graph.order], first[graph.order], 0
    while front.any() or not depth:
        front = np.isin(head, head[front])
        steps[front], depth = depth, depth + 1
        front = (graph.seen_from(STAGE, front) | first) & np.isnan(steps)
    return graph.by_point(steps)


def _places(origin: Origin) -> Array:
    places = np.array(origin.places, float)
    if not places.size:
        raise InputError("Step depth and walking distance need an origin. Choose a place.")
    if places.shape[1:] != (3,) or not np.isfinite(places).all():
        raise InputError("An origin must be three numbers: x, y and z in metres.")
    return places


def _walking_distances(building: Building, points: Array, places: Array) -> Array:
    both = np.vstack([points, places])
    surface, walkable = building.site_for(both)
    nodes = _footholds(building, surface, walkable, both)
    ends, starts = nodes[: len(points)], nodes[len(points) :]
    if (starts < 0).all():
        return np.full(len(points), np.nan)
    spots = surface.points.copy()
    spots[starts[starts >= 0]] = places[starts >= 0]
    turn, walked = _taut_routes(surface, spots, starts[starts >= 0])
    distances = walked[turn[ends]] + np.linalg.norm(points - spots[turn[ends]], axis=1)
    return np.where((ends >= 0) & np.isfinite(distances), distances, np.nan)


def _footholds(building: Building, surface: Surface, walkable: Array, points: Array) -> Array:
    """A standing place near each point and not behind a wall from it, or -1."""
    centre = points.mean(axis=0)
    obstacles = RayScene(building.mesh.obstacles - centre, quick=True)
    lift = (0, 0, _WAIST) - centre
    nodes, left = np.full(len(points), -1), np.arange(len(points))
    for dx, dy in 0.3 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]):
        aside = points[left] + (dx, dy, 0)
        near = surface.nearest(aside, 0.5, WAYPOINT_RISE, walkable)
        starts, ends = points[left] + lift, surface.points[near] + lift
        # Starting just short of the point lets one that is on a wall step off it.
        clear = (near >= 0) & (obstacles.between(starts + 1e-3 * (ends - starts), ends) < 0)
        nodes[left[clear]], left = near[clear], left[~clear]
    return nodes


def _taut_routes(surface: Surface, spots: Array, sources: Array) -> tuple[Array, Array]:
    """For each node of the surface, the node where its route last turns, and the route's length.

    Routes on the lattice zigzag, which adds up to 8%. So each node, nearest first, is joined
    straight to the turn that a node a little earlier on its route comes from, if it can be.
    """
    tree = surface.network.by_length().tree(sources)
    turn, walked = np.arange(len(spots)), tree.walked.copy()
    # Routes start afresh where they leave a link, and the way to it is added at the end.
    exits = tree.order[takes_link(surface.links, tree.parent[tree.order], tree.order)]
    on_foot, root = tree.parent >= 0, turn.copy()
    on_foot[exits], walked[exits] = False, 0
    order = tree.order[on_foot[tree.order]]
    band = np.where(on_foot, np.floor(tree.walked / _BAND), -1)
    order = order[np.argsort(band[order], kind="stable")]
    bands = np.split(order, np.flatnonzero(np.diff(band[order])) + 1)
    for done, nodes in enumerate(bands):
        checkpoint("Measuring walks", done / len(bands))
        earlier = tree.parent[nodes]
        while (same := band[earlier] == band[nodes]).any():
            earlier[same] = tree.parent[earlier[same]]
        clear = np.isfinite(surface.straight_costs(np.column_stack([turn[earlier], nodes])))
        turn[nodes] = last = np.where(clear, turn[earlier], earlier)
        walked[nodes] = walked[last] + np.linalg.norm(spots[nodes] - spots[last], axis=1)
        root[nodes] = root[last]
    before = np.zeros(len(spots))
    for node, entry in zip(exits, tree.parent[exits], strict=True):
        before[node] = before[root[entry]] + walked[entry]
    return turn, walked + before[root]
