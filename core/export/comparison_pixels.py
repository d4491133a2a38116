"""The three pictures of a comparison, for the window and the figure alike."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.cell_lookup import cells_at
from sightwalk.core.layers import figure, reading
from sightwalk.core.study.looks import MapStyle, change_ramp, colours_of, shades_of
from sightwalk.core.surprise.comparison import Comparison, Level, signed

ONLY = (217, 160, 33, 255), (58, 160, 110, 255)
"""The stripes over floor that only A has, and only B."""


def cells_of(comparison: Comparison, side: int, level: Level, xs: Array, ys: Array) -> Array:
    """As `cells_at`, for A (0) or B (1)."""
    if (storey := level[side]) is None:
        return np.full((len(ys), len(xs)), -1)
    return cells_at(comparison.designs[side].building, comparison.maps[side].grid, storey, xs, ys)


def stripes(side: int, height: int, width: int, pitch: int) -> Array:
    """RGBA pixels. They slant one way for A and the other for B, so colour is not needed."""
    slant = np.arange(height)[:, None] + (-1) ** side * np.arange(width)
    return np.array([(0, 0, 0, 0), ONLY[side]], np.uint8)[(slant % pitch < pitch / 2).astype(int)]


def pictures(
    comparison: Comparison,
    layer: str,
    level: Level,
    xs: Array,
    ys: Array,
    style: MapStyle,
    pitch: int,
    dark: bool = False,
) -> list[Array]:
    """(len(ys), len(xs), 4) RGBA pixels of A, B and the change, with stripes `pitch` apart."""
    span, reach = style.span(layer, comparison.span(layer)), comparison.reach(layer)
    a, b = cells = [cells_of(comparison, side, level, xs, ys) for side in (0, 1)]
    found = [
        colours_of(style, layer, np.append(each.layers[layer], np.nan), span)[under]
        for each, under in zip(comparison.maps, cells, strict=True)
    ]
    changes = np.append(comparison.change(layer), np.nan)
    change = shades_of(change_ramp(dark), changes, (-reach, reach))[b]
    for side, alone in enumerate(((a >= 0) & (b < 0), (b >= 0) & (comparison.match[b] < 0))):
        if alone.any():
            change[alone] = stripes(side, len(ys), len(xs), pitch)[alone]
    return [*found, change]


def readings_at(comparison: Comparison, layer: str, level: Level, x: float, y: float) -> list[str]:
    """What each of the three pictures shows at a point, in words."""
    cells = [cells_of(comparison, side, level, np.array([x]), np.array([y])) for side in (0, 1)]
    a, b = (int(each[0, 0]) for each in cells)
    values = [
        reading(layer, each.layers[layer][cell]) if cell >= 0 else ""
        for each, cell in zip(comparison.maps, (a, b), strict=True)
    ]
    if b < 0 or comparison.match[b] < 0:
        return [*values, "Only in B" if b >= 0 else "Only in A" if a >= 0 else ""]
    change, error = comparison.change(layer)[b], comparison.error(layer)[b]
    return [*values, signed(layer, change) + (f" ± {figure(error)}" if error > 0 else "")]
