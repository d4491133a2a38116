"""What features add to the plan: layers that draw, and tools that use the mouse."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.widgets import Source, follow, on_change
from sightwalk.app.window.workspace import Watched, Workspace

Drawing = Callable[[QPainter, Camera], None]
INK = 50


class Layer(QObject):
    """Draws in pixels, above layers of lower `z`, and again after any signal that it follows."""

    changed = Signal()
    title = ""
    z = 0
    only_for = ""
    """A mode, such as `BUILDING` or `MAZE`, if it does not apply to all."""
    stands_alone = False
    """While it is shown, no other layer is."""

    def __init__(self, workspace: Workspace, *follows: Source) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.visible = Watched(True, self)
        always = self.visible, workspace.theme, workspace.view.storey, workspace.view.modes
        on_change(self.changed, *always, *follows)

    @property
    def is_shown(self) -> bool:
        return self.visible.value and self.only_for in self.workspace.view.modes.value

    def paint(self, painter: QPainter, camera: Camera) -> None:
        """Called for every frame, so it must be quick. Draws over the floor, under the walls."""

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        """Like `paint`, but over everything: for markers and keys."""

    def still(self) -> Drawing | None:
        """A `StillLayer`'s drawing."""
        return None

    def switch(self) -> QCheckBox:
        box = QCheckBox(self.title)
        box.toggled.connect(self.visible.set)
        follow(lambda: box.setChecked(self.visible.value), self.visible)
        return box


class StillLayer(Layer):
    """May be slow: the drawing that `still` returns is run as a job, into a cached picture.

    It lies under all that `paint` draws, or over it from a `z` of `INK` up. The drawing must use
    only what it captured.
    """


class Tool:
    """Hears the left button. Unless `press` claims a drag, dragging pans."""

    hint = "Drag to pan. Scroll to zoom."
    cursor = Qt.CursorShape.OpenHandCursor

    def click(self, pixel: QPointF, camera: Camera) -> None: ...

    def hover(self, pixel: QPointF, camera: Camera) -> None: ...

    def press(self, pixel: QPointF, camera: Camera) -> bool:
        """Return True to be sent `drag` and `release` in place of `click`."""
        return False

    def drag(self, pixel: QPointF, camera: Camera) -> None: ...

    def release(self, pixel: QPointF, camera: Camera) -> None: ...

    def context(self, pixel: QPointF, camera: Camera) -> None:
        """A click of the right button."""

    def key(self, key: Qt.Key) -> bool:
        """A key pressed in the plan. Return True to keep it from the window's shortcuts."""
        return False

    def leave(self) -> None:
        """Another tool has been picked."""
