"""Wayfinding in the plan: the way so far, its ends, signs, exits and places that look alike."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from sightwalk.app.window.features.maze.breadcrumbs import AtCursor
from sightwalk.app.window.features.maze.memory_panel import MOST_WAYS, recalled
from sightwalk.app.window.features.walk.path import strands
from sightwalk.app.window.features.wayfinding.tools import GOAL, START, Hand
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import (
    paint_end,
    paint_label,
    paint_sign,
    paint_tag,
    tag_for,
    use_font,
)
from sightwalk.app.window.plan.parts import INK, Layer
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.journeys import Journeying
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import BUILDING, WAYFINDING, Workspace
from sightwalk.core.arrays import Table
from sightwalk.core.study.state import Point

MOST_ALIKE, FAINTEST = 3, 0.02


def look_alikes(traces: Table) -> dict[Point, float]:
    """The other places whose traces answer most, each with its share of all the activation."""
    strength, shares = np.abs(traces["activation"]), dict[Point, float]()
    total = strength.sum()
    for row in np.flatnonzero(traces["elsewhere"] & (strength >= FAINTEST)).tolist():
        place = traces["x"][row], traces["y"][row], traces["z"][row]
        shares[place] = shares.get(place, 0) + strength[row] / total
    most = sorted(shares, key=shares.__getitem__, reverse=True)[:MOST_ALIKE]
    return {place: shares[place] for place in most}


def paint_likeness(
    painter: QPainter, here: QPointF | None, there: QPointF, text: str, colours: Palette
) -> None:
    """A ring at a place that is taken for another, and a line to that one if it is in view."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    dashes = pen(colours.other, 1.6)
    dashes.setDashPattern([3, 3])
    for line, ring in (
        (pen(colours.paper, 3), pen(colours.paper, 5)),
        (dashes, pen(colours.other, 2.5)),
    ):
        if here is not None:
            painter.setPen(line)
            painter.drawLine(here, there)
        painter.setPen(ring)
        painter.drawEllipse(there, 9, 9)
    use_font(painter, 10)
    tag = tag_for(painter, text)
    tag.moveCenter(there - QPointF(0, 22))
    paint_tag(painter, tag, text, colours, colours.other)


class WaySoFar(AtCursor):
    """The shortest way, dashed, and over it where the visitor has been in this attempt."""

    title = "Shortest way and trail"
    only_for = WAYFINDING
    z = INK + 10

    def paint(self, painter: QPainter, camera: Camera) -> None:
        colours, storey = self.workspace.theme.colours, self.workspace.view.storey.value
        if (route := self.walks.agent_route) is None:
            return
        if self.workspace.shared(Maps).covers_plan and not self.workspace.view.playing.value:
            return
        dashes = pen(colours.goal, 1.6)
        dashes.setDashPattern([3, 3])
        painter.setPen(dashes)
        for pixels, _ in strands(route.shortest, storey, camera):
            painter.drawPolyline(polygon(pixels))
        painter.setPen(pen(translucent(colours.accent, 0.35), min(max(0.3 * camera.scale, 2.5), 6)))
        for pixels, walked in strands(route, storey, camera):
            if walked[0] >= self.metres:
                break
            painter.drawPolyline(polygon(pixels[walked <= self.metres]))


class JourneyMarks(Layer):
    """The signs and, while wayfinding, the start and the goal."""

    only_for = BUILDING
    z = INK + 19

    def __init__(self, workspace: Workspace) -> None:
        self._hand = hand = workspace.shared(Hand)
        follows = workspace.shared(Journeying).watching, workspace.shared(Models).model
        super().__init__(workspace, workspace.document, hand.start, hand.dragged, *follows)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours = self.workspace.theme.colours
        for key, place in self._hand.markers().items():
            centre = camera.to_screen(*place[:2])
            if key in (START, GOAL):
                paint_end(painter, centre, key == GOAL, colours)
            else:
                paint_sign(painter, centre, colours)


class ExitMarks(AtCursor):
    """At the latest choice: the chance of each exit, and the places that memory takes it for."""

    title = "Exits and look-alikes"
    only_for = WAYFINDING
    z = INK + 19

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._recalled = workspace.shared(recalled)
        on_change(self.changed, self._recalled)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        route, recall = self.walks.agent_route, self._recalled.value
        if route is None or recall is None or recall.halt not in route.trail.halts:
            return
        halt, colours = recall.halt, self.workspace.theme.colours
        if route.storeys[halt.step] != self.workspace.view.storey.value or not halt.probabilities:
            return
        here, alike = camera.to_screen(*route.points[halt.step, :2]), look_alikes(recall.traces)
        for place in self.workspace.shared(Models).here([] if halt.note else list(alike)).values():
            there = camera.to_screen(*place[:2])
            paint_likeness(painter, here, there, f"Looks alike: {alike[place]:.0%}", colours)
        use_font(painter, 10, bold=True)
        exits, ways = dict(zip(halt.probabilities, halt.exits, strict=True)), halt.ways(MOST_WAYS)
        for way in sorted(ways, key=lambda way: way == halt.action):
            reach = complex(*(camera.to_screen(*exits[way][:2]) - here).toTuple())
            reach *= max(30 / (abs(reach) or 1), 1)  # clear of the visitor
            tag = tag_for(painter, text := f"{ways[way]:.0%}").adjusted(3, 1, -3, -1)
            tag.moveCenter(here + QPointF(reach.real, reach.imag))
            if way == halt.action:
                paint_label(painter, tag, text, colours.accent, colours.on_accent)
            else:
                paint_tag(painter, tag, text, colours, colours.muted)
