"""Making a walk by clicking."""

from PySide6.QtCore import QPointF, Qt

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING, Workspace


def install(shell: Shell) -> None:
    document = shell.workspace.document

    def keep(edit: str, part: slice) -> None:
        document.edit(edit, document.state.with_waypoints(document.state.walk.waypoints[part]))

    shell.add_tool("Walk", "P&an", Tool(), icon="hand-back-right-outline", shortcut="H")
    tool = WaypointTool(shell.workspace)
    use = shell.add_tool("Walk", "&Waypoints", tool, icon="map-marker-path", shortcut="W")
    kind = shell.workspace.view.kind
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
        icon="eraser",
        shortcut="Ctrl+Backspace",
        tip="Remove every waypoint, to start a new walk",
        toolbar=True,
    )

    def enable() -> None:
        for action in (remove, clear):
            action.setEnabled(bool(document.state.walk.waypoints))

    follow(enable, document.changed)
    shell.only_for(BUILDING, use, remove, clear)
    follow(lambda: use.trigger() if kind.value == BUILDING else None, kind.changed)


class WaypointTool(Tool):
    hint = "Click the floor, on any storey, to extend the walk. Drag to pan. Scroll to zoom."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace) -> None:
        self._walks = workspace.shared(Walks)
        self._storey = workspace.view.storey

    def click(self, pixel: QPointF, camera: Camera) -> None:
        self._walks.add_waypoint(*camera.to_world(pixel), self._storey.value)
