"""From a file's parts to a building: units, roles, storeys, the walkable surface and sections."""

from sightwalk.core.building.building import Building
from sightwalk.core.building.cell_map import CellMap
from sightwalk.core.building.frame import UNITS, unit_name
from sightwalk.core.building.graph import Graph, Tree
from sightwalk.core.building.grid import Grid
from sightwalk.core.building.plan import Plan
from sightwalk.core.building.raster import Raster
from sightwalk.core.building.roles import Role
from sightwalk.core.building.scenes import scene_from_segments
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.building.storeys import Storey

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
