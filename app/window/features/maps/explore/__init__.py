"""The Explore tool: an isovist that follows the pointer, and pins that keep one."""

from PySide6.QtCore import QLineF, QPointF, Qt

from sightwalk.app.window.features.maps.explore.readings import Pinned, Pointed
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import marker_at
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.isovists import Lookouts
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.core.building.cell_lookup import viewpoint_near
from sightwalk.core.errors import InputError
from sightwalk.core.study.state import Point

REACH, SLIP = 12, 4  # pixels: from which a pin is grasped, and that make a click a drag


def install(shell: Shell) -> None:
    workspace = shell.workspace
    lookouts = workspace.shared(Lookouts)
    shell.add_layer(pinned := Pinned(workspace))
    shell.add_layer(Pointed(workspace))
    tool = ExploreTool(shell, pinned)
    use = shell.add_tool("Map", "&Explore", tool, icon="flare", shortcut="E")
    use.toggled.connect(lookouts.exploring.set)
    use.trigger()
    workspace.view.kind.changed.connect(use.trigger)
    use.triggered.connect(
        lambda: shell.show_page("Map") if not workspace.document.state.maze else None
    )
    clear = shell.add_command("Map", "Remove All &Pins", lambda: lookouts.edit("Remove Pins", ()))
    follow(lambda: clear.setEnabled(bool(lookouts.places)), workspace.document)


class ExploreTool(Tool):
    hint = (
        "Click to pin the isovist. Drag a pin to move it, or right-click to remove it. Drag to pan."
    )
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, shell: Shell, pinned: Pinned) -> None:
        self._plan, self._workspace, self._pinned = shell.plan, shell.workspace, pinned
        self._lookouts = shell.workspace.shared(Lookouts)
        self._grasp: tuple[int, QPointF] | None = None
        shell.workspace.document.changed.connect(self.leave)  # an undo may take the pin away

    def hover(self, pixel: QPointF, camera: Camera) -> None:
        over = self._pin_at(pixel, camera) is not None
        self._plan.setCursor(Qt.CursorShape.SizeAllCursor if over else self.cursor)

    def click(self, pixel: QPointF, camera: Camera) -> None:
        if place := self._place(pixel, camera):
            self._pinned.visible.set(True)
            self._lookouts.edit(
                "Pin Isovist", tuple(dict.fromkeys((*self._lookouts.places, place)))
            )

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        index = self._pin_at(pixel, camera)
        self._grasp = None if index is None else (index, pixel)
        return index is not None

    def drag(self, pixel: QPointF, camera: Camera) -> None:
        if self._grasp and QLineF(pixel, self._grasp[1]).length() >= SLIP:
            self._pinned.lifted.set(self._grasp[0])

    def release(self, pixel: QPointF, camera: Camera) -> None:
        index, places = self._pinned.lifted.value, self._lookouts.places
        place = None if index is None else self._place(pixel, camera)
        self.leave()
        if index is not None and place:
            self._lookouts.edit("Move Pin", (*places[:index], place, *places[index + 1 :]))

    def context(self, pixel: QPointF, camera: Camera) -> None:
        self._remove(self._pin_at(pixel, camera))

    def key(self, key: Qt.Key) -> bool:
        if key == Qt.Key.Key_Escape and self._grasp:
            self.leave()
            return True
        spot, camera = self._workspace.view.pointer.value, self._plan.camera
        if spot and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            return self._remove(self._pin_at(camera.to_screen(*spot), camera))
        return False

    def leave(self) -> None:
        self._grasp = None
        self._pinned.lifted.set(None)

    def _remove(self, index: int | None) -> bool:
        if index is not None:
            places = self._lookouts.places
            self._lookouts.edit("Remove Pin", places[:index] + places[index + 1 :])
        return index is not None

    def _pin_at(self, pixel: QPointF, camera: Camera) -> int | None:
        pins = self._lookouts.pins_here() if self._pinned.is_shown else {}
        return marker_at(pixel, camera, pins, REACH)

    def _place(self, pixel: QPointF, camera: Camera) -> Point | None:
        building, storey = self._workspace.shared(Models).building, self._workspace.view.storey
        spot = camera.to_world(pixel)
        try:
            return viewpoint_near(building, *spot, storey.value) if building else None
        except InputError as error:
            if self._grasp:  # a stray click beside the building needs no message
                self._workspace.warned.emit(str(error))
            return None
