"""Applies what-if edits to a building's mesh, one after another."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.edits import GLASS, OPENING, Edit, Edits
from sightwalk.core.building.edits.edit_shapes import Axes, crossings, outline_of_edit
from sightwalk.core.building.floors.standing_places import MAX_RISER, cast_down
from sightwalk.core.building.geometry.lattice import Lattice
from sightwalk.core.building.geometry.sections import cut
from sightwalk.core.building.geometry.triangles import area_vectors, behind, extrude, spans
from sightwalk.core.building.interpretation.mesh import ADDED, Mesh
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.sheets.stack import DRAWN_WALL_HEIGHT
from sightwalk.core.outlines import polygons_of, sheet
from sightwalk.core.work import checkpoint

DOOR_HEIGHT = 2.1
_LOWEST_CEILING = 1.9
_SHY = 0.005
"""Edits stop this short of floors and ceilings, and so leave them whole."""
_BESIDE = 0.3
_THICKEST = 0.8
_STATION = 0.1


class Levels(NamedTuple):
    floor: float
    """The height of the floor beside an edit."""
    limit: float
    """The next storey's floor."""


Trodden = Callable[[Array, float], Array]
"""Which (n, 3) points lay within a distance of walkable floor, before the edits."""


def remodel(
    mesh: Mesh, edits: Edits, levels_of: Callable[[Edit], Levels], trodden: Trodden
) -> tuple[Mesh, Array]:
    """The edited mesh, and level triangles that floor the places where walls have gone."""
    hull, floors = mesh.hull, [np.empty((0, 3, 3))]
    for done, edit in enumerate(edits.mitred()):
        checkpoint("Making the edits", done / len(edits.steps))
        axes, storey = Axes.between(edit.start, edit.end), levels_of(edit)
        near = _near(mesh.triangles, edit)
        if edit.clears:
            mesh, floor = _cleared(trodden, hull, mesh, near, edit, axes, storey)
            floors.append(floor)
        else:
            fixed = near & (mesh.roles <= Role.GLASS) & (mesh.part != ADDED)
            wall = axes.to_plan(_wall(axes.from_plan(mesh.triangles[fixed]), edit, storey))
            mesh = mesh.adding(wall, Role.GLASS if edit.kind == GLASS else Role.SOLID)
    return mesh, np.concatenate(floors)


def _near(triangles: Array, edit: Edit) -> Array:
    box = np.reshape(outline_of_edit(edit).bounds, (2, 2))
    (left, right), (low, high) = spans(triangles, 0), spans(triangles, 1)
    (x0, y0), (x1, y1) = box[0] - 2 * _BESIDE, box[1] + 2 * _BESIDE
    return (right >= x0) & (left <= x1) & (high >= y0) & (low <= y1)


def _ceilings(triangles: Array, lattice: Lattice, storey: Levels) -> Array:
    """The height of what is above each column, within the storey, or inf."""
    column, z, _ = cast_down(triangles, lattice)
    above = (z > storey.floor + _LOWEST_CEILING) & (z < storey.limit + MAX_RISER)
    heights = np.full(lattice.size, np.inf)
    np.minimum.at(heights, column[above], np.minimum(z[above], storey.limit))
    return heights


def _wall(around: Array, edit: Edit, storey: Levels) -> Array:
    """A wall along x, whose top follows the ceiling and whose foot reaches the floor."""
    count = min(int(edit.length / _STATION), 2000) + 2
    x = np.linspace(0, edit.length, count)
    line = Lattice(0.0, 0.0, x[1], count, 1)
    ceiling = _ceilings(around, line, storey)
    covered = np.isfinite(ceiling)
    # In the open it stays more than a step below the next floor, so that it is no bridge.
    in_open = min(storey.floor + DRAWN_WALL_HEIGHT, storey.limit - MAX_RISER - 0.03)
    top = np.where(covered, ceiling - _SHY, in_open)
    column, z, _ = cast_down(around, line)
    under = (z < storey.floor + _SHY) & (z > storey.floor - 1.2)
    ground = np.full(count, -np.inf)
    np.maximum.at(ground, column[under], z[under])
    foot = np.where(np.isfinite(ground), ground, storey.floor)
    profile = np.column_stack([x, foot, top])
    bends = np.abs(np.diff(profile, 2, axis=0)).max(axis=1, initial=0) > 1e-6
    x, foot, top = profile[np.r_[True, bends, True]].T
    half = np.full(len(x), edit.thickness / 2)
    a, b, c, d = (
        np.column_stack([x, y, height])
        for y, height in ((-half, foot), (-half, top), (half, top), (half, foot))
    )
    quads = [np.stack([p[:-1], p[1:], q[1:], q[:-1]], axis=1) for p, q in pairwise((a, b, c, d))]
    quads.append(np.stack([a, b, c, d], axis=1)[[0, -1]])
    return np.concatenate(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def _cleared(
    trodden: Trodden, hull: Array, mesh: Mesh, near: Array, edit: Edit, axes: Axes, storey: Levels
) -> tuple[Mesh, Array]:
    rows = np.flatnonzero(near)
    local, half = axes.from_plan(mesh.triangles[rows]), edit.thickness / 2
    flat_top, top = _headroom(local[mesh.roles[rows] <= Role.GLASS], edit, storey)
    vectors = area_vectors(local)
    areas = np.linalg.norm(vectors, axis=1)
    upright = np.abs(vectors[:, 2]) <= 0.3 * areas
    # Ramps and pitched roofs stay, as do floors within a step of this one.
    slope = ~upright & (np.abs(vectors[:, 2]) < 0.999 * areas) & (areas > 0.25)
    removed, kept, sources = [], [], []
    untouched = np.ones(len(mesh.triangles), bool)
    for chosen, bottom, ceiling in (
        (upright, storey.floor + _SHY, top),
        (~upright & ~slope, storey.floor + MAX_RISER, flat_top),
    ):
        box = np.array([[0, -half, bottom], [edit.length, half, ceiling]])
        (inside, hit), (outside, source) = _split(local[chosen], box)
        own, was_hit = rows[chosen], np.isin(source, hit)
        untouched[own[hit]] = False
        removed.append((inside, mesh.roles[own[hit]]))
        kept.append(axes.to_plan(outside[was_hit]))
        sources.append(own[source[was_hit]])
    rest = np.flatnonzero(untouched)
    after = mesh.having(
        np.concatenate([mesh.triangles[rest], *kept]), np.concatenate([rest, *sources])
    )
    walls, roles = removed[0]
    solid = local[upright & (mesh.roles[rows] == Role.SOLID)]
    jambs = _jambs(trodden, solid, walls[roles == Role.SOLID], edit, axes, storey.floor)
    low = cut(walls, roles <= Role.DOOR, storey.floor + MAX_RISER)
    # The two faces of a wall close up into its footprint.
    lines = shapely.buffer(shapely.linestrings(low), _THICKEST / 2, cap_style="square")
    footprint = shapely.union_all(lines).buffer(0.05 - _THICKEST / 2, join_style="mitre")
    # Nobody can look from beyond the hull, so no floor is laid there.
    within = polygons_of(footprint.intersection(shapely.Polygon(axes.from_plan(hull))))
    if edit.kind == OPENING and len(jambs):
        span = shapely.box(0, jambs[..., 1].min(), edit.length, jambs[..., 1].max())
        jambs = np.concatenate([jambs, sheet(polygons_of(within.intersection(span)), top)])
    floor = axes.to_plan(sheet(within, storey.floor))
    return after.adding(axes.to_plan(jambs), Role.SOLID), floor


def _headroom(around: Array, edit: Edit, storey: Levels) -> tuple[float, float]:
    """The heights up to which level faces, and upright ones, are cleared."""
    size = np.array([edit.length, edit.thickness]) + 2 * _BESIDE
    step = max(_STATION, size.max() / 200)
    columns, rows = (size / step).astype(int).tolist()
    lattice = Lattice(-_BESIDE, -size[1] / 2, step, columns + 1, rows + 1)
    ceilings = _ceilings(around, lattice, storey)
    found = ceilings[np.isfinite(ceilings)]
    beside = ceilings.reshape(rows + 1, -1)[[0, -1]]
    if np.isfinite(beside).mean() < 0.3:
        flat = top = min(storey.limit - MAX_RISER, storey.floor + 100)
    else:
        flat, top = np.median(beside[np.isfinite(beside)]) - _SHY, found.max() - _SHY
        flat = min(flat, storey.limit - _SHY)
    if edit.kind == OPENING:
        flat = top = min(flat, storey.floor + DOOR_HEIGHT)
    return float(flat), float(top)


def _split(triangles: Array, box: Array) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """The pieces inside and outside a box, each with the triangle that it came from."""
    source, outside, sources = np.arange(len(triangles)), [], []
    for axis in range(3):
        for sign, limit in zip((-1, 1), box[:, axis], strict=True):
            normal = sign * np.eye(3)[axis]
            beyond, index = behind(triangles, -normal, -sign * limit)
            outside.append(beyond)
            sources.append(source[index])
            triangles, index = behind(triangles, normal, sign * limit)
            source = source[index]
    return (triangles, source), (np.concatenate(outside), np.concatenate(sources))


def _jambs(
    trodden: Trodden, solid: Array, removed: Array, edit: Edit, axes: Axes, floor: float
) -> Array:
    """Faces that close the cut ends of walls, so that nobody sees into them."""
    faces = [np.empty((0, 3, 3))]
    if not len(removed):
        return faces[0]
    bottom, top = spans(removed, 2)
    whole = np.unique(np.round(solid[..., 2], 3))
    levels = np.r_[bottom.min(), whole[(whole > bottom.min()) & (whole < top.max())], top.max()]
    if len(levels) > 24:
        levels = np.linspace(levels[0], levels[-1], 24)
    half = edit.thickness / 2
    corners = [(0, -half), (edit.length, -half), (edit.length, half), (0, half), (0, -half)]
    for low, high in pairwise(levels):
        lines = cut(solid, np.ones(len(solid), bool), (low + high) / 2)
        for start, end in pairwise(corners):
            side = Axes.between(start, end)
            at = crossings(side.from_plan(lines))
            at = np.unique(at[(at >= 0) & (at <= np.hypot(*np.subtract(end, start)))].round(9))
            pairs = np.column_stack([at[:-1], at[1:]])[np.diff(at) < _THICKEST]
            ends = side.to_plan(np.stack([pairs, np.zeros_like(pairs)], axis=2))
            middles = np.insert(axes.to_plan(ends.mean(axis=1)), 2, floor, axis=1)
            thin = np.diff(pairs)[:, 0] <= 0.3
            faces.append(extrude(ends[thin | ~trodden(middles, _STATION)], low, high))
    return np.concatenate(faces)
