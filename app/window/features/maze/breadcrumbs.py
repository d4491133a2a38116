"""The agent in the plan: its breadcrumbs, its wrong turns, and its surprise so far."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.features.walk.path import paint_walk_key
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_cross
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen
from sightwalk.app.window.workspace import AGENT, MAZE, Workspace
from sightwalk.core.maze import CELL
from sightwalk.core.study.looks import colours_of

RIBBON_STRIDES = 500  # a longer tail would cost frames
RIBBON_OFFSET = 0.23 * CELL
CRUMB_GAP = 8  # pixels
ARROW = np.array([(0.62, 0), (-0.42, 0.48), (-0.18, 0), (-0.42, -0.48)])


def install(shell: Shell) -> None:
    for layer in (Ribbon, Crumbs, AgentMarker):
        shell.add_layer(layer(shell.workspace))


class AtCursor(Layer):
    only_for = MAZE

    def __init__(self, workspace: Workspace) -> None:
        self.walks, view = workspace.shared(Walks), workspace.view
        follows = self.walks.route, self.walks.experience, view.cursor, view.layer
        super().__init__(workspace, *follows)

    @property
    def metres(self) -> float:
        return self.workspace.view.cursor.value


class Ribbon(AtCursor):
    """Keeps to the right, so that the way into a dead end and the way out both show."""

    title = "Surprise so far"
    z = INK + 30

    def paint(self, painter: QPainter, camera: Camera) -> None:
        experience, layer = self.walks.experience.value, self.workspace.view.layer.value
        if experience is None or experience.route is not self.walks.agent_route:
            return
        stop = int(np.searchsorted(experience.walked, self.metres))
        if stop < 2 or layer not in experience.table:
            return
        part, table = slice(max(stop - RIBBON_STRIDES, 0), stop), experience.table
        places = table["x"] + 1j * table["y"]
        places = (places - 1j * RIBBON_OFFSET * np.exp(1j * np.angle(np.gradient(places))))[part]
        ends = [camera.to_screen(place.real, place.imag) for place in places.tolist()]
        style, values = self.workspace.shared(Maps).style, table[layer][part]
        span = style.span(layer, experience.colour_range(layer))
        inks = colours_of(style, layer, values, span)[:, :3].tolist()
        widths = np.interp(np.nan_to_num(values), span, (0.3, 2.3)).clip(max=1.2).tolist()
        width = min(max(camera.scale * 0.24, 1.5), 4)
        if self.workspace.shared(Maps).arrival.value:  # which has the same colours
            painter.setPen(pen(self.workspace.theme.colours.paper, width * 1.2 + 2))
            for before, after in pairwise(ends):
                painter.drawLine(before, after)
        for before, after, ink, share in zip(ends, ends[1:], inks[1:], widths[1:], strict=False):
            # Thin where nothing surprised, or it would pass for a wall.
            painter.setPen(pen(QColor(*ink), width * share))
            painter.drawLine(before, after)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        paint_walk_key(painter, camera, self.workspace)


class Crumbs(AtCursor):
    title = "Breadcrumbs"
    only_for = AGENT
    z = INK + 18

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if (route := self.walks.agent_route) is None:
            return
        colours = self.workspace.theme.colours
        crumbs, wrong = route.trail.marks(route.step_at(self.metres))
        is_here = route.storeys == self.workspace.view.storey.value
        crumbs = crumbs[(is_here & route.trail.is_spaced(CRUMB_GAP / camera.scale))[crumbs]]
        size = camera.scale * (1 if self.workspace.view.kind.value == MAZE else 0.6)
        painter.setPen(pen(colours.accent, min(max(size * 0.38, 4), 9)))
        painter.drawPoints(camera.transform().map(polygon(route.points[crumbs, :2])))
        for x, y in route.points[wrong[is_here[wrong]], :2].tolist():
            paint_cross(painter, camera.to_screen(x, y), min(max(size * 0.4, 3), 9), colours)


class AgentMarker(AtCursor):
    z = INK + 32

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if (route := self.walks.agent_route) is None:
            return
        # It faces the way it came until it has left a junction, so as not to give its choice away.
        behind, here = route.at(self.metres - CELL / 2), route.at(self.metres)
        facing = np.subtract(here, behind)
        if not facing.any():
            facing = np.subtract(route.at(self.metres + CELL / 4), here)
        colours, radius = self.workspace.theme.colours, min(max(camera.scale * 0.75, 7), 14)
        painter.translate(camera.to_screen(*here[:2]))
        painter.rotate(-math.degrees(math.atan2(facing[1], facing[0])))
        painter.setBrush(QColor(colours.accent))
        painter.setPen(pen(colours.paper, 2))
        painter.drawEllipse(QPointF(), radius, radius)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.on_accent))
        painter.drawPolygon(polygon(ARROW * radius))
