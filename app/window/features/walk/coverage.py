"""The union of all that the walk sees, as a layer of the plan."""

import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.colour_key import KEY_HEIGHT
from sightwalk.app.window.plan.keys import MARGIN
from sightwalk.app.window.plan.marks import paint_tag, tag_for
from sightwalk.app.window.plan.parts import Drawing, StillLayer
from sightwalk.app.window.plan.shapes import areas, polygon
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.profiles import Profiles
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.workspace import WALKING, Workspace
from sightwalk.core.layers import reading


def install(shell: Shell) -> None:
    shell.add_layer(CoverageLayer(shell.workspace))


class CoverageLayer(StillLayer):
    title = "Seen on the walk"
    only_for = WALKING
    z = 20

    def __init__(self, workspace: Workspace) -> None:
        profiles, self._maps = workspace.shared(Profiles), workspace.shared(Maps)
        self._coverage = profiles.coverage
        super().__init__(workspace, self._coverage, self._maps)
        self.visible.set(False)
        self.visible.changed.connect(lambda: profiles.wants_coverage.set(self.visible.value))

    def switch(self) -> QCheckBox:
        box = super().switch()
        box.setObjectName("seen")
        box.setToolTip("All that the walk's isovists take in, with their range and field of view.")
        return box

    @property
    def text(self) -> str:
        if (seen := self._coverage.value) is None:
            return "" if self.workspace.document.state.walk.waypoints else "No walk to see from"
        return f"Seen: {reading('area', seen.area)}; {seen.share:.0%} of the floor"

    def still(self) -> Drawing | None:
        seen, colour = self._coverage.value, self.workspace.theme.colours.isovist
        if seen is None or (shape := seen.shapes.get(self.workspace.view.storey.value)) is None:
            return None
        # White shows on any colour of a map, and shifts no hue.
        tint = translucent("white", 0.4) if self._maps.covers_plan else translucent(colour, 0.22)

        def draw(painter: QPainter, camera: Camera) -> None:
            painter.setTransform(camera.transform())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            for path in areas(shape):
                painter.drawPath(path)
            painter.setPen(pen(colour))
            for ring in shapely.get_rings(shapely.get_parts(shape)):
                painter.drawPolyline(polygon(shapely.get_coordinates(ring)))

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if text := self.text:
            tag = tag_for(painter, text)
            keys = (1 + self._maps.covers_plan) * (KEY_HEIGHT + 6)
            tag.moveBottomRight(QPointF(camera.width - MARGIN + 6, camera.height - MARGIN - keys))
            paint_tag(painter, tag, text, self.workspace.theme.colours)
