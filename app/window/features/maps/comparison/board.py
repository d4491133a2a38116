"""The three plans and the summary, in whichever arrangement shows the plans largest."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from sightwalk.app.window.features.maps.comparison.panes import Link, Pane
from sightwalk.app.window.features.maps.comparison.summary import STRIP, SummaryCard
from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.widgets import column, follow, label

HINT = "Drag to pan. Scroll to zoom. Double-click to fit. Right-click to look from there."
HEADING = 28  # pixels


class Board(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._comparer = link.workspace.shared(Comparer)
        self._headings = [label(role="heading") for _ in range(4)]
        self._boxes = []
        parts = *(Pane(link, index) for index in range(3)), SummaryCard(link.workspace)
        for heading, part in zip(self._headings, parts, strict=True):
            heading.setIndent(12)
            heading.setFixedHeight(HEADING)
            heading.setMinimumWidth(1)
            self._boxes.append(column(heading, part, spacing=0))
            self._boxes[-1].setParent(self)
        self.setStatusTip(HINT)
        follow(self._arrange, self._comparer.result, link.workspace.view.layer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if (comparison := self._comparer.comparison) is None:
            return
        width, height, strip = self.width(), self.height(), STRIP + HEADING
        in_a_row = [QRect(n * width // 3, 0, width // 3, height - strip) for n in range(3)]
        in_a_row.append(QRect(0, height - strip, width, strip))
        half, down = width // 2, height // 2
        quarters = [QRect(n % 2 * half, n // 2 * down, half, down) for n in range(4)]
        across, up = comparison.bounds[1] - comparison.bounds[0]

        def scale(places: list[QRect]) -> float:
            return float(min(places[0].width() / across, (places[0].height() - HEADING) / up))

        texts = *comparison.headings, "All storeys"
        for index, place in enumerate(max(in_a_row, quarters, key=scale)):
            self._headings[index].setText(texts[index])
            self._boxes[index].setGeometry(place)
