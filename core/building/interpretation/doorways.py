"""Doorways for the doors that a model sticks on a wall without making a hole in it."""

from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.probes import probe
from sightwalk.core.building.geometry.triangles import area_vectors, behind, extrude, spans
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats.scene import Part

_TOUCH = 0.012
"""A leaf that stands open beside a wall is farther from it than this."""
_THICKEST_WALL = 0.55
_DEEPEST_CUPBOARD = 0.9
_UP = np.array([0.0, 0.0, 1.0])


def with_doorways(parts: tuple[Part, ...], roles: Array, frame: Frame) -> tuple[Part, ...]:
    """`parts`, then as thresholds what has been cut from the walls behind their doors."""
    doors = [part.triangles for part, role in zip(parts, roles, strict=True) if role == Role.DOOR]
    walls = np.flatnonzero(roles == Role.SOLID)
    if not doors or not len(walls):
        return parts
    joinery = frame.to_metres(np.concatenate(doors))
    ends, bottom, top = _leaves(joinery)
    if not len(ends):
        return parts
    solid = frame.to_metres(np.concatenate([parts[index].triangles for index in walls]))
    depths = _wall_behind(solid, ends, bottom, top)
    depths[_is_back_panel(joinery, ends, bottom, np.nan_to_num(depths))] = np.nan
    if np.isnan(depths).all():
        return parts
    owner = np.repeat(walls, [len(parts[index].triangles) for index in walls])
    near = _near(solid, np.column_stack([ends.mean(axis=1), bottom + 1])[~np.isnan(depths[:, 0])])
    stay, whose, pieces = _cut_out(solid[near], owner[near], ends, bottom, top, depths)
    solid, owner = np.concatenate([solid[~near], stay]), np.concatenate([owner[~near], whose])
    to_file = np.linalg.inv(frame.to_metres(np.eye(3)))
    cut, thresholds = list(parts), []
    for index in sorted(pieces):
        cut[index] = replace(parts[index], triangles=solid[owner == index] @ to_file)
        piece = np.concatenate(pieces[index]) @ to_file
        thresholds.append(replace(parts[index], triangles=piece, kind="threshold"))
    return (*cut, *thresholds)


def _leaves(doors: Array) -> tuple[Array, Array, Array]:
    """The ends in plan, bottom and top of each face that is the size of a leaf, widest first."""
    bottom, top = spans(doors, 2)
    tall = (top - bottom > 1.8) & (top - bottom < 2.8)
    doors, bottom, top = doors[tall], bottom[tall], top[tall]
    sides = np.stack([doors, np.roll(doors, 1, axis=1)], axis=2)[..., :2]
    lengths = np.linalg.norm(sides[:, :, 1] - sides[:, :, 0], axis=2)
    width, vectors = lengths.max(axis=1), area_vectors(doors)
    is_leaf = (width > 0.55) & (width < 2.6) & (np.abs(vectors[:, 2]) < 0.01)
    # A frame's slivers may span the doorway too, but half a leaf has half its area.
    is_leaf &= np.linalg.norm(vectors, axis=1) > 0.4 * width * (top - bottom)
    order = np.flatnonzero(is_leaf)[np.argsort(-width[is_leaf], kind="stable")]
    ends, bottom, top = sides[order, lengths[order].argmax(axis=1)], bottom[order], top[order]
    # What is too thick for a leaf is taken at its middle. That lies in the wall if it is a door
    # drawn right through, and clear of the wall if it is a cupboard named for its doors.
    through = _axes(ends)[1]
    middle = ends.mean(axis=1)
    for way in (through, -through):
        start = np.column_stack([middle + 0.1 * way, bottom + 1])
        thickness = 0.1 + probe(doors, start, way)[:, 0, :1]
        ends = ends + (np.where(thickness < _DEEPEST_CUPBOARD, thickness / 2, 0) * way)[:, None]
    return ends, bottom, top


def _axes(ends: Array) -> tuple[Array, Array]:
    """Unit vectors in plan, along leaves and through them."""
    along = ends[..., 1, :] - ends[..., 0, :]
    along = along / np.linalg.norm(along, axis=-1, keepdims=True)
    return along, along[..., ::-1] * (-1, 1)


def _wall_behind(solid: Array, ends: Array, bottom: Array, top: Array) -> Array:
    """(n, 2) where an unbroken wall starts and ends, measured through each leaf, or NaN."""
    along, through = _axes(ends)
    middle = ends.mean(axis=1)

    def look(plan: Array, depth: Array | float, z: Array) -> Array:
        points = np.column_stack([plan + through * np.reshape(depth, (-1, 1)), z])
        return probe(solid, points, through)[:, 0]

    def has_face(plan: Array, depth: Array, z: Array) -> Array:
        return look(plan, depth + _TOUCH / 2, z)[:, 1] < _TOUCH

    # Looking from each side of the leaf finds a wall that it is on, and one that it is in.
    ahead, back = (look(middle, side * _TOUCH, bottom + 1) for side in (1, -1))
    touches = (ahead[:, 1] < 2 * _TOUCH) | (ahead.sum(axis=1) < _THICKEST_WALL)
    if not touches.any():
        return np.full((len(ends), 2), np.nan)
    faces = _TOUCH * np.array([1, 1, -1, -1]) + np.hstack([ahead, back]) * (1, -1, 1, -1)
    faces[~(np.abs(faces) < _THICKEST_WALL)] = 0
    # A wall goes on above a door, as no cupboard or furniture near it does.
    for face in faces.T:
        face[~has_face(middle, face, top + 0.15)] = np.inf
    known = np.isfinite(faces)
    first = np.where(known, faces, np.inf).min(axis=1)
    last = np.where(known, faces, -np.inf).max(axis=1)
    is_door = touches & (first < _TOUCH) & (last > -_TOUCH)
    first, last = np.where(is_door, first, 0), np.where(is_door, last, 0)
    is_door &= has_face(middle, first, bottom + 0.3) & has_face(middle, first, bottom + 1.6)
    # A leaf folded back on a wall has its own doorway beside it: wall above, and none below.
    for beside in (ends[:, 0] - 0.4 * along, ends[:, 1] + 0.4 * along):
        is_door &= has_face(beside, first, bottom + 0.3) | ~has_face(beside, first, top + 0.15)
    return np.where(is_door[:, None], np.column_stack([first, last]), np.nan)


def _is_back_panel(doors: Array, ends: Array, bottom: Array, depths: Array) -> Array:
    """Whether sides stand out from both its ends into the room, as an open cupboard's do."""
    through = _axes(ends)[1]
    before = ends.mean(axis=1) - 0.3 * np.sign(depths.sum(axis=1, keepdims=True)) * through
    between = probe(doors, np.column_stack([before, bottom + 1]), through)[:, 1].sum(axis=1)
    is_on_wall = np.abs(depths).min(axis=1) < 2 * _TOUCH
    return is_on_wall & (between < np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) + 0.2)


def _near(solid: Array, doors: Array) -> Array:
    """A mask of the triangles that any doorway may cut, which spares copying all for each."""
    low, high = np.array([spans(solid, axis) for axis in range(3)]).swapaxes(0, 1)
    near = np.zeros(len(solid), bool)
    for door in np.unique(np.round(doors), axis=0)[..., None]:
        near |= ((low < door + 2.5) & (high > door - 2.5)).all(axis=0)
    return near


def _cut_out(
    solid: Array, owner: Array, ends: Array, bottom: Array, top: Array, depths: Array
) -> tuple[Array, Array, dict[int, list[Array]]]:
    """The triangles that stay, with jambs, the part of each, and what each part has lost."""
    pieces: dict[int, list[Array]] = {}
    done = np.empty((0, 3))
    for leaf in np.flatnonzero(~np.isnan(depths[:, 0])):
        centre = np.append(ends[leaf].mean(axis=0), bottom[leaf])
        if (np.linalg.norm(done - centre, axis=1) < 0.5).any():  # another face of the same leaf
            continue
        done = np.vstack([done, centre])
        along, through = _axes(ends[leaf])
        axes = np.array([[*along, 0], [*through, 0], _UP])
        half = np.linalg.norm(ends[leaf, 1] - ends[leaf, 0]) / 2
        low = axes @ centre + (-half, depths[leaf, 0] - _TOUCH, _TOUCH)
        high = axes @ centre + (half, depths[leaf, 1] + _TOUCH, top[leaf] - bottom[leaf])
        near = np.arange(len(solid))
        for axis in (2, 0, 1):
            offsets = solid[near] @ axes[axis]
            near = near[(offsets.max(axis=1) > low[axis]) & (offsets.min(axis=1) < high[axis])]
        within, whose = solid[near], owner[near]
        stay, stay_owner = [np.delete(solid, near, axis=0)], [np.delete(owner, near)]
        for normal, offset in zip([*axes, *-axes], [*high, *-low], strict=True):
            outside, source = behind(within, -normal, -offset)
            stay.append(outside)
            stay_owner.append(whose[source])
            within, source = behind(within, normal, offset)
            whose = whose[source]
        for index in np.unique(whose).tolist():
            pieces.setdefault(index, []).append(within[whose == index])
        if len(whose):
            jambs = ends[leaf][:, None] + depths[leaf][:, None] * through
            stay.append(extrude(jambs, bottom[leaf], top[leaf]))
            stay_owner.append(np.full(4, whose[0]))
        solid, owner = np.concatenate(stay), np.concatenate(stay_owner)
    return solid, owner, pieces
