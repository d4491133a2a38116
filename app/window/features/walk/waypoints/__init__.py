"""Making a walk with the mouse: add, drag, insert and delete waypoints."""

from bisect import bisect_right
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from sightwalk.app.window.features.walk.path import BADGE_RADIUS, paint_badge, strands
from sightwalk.app.window.features.walk.waypoints.scrubbing import VisitorGrip, nearest_on
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import marker_at
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.plan.shapes import polygon
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.routes import Route, find_route
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING, WALKING, Watched, Workspace
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Walk

PATH_REACH = 6  # pixels
Spot = tuple[float, float, int]
"""x, y and storey."""


def install(shell: Shell) -> None:
    document = shell.workspace.document

    def keep(edit: str, part: slice) -> None:
        document.edit(edit, document.state.with_waypoints(document.state.walk.waypoints[part]))

    tool = WaypointTool(shell)
    use = shell.add_tool("Walk", "&Waypoints", tool, icon="map-marker-path", shortcut="W")
    use.triggered.connect(lambda: shell.show_page("Walk"))
    shell.add_layer(Handles(shell.workspace, tool))

    def frees_visitor(pixel: QPointF) -> bool:
        if use.isChecked():
            return tool.waypoint_at(pixel, shell.plan.camera) is None
        return shell.commands["Explore"].isChecked()

    VisitorGrip(shell.plan, shell.workspace, frees_visitor)
    shell.menus["Walk"].addSeparator()
    remove = shell.add_command(
        "Walk",
        "&Remove Last Waypoint",
        lambda: keep("Remove Waypoint", slice(-1)),
        shortcut="Backspace",
    )
    clear = shell.add_command(
        "Walk",
        "&Clear Walk",
        lambda: keep("Clear Walk", slice(0)),
        shortcut="Ctrl+Backspace",
        tip="Remove every waypoint of this walk",
    )

    def enable() -> None:
        for action in (remove, clear):
            action.setEnabled(bool(document.state.walk.waypoints))

    follow(enable, document)
    shell.only_for(BUILDING, use)
    shell.only_for(WALKING, remove, clear)


@dataclass(frozen=True)
class Handle:
    """A waypoint or, if it `is_new`, the part of the path where one would get that index."""

    index: int
    is_new: bool

    def placed(self, building: Building, walk: Walk, spot: Spot) -> Walk:
        waypoints, place = walk.waypoints, tuple(building.place(*spot).tolist())
        rest = waypoints[self.index + (not self.is_new) :]
        return replace(walk, waypoints=(*waypoints[: self.index], place, *rest))

    def legs(self, building: Building, walk: Walk, spot: Spot) -> Route | None:
        """The way through `spot` between the neighbouring waypoints, if there is one."""
        try:
            near = self.placed(building, walk, spot).waypoints
            near = near[max(self.index - 1, 0) : self.index + 2]
            return find_route(building, replace(walk, waypoints=near))
        except InputError:
            return None


@dataclass(frozen=True)
class HeldWaypoint:
    """A waypoint in hand. It is no edit until it is let go."""

    handle: Handle
    spot: Spot
    legs: Route | None


class WaypointTool(Tool):
    hint = (
        "Click the floor, on any storey, to extend the walk. Drag a waypoint or the path to "
        "reshape it. Right-click a waypoint to delete it."
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, shell: Shell) -> None:
        self._plan, self._workspace = shell.plan, shell.workspace
        self._walks, self._models = shell.workspace.shared(Walks), shell.workspace.shared(Models)
        self._document, self._storey = shell.workspace.document, shell.workspace.view.storey
        self._held: Handle | None = None
        self._pressed_at: QPointF | None = None
        self.trial: Watched[HeldWaypoint | None] = Watched(None, shell.workspace)
        self._document.changed.connect(self._let_go)

    def waypoint_at(self, pixel: QPointF, camera: Camera) -> int | None:
        here = (
            self._models.here(self._document.state.walk.waypoints) if self._models.building else {}
        )
        return marker_at(pixel, camera, here, BADGE_RADIUS + 2)

    def hover(self, pixel: QPointF, camera: Camera) -> None:
        over = self._handle_at(pixel, camera)
        self._plan.setCursor(Qt.CursorShape.PointingHandCursor if over else self.cursor)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        spot = self._spot(pixel, camera)

        def extend(building: Building, walk: Walk) -> Walk:
            return Handle(len(walk.waypoints), True).placed(building, walk, spot)

        self._walks.change("Add Waypoint", extend)

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        extends = QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        self._held, self._pressed_at = None if extends else self._handle_at(pixel, camera), pixel
        if self._held:
            self._workspace.view.playing.set(False)
            self._walks.selected.set(None if self._held.is_new else self._held.index)
        return self._held is not None

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        handle, building, walk = self._held, self._models.building, self._document.state.walk
        if handle is None or building is None:
            return
        if self._pressed_at is not None and (pixel - self._pressed_at).manhattanLength() < 4:
            return
        self._pressed_at, spot = None, self._spot(pixel, camera)
        self._workspace.jobs.submit(
            "waypoint trial",
            lambda: HeldWaypoint(handle, spot, handle.legs(building, walk, spot)),
            self.trial.set,
            let_finish=True,
        )

    def release(self, pixel: QPointF, camera: Camera) -> None:
        handle, has_moved, spot = self._held, self._pressed_at is None, self._spot(pixel, camera)
        self._let_go()
        if handle and (handle.is_new or has_moved):
            self._walks.change(
                "Insert Waypoint" if handle.is_new else "Move Waypoint",
                lambda building, walk: handle.placed(building, walk, spot),
                select=handle.index,
            )

    def context(self, pixel: QPointF, camera: Camera) -> None:
        if (index := self.waypoint_at(pixel, camera)) is not None:
            self._delete(index)

    def key(self, key: Qt.Key) -> bool:
        index = self._walks.selected.value
        if key == Qt.Key.Key_Escape and (self._held or index is not None):
            self.leave()
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and index is not None:
            self._delete(index)
        else:
            return False
        return True

    def leave(self) -> None:
        self._let_go()
        self._walks.selected.set(None)

    def _let_go(self) -> None:
        self._held = None
        self._workspace.jobs.cancel("waypoint trial")
        self.trial.set(None)

    def _delete(self, index: int) -> None:
        state = self._document.state
        rest = state.walk.waypoints[:index] + state.walk.waypoints[index + 1 :]
        self._document.edit("Delete Waypoint", state.with_waypoints(rest))

    def _spot(self, pixel: QPointF, camera: Camera) -> Spot:
        return *camera.to_world(pixel), self._storey.value

    def _handle_at(self, pixel: QPointF, camera: Camera) -> Handle | None:
        if (index := self.waypoint_at(pixel, camera)) is not None:
            return Handle(index, False)
        route = self._walks.route.value
        if route is None or not self._walks.route.is_current or len(route.marks) < 2:
            return None
        point, away = nearest_on(route, camera.to_world(pixel), route.storeys == self._storey.value)
        if away * camera.scale > PATH_REACH:
            return None
        return Handle(min(bisect_right(route.marks, point), len(route.marks) - 1), True)


class Handles(Layer):
    """The selected waypoint, and the one in hand with the legs that it would make."""

    only_for = WALKING
    z = INK + 25

    def __init__(self, workspace: Workspace, tool: WaypointTool) -> None:
        self._trial, self._selected = tool.trial, workspace.shared(Walks).selected
        super().__init__(workspace, self._trial, self._selected)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, storey = self.workspace.theme.colours, self.workspace.view.storey.value
        trial, index = self._trial.value, self._selected.value
        building, fill = self.workspace.shared(Models).building, colours.accent
        if trial is not None:
            index, (x, y, _) = trial.handle.index, trial.spot
            fill = fill if trial.legs else colours.problem
            for pixels, _ in strands(trial.legs, storey, camera) if trial.legs else ():
                for ink in (pen(colours.paper, 7), pen(colours.accent, 3.5)):
                    painter.setPen(ink)
                    painter.drawPolyline(polygon(pixels))
        elif index is not None and building is not None:
            x, y, z = self.workspace.document.state.walk.waypoints[index]
            if building.storey_of(np.array(z)) != storey:
                return
        else:
            return
        paint_badge(painter, camera.to_screen(x, y), index + 1, fill, colours.on_accent)
