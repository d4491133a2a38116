"""Showing and hiding the panels, and remembering them from one start to the next."""

from typing import cast

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget

from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow
from sightwalk.app.window.workspace import BUILDING

Area = Qt.DockWidgetArea
ROOMY = 1700  # pixels: a window this wide has wider sides


def install(shell: Shell) -> None:
    layout = Layout(shell)
    panels = shell.menus["View"].addMenu("&Panels")
    panels.addActions([dock.toggleViewAction() for dock in shell.docks])
    for dock, keys in zip(shell.docks, ("F9", "F10"), strict=False):
        dock.toggleViewAction().setShortcut(keys)
    shell.add_command("View", "&Reset Layout", layout.reset)
    full_screen = shell.add_command(
        "View",
        "F&ull Screen",
        lambda: shell.setWindowState(shell.windowState() ^ Qt.WindowState.WindowFullScreen),
        shortcut="F11",
    )
    full_screen.setCheckable(True)
    full_screen.setChecked(shell.isFullScreen())


class Layout(QObject):
    """Remembers only what the user chose, since features also hide docks that do not apply."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell, self._kind = shell, shell.workspace.view.kind
        self._hidden = set(cast(list[str], shell.preferences.value("layout/hidden", [], list)))
        for dock in shell.docks:
            dock.toggleViewAction().triggered.connect(lambda on, dock=dock: self._note(dock, on))
            if dock.objectName() in self._hidden:
                dock.hide()
        shell.closing.connect(self._save)
        follow(self._share_corner, self._kind)
        QTimer.singleShot(0, self, self._resize)  # once the new docks are laid out

    def reset(self) -> None:
        self._shell.preferences.remove("layout")
        for dock in self._shell.docks:
            if dock.objectName() in self._hidden:
                dock.show()
        self._hidden.clear()
        self._resize()

    def _share_corner(self) -> None:
        """A building's storeys, walks and layers need the height, and a maze's curves the width."""
        is_tall = self._kind.value == BUILDING
        owner = Area.LeftDockWidgetArea if is_tall else Area.BottomDockWidgetArea
        self._shell.setCorner(Qt.Corner.BottomLeftCorner, owner)

    def _note(self, dock: QDockWidget, is_shown: bool) -> None:
        (self._hidden.discard if is_shown else self._hidden.add)(dock.objectName())

    def _lies_below(self, dock: QDockWidget) -> bool:
        return self._shell.dockWidgetArea(dock) == Area.BottomDockWidgetArea

    def _resize(self) -> None:
        shell = self._shell
        for dock in filter(QDockWidget.isVisible, shell.docks):
            if self._lies_below(dock):
                usual, along = max(160, shell.height() // 5), Qt.Orientation.Vertical
            else:
                usual = dock.widget().minimumWidth() + 44 * (shell.width() >= ROOMY)
                along = Qt.Orientation.Horizontal
            size = shell.preferences.value(f"layout/{dock.objectName()}", usual, int)
            shell.resizeDocks([dock], [cast(int, size)], along)

    def _save(self) -> None:
        preferences = self._shell.preferences
        preferences.setValue("geometry", self._shell.saveGeometry())
        preferences.setValue("layout/hidden", sorted(self._hidden))
        for dock in filter(QDockWidget.isVisible, self._shell.docks):
            if not self._lies_below(dock):
                preferences.setValue(f"layout/{dock.objectName()}", dock.width())
            elif self._kind.value == BUILDING:
                preferences.setValue(f"layout/{dock.objectName()}", dock.height())
