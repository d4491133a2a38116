"""Frames that stand clear round the views of a sheet, as against the walls of a hall."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.drawings.lines import lengths_of
from sightwalk.core.building.interpretation.sheets.stack import SheetLines
from sightwalk.core.building.interpretation.sheets.views import pieces_of

_MOST_RULES = 3000
_MOST_TRIED = 40
_MOST_INK = 4.0
"""The length of a frame's rules, in times its perimeter."""
_SMALLEST_PLAN = 20.0
_THICKEST_WALL = 0.6


class SheetFrame(NamedTuple):
    members: Array
    is_ruled: bool
    """It has a title block: closed cells that leave most of it clear."""


def find_frames(sheet: SheetLines, own: Array, titles: Array, is_traced: bool) -> list[SheetFrame]:
    """Among the lines at `own`. `titles` are points, and a traced line always has two sides."""
    pieces = pieces_of(sheet.lines, own)
    hulls = np.array([piece.hull for piece in pieces], object)
    frames: dict[int, SheetFrame] = {}
    for index in reversed(range(min(len(pieces), _MOST_TRIED))):
        members, hull = pieces[index].members, hulls[index]
        inside = shapely.contains_properly(hull, hulls)
        held = np.sort(shapely.area(np.delete(hulls, [*frames, *np.flatnonzero(~inside)])))
        if len(members) > _MOST_RULES or sheet.is_door[members].any() or not len(held):
            continue
        if not (_SMALLEST_PLAN < held[-1] < 0.8 * hull.area and held.sum() > 0.04 * hull.area):
            continue
        if lengths_of(sheet.lines[members]).sum() > (1 + is_traced) * _MOST_INK * hull.length:
            continue
        lines = shapely.linestrings(sheet.lines[members])
        if (cells := _cells(lines, hull)) is None:
            continue
        is_ruled = len(cells) > 1 and cells.max() > 0.65 * cells.sum()
        is_titled = shapely.contains(hull, titles).any()
        beside = hull.exterior.buffer(_THICKEST_WALL)
        is_double = shapely.length(shapely.intersection(lines, beside)).sum() > 1.7 * hull.length
        if is_double and not is_traced and not (is_ruled and is_titled):
            continue
        holds_more = inside[list(frames)].any() or (held > 0.2 * held[-1]).sum() > 1
        if is_titled or holds_more or (is_traced and (is_ruled or inside.mean() > 0.4)):
            frames[index] = SheetFrame(members, bool(is_ruled))
    return list(frames.values())


def _cells(lines: Array, hull: shapely.Geometry) -> Array | None:
    """The areas that lines close off, if they make a rectangle with few rules across it."""
    middle = hull.buffer(-0.2 * np.sqrt(hull.area))
    if hull.area < 0.9 * hull.minimum_rotated_rectangle.area:
        return None
    if shapely.length(shapely.intersection(lines, middle)).sum() > 1.1 * middle.length:
        return None
    pen = min(hull.length / 1000, 0.2)  # too thin to close a doorway
    ink = shapely.union_all(shapely.buffer(lines, pen, cap_style="square"))
    rings = [ring for part in shapely.get_parts(ink) for ring in part.interiors]
    cells = [cell for cell in map(shapely.Polygon, rings) if cell.area > pen * cell.length]
    whole = shapely.GeometryCollection(cells).minimum_rotated_rectangle
    areas = np.array([cell.area for cell in cells])
    return areas if areas.sum() > 0.9 * max(whole.area, 0.8 * hull.area) else None
