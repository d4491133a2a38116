"""Why Here: the tool that explains a step or a cell, and the panel that shows the memory."""

from typing import cast

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QBoxLayout

from sightwalk.app.window.features.files.exports import export
from sightwalk.app.window.features.maps.why_here.inquiry import Inquiry
from sightwalk.app.window.features.maps.why_here.layers import Places, RecallingCells
from sightwalk.app.window.features.maps.why_here.reasons import Reasons
from sightwalk.app.window.features.maps.why_here.stored import Stored
from sightwalk.app.window.features.walk.path import Path
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.parts import Tool
from sightwalk.app.window.results.walks import Walks
from sightwalk.app.window.shell import Shell
from sightwalk.app.window.widgets import button, follow, row
from sightwalk.app.window.workspace import BUILDING
from sightwalk.core.export import FIGURE_EXTENSIONS, FigureSettings
from sightwalk.core.surprise.explaining import Explanation

REACH = 6  # pixels from the path within which a click means a step


def install(shell: Shell) -> None:
    workspace = shell.workspace
    inquiry = workspace.shared(Inquiry)
    shell.add_layer(lit := RecallingCells(workspace))
    shell.add_layer(Places(workspace, lit))
    tool = WhyTool(shell)
    use = shell.add_tool("Map", "Wh&y Here?", tool, icon="head-question-outline", shortcut="Y")
    use.toggled.connect(inquiry.active.set)
    use.triggered.connect(lambda: shell.show_page("Memory"))

    def show(stored: bool) -> None:
        inquiry.browsing.set(stored)
        use.trigger()

    choices = (
        button("Why Here?", lambda: show(False), "Explain one step or cell (Y)", "option"),
        button("Stored Shapes", lambda: show(True), "See all that the visitor learned", "option"),
    )
    parts = Reasons(shell), Stored(workspace)
    panel = shell.add_panel("right", "", head := row(*choices), *parts, page="Memory")
    if side := panel.parentWidget():  # above the settings, which would push it out of sight
        cast(QBoxLayout, side.layout()).insertWidget(0, panel)

    def show_state() -> None:
        for stored, (choice, part) in enumerate(zip(choices, parts, strict=True)):
            chosen = inquiry.active.value and inquiry.browsing.value == stored
            choice.setCheckable(True)
            choice.setChecked(chosen)
            part.setVisible(chosen)

    follow(show_state, inquiry.active, inquiry.browsing, use.triggered)

    def save() -> None:
        if why := inquiry.answer.value:
            export(shell, "Explanation", FIGURE_EXTENSIONS, _write, why)

    saving = shell.add_command("File", "Export E&xplanation…", save)
    follow(lambda: saving.setEnabled(inquiry.answer.is_current), inquiry.answer)
    shell.only_for(BUILDING, use, head, saving)


def _write(path: str, why: Explanation, page: FigureSettings) -> None:
    from sightwalk.core.export.explanation_figure import export_explanation

    export_explanation(path, why, page)


class WhyTool(Tool):
    hint = "Click a step of the walk, or a cell of the map, to see why it is surprising or not."
    cursor = Qt.CursorShape.WhatsThisCursor

    def __init__(self, shell: Shell) -> None:
        self._view, self._walks = shell.workspace.view, shell.workspace.shared(Walks)
        self._inquiry = shell.workspace.shared(Inquiry)
        self._shell = shell

    def click(self, pixel: QPointF, camera: Camera) -> None:
        x, y = camera.to_world(pixel)
        self._shell.show_page("Memory")
        if (metres := self._step_near(x, y, camera.scale)) is None:
            self._inquiry.spot.set((x, y, self._view.storey.value))
        else:
            self._view.playing.set(False)
            self._view.cursor.set(metres)
            self._inquiry.spot.set(None)

    def _step_near(self, x: float, y: float, scale: float) -> float | None:
        """Metres along the walk of the nearest step, if the click is on the path."""
        drawn = any(isinstance(each, Path) and each.is_shown for each in self._shell.plan.layers)
        if (walk := self._walks.experience.value) is None or not drawn:
            return None
        route, table, storey = walk.route, walk.table, self._view.storey.value
        gaps = np.hypot(table["x"] - x, table["y"] - y)
        gaps[route.building.storey_of(table["z"]) != storey] = np.inf
        step = int(gaps.argmin())
        first, last = np.searchsorted(
            route.walked, walk.walked.take([step - 1, step + 1], mode="clip")
        )
        around = route.points[max(first - 1, 0) : last + 1]
        path = shapely.linestrings(np.vstack([around[:1], around])[:, :2])
        on_path = np.isfinite(gaps[step]) and path.distance(shapely.Point(x, y)) * scale <= REACH
        return float(walk.walked[step]) if on_path else None
