"""Two designs and their difference, with a row for each storey."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.ticker import MaxNLocator

from sightwalk.core.arrays import Array
from sightwalk.core.building import CellMap
from sightwalk.core.building.cell_lookup import cells_at, indices_at
from sightwalk.core.export.colours import blended, draw_colours, draw_pixels, pixel_centres
from sightwalk.core.export.comparison_pixels import pictures, stripes
from sightwalk.core.export.plan_drawing import INK
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import MUTED, Sheet
from sightwalk.core.export.storey_drawing import StoreyDrawing, storey_caption
from sightwalk.core.layers import LAYERS, layer_label
from sightwalk.core.study.looks import SHADES, MapStyle, change_ramp
from sightwalk.core.surprise.comparison import Comparison, Level
from sightwalk.core.surprise.views import view_remark

_MARGIN, _PANEL, _GAP, _CAPTION, _TOP = 0.4, 3.6, 0.2, 0.45, 1.4  # inches
_LEAST_PANEL = 3.3  # which the keys need
_TALLEST, _STRIPE = 40.0, 12  # inches of plans, and pixels


def _fitted(heading: str) -> str:
    """Its end may say that the design is edited."""
    return heading if len(heading) <= 44 else f"{heading[:29]}…{heading[-14:]}"


class ComparisonSheet(Sheet):
    def __init__(
        self,
        comparison: Comparison,
        layer: str,
        storey: int | None,
        style: MapStyle,
        page: FigureSettings = USUAL_PAGE,
    ) -> None:
        first, second = (design.building for design in comparison.designs)
        self.frame(first, page, np.array(comparison.bounds))
        self.building = first.original  # or the margin would name one option alone
        self._drawings = self.drawing, StoreyDrawing(second, page)
        self._drawings[1].framing = self.drawing.framing
        self._comparison, self._layer = comparison, layer
        self._style = page.colouring(style, layer)
        self._ramp = change_ramp()
        if page.is_light:  # without its darkest ends
            self._ramp = self._ramp[np.linspace(0.12 * SHADES, 0.88 * SHADES, SHADES).astype(int)]
        summary = comparison.summary(layer, storey)
        levels = comparison.levels if storey is None else comparison.levels[storey : storey + 1]
        size = self.drawing.framing.size
        tallest = min(1.5 * _PANEL, _TALLEST / len(levels))
        self.scale = self.true_scale or min(_PANEL / size[0], tallest / size[1])
        self._panel = max(size[0] * self.scale, _LEAST_PANEL) if self.true_scale else _PANEL
        pitch = size[1] * self.scale + _CAPTION
        self.left, self.width = _MARGIN, 3 * self._panel + 2 * _GAP
        self.legend_top = _TOP + len(levels) * pitch + 0.2
        height = self.legend_top + 1.25 + 0.2 * len(comparison.notes)
        self.start_figure(self.width + 2 * _MARGIN, height)

        title = page.title or self.building.name
        self.text(self.left, _MARGIN - 0.05, title, size=15, weight="bold", gid="title")
        subject = LAYERS[layer].label + view_remark(comparison.maps[0])
        subtitle = f"{subject}, on a {comparison.maps[0].grid.spacing:g} m grid"
        self.text(self.left, _MARGIN + 0.26, subtitle, size=9.5, color=MUTED)
        for column, heading in enumerate(comparison.headings):
            self.text(self._x(column), _TOP - 0.25, _fitted(heading), size=10, weight="bold")
        for row, level in enumerate(levels):
            self._row(level, _TOP + row * pitch)
        self._scale_bar()
        self._keys(summary.only_a, summary.only_b)
        facts = "      ".join(f"{name}: {value}" for name, value in summary.rows()[:4])
        for line, text in enumerate((facts, *comparison.notes)):
            self.text(self.left, self.legend_top + 0.8 + 0.2 * line, text, size=9)

    def _x(self, column: int) -> float:
        return self.left + column * (self._panel + _GAP)

    def _row(self, level: Level, top: float) -> None:
        comparison, layer, light = self._comparison, self._layer, self.page.is_light
        span = self._style.span(layer, comparison.span(layer))
        for column, side in enumerate((0, 1, int(level[1] is not None))):
            drawing, storey, cells = self._drawings[side], level[side], comparison.maps[side]
            if storey is None:
                self.text(self._x(column), top, "No storey at this height", size=8, color=MUTED)
                continue
            caption = storey_caption(drawing.building, storey)
            self.text(self._x(column), top, caption * (column < 2), size=8, color=MUTED)
            axes = self.axes(self._x(column), top + 0.18, *(drawing.framing.size * self.scale))
            drawing.draw(axes, storey, self.scale, cells)
            if column < 2:
                shown = cells, layer, storey, self._style, light, span
                draw_colours(axes, self.origin, drawing.building, *shown)
            else:
                self._change(axes, level)
            drawing.name_rooms(axes, storey)

    def _change(self, axes: Axes, level: Level) -> None:
        comparison, layer, (xs, ys) = (
            self._comparison,
            self._layer,
            pixel_centres(axes, self.origin),
        )
        stripe = max(round(_STRIPE * self.figure.dpi / 300), 2)
        pixels = pictures(comparison, layer, level, xs, ys, self._style, stripe)[2]
        draw_pixels(axes, self._blended(pixels, level[1], xs, ys))

    def _blended(self, pixels: Array, storey: int | None, xs: Array, ys: Array) -> Array:
        """For print, with the stripes left as they are."""
        if self.page.is_light and storey is not None:
            comparison, building = self._comparison, self._drawings[1].building
            cells = CellMap(comparison.maps[1].grid, {"change": comparison.change(self._layer)})
            reach = comparison.reach(self._layer)
            raster = blended(building, cells, "change", storey, (-reach, reach))
            shades = indices_at(building, raster, storey, xs, ys)
            changed = (shades >= 0) & (cells_at(building, cells.grid, storey, xs, ys) >= 0)
            pixels[changed] = self._ramp[shades[changed]]
        return pixels

    def _keys(self, *alone: float) -> None:
        comparison, layer = self._comparison, self._layer
        reach, span = comparison.reach(layer), self._style.span(layer, comparison.span(layer))
        bar = self.figure.colorbar(
            ScalarMappable(Normalize(-reach, reach), ListedColormap(self._ramp / 255)),
            cax=self.axes(self._x(2) + 0.2, self.legend_top, self._panel - 0.4, 0.11),
            orientation="horizontal",
            extend="both",
            ticks=MaxNLocator(6, steps=[1, 2, 5, 10], symmetric=True),
        )
        bar.set_label(f"Change in {layer_label(layer)}", size=9, color=INK, parse_math=False)
        bar.ax.spines["outline"].set_linewidth(0.5)
        for place, side in enumerate(np.flatnonzero(alone).tolist()):
            x, y = self._x(2) + 0.6 + 1.5 * place, self.legend_top + 0.8
            swatch = self.axes(x, y, 0.24, 0.13)
            swatch.imshow(stripes(side, 32, 60, _STRIPE), aspect="auto", origin="lower")
            swatch.set(xticks=[], yticks=[])
            self.text(x + 0.3, y + 0.01, f"Only {'AB'[side]}: {alone[side]:,.1f} m²", size=8)
        self.width = 2 * self._panel  # which puts the shared colour bar under B
        values = np.concatenate([each.layers[layer] for each in comparison.maps])
        self.colour_bar(self._style, layer, span, values, self._style.opacity)
