"""Urban plans: closed, empty outlines the size of buildings, with streets between them."""

from dataclasses import dataclass

import numpy as np
import scipy  # its submodules load on first use
import shapely

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.interior import drawn_pixels
from sightwalk.core.building.geometry.snapping import faces_of, snap_rounded
from sightwalk.core.building.geometry.triangles import area_vectors, box_of, spans

_FEW_LINES, MOST_LINES = 500, 200_000
_PIXELS = 1000
_GRID = 1e-5
"""Ends this near, as a share of the plan's size, meet."""
_LOWEST_BUILDING = 2.0
ROOM, ALLEY = 6.0, 2.0
"""In metres. A narrower outline is no building, and a narrower gap no street."""
_WIDEST_BLOCK = 400.0


@dataclass(frozen=True, eq=False)
class Blocks:
    outlines: shapely.Geometry
    """With their courts filled in."""
    streets: shapely.Geometry
    """What lies between them, out to their convex hull or to a boundary drawn round them."""
    is_bounded: bool
    width: float
    """Of the usual block."""
    is_bare: bool
    """They are only outlines: no thick walls, no partitions with doorways, and no mere columns."""

    @property
    def count(self) -> int:
        return int(shapely.get_num_geometries(self.outlines))

    @property
    def street(self) -> float:
        """The mean width of the space between them."""
        return float(2 * self.streets.area / self.streets.length)

    def fit(self, scale: float = 1.0, narrowest: float = ROOM, street: float = ALLEY) -> bool:
        # Boxes within an outer line may as well be the cores of a hall.
        narrowest *= 1.7 if self.is_bounded else 1
        wide = narrowest <= self.width * scale <= _WIDEST_BLOCK
        return self.is_bare and wide and self.street * scale >= street


def bare_blocks(lines: Array) -> Blocks | None:
    """`find_blocks` if they are bare. Most floor plans are turned down before that slow search."""
    if not 0 < len(lines) < MOST_LINES or not (size := np.ptp(box_of(lines), axis=0).max()):
        return None
    x, y = np.rint((lines - box_of(lines)[0]) / (size * _GRID)).astype(np.int64).T
    corners, ends = np.unique((x << 32) + y, return_inverse=True)
    pairs, first = np.unique(np.sort(ends.reshape(2, -1).T) @ (1, len(corners)), return_index=True)
    ends = np.array(np.divmod(pairs, len(corners)))
    lines = lines[first]
    lengths = np.hypot(*(lines[:, 1] - lines[:, 0]).T)
    if lengths[(np.bincount(ends.ravel())[ends] == 1).any(axis=0)].sum() > 0.3 * lengths.sum():
        return None  # they have loose ends
    if len(lines) > _FEW_LINES and not _has_islands((lines - box_of(lines)[0]) / size):
        return None
    blocks = find_blocks(lines)
    return blocks if blocks and blocks.is_bare else None


def _has_islands(lines: Array) -> bool:
    """Whether lines in the unit square enclose much, apart from the largest tangle of them."""
    drawn = drawn_pixels(lines * _PIXELS + 1, (lines.max(axis=(0, 1)) * _PIXELS).astype(int) + 3)
    tangles, _ = scipy.ndimage.label(drawn, np.ones((3, 3)))
    islands = drawn & (tangles != np.bincount(tangles[drawn]).argmax())
    spaces, _ = scipy.ndimage.label(~islands)
    enclosed = (spaces > 1).sum()  # the first space lies round them all
    return bool(enclosed > 0.02 * drawn.size and enclosed > islands.sum() > 0.4 * drawn.sum())


def walls_in_plan(triangles: Array, lowest: float = _LOWEST_BUILDING) -> Array:
    """The lines on which tall upright faces stand, at whatever height."""
    bottom, top = spans(triangles, 2)
    tall = triangles[top - bottom > lowest]
    normals = area_vectors(tall)
    corners = tall[np.abs(normals[:, 2]) < 0.02 * np.linalg.norm(normals, axis=1), :, :2]
    sides = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2)
    longest = np.linalg.norm(sides[:, :, 1] - sides[:, :, 0], axis=2).argmax(axis=1)
    return sides[np.arange(len(sides)), longest]


def find_blocks(lines: Array) -> Blocks | None:
    """The separate closed outlines among (n, 2, 2) lines in any unit, if there are several."""
    if not len(lines) or not (size := np.ptp(lines.reshape(-1, 2), axis=0).max()):
        return None
    origin, grid = lines[0, 0], size * _GRID
    faces = faces_of(noded := snap_rounded(lines - origin, grid))
    if len(faces) < 2:
        return None
    outlines = _filled(shapely.coverage_union_all(faces))
    holes = shapely.get_num_interior_rings(faces)
    if is_bounded := len(outlines) == 1:
        streets = faces[holes.argmax()]
        outlines = shapely.polygons(shapely.get_rings(streets)[1:])
    else:
        whole = shapely.multipolygons(outlines)
        # Rounding leaves slivers where the hull runs along a block.
        streets = whole.convex_hull.buffer(-2 * grid, join_style="mitre").difference(whole)
    if len(outlines) < 2 or not streets.area:
        return None
    areas = shapely.area(outlines)
    widths = 4 * areas / shapely.length(outlines)
    width = float(np.quantile(widths, 0.5, weights=areas, method="inverted_cdf"))
    edges = shapely.length(faces)
    thin = edges[4 * shapely.area(faces) / edges < width / 10].sum()
    # A side that two faces share counts twice in `edges`, and one on an outline once.
    closed = (edges.sum() + (streets.exterior if is_bounded else whole).length) / 2
    is_bare = thin < 0.2 * edges.sum() and closed > 0.9 * shapely.multilinestrings(noded).length
    is_bare &= areas.sum() > 0.05 * (areas.sum() + streets.area)
    is_bare &= np.median(areas / widths**2) < 15  # strips are walls or slabs
    placed = shapely.transform([shapely.multipolygons(outlines), streets], lambda xy: xy + origin)
    outlines, streets = shapely.make_valid(placed, method="structure")
    return Blocks(outlines, streets, is_bounded, width, bool(is_bare))


def _filled(area: shapely.Geometry) -> Array:
    return shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(area)))
