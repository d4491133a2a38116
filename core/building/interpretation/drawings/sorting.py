"""Splits a drawing's parts, and gives each piece the kind of thing that its lines show."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.interior import inside_of
from sightwalk.core.building.interpretation.drawings import markup
from sightwalk.core.building.interpretation.drawings.clutter import (
    CLUTTER,
    MAYBE_CLUTTER,
    MAYBE_WALL,
    with_clutter_told,
)
from sightwalk.core.building.interpretation.drawings.lines import lengths_of, marked, near_pairs
from sightwalk.core.building.interpretation.drawings.pens import is_inked_in, light_pens
from sightwalk.core.building.interpretation.drawings.scale import DEGREE, find_scale
from sightwalk.core.building.interpretation.drawings.sheet import find_border
from sightwalk.core.building.interpretation.drawings.swings import (
    Swing,
    across_doorways,
    find_leaves,
    find_swings,
)
from sightwalk.core.building.interpretation.drawings.walls import choose_walls
from sightwalk.core.building.interpretation.line_names import Noun, names_walls, noun_of
from sightwalk.core.building.interpretation.outliers import without_strays
from sightwalk.core.building.interpretation.roles import Role, role_of, without_file_name
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.work import checkpoint

_DOOR_WIDTHS = (0.4, 1.6)
_LIGHT, _OPENING = "light", "opening"
_MARKUP = ("text", "dimension", "hatch")


@dataclass
class _Linework:
    """Every line of a drawing, with its part, that part's role and the kind found for it."""

    lines: Array
    part: Array
    role: Array
    kind: Array
    unsure: Array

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
    kind, unsure = np.full(len(part), "", "U13"), np.zeros(len(part), bool)
    work = _Linework(lines, part, roles[part], kind, unsure)

    swings = _swings(work, parts)
    has_markup = any(own.kind in _MARKUP for own in parts)
    # Among unbroken walls, a dashed one is overhead or to be pulled down.
    unbroken = {own.layer for own in parts if own.kind != "dashed" or not names_walls(own.layer)}
    dashed = work.where(parts, lambda own: own.kind == "dashed" and own.layer in unbroken)
    work.name("detail", lambda own: np.ones(len(own), bool), dashed & work.undecided(), 1.0)
    _name_border(work, parts, has_markup or bool(swings))
    swings = [swing for swing in swings if work.kind[swing.lines[0]] != "border"]
    on_sheet = (work.kind == "border").any()
    if swings or on_sheet:
        _name_light_lines(work, parts)

    is_bare = not (on_sheet or has_markup)
    named = work.where(parts, _is_named_wall)

    def frame_of(*readings: Array) -> Frame:
        if settings.scale:
            return Frame(settings.scale, "z")
        return find_scale(lines, readings, swings, scene, settings)

    # Walls tell the unit and the unit tells the walls, so the likeliest walls go first.
    standing = work.undecided(Role.GLASS) & ~marked(len(lines), *(own.lines for own in swings))
    frame = frame_of(*_likely_walls(work, parts, standing, named))
    for is_last in (False, True):
        scale = frame.metres_per_unit
        tried, doors = _at_scale(work, scene, swings, scale, is_bare)
        walls = standing & (tried.kind == "")
        if is_last or not (tried.kind == CLUTTER).any():
            break
        if (frame := frame_of(walls)).metres_per_unit == scale:
            break
    work = _with_thresholds(tried, doors, scale)
    if doors or not is_bare:
        work.name("window", markup.find_windows, work.undecided(), scale)
        unnamed = work.undecided() & ~work.where(parts, _is_named_wall)
        work.name("window", markup.find_panes, unnamed, scale)
    _name_openings(work, parts, scale)
    _name_frames(work, parts, scale)
    work.kind[work.kind == _LIGHT] = "detail"
    if scale == DEGREE and not settings.scale:
        work.lines = work.lines * [np.cos(np.radians(lines[0, 0, 1])), 1]
    work.kind[work.unsure & work.undecided()] = MAYBE_WALL
    work.kind[work.unsure & (work.kind == CLUTTER)] = MAYBE_CLUTTER
    parts = _split(parts, work)
    return parts, with_clutter_told(frame, parts, settings)


def _is_named_wall(part: Part) -> bool:
    return names_walls(part.layer) or names_walls(part.name.split(" / ")[-1])


def _groups(work: _Linework, parts: tuple[Part, ...]) -> Array:
    """A number for each line's layer and pen. A layer's blocks are apart from its own lines."""
    keys = [(p.layer, p.material, p.kind, p.name in (p.layer, p.material)) for p in parts]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    return np.array([numbers[key] for key in keys])[work.part]


def _likely_walls(
    work: _Linework, parts: tuple[Part, ...], standing: Array, named: Array
) -> list[Array]:
    """Masks of the lines to measure: all, those named as walls, or those of a large layer."""
    group, length = _groups(work, parts), lengths_of(work.lines) * standing
    if (named & standing).sum() >= 20 and length[named].sum() > 0.05 * length.sum():
        return [named & standing]
    totals, whole = np.bincount(group, length), length.sum()
    largest = [own for own in np.argsort(-totals)[:5] if 0.03 * whole < totals[own] < 0.97 * whole]
    return [standing, *(standing & (group == own) for own in largest)]


def _at_scale(
    work: _Linework, scene: Scene, swings: list[Swing], scale: float, is_bare: bool
) -> tuple[_Linework, list[Swing]]:
    """A copy of `work` with its swings, markup and clutter named, and its doors."""
    work, parts = replace(work, kind=work.kind.copy(), unsure=work.unsure.copy()), scene.parts
    doors = [swing for swing in swings if _DOOR_WIDTHS[0] < swing.width * scale < _DOOR_WIDTHS[1]]
    work.kind[marked(len(work.lines), *(door.lines for door in doors))] = "swing"
    # A drawing with no sign of anything but walls keeps every line.
    if doors or not is_bare:
        _name_markup(work, parts, scale)
    group, among = _groups(work, parts), work.undecided()
    among &= ~work.where(parts, _is_named_opening) & (lengths_of(work.lines) > 0)
    if not among.any() or scene.is_footprints or (scene.is_picture and not np.ptp(group[among])):
        return work, doors
    origin, own = work.lines[among][0, 0], np.flatnonzero(among)
    lines = (work.lines - origin) * scale
    choice = choose_walls(
        lines[own],
        group[own],
        work.where(parts, _is_named_wall)[own],
        np.bincount(group, lengths_of(lines) * (work.kind == "hatch")),
        lines[work.undecided(Role.DOOR) & ~among],
        (np.reshape([door.hinge for door in doors], (-1, 2)) - origin) * scale,
        is_bare and not doors,
    )
    if choice.walls.any():
        work.kind[own[~choice.walls]] = CLUTTER
        work.kind[own[choice.openings]] = _OPENING
        work.unsure[own] = choice.unsure
    return work, doors


def _is_named_opening(part: Part) -> bool:
    return noun_of(part.layer, True) is Noun.OPENING


def _swings(work: _Linework, parts: tuple[Part, ...]) -> list[Swing]:
    unlikely = work.where(
        parts, lambda part: is_inked_in(part.material) or part.kind in ("fill", "threshold")
    )
    own = np.flatnonzero(work.undecided(Role.DOOR) & ~unlikely)
    swings = find_swings(work.lines[own], work.part[own])
    return [swing._replace(lines=own[swing.lines]) for swing in swings]


def _name_border(work: _Linework, parts: tuple[Part, ...], annotated: bool) -> None:
    among = work.undecided()
    walls = work.where(parts, lambda part: names_walls(part.layer))[among]

    def unless_walls(lines: Array) -> Array:
        border = find_border(lines, annotated)
        if not border.any() or walls[border].any():
            return np.zeros(len(lines), bool)
        # The outer face of a wall has the inner face along all of it.
        reach = 0.02 * lengths_of(lines[border]).max()
        faced = near_pairs(lines[border].mean(axis=1), lines[~border], reach)[0]
        return border & (len(np.unique(faced)) < border.sum())

    work.name("border", unless_walls, among, 1.0)


def _name_light_lines(work: _Linework, parts: tuple[Part, ...]) -> None:
    materials, pen = np.unique([part.material for part in parts], return_inverse=True)
    among = work.undecided()
    if len(materials) > 1 and among.any():
        light = light_pens(materials.tolist(), work.lines[among], pen[work.part[among]])
        walls = work.where(parts, lambda part: names_walls(part.layer))[among]
        work.kind[np.flatnonzero(among)[light & ~walls]] = _LIGHT


def _name_markup(work: _Linework, parts: tuple[Part, ...], scale: float) -> None:
    named = work.where(parts, _is_named_wall)

    def unnamed() -> Array:
        return work.undecided() & ~named

    for index, part in enumerate(parts):
        if part.kind == "fill" and not is_inked_in(part.material):
            work.name("hatch", markup.find_floor_fill, unnamed() & (work.part == index), scale)
    work.name("text", markup.find_lettering, unnamed(), scale)
    work.name("dimension", markup.find_dimensions, unnamed(), scale)
    group, among = _groups(work, parts), unnamed()
    for own in np.flatnonzero(np.bincount(group, among) >= 6):
        work.name("hatch", markup.find_hatching, among & (group == own), scale)


def _with_thresholds(work: _Linework, doors: list[Swing], scale: float) -> _Linework:
    leaves = find_leaves(
        work.lines[(work.kind == "") & (work.role == Role.DOOR)] * scale,
        work.lines[work.undecided()] * scale,
        [door.scaled(scale) for door in doors],
    )
    doors = doors + [leaf.scaled(1 / scale) for leaf in leaves]
    among = work.undecided(Role.GLASS) | np.isin(work.kind, (_LIGHT, _OPENING))
    pieces, source, crossing = across_doorways(work.lines[among], doors)
    source = np.concatenate([np.flatnonzero(among)[source], np.flatnonzero(~among)])
    kind = work.kind[source]
    kind[np.flatnonzero(crossing)] = "threshold"
    lines = np.concatenate([pieces, work.lines[~among]])
    return _Linework(lines, work.part[source], work.role[source], kind, work.unsure[source])


def _name_openings(work: _Linework, parts: tuple[Part, ...], scale: float) -> None:
    """What fills a gap in an outer wall is a window, if drawn lightly or on an openings layer."""
    named = work.where(parts, _is_named_opening)
    named &= (work.role == Role.SOLID) & np.isin(work.kind, ("", "window"))
    named |= work.kind == _OPENING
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


def _name_frames(work: _Linework, parts: tuple[Part, ...], scale: float) -> None:
    """A sash that is drawn on another layer than its window would blind it."""
    is_glass = (work.kind == "window") | ((work.kind == "") & (work.role == Role.GLASS))
    if len(glass := work.lines[is_glass] * scale):
        unnamed = work.undecided() & ~work.where(parts, _is_named_wall)
        work.name("window", lambda lines: markup.find_frames(lines, glass), unnamed, scale)


def _split(parts: tuple[Part, ...], work: _Linework) -> tuple[Part, ...]:
    order = np.argsort(work.part, kind="stable")
    members = np.split(order, np.searchsorted(work.part[order], np.arange(1, len(parts))))
    return tuple(
        replace(part, lines=work.lines[own[work.kind[own] == kind]], kind=kind or part.kind)
        for part, own in zip(parts, members, strict=True)
        for kind in np.unique(work.kind[own]).tolist()
    )
