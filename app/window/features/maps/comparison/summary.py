"""The keys to the colours of a comparison, and what has changed in figures."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.derived import Derived, Inputs
from sightwalk.app.window.features.maps.comparison.panes import STRIPE, as_image
from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import DARK
from sightwalk.app.window.widgets import on_change
from sightwalk.app.window.workspace import Workspace
from sightwalk.core.export.comparison_pixels import stripes
from sightwalk.core.layers import LAYERS, figure, reading
from sightwalk.core.study.looks import Span, change_ramp, ramp_of
from sightwalk.core.surprise.comparison import ERRORS, Comparison, Summary, signed

Align = Qt.AlignmentFlag
MARGIN, WIDEST = 14, 340
STRIP = 88
"""The height at which the card is three columns."""


def _figures(comparison: Comparison, layer: str) -> tuple[Summary, Span, float]:
    return comparison.summary(layer), comparison.span(layer), comparison.reach(layer)


def _paint_scale(painter: QPainter, line: QRectF, low: str, middle: str, high: str) -> None:
    """The middle words move aside, and are then cut short, to keep clear of the ends."""
    metrics = painter.fontMetrics()
    room = line.adjusted(
        metrics.horizontalAdvance(low) + 6, 0, -metrics.horizontalAdvance(high) - 6, 0
    )
    middle = metrics.elidedText(middle, Qt.TextElideMode.ElideRight, int(room.width()))
    if line.center().x() + metrics.horizontalAdvance(middle) / 2 < room.right():
        room = line
    painter.drawText(room, Align.AlignCenter, middle)
    painter.drawText(line, Align.AlignLeft | Align.AlignVCenter, low)
    painter.drawText(line, Align.AlignRight | Align.AlignVCenter, high)


class SummaryCard(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._maps = workspace, workspace.shared(Maps)
        comparer, layer = workspace.shared(Comparer), workspace.view.layer

        def inputs() -> Inputs | None:
            return (comparer.comparison, layer.value) if comparer.comparison else None

        self.figures = Derived(
            workspace.jobs, "comparison summary", inputs, _figures, [comparer.result, layer]
        )
        self.setObjectName("compare summary")
        self.setToolTip(
            "Over all storeys, on the floor that both designs have. A place is higher or lower "
            f"once its change is more than {ERRORS:g} standard errors."
        )
        on_change(self.update, self.figures, self._maps, workspace.theme)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, style = self._workspace.theme.colours, self._maps.style
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.paper))
            if self.figures.value is None:
                return
            summary, span, reach = self.figures.value
            layer, is_strip = summary.layer, self.height() <= STRIP
            step = min(22.0, (self.height() - 12) / (4 if is_strip else 11))
            column = self.width() / 3 if is_strip else self.width()
            first = QRectF(MARGIN, 6, min(column - 2 * MARGIN, WIDEST), step)
            line = QRectF(first)
            low, high = style.span(layer, span)
            for ramp, words in (
                (ramp_of(style, layer), (figure(low), LAYERS[layer].label, reading(layer, high))),
                (change_ramp(colours is DARK), (f"−{figure(reach)}", "0", signed(layer, reach))),
            ):
                painter.drawImage(line.adjusted(0, step - 10, 0, 0), as_image(ramp[None]))
                line.translate(0, step)
                painter.setPen(QColor(colours.muted))
                _paint_scale(painter, line, *words)
                line.translate(0, step)
            line.translate(0, 0.6 * step)
            for index, (name, value) in enumerate(summary.rows()):
                if is_strip and index in (0, 4):
                    line = first.translated(column * (1 + index // 4), 0)
                painter.setPen(QColor(colours.muted))
                painter.drawText(line, Align.AlignVCenter, name)
                if name.startswith("Only"):
                    left = line.left() + painter.fontMetrics().horizontalAdvance(name) + 8
                    swatch = as_image(stripes("AB".index(name[-1]), 12, 24, STRIPE))
                    painter.drawImage(round(left), round(line.center().y() - 6), swatch)
                painter.setPen(QColor(colours.text))
                painter.drawText(line, Align.AlignRight | Align.AlignVCenter, value)
                line.translate(0, step)
