"""Drawing zones in the plan, corner by corner."""

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.zone_files import zone_of
from sightwalk.core.study.observations import Zone, Zones

REACH = 9  # pixels
Corner = tuple[float, float]


class ZoneLayer(Layer):
    z = INK + 6

    def __init__(self, workspace: Workspace) -> None:
        self._chosen, self._model = (
            workspace.shared(ScatterState).chosen_zone,
            workspace.shared(Models),
        )
        super().__init__(workspace, workspace.document, self._chosen)
        self.corners: Watched[tuple[Corner, ...]] = Watched((), self)
        """Of the zone that is being drawn."""
        self.corners.changed.connect(self.changed)
        workspace.view.pointer.changed.connect(
            lambda: self.changed.emit() if self.corners.value else None
        )

    def here(self) -> dict[int, Zone]:
        """The zones of the storey on show, by index."""
        storey = self.workspace.view.storey.value
        zones = enumerate(self.workspace.document.state.get(Zones).zones)
        return {n: zone for n, zone in zones if self._model.storey_at(zone.level) == storey}

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours = self.workspace.theme.colours
        for index, zone in self.here().items():
            colour = colours.series[index % len(colours.series)]
            outline = camera.transform().map(polygon(np.array(zone.outline)))
            is_chosen = index == self._chosen.value
            painter.setBrush(translucent(colour, 0.1 if is_chosen else 0.0))
            for ink, width in ((colours.paper, 3.5), (colour, 1.5)):
                painter.setPen(pen(ink, width + is_chosen))
                painter.drawPolygon(outline)
            metrics = painter.fontMetrics()
            name = metrics.elidedText(zone.name, Qt.TextElideMode.ElideRight, 140)
            badge = QRectF(0, 0, metrics.horizontalAdvance(name) + 10, 18)
            spot = shapely.Polygon(zone.outline).point_on_surface()
            badge.moveCenter(camera.to_screen(spot.x, spot.y))
            paint_label(painter, badge, name, colour, colours.paper)
        if corners := self.corners.value:
            spots = [*corners, self.workspace.view.pointer.value or corners[-1]]
            line = QPolygonF([camera.to_screen(*spot) for spot in spots])
            for ink, width in ((colours.paper, 4), (colours.accent, 2)):
                painter.setPen(pen(ink, width))
                painter.drawPolyline(line)
            painter.setBrush(QColor(colours.paper))
            painter.drawEllipse(camera.to_screen(*corners[0]), 5, 5)


class ZoneTool(Tool):
    hint = (
        "Click each corner of a zone. Click the first again, or press Enter, to close it. "
        "Backspace takes back a corner, and Esc all of them."
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, layer: ZoneLayer) -> None:
        self._workspace, self._layer, self._corners = workspace, layer, layer.corners
        workspace.view.storey.changed.connect(self.leave)
        workspace.document.changed.connect(self.leave)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        def is_near(corner: Corner) -> bool:
            return QLineF(pixel, camera.to_screen(*corner)).length() <= REACH

        corners = self._corners.value
        self._layer.visible.set(True)
        if len(corners) >= 3 and is_near(corners[0]):
            self._close()
        elif not (corners and is_near(corners[-1])):
            # Neighbouring zones share their corners, so that no cell falls between them.
            others = (corner for zone in self._layer.here().values() for corner in zone.outline)
            self._corners.set((*corners, next(filter(is_near, others), camera.to_world(pixel))))

    def context(self, pixel: QPointF, camera: Camera) -> None:
        self.key(Qt.Key.Key_Return)

    def key(self, key: Qt.Key) -> bool:
        if not self._corners.value:
            return False
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._close()
        elif key == Qt.Key.Key_Backspace:
            self._corners.set(self._corners.value[:-1])
        elif key == Qt.Key.Key_Escape:
            self.leave()
        else:
            return False
        return True

    def leave(self) -> None:
        self._corners.set(())

    def _close(self) -> None:
        workspace, findings = self._workspace, self._workspace.shared(ScatterState)
        if (model := workspace.shared(Models).model.value) is None or not model.storeys:
            return
        level = model.storeys[workspace.view.storey.value].elevation
        zones = workspace.document.state.get(Zones)
        corners = np.array([(x, y, level) for x, y in self._corners.value])
        try:
            zone = zone_of(f"Zone {len(zones.zones) + 1}", corners)
        except InputError as error:
            workspace.warned.emit(str(error))
            return
        workspace.document.put("Draw Zone", zones.adding(zone))
        findings.chosen_zone.set(len(zones.zones))
