"""The page that figures share: a title, plans at one scale, a scale bar and a colour bar.

Lengths on the page are inches from its top left corner. Nothing here touches pyplot,
so figures can be made on any thread.
"""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.export.plan_drawing import INK, draw_plan, plan_of
from sightwalk.core.export.saving import save_figure
from sightwalk.core.export.settings import MM_PER_INCH, USUAL_PAGE, FigureSettings
from sightwalk.core.layers import layer_label
from sightwalk.core.rounding import round_length
from sightwalk.core.study.looks import FULL_TURN, MapStyle, Span, ramp_of

MUTED = "#5d6570"
_MARGIN, _GAP, _CAPTION, _LEGEND = 0.4, 0.25, 0.3, 0.8
_PLANS_WIDTH, _PLANS_HEIGHT = 10.0, 7.0
_LEAST_WIDTH, _LEAST_PANEL = 6.4, 1.35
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
        across = (wide - _GAP * (columns - 1)) / columns
        down = max(tall / rows - _CAPTION - _GAP, 1.0)
        return min(across / width, down / height)

    # A slightly smaller scale is a fair price for leaving no hole in the last row.
    most = min(count, int((wide + _GAP) / (_LEAST_PANEL + _GAP)))
    best = max(range(1, most + 1), key=lambda n: scale(n) * (1 if count % n else 1.15))
    return best, scale(best)


class Sheet:
    """`plans` holds each storey's axes, in metres from `origin`, which keeps drawing precise."""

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
        self.origin, self.page, self.building = bounds[0], page, building
        room = page.width and min(max(page.width / MM_PER_INCH - 2 * _MARGIN, narrowest), _WIDEST)
        pad = 0.015 * max(np.ptp(bounds, axis=0).max(), 1.0)
        width, height = np.ptp(bounds, axis=0) + 2 * pad
        columns, self.scale = arrange(len(storeys), width, height, room, room_below)
        pitch_x = max(width * self.scale, _LEAST_PANEL) + _GAP
        pitch_y = height * self.scale + _CAPTION + _GAP
        plans_width = columns * pitch_x - _GAP
        self.left, self.width = _MARGIN, room or max(plans_width, _LEAST_WIDTH)
        title = textwrap.wrap(page.title or building.name, int(self.width * 7)) or [""]
        remarks = textwrap.wrap(subtitle, int(self.width * 14))
        under_title = _MARGIN + 0.27 * len(title)
        top = under_title + 0.18 + 0.17 * len(remarks)
        self.legend_top = top + math.ceil(len(storeys) / columns) * pitch_y
        self.below = self.legend_top + _LEGEND - 0.15
        size = (self.width + 2 * _MARGIN, self.legend_top + _LEGEND + room_below)
        self.start_figure(*size)

        self.text(self.left, _MARGIN - 0.05, "\n".join(title), size=15, weight="bold", gid="title")
        self.text(self.left, under_title, "\n".join(remarks), size=9.5, color=MUTED)
        self.plans: dict[int, Axes] = {}
        for place, storey in enumerate(storeys):
            x = self.left + (self.width - plans_width) / 2 + place % columns * pitch_x
            y = top + place // columns * pitch_y
            elevation = round(building.storeys[storey].elevation, 2) + 0.0
            self.text(x, y + 0.1, f"{building.storey_names[storey]}  {elevation:+.2f} m", size=9)
            axes = self.axes(x, y + _CAPTION, width * self.scale, height * self.scale)
            axes.set(xlim=(-pad, width - pad), ylim=(-pad, height - pad))
            axes.set_axis_off()
            draw_plan(axes, plan_of(building, storey, cell_map), self.origin, self.scale)
            self.plans[storey] = axes
        self._scale_bar()

    def start_figure(self, across: float, down: float) -> None:
        zoom = self.page.zoom(across)
        self.page.check_size(across * zoom, down * zoom)
        self.figure = Figure((across, down), dpi=self.page.dpi * zoom, facecolor="white")

    def axes(self, x: float, y: float, width: float, height: float) -> Axes:
        across, down = self.figure.get_size_inches()
        box = (x / across, 1 - (y + height) / down, width / across, height / down)
        axes = self.figure.add_axes(box)
        axes.tick_params(labelsize=8, length=2.5, width=0.5, colors=INK)
        for spine in axes.spines.values():
            spine.set(linewidth=0.5, color=INK)
        return axes

    def text(self, x: float, y: float, text: str, color: str = INK, **style: Any) -> None:
        across, down = self.figure.get_size_inches()
        self.figure.text(
            x / across, 1 - y / down, text, color=color, va="top", parse_math=False, **style
        )

    def colour_bar(
        self, style: MapStyle, layer: str, span: Span, values: Array, opacity: float = 1.0
    ) -> None:
        """Its ends are pointed where `values` run past them."""
        low, high = span
        colours = ScalarMappable(Normalize(low, high), ListedColormap(ramp_of(style, layer) / 255))
        beyond = int((values < low).any()) + 2 * int((values > high).any())
        length = min(3.2, 0.54 * self.width)
        axes = self.axes(self.left + self.width - length - 0.1, self.legend_top, length, 0.13)
        bar = self.figure.colorbar(
            colours,
            cax=axes,
            orientation="horizontal",
            extend=("neither", "min", "max", "both")[beyond],
            ticks=range(0, 361, 90)
            if span == FULL_TURN
            else MaxNLocator(int(2 * length), steps=[1, 2, 5, 10]),
            format="%g",
            alpha=opacity,
        )
        bar.set_label(layer_label(layer), size=9, color=INK, parse_math=False)
        axes.spines["outline"].set_linewidth(0.5)

    def save(self, path: str | Path) -> None:
        save_figure(self.figure, path, self.page, self.building)

    def _scale_bar(self) -> None:
        longest = min(2.2, 0.35 * self.width) / self.scale
        metres = round_length(longest * (1 + 1e-9))
        blocks = 4 if f"{metres:e}".startswith("2") else 5
        axes = self.axes(self.left + 0.05, self.legend_top + 0.06, metres * self.scale, 0.07)
        axes.set(xlim=(0, metres), ylim=(0, 1), yticks=[], label="scale bar")
        axes.set_xticks([0, metres], ["0", f"{metres:g} m"])
        block = metres / blocks
        axes.broken_barh([(n * block, block) for n in range(0, blocks, 2)], (0, 1), color=INK, lw=0)
