"""Splits a drawing's parts, and gives each piece the kind of thing that its lines show."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.drawings import markup
from sightwalk.core.building.drawings.lines import marked
from sightwalk.core.building.drawings.scale import find_scale
from sightwalk.core.building.drawings.sheet import find_border
from sightwalk.core.building.drawings.swings import Swing, across_doorways, find_swings
from sightwalk.core.building.frame import Frame
from sightwalk.core.building.inside import inside_of
from sightwalk.core.building.roles import Role, role_of
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.building.strays import without_strays
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint

_DOOR_WIDTHS = (0.4, 1.6)
_OPENING = re.compile(r"opening|opng|öffnung|ouverture|hueco", re.IGNORECASE)
_MARKUP = ("text", "dimension", "hatch")


@dataclass
class _Linework:
    """Every line of a drawing, with its part, that part's role and the kind found for it."""

    lines: Array
    part: Array
    role: Array
    kind: Array

    def undecided(self, up_to: Role = Role.SOLID) -> Array:
        return np.flatnonzero((self.kind == "") & (self.role <= up_to))

    def name(self, kind: str, find: Callable[[Array], Array], scale: float) -> None:
        """Give a kind to the solid lines that `find` marks, unless it leaves no walls."""
        checkpoint("Understanding the drawing")
        if len(own := self.undecided()) and not (found := find(self.lines[own] * scale)).all():
            self.kind[own[found]] = kind


def sort_drawing(scene: Scene, settings: ImportSettings) -> tuple[tuple[Part, ...], Frame]:
    parts = scene.parts
    if scene.floor is not None or _is_list_of_walls(scene) or not parts:
        return parts, Frame(settings.scale or scene.metres_per_unit or 1.0, "z")
    part = np.repeat(np.arange(len(parts)), [len(own.lines) for own in parts])
    roles = np.array([role_of(own) for own in parts])
    lines = np.concatenate([own.lines for own in parts])
    work = _Linework(lines, part, roles[part], np.full(len(part), "", "U9"))
    dashed = np.array([own.kind == "dashed" for own in parts])[part]

    # Swings are often dashed, and may lie on any layer that is shown.
    shown = np.flatnonzero(~np.array([own.hidden or own.kind in _MARKUP for own in parts])[part])
    swings = [swing._replace(lines=shown[swing.lines]) for swing in find_swings(lines[shown])]
    swings = [swing for swing in swings if (work.role[swing.lines] <= Role.DOOR).any()]
    work.name("detail", lambda _: dashed[work.undecided()], 1.0)
    annotated = bool(swings) or any(own.kind in _MARKUP for own in parts)
    work.name("border", lambda own: find_border(own, annotated), 1.0)
    swings = [swing for swing in swings if work.kind[swing.lines[0]] != "border"]

    if settings.scale:
        frame = Frame(settings.scale, "z")
    else:
        walls = lines[work.undecided(Role.GLASS)]
        walls = walls[without_strays(walls)] if len(walls) else walls
        frame = find_scale(walls, swings, scene.metres_per_unit, False)
    scale = frame.metres_per_unit
    doors = [swing for swing in swings if _DOOR_WIDTHS[0] < swing.width * scale < _DOOR_WIDTHS[1]]
    # A drawing with no sign of anything but walls keeps every line.
    if doors or (work.kind == "border").any() or any(own.kind in _MARKUP for own in parts):
        work.kind[marked(len(lines), *(door.lines for door in doors))] = "swing"
        work.name("text", markup.find_lettering, scale)
        work.name("dimension", markup.find_dimensions, scale)
        work.name("hatch", markup.find_hatching, scale)
        work = _with_thresholds(work, doors)
        work.name("window", markup.find_windows, scale)
    _name_openings(work, parts, scale)
    return _split(parts, work), frame


def _is_list_of_walls(scene: Scene) -> bool:
    """Walls in metres, as `scene_from_segments` makes them, need no guessing."""
    labels = [(part.name, part.layer, part.material) for part in scene.parts]
    return labels == [("walls", "", "")] and scene.metres_per_unit == 1.0


def _with_thresholds(work: _Linework, doors: list[Swing]) -> _Linework:
    own = work.undecided(Role.GLASS)
    pieces, source, crossing = across_doorways(work.lines[own], doors)
    rest = np.setdiff1d(np.arange(len(work.lines)), own)
    source = np.concatenate([own[source], rest])
    kind = work.kind[source]
    kind[np.flatnonzero(crossing)] = "threshold"
    lines = np.concatenate([pieces, work.lines[rest]])
    return _Linework(lines, work.part[source], work.role[source], kind)


def _name_openings(work: _Linework, parts: tuple[Part, ...], scale: float) -> None:
    """On a layer of openings, what is in an outer wall is a window and the rest is a door."""
    named = np.array([bool(_OPENING.search(part.layer)) for part in parts])[work.part]
    standing = work.undecided(Role.DOOR)
    own = named & (work.role == Role.SOLID) & np.isin(work.kind, ("", "window"))
    if not own.any() or named[standing].all():
        return
    lines = work.lines[np.union1d(standing, np.flatnonzero(own | (work.kind == "threshold")))]
    inside = inside_of(lines[without_strays(lines)] * scale)
    edge = shapely.multilinestrings(shapely.get_exterior_ring(shapely.get_parts(inside)))
    outer = shapely.dwithin(edge, shapely.points(work.lines[own].mean(axis=1) * scale), 0.45)
    work.kind[own] = np.where(outer, "window", "threshold")


def _split(parts: tuple[Part, ...], work: _Linework) -> tuple[Part, ...]:
    order = np.argsort(work.part, kind="stable")
    members = np.split(order, np.searchsorted(work.part[order], np.arange(1, len(parts))))
    return tuple(
        replace(part, lines=work.lines[own[work.kind[own] == kind]], kind=kind or part.kind)
        for part, own in zip(parts, members, strict=True)
        for kind in np.unique(work.kind[own]).tolist()
    )
