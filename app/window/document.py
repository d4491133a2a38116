"""The study on show, which only named edits replace, so that each can be undone."""

from functools import reduce

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from sightwalk.core.study.state import Study


class Document(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = Study()
        self.history = QUndoStack(self)

    def edit(self, name: str, state: Study) -> None:
        """Replace the state. `name` follows "Undo" in the Edit menu."""
        if state != self.state:
            self.history.push(_UndoStep(name, self, state))

    def put(self, name: str, *groups: object) -> None:
        """An edit that replaces some of the state's groups."""
        self.edit(name, reduce(Study.having, groups, self.state))

    def _become(self, state: Study) -> None:
        self.state = state
        self.changed.emit()


class _UndoStep(QUndoCommand):
    def __init__(self, name: str, document: Document, after: Study) -> None:
        super().__init__(name)
        self._document, self._before, self._after = document, document.state, after

    def redo(self) -> None:
        self._document._become(self._after)

    def undo(self) -> None:
        self._document._become(self._before)
