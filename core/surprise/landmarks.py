"""The places that stand out of a map: its separate peaks, and its long low stretches."""

from dataclasses import dataclass, field, replace

import numpy as np
import shapely

from sightwalk.core.arrays import Array, Results, Table, kernel
from sightwalk.core.building import CellMap, Graph, Grid
from sightwalk.core.building.rooms import Rooms
from sightwalk.core.layers import AFTER, ERROR, SURPRISES
from sightwalk.core.surprise.starts import ANYWHERE, Entrances

MOST_LANDMARKS, MOST_STRETCHES = 10, 5
_BLUR = 0.5  # metres, as a standard deviation: about one stride
_ERRORS = 3.0  # how many standard errors a peak must rise
_LEAST_RISE = 0.1  # of the map's range
_LOW_SHARE = 0.25  # of the floor
_LEAST_LENGTH = 4.0  # metres


@dataclass(frozen=True, eq=False)
class Place:
    """A landmark, or the middle of a steady stretch."""

    name: str
    """L1, L2, L3 for landmarks and M1, M2, M3 for stretches."""
    point: tuple[float, float, float]
    storey: int
    value: float
    """Of the smoothed map at a landmark, and the mean over a stretch."""
    prominence: float = np.nan
    length: float = np.nan
    area: float = np.nan
    outlines: tuple[tuple[int, shapely.Geometry], ...] = ()
    """A stretch's floor on each of its storeys."""
    where: str = ""
    """Such as "Kitchen door, Level 1"."""

    def spot_on(self, storey: int) -> tuple[float, float] | None:
        """Where its number stands in a storey's plan, if it reaches that storey."""
        if storey == self.storey:
            return self.point[:2]
        floor = dict(self.outlines).get(storey)
        if floor is None or floor.is_empty:
            return None
        x, y = shapely.get_coordinates(shapely.point_on_surface(floor))[0].tolist()
        return x, y


@dataclass(frozen=True, eq=False)
class Ranking:
    layer: str
    landmarks: tuple[Place, ...]
    stretches: tuple[Place, ...]
    cell_map: CellMap = field(repr=False)

    @property
    def places(self) -> tuple[Place, ...]:
        return self.landmarks + self.stretches

    def in_rooms(self, rooms: Rooms) -> "Ranking":
        """The same places, each of which says `where` it is."""
        landmarks = (replace(each, where=rooms.place(each.point)) for each in self.landmarks)
        stretches = (
            replace(each, where=rooms.place(each.point, doors=False)) for each in self.stretches
        )
        return replace(self, landmarks=tuple(landmarks), stretches=tuple(stretches))

    def table(self, storey: int | None = None) -> Table:
        places = [each for each in self.places if storey in (None, each.storey)]
        x, y, z = np.reshape([each.point for each in places], (-1, 3)).T
        columns = {
            "name": np.array([each.name for each in places], str),
            "kind": np.array(["stretch" if each.outlines else "landmark" for each in places], str),
            "x": x,
            "y": y,
            "z": z,
            "storey": np.array([each.storey for each in places], int),
            self.layer: np.array([each.value for each in places]),
            "prominence": np.array([each.prominence for each in places]),
            "length": np.array([each.length for each in places]),
            "floor_area": np.array([each.area for each in places]),
            "place": np.array([each.where for each in places], str),
        }
        return Results(columns, *self.cell_map.settings)


def has_landmarks(layer: str) -> bool:
    """Whether it is a layer of surprise."""
    return layer.removeprefix(AFTER) in SURPRISES


def rank_places(
    cell_map: CellMap,
    layer: str = "surprise",
    most: int = MOST_LANDMARKS,
    entrances: Entrances = ANYWHERE,
) -> Ranking:
    """The `most` highest landmarks, and the longest steady stretches, on reachable floor.

    An arrival map knows its own `entrances`.
    """
    grid, values = cell_map.grid, np.array(cell_map.layers[layer], float)
    values[~cell_map.reachable(entrances.places)] = np.nan
    known = np.isfinite(values)
    if not known.any():
        return Ranking(layer, (), (), cell_map)
    graph = grid.graph
    rounds = round(1.5 * (_BLUR / grid.spacing) ** 2)  # a 3 × 3 mean spreads by 2/3 of a cell²
    smooth = _smoothed(graph.start, graph.target, values, rounds)
    noise = _noise(cell_map, layer, values) + 1e-6 * np.abs(values[known]).max()

    falling = np.argsort(-smooth, kind="stable")[: known.sum()]
    prominence = _prominences(graph.start, graph.target, smooth, falling)
    least = max(_ERRORS * noise, _LEAST_RISE * np.ptp(smooth[known]))
    # Height ranks them: of two nearly equal peaks, chance decides which has the great prominence.
    peaks = falling[prominence[falling] > least][:most]
    landmarks = tuple(
        Place(f"L{rank}", *_where(grid, cell), float(smooth[cell]), float(prominence[cell]))
        for rank, cell in enumerate(peaks, 1)
    )
    base, mean = np.quantile(smooth[known], _LOW_SHARE), smooth[known].mean()
    slack = max(0.5 * noise, 0.1 * (mean - base))  # or ripples would break up an even floor
    low = smooth <= min(base + slack, mean - noise)
    return Ranking(layer, landmarks, _stretches(grid, values, low), cell_map)


def _where(grid: Grid, cell: int) -> tuple[tuple[float, float, float], int]:
    x, y, z = grid.points[cell].tolist()
    return (x, y, z), int(grid.storey[cell])


def _noise(cell_map: CellMap, layer: str, values: Array) -> float:
    """A typical cell's standard error: the map's own, or else from its neighbours' differences."""
    errors = np.where(np.isfinite(values), cell_map.layers.get(layer + ERROR, np.nan), np.nan)
    if not np.isfinite(errors).any():
        graph = cell_map.grid.graph
        errors = np.abs(np.repeat(values, np.diff(graph.start)) - values[graph.target])
    errors = errors[np.isfinite(errors)]
    return float(np.median(errors)) if len(errors) else 0.0


def _stretches(grid: Grid, values: Array, low: Array) -> tuple[Place, ...]:
    if not low.any():
        return ()
    graph = grid.graph.by_length()
    part = graph.components(low)
    # The farthest cell from anywhere is an end, and the farthest from that is the other.
    ends = _farthest(graph, part, _greatest_of_each(part, np.zeros(len(part))))
    tree = graph.tree(ends, low)
    ends = _greatest_of_each(part, tree.walked)
    ends = ends[np.argsort(-tree.walked[ends], kind="stable")][:MOST_STRETCHES]
    found = []
    for rank, end in enumerate(ends[tree.walked[ends] >= _LEAST_LENGTH], 1):
        cells, path = part == part[end], tree.path_to(end)
        storeys = np.unique(grid.storey[cells]).tolist()
        found.append(
            Place(
                f"M{rank}",
                *_where(grid, path[len(path) // 2]),
                float(values[cells].mean()),
                length=float(tree.walked[end]),
                area=float(cells.sum() * grid.spacing**2),
                outlines=tuple((each, grid.raster(each).outline(cells)) for each in storeys),
            )
        )
    return tuple(found)


def _farthest(graph: Graph, part: Array, sources: Array) -> Array:
    return _greatest_of_each(part, graph.tree(sources, part >= 0).walked)


def _greatest_of_each(part: Array, score: Array) -> Array:
    """The cell with the greatest score in each part."""
    cells = np.flatnonzero(part >= 0)
    cells = cells[np.argsort(-score[cells], kind="stable")]
    return cells[np.unique(part[cells], return_index=True)[1]]


@kernel
def _smoothed(start: Array, target: Array, values: Array, rounds: int) -> Array:
    """Means over neighbours, which never reach through a wall. NaN stays, and does not spread."""
    for _ in range(rounds):
        before, values = values, np.empty_like(values)
        for cell in range(len(values)):
            total, count = before[cell], 1
            for edge in range(start[cell], start[cell + 1]):
                if np.isfinite(before[target[edge]]):
                    total, count = total + before[target[edge]], count + 1
            values[cell] = total / count
    return values


@kernel
def _prominences(start: Array, target: Array, values: Array, falling: Array) -> Array:
    """How far one must descend from each peak to walk to a higher one, and 0 off the peaks.

    The highest peak of a region rises from that region's lowest cell.
    """
    prominence = np.zeros(len(values))
    above = np.full(len(values), -1)  # leads to the peak of all that is joined so far
    for cell in falling:
        above[cell] = peak = cell
        for edge in range(start[cell], start[cell + 1]):
            other = np.int64(target[edge])
            if above[other] < 0:
                continue
            while above[other] != other:
                above[other] = above[above[other]]
                other = above[other]
            if other != peak:
                if values[other] >= values[peak]:
                    peak, other = other, peak
                prominence[other] = values[other] - values[cell]
                above[other] = peak
        prominence[peak] = values[peak] - values[cell]
    return prominence
