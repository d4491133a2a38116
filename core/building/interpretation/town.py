"""Whether a file is an urban plan, whose streets are mapped and not its insides."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sightwalk.core.building.doubt import Alternative, Doubt
from sightwalk.core.building.interpretation.blocks import (
    ALLEY,
    ROOM,
    Blocks,
    bare_blocks,
    find_blocks,
    walls_in_plan,
)
from sightwalk.core.building.interpretation.mesh import Mesh
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Scene

_HOUSE, _STREET = 8.0, 3.0
"""Widths in metres from which there is no doubt."""


class Town(NamedTuple):
    blocks: Blocks | None = None
    """None unless the streets are mapped."""
    doubts: tuple[Doubt, ...] = ()


def find_town(scene: Scene, mesh: Mesh, settings: ImportSettings) -> Town:
    has_rooms = scene.floor is not None or np.isin(mesh.roles, (Role.DOOR, Role.GLASS)).any()
    if settings.streets is False or (has_rooms and not settings.streets):
        return Town()
    lines = walls_in_plan(mesh.obstacles)
    blocks = find_blocks(lines) if settings.streets or scene.is_footprints else bare_blocks(lines)
    if settings.streets:
        if blocks is None:
            raise InputError(
                "There are no streets to map: they need two or more closed outlines with space "
                "between them. Map the indoors, or the outdoors too."
            )
        return Town(blocks)
    if blocks is None:
        return Town()
    if scene.is_footprints and blocks.fit(narrowest=ROOM / 2, street=ALLEY / 2):
        return Town(blocks)
    if not blocks.fit():
        return Town()
    if blocks.count > 3 and blocks.fit(narrowest=_HOUSE, street=_STREET):
        return Town(blocks)
    is_urban = blocks.count > 2
    text = (
        f"The {blocks.count} closed outlines, about {blocks.width:.0f} m wide, may be buildings "
        f"with streets between them, or rooms with no doors. They are read as "
        f"{'buildings' if is_urban else 'rooms'}."
    )
    label = "Map their insides" if is_urban else "Map the streets"
    other = Alternative(label, replace(settings, streets=not is_urban))
    middle = blocks.outlines.point_on_surface()
    doubt = Doubt("streets", text, (middle.x, middle.y, 0.0), (other,))
    return Town(blocks if is_urban else None, (doubt,))
