"""The Model page's uses of the mouse: picking a part, measuring, cropping and choosing regions."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, Qt

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building.corrections import parse_length, scale_between, with_region_toggled
from sightwalk.core.building.interpretation.part_groups import nearest_segment, snapped

REACH = 8  # pixels
Points = tuple[tuple[float, float], ...]


class PartTool(Tool):
    hint = "Click a line in the plan to find its part in the list, then give it a role."
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, workspace: Workspace, pick: Callable[[int | None], None]) -> None:
        self._models, self._pick = workspace.shared(Models), pick

    def click(self, pixel: QPointF, camera: Camera) -> None:
        if sheet := self._models.sheet:
            at = nearest_segment(sheet.segments, camera.to_world(pixel), REACH / camera.scale)
            self._pick(None if at is None else int(sheet.parts[at]))


class MeasureTool(Tool):
    hint = "Click the two ends of a length that you know, then type it. Clicks snap to corners."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        self.ends: Watched[Points] = Watched((), parent)
        self._models = workspace.shared(Models)
        self._models.model.changed.connect(lambda: self.ends.set(()))

    def click(self, pixel: QPointF, camera: Camera) -> None:
        if sheet := self._models.sheet:
            point = snapped(sheet.segments, camera.to_world(pixel), REACH / camera.scale)
            self.ends.set((*self.ends.value, point) if len(self.ends.value) == 1 else (point,))

    def set_length(self, text: str) -> None:
        if (model := self._models.model.value) and len(self.ends.value) == 2:
            unit = model.reading.frame.metres_per_unit
            start, end = ((x / unit, y / unit) for x, y in self.ends.value)
            self._models.adjust("Change Scale", scale=scale_between(start, end, parse_length(text)))


class BoxTool(Tool):
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        self.corners: Watched[Points] = Watched((), parent)
        self._models = workspace.shared(Models)

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        self.corners.set((camera.to_world(pixel),) * 2)
        return True

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        self.corners.set((self.corners.value[0], camera.to_world(pixel)))

    def release(self, pixel: QPointF, camera: Camera) -> None:
        (left, right), (bottom, top) = map(
            sorted, zip(self.corners.value[0], camera.to_world(pixel), strict=True)
        )
        self.corners.set(())
        if min(right - left, top - bottom) * camera.scale > REACH:
            self.boxed(left, bottom, right, top)

    def boxed(self, left: float, bottom: float, right: float, top: float) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        self.corners.set(())


class CropTool(BoxTool):
    hint = "Drag a box round the part to keep. Drag with the right button to pan."

    def boxed(self, left: float, bottom: float, right: float, top: float) -> None:
        if model := self._models.model.value:  # a crop alone would be of the sheet as drawn
            plans = model.reading.stack.plans
            self._models.adjust("Crop", crop=(left, bottom, right, top), plans=plans)


class RegionTool(BoxTool):
    hint = "Click a region to leave it out, or dotted floor to map it. Drag a box to map only that."
    cursor = Qt.CursorShape.PointingHandCursor

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(workspace, parent)
        self._storey = workspace.view.storey

    def release(self, pixel: QPointF, camera: Camera) -> None:
        moved = pixel - camera.to_screen(*self.corners.value[0])
        super().release(pixel, camera)
        if moved.manhattanLength() <= REACH:
            self.click(pixel, camera)

    def boxed(self, left: float, bottom: float, right: float, top: float) -> None:
        self._models.adjust("Limit the Map", within=(left, bottom, right, top))

    def click(self, pixel: QPointF, camera: Camera) -> None:
        if building := self._models.building:
            (x, y), storey = camera.to_world(pixel), self._storey.value
            self._models.reimport(
                "Choose Region", lambda old: with_region_toggled(old, building, x, y, storey)
            )
