"""Choosing the entrances at which the arrival map's visitors start."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.marks import marker_at, use_font
from sightwalk.app.window.plan.parts import INK, Layer, Tool
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.theme import pen, translucent
from sightwalk.app.window.widgets import button, follow, label, row
from sightwalk.app.window.workspace import BUILDING, Workspace
from sightwalk.core.building.floors.regions import ENTRANCE_REACH
from sightwalk.core.study.state import Point
from sightwalk.core.surprise import Entrances

_SIZE = 12  # pixels from a marker's middle to its corners


def install(shell: Shell) -> None:
    workspace, maps = shell.workspace, shell.workspace.shared(Maps)
    shell.add_layer(Markers(workspace))
    use = shell.add_tool("Map", "E&ntrances", EntranceTool(workspace))
    use.triggered.connect(lambda: shell.show_page("Map"))
    clear = shell.add_command(
        "Map",
        "Remove All Entrances",
        lambda: workspace.document.put("Remove Entrances", Entrances()),
    )
    shell.only_for(BUILDING, use, clear)
    summary = label(role="muted", wrap=True, name="entrances")
    choose = button("Choose Entrances", use.trigger, "Click in the plan where visitors come in")
    anywhere = button("Anywhere", clear.trigger, "Remove all entrances")
    panel = shell.add_panel("right", "", summary, row(choose, anywhere), page="Map")

    def show() -> None:
        count = len(_places(workspace))
        where = f"at {count} entrance{'s' * (count > 1)}" if count else "anywhere"
        summary.setText(f"Visitors start {where}.")
        clear.setEnabled(count > 0)
        anywhere.setVisible(count > 0)
        choose.setText("Choose" if count else "Choose Entrances")
        applies = Entrances in maps.analysis.needs and workspace.view.kind.value == BUILDING
        panel.setVisible(applies and shell.page == "Map")

    changes = workspace.document.changed, maps.changed, workspace.view.kind.changed
    follow(show, *changes, shell.pages.currentChanged)


def _places(workspace: Workspace) -> tuple[Point, ...]:
    return workspace.document.state.get(Entrances).places


def _on_show(workspace: Workspace) -> dict[int, Point]:
    return workspace.shared(Models).here(_places(workspace))


class EntranceTool(Tool):
    hint = "Click the floor where visitors come in. Click an entrance to remove it."
    cursor = Qt.CursorShape.CrossCursor

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def click(self, pixel: QPointF, camera: Camera) -> None:
        workspace = self._workspace
        building, storey = workspace.shared(Models).building, workspace.view.storey.value
        if building is None or self._remove(pixel, camera):
            return
        (x, y), lineage = camera.to_world(pixel), workspace.document.state.lineage

        def add(place: Point) -> None:
            if workspace.document.state.lineage is lineage and place not in _places(workspace):
                workspace.document.put("Add Entrance", Entrances((*_places(workspace), place)))

        workspace.jobs.submit(
            f"entrance {x} {y}", lambda: tuple(building.place(x, y, storey).tolist()), add
        )

    def context(self, pixel: QPointF, camera: Camera) -> None:
        self._remove(pixel, camera)

    def _remove(self, pixel: QPointF, camera: Camera) -> bool:
        places = _places(self._workspace)
        index = marker_at(pixel, camera, _on_show(self._workspace), _SIZE + 2)
        if index is not None:
            rest = Entrances(places[:index] + places[index + 1 :])
            self._workspace.document.put("Remove Entrance", rest)
        return index is not None


class Markers(Layer):
    """A numbered diamond at each entrance, in the circle within which visitors start."""

    only_for = BUILDING
    z = INK + 15

    def __init__(self, workspace: Workspace) -> None:
        models = workspace.shared(Models)
        super().__init__(workspace, workspace.document, models.model)

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        colours, reach = self.workspace.theme.colours, ENTRANCE_REACH * camera.scale
        corners = [QPointF(x, y) * _SIZE for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        use_font(painter, 10)
        for index, (x, y, _) in _on_show(self.workspace).items():
            centre = camera.to_screen(x, y)
            painter.setPen(pen(colours.accent))
            painter.setBrush(translucent(colours.accent, 0.12))
            painter.drawEllipse(centre, reach, reach)
            diamond = QPolygonF([centre + corner for corner in corners])
            painter.setPen(pen(colours.paper, 1.5))
            painter.setBrush(QColor(colours.text))
            painter.drawPolygon(diamond)
            painter.drawText(diamond.boundingRect(), Qt.AlignmentFlag.AlignCenter, str(index + 1))
