"""What each part of a file does to sight and to walking, from its type, opacity and name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from fnmatch import fnmatchcase

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.line_names import (
    Noun,
    is_only_nouns,
    names_glass,
    names_water,
    noun_of,
    words_of,
)
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part


class Role(IntEnum):
    SOLID = 0
    """Blocks sight and walking."""
    GLASS = 1
    """Blocks walking only."""
    DOOR = 2
    """Stands open: blocks neither."""
    IGNORED = 3


ROLE_NAMES = tuple(role.name.lower() for role in Role)
LABELS = ("kind", "layer", "material", "name")
"""The fields of a `Part` by which users can give it a role."""

_SEE_THROUGH_BELOW = 0.85

_KINDS = {
    Role.SOLID: "IfcWall IfcWallStandardCase IfcSlab IfcRoof IfcStair IfcStairFlight IfcRamp "
    "IfcRampFlight IfcColumn IfcBeam IfcCovering",
    Role.GLASS: "IfcWindow IfcWindowStandardCase window",
    Role.DOOR: "IfcDoor IfcDoorStandardCase swing threshold",
    Role.IGNORED: "IfcSpace IfcOpeningElement IfcOpeningStandardCase IfcAnnotation IfcGrid "
    "IfcVirtualElement IfcSpatialZone text dimension hatch border cutout detail clutter "
    "maybe-clutter",
}
_IFC_CLASS = re.compile(r"\bIfc[A-Za-z]+")
_ROLE_OF_KIND = {kind: role for role, kinds in _KINDS.items() for kind in kinds.split()}


def without_file_name(parts: Sequence[Part], file_name: str) -> list[Part]:
    """The parts with only the labels that may give them a role."""
    shapes = [part for part in parts if len(part.triangles)]
    is_one_object = len({part.name for part in shapes}) == 1
    title = _title(file_name, parts)

    def own(part: Part) -> Part:
        # A name for the whole model was its file's once, and tells no piece from another.
        if part.is_unnamed or (is_one_object and len(part.triangles)):
            part = replace(part, name="")
        if title is None:
            return part
        return replace(part, name=title.sub(" ", part.name), layer=title.sub(" ", part.layer))

    return [own(part) for part in parts]


def _title(file_name: str, parts: Sequence[Part]) -> re.Pattern[str] | None:
    """The file's name as an exporter may have written it into labels, if it would give a role."""
    words = words_of(file_name)
    if not parts or role_of(Part(words, parts[0].triangles)) is Role.SOLID:
        return None
    title = re.compile(r"(?<![^\W\d_])" + r"[\W\d_]*".join(words.split()) + r"(?![^\W\d_])", re.I)
    # In doors.obj, or in a drawing, a label that only some parts have means what it says.
    if is_only_nouns(words) or not len(parts[0].triangles):
        return title if all(title.search(f"{part.name} / {part.layer}") for part in parts) else None
    return title


def role_of(part: Part) -> Role:
    """A part's role by its labels alone."""
    # A model converted from IFC keeps each class in its object's name.
    stated = _ROLE_OF_KIND.get(part.kind or "".join(_IFC_CLASS.findall(part.name)[-1:]))
    if part.hidden:
        return Role.IGNORED
    if stated is not None and stated is not Role.SOLID:
        return stated
    if not len(part.triangles):
        return _role_of_lines(part) if stated is None else stated
    is_clear = part.opacity < _SEE_THROUGH_BELOW
    if stated is not None:  # a class outranks names: a wall of glass wool is a wall
        return Role.GLASS if is_clear else stated
    nouns = _nouns(part, False)
    if Noun.DOOR in nouns:
        return Role.DOOR
    if names_water(part.material):
        return Role.IGNORED
    if is_clear or names_glass(part.material) or Noun.GLASS in nouns:
        return Role.GLASS
    return Role.SOLID


def _nouns(part: Part, is_drawn: bool) -> tuple[Noun | None, Noun | None]:
    """Of the name and of the layer. In "First floor / Door 2 / Leaf", the innermost noun counts."""
    levels = [noun_of(level, is_drawn) for level in reversed(part.name.split(" / "))]
    return next(filter(None, levels), None), noun_of(part.layer, is_drawn)


def _role_of_lines(part: Part) -> Role:
    name, layer = nouns = _nouns(part, True)
    # A block called "Stair core" or "Toilets" may hold walls and doors, on their own layers.
    if Noun.CLUTTER in nouns or layer is Noun.LEVEL or (name is Noun.LEVEL and not layer):
        return Role.IGNORED
    if Noun.DOOR in nouns:
        return Role.DOOR
    return Role.GLASS if Noun.GLASS in nouns else Role.SOLID


def matching(parts: Sequence[Part], pattern: str) -> Array:
    """A mask of the parts named by "layer:A-WALL", or by "*wall*" in any label and case."""
    field, _, text = pattern.partition(":")
    fields, text = ((field.lower(),), text) if field.lower() in LABELS else (LABELS, pattern)
    text = text.casefold()
    labels = [[getattr(part, field).casefold() for field in fields] for part in parts]
    distinct = {label for own in labels for label in own}
    named = {text} & distinct or {label for label in distinct if fnmatchcase(label, text)}
    return np.array([not named.isdisjoint(own) for own in labels], bool)


def overruled(parts: Sequence[Part], roles: Array, rules: Iterable[tuple[str, str]]) -> Array:
    """`roles` after users' (pattern, role name) rules. The last rule that fits a part wins."""
    roles = roles.copy()
    for pattern, name in rules:
        if name not in ROLE_NAMES:
            raise InputError(f"A role is one of {', '.join(ROLE_NAMES)}, not {name!r}.")
        roles[matching(parts, pattern)] = ROLE_NAMES.index(name)
    return roles
