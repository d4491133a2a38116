"""The cells of a map: standing places on a square lattice, joined as the surface joins them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sightwalk.core.arrays import Array, kernel
from sightwalk.core.building.floors.raster import PIXEL, Raster
from sightwalk.core.building.floors.regions import Regions
from sightwalk.core.building.floors.standing_places import (
    BODY_RADIUS,
    MAX_RISER,
    Ground,
    find_footing,
)
from sightwalk.core.building.floors.storeys import nearest_storey
from sightwalk.core.building.floors.surface import STEP, Surface
from sightwalk.core.building.geometry.graph import Graph, Tree, graph_from_pairs
from sightwalk.core.building.geometry.lattice import Lattice, Stacks, lattice_over
from sightwalk.core.errors import InputError

MAX_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    points: Array
    """(n, 3) cell centres, on the surface underfoot."""
    storey: Array
    region: Array
    sealed: Array
    """True for cells with no way in, unless an entrance is chosen there."""
    _lattice: Lattice
    _cells: Stacks
    _anchor: Array
    """The surface node beside each cell."""
    _surface: Surface
    _mapped: Array
    _floor_raster: Callable[[int], Raster]
    _rasters: dict[int, Raster] = field(default_factory=dict)

    @property
    def spacing(self) -> float:
        return self._lattice.step

    @cached_property
    def graph(self) -> Graph:
        """Steps to the eight neighbours, through any door or stair that these miss, and links."""
        pairs = _lattice_pairs(self._lattice, *self._cells, MAX_RISER + 1.5 * self.spacing)
        pairs = pairs[np.isfinite(self._surface.straight_costs(self._anchor[pairs]))]
        weight = self._surface.weight[self._anchor]
        length = np.linalg.norm(self.points[pairs[:, 0]] - self.points[pairs[:, 1]], axis=1)
        straight = graph_from_pairs(len(self.points), pairs, length, weight)

        fine, areas = self._surface.graph, self._catchments
        found, walked = _bridges(*fine[:3], areas.source, areas.walked, *straight[:2])
        shortest_first = np.argsort(walked, kind="stable")
        bridges, chosen = np.unique(found[shortest_first], axis=0, return_index=True)
        return graph_from_pairs(
            len(self.points),
            np.concatenate([pairs, bridges, self.links]),
            np.concatenate(
                [length, walked[shortest_first][chosen], np.full(len(self.links), STEP)]
            ),
            weight,
        )

    @property
    def links(self) -> Array:
        """(k, 2) the cells that are the shortest walk from the ends of each link."""
        ends = self._surface.links
        cells = self._catchments.source[ends] if len(ends) else ends
        return cells[(cells >= 0).all(axis=1) & (cells[:, 0] != cells[:, 1])]

    def nearest_cells(
        self, points: Array, reach: float = 2 * BODY_RADIUS, rise: float = MAX_RISER
    ) -> Array:
        """The cell that is the shortest walk from each (n, 3) point, or -1."""
        nodes = self._surface.nearest(points, reach, rise, among=self._mapped)
        return np.where(nodes >= 0, self._catchments.source[nodes], -1)

    def raster(self, storey: int) -> Raster:
        """Which cell colours each pixel of a storey. No cell reaches through a wall."""
        if storey not in self._rasters:
            nodes, extent = self._floor_raster(storey)
            cells = np.where(nodes >= 0, self._catchments.source[nodes], -1)
            if self.spacing / np.sqrt(2) <= BODY_RADIUS:  # then no wall can cut a cell's square
                heights = self._surface.nodes.z
                _square_up(cells, nodes, heights, extent[0], extent[2], self._lattice, *self._cells)
            self._rasters[storey] = Raster(cells, extent)
        return self._rasters[storey]

    @cached_property
    def _catchments(self) -> Tree:
        return self._surface.graph.by_length().tree(self._anchor, self._mapped)


def build_grid(
    ground: Ground,
    surface: Surface,
    regions: Regions,
    spacing: float,
    floor_raster: Callable[[int], Raster],
) -> Grid:
    mapped = regions.mapped
    if (count := regions.areas.sum() / spacing**2) > MAX_CELLS:
        raise InputError(
            f"A spacing of {spacing:g} m gives about {count:,.0f} cells, past the limit of "
            f"{MAX_CELLS:,}. Choose a wider spacing."
        )
    footprint = surface.points[mapped, :2]
    lattice = lattice_over(np.array([footprint.min(axis=0), footprint.max(axis=0)]), spacing)
    floors, _, blocked = find_footing(ground, lattice)
    points = np.column_stack([lattice.positions(floors.column_of_each()), floors.z])
    anchor = surface.nearest(points, 1.45 * STEP)
    keep = ~blocked & (anchor >= 0) & mapped[anchor]
    if not keep.any():
        raise InputError(f"No cell fits at a spacing of {spacing:g} m. Choose a closer spacing.")
    points, anchor = points[keep], anchor[keep]
    return Grid(
        points,
        nearest_storey(regions.elevations, points[:, 2]),
        regions.label[anchor],
        regions.sealed[anchor],
        lattice,
        floors.select(keep),
        anchor,
        surface,
        mapped,
        floor_raster,
    )


@kernel
def _lattice_pairs(lattice: Lattice, first: Array, z: Array, rise: float) -> Array:
    """Each pair of cells in neighbouring columns, once."""
    count = 0
    for fill in (False, True):
        pairs = np.empty((count, 2), np.int32)
        count = 0
        for column in range(len(first) - 1):
            for cell in range(first[column], first[column + 1]):
                for stride in (1, lattice.columns - 1, lattice.columns, lattice.columns + 1):
                    beside = min(column + stride, len(first) - 2)
                    for other in range(first[beside], first[beside + 1]):
                        if other != cell and abs(z[other] - z[cell]) <= rise:
                            if fill:
                                pairs[count, 0], pairs[count, 1] = cell, other
                            count += 1
    return pairs


@kernel
def _bridges(
    start: Array,
    target: Array,
    length: Array,
    owner: Array,
    walked: Array,
    cell_start: Array,
    cell_target: Array,
) -> tuple[Array, Array]:
    """Pairs of cells whose catchments touch although one or two steps do not join them."""
    count = 0
    for fill in (False, True):
        pairs, lengths = np.empty((count, 2), np.int32), np.empty(count)
        count = 0
        for node in range(len(owner)):
            a = owner[node]
            for edge in range(start[node], start[node + 1]):
                b = owner[target[edge]]
                if 0 <= a < b and not _within_two_steps(cell_start, cell_target, a, b):
                    if fill:
                        pairs[count, 0], pairs[count, 1] = a, b
                        lengths[count] = walked[node] + length[edge] + walked[target[edge]]
                    count += 1
    return pairs, lengths


@kernel
def _within_two_steps(start: Array, target: Array, a: int, b: int) -> bool:
    for edge in range(start[a], start[a + 1]):
        if target[edge] == b:
            return True
    for edge in range(start[a], start[a + 1]):
        for onward in range(start[target[edge]], start[target[edge] + 1]):
            if target[onward] == b:
                return True
    return False


@kernel
def _square_up(
    cells: Array,
    nodes: Array,
    node_z: Array,
    left: float,
    bottom: float,
    lattice: Lattice,
    first: Array,
    z: Array,
) -> None:
    """Give each pixel the cell whose square holds it, so that cells are drawn evenly."""
    for row in range(cells.shape[0]):
        v = int((bottom + (row + 0.5) * PIXEL - lattice.y) / lattice.step + 0.5)
        for column in range(cells.shape[1]):
            u = int((left + (column + 0.5) * PIXEL - lattice.x) / lattice.step + 0.5)
            if nodes[row, column] >= 0 and 0 <= u < lattice.columns and 0 <= v < lattice.rows:
                stack = v * lattice.columns + u
                for cell in range(first[stack], first[stack + 1]):
                    if abs(z[cell] - node_z[nodes[row, column]]) <= MAX_RISER:
                        cells[row, column] = cell
