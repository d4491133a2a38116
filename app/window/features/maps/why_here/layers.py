"""In the plan: the two places that an explanation links, and the cells that recall a unit."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from sightwalk.app.window.features.maps.why_here.inquiry import Inquiry
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.cells import cell_image, cells_in_view
from sightwalk.app.window.plan.marks import paint_tag
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import BUILDING, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.surprise.explaining import Explanation


class RecallingCells(StillLayer):
    z = 15
    only_for = BUILDING

    def __init__(self, workspace: Workspace) -> None:
        self._inquiry = inquiry = workspace.shared(Inquiry)
        super().__init__(workspace, inquiry.recalls, inquiry.unit)
        self.lights: list[tuple[QImage, Camera]] = []
        """The lit cells alone, once drawn, and the camera that saw them."""

    def still(self) -> Drawing | None:
        lights: list[tuple[QImage, Camera]] = []
        self.lights = lights
        inquiry, storey = self._inquiry, self.workspace.view.storey.value
        lit, found, mind = inquiry.lit, inquiry.recalls.value, inquiry.mind.value
        if not (lit and found and mind) or storey >= len(mind.building.storeys):
            return None
        colours = self.workspace.theme.colours
        # The other cells are veiled, since a map's own colours could pass for the light.
        floor, light = (np.array(QColor(c).getRgb()) for c in (colours.floor, colours.other))
        inks = (
            np.array([floor, 0.6 * floor + 0.4 * light, light, 0 * floor]).round().astype(np.uint8)
        )

        def draw(painter: QPainter, camera: Camera) -> None:
            cells = cells_in_view(painter, camera, mind.building, found.grid, storey)
            shades = np.append(2 * lit[0] + lit[1], 3)
            painter.drawImage(QPointF(), cell_image(painter, cells, inks[shades]))
            lights.append((cell_image(painter, cells, inks[np.where(shades, shades, 3)]), camera))

        return draw


class Places(Layer):
    z = INK + 30
    only_for = BUILDING

    def __init__(self, workspace: Workspace, lit: RecallingCells) -> None:
        self._inquiry = inquiry = workspace.shared(Inquiry)
        self._maps, self._lit = workspace.shared(Maps), lit
        super().__init__(workspace, inquiry.answer, inquiry.unit, inquiry.browsing)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Lays the lit cells again, over the tint of any isovist."""
        for image, taken_with in self._lit.lights[-1:]:
            painter.drawImage(camera.rectangle(*taken_with.extent()), image)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if (why := self._inquiry.answer.value) is None:
            return
        colours, match, unit = self.workspace.theme.colours, why.match, self._inquiry.unit.value
        if self._inquiry.browsing.value and unit is not None:
            point = why.walk.points[why.walk.memory.imb.units["learned"][unit]]
            self._mark(painter, camera, why, point, colours.other, f"Shape {unit} learned")
            return
        if match:
            self._outline(painter, camera, why, match.point, match.isovist, colours.other)
        self._outline(painter, camera, why, why.point, why.isovist, colours.isovist)
        if why.crowd:
            self._way_in(painter, camera, why)
        if match:
            ends = [camera.to_screen(*point[:2]) for point in (why.point, match.point)]
            if self._is_here(why, why.point) or self._is_here(why, match.point):
                link = pen(colours.text, 1.5)
                link.setStyle(Qt.PenStyle.DashLine)
                for ink in (pen(translucent(colours.paper, 0.8), 3.5), link):
                    painter.setPen(ink)
                    painter.drawLine(*ends)
            below = ends[1].y() > ends[0].y()
            self._mark(painter, camera, why, match.point, colours.other, "Learned", below)
        self._mark(
            painter, camera, why, why.point, colours.isovist, "Here", bool(match) and not below
        )

    def _is_here(self, why: Explanation, point: Array) -> bool:
        return why.storey_of(point) == self.workspace.view.storey.value

    def _outline(
        self,
        painter: QPainter,
        camera: Camera,
        why: Explanation,
        point: Array,
        isovist: Array,
        colour: str,
    ) -> None:
        if self._is_here(why, point):
            tint = 0 if self._maps.covers_plan else 0.14  # a tint would falsify a map's colours
            painter.setBrush(translucent(colour, tint))
            painter.setPen(pen(colour, 1.6))
            painter.drawPolygon(camera.transform().map(polygon(isovist)))

    def _way_in(self, painter: QPainter, camera: Camera, why: Explanation) -> None:
        colours = self.workspace.theme.colours
        here = why.building.storey_of(why.way[:, 2]) == self.workspace.view.storey.value
        painter.setPen(pen(colours.paper, 1.2))
        painter.setBrush(QColor(colours.text))
        for x, y, _ in why.way[here].tolist():
            painter.drawEllipse(camera.to_screen(x, y), 3, 3)
        if here[0] and why.match and why.match.step:
            self._mark(painter, camera, why, why.way[0], colours.text, "Start")

    def _mark(
        self,
        painter: QPainter,
        camera: Camera,
        why: Explanation,
        point: Array,
        colour: str,
        text: str,
        below: bool = False,
    ) -> None:
        """A dot with a tag. One on another storey is hollow, and names its storey."""
        colours, here = self.workspace.theme.colours, self._is_here(why, point)
        centre = camera.to_screen(*point[:2])
        painter.setPen(pen(colours.paper if here else colour, 2))
        painter.setBrush(QColor(colour if here else colours.paper))
        painter.drawEllipse(centre, 6, 6)
        text = text if here else f"{text} on {why.building.storey_words(why.storey_of(point))}"
        tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 12, 19)
        tag.moveCenter(centre + QPointF(0, 20 if below else -20))
        paint_tag(painter, tag, text, colours, colour)
