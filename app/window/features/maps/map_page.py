"""Choosing and making maps, and the map as an overlay. All of it follows from `ANALYSES`."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.cells import cell_image, cells_in_view
from sightwalk.app.window.plan.colour_key import paint_colour_key
from sightwalk.app.window.plan.parts import Drawing, StillLayer
from sightwalk.app.window.plan.shapes import paint_rim
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import add_heading, column, follow, label
from sightwalk.app.window.workspace import MAZE, Workspace
from sightwalk.core.analyses import ANALYSES, Analysis, settings_of
from sightwalk.core.isovist import SightSettings
from sightwalk.core.layers import LAYERS, settling
from sightwalk.core.study.looks import colours_of
from sightwalk.core.surprise import MemorySettings, WalkSettings

IN_OTHER_PANELS = (MemorySettings, WalkSettings, SightSettings)
_AGREEMENT = (
    "Agreement is the rank correlation between the maps of the odd and the even visitors. "
    "More visitors raise it."
)


def install(shell: Shell) -> None:
    workspace = shell.workspace
    maps, models = workspace.shared(Maps), workspace.shared(Models)
    overlay = MapLayer(workspace)
    shell.add_layer(overlay)
    shell.add_layer(Rims(workspace, overlay.changed))

    def start() -> None:
        overlay.visible.set(True)
        shell.show_page("Map")
        maps.request()

    run = shell.add_command(
        "Map",
        "&Map Building",
        start,
        icon="gradient-horizontal",
        shortcut="Ctrl+M",
        tip="Map the chosen layer over every storey",
        toolbar=True,
    )
    stop = shell.add_command("Map", "&Cancel", maps.cancel, shortcut="Esc")
    button = QPushButton()
    button.setObjectName("map")
    button.clicked.connect(lambda: (stop if maps.is_busy else run).trigger())
    state = label(role="muted", wrap=True, name="map state")
    forms = {key: _form(workspace, analysis) for key, analysis in ANALYSES.items()}
    shell.add_panel("right", "", *forms.values(), button, state, page="Map")
    chooser = LayerChooser(workspace)
    chooser.activated.connect(lambda _: start())
    shell.add_panel("left", "Colour by", chooser)

    def show_state() -> None:
        stale = bool(maps.shown and not maps.is_current and not maps.is_draft)
        run.setEnabled(models.building is not None and not maps.is_busy)
        stop.setEnabled(any(workspace.jobs.is_busy(each.slot) for each in maps.results.values()))
        has_work = maps.is_busy or not (maps.is_current or maps.lack)
        button.setEnabled(models.building is not None and has_work)
        idle = "Map Is Up to Date" if maps.is_current else "Update Map" if stale else "Map Building"
        button.setText("Cancel" if maps.is_busy else idle)
        if button.property("role") != (role := "primary" if has_work else ""):
            button.setProperty("role", role)
            button.style().polish(button)
        text = settling(maps.shown.cells.facts, workspace.view.layer.value) if maps.shown else ""
        text = "The map is out of date." if stale else text and f"{text}."
        state.setText(maps.lack or text)
        state.setToolTip(_AGREEMENT if maps.analysis.key == "arrival" else "")
        state.setVisible(bool(state.text()))
        for key, form in forms.items():
            form.setVisible(key == maps.analysis.key)

    follow(show_state, workspace.jobs, maps, models.model)


def _form(workspace: Workspace, analysis: Analysis) -> QWidget:
    heading = label(analysis.label, "heading")
    heading.setToolTip(analysis.help)
    own = (kind for kind in settings_of([analysis]) if kind not in IN_OTHER_PANELS)
    return column(heading, *(SettingsForm(workspace, kind) for kind in own), spacing=4)


class LayerChooser(QComboBox):
    """Every layer, under the name of its analysis."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(maxVisibleItems=26)
        self.setObjectName("layer")
        self.setAccessibleName("Colour by")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        layer = workspace.view.layer
        for analysis in ANALYSES.values():
            add_heading(self, analysis.label)
            for name in analysis.layers:
                self.addItem(LAYERS[name].label, name)
                self.setItemData(self.count() - 1, LAYERS[name].help, Qt.ItemDataRole.ToolTipRole)

        def show() -> None:
            self.setCurrentIndex(self.findData(layer.value))
            self.setToolTip(self.currentData(Qt.ItemDataRole.ToolTipRole) or "")

        follow(show, layer)
        self.activated.connect(lambda index: layer.set(self.itemData(index)))


class Rims(StillLayer):
    """Over the fittings, whose lines mostly lie on the walls and would dull the rims."""

    z = 21

    def still(self) -> Drawing | None:
        maps, sheet = self.workspace.shared(Maps), self.workspace.shared(Models).sheet
        if sheet is None or maps.shown is None or not maps.visible.value:
            return None
        paper = pen(self.workspace.theme.colours.paper)
        return lambda painter, camera: paint_rim(painter, camera.transform(), sheet.lines, paper)


class MapLayer(StillLayer):
    title = "Map"
    z = 10

    def __init__(self, workspace: Workspace) -> None:
        self._maps, self._models = workspace.shared(Maps), workspace.shared(Models)
        super().__init__(workspace, self._maps)
        self.visible.changed.connect(lambda: self._maps.visible.set(self.visible.value))

    def still(self) -> Drawing | None:
        mapped, sheet, view = self._maps.shown, self._models.sheet, self.workspace.view
        layer, storey = view.layer.value, view.storey.value
        if mapped is None or sheet is None or storey >= len(mapped.building.storeys):
            return None
        style, span = self._maps.style, self._maps.span()

        def draw(painter: QPainter, camera: Camera) -> None:
            cells = cells_in_view(painter, camera, mapped.building, mapped.cells.grid, storey)
            colours = colours_of(style, layer, np.append(mapped.cells.layers[layer], np.nan), span)
            painter.drawImage(QPointF(), cell_image(painter, cells, colours))

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        maps, layer = self._maps, self.workspace.view.layer.value
        if maps.shown is not None:
            state = "Map so far" if maps.is_draft else "Map" if maps.is_current else "Out of date"
            place = int(self.workspace.view.kind.value == MAZE)  # beside the key of the walk
            paint_colour_key(painter, camera, self.workspace, place, state, layer, maps.span())
