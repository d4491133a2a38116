"""A map of one layer over the plans of a building."""

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from sightwalk.core.building import Building, CellMap
from sightwalk.core.export.plan_drawing import OVERLAY
from sightwalk.core.export.sheet import Sheet, layer_label
from sightwalk.core.layers import LAYERS

_SURPRISE_LAYERS = ("imb", "amb", "surprise")


def map_figure(building: Building, cell_map: CellMap, layer: str, storey: int | None) -> Sheet:
    storeys = range(len(building.storeys)) if storey is None else [storey]
    subject = LAYERS[layer].label if layer in LAYERS else layer
    subtitle = f"{subject}, on a {cell_map.grid.spacing:g} m grid"
    sheet = Sheet(building, storeys, subtitle, building.focus)
    low, high = cell_map.colour_range(layer)
    norm = Normalize(low, high if high > low else low + 1)
    colours = ScalarMappable(norm, "inferno" if layer in _SURPRISE_LAYERS else "viridis")
    for number, axes in sheet.plans.items():
        image, extent = cell_map.image(layer, number)
        if image.size:
            x0, x1, y0, y1 = np.subtract(extent, np.repeat(sheet.origin, 2))
            axes.imshow(
                image,
                colours.cmap,
                norm,
                aspect="auto",
                interpolation="nearest",
                origin="lower",
                extent=(x0, x1, y0, y1),
                zorder=OVERLAY,
            )
    sheet.colour_bar(colours, layer_label(layer), cell_map.layers[layer])
    return sheet
