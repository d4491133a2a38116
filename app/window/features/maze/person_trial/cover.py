"""A sheet over the whole window, since nearly every part of that gives the maze away."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.shell import Shell

TITLE = "Maze trial[*]"


class WindowCover(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.setAutoFillBackground(True)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self._shell, self._title = shell, ""
        self._covered: list[QWidget] = []
        self._state: Qt.WindowState | None = None
        self.hide()

    def cover(self, full_screen: bool) -> None:
        shell = self._shell
        parts = shell.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self._covered = [p for p in parts if p is not self and p.isEnabled() and not p.isWindow()]
        for part in self._covered:
            part.setEnabled(False)
        self._title = shell.windowTitle()
        shell.setWindowTitle(TITLE)
        shell.installEventFilter(self)
        self.setGeometry(shell.rect())
        self.show()
        self.raise_()
        self._state = shell.windowState() if full_screen else None
        if full_screen:
            shell.setWindowState(shell.windowState() | Qt.WindowState.WindowFullScreen)

    def uncover(self) -> None:
        shell = self._shell
        shell.removeEventFilter(self)
        shell.setWindowTitle(self._title)
        if self._state is not None:
            shell.setWindowState(self._state)
        for part in self._covered:
            part.setEnabled(True)
        self._covered = []
        self.hide()
        shell.views.currentWidget().setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # no command of the window may run
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._shell.rect())
        elif event.type() == QEvent.Type.WindowTitleChange and self._shell.windowTitle() != TITLE:
            self._title = self._shell.windowTitle()
            self._shell.setWindowTitle(TITLE)
        return isinstance(event, QDropEvent)  # a dropped file must not open
