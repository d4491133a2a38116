"""A map's patches, sorted by storey and by band of colour."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export.geometry.patches import Patches, groups_of, patches_of
from sightwalk.core.export.geometry.placing import Placing
from sightwalk.core.layers import LAYERS
from sightwalk.core.study.looks import SHADES, MapStyle, Span, ramp_of

BANDS = 64
"""Few enough to be a list of materials, and too many to show as steps."""
LIFT = 0.01
"""Metres above the floor, so that a viewer does not flicker between the two."""


class Scale(NamedTuple):
    layer: str
    span: Span
    colours: Array
    """(BANDS, 3) uint8."""

    @property
    def title(self) -> str:
        if (known := LAYERS.get(self.layer)) is None:
            return self.layer
        return f"{known.label} ({known.unit})" if known.unit else known.label

    def bands(self, values: Array) -> Array:
        low, high = self.span
        share = np.clip(np.nan_to_num((values - low) / ((high - low) or 1.0)), 0, 1)
        return np.rint(share * (BANDS - 1)).astype(int)

    def name(self, band: int) -> str:
        return f"{self.layer} {np.linspace(*self.span, BANDS)[band]:.4g}"


def scale_of(style: MapStyle | None, layer: str, automatic: Span) -> Scale:
    style, shades = style or MapStyle(), np.rint(np.linspace(0, SHADES - 1, BANDS)).astype(int)
    return Scale(layer, style.span(layer, automatic), ramp_of(style, layer)[shades, :3])


class Painting(NamedTuple):
    scale: Scale
    patches: Patches
    storey: Array
    band: Array


def paint(
    building: Building, cell_map: CellMap, layer: str, storey: int | None, style: MapStyle | None
) -> Painting:
    """Cells with no value are left out."""
    if layer not in cell_map.layers:
        raise InputError(f"The map has no {layer}. Choose from: {', '.join(cell_map.layers)}.")
    values = np.asarray(cell_map.layers[layer], float)
    patches = patches_of(building, cell_map.grid, storey)
    patches = patches.select(~np.isnan(values[patches.cell]))
    if not len(patches.cell):
        raise InputError(f"No cell here has a value of {layer}. Choose another layer or storey.")
    scale = scale_of(style, layer, cell_map.colour_range(layer))
    bands = scale.bands(values[patches.cell])
    return Painting(scale, patches, cell_map.grid.storey[patches.cell], bands)


class Piece(NamedTuple):
    band: int
    vertices: Array
    faces: Array


def mesh_of(painting: Painting, placing: Placing) -> tuple[Array, dict[int, list[Piece]]]:
    """An origin, and each storey's upward faces about it. Single precision holds both exactly."""
    xy, patch = _triangles(painting.patches.shapes)
    points = painting.patches.lifted(xy.reshape(-1, 2), patch.repeat(3))
    points[:, 2] += LIFT
    points = points @ placing.matrix
    origin = points.mean(axis=0).round().astype(np.float32).astype(float)
    triangles = (points - origin).astype(np.float32).reshape(-1, 3, 3)
    storey, band = painting.storey[patch], painting.band[patch]
    storeys: dict[int, list[Piece]] = {}
    for rows in groups_of(storey, band):
        corners, faces = np.unique(triangles[rows].view("V12").ravel(), return_inverse=True)
        piece = Piece(int(band[rows[0]]), corners.view("f4").reshape(-1, 3), faces.reshape(-1, 3))
        storeys.setdefault(int(storey[rows[0]]), []).append(piece)
    return origin, storeys


def _triangles(shapes: Array) -> tuple[Array, Array]:
    """(n, 3, 2) anticlockwise triangles, and the shape of each."""
    is_quad = shapely.get_num_coordinates(shapes) == 5
    is_quad[is_quad] = np.isclose(
        shapely.area(shapes[is_quad]), shapely.area(shapely.envelope(shapes[is_quad]))
    )
    quads = shapely.get_coordinates(shapes[is_quad]).reshape(-1, 5, 2)[:, [0, 1, 2, 0, 2, 3]]
    parts, source = shapely.get_parts(
        shapely.constrained_delaunay_triangles(shapes[~is_quad]), return_index=True
    )
    others = shapely.get_coordinates(parts).reshape(-1, 4, 2)[:, :3]
    triangles = np.concatenate([quads.reshape(-1, 3, 2), others])
    clockwise = np.linalg.det(triangles[:, 1:] - triangles[:, :1]) < 0
    triangles[clockwise] = triangles[clockwise, ::-1]
    return triangles, np.r_[np.flatnonzero(is_quad).repeat(2), np.flatnonzero(~is_quad)[source]]
