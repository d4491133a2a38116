"""The walk in the plan: its path in the colours of a layer, the visitor and their isovist."""

import math
from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF, QRadialGradient

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.colour_key import paint_colour_key
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.results.retraced import surprise_for
from sightwalk.app.window.results.routes import Experience, Route
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import LIGHT, pen, translucent
from sightwalk.app.window.workspace import BUILDING, WALKING, Watched, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.study.looks import Span, colours_of

BADGE_RADIUS = 8.0
MOST_BADGES = 60
"""With more waypoints in view, they are dots."""
STRAND = 48  # points a call: Qt holds the GIL while it draws
DETAIL = 4  # pixels between the points that are drawn


def install(shell: Shell) -> None:
    shell.add_layer(path := Path(shell.workspace))
    shell.commands["Waypoints"].toggled.connect(path.editing.set)
    shell.add_layer(Visitor(shell.workspace))


def strands(route: Route, storey: int, camera: Camera) -> Iterator[tuple[Array, Array]]:
    """Short pieces of the route that are in view: their pixels, and the metres walked at each."""
    kept = np.diff(route.walked * camera.scale // DETAIL, prepend=-1) > 0
    kept[[-1, *route.marks]] = True
    boards = np.append(route.rides, False)
    kept |= boards | np.roll(boards, 1)
    pixels, walked = _pixels(route.points[kept], camera), route.walked[kept]
    shown = (route.storeys[kept] == storey) & _in_view(pixels, camera, 0.3 * camera.scale + 10)
    drawn = (shown[:-1] | shown[1:]) & ~boards[kept][:-1]
    edges = np.flatnonzero(np.diff(drawn, prepend=False, append=False))
    for first, last in edges.reshape(-1, 2).tolist():
        for start in range(first, last, STRAND):
            part = slice(start, min(start + STRAND, last) + 1)
            yield pixels[part], walked[part]


def _pixels(points: Array, camera: Camera) -> Array:
    offsets = (points[:, :2] - (camera.x, camera.y)) * (camera.scale, -camera.scale)
    return offsets + np.array([camera.width, camera.height]) / 2


def _in_view(pixels: Array, camera: Camera, margin: float) -> Array:
    half = np.array([camera.width, camera.height]) / 2
    return (np.abs(pixels - half) < half + margin).all(axis=1)


def paint_badge(painter: QPainter, centre: QPointF, number: int, fill: str, ink: str) -> None:
    """A waypoint's number."""
    use_font(painter, 10 if number < 100 else 8)
    badge = QRectF(0, 0, 2 * BADGE_RADIUS + 4 * (number > 999), 2 * BADGE_RADIUS)
    badge.moveCenter(centre)
    paint_label(painter, badge, str(number), fill, ink, rounding=BADGE_RADIUS)


def walk_colouring(workspace: Workspace) -> tuple[Experience, str, Span] | None:
    """The walk, the layer that colours its path and the range. Surprise, if it lacks the chosen."""
    experience, layer = workspace.shared(Walks).experience.value, workspace.view.layer.value
    profiles = workspace.shared(Profiles)
    if (profile := profiles.shown) and profile.route.length > 0:
        return profile, layer, profiles.span()
    if experience is None or experience.route.length == 0:
        return None
    layer = surprise_for(layer)
    span = workspace.shared(Maps).style.span(layer, experience.colour_range(layer))
    return experience, layer, span


class Path(StillLayer):
    """Over a map it is a plain line, and shows its waypoints only while they are edited."""

    title = "Walks"
    only_for = WALKING
    z = INK + 10

    def __init__(self, workspace: Workspace) -> None:
        self._walks = walks = workspace.shared(Walks)
        self._maps = workspace.shared(Maps)
        sources = walks.route, walks.experience, walks.others, self._maps, workspace.document
        profiles = workspace.shared(Profiles)
        super().__init__(workspace, profiles, *sources)
        self.editing = Watched(False, self)
        self.editing.changed.connect(self.changed)

    def still(self) -> Drawing | None:
        route = self._walks.route.value
        model, walk = self.workspace.shared(Models).model.value, self.workspace.document.state.walk
        if model is None or (building := model.building) is None:
            return None
        colours, storey = self.workspace.theme.colours, self.workspace.view.storey.value
        others, style = self._walks.others.value or [], self._maps.style
        colouring, is_on_map = walk_colouring(self.workspace), self._maps.covers_plan
        has_waypoints = self.editing.value or not is_on_map

        def draw_route(painter: QPainter, camera: Camera, route: Route) -> None:
            pieces = list(strands(route, storey, camera))
            width = min(max(0.35 * camera.scale, 1.6), 4.4)
            # The casing keeps both ends of the ramp visible, on paper and on a map.
            casings = pen(colours.paper, 1.8 * width), pen(colours.muted, 1.27 * width)
            if is_on_map:
                casings = pen(translucent(LIGHT.text, 0.3), 3), pen(LIGHT.paper, 1.2)
            for casing in casings:
                painter.setPen(casing)
                for pixels, _ in pieces:
                    painter.drawPolyline(polygon(pixels))
            if is_on_map or not (pieces and colouring and colouring[0].route is route):
                return
            experience, layer, span = colouring
            ends = np.concatenate([np.hstack([pixels[:-1], pixels[1:]]) for pixels, _ in pieces])
            metres = np.concatenate([walked[:-1] for _, walked in pieces])
            values = np.interp(metres, experience.walked, experience.table[layer])
            inks = colours_of(style, layer, values, span)[:, :3]
            ink = pen(colours.muted, width)
            order = np.argsort(values)[: np.isfinite(values).sum()]
            for index in order.tolist():  # where it passes twice, the higher shows
                ink.setColor(QColor(*inks[index].tolist()))
                painter.setPen(ink)
                painter.drawLine(QLineF(*ends[index].tolist()))

        def draw_waypoints(painter: QPainter, camera: Camera) -> None:
            points = np.array(walk.waypoints).reshape(-1, 3)
            pixels = _pixels(points, camera)
            here = building.storey_of(points[:, 2]) == storey
            shown = np.flatnonzero(here & _in_view(pixels, camera, BADGE_RADIUS))
            steps = np.hypot(*np.diff(pixels[shown], axis=0).T)
            gap = np.median(steps) if len(steps) > 3 else np.inf
            numbered = len(shown) <= MOST_BADGES and gap > 2.5 * BADGE_RADIUS
            painter.setBrush(QColor(colours.paper))
            for index in shown.tolist():
                centre = QPointF(*pixels[index].tolist())
                if numbered or index in (0, len(points) - 1):
                    paint_badge(painter, centre, index + 1, colours.paper, colours.text)
                elif gap > 2 * BADGE_RADIUS:
                    painter.setPen(pen(colours.text))
                    painter.drawEllipse(centre, 2.5, 2.5)

        def draw(painter: QPainter, camera: Camera) -> None:
            faint = pen(translucent(colours.accent, 0.45), 1.8)
            faint.setDashPattern([1.5, 2.5])  # a plain line would pass for part of the building
            painter.setPen(faint)
            for other in others:
                for pixels, _ in strands(other, storey, camera):
                    painter.drawPolyline(polygon(pixels))
            if route is not None:
                draw_route(painter, camera, route)
            if has_waypoints:
                draw_waypoints(painter, camera)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if not self._maps.covers_plan:
            paint_walk_key(painter, camera, self.workspace)


def paint_walk_key(painter: QPainter, camera: Camera, workspace: Workspace) -> None:
    if (colouring := walk_colouring(workspace)) is not None:
        _, layer, span = colouring
        paint_colour_key(painter, camera, workspace, 0, "Walk", layer, span)


class Visitor(Layer):
    title = "Visitor and isovist"
    z = INK + 20

    def __init__(self, workspace: Workspace) -> None:
        self._walks, self._maps = workspace.shared(Walks), workspace.shared(Maps)
        playing = workspace.view.playing
        super().__init__(workspace, workspace.view.cursor, playing)
        # In playback the next frame shows a new isovist, which spares painting twice.
        self._walks.glimpse.changed.connect(lambda: None if playing.value else self.changed.emit())

    def paint(self, painter: QPainter, camera: Camera) -> None:
        glimpse = self._walks.glimpse.value
        if glimpse is None or glimpse.storey != self.workspace.view.storey.value:
            return
        if self.workspace.shared(Stroll).has_own_isovist:
            return
        colour, isovist = self.workspace.theme.colours.isovist, glimpse.isovist
        if not self._maps.covers_plan:  # a tint would falsify the map's colours
            glow = QRadialGradient(camera.to_screen(*isovist.viewpoint), 12 * camera.scale)
            glow.setColorAt(0, translucent(colour, 0.34))
            glow.setColorAt(1, translucent(colour, 0.12))
            painter.setBrush(glow)
        elif not self.workspace.view.playing.value:
            return
        painter.setPen(pen(translucent(colour, 0.85)))
        painter.drawPolygon(camera.transform().map(polygon(isovist.polygon)))

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        route, view = self._walks.route.value, self.workspace.view
        colours, metres = self.workspace.theme.colours, view.cursor.value
        if view.kind.value != BUILDING or not route or route.storey_at(metres) != view.storey.value:
            return
        painter.translate(camera.to_screen(*route.at(metres)[:2]))
        painter.rotate(-math.degrees(route.heading_at(metres)))
        painter.setBrush(QColor(colours.accent))
        if route.length > 0:
            painter.setPen(pen(colours.paper, 1.5))
            painter.drawPolygon(QPolygonF([QPointF(7, -7), QPointF(18, 0), QPointF(7, 7)]))
        painter.setPen(pen(colours.paper, 2.5))
        painter.drawEllipse(QPointF(), 8, 8)
