"""Every kind of map. An entry of `ANALYSES` gets a form, a job, layers, saving and export."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import publish
from sightwalk.core.isovist import MEASURES, sight_of
from sightwalk.core.isovist.section import CHUNK, STAGE
from sightwalk.core.layers import AFTER, ERROR, SURPRISES
from sightwalk.core.surprise import (
    Entrances,
    MapSettings,
    MemorySettings,
    WalkSettings,
    arrival_map,
    steps_along,
)
from sightwalk.core.surprise.after_walk import after_walk_map
from sightwalk.core.surprise.courses import Course, walk_polyline
from sightwalk.core.work import in_parallel


@dataclass(frozen=True)
class Analysis:
    key: str
    label: str
    layers: tuple[str, ...]
    """Each is described in `LAYERS`, and belongs to no other analysis."""
    needs: tuple[type, ...]
    """The groups of the study that `run` takes after the building."""
    run: Callable[..., CellMap]
    """It may `publish` drafts on the way."""
    help: str = ""
    ignores: tuple[str, ...] = ()
    """Fields of `needs` that make no difference to it."""
    takes_walk: bool = False
    """Whether `run` takes the current walk after its groups."""

    def settings(self, get: Callable[[Any], Any]) -> tuple[Any, ...]:
        """The groups to run with, from `Study.get`. Equal groups give an equal map."""
        return tuple(
            replace(
                get(kind), **{name: v for name, v in vars(kind()).items() if name in self.ignores}
            )
            for kind in self.needs
        )


@dataclass(frozen=True, eq=False)
class MapRecord:
    """A finished map as plain data, for a study file."""

    analysis: str
    settings: tuple[Any, ...]
    spacing: float
    points: Array
    layers: Table
    facts: dict[str, float] = field(default_factory=dict)

    def cell_map(self, building: Building) -> CellMap | None:
        """None if the building's cells are not those that were mapped."""
        grid = building.grid(self.spacing)
        same = grid.points.shape == self.points.shape
        if same and np.allclose(grid.points, self.points, rtol=0, atol=1e-3):
            return CellMap(grid, self.layers, self.facts)
        return None


def isovist_map(building: Building, settings: MapSettings) -> CellMap:
    """The `MEASURES` of the exact isovist of every cell."""
    grid, sight = building.grid(settings.spacing), sight_of(building)
    layers = {name: np.full(len(grid.points), np.nan) for name in MEASURES}
    by_height = np.argsort(grid.points[:, 2], kind="stable")  # so that each section is built once
    parts = [by_height[first : first + CHUNK] for first in range(0, len(by_height), CHUNK)]
    found = in_parallel(STAGE, lambda rows: sight.measures(grid.points[rows]), parts)
    for rows, measures in zip(parts, found, strict=True):
        for name, values in measures.items():
            layers[name][rows] = values
        publish(lambda: CellMap(grid, {name: values.copy() for name, values in layers.items()}))
    return CellMap(grid, layers)


def _after_course(
    building: Building,
    settings: MapSettings,
    memory: MemorySettings,
    walking: WalkSettings,
    walk: Course,
) -> CellMap:
    steps = steps_along(walk_polyline(building, walk), walking.stride)
    return after_walk_map(building, steps, settings, memory)


ANALYSES = (
    Analysis(
        "arrival",
        "Surprise on arrival",
        (*SURPRISES, *(layer + ERROR for layer in SURPRISES)),
        (MapSettings, MemorySettings, WalkSettings, Entrances),
        arrival_map,
        "How surprising each place is, on average, to visitors who walk there.",
    ),
    Analysis(
        "after_walk",
        "Surprise after a walk",
        tuple(AFTER + layer for layer in SURPRISES),
        (MapSettings, MemorySettings, WalkSettings),
        _after_course,
        "How surprising each place would be to someone who has just taken the current walk.",
        ignores=("visitors", "seed"),
        takes_walk=True,
    ),
    Analysis(
        "isovist",
        "Isovist measures",
        tuple(MEASURES),
        (MapSettings,),
        isovist_map,
        "The size and shape of what can be seen from each place.",
        ignores=("visitors", "seed"),
    ),
)


def analysis_of(layer: str) -> Analysis | None:
    return next((analysis for analysis in ANALYSES if layer in analysis.layers), None)
