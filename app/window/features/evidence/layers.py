"""In the plan: the cells that are brushed in the scatter plot, and the observed points."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.plan.camera import Camera
from sightwalk.app.window.plan.cells import cell_image, cells_in_view
from sightwalk.app.window.plan.keys import MARGIN, paint_backdrop
from sightwalk.app.window.plan.parts import INK, Drawing, StillLayer
from sightwalk.app.window.theme import LIGHT, pen, translucent
from sightwalk.app.window.workspace import Watched, Workspace
from sightwalk.core.arrays import Array
from sightwalk.core.layers import figure
from sightwalk.core.work import checkpoint

BLACK, WHITE = LIGHT.text, LIGHT.paper  # they lie on the map, whose colours follow no theme
SMALLEST, LARGEST = 2.5, 10.0


class Brushed(StillLayer):
    """Fills the brushed cells, and veils the rest of the map."""

    z = 12

    def __init__(self, workspace: Workspace) -> None:
        self._findings = findings = workspace.shared(ScatterState)
        super().__init__(workspace, findings.brush)

    def still(self) -> Drawing | None:
        plot, box = self._findings.plot.value, self._findings.brush.value
        storey, colours = self.workspace.view.storey.value, self.workspace.theme.colours
        if plot is None or box is None or storey >= len(plot.evidence.building.storeys):
            return None
        building, grid = plot.evidence.building, plot.evidence.grid

        def draw(painter: QPainter, camera: Camera) -> None:
            veil = translucent(colours.floor, 0.92).getRgb()
            inks = np.full((len(grid.points) + 1, 4), veil, np.uint8)
            inks[plot.sample.cells[plot.within(box)]] = np.array(QColor(colours.other).getRgb())
            inks[-1] = 0
            cells = cells_in_view(painter, camera, building, grid, storey)
            painter.drawImage(QPointF(), cell_image(painter, cells, inks))

        return draw


class Observed(StillLayer):
    """A disc for each value, a ring where there is none, and a cross for a point off the floor."""

    title = "Observations"
    z = INK + 8

    def __init__(self, workspace: Workspace) -> None:
        self._findings = findings = workspace.shared(ScatterState)
        super().__init__(workspace, findings.evidence, findings.brush)
        self.heading = Watched("", self)
        self.heading.changed.connect(self.changed)

    def column(self) -> tuple[str, Array, tuple[float, float]] | None:
        """The heading on show, its values and their range."""
        if (evidence := self._findings.evidence.value) is None or not evidence.observed:
            return None
        chosen = self.heading.value
        name = chosen if chosen in evidence.observed else next(iter(evidence.observed))
        values = evidence.observed[name]
        known = values[np.isfinite(values)]
        return name, values, (known.min(), known.max()) if len(known) else (0.0, 0.0)

    def still(self) -> Drawing | None:
        evidence, shown = self._findings.evidence.value, self.column()
        if evidence is None or shown is None:
            return None
        (_, values, span), colours = shown, self.workspace.theme.colours
        rows = np.flatnonzero(evidence.storeys == self.workspace.view.storey.value)
        plot, box = self._findings.plot.value, self._findings.brush.value

        def draw(painter: QPainter, camera: Camera) -> None:
            lit = np.zeros(len(values), bool)
            if plot and box and plot.evidence is evidence and plot.sample.is_observed:
                lit[plot.sample.rows[plot.within(box)]] = True
            for count, row in enumerate(rows[np.argsort(-values[rows])].tolist()):
                if count % 500 == 0:
                    checkpoint("Drawing")
                centre = camera.to_screen(*evidence.points[row, :2].tolist())
                if evidence.cells[row] < 0:
                    _cross(painter, centre, colours.problem)
                else:
                    _disc(painter, centre, values[row], span, colours.other if lit[row] else WHITE)

        return draw

    def annotate(self, painter: QPainter, camera: Camera) -> None:
        evidence, shown = self._findings.evidence.value, self.column()
        if evidence is None or shown is None:
            return
        (name, _, span), colours = shown, self.workspace.theme.colours
        off = int((evidence.cells < 0).sum())
        key = QRectF(0, 0, 166, 66 + 20 * bool(off))
        key.moveBottomLeft(QPointF(MARGIN - 6, camera.height - MARGIN - 32))
        paint_backdrop(painter, colours, key)
        painter.setPen(pen(colours.text))
        title = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 154)
        painter.drawText(key.topLeft() + QPointF(6, 17), title)
        for place, value in enumerate(np.unique(np.linspace(*span, 3)).tolist()):
            centre = key.topLeft() + QPointF(28 + 54 * place, 34)
            _disc(painter, centre, value, span, WHITE)
            painter.setPen(pen(colours.muted))
            below = QRectF(centre.x() - 27, centre.y() + 11, 54, 18)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, figure(value))
        if off:
            painter.drawText(key.bottomLeft() + QPointF(24, -7), f"{off:,} off the floor")
            _cross(painter, key.bottomLeft() + QPointF(12, -12), colours.problem)


def _disc(
    painter: QPainter, centre: QPointF, value: float, span: tuple[float, float], fill: str
) -> None:
    """Its area grows evenly with the value."""
    share = 0.0 if math.isnan(value) else (value - span[0]) / (span[1] - span[0] or 1.0)
    radius = math.sqrt(SMALLEST**2 + share * (LARGEST**2 - SMALLEST**2))
    painter.setPen(pen(LIGHT.faint if math.isnan(value) else BLACK, 1.2))
    painter.setBrush(translucent(fill, 0.0 if math.isnan(value) else 0.9))
    painter.drawEllipse(centre, radius, radius)


def _cross(painter: QPainter, centre: QPointF, colour: str) -> None:
    painter.setPen(pen(colour, 2))
    painter.drawLines(
        [QLineF(centre - arm, centre + arm) for arm in (QPointF(4, 4), QPointF(4, -4))]
    )
