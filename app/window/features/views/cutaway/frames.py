"""One picture of the cutaway with its walk. Making one needs no widget, so a job does it."""

import time
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from sightwalk.app.window.results.maps import Mapped
from sightwalk.app.window.results.routes import Route
from sightwalk.app.window.theme import Palette, translucent
from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.study.looks import MapStyle, Span, colours_of
from sightwalk.core.views.cutaway import Cutaway, Drape, Orbit, Picture, is_seen
from sightwalk.core.views.slices import slice_of

_WALK_POINTS = 1200
_WALK_RISE = 0.15


class Colouring(NamedTuple):
    mapped: Mapped
    style: MapStyle
    layer: str
    span: Span
    is_outdated: bool


class Wish(NamedTuple):
    """All that a picture depends on."""

    building: Building
    orbit: Orbit
    colours: Palette
    colouring: Colouring | None
    route: Route | None
    size: tuple[int, int]
    """Of the widget. The picture may have more pixels, or fewer."""


@dataclass(frozen=True, eq=False)
class CutawayPicture:
    wish: Wish
    cutaway: Cutaway
    picture: Picture
    image: QImage
    seconds: float

    def point_of(self, place: tuple[float, float, float]) -> QPointF | None:
        """Where the widget shows a standing place."""
        lens = self.picture.lens
        [(x, y, depth)] = self.cutaway.project(np.array([place]), self.wish.orbit, lens)
        return QPointF(x, y) * (self.wish.size[0] / lens.width) if depth > 0 else None


_cutaway_of = lru_cache(maxsize=1)(Cutaway)


@lru_cache(maxsize=1)
def _drape(colouring: Colouring) -> Drape:
    mapped, style, layer, span, _ = colouring
    return Drape(mapped.cells.grid, colours_of(style, layer, mapped.cells.layers[layer], span))


def draw_frame(wish: Wish, scale: float, most: float) -> CutawayPicture:
    """Draw `scale` pixels for each of the widget's, and smooth them down to `most` at most."""
    cutaway, drape = _cutaway_of(wish.building), wish.colouring and _drape(wish.colouring)
    began, size = time.perf_counter(), QSize(*wish.size) * scale
    shape = size.width(), size.height()
    picture = cutaway.draw(wish.orbit, shape, _tones(wish.colours), drape)
    image = QImage(picture.rgba.data, *shape, QImage.Format.Format_RGBX8888)
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    if scale > most:
        image = image.scaled(
            QSize(*wish.size) * most, mode=Qt.TransformationMode.SmoothTransformation
        )
    if wish.route is not None:
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(image.width() / wish.size[0], image.height() / wish.size[1])
            _paint_walk(painter, wish, wish.route, cutaway, picture)
    return CutawayPicture(wish, cutaway, picture, image, time.perf_counter() - began)


def _tones(colours: Palette) -> Array:
    wall, paper = QColor(colours.wall), QColor(colours.paper)
    is_light = paper.lightness() > wall.lightness()
    faces = (colours.floor, colours.paper) if is_light else (colours.rule, colours.low)
    cut = colours.muted if is_light else colours.wall
    names = *faces, cut, colours.glass, colours.paper
    return np.array([QColor(name).toTuple() for name in names])[:, :3]


def _paint_walk(
    painter: QPainter, wish: Wish, route: Route, cutaway: Cutaway, picture: Picture
) -> None:
    metres = np.linspace(0, route.length, min(int(route.length / 0.2) + 2, _WALK_POINTS))
    places = np.column_stack([np.interp(metres, route.walked, axis) for axis in route.points.T])
    projected = cutaway.project(places, wish.orbit, picture.lens, _WALK_RISE)
    points = [QPointF(x, y) for x, y in projected[:, :2] * wish.size[0] / picture.lens.width]
    slices, seen = slice_of(wish.building, places[:, 2]), is_seen(picture, projected)
    in_front, colours = projected[:, 2] > 1, wish.colours
    runs = np.flatnonzero((np.diff(slices) != 0) | np.diff(seen) | np.diff(in_front)) + 1
    clear = []
    for run in np.split(np.arange(len(points)), runs):
        first, before = run[0], max(run[0] - 1, 0)
        if not in_front[[before, first]].all():
            continue
        if slices[before] != slices[first]:  # across the gap between two storeys
            painter.setPen(QPen(QColor(colours.accent), 1.3, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(points[before], points[first]))
            before = first
        line = QPolygonF(points[before : run[-1] + 1])
        if seen[first]:
            clear.append(line)
        else:
            painter.setPen(QPen(translucent(colours.accent, 0.4), 1.3))
            painter.drawPolyline(line)
    for colour, width in ((translucent(colours.paper, 0.85), 4.2), (QColor(colours.accent), 2.2)):
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        for line in clear:
            painter.drawPolyline(line)
