"""The mouse's ways to draw and erase walls, cut openings and shut doors."""

from dataclasses import dataclass

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.building import Plan
from sightwalk.core.building.edits import (
    GLASS,
    NO_EDITS,
    SHUT,
    THICKNESS,
    TITLES,
    WALL,
    Edit,
    Edits,
    Spot,
)
from sightwalk.core.building.edits.edit_shapes import (
    doorway_at,
    erasure_at,
    erasure_between,
    opening_at,
    outline_of_edit,
    snapped,
)
from sightwalk.core.study.designs import begun

REACH = 9  # pixels


@dataclass(frozen=True)
class Preview:
    """What a click would do."""

    edit: Edit | None = None
    text: str = ""
    goes: bool = False
    """It takes something away."""
    spot: Spot | None = None
    on_wall: bool = False


class Bench:
    """What the tools share: the storey on show, its edits, and the preview."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.models = workspace, workspace.shared(Models)
        self.preview = Watched(Preview(), workspace)
        self.material = Watched(WALL, workspace)
        self.chosen = Watched(-1, workspace)
        """The index of the edit that is picked in the list."""

    @property
    def edits(self) -> Edits:
        return self.workspace.document.state.get(Edits)

    @property
    def plan(self) -> Plan | None:
        """The plan on show, which may lack the latest edits."""
        model = self.models.model.value
        if (
            not (model and model.building and self.models.sheet)
            or self.workspace.document.state.maze
        ):
            return None
        return model.building.plan(self.workspace.view.storey.value)

    @property
    def level(self) -> float:
        model = self.models.model.value
        return model.storeys[self.workspace.view.storey.value].elevation if model else 0.0

    def here(self) -> dict[int, Edit]:
        """The edits of the storey on show, by index."""
        storey = self.workspace.view.storey.value
        steps = enumerate(self.edits.steps)
        return {index: step for index, step in steps if self.models.storey_at(step.level) == storey}

    def own_at(self, point: Spot, reach: float, *kinds: str) -> int | None:
        """The latest edit of some kinds that still stands at a point."""
        for index, step in reversed(self.here().items()):
            distance = outline_of_edit(step).distance(shapely.Point(point))
            if step.clears and not distance:
                break
            if step.kind in kinds and distance <= reach:
                return index
        return None

    def remove(self, index: int, name: str = "") -> None:
        name = name or f"Remove {TITLES[self.edits.steps[index].kind].title()}"
        self.workspace.document.put(name, self.edits.without(index))


class EditTool(Tool):
    """Previews `propose` under the mouse, and makes that edit when the button is released."""

    cursor = Qt.CursorShape.CrossCursor
    name = ""
    missed = ""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._pressed: QPointF | None = None
        bench.workspace.view.storey.changed.connect(self.leave)
        bench.workspace.document.changed.connect(self.leave)

    def propose(self, plan: Plan, point: Spot, reach: float, start: Spot | None) -> Preview:
        """`start` is where a drag began."""
        raise NotImplementedError

    def make(self, preview: Preview, dragged: bool) -> None:
        bench = self._bench
        if preview.edit is None:
            bench.workspace.told.emit(self.missed)
        elif preview.goes and not preview.edit.clears:
            own = max(index for index, step in bench.here().items() if step == preview.edit)
            bench.remove(own, preview.text.title())
        else:
            document = bench.workspace.document
            state = begun(document.state) if bench.edits == NO_EDITS else document.state
            document.edit(self.name, state.having(state.get(Edits).adding(preview.edit)))

    def hover(self, pixel: QPointF, camera: Camera) -> None:
        if (plan := self._bench.plan) is not None:
            start = camera.to_world(self._pressed) if self._pressed and self._far(pixel) else None
            preview = self.propose(plan, camera.to_world(pixel), REACH / camera.scale, start)
            self._bench.preview.set(preview)

    drag = hover

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        self._pressed = pixel if self._bench.plan else None
        return self._pressed is not None

    def release(self, pixel: QPointF, camera: Camera) -> None:
        if self._pressed is not None and self._bench.plan:
            self.hover(pixel, camera)
            dragged, self._pressed = self._far(pixel), None
            self.make(self._bench.preview.value, dragged)

    def key(self, key: Qt.Key) -> bool:
        if cancels := key == Qt.Key.Key_Escape and self._pressed is not None:
            self.leave()
        return cancels

    def leave(self) -> None:
        self._pressed = None
        self._bench.preview.set(Preview())

    def _far(self, pixel: QPointF) -> bool:
        moved = pixel - (self._pressed or pixel)
        return moved.manhattanLength() >= QApplication.startDragDistance()


class WallTool(EditTool):
    hint = "Click from corner to corner, or drag. Esc or a right click ends the wall."
    name = "Draw Wall"

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._chain: list[Spot] = []

    def propose(self, plan: Plan, point: Spot, reach: float, start: Spot | None) -> Preview:
        bench = self._bench
        own = [(step.start, step.end) for step in bench.here().values() if step.kind in THICKNESS]
        drawn = np.reshape(own, (-1, 2, 2))
        walls, corners = np.concatenate([plan.lines, plan.glass, drawn]), drawn.reshape(-1, 2)
        if self._chain:
            start = self._chain[-1]
        elif start is not None:
            start, _ = snapped(start, reach, walls, corners)
        end, on_wall = snapped(point, reach, walls, corners, start)
        if start is None or np.hypot(*np.subtract(end, start)) < reach:
            return Preview(spot=end, on_wall=on_wall)
        kind = bench.material.value
        wall = Edit(kind, start, end, THICKNESS[kind], bench.level)
        return Preview(wall, f"{wall.length:.2f} m", spot=end, on_wall=on_wall)

    def make(self, preview: Preview, dragged: bool) -> None:
        chain = self._chain
        if preview.edit is None:
            self._chain = [] if chain or preview.spot is None else [preview.spot]
            return
        super().make(preview, dragged)
        if chain and preview.edit.end != chain[0]:
            self._chain = [*chain, preview.edit.end]

    def context(self, pixel: QPointF, camera: Camera) -> None:
        self.leave()

    def key(self, key: Qt.Key) -> bool:
        if ends := key in (Qt.Key.Key_Escape, Qt.Key.Key_Return) and bool(self._chain):
            self.leave()
        return ends or super().key(key)

    def leave(self) -> None:
        self._chain = []
        super().leave()


class EraseTool(EditTool):
    hint = "Click a wall to erase it, or drag a box to clear all that stands in it."
    name = "Erase"
    missed = "There is no wall there. Click a wall, or drag a box."

    def propose(self, plan: Plan, point: Spot, reach: float, start: Spot | None) -> Preview:
        bench = self._bench
        if start is not None:
            return Preview(erasure_between(start, point, bench.level), goes=True)
        if (own := bench.own_at(point, reach, WALL, GLASS, SHUT)) is not None:
            return Preview(bench.edits.steps[own], "Erase", goes=True)
        return Preview(erasure_at(plan, point, reach, bench.level), goes=True)


class OpeningTool(EditTool):
    hint = "Click a wall to cut a doorway, or drag along it for another width."
    name = "Cut Opening"
    missed = "There is no wall there. Click the wall that needs an opening."

    def propose(self, plan: Plan, point: Spot, reach: float, start: Spot | None) -> Preview:
        towards = point if start else None
        opening = opening_at(plan, start or point, reach, self._bench.level, towards)
        return Preview(opening, f"{opening.length:.2f} m" if opening else "", goes=True)


class DoorTool(EditTool):
    hint = "Click a door or a doorway to shut it, and again to open it. Drag to pan."
    name = "Shut Door"
    missed = "There is no doorway there. Click between its jambs, or draw a wall across it."

    def propose(self, plan: Plan, point: Spot, reach: float, start: Spot | None) -> Preview:
        bench = self._bench
        leaf, own = doorway_at(plan, point, bench.level), bench.own_at(point, 1.1, SHUT)
        if own is not None:
            shut, at = bench.edits.steps[own], shapely.Point(point)
            to_shut = outline_of_edit(shut).distance(at)
            if leaf is None or to_shut < outline_of_edit(leaf).distance(at) + 0.2:
                return Preview(shut, "Open door", goes=True)
        return Preview(leaf, "Shut door" if leaf else "")

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        return False

    def click(self, pixel: QPointF, camera: Camera) -> None:
        if super().press(pixel, camera):
            self.release(pixel, camera)
