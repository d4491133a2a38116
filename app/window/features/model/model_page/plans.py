"""The Model page's view of a whole sheet, on which plans are boxed and named as storeys."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QAction, QColor, QPainter
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.features.model.model_page.fields import text_field
from sightwalk.app.window.features.model.model_page.layers import strokes
from sightwalk.app.window.features.model.model_page.tools import REACH, BoxTool
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import paint_tag, tag_for, use_font
from sightwalk.app.window.plan.parts import Drawing, StillLayer
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import button, column, follow, label, row
from sightwalk.app.window.workspace import Watched
from sightwalk.core.building import ImportSettings, Role
from sightwalk.core.building.geometry.triangles import box_of
from sightwalk.core.building.interpretation.sheets.boxes import Plans, with_box


class PlansTool(BoxTool):
    hint = "Drag a box round a floor plan, or click a box, and type its level."

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.workspace, shell)
        self._document = shell.workspace.document
        self.chosen: Watched[tuple[float, float] | None] = Watched(None, shell)
        """The middle of the chosen box, in the file's units."""

    @property
    def plans(self) -> Plans:
        model = self._models.model.value
        found = model.reading.stack.plans if model else ()
        settings = self._document.state.get(ImportSettings)
        return () if settings.as_drawn else settings.plans or found

    @property
    def scale(self) -> float:
        model = self._models.model.value
        return model.reading.frame.metres_per_unit if model else 1.0

    @property
    def index(self) -> int | None:
        """Of the chosen box."""
        if self.chosen.value is None:
            return None
        (x, y), plans = self.chosen.value, self.plans
        holding = [
            (abs(left + right - 2 * x) + abs(bottom + top - 2 * y), index)
            for index, (_, left, bottom, right, top) in enumerate(plans)
            if left <= x <= right and bottom <= y <= top
        ]
        return min(holding)[1] if holding else None

    def release(self, pixel: QPointF, camera: Camera) -> None:
        start, end = self.corners.value[0], camera.to_world(pixel)
        x, y = (np.add(start, end) / 2 / self.scale).tolist()
        if np.abs(np.subtract(start, end)).max() * camera.scale <= REACH:
            self.chosen.set(None)  # so that a second click on a box counts too
        super().release(pixel, camera)
        self.chosen.set((x, y))

    def boxed(self, left: float, bottom: float, right: float, top: float) -> None:
        left, bottom, right, top = (round(at / self.scale, 6) for at in (left, bottom, right, top))
        self._set("Box a Plan", with_box(self.plans, (left, bottom, right, top)))

    def rename(self, name: str) -> None:
        if (index := self.index) is not None and name.strip():
            plans = list(self.plans)
            plans[index] = (name.strip(), *plans[index][1:])
            self._set("Name a Plan", tuple(plans))

    def remove(self) -> None:
        if (index := self.index) is not None:
            self._set("Leave Out a Plan", self.plans[:index] + self.plans[index + 1 :])

    def _set(self, edit: str, plans: Plans) -> None:
        self._models.adjust(edit, plans=plans, as_drawn=not plans, crop=None)


class WholeSheet(StillLayer):
    """Everything that is drawn, where it is drawn, and the box of each storey."""

    stands_alone = True

    def __init__(self, shell: Shell, tool: PlansTool, action: QAction) -> None:
        self._models, self._tool = shell.workspace.shared(Models), tool
        super().__init__(shell.workspace, self._models.model)
        for moving in (tool.corners, tool.chosen):
            moving.changed.connect(shell.plan.update)

        def frame() -> None:
            model, scene = self._models.model.value, shell.workspace.document.state.scene
            is_drawing = bool(scene and scene.is_drawing)
            if action.isChecked() and not is_drawing:
                shell.commands["Pick a Part"].trigger()
            action.setEnabled(is_drawing)
            was_visible = self.visible.value
            self.visible.set(action.isChecked())
            if model and scene and (self.visible.value or was_visible):
                bounds = model.bounds
                if self.visible.value:
                    bounds = box_of(np.concatenate([p.lines for p in scene.parts])) * tool.scale
                shell.plan.frame(tuple(bounds.T.ravel().tolist()))

        self.visible.set(False)
        follow(frame, self._models.model, action.toggled)

    def still(self) -> Drawing | None:
        model, scene = self._models.model.value, self.workspace.document.state.scene
        if model is None or scene is None:
            return None
        colours, scale, reading = self.workspace.theme.colours, self._tool.scale, model.reading
        walls = [reading.parts[at] for at in np.flatnonzero(reading.roles <= Role.GLASS)]

        def draw(painter: QPainter, camera: Camera) -> None:
            for parts, colour in ((scene.parts, colours.faint), (walls, colours.wall)):
                lines = np.concatenate([np.empty((0, 2, 2)), *(part.lines for part in parts)])
                strokes(lines * scale, QColor(colour), 0.8)(painter, camera)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, tool = self.workspace.theme.colours, self._tool
        boxes = [(name, np.reshape(sides, (2, 2)) * tool.scale) for name, *sides in tool.plans]
        boxes += [("", np.array(tool.corners.value))] * bool(tool.corners.value)
        use_font(painter, 12)
        for index, (name, corners) in enumerate(boxes):
            box = QRectF(*(camera.to_screen(x, y) for x, y in corners.tolist())).normalized()
            is_chosen = index == tool.index
            painter.setPen(pen(colours.accent, 2.5 if is_chosen else 1))
            painter.setBrush(translucent(colours.accent, 0.16 if is_chosen else 0.06))
            painter.drawRect(box.intersected(QRectF(-9, -9, camera.width + 18, camera.height + 18)))
            if name:
                tag = tag_for(painter, name)
                tag.moveBottomLeft(box.topLeft() - QPointF(0, 3))
                paint_tag(painter, tag, name, colours, colours.accent if is_chosen else "")


def plan_fields(shell: Shell, tool: PlansTool) -> QWidget:
    workspace, models = shell.workspace, shell.workspace.shared(Models)
    tip = "Such as Basement, Ground floor or Level 2. Storeys are ordered by their names."
    name = text_field(workspace, "level", tip, tool.rename)
    remove = button("Leave Out", tool.remove, "This box is no storey")
    as_drawn = button(
        "As Drawn",
        lambda: models.adjust("Leave as Drawn", plans=(), as_drawn=True),
        "Leave the whole sheet as one storey",
    )
    find = button(
        "Automatic",
        lambda: models.adjust("Find Plans", plans=(), as_drawn=False, crop=None),
        "Find the plans and their levels again",
    )

    def show() -> None:
        index, settings = tool.index, workspace.document.state.get(ImportSettings)
        for each in (name, remove):
            each.setEnabled(index is not None)
        as_drawn.setEnabled(not settings.as_drawn)
        find.setEnabled(bool(settings.plans or settings.as_drawn or settings.crop))
        name.setText("" if index is None else tool.plans[index][0])
        name.setPlaceholderText("Box a plan")
        if index is not None and name.isVisible():
            name.setFocus()
            name.selectAll()

    follow(show, tool.chosen, models.model)
    return column(row(label("Level"), name), row(remove, as_drawn, find))
