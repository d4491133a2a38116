"""Rooms: their names in the plan, their table, and the tools that merge, split and draw them."""

from collections.abc import Callable

from PySide6.QtGui import QAction

from sightwalk.app.window.features.evidence.importing import add_importer
from sightwalk.app.window.features.evidence.panel import EvidencePanel
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.rooms.layers import RoomNames, RoomOutlines, RoomSketch
from sightwalk.app.window.features.evidence.rooms.listing import RoomListing
from sightwalk.app.window.features.evidence.rooms.page import RoomsPage
from sightwalk.app.window.features.evidence.rooms.tools import RoomTool
from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, row
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core import evidence as core
from sightwalk.core.arrays import Table
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.building.rooms.changes import DRAW, MERGE, SPLIT
from sightwalk.core.export import TABLE_EXTENSIONS, export_table

_OUTLINES = "Tables and drawings (*.csv *.CSV *.dxf *.DXF);;All files (*)"
_TOOLS = (MERGE, "Merge Rooms", ""), (SPLIT, "Split Room", ""), (DRAW, "Draw Room", "Z")


def install(shell: Shell) -> None:
    workspace = shell.workspace
    findings, found = workspace.shared(ScatterState), workspace.shared(FoundRooms)
    workspace.shared(EvidencePanel).add_page("Rooms", page := RoomsPage(findings))
    shell.add_layer(RoomNames(workspace))
    shell.add_layer(RoomOutlines(workspace))
    shell.add_layer(sketch := RoomSketch(workspace))

    def show() -> None:
        findings.on_rooms.set(True)
        findings.is_open.set(True)

    toggle = shell.add_command(
        "Map",
        "R&ooms",
        lambda: findings.is_open.set(False) if findings.shows_rooms else show(),
        icon="floor-plan",
        shortcut="Ctrl+L",
        tip="List the rooms with their areas and layers, and rename, merge or split them",
    )
    toggle.setCheckable(True)
    shell.tool_strip.addAction(toggle)
    follow(lambda: toggle.setChecked(findings.shows_rooms), findings.is_open, findings.on_rooms)
    shell.only_for(BUILDING, toggle)
    buttons = []
    for kind, title, key in _TOOLS:
        tool = RoomTool(workspace, sketch, kind)
        use = shell.add_tool("Map", title, tool, shortcut=key)
        use.triggered.connect(show)
        use.triggered.connect(lambda: shell.plan.setFocus())
        shell.only_for(BUILDING, use)
        buttons.append(button(title.split()[0], use.trigger, tool.hint))

    def adopt(read: RoomChanges) -> None:
        workspace.document.put("Import Rooms", found.changes.adding(*read.zones))
        show()

    add_importer(shell, "Rooms", _OUTLINES, core.read_zones, adopt)
    if (layout := page.layout()) is not None:
        layout.addWidget(row(*buttons, page.restore))
    _install_exports(shell, page)


def _install_exports(shell: Shell, page: RoomsPage) -> None:
    def add(what: str, table_of: Callable[[RoomListing], Table]) -> QAction:
        def save() -> None:
            if listing := page.listing.value:
                export(
                    shell, what, TABLE_EXTENSIONS, lambda to: export_table(to, table_of(listing))
                )

        return shell.add_command("File", f"Export {what}…", save)

    table = add("Rooms", RoomListing.table)
    statistics = add("Room Statistics", RoomListing.statistics)

    def enable() -> None:
        listing = page.listing.value if page.listing.is_current else None
        table.setEnabled(listing is not None)
        statistics.setEnabled(bool(listing and listing.evidence.variables))

    follow(enable, page.listing)
