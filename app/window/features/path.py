"""The walk in the plan: its path in the colour of its surprise, the visitor and their isovist."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import paint_colour_bar
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import polygon, shades
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, ramp, translucent
from sightwalk.app.window.workspace import BUILDING, Workspace
from sightwalk.core.isovist import Isovist
from sightwalk.core.layers import LAYERS

WAYPOINT_RADIUS = 7.5


def install(shell: Shell) -> None:
    shell.add_layer(Path(shell.workspace))
    shell.add_layer(Visitor(shell.workspace))


class Path(StillLayer):
    title = "Walk"
    only_for = BUILDING
    z = INK + 10

    def __init__(self, workspace: Workspace) -> None:
        self._walks = walks = workspace.shared(Walks)
        follows = walks.route.changed, walks.experience.changed, workspace.view.layer.changed
        super().__init__(workspace, *follows, workspace.document.changed)

    def still(self) -> Drawing | None:
        route, experience = self._walks.route.value, self._walks.experience.value
        building = self.workspace.shared(Models).building
        waypoints = self.workspace.document.state.walk.waypoints
        if building is None or not waypoints:
            return None
        colours, view = self.workspace.theme.colours, self.workspace.view
        storey, layer = view.storey.value, view.layer.value

        def draw_route(painter: QPainter, camera: Camera) -> None:
            if route is None:
                return
            here = np.flatnonzero((route.storeys[:-1] == storey) | (route.storeys[1:] == storey))
            ends = [camera.to_screen(x, y) for x, y, _ in route.points.tolist()]
            lines = [QLineF(ends[index], ends[index + 1]) for index in here]
            inks = [QColor(colours.muted)] * len(lines)
            if experience is not None and experience.route is route and layer in experience.table:
                values = np.interp(route.walked[here], experience.walked, experience.table[layer])
                inks = [ramp()[shade] for shade in shades(values, *experience.colour_range(layer))]
            # The casing keeps both ends of the ramp visible, on paper and on a map.
            for casing in (pen(colours.paper, 8), pen(colours.muted, 5.6)):
                painter.setPen(casing)
                for line in lines:
                    painter.drawLine(line)
            for line, ink in zip(lines, inks, strict=True):
                painter.setPen(pen(ink, 4.4))
                painter.drawLine(line)

        def draw(painter: QPainter, camera: Camera) -> None:
            draw_route(painter, camera)
            font = painter.font()
            font.setPixelSize(9)
            painter.setFont(font)
            painter.setBrush(QColor(colours.paper))
            painter.setPen(pen(colours.text))
            for index in np.flatnonzero(building.storey_of(np.array(waypoints)[:, 2]) == storey):
                badge = QRectF(0, 0, 2 * WAYPOINT_RADIUS, 2 * WAYPOINT_RADIUS)
                badge.moveCenter(camera.to_screen(*waypoints[index][:2]))
                painter.drawEllipse(badge)
                painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, str(index + 1))

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        paint_walk_key(painter, camera, self.workspace)


def paint_walk_key(painter: QPainter, camera: Camera, workspace: Workspace) -> None:
    experience, layer = workspace.shared(Walks).experience.value, workspace.view.layer.value
    if experience is not None and layer in experience.table:
        name, unit, _ = LAYERS[layer]
        colours, span = workspace.theme.colours, experience.colour_range(layer)
        paint_colour_bar(painter, camera, colours, 0, f"Walk: {name}", span, unit)


class Visitor(Layer):
    title = "Visitor and isovist"
    z = INK + 20

    def __init__(self, workspace: Workspace) -> None:
        self._glimpse = workspace.shared(Walks).glimpse
        self._map = workspace.shared(Maps).arrival
        super().__init__(workspace, self._glimpse.changed)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if (isovist := self._isovist()) is None:
            return
        colour = self.workspace.theme.colours.isovist
        if self._map.value is None:  # a tint would falsify the map's colours
            glow = QRadialGradient(camera.to_screen(*isovist.viewpoint), 12 * camera.scale)
            glow.setColorAt(0, translucent(colour, 0.34))
            glow.setColorAt(1, translucent(colour, 0.12))
            painter.setBrush(glow)
        painter.setPen(pen(translucent(colour, 0.85)))
        painter.drawPolygon(camera.transform().map(polygon(isovist.polygon)))

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if self.workspace.view.kind.value == BUILDING and (isovist := self._isovist()):
            colours = self.workspace.theme.colours
            painter.setBrush(QColor(colours.accent))
            painter.setPen(pen(colours.paper, 2.5))
            painter.drawEllipse(camera.to_screen(*isovist.viewpoint), 8, 8)

    def _isovist(self) -> Isovist | None:
        glimpse, storey = self._glimpse.value, self.workspace.view.storey.value
        return glimpse.isovist if glimpse and glimpse.storey == storey else None
