"""Values on the cells of a grid."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sightwalk.core.arrays import Array, Results, Table
from sightwalk.core.building.floors.grid import Grid
from sightwalk.core.building.floors.regions import ENTRANCE_REACH, WAYPOINT_RISE


@dataclass(frozen=True, eq=False)
class CellMap:
    grid: Grid
    layers: Table
    """One value a cell in each layer."""
    facts: dict[str, float] = field(default_factory=dict)
    """What holds of the whole map, such as its "visitors" so far and their "agreement"."""
    settings: tuple[Any, ...] = ()
    """The groups that it was made with, which its exports record."""

    def reachable(self, entrances: ArrayLike = ()) -> Array:
        """Which cells have a way in, counting the map's own entrances or else these (n, 3)."""
        if self.facts.get("entrances"):
            return np.isfinite(self.layers["surprise"])
        grid = self.grid
        if not np.size(entrances):
            return ~grid.sealed
        cells = grid.nearest_cells(np.reshape(entrances, (-1, 3)), ENTRANCE_REACH, WAYPOINT_RISE)
        return ~grid.sealed | np.isin(grid.region, grid.region[cells[cells >= 0]])

    def table(self, storey: int | None = None) -> Table:
        """A row for each cell: x, y and z in metres, its storey, and each layer."""
        x, y, z = self.grid.points.T
        columns = {"x": x, "y": y, "z": z, "storey": self.grid.storey, **self.layers}
        if storey is not None:
            columns = {name: values[self.grid.storey == storey] for name, values in columns.items()}
        return Results(columns, *self.settings)

    def image(self, layer: str, storey: int) -> tuple[Array, tuple[float, float, float, float]]:
        """A layer's pixels, NaN off the floor and least y first, with their extent in metres."""
        cells, extent = self.grid.raster(storey)
        return np.append(self.layers[layer], np.nan).astype(np.float32)[cells], extent

    def colour_range(self, layer: str) -> tuple[float, float]:
        """One range for all storeys, which a few extreme cells cannot wash out."""
        values = self.layers[layer]
        values = values[np.isfinite(values)]
        if not len(values):
            return 0.0, 1.0
        low, high = float(values.min()), float(np.quantile(values, 0.99))
        if 0 <= low < 0.2 * high:
            low = 0.0
        return low, high if high > low else max(float(values.max()), low + 1.0)


Draft = Callable[[], CellMap]
_receiver: ContextVar[Callable[[Draft], object] | None] = ContextVar("drafts", default=None)


def publish(draft: Draft) -> None:
    """Offer the map so far, with NaN where it has no value yet. Call it as often as you like.

    `draft` is called, at once, only when someone wants to see it. Its arrays must then not change.
    """
    if (receive := _receiver.get()) is not None:
        receive(draft)


@contextmanager
def receiving(receive: Callable[[Draft], object]) -> Iterator[None]:
    """Hear what this thread publishes within the block."""
    token = _receiver.set(receive)
    try:
        yield
    finally:
        _receiver.reset(token)
