"""A map's patches, sorted by storey and by band of colour."""

from typing import NamedTuple

import numpy as np
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.export.geometry.outlines import ring_areas
from sightwalk.core.export.geometry.patches import Patches, groups_of, patches_of
from sightwalk.core.export.geometry.placing import Placing
from sightwalk.core.export.geometry.wall_clipping import CORNERS
from sightwalk.core.layers import layer_label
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
        return layer_label(self.layer)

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
    xy, patch, faces = _triangles(painting.patches)
    points = painting.patches.lifted(xy, patch)
    points[:, 2] += LIFT
    points = points @ placing.matrix
    origin = points.mean(axis=0).round().astype(np.float32).astype(float)
    points = (points - origin).astype(np.float32)
    # Two coordinates sort as one integer, which is quicker.
    pairs, rest = points[:, :2].copy().view(np.int64).ravel(), points[:, 2]
    number = np.empty(len(points), int)
    storeys: dict[int, list[Piece]] = {}
    key = (painting.storey.astype(int) * BANDS + painting.band)[patch]
    for rows, sides in zip(groups_of(key), groups_of(key[faces[:, 0]]), strict=True):
        rows = rows[np.lexsort((rest[rows], pairs[rows]))]
        is_new = np.r_[True, (np.diff(pairs[rows]) != 0) | (np.diff(rest[rows]) != 0)]
        number[rows] = np.cumsum(is_new) - 1
        storey, band = divmod(int(key[rows[0]]), BANDS)
        piece = Piece(band, points[rows[is_new]], number[faces[sides]])
        storeys.setdefault(storey, []).append(piece)
    return origin, storeys


def _triangles(patches: Patches) -> tuple[Array, Array, Array]:
    """(n, 2) corners, the patch of each, and (m, 3) anticlockwise faces."""
    whole, cut = np.flatnonzero(~patches.is_cut), np.flatnonzero(patches.is_cut)
    quads = patches.boxes[whole][:, CORNERS].reshape(-1, 2)
    halves = np.arange(len(quads)).reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]]
    meshes = shapely.constrained_delaunay_triangles(patches.cut[cut])
    xy, source = shapely.get_coordinates(meshes, return_index=True)
    triangles = xy.reshape(-1, 4, 2)[:, :3]
    clockwise = ring_areas(triangles.reshape(-1, 2), np.full(len(triangles), 3)) < 0
    triangles[clockwise] = triangles[clockwise, ::-1]
    corners = np.concatenate([quads, triangles.reshape(-1, 2)])
    faces = np.r_[halves.ravel(), len(quads) : len(corners)].reshape(-1, 3)
    return corners, np.r_[whole.repeat(4), cut[source[::4]].repeat(3)], faces
