"""Doors and scale figures that a model does not name, known by their shape."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.geometry.sections import cut
from sightwalk.core.building.geometry.triangles import areas_of, box_of
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats.scene import Part

_HANDLE = 0.1
"""How far a door's fittings stand out from its leaf."""


class _UprightBox(NamedTuple):
    """The least upright box round something."""

    outline: shapely.Geometry
    width: float
    thickness: float
    bottom: float
    top: float
    fullness: float
    """Its surface over one side of the box: 1 for a sheet, and about 2 for a board."""


def roles_by_shape(parts: Sequence[Part], roles: Array, frame: Frame) -> Array:
    """`roles`, with solid parts that are door leaves or cut-out people put right."""
    roles = roles.copy()
    unsure = [
        index
        for index, part in enumerate(parts)
        if roles[index] <= Role.GLASS and len(part.triangles) and not part.kind.startswith("Ifc")
    ]
    boxes = np.full((len(parts), 2, 3), np.nan)
    objects = defaultdict(list)
    for index in unsure:
        boxes[index] = np.sort(frame.to_metres(box_of(parts[index].triangles)), axis=0)
        objects[parts[index].name].append(index)

    leaves = []
    for members in {(index,) for index in unsure} | set(map(tuple, objects.values())):
        own = boxes[list(members)]
        size = own[:, 1].max(axis=0) - own[:, 0].min(axis=0)
        if not (1.4 < size[2] < 2.6 and 0.25 < size[:2].max() < 1.4):
            continue
        triangles = frame.to_metres(np.concatenate([parts[index].triangles for index in members]))
        panel = _panel(triangles)
        if panel.thickness < 0.01 and panel.fullness < 1.6 and _is_ragged(triangles, panel):
            roles[list(members)] = Role.IGNORED
        elif _is_leaf(panel) and (roles[list(members)] == Role.SOLID).any():
            leaves.append(panel)

    solid = [part.triangles for part, role in zip(parts, roles, strict=True) if role == Role.SOLID]
    for leaf in _under_lintels(leaves, frame, solid):
        reach = leaf.outline.buffer(_HANDLE, join_style="mitre").bounds
        low, high = (*reach[:2], leaf.bottom - 0.02), (*reach[2:], leaf.top + 0.02)
        roles[(boxes[:, 0] >= low).all(axis=1) & (boxes[:, 1] <= high).all(axis=1)] = Role.DOOR
    return roles


def _panel(triangles: Array) -> _UprightBox:
    corners = triangles.reshape(-1, 3)
    plan = corners[:, :2] - corners[0, :2]
    outline = shapely.oriented_envelope(shapely.linestrings(plan).convex_hull.buffer(1e-4, 1))
    sides = np.linalg.norm(np.diff(shapely.get_coordinates(outline)[:3], axis=0), axis=1)
    bottom, top = corners[:, 2].min(), corners[:, 2].max()
    return _UprightBox(
        shapely.transform(outline, lambda points: points + corners[0, :2]),
        sides.max(),
        sides.min(),
        bottom,
        top,
        areas_of(triangles).sum() / (sides.max() * (top - bottom)),
    )


def _is_ragged(triangles: Array, panel: _UprightBox) -> bool:
    """A figure's corners lie at many heights, and a piece of wall's at a few."""
    heights = np.unique(np.round(triangles[..., 2] - panel.bottom, 2))
    return panel.top - panel.bottom < 2.05 and len(heights) > 30


def _is_leaf(panel: _UprightBox) -> bool:
    fits_a_person = 0.55 < panel.width < 1.25 and 1.8 < panel.top - panel.bottom < 2.5
    # A leaf is a thin board. What is thicker must owe it to a handle, as no pier does.
    solid_board = 2 + 2 * panel.thickness * (1 / panel.width + 1 / (panel.top - panel.bottom))
    thin = panel.thickness < 0.07 or (panel.thickness < 0.2 and panel.fullness < solid_board - 0.05)
    return fits_a_person and thin and panel.fullness > 1.8


def _under_lintels(
    leaves: list[_UprightBox], frame: Frame, solid: list[Array]
) -> list[_UprightBox]:
    """The leaves with a wall just above. A screen or a low partition has none."""
    if not leaves:
        return []
    triangles = frame.to_metres(np.concatenate(solid))
    everything = np.ones(len(triangles), bool)
    heights = np.round([leaf.top + 0.15 for leaf in leaves], 1)
    found = []
    for height in np.unique(heights):
        lintels = shapely.STRtree(shapely.linestrings(cut(triangles, everything, height)))
        level = [leaf for leaf, own in zip(leaves, heights, strict=True) if own == height]
        middles = shapely.centroid([leaf.outline for leaf in level])
        found += [level[at] for at in np.unique(lintels.query(middles, "dwithin", 0.2)[0])]
    return found
