"""One storey, drawn as an architect's plan."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap, Plan
from sightwalk.core.building.corrections import sealed_floor
from sightwalk.core.export.provenance import provenance

BLOCK_COLOURS = {"imb": "#d55e00", "amb": "#0072b2"}
INK = "#1b1f24"
OVERLAY, ABOVE_PLAN = 2, 10
"""Drawing orders: a map lies between the floor and the walls, and a walk over both."""

_FLOOR, _WALL, _LOW, _GLASS = "#eef0f2", "#aab0b8", "#8b929b", "#5fc0ea"
_DOOR, _NOTE = "#b99a6b", "#5d6570"
_RIM = 1.0  # points, both sides together
SEALED = "Hatched: cannot be reached"


def plan_of(building: Building, storey: int, cell_map: CellMap | None = None) -> Plan:
    """The plan, unhatched where the entrances on record lead, or those of `cell_map`."""
    entrances = provenance()["settings"].get("entrances", {}).get("places", [])
    if cell_map is not None:
        grid = cell_map.grid
        entered = np.flatnonzero(grid.sealed & cell_map.reachable())
        one_each = entered[np.unique(grid.region[entered], return_index=True)[1]]
        entrances = [*entrances, *grid.points[one_each]]
    return replace(building.plan(storey), sealed=sealed_floor(building, storey, entrances))


def draw_plan(axes: Axes, plan: Plan, origin: Array, inches_per_metre: float) -> None:
    """Walls have a white rim, so that even a single line shows against the darkest of a map."""
    pen = float(np.clip(inches_per_metre * 72 * 0.04, 0.25, 0.6))
    _add(axes, _areas(plan.floor, origin), fc=_FLOOR, lw=0, zorder=1)
    _add(axes, _areas(plan.flights, origin), fc=_FLOOR, lw=0, zorder=1)
    _add(axes, _strokes(plan.lines, origin), fill=False, ec="white", lw=pen + _RIM, zorder=3.5)
    _add(axes, _strokes(plan.treads, origin), fill=False, ec=_LOW, lw=0.6 * pen, zorder=3)
    _add(axes, _strokes(plan.low, origin), fill=False, ec=_LOW, lw=0.6 * pen, zorder=3)
    _add(axes, _strokes(plan.doors, origin), fill=False, ec=_DOOR, lw=0.6 * pen, zorder=3)
    if not plan.sealed.is_empty:
        sealed = _areas(plan.sealed, origin)
        _add(axes, sealed, fill=False, ec=_LOW, lw=0, hatch="////", hatch_linewidth=0.4, zorder=3)
        axes.annotate(
            SEALED,
            (0, 0),
            xycoords="axes fraction",
            xytext=(2, -2),
            textcoords="offset points",
            va="top",
            size=7,
            color=_NOTE,
        )
    _add(axes, _areas(plan.walls, origin), fc=_WALL, lw=0, zorder=4)
    _add(axes, _strokes(plan.glass, origin), fill=False, ec=_GLASS, lw=1.4 * pen, zorder=5)
    _add(axes, _strokes(plan.lines, origin), fill=False, ec=INK, lw=pen, zorder=6)


def _add(axes: Axes, path: Path, **style: Any) -> None:
    # add_patch would walk every segment in Python to update limits that are already set.
    axes.add_artist(PathPatch(path, capstyle="round", snap=False, **style))


def _strokes(segments: Array, origin: Array) -> Path:
    codes = np.tile([Path.MOVETO, Path.LINETO], len(segments))
    return Path(segments.reshape(-1, 2) - origin, codes)


def _areas(geometry: Any, origin: Array) -> Path:
    polygons = shapely.get_parts(shapely.get_parts(shapely.orient_polygons(geometry)))
    points, ring = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    return Path(points - origin, np.where(np.diff(ring, prepend=-1), Path.MOVETO, Path.LINETO))
