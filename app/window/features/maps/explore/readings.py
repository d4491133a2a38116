"""How pointed and pinned isovists look."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_label, paint_tag, tag_for, use_font
from sightwalk.app.window.plan.parts import INK, Drawing, Layer, StillLayer
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.isovists import Lookout, Lookouts
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import Palette, pen, translucent
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.layers import LAYERS, reading

PIN_RADIUS = 9


def _pin_colour(colours: Palette, index: int) -> str:
    return colours.series[index % len(colours.series)]


def _paint_isovist(
    painter: QPainter, camera: Camera, seen: Lookout, colour: str, tint: float
) -> None:
    outline = camera.transform().map(polygon(seen.isovist.polygon))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the pen hides the steps
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(translucent(colour, tint))
    painter.drawPolygon(outline)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(pen(colour))
    painter.drawPolygon(outline)


class Pinned(StillLayer):
    title = "Pinned isovists"
    z = 30

    def __init__(self, workspace: Workspace) -> None:
        self._lookouts = workspace.shared(Lookouts)
        super().__init__(workspace, self._lookouts.pinned)
        self.lifted: Watched[int | None] = Watched(None, self)
        """The pin that is being dragged."""
        self.lifted.changed.connect(self.changed)

    def still(self) -> Drawing | None:
        found, colours = self._lookouts.pinned.value or {}, self.workspace.theme.colours
        shown = [
            (found[place], _pin_colour(colours, index))
            for index, place in self._lookouts.pins_here().items()
            if place in found and index != self.lifted.value
        ]

        def draw(painter: QPainter, camera: Camera) -> None:
            for seen, colour in shown:
                _paint_isovist(painter, camera, seen, colour, 0.2)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, pointer = self.workspace.theme.colours, self.workspace.view.pointer.value
        use_font(painter, 11, bold=True)
        for index, (x, y, _) in self._lookouts.pins_here().items():
            badge = QRectF(0, 0, 2 * PIN_RADIUS, 2 * PIN_RADIUS)
            spot = pointer if pointer and index == self.lifted.value else (x, y)
            badge.moveCenter(camera.to_screen(*spot))
            fill, rim = _pin_colour(colours, index), pen(colours.paper, 1.5)
            paint_label(painter, badge, str(index + 1), fill, colours.paper, rim, PIN_RADIUS)


class Pointed(Layer):
    """The isovist at the pointer, and a tag with the map's value there, or else the area."""

    z = INK + 40

    def __init__(self, workspace: Workspace) -> None:
        self._lookouts, self._maps = workspace.shared(Lookouts), workspace.shared(Maps)
        follows = self._lookouts.pointed, self._lookouts.value, workspace.view.pointer
        super().__init__(workspace, *follows)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if seen := self._lookouts.pointed.value:
            if self._maps.covers_plan:  # white shows on any colour, and shifts no hue
                _paint_isovist(painter, camera, seen, "white", 0.2)
            else:
                _paint_isovist(painter, camera, seen, self.workspace.theme.colours.isovist, 0.28)

    @property
    def text(self) -> str:
        layer, seen = self.workspace.view.layer.value, self._lookouts.pointed.value
        if (value := self._lookouts.value.value) is not None:
            return f"{LAYERS[layer].label} {reading(layer, value)}"
        return f"{reading('area', seen.measures['area'])} in view" if seen else ""

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, spot = self.workspace.theme.colours, self.workspace.view.pointer.value
        if spot is None or not (text := self.text):
            return
        tag, pixel = tag_for(painter, text), camera.to_screen(*spot)
        tag.moveTopLeft(pixel + QPointF(14, 14))
        if tag.right() > camera.width:
            tag.moveRight(pixel.x() - 14)
        if tag.bottom() > camera.height:
            tag.moveBottom(pixel.y() - 14)
        paint_tag(painter, tag, text, colours)
