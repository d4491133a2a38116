"""Splits a drawing's parts, and gives each piece the kind of thing that its lines show."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.interior import inside_of
from sightwalk.core.building.interpretation.drawings import markup
from sightwalk.core.building.interpretation.drawings.lines import lengths_of, marked, near_pairs
from sightwalk.core.building.interpretation.drawings.pens import is_inked_in, light_pens
from sightwalk.core.building.interpretation.drawings.scale import find_scale
from sightwalk.core.building.interpretation.drawings.sheet import find_border
from sightwalk.core.building.interpretation.drawings.swings import (
    Swing,
    across_doorways,
    find_swings,
)
from sightwalk.core.building.interpretation.line_names import Noun, names_walls, noun_of
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.building.interpretation.roles import Role, role_of, without_file_name
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint

_DOOR_WIDTHS = (0.4, 1.6)
_LIGHT = "light"
_MARKUP = ("text", "dimension", "hatch")


@dataclass
class _Linework:
    """Every line of a drawing, with its part, that part's role and the kind found for it."""

    lines: Array
    part: Array
    role: Array
    kind: Array

    def undecided(self, up_to: Role = Role.SOLID) -> Array:
        return (self.kind == "") & (self.role <= up_to)

    def name(self, kind: str, find: Callable[[Array], Array], among: Array, scale: float) -> None:
        """Give a kind to the lines that `find` marks `among` some, unless it leaves no walls."""
        checkpoint("Understanding the drawing")
        if len(own := np.flatnonzero(among)):
            found = own[find(self.lines[own] * scale)]
            if self.undecided().sum() > self.undecided()[found].sum():
                self.kind[found] = kind

    def where(self, parts: tuple[Part, ...], holds: Callable[[Part], bool]) -> Array:
        return np.array([holds(part) for part in parts])[self.part]


def sort_drawing(scene: Scene, settings: ImportSettings) -> tuple[tuple[Part, ...], Frame]:
    parts = scene.parts
    if scene.floor is not None or scene.is_all_walls or not parts:
        return parts, Frame(settings.scale or scene.metres_per_unit or 1.0, "z")
    part = np.repeat(np.arange(len(parts)), [len(own.lines) for own in parts])
    roles = np.array([role_of(own) for own in without_file_name(parts, scene.name)])
    lines = np.concatenate([own.lines for own in parts])
    work = _Linework(lines, part, roles[part], np.full(len(part), "", "U9"))

    swings = _swings(work, parts)
    has_markup = any(own.kind in _MARKUP for own in parts)
    dashed = work.where(parts, lambda own: own.kind == "dashed" and not names_walls(own.layer))
    work.name("detail", lambda own: np.ones(len(own), bool), dashed & work.undecided(), 1.0)
    _name_border(work, parts, has_markup or bool(swings))
    swings = [swing for swing in swings if work.kind[swing.lines[0]] != "border"]
    on_sheet = (work.kind == "border").any()
    if swings or on_sheet:
        _name_light_lines(work, parts)

    if settings.scale:
        frame = Frame(settings.scale, "z")
    else:
        walls = lines[work.undecided(Role.GLASS)]
        frame = find_scale(walls[without_strays(walls)] if len(walls) else walls, swings, scene)
    scale = frame.metres_per_unit
    doors = [swing for swing in swings if _DOOR_WIDTHS[0] < swing.width * scale < _DOOR_WIDTHS[1]]
    # A drawing with no sign of anything but walls keeps every line.
    if doors or on_sheet or has_markup:
        work.kind[marked(len(lines), *(door.lines for door in doors))] = "swing"
        work = _without_markup(work, parts, doors, scale)
    _name_openings(work, parts, scale)
    work.kind[work.kind == _LIGHT] = "detail"
    return _split(parts, work), frame


def _swings(work: _Linework, parts: tuple[Part, ...]) -> list[Swing]:
    unlikely = work.where(parts, lambda part: is_inked_in(part.material) or part.kind == "fill")
    own = np.flatnonzero(work.undecided(Role.DOOR) & ~unlikely)
    swings = find_swings(work.lines[own], work.part[own])
    return [swing._replace(lines=own[swing.lines]) for swing in swings]


def _name_border(work: _Linework, parts: tuple[Part, ...], annotated: bool) -> None:
    among = work.undecided()
    walls = work.where(parts, lambda part: names_walls(part.layer))[among]

    def unless_walls(lines: Array) -> Array:
        border = find_border(lines, annotated)
        return border & ~walls[border].any()

    work.name("border", unless_walls, among, 1.0)


def _name_light_lines(work: _Linework, parts: tuple[Part, ...]) -> None:
    materials, pen = np.unique([part.material for part in parts], return_inverse=True)
    among = work.undecided()
    if len(materials) > 1 and among.any():
        light = light_pens(materials.tolist(), work.lines[among], pen[work.part[among]])
        walls = work.where(parts, lambda part: names_walls(part.layer))[among]
        work.kind[np.flatnonzero(among)[light & ~walls]] = _LIGHT


def _without_markup(
    work: _Linework, parts: tuple[Part, ...], doors: list[Swing], scale: float
) -> _Linework:
    def unnamed() -> Array:
        return work.undecided() & ~work.where(parts, lambda part: names_walls(part.layer))

    for index, part in enumerate(parts):
        if part.kind == "fill" and not is_inked_in(part.material):
            work.name("hatch", markup.find_floor_fill, unnamed() & (work.part == index), scale)
    work.name("text", markup.find_lettering, unnamed(), scale)
    work.name("dimension", markup.find_dimensions, unnamed(), scale)
    work.name("hatch", markup.find_hatching, unnamed(), scale)
    work = _with_thresholds(work, doors)
    work.name("window", markup.find_windows, work.undecided(), scale)
    work.name("window", markup.find_panes, unnamed(), scale)
    return work


def _with_thresholds(work: _Linework, doors: list[Swing]) -> _Linework:
    among = work.undecided(Role.GLASS) | (work.kind == _LIGHT)
    pieces, source, crossing = across_doorways(work.lines[among], doors)
    source = np.concatenate([np.flatnonzero(among)[source], np.flatnonzero(~among)])
    kind = work.kind[source]
    kind[np.flatnonzero(crossing)] = "threshold"
    lines = np.concatenate([pieces, work.lines[~among]])
    return _Linework(lines, work.part[source], work.role[source], kind)


def _name_openings(work: _Linework, parts: tuple[Part, ...], scale: float) -> None:
    """What fills a gap in an outer wall is a window, if drawn lightly or on an openings layer."""
    named = work.where(parts, lambda part: noun_of(part.layer, True) is Noun.OPENING)
    named &= (work.role == Role.SOLID) & np.isin(work.kind, ("", "window"))
    walls = (work.undecided(Role.DOOR) | np.isin(work.kind, ("window", "threshold"))) & ~named
    lines = work.lines * scale
    light = np.flatnonzero((work.kind == _LIGHT) & (lengths_of(lines) > 0.3))
    if not walls.any() or not (named.any() or len(light)):
        return
    touching = marked(2 * len(light), near_pairs(lines[light].reshape(-1, 2), lines[walls], 0.2)[0])
    filling = named | marked(len(lines), light[touching.reshape(-1, 2).all(axis=1)])
    standing = lines[walls | filling]
    inside = inside_of(standing[without_strays(standing)])
    edge = shapely.multilinestrings(shapely.get_exterior_ring(shapely.get_parts(inside)))
    shapely.prepare(edge)
    places = shapely.points(np.array([[0.8, 0.2], [0.2, 0.8]]) @ lines[filling])
    work.kind[named] = "threshold"
    reach = np.where(named[filling], 0.45, 0.3)[:, None]
    work.kind[np.flatnonzero(filling)[shapely.dwithin(edge, places, reach).all(axis=1)]] = "window"


def _split(parts: tuple[Part, ...], work: _Linework) -> tuple[Part, ...]:
    order = np.argsort(work.part, kind="stable")
    members = np.split(order, np.searchsorted(work.part[order], np.arange(1, len(parts))))
    return tuple(
        replace(part, lines=work.lines[own[work.kind[own] == kind]], kind=kind or part.kind)
        for part, own in zip(parts, members, strict=True)
        for kind in np.unique(work.kind[own]).tolist()
    )
