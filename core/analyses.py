"""Every kind of map. An entry of `ANALYSES` gets a form, a job, layers, saving and export."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap, Grid
from sightwalk.core.building.cell_map import publish
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import ALL_MEASURES, SightSettings, sight_of
from sightwalk.core.isovist.section import CHUNK, STAGE
from sightwalk.core.isovist.settings import UNLIMITED
from sightwalk.core.isovist.sight import by_height, sees_out
from sightwalk.core.isovist.visibility import (
    DEPTH_MEASURES,
    GLOBAL_MEASURES,
    LOCAL_MEASURES,
    GraphSettings,
    Origin,
    depth_map,
    graph_map,
    local_map,
)
from sightwalk.core.isovist.volume import STAGE as VOLUME_STAGE
from sightwalk.core.isovist.volume import (
    USUAL_RAYS,
    VOLUME_MEASURES,
    VolumeSettings,
    volume_measures,
)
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

_NO_VISITORS = "visitors", "seed"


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
    sees_out: bool = True
    """Whether it depends on where sight ends."""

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
    before_horizon: bool = False
    """Whether it was made when sight ended at the edge of the model."""

    def is_outdated(self, building: Building) -> bool:
        """Whether the horizon changes it, which it does wherever one can see out."""
        (analysis,) = (each for each in ANALYSES if each.key == self.analysis)
        if not (self.before_horizon and analysis.sees_out):
            return False
        try:
            return bool(np.any(self.layers.get("sky_share"))) or sees_out(building, self.points)
        except InputError:  # its cells are not the building's
            return True

    def cell_map(self, building: Building) -> CellMap | None:
        """None if the building's cells are not those that were mapped."""
        grid = building.grid(self.spacing)
        same = grid.points.shape == self.points.shape
        if same and np.allclose(grid.points, self.points, rtol=0, atol=1e-3):
            return CellMap(grid, self.layers, self.facts)
        return None


def isovist_map(
    building: Building, settings: MapSettings, sight: SightSettings = UNLIMITED
) -> CellMap:
    """`ALL_MEASURES` of the exact isovist of every cell."""
    measure = partial(sight_of(building).measures, names=ALL_MEASURES, settings=sight)
    return _cell_by_cell(building.grid(settings.spacing), ALL_MEASURES, measure, STAGE, CHUNK)


def volume_map(
    building: Building,
    settings: MapSettings,
    sight: SightSettings = UNLIMITED,
    rays: VolumeSettings = USUAL_RAYS,
) -> CellMap:
    """The `VOLUME_MEASURES` of the 3D isovist of every cell."""
    measure = partial(volume_measures, building, settings=sight, volume=rays)
    grid, size = building.grid(settings.spacing), max(2**19 // rays.rays, 1)
    return _cell_by_cell(grid, VOLUME_MEASURES, measure, VOLUME_STAGE, size)


def _cell_by_cell(
    grid: Grid, names: Sequence[str], measure: Callable[[Array], Table], stage: str, size: int
) -> CellMap:
    layers = {name: np.full(len(grid.points), np.nan) for name in names}
    parts = by_height(grid.points, size)
    found = in_parallel(stage, lambda rows: measure(grid.points[rows]), parts)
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
        ignores=_NO_VISITORS,
        takes_walk=True,
    ),
    Analysis(
        "isovist",
        "Isovist measures",
        tuple(ALL_MEASURES),
        (MapSettings, SightSettings),
        isovist_map,
        "The size and shape of what can be seen from each place.",
        ignores=_NO_VISITORS,
    ),
    Analysis(
        "volume",
        "3D isovists",
        VOLUME_MEASURES,
        (MapSettings, SightSettings, VolumeSettings),
        volume_map,
        "The space that can be seen from each place, above and below as well as around.",
        ignores=_NO_VISITORS,
    ),
    Analysis(
        "graph",
        "Visibility graph",
        GLOBAL_MEASURES,
        (MapSettings, GraphSettings),
        graph_map,
        "How each place is joined to all the others by lines of sight.",
        ignores=_NO_VISITORS,
        sees_out=False,
    ),
    Analysis(
        "local",
        "Visibility graph, local",
        LOCAL_MEASURES,
        (MapSettings,),
        local_map,
        "How the places in view from each place are joined to one another.",
        ignores=_NO_VISITORS,
        sees_out=False,
    ),
    Analysis(
        "depth",
        "From a chosen place",
        DEPTH_MEASURES,
        (MapSettings, Origin),
        depth_map,
        "How far each place is from the origin, in lines of sight and on foot.",
        ignores=_NO_VISITORS,
        sees_out=False,
    ),
)


def analysis_of(layer: str) -> Analysis | None:
    return next((analysis for analysis in ANALYSES if layer in analysis.layers), None)
