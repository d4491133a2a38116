"""A finished map as plain data, for a study file."""

from dataclasses import dataclass, field

import numpy as np

from sightwalk.core.analyses import ANALYSES
from sightwalk.core.arrays import Array, Table
from sightwalk.core.building import Building, CellMap
from sightwalk.core.errors import InputError
from sightwalk.core.isovist.sight import sees_out
from sightwalk.core.study.state import Study


@dataclass(frozen=True, eq=False)
class MapRecord:
    analysis: str
    settings: Study
    """The analysis's `inputs`. A file names no walk for a map, so it is the study's current one."""
    spacing: float
    points: Array
    layers: Table
    facts: dict[str, float] = field(default_factory=dict)
    before_horizon: bool = False
    """Whether it was made when sight ended at the edge of the model."""

    def is_outdated(self, building: Building) -> bool:
        """Whether the horizon changes it, which it does wherever one can see out."""
        if not (self.before_horizon and ANALYSES[self.analysis].sees_out):
            return False
        try:
            return bool(np.any(self.layers.get("sky_share"))) or sees_out(building, self.points)
        except InputError:  # its cells are not the building's
            return True

    def cell_map(self, building: Building) -> CellMap | None:
        """None if the building's cells or the analysis's layers are not those that were mapped."""
        grid = building.grid(self.spacing)
        same = grid.points.shape == self.points.shape
        same &= self.layers.keys() >= set(ANALYSES[self.analysis].layers)
        if same and np.allclose(grid.points, self.points, rtol=0, atol=1e-3):
            kinds = ANALYSES[self.analysis].groups
            groups: tuple[object, ...] = tuple(map(self.settings.get, kinds))
            return CellMap(grid, self.layers, self.facts, groups)
        return None
