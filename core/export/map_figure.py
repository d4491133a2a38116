"""A map of one layer over the plans of a building."""

from collections.abc import Sequence

import numpy as np

from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.sampling import cells_at
from sightwalk.core.export.marks import MapMark, draw_marks
from sightwalk.core.export.plan_drawing import OVERLAY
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
) -> Sheet:
    storeys = range(len(building.storeys)) if storey is None else [storey]
    subject = LAYERS[layer].label if layer in LAYERS else layer
    subtitle = f"{subject}, on a {cell_map.grid.spacing:g} m grid"
    if steps := cell_map.facts.get("steps"):
        subtitle += f". The walk has {steps:,.0f} step{'s' * (steps != 1)}"
    if settled := settling(cell_map.facts):
        subtitle += f". {settled}"
    sheet = Sheet(building, storeys, subtitle, building.focus)
    style, values = style or MapStyle(), cell_map.layers[layer]
    span = style.span(layer, cell_map.colour_range(layer))
    colours = colours_of(style, layer, np.append(values, np.nan), span)
    for number, axes in sheet.plans.items():
        limits = axes.get_xlim(), axes.get_ylim()
        xs, ys = (  # the centres of the page's pixels
            origin + np.linspace(*ends, 2 * max(round(pixels), 1) + 1)[1::2]
            for origin, ends, pixels in zip(sheet.origin, limits, axes.bbox.size, strict=True)
        )
        axes.imshow(
            colours[cells_at(building, cell_map.grid, number, xs, ys)],
            aspect="auto",
            interpolation="nearest",
            origin="lower",
            extent=(*limits[0], *limits[1]),
            zorder=OVERLAY,
        )
    draw_marks(sheet.plans, sheet.origin, marks)
    sheet.colour_bar(style, layer, span, values, style.opacity)
    return sheet
