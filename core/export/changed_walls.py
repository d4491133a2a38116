"""New walls in red, and demolished ones in yellow, with a dashed edge that shows in grey too."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from sightwalk.core.arrays import Array
from sightwalk.core.building.plans.plan import WallChanges

_NEW: dict[str, Any] = {"fc": "#d7261e", "ec": "#6e100b"}
_GLASS: dict[str, Any] = {"fc": "#bfe6f7", "ec": "#d7261e"}
_GONE: dict[str, Any] = {"fc": "#ffd91f", "ec": "#4a3b00", "ls": (0, (3, 2))}
_ROOMY = 4.0  # inches
_ORDER = 6.5  # over the walls that stay


def draw_changes(
    axes: Axes, changes: WallChanges | None, origin: Array, pen: float, key: bool = True
) -> None:
    """`pen` is that of the walls, in points. The `key` goes under the lower right corner."""
    if changes is None:
        return

    def add(shapes: Array, **style: Any) -> None:
        points, piece = shapely.get_coordinates(shapes, return_index=True)
        codes = np.where(np.diff(piece, prepend=-1), Path.MOVETO, Path.LINETO)
        axes.add_artist(PathPatch(Path(points - origin, codes), snap=False, zorder=_ORDER, **style))

    keys: dict[str, Patch] = {}
    if len(changes.lines):
        lines = shapely.linestrings(changes.lines)
        add(lines, fill=False, ec=_GONE["fc"], lw=pen + 1.2)
        add(lines, **_GONE, fill=False, lw=pen)
        keys["Demolished"] = Patch(**_GONE, lw=0.6)
    kinds = ("Demolished", _GONE), ("New glass", _GLASS), ("New wall", _NEW)
    for area, (name, style) in zip(changes[2::-1], kinds, strict=True):
        if not area.is_empty:
            rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
            add(rings, fill=False, ec="white", lw=pen + 1)
            add(rings, **style, lw=pen, gid=name)
            keys[name] = Patch(**style, lw=0.6)
    if key and keys:
        is_crowded = axes.texts and axes.bbox.width < _ROOMY * axes.figure.dpi  # by a note at left
        spacing: Any = {
            "borderpad": 0,
            "borderaxespad": 1.6 if is_crowded else 0.2,
            "columnspacing": 1,
            "handletextpad": 0.4,
        }
        axes.legend(
            list(keys.values())[::-1],
            list(keys)[::-1],
            loc="upper right",
            bbox_to_anchor=(1, 0),
            ncols=3,
            frameon=False,
            fontsize=7,
            handlelength=1.6,
            **spacing,
        )
