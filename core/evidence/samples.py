"""Layers and observations on one grid, and any two of them as pairs of values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sightwalk.core.analyses import ANALYSES, every_layer
from sightwalk.core.arrays import Array, Results, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.floors.grid import Grid
from sightwalk.core.errors import InputError
from sightwalk.core.evidence.correlation import Correlation, correlation
from sightwalk.core.evidence.observed import standing_places
from sightwalk.core.study.observations import Observations, ScatterAxes
from sightwalk.core.study.saved_maps import MapRecord
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MapSettings


@dataclass(frozen=True, eq=False)
class Sample:
    """A pair of values for each cell or, if an axis is observed, for each observed point."""

    axes: ScatterAxes
    storey: int | None
    is_observed: bool
    rows: Array
    """Which cell or observed point each pair is."""
    points: Array
    storeys: Array
    cells: Array
    x: Array
    y: Array
    left_out: dict[str, int]
    """How many pairs are missing, for each cause."""
    settings: tuple[Any, ...] = ()
    """Of the building and the maps that were sampled."""
    where: str = "all storeys"
    """Or the name of its `storey`, within a sentence."""

    @cached_property
    def plotted(self) -> Array:
        """(2, n) the values, or their logarithms on a log axis."""
        return scaled(self.axes, self.x, self.y)

    @cached_property
    def correlation(self) -> Correlation:
        return correlation(*self.plotted)

    @property
    def omissions(self) -> str:
        causes = [f"{count:,} {cause}" for cause, count in self.left_out.items() if count]
        return f"Left out: {', '.join(causes)}." if causes else ""

    @property
    def equation(self) -> str:
        fit = self.correlation
        if np.isnan(fit.slope):
            return ""
        x, y = "log₁₀ " * self.axes.log_x + "x", "log₁₀ " * self.axes.log_y + "y"
        line = f"{y} = {fit.slope:.3g} {x} {'-' if fit.intercept < 0 else '+'}"
        return f"{line} {abs(fit.intercept):.3g}   R² = {fit.pearson**2:.2f}".replace("-", "−")

    def table(self) -> Table:
        place = dict(zip("xyz", self.points.T, strict=True))
        pairs = {"storey": self.storeys, self.axes.x: self.x, self.axes.y: self.y}
        return Results(place | pairs, *self.settings)


def scaled(axes: ScatterAxes, x: Array, y: Array) -> Array:
    return np.array([np.log10(x) if axes.log_x else x, np.log10(y) if axes.log_y else y], float)


class Evidence:
    """`maps` are of `building` at `spacing`. An observed point takes the values of the cell that
    is the shortest walk away."""

    def __init__(
        self,
        building: Building,
        spacing: float,
        maps: Iterable[CellMap] = (),
        observations: Observations | None = None,
    ) -> None:
        self.building, self.observations = building, observations or Observations()
        self.grid: Grid = building.grid(spacing)
        self.layers: Table = {}
        self.settings: tuple[Any, ...] = building.settings, building.edits, *building.known_doubts
        for each in maps:
            if not np.array_equal(each.grid.points, self.grid.points):
                raise InputError("The maps have different cells. Make them at one spacing.")
            self.layers |= each.layers
            self.settings += each.settings
        self.observed = {name: np.array(each, float) for name, each in self.observations.columns}
        self.points = np.array(self.observations.places, float).reshape(-1, 3)
        self.cells = self.storeys = np.empty(0, int)
        """The cell of each observed point, or -1 if it is off the floor; and its storey."""
        if len(self.points):
            places, on_floor = standing_places(building, self.points)
            self.cells = np.where(on_floor, self.grid.nearest_cells(places), -1)
            self.storeys = building.storey_of(places[:, 2])

    @property
    def variables(self) -> Table:
        return self.layers | self.observed

    def sample(self, axes: ScatterAxes, storey: int | None = None) -> Sample:
        names = axes.x, axes.y
        for name in set(names) - self.variables.keys():
            raise InputError(f"There is no {name}. Choose from: {', '.join(self.variables)}.")
        is_observed = any(name in self.observed for name in names)
        if is_observed:
            points, storeys, cells = self.points, self.storeys, self.cells
        else:
            points, storeys = self.grid.points, self.grid.storey
            cells = np.arange(len(points))
        x, y = (
            self.observed[name] if name in self.observed else self.layers[name][cells]
            for name in names
        )
        kept = np.ones(len(cells), bool) if storey is None else storeys == storey
        left_out = {}
        for cause, fails in {
            "off the floor": cells < 0,
            "with no value": ~(np.isfinite(x) & np.isfinite(y)),
            "at or below zero on a log axis": (axes.log_x & (x <= 0)) | (axes.log_y & (y <= 0)),
        }.items():
            left_out[cause] = int((kept & fails).sum())
            kept &= ~fails
        rows = np.flatnonzero(kept)
        points, storeys, cells, x, y = (each[rows] for each in (points, storeys, cells, x, y))
        pairs = rows, points, storeys, cells, x, y
        where = Sample.where if storey is None else self.building.storey_words(storey)
        return Sample(axes, storey, is_observed, *pairs, left_out, self.settings, where)


def evidence_of(
    building: Building, study: Study, names: Iterable[str], saved: Sequence[MapRecord] = ()
) -> Evidence:
    """With the study's settings and observations, and the maps that hold the layers in `names`.

    A map is made unless one of `saved` has the same settings and cells.
    """
    maps, names = [], set(names)
    for analysis in ANALYSES.values():
        if names.isdisjoint(analysis.layers):
            continue
        fitting = (
            record.cell_map(building)
            for record in saved
            if (record.analysis, record.settings) == (analysis.key, analysis.inputs(study))
            and not record.is_outdated(building)
        )
        maps.append(next(fitting, None) or analysis.run(building, study))
    return Evidence(building, study.get(MapSettings).spacing, maps, study.get(Observations))


def variable_named(name: str, observations: Observations) -> str:
    """The layer or observed column that a user means, in any letter case."""
    known = [*observations.headings, *every_layer()]
    for each in sorted(known, key=lambda each: each != name):
        if each.casefold() == name.strip().casefold():
            return each
    raise InputError(f'There is no layer or column "{name}". Choose from: {", ".join(known)}.')
