"""Joining two places as a lift does, and showing those links in the plan."""

from dataclasses import replace

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import marker_at, paint_label, tag_for, use_font
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.theme import pen
from sightwalk.app.window.workspace import BUILDING, Watched, Workspace
from sightwalk.core.building import ImportSettings
from sightwalk.core.building.corrections import with_link
from sightwalk.core.study.state import Point

_REACH = 14  # pixels


def _ends(workspace: Workspace) -> list[Point]:
    return [end for link in workspace.document.state.get(ImportSettings).links for end in link]


class LinkTool(Tool):
    hint = (
        "Click where the lift or stair is, change storey, and click where it arrives. "
        "Click a link to remove it."
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        self.start: Watched[Point | None] = Watched(None, parent)
        self._workspace, self._models = workspace, workspace.shared(Models)
        self._models.model.changed.connect(self.leave)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        building, start = self._models.building, self.start.value
        if building is None or (start is None and self._remove(pixel, camera)):
            return
        (x, y), storey = camera.to_world(pixel), self._workspace.view.storey.value

        def placed(end: Point) -> None:
            if building is not self._models.building:
                return
            if (first := self.start.value) is None:
                self.start.set(end)
                self._workspace.told.emit("Now choose the other storey, and click there.")
            else:
                self.leave()
                self._models.reimport("Add Link", lambda old: with_link(old, first, end))

        self._workspace.jobs.submit(
            f"link {x} {y} {storey}", lambda: tuple(building.place(x, y, storey).tolist()), placed
        )

    def context(self, pixel: QPointF, camera: Camera) -> None:
        if self.start.value or not self._remove(pixel, camera):
            self.leave()

    def key(self, key: Qt.Key) -> bool:
        if cancels := key == Qt.Key.Key_Escape and self.start.value is not None:
            self.leave()
        return cancels

    def leave(self) -> None:
        self.start.set(None)

    def _remove(self, pixel: QPointF, camera: Camera) -> bool:
        end = marker_at(pixel, camera, self._models.here(_ends(self._workspace)), _REACH)
        if end is not None:
            gone = self._workspace.document.state.get(ImportSettings).links[end // 2]
            self._models.reimport(
                "Remove Link",
                lambda old: replace(old, links=tuple(each for each in old.links if each != gone)),
            )
        return end is not None


class LinkMarks(Layer):
    """A tag at each end, with the link's number and the way that it goes."""

    only_for = BUILDING
    z = INK + 16  # over the eye, which may stand on a link

    def __init__(self, workspace: Workspace, start: Watched[Point | None]) -> None:
        super().__init__(workspace, workspace.document, workspace.shared(Models).model, start)
        self._start = start

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, ends = self.workspace.theme.colours, _ends(self.workspace)
        shown = self.workspace.shared(Models).here(ends)
        use_font(painter, 11, bold=True)
        for index, (x, y, z) in shown.items():
            centre, other = camera.to_screen(x, y), index ^ 1
            if other in shown and other > index:
                dashes = pen(colours.accent, 1.5)
                dashes.setStyle(Qt.PenStyle.DashLine)
                painter.setPen(dashes)
                painter.drawLine(centre, camera.to_screen(*ends[other][:2]))
            way = "↔" if other in shown else "↑" if ends[other][2] > z else "↓"
            tag = tag_for(painter, text := f"{way}{index // 2 + 1}")
            tag.moveCenter(centre)
            paint_label(painter, tag, text, colours.paper, colours.text, pen(colours.accent, 1.5))
        if start := self._start.value:  # on every storey, so that the other end can be lined up
            painter.setPen(pen(colours.accent, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(camera.to_screen(*start[:2]), 8, 8)
