"""What each part of a file does to sight and to walking, from its type, opacity and name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import lru_cache
from unicodedata import normalize

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.line_names import names_no_obstacle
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
    "IfcVirtualElement IfcSpatialZone text dimension hatch border cutout detail",
}
_IFC_CLASS = re.compile(r"\bIfc[A-Za-z]+")
_ROLE_OF_KIND = {kind: role for role, kinds in _KINDS.items() for kind in kinds.split()}


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


_STRUCTURE = _any_of(
    "walls? floors? slabs? roofs? ceilings? stairs? ramps? columns? cols? partitions? "
    r"\w*wand wände murs? muros? pared(es)? paredes? paret[ei] muri"
)
_DOOR = _any_of(
    r"doors? \w*tür(en)? \w*tuer(en)? portes? puertas? portas? deur(en)? dörr drzwi двер\w+ 门 "
    r"on\shinge on\srail"
)
_GLASS = _any_of(
    r"glass glas glaz(ed|ing)? translucent verre vitre vidrio vetro vidro windows? fenster "
    r"fen[eê]tres? ventanas? finestr[ae] janelas? окн[оа] 窗 curtain\swalls?"
)
_WATER = _any_of("water wasser agua eau acqua")


@lru_cache(maxsize=2**14)
def _words(label: str) -> str:
    """ "xref|A-DoorFrame_02" as "a door frame"."""
    own = re.split(r"\||\$\d+\$", normalize("NFKC", label))[-1]
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", own))).lower()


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
    words = _words(file_name)
    if not parts or role_of(Part(words, parts[0].triangles)) is Role.SOLID:
        return None
    title = re.compile(r"(?<![^\W\d_])" + r"[\W\d_]*".join(words.split()) + r"(?![^\W\d_])", re.I)
    # In doors.obj, or in a drawing, a label that only some parts have means what it says.
    is_plain = not _STRUCTURE.sub("", _GLASS.sub("", _DOOR.sub("", words))).strip()
    if is_plain or not len(parts[0].triangles):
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
    named = [] if stated is not None else [_words(_telling(part.name)), _words(part.layer)]
    if not len(part.triangles):
        return _role_of_lines(named)
    if any(_DOOR.search(words) and not _STRUCTURE.search(words) for words in named):
        return Role.DOOR
    if _WATER.search(_words(part.material)):
        return Role.IGNORED
    if part.opacity < _SEE_THROUGH_BELOW or _GLASS.search(_words(part.material)):
        return Role.GLASS
    if any(_GLASS.search(words) and not _is_structure(words) for words in named):
        return Role.GLASS
    return Role.SOLID


def _telling(name: str) -> str:
    """The innermost level of "First floor / Door 2 / Leaf" that says what the part is."""
    for level in reversed(name.split(" / ")):
        if any(pattern.search(_words(level)) for pattern in (_DOOR, _GLASS, _STRUCTURE)):
            return level
    return name


def _is_structure(words: str) -> bool:
    return bool(_STRUCTURE.search(re.sub(r"(glass|curtain) wall", "", words)))


def _role_of_lines(named: Sequence[str]) -> Role:
    if names_no_obstacle(named):
        return Role.IGNORED
    for pattern, role in ((_DOOR, Role.DOOR), (_GLASS, Role.GLASS)):
        if any(pattern.search(words) and not _is_structure(words) for words in named):
            return role
    return Role.SOLID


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
