"""Rooms in the plan: their names, and their outlines while their table is open."""

from itertools import cycle

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPolygonF

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, use_font
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import areas, draw_lines, line_batches
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import BUILDING, Watched, Workspace
from sightwalk.core.building.rooms import room_labels
from sightwalk.core.outlines import outline_segments
from sightwalk.core.work import checkpoint

Corner = tuple[float, float]
_MARKER, _PATH = 15, 5  # pixels from a marker's centre, and from the walk, that a name keeps clear
_PAD = 2


class _RoomLayer(StillLayer):
    only_for = BUILDING

    def __init__(self, workspace: Workspace) -> None:
        self._findings = findings = workspace.shared(ScatterState)
        self._found = workspace.shared(FoundRooms)
        super().__init__(workspace, self._found.rooms, findings.is_open, findings.on_rooms)


class RoomNames(_RoomLayer):
    """Rooms that have only a number show it while the table is open, or for wayfinding."""

    title = "Room names"
    z = INK + 11  # over the walk, which on a map is a line that names do not avoid

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._route, self._maps = workspace.shared(Walks).route, workspace.shared(Maps)
        on_change(self.changed, self._found.marked, self._route, self._maps)

    def still(self) -> Drawing | None:
        rooms, storey = self._found.rooms.value, self.workspace.view.storey.value
        if rooms is None:
            return None
        colours = self.workspace.theme.colours
        numbered = self._findings.shows_rooms or self.workspace.view.wayfinding.value
        marked = [each[:2] for each in self._found.marked.value if rooms.storey_of(each) == storey]
        route = None if self._maps.covers_plan else self._route.value  # on a map it is a hairline
        plate = translucent(colours.paper, 0.88)

        def draw(painter: QPainter, camera: Camera) -> None:
            use_font(painter, 11)
            letters = QFontMetricsF(painter.font())

            def size_of(text: str) -> tuple[float, float]:
                checkpoint("Drawing")
                size = letters.size(0, text)
                return (size.width() + 2 * _PAD) / camera.scale, size.height() / camera.scale

            margin = _PATH / camera.scale
            avoid = [shapely.Point(at).buffer(_MARKER / camera.scale - margin, 2) for at in marked]
            if route is not None:
                legs = np.stack([route.points[:-1, :2], route.points[1:, :2]], axis=1)
                here = (route.storeys[:-1] == storey) & (route.storeys[1:] == storey)
                avoid += list(shapely.linestrings(legs[here]))
            left, right, bottom, top = camera.extent()
            seen = shapely.box(left, bottom, right, top)
            for text, x, y in room_labels(rooms, storey, size_of, avoid, 0, numbered, seen, margin):
                box = QRectF(QPointF(), letters.size(0, text)).adjusted(-_PAD, 0, _PAD, 0)
                box.moveCenter(camera.to_screen(x, y))
                paint_label(painter, box, text, plate, colours.text, Qt.PenStyle.NoPen, 3)

        return draw


class RoomOutlines(_RoomLayer):
    """It lies under the walls, so that only the borders show where there is no wall."""

    z = INK - 1

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._maps = workspace.shared(Maps)
        on_change(self.changed, self._findings.chosen_room, self._maps)

    def still(self) -> Drawing | None:
        rooms, colours = self._found.rooms.value, self.workspace.theme.colours
        if rooms is None or not self._findings.shows_rooms:
            return None
        here = [room for room in rooms if room.storey == self.workspace.view.storey.value]
        chosen, is_tinted = self._findings.chosen_room.value, not self._maps.covers_plan

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setTransform(camera.transform())
            for room, colour in zip(here, cycle(colours.series)):
                checkpoint("Drawing")
                for area in areas(room.outline) if is_tinted else ():
                    painter.fillPath(area, translucent(colour, 0.16))
                edges = [(room.outline, colours.paper, 1.2)]
                if room.name == chosen:
                    inner = room.outline.buffer(-4 / camera.scale, join_style="mitre")
                    edges += [(inner, colours.paper, 5.0), (inner, colours.accent, 3.0)]
                for outline, ink, width in edges:
                    draw_lines(painter, pen(ink, width), line_batches(outline_segments(outline)))

        return draw


class RoomSketch(Layer):
    """What has been clicked with a tool so far, and a line on to the pointer."""

    z = INK + 6

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.corners: Watched[tuple[Corner, ...]] = Watched((), self)
        self.corners.changed.connect(self.changed)
        workspace.view.pointer.changed.connect(
            lambda: self.changed.emit() if self.corners.value else None
        )

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if corners := self.corners.value:
            colours = self.workspace.theme.colours
            spots = [*corners, self.workspace.view.pointer.value or corners[-1]]
            line = QPolygonF([camera.to_screen(*spot) for spot in spots])
            for ink, width in ((colours.paper, 4), (colours.accent, 2)):
                painter.setPen(pen(ink, width))
                painter.drawPolyline(line)
            painter.setBrush(QColor(colours.paper))
            painter.drawEllipse(camera.to_screen(*corners[0]), 5, 5)
