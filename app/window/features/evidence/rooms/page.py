"""The table of rooms, and the choice of its columns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.rooms.listing import list_rooms
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.table import SortedTable
from sightwalk.app.window.widgets import button, follow, label, stack
from sightwalk.app.window.workspace import Watched
from sightwalk.core.analyses import ANALYSES
from sightwalk.core.evidence.room_tables import with_shares
from sightwalk.core.layers import LAYERS

_HELP = "Double-click a name to change it. Click a heading to sort."


class RoomsPage(QWidget):
    def __init__(self, findings: ScatterState) -> None:
        super().__init__()
        self._findings, self._workspace = findings, (workspace := findings.workspace)
        self._found, self._maps = workspace.shared(FoundRooms), workspace.shared(Maps)
        self._layers: Watched[tuple[str, ...]] = Watched((), self)
        """Those that are listed whichever layer is on show."""
        self._spread, self._correlation = Watched(False, self), Watched(False, self)
        self._table = table = SortedTable("rooms", is_editable=True)
        # Queued, since the edit refills the table whose editor is still closing.
        table.renamed.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        table.selectionModel().selectionChanged.connect(self._choose)
        columns = button("Columns", lambda: None, "Add the means of more layers")
        columns.setMenu(menu := QMenu(columns))
        menu.aboutToShow.connect(lambda: self._offer_columns(menu))
        self._help = label(role="muted", wrap=True, name="rooms help")
        self.restore = button("Restore", self._restore, "Take back your changes to the chosen room")
        stack(self, columns, table, self._help).setAlignment(columns, Qt.AlignmentFlag.AlignLeft)
        choices = self._layers, self._spread, self._correlation, workspace.view.layer
        follows = workspace.document, findings.evidence, findings.on_rooms, *choices
        self.listing = Derived(workspace.jobs, "room table", self._inputs, list_rooms, follows)
        follow(self._fill, self.listing)

    def _inputs(self) -> Inputs | None:
        findings, evidence = self._findings, self._findings.evidence.value
        if not (findings.shows_rooms and evidence):
            return None
        layers = with_shares([self._workspace.view.layer.value, *self._layers.value])
        names = tuple(name for name in (*layers, *evidence.observed) if name in evidence.variables)
        axes = findings.axes
        is_paired = self._correlation.value and {axes.x, axes.y} <= evidence.variables.keys()
        options = names, self._spread.value, axes if is_paired else None
        return evidence.building, self._found.changes, evidence, *options

    def _offer_columns(self, menu: QMenu) -> None:
        def offer(where: QMenu, text: str, is_on: bool, switch: Callable[[bool], None]) -> None:
            action = where.addAction(text)
            action.setCheckable(True)
            action.setChecked(is_on)
            action.toggled.connect(switch)

        menu.clear()
        for analysis in ANALYSES.values():
            layers = menu.addMenu(analysis.label)
            layers.setEnabled(not self._maps.lack_of(analysis))
            for name in analysis.layers:
                is_listed = name in self._layers.value
                offer(layers, LAYERS[name].label, is_listed, partial(self._list, name))
        menu.addSeparator()
        offer(menu, "Median, SD, Min and Max", self._spread.value, self._spread.set)
        offer(menu, "The Scatter Plot's Correlation", self._correlation.value, self._correlate)

    def _list(self, layer: str, is_on: bool) -> None:
        others = tuple(each for each in self._layers.value if each != layer)
        self._layers.set(others + (layer,) * is_on)
        if is_on:
            self._maps.request(layer)

    def _correlate(self, is_on: bool) -> None:
        self._correlation.set(is_on)
        if is_on:
            self._findings.make_maps()

    def _fill(self) -> None:
        listing, chosen = self.listing.value, self._findings.chosen_room.value
        if listing and not self.listing.is_current:
            return
        self._table.fill(listing.columns if listing else {})
        self._help.setText((listing and listing.remark) or _HELP)
        names = [room.name for room in listing.rooms] if listing else []
        if chosen in names:
            self._table.choose(names.index(chosen))
        self._enable()

    def _choose(self) -> None:
        if (listing := self.listing.value) and (index := self._table.chosen) >= 0:
            room, before = listing.rooms[index], self._findings.chosen_room.value
            self._findings.chosen_room.set(room.name)
            if before != room.name:
                self._workspace.view.storey.set(room.storey)
        self._enable()

    def _enable(self) -> None:
        listing, index = self.listing.value, self._table.chosen
        self.restore.setEnabled(bool(listing and index >= 0 and listing.rooms[index].changes))

    def _rename(self, index: int, name: str) -> None:
        if (listing := self.listing.value) and listing.changes == self._found.changes:
            self._findings.chosen_room.set(name)
            renamed = listing.changes.renaming(listing.rooms, index, name)
            self._workspace.document.put("Rename Room", renamed)

    def _restore(self) -> None:
        listing, index = self.listing.value, self._table.chosen
        if listing and index >= 0 and listing.changes == self._found.changes:
            restored = listing.changes.without(listing.rooms[index].changes)
            self._workspace.document.put("Restore Room", restored)
