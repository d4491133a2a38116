"""A map of one layer over the plans of a building."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_lookup import cells_at
from sightwalk.core.export.marks import MapMark, draw_marks
from sightwalk.core.export.plan_drawing import OVERLAY
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import Sheet
from sightwalk.core.layers import LAYERS, settling
from sightwalk.core.study.looks import MapStyle, colours_of


def map_figure(
    building: Building,
    cell_map: CellMap,
    layer: str,
    storey: int | None,
    style: MapStyle | None = None,
    marks: Sequence[MapMark] = (),
    page: FigureSettings = USUAL_PAGE,
) -> Sheet:
    storeys = range(len(building.storeys)) if storey is None else [storey]
    subject = LAYERS[layer].label if layer in LAYERS else layer
    subtitle = f"{subject}, on a {cell_map.grid.spacing:g} m grid"
    if steps := cell_map.facts.get("steps"):
        subtitle += f". The walk has {steps:,.0f} step{'s' * (steps != 1)}"
    if settled := settling(cell_map.facts):
        subtitle += f". {settled}"
    if marks:
        subtitle += ". L: landmark. M: monotonous stretch"
    sheet = Sheet(building, storeys, subtitle, building.focus, page=page, cell_map=cell_map)
    style = style or MapStyle()
    for number, axes in sheet.plans.items():
        draw_colours(axes, sheet.origin, building, cell_map, layer, number, style)
    draw_marks(sheet.plans, sheet.origin, marks)
    span = style.span(layer, cell_map.colour_range(layer))
    sheet.colour_bar(style, layer, span, cell_map.layers[layer], style.opacity)
    return sheet


def draw_colours(
    axes: Axes,
    origin: Array,
    building: Building,
    cell_map: CellMap,
    layer: str,
    storey: int,
    style: MapStyle,
) -> None:
    """Fill `axes`, whose limits are metres from `origin`, pixel for pixel."""
    span = style.span(layer, cell_map.colour_range(layer))
    colours = colours_of(style, layer, np.append(cell_map.layers[layer], np.nan), span)
    limits = axes.get_xlim(), axes.get_ylim()
    xs, ys = (  # the centres of the page's pixels
        start + np.linspace(*ends, 2 * max(round(pixels), 1) + 1)[1::2]
        for start, ends, pixels in zip(origin, limits, axes.bbox.size, strict=True)
    )
    axes.imshow(
        colours[cells_at(building, cell_map.grid, storey, xs, ys)],
        aspect="auto",
        interpolation="none",
        origin="lower",
        extent=(*limits[0], *limits[1]),
        zorder=OVERLAY,
    )
