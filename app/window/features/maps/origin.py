"""Choosing the place from which step depth and walking distance are measured."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen
from sightwalk.app.window.widgets import button, column, follow
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.isovist.visibility import Origin
from sightwalk.core.study.state import Point


def install(shell: Shell) -> None:
    workspace, maps = shell.workspace, shell.workspace.shared(Maps)
    shell.add_layer(OriginMark(workspace))
    use = shell.add_tool("Map", "Choose &Origin", OriginTool(workspace))
    use.triggered.connect(lambda: shell.show_page("Map"))
    choice = column(button("Choose Origin", use.trigger, OriginTool.hint))
    panel = shell.add_panel("right", "", choice, page="Map")
    measured = False

    def show() -> None:
        nonlocal measured
        was, measured = measured, Origin in maps.analysis.needs
        panel.setVisible(measured and shell.page == "Map")
        if measured and not was and not workspace.document.state.get(Origin).places:
            use.trigger()
        elif was and not measured and use.isChecked():
            shell.commands["Explore"].trigger()

    follow(show, workspace.view.layer, shell.pages.currentChanged)


class OriginTool(Tool):
    hint = "Click the floor to measure step depth and walking distance from there."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def click(self, pixel: QPointF, camera: Camera) -> None:
        workspace, document = self._workspace, self._workspace.document
        building, storey = workspace.shared(Models).building, workspace.view.storey.value
        if building is None:
            return
        spot, lineage = camera.to_world(pixel), document.state.lineage

        def keep(place: Point) -> None:
            if document.state.lineage is lineage:
                maps = workspace.shared(Maps)
                document.put("Choose Origin", Origin((place,)))
                if Origin not in maps.analysis.needs:
                    workspace.view.layer.set("step_depth")
                maps.request()

        workspace.jobs.submit("origin", lambda: tuple(building.place(*spot, storey).tolist()), keep)


class OriginMark(Layer):
    """Marks the origin while a layer that is measured from it is chosen."""

    z = INK + 15

    def __init__(self, workspace: Workspace) -> None:
        self._maps, self._models = workspace.shared(Maps), workspace.shared(Models)
        super().__init__(workspace, workspace.document, workspace.view.layer, self._models.model)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        if Origin not in self._maps.analysis.needs:
            return
        colours, origin = self.workspace.theme.colours, self.workspace.document.state.get(Origin)
        painter.setPen(pen(colours.paper, 2.5))
        painter.setBrush(QColor(colours.text))
        for x, y, _ in self._models.here(origin.places).values():
            for radius in (11, 4.5):
                painter.drawEllipse(camera.to_screen(x, y), radius, radius)
