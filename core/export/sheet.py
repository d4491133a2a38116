"""The page that figures share: a title, plans at one scale, and their legend.

Lengths on the page are inches from its top left corner. Nothing here touches pyplot,
so figures can be made on any thread.
"""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.export import legend
from sightwalk.core.export.framing import INCHES_PER_METRE
from sightwalk.core.export.paper import CAPTION, GAP, LEAST_PANEL, lay_out
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.plan_drawing import MUTED as MUTED
from sightwalk.core.export.provenance import provenance, recording
from sightwalk.core.export.saving import doubts_band, save_figure
from sightwalk.core.export.settings import MM_PER_INCH, USUAL_PAGE, FigureSettings, Size
from sightwalk.core.export.storey_drawing import StoreyDrawing, storey_caption
from sightwalk.core.study.looks import MapStyle, Span

_MARGIN, _LEGEND, _KEY = 0.4, 0.8, 0.36
_PLANS_WIDTH, _PLANS_HEIGHT, _LEAST_WIDTH = 10.0, 7.0, 6.4
_NARROWEST, _WIDEST = 3.8, 14.0
"""Beyond these widths of its contents, a page is laid out at them and then zoomed."""


def arrange(
    count: int, width: float, height: float, room: float | None = None, below: float = 0.0
) -> tuple[int, float]:
    """The number of columns that shows `count` plans largest, and its inches per metre.

    `room` is the width to fill, if one is chosen. The plans then leave `below` free on a page.
    """
    wide, tall = (
        (room, min(1.6 * room, max(room, 8.0) - below)) if room else (_PLANS_WIDTH, _PLANS_HEIGHT)
    )

    def scale(columns: int) -> float:
        rows = math.ceil(count / columns)
        across = (wide - GAP * (columns - 1)) / columns
        down = max(tall / rows - CAPTION - GAP, 1.0)
        return min(across / width, down / height)

    # A slightly smaller scale is a fair price for leaving no hole in the last row.
    most = min(count, int((wide + GAP) / (LEAST_PANEL + GAP)))
    best = max(range(1, most + 1), key=lambda n: scale(n) * (1 if count % n else 1.15))
    return best, scale(best)


class Sheet:
    """`plans` holds each storey's axes, in metres from `origin`, which keeps drawing precise."""

    drawing: StoreyDrawing
    _is_framed = False

    def __init__(
        self,
        building: Building,
        storeys: Sequence[int],
        subtitle: str,
        bounds: Array,
        room_below: float = 0.0,
        page: FigureSettings = USUAL_PAGE,
        narrowest: float = _NARROWEST,
        cell_map: CellMap | None = None,
    ) -> None:
        self.frame(building, page, bounds)
        self.left, self._subtitle, size = _MARGIN, subtitle, self.drawing.framing.size
        has_key = page.is_light or page.pins or page.walks
        foot = _KEY * has_key + _LEGEND + room_below

        def room_on(paper: Size) -> Size:
            wide, band = paper[0] - 2 * _MARGIN, doubts_band(provenance(building), paper[0])[1]
            return wide, paper[1] - self._heading(wide)[2] - foot - max(band, 0.1)

        if page.paper:
            self.scale, columns, paper = lay_out(page, len(storeys), size, room_on)
            self.page = replace(page, plan_scale=round(INCHES_PER_METRE / self.scale))
            room, tall = room_on(paper)
        else:
            room = tall = 0.0
            if page.width:
                room = min(max(page.width / MM_PER_INCH - 2 * _MARGIN, narrowest), _WIDEST)
            columns, fitting = arrange(len(storeys), size[0], size[1], room, room_below)
            self.scale = self.true_scale or fitting
        pitch_x = max(size[0] * self.scale, LEAST_PANEL) + GAP
        pitch_y = size[1] * self.scale + CAPTION + GAP
        across, down = columns * pitch_x - GAP, math.ceil(len(storeys) / columns) * pitch_y
        self.width, tall = room or max(across, _LEAST_WIDTH), tall or down
        title, remarks, top = self._heading(self.width)
        self.legend_top = top + tall + _KEY * has_key
        self.below = self.legend_top + _LEGEND - 0.15
        self.start_figure(self.width + 2 * _MARGIN, top + tall + foot)

        self.text(self.left, _MARGIN - 0.05, "\n".join(title), size=15, weight="bold", gid="title")
        self.text(self.left, _MARGIN + 0.27 * len(title), "\n".join(remarks), size=9.5, color=MUTED)
        for place, storey in enumerate(storeys):
            x = self.left + (self.width - across) / 2 + place % columns * pitch_x
            y = top + (tall - down) / 2 + place // columns * pitch_y
            self.text(x, y + 0.1, storey_caption(building, storey), size=9)
            self.plans[storey] = self.axes(x, y + CAPTION, *size * self.scale)
            self.drawing.draw(self.plans[storey], storey, self.scale, cell_map)
        if has_key:
            self._key(top + tall)
        self._scale_bar()

    def frame(self, building: Building, page: FigureSettings, bounds: Array) -> None:
        """What a sheet with a layout of its own does first."""
        self.building, self.page, self._is_framed = building, page, True
        self.plans: dict[int, Axes] = {}
        self.drawing = StoreyDrawing(building, page, bounds)
        self.origin = self.drawing.framing.origin

    @property
    def true_scale(self) -> float | None:
        """Inches to a metre, if the page has a scale."""
        return INCHES_PER_METRE / self.page.plan_scale if self.page.plan_scale else None

    def start_figure(self, across: float, down: float) -> None:
        zoom, size = self.page.placing(across, down)
        self.page.check_size(*size)
        self.figure = Figure((across, down), dpi=self.page.dpi * zoom, facecolor="white")
        FigureCanvasAgg(self.figure)  # or measuring each text makes a blank picture of the page

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        return legend.axes_at(self.figure, x, y, width, height)

    def text(self, x: float, y: float, text: str, color: str = INK, **style: Any) -> None:
        across, down = self.figure.get_size_inches()
        self.figure.text(
            x / across, 1 - y / down, text, color=color, va="top", parse_math=False, **style
        )

    def colour_bar(
        self, style: MapStyle, layer: str, span: Span, values: Array, opacity: float = 1.0
    ) -> None:
        has_arrow = self.drawing.framing.north is not None
        length = min(3.2, (0.46 if has_arrow else 0.54) * self.width)
        axes = self.axes(self.left + self.width - length - 0.1, self.legend_top, length, 0.11)
        legend.draw_colour_bar(axes, style, layer, span, values, opacity)

    def save(self, path: str | Path) -> None:
        for storey, axes in self.plans.items() if self._is_framed else ():
            self.drawing.name_rooms(axes, storey)
        with recording(options={"turn": self.drawing.framing.turn} if self._is_framed else {}):
            save_figure(self.figure, path, self.page, self.building)

    def _heading(self, width: float) -> tuple[list[str], list[str], float]:
        """The lines of the title and of the subtitle, and where they end."""
        title = textwrap.wrap(self.page.title or self.building.name, int(width * 7)) or [""]
        remarks = textwrap.wrap(self._subtitle, int(width * 14))
        return title, remarks, _MARGIN + 0.27 * len(title) + 0.18 + 0.17 * len(remarks)

    def _key(self, y: float) -> None:
        across, down = self.figure.get_size_inches()
        ends = self.left / across, (self.left + self.width) / across
        self.figure.add_artist(Line2D(ends, [1 - y / down] * 2, color="#c9cdd2", lw=0.5))
        columns = len(legend.SYMBOLS) if self.width > 7 else 4
        legend.draw_key(self.figure, self.left + 0.05, y + 0.07, self.drawing.symbols, columns)

    def _scale_bar(self) -> None:
        x, y, north = self.left + 0.05, self.legend_top + 0.06, self.drawing.framing.north
        longest = min(2.2, (0.35 if north is None else 0.26) * self.width)
        length = legend.draw_scale_bar(self.figure, x, y, longest, self.scale)
        if ratio := self.page.plan_scale:
            self.text(x, y + 0.27, f"1:{ratio} at {self.page.paper or 'full size'}", size=9)
        if north is not None:
            legend.draw_north(self.figure, x + max(length, 0.8) + 0.5, y + 0.12, north)
