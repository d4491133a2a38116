"""The after-a-walk map: how surprising each cell would be to someone who has taken one walk."""

import copy
import threading

import numpy as np

from sightwalk.core.arrays import Array, settings_in
from sightwalk.core.building import Building, CellMap
from sightwalk.core.building.cell_map import publish
from sightwalk.core.isovist.sight import by_height
from sightwalk.core.layers import AFTER
from sightwalk.core.memory import AssociativeMemory, MemorySettings
from sightwalk.core.memory.associative import surprise_table
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, remember_walk
from sightwalk.core.surprise.settings import DEFAULT_MAP, MapSettings, Spacing
from sightwalk.core.surprise.views import views_turning
from sightwalk.core.work import in_parallel

_CHUNK = 256


def scores_turning(building: Building, points: Array, memory: AssociativeMemory) -> Array:
    """(facings, 2, n) IMB and AMB surprise at (n, 3) points. Nothing is learned."""
    return np.array(
        [
            (memory.imb.score(shapes)["surprise"], memory.amb.score(features)["surprise"])
            for shapes, features in views_turning(building, points, memory.settings)
        ]
    )


def after_walk_map(
    building: Building,
    points: Array,
    settings: MapSettings = DEFAULT_MAP,
    memory: MemorySettings = DEFAULT_MEMORY,
) -> CellMap:
    """Score every cell, without learning, against the memory left by a walk's (n, 3) steps.

    Layers after_imb, after_amb and after_surprise, in nats. In the view ahead they are means
    over the ways that a visitor could face.
    """
    grid, left = building.grid(settings.spacing), remember_walk(building, points, memory).memory
    own, groups = threading.local(), (*settings_in(points), Spacing(settings.spacing), memory)

    def score(rows: Array) -> Array:
        if not hasattr(own, "memory"):  # scoring writes to a memory, and then undoes it
            own.memory = copy.deepcopy(left)
        return np.asarray(scores_turning(building, grid.points[rows], own.memory).mean(axis=0))

    def so_far() -> CellMap:
        layers = {AFTER + name: each for name, each in surprise_table(*surprise.copy()).items()}
        return CellMap(grid, layers, {"steps": len(points)}, groups)

    surprise = np.full((2, len(grid.points)), np.nan)
    parts = by_height(grid.points, _CHUNK)
    for rows, found in zip(parts, in_parallel("Scoring places", score, parts), strict=True):
        surprise[:, rows] = found
        publish(so_far)
    return so_far()
