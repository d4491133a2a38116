"""From a file's parts to a building: units, roles, storeys, the walkable surface and sections."""

from sightwalk.core.building.building import Building
from sightwalk.core.building.cell_map import CellMap
from sightwalk.core.building.floors.grid import Grid
from sightwalk.core.building.floors.raster import Raster
from sightwalk.core.building.floors.storeys import Storey
from sightwalk.core.building.geometry.graph import Graph, Tree
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.building.interpretation.units import UNITS, unit_name
from sightwalk.core.building.plans.plan import Plan
from sightwalk.core.building.settings import ImportSettings

__all__ = [
    "UNITS",
    "Building",
    "CellMap",
    "Graph",
    "Grid",
    "ImportSettings",
    "Plan",
    "Raster",
    "Role",
    "Storey",
    "Tree",
    "scene_from_segments",
    "unit_name",
]
