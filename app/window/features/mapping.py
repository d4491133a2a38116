"""Mapping the whole building, and the map as an overlay."""

import numpy as np
from PySide6.QtGui import QImage, QPainter, QTransform
from PySide6.QtWidgets import QPushButton, QRadioButton

from sightwalk.app.window.forms import SettingsForm
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.keys import paint_colour_bar
from sightwalk.app.window.plan.parts import Drawing, StillLayer
from sightwalk.app.window.plan.shapes import shades
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, ramp
from sightwalk.app.window.widgets import column, follow, label
from sightwalk.app.window.workspace import MAZE, Watched, Workspace
from sightwalk.core.layers import LAYERS
from sightwalk.core.surprise import MapSettings

OVERLAYS = ("surprise", "imb", "amb")


def install(shell: Shell) -> None:
    workspace, jobs = shell.workspace, shell.workspace.jobs
    arrival, models = workspace.shared(Maps).arrival, workspace.shared(Models)
    overlay = Overlay(workspace)
    shell.add_layer(overlay)

    def start() -> None:
        overlay.visible.set(True)
        if not arrival.is_current:
            arrival.request()

    run = shell.add_command(
        "Map",
        "&Map Building",
        start,
        icon="gradient-horizontal",
        shortcut="Ctrl+M",
        tip="Map the surprise of arriving at every place",
        toolbar=True,
    )
    stop = shell.add_command("Map", "&Cancel", lambda: jobs.cancel(arrival.slot), shortcut="Esc")
    button = QPushButton()
    button.setObjectName("map")
    button.setProperty("role", "primary")
    button.clicked.connect(lambda: (stop if jobs.is_busy(arrival.slot) else run).trigger())
    outdated = label("The map shows earlier settings.", "muted", wrap=True)
    shell.add_panel(
        "right", "Map", SettingsForm(workspace, MapSettings), button, outdated, page="Surprise"
    )
    choices = [_layer_choice(workspace.view.layer, name) for name in OVERLAYS]
    shell.add_panel("left", "Colour by", column(*choices))

    def show_state() -> None:
        busy, stale = jobs.is_busy(arrival.slot), bool(arrival.value and not arrival.is_current)
        run.setEnabled(models.building is not None and not busy)
        stop.setEnabled(busy)
        button.setEnabled(models.building is not None)
        button.setText("Cancel" if busy else "Update Map" if stale else "Map Building")
        outdated.setVisible(stale)

    follow(show_state, jobs.changed, arrival.changed, models.model.changed)


def _layer_choice(layer: Watched[str], name: str) -> QRadioButton:
    choice = QRadioButton(LAYERS[name].label)
    choice.setObjectName(name)
    choice.setToolTip(LAYERS[name].help)
    choice.clicked.connect(lambda: layer.set(name))
    follow(lambda: choice.setChecked(layer.value == name), layer.changed)
    return choice


class Overlay(StillLayer):
    title = "Map"
    z = 10

    def __init__(self, workspace: Workspace) -> None:
        self._arrival = workspace.shared(Maps).arrival
        super().__init__(workspace, self._arrival.changed, workspace.view.layer.changed)

    def still(self) -> Drawing | None:
        mapped, view = self._arrival.value, self.workspace.view
        layer, storey = view.layer.value, view.storey.value
        sheet, paper = self.workspace.shared(Models).sheet, self.workspace.theme.colours.paper
        if mapped is None or sheet is None or layer not in mapped.ranges:
            return None

        def draw(painter: QPainter, camera: Camera) -> None:
            values, extent = mapped.cells.image(layer, storey)
            colours = np.array([*(colour.rgba() for colour in ramp()), 0], np.uint32)
            pixels = colours[shades(values[::-1], *mapped.ranges[layer])].copy(order="C")
            height, width = pixels.shape
            image = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(camera.rectangle(*extent), image)
            # A rim of paper sets the walls off from any colour. Thin pens are far the quickest.
            painter.setPen(pen(paper))
            for shift in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                painter.setTransform(camera.transform() * QTransform.fromTranslate(*shift))
                for batch in sheet.lines:
                    painter.drawLines(batch)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        mapped, layer = self._arrival.value, self.workspace.view.layer.value
        if mapped is not None and layer in mapped.ranges:
            name, unit, _ = LAYERS[layer]
            title = f"Map: {name}" if self._arrival.is_current else "Map: out of date"
            colours = self.workspace.theme.colours
            span, sideways = mapped.ranges[layer], self.workspace.view.kind.value == MAZE
            paint_colour_bar(painter, camera, colours, 1, title, span, unit, sideways)
