"""One storey, drawn as an architect's plan."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building, CellMap, Plan
from sightwalk.core.building.corrections import sealed_floor
from sightwalk.core.export.changed_walls import draw_changes
from sightwalk.core.export.furniture import Furniture
from sightwalk.core.export.provenance import provenance

BLOCK_COLOURS = {"imb": "#d55e00", "amb": "#0072b2"}
INK, MUTED = "#1b1f24", "#5d6570"
OVERLAY, ABOVE_PLAN = 2, 10
"""Drawing orders: a map lies between the floor and the walls, and a walk over both."""

WALL, GLASS, FURNITURE, THIN = "#33383f", "#2f9bd6", "#e9e7e2", "#6f757d"
"""In print."""
_FLOOR, _WALL, _LOW, _GLASS = "#eef0f2", "#aab0b8", "#8b929b", "#5fc0ea"
_DOOR = "#b99a6b"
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


def draw_plan(
    axes: Axes, plan: Plan, origin: Array, inches_per_metre: float, light: bool = False
) -> None:
    """Unless `light`, walls have a white rim, so that they show against the darkest of a map."""
    pen = _pen(inches_per_metre)

    def stroke(segments: Array, colour: str, width: float, order: float) -> None:
        add_path(axes, strokes(segments, origin), fill=False, ec=colour, lw=width, zorder=order)

    for floor in (plan.floor, plan.flights):
        add_path(axes, areas(floor, origin), fc="#f4f4f2" if light else _FLOOR, lw=0, zorder=1)
    stroke(plan.treads, THIN if light else _LOW, 0.6 * pen, 3)
    stroke(plan.low, THIN if light else _LOW, 0.6 * pen, 2.4)
    stroke(plan.doors, THIN if light else _DOOR, 0.6 * pen, 3)
    if not plan.sealed.is_empty:
        hatch: dict[str, Any] = {"hatch": "////", "hatch_linewidth": 0.4}
        add_path(axes, areas(plan.sealed, origin), fill=False, ec=_LOW, lw=0, zorder=3, **hatch)
        axes.annotate(
            SEALED,
            (0, 0),
            xycoords="axes fraction",
            xytext=(2, -2),
            textcoords="offset points",
            va="top",
            size=7,
            color=MUTED,
        )
    add_path(axes, areas(plan.walls, origin), fc=WALL if light else _WALL, lw=0, zorder=4)
    if light:
        stroke(plan.glass, "white", 3 * pen, 3.5)
        stroke(plan.glass, GLASS, pen, 3.6)
        stroke(plan.lines, WALL, 1.2 * pen, 6)
    else:
        stroke(plan.lines, "white", pen + _RIM, 3.5)
        stroke(plan.glass, _GLASS, 1.4 * pen, 5)
        stroke(plan.lines, INK, pen, 6)
    draw_changes(axes, plan.changes, origin, pen)


def draw_furniture(
    axes: Axes, furniture: Furniture, origin: Array, inches_per_metre: float
) -> None:
    pen = 0.6 * _pen(inches_per_metre)
    paths = [areas(top, origin) for top in furniture.tops]
    tops = PathCollection(paths, facecolors=FURNITURE, edgecolors=THIN, linewidths=pen, zorder=2.5)
    tops.set_snap(False)
    axes.add_collection(tops, autolim=False)
    add_path(axes, strokes(furniture.lines, origin), fill=False, ec=THIN, lw=pen, zorder=2.5)


def _pen(inches_per_metre: float) -> float:
    return float(np.clip(inches_per_metre * 72 * 0.04, 0.25, 0.6))


def add_path(axes: Axes, path: Path, **style: Any) -> None:
    # add_patch would walk every segment in Python to update limits that are already set.
    axes.add_artist(PathPatch(path, capstyle="round", snap=False, **style))


def strokes(segments: Array, origin: Array) -> Path:
    codes = np.tile([Path.MOVETO, Path.LINETO], len(segments))
    return Path(segments.reshape(-1, 2) - origin, codes)


def areas(geometry: Any, origin: Array) -> Path:
    polygons = shapely.get_parts(shapely.get_parts(shapely.orient_polygons(geometry)))
    points, ring = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    return Path(points - origin, np.where(np.diff(ring, prepend=-1), Path.MOVETO, Path.LINETO))
