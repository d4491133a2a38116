"""A map's colours in a plan: cell by cell for the screen, or blended for print."""

import math

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap, Raster
from sightwalk.core.building.cell_lookup import indices_at
from sightwalk.core.building.floors.raster import PIXEL, partings
from sightwalk.core.building.floors.standing_places import MAX_RISER
from sightwalk.core.export.framing import scale_of
from sightwalk.core.export.plan_drawing import OVERLAY, areas
from sightwalk.core.export.settings import MAX_PIXELS
from sightwalk.core.study.looks import (
    DIRECTIONS,
    FULL_TURN,
    SHADES,
    MapStyle,
    Span,
    colours_of,
)
from sightwalk.core.work import checkpoint

_FINEST = 0.0125  # metres to a pixel, which a wall's line hides at 1:50
_LUMA = 0.299, 0.587, 0.114
_BLEND = 0.8  # of a cell's width


def draw_colours(
    axes: Axes,
    origin: Array,
    building: Building,
    cell_map: CellMap,
    layer: str,
    storey: int,
    style: MapStyle,
    smooth: bool = False,
    span: Span | None = None,
) -> None:
    """Fill `axes`, in which one draws in metres from `origin`."""
    span = span or style.span(layer, cell_map.colour_range(layer))
    raster, values = cell_map.grid.raster(storey), cell_map.layers[layer]
    if smooth:
        raster = blended(building, cell_map, layer, storey, span)
        values = np.linspace(*span, SHADES)
    xs, ys = pixel_centres(axes, origin, _FINEST * smooth)
    colours = colours_of(style, layer, np.append(values, np.nan), span)
    draw_pixels(axes, colours[indices_at(building, raster, storey, xs, ys)])
    if smooth:
        trim(axes, building.plan(storey).floor, origin)


def pixel_centres(axes: Axes, origin: Array, finest: float = 0.0) -> tuple[Array, Array]:
    """The building's x and y of a picture that covers `axes`, as fine as the page or `finest`."""
    low, high = _covered(axes)
    pixel = 1 / (scale_of(axes) * axes.figure.dpi)
    pixel = max(pixel, min(finest, 2 * pixel), math.sqrt(np.prod(high - low) / MAX_PIXELS))
    xs, ys = (
        start + np.linspace(a, b, 2 * max(round((b - a) / pixel), 1) + 1)[1::2]
        for start, a, b in zip(origin, low, high, strict=True)
    )
    return xs, ys


def draw_pixels(axes: Axes, pixels: Array) -> None:
    """RGBA at the `pixel_centres`."""
    (left, bottom), (right, top) = _covered(axes)
    axes.imshow(
        pixels,
        aspect="auto",
        interpolation="none",
        origin="lower",
        extent=(left, right, bottom, top),
        zorder=OVERLAY,
    )


def trim(axes: Axes, floor: shapely.Geometry, origin: Array) -> None:
    """Cut blended colours to clean edges, where pixels would leave teeth on a slanting one."""
    closed = shapely.buffer(shapely.buffer(floor, 0.15, quad_segs=2), -0.11, join_style="mitre")
    edge = PathPatch(areas(shapely.simplify(closed, 0.07), origin), transform=axes.transData)
    axes.images[0].set_clip_path(edge)


def darkness(axes: Axes, corners: Array) -> Array:
    """Of each pixel of the colours between two corners, from 0 for white to 1 for black."""
    if not axes.images:
        return np.zeros(1)
    pixels, (low, high) = np.asarray(axes.images[0].get_array()), _covered(axes)
    size = np.array(pixels.shape[1::-1])
    (left, bottom), (right, top) = (
        ((corners - low) / (high - low) * size).clip(0, size - 1).astype(int)
    )
    under = pixels[bottom : top + 1, left : right + 1] / 255
    return under[..., 3] * (1 - under[..., :3] @ _LUMA)


def _covered(axes: Axes) -> tuple[Array, Array]:
    corners = axes.transData.inverted().transform(axes.bbox.corners())
    return corners.min(axis=0), corners.max(axis=0)


def blended(building: Building, cell_map: CellMap, layer: str, storey: int, span: Span) -> Raster:
    """Each pixel's shade, blended with the cells beside it but never past a wall or a drop."""
    raster, plan, (low, high) = cell_map.grid.raster(storey), building.plan(storey), span
    shares = np.clip((cell_map.layers[layer] - low) / ((high - low) or 1.0), 0, 1)
    if is_angle := span == FULL_TURN and layer in DIRECTIONS:  # 359° lies beside 1°
        shares = np.exp(2j * np.pi * shares)
    image = np.append(shares, np.nan)[raster.cells]
    known = ~np.isnan(image)
    walled = partings(
        np.concatenate([plan.lines, plan.glass]), np.array(raster.extent[::2]), image.shape
    )
    z = building.surface.nodes.z.astype(np.float32)[building.floor_raster(storey).cells]
    shut = walled.copy()
    shut[0, :, :-1] |= np.abs(np.diff(z, axis=1)) > 2 * MAX_RISER
    shut[1, :-1] |= np.abs(np.diff(z, axis=0)) > 2 * MAX_RISER
    reach = int(_BLEND * cell_map.grid.spacing / PIXEL / 2 + 0.25)
    rows = image, known, _windows(known, shut[0], reach)
    columns = image.T, known.T, _windows(known.T, shut[1].T, reach)
    for lines, inside, (first, end) in (rows, columns, rows, columns):
        checkpoint("Drawing the figure")
        sums = np.r_[0, lines[inside].cumsum()]
        lines[inside] = (sums[end] - sums[first]) / (end - first)
    found = np.angle(image[known]) / (2 * np.pi) % 1 if is_angle else image[known]
    shades = np.full(image.shape, -1, np.int32)
    shades[known] = np.rint(found * (SHADES - 1))
    is_off = raster.cells < 0
    sides = (shades, is_off, ~walled[0, :, :-1]), (shades.T, is_off.T, ~walled[1, :-1].T)
    for lines, off, is_open in 2 * sides:  # into the gaps between the teeth, for `trim`
        for into, out_of in (np.s_[:, 1:], np.s_[:, :-1]), (np.s_[:, :-1], np.s_[:, 1:]):
            np.copyto(lines[into], lines[out_of], where=(lines[into] < 0) & off[into] & is_open)
    return Raster(shades, raster.extent)


def _windows(known: Array, shut: Array, reach: int) -> tuple[Array, Array]:
    """For each known pixel in row order, the range of those within `reach` on its own stretch."""
    starts = np.ones(known.shape, bool)
    starts[:, 1:] = shut[:, :-1] | ~known[:, :-1]
    starts = starts[known]
    edges, stretch = np.r_[np.flatnonzero(starts), len(starts)], starts.cumsum()
    own = np.arange(len(starts))
    return np.maximum(own - reach, edges[stretch - 1]), np.minimum(own + reach + 1, edges[stretch])
