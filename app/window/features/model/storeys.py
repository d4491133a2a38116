"""The left side: which storey the plan shows."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget

from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import follow, height_of
from sightwalk.app.window.workspace import BUILDING, Workspace

MOST_ROWS = 7


def install(shell: Shell) -> None:
    storeys = StoreyList(shell.workspace)
    panel = shell.add_panel("left", "Storeys", storeys)
    up = shell.add_command("View", "Storey &Above", lambda: storeys.climb(1), shortcut="PgUp")
    down = shell.add_command("View", "Storey &Below", lambda: storeys.climb(-1), shortcut="PgDown")
    shell.only_for(BUILDING, panel, up, down)


class StoreyList(QListWidget):
    """Top storey first, as in a section."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._model = workspace.shared(Models).model
        self._storey = workspace.view.storey
        self.setAccessibleName("Storeys")
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(lambda row: self._storey.set(self.count() - 1 - row))
        self._storey.changed.connect(self._select)
        follow(self._fill, self._model)

    def climb(self, storeys: int) -> None:
        if 0 <= self._storey.value + storeys < self.count():
            self._storey.set(self._storey.value + storeys)

    def _fill(self) -> None:
        with QSignalBlocker(self):
            self.clear()
            for index, storey in enumerate(self._model.value.storeys if self._model.value else ()):
                height = round(storey.elevation, 2) + 0.0  # never "-0.00"
                self.insertItem(0, f"{storey.name}\u2003{height:+.2f} m")
                self.item(0).setToolTip(f"Storey {index}: {storey.walkable_area:,.0f} m² to walk")
        self.setFixedHeight(height_of(self, MOST_ROWS))
        self._select()

    def _select(self) -> None:
        with QSignalBlocker(self):
            self.setCurrentRow(self.count() - 1 - self._storey.value)
