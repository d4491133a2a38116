"""What a file means: its unit and up axis, and the role of each part."""

from dataclasses import dataclass, replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Doubt
from sightwalk.core.building.interpretation.doorways import with_doorways
from sightwalk.core.building.interpretation.drawings import sort_drawing
from sightwalk.core.building.interpretation.frame_choice import find_frame
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.building.interpretation.roles import (
    Role,
    matching,
    overruled,
    role_of,
    without_file_name,
)
from sightwalk.core.building.interpretation.roles_by_shape import roles_by_shape
from sightwalk.core.building.interpretation.sheets.carrying import DrawnFrame
from sightwalk.core.building.interpretation.sheets.stack import PlanStack
from sightwalk.core.building.interpretation.sheets.storeys import find_storeys, narrowed, on_storeys
from sightwalk.core.building.interpretation.survey import survey_of
from sightwalk.core.building.interpretation.town_frame import find_town_frame
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint


@dataclass(frozen=True, eq=False)
class Reading:
    frame: Frame
    parts: tuple[Part, ...]
    """The scene's parts. Some are split, to give a door's swing or doorway a role of its own."""
    suggested: Array
    """Each part's `Role` before users' rules."""
    roles: Array
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...] = ()

    @property
    def stack(self) -> PlanStack:
        """A drawing's storeys."""
        return self.frame.stack if isinstance(self.frame, DrawnFrame) else PlanStack()


def interpret(scene: Scene, settings: ImportSettings) -> Reading:
    roles = overruled(scene.parts, by_label(scene.parts, scene.name), settings.roles)
    town = None if scene.is_all_walls or settings.plans else find_town_frame(scene, roles, settings)
    if town and not scene.is_drawing:  # furniture and trees make blocks too, at some scale
        solid = town.frame.to_metres(_matter(scene.parts, roles))
        town = None if survey_of(solid).has_interior else town
    if town:  # its blocks are neither rooms to measure, nor plans on a sheet
        frame, rules = town.frame, town.rules + settings.roles
        known = replace(settings, scale=frame.metres_per_unit, up=frame.up, roles=rules)
        reading = interpret(replace(scene, is_all_walls=True), known)
        suggested = overruled(reading.parts, reading.suggested, town.rules)
        return replace(reading, suggested=suggested, notes=frame.notes + reading.notes)
    if not scene.is_drawing:
        return _read_parts(scene, settings)
    reading = _read_parts(narrowed(scene, () if settings.as_drawn else settings.plans), settings)
    scale = reading.frame.metres_per_unit
    stack, notes, doubts = find_storeys(scene, reading.parts, reading.roles, scale, settings)
    if not settings.plans and narrowed(scene, stack.plans) is not scene:
        reading = interpret(scene, replace(settings, plans=stack.plans))
    else:
        moved = tuple(on_storeys(reading.doubts, stack, scale))
        frame = DrawnFrame(**vars(reading.frame), stack=stack)
        reading = replace(reading, frame=frame, doubts=moved)
    return replace(reading, notes=reading.notes + notes, doubts=doubts + reading.doubts)


def _read_parts(scene: Scene, settings: ImportSettings) -> Reading:
    checkpoint("Understanding the model")
    if scene.is_drawing:
        parts, frame = sort_drawing(scene, settings)
        suggested = by_label(parts, scene.name)
    else:
        parts, suggested = scene.parts, by_label(scene.parts, scene.name)
        first_roles = _checked(parts, overruled(parts, suggested, settings.roles))
        triangles = _matter(parts, first_roles)
        frame = find_frame(triangles[without_strays(triangles)], scene, settings)
        parts = with_doorways(parts, first_roles, frame)
        thresholds = np.full(len(parts) - len(suggested), Role.DOOR, suggested.dtype)
        suggested = roles_by_shape(parts, np.append(suggested, thresholds), frame)
    roles = _checked(parts, overruled(parts, suggested, settings.roles))
    unused = [pattern for pattern, _ in settings.roles if not matching(parts, pattern).any()]
    notes = [f'Nothing in the file is called "{pattern}".' for pattern in unused]
    hidden = sum(part.hidden and len(part.triangles) > 0 for part in parts)
    if 2 * hidden > len(parts):
        notes.append("Most of this model is hidden in the file. Hidden parts start as ignored.")
    return Reading(frame, parts, suggested, roles, (*frame.notes, *notes), frame.doubts)


def _matter(parts: tuple[Part, ...], roles: Array) -> Array:
    return np.concatenate([parts[index].triangles for index in np.flatnonzero(roles <= Role.GLASS)])


def by_label(parts: tuple[Part, ...], file_name: str) -> Array:
    return np.array([role_of(part) for part in without_file_name(parts, file_name)], np.uint8)


def _checked(parts: tuple[Part, ...], roles: Array) -> Array:
    if not any(
        len(part.triangles) or len(part.lines)
        for part, role in zip(parts, roles, strict=True)
        if role <= Role.GLASS
    ):
        raise InputError(
            "Nothing in the file is solid: every part is hidden, ignored or a door. "
            "Give its walls the role solid."
        )
    return roles
