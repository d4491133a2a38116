"""A map of one layer over the plans of a building."""

from collections.abc import Sequence

from sightwalk.core.building import Building, CellMap
from sightwalk.core.export.colours import draw_colours
from sightwalk.core.export.marks import MapMark, draw_marks
from sightwalk.core.export.settings import USUAL_PAGE, FigureSettings
from sightwalk.core.export.sheet import Sheet
from sightwalk.core.layers import LAYERS, settling
from sightwalk.core.study.looks import MapStyle
from sightwalk.core.surprise.views import view_remark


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
    subtitle = f"{subject}{view_remark(cell_map)}, on a {cell_map.grid.spacing:g} m grid"
    if steps := cell_map.facts.get("steps"):
        subtitle += f". The walk has {steps:,.0f} step{'s' * (steps != 1)}"
    if settled := settling(cell_map.facts, layer):
        subtitle += f". {settled}"
    if marks:
        subtitle += ". L: landmark. M: the view's outline changes little"
    sheet = Sheet(building, storeys, subtitle, building.focus, page=page, cell_map=cell_map)
    style = page.colouring(style, layer)
    for number, axes in sheet.plans.items():
        draw_colours(axes, sheet.origin, building, cell_map, layer, number, style, page.is_light)
    draw_marks(sheet.plans, sheet.origin, marks)
    span = style.span(layer, cell_map.colour_range(layer))
    sheet.colour_bar(style, layer, span, cell_map.layers[layer], style.opacity)
    return sheet
