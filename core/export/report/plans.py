"""Plans on the report's pages: in rows, at one true scale, with a legend on each page."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from sightwalk.core.building import CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export import legend
from sightwalk.core.export.colours import draw_colours
from sightwalk.core.export.framing import INCHES_PER_METRE, usual_ratio
from sightwalk.core.export.lettering import wrapped
from sightwalk.core.export.plan_drawing import MUTED
from sightwalk.core.export.report.pages import GAP, SMALL, ReportPages, leading
from sightwalk.core.export.storey_drawing import StoreyDrawing
from sightwalk.core.study.looks import MapStyle, Span
from sightwalk.core.work import checkpoint

_LEGEND, _UNDER, _LEAST = 0.88, 0.2, 2.3  # inches
_CAPTION = 8.0


class Wash(NamedTuple):
    """The colours of a plan's floor."""

    cells: CellMap
    layer: str
    style: MapStyle
    span: Span


class PlanPanel(NamedTuple):
    drawing: StoreyDrawing
    storey: int
    caption: str = ""
    wash: Wash | None = None
    mark: Callable[[Axes, int], object] | None = None
    """Draws on the axes of a storey, before its rooms are named."""


class PlanRows:
    """Laid out to take about `height` inches in all, unless the plans would be too small."""

    def __init__(
        self,
        pages: ReportPages,
        panels: Sequence[PlanPanel],
        height: float,
        ratio: int | None = None,
        columns: int = 0,
    ) -> None:
        self._pages, self._panels, self._framing = pages, panels, panels[0].drawing.framing
        self._changes: dict[str, Any] = {}
        size, fitting = self._framing.size, dict[int, int]()
        for count in [columns] if columns else range(min(len(panels), 3), 0, -1):
            down = (height - _LEGEND) / math.ceil(len(panels) / count) - _UNDER
            down -= self._captions(count)[1]
            scale = min(self._width(count) / size[0], max(down, _LEAST) / size[1])
            fitting.setdefault(usual_ratio(scale), count)
        if ratio and ratio < min(fitting):
            raise InputError(
                f"At 1:{ratio} the plans do not fit {pages.paper}. Choose 1:{min(fitting)}"
                f"{', or A3 paper' * (pages.paper == 'A4')}."
            )
        self.ratio, self._columns = ratio or min(fitting), fitting[min(fitting)]
        self._scale = INCHES_PER_METRE / self.ratio
        self._pitch = self._captions(self._columns)[1] + size[1] * self._scale + _UNDER
        self.abreast = min(max(int((pages.width + GAP) / (size[0] * self._scale + GAP)), 1), 3)
        """How many would fit side by side."""
        self.least = self._pitch + _LEGEND
        """The height of one row and its legend."""
        self.height = math.ceil(len(panels) / self._columns) * self._pitch + _LEGEND

    def keep(self, more: float) -> float:
        """What to keep with a heading: all, and `more`, if one page can hold that. Else one row."""
        whole = self.height + more
        return whole if whole < self._pages.height - 1.2 else self.least + min(more, 1.0)

    def write(self) -> None:
        pages, columns, shown = self._pages, self._columns, list[PlanPanel]()
        (captions, caption), width = self._captions(columns), self._width(columns)
        across, down = self._framing.size * self._scale
        pages.need(self.least)
        for index, panel in enumerate(self._panels):
            checkpoint("Drawing the report's plans", index / len(self._panels))
            if index and not index % columns:
                pages.y += self._pitch
                if pages.room < self.least:
                    self._legend(shown)
                    pages.need(pages.height)
                    shown = []
            x = pages.x + index % columns * (width + GAP) + width / 2
            for row, line in enumerate(captions[index]):
                y = pages.y + row * leading(_CAPTION)
                pages.put(x, y, line, _CAPTION, weight=700, ha="center")
            self._draw(pages.axes(x - across / 2, pages.y + caption, across, down), panel)
            shown.append(panel)
        pages.y += self._pitch
        self._legend(shown)

    def _width(self, columns: int) -> float:
        return (self._pages.width + GAP) / columns - GAP

    def _captions(self, columns: int) -> tuple[list[list[str]], float]:
        width = self._width(columns)
        lines = [wrapped(each.caption, width, _CAPTION, True)[:6] for each in self._panels]
        return lines, max(map(len, lines)) * leading(_CAPTION)

    def _draw(self, axes: Axes, panel: PlanPanel) -> None:
        drawing, storey, _, wash, mark = panel
        drawing.framing = self._framing
        drawing.draw(axes, storey, self._scale, wash.cells if wash else None)
        if key := axes.get_legend():  # of changed walls, which is too wide for a small plan
            self._changes |= {
                t.get_text(): h for t, h in zip(key.texts, key.legend_handles, strict=True)
            }
            key.remove()
        if wash:
            where = axes, self._framing.origin, drawing.building
            draw_colours(*where, wash.cells, wash.layer, storey, wash.style, True, wash.span)
        if mark:
            mark(axes, storey)
        drawing.name_rooms(axes, storey, numbered=True)

    def _legend(self, panels: Sequence[PlanPanel]) -> None:
        pages, figure, north = self._pages, self._pages.figure, self._framing.north
        x, y = pages.x + 0.03, pages.y + 0.05
        washes = {each.wash.layer: each.wash for each in panels if each.wash}
        length = legend.draw_scale_bar(figure, x, y, 1.1 if len(washes) > 1 else 1.7, self._scale)
        pages.put(x - 0.03, y + 0.27, f"1:{self.ratio} at {pages.paper}", SMALL, MUTED)
        if north is not None:
            legend.draw_north(figure, x + max(length, 0.7) + 0.5, y + 0.14, north)
        for place, (cells, layer, style, span) in enumerate(reversed(washes.values()), 1):
            bar = pages.axes(pages.x + pages.width + 0.2 - 2.3 * place, y, 2.0, 0.08)
            legend.draw_colour_bar(bar, style, layer, span, cells.layers[layer])
            bar.xaxis.label.set(size=SMALL, color=MUTED)
        symbols = set[str]().union(*(each.drawing.symbols for each in panels))
        legend.draw_key(figure, x - 0.03, y + 0.48, symbols, len(legend.SYMBOLS))
        legend.draw_key(figure, x - 0.03, y + 0.63, (), 3, self._changes)
        self._changes = {}
        for each in panels:
            each.drawing.symbols.clear()
        pages.y += _LEGEND
