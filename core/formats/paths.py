"""Paths and viewpoints from a CSV table or a DXF drawing, as (n, 3) metres.

A height that the file does not give is NaN. A DXF is in the model's unit, `metres_per_unit`,
unless it states its own. If it states what the model's file states, `model_states`, it shares any
correction of that.
"""

import re
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import read_points

MAX_PATHS = 50
_WALK_LAYER = re.compile(r"(?<![a-z])(walk|path|route|tour)s?(?![a-z])", re.IGNORECASE)
_VIEW_LAYER = re.compile(r"view|isovist", re.IGNORECASE)


def read_paths(
    path: str | Path, metres_per_unit: float = 1.0, model_states: float | None = None
) -> list[tuple[str, Array]]:
    """Named paths: a table's rows, or each polyline of a drawing or, with none, its points."""
    path = Path(path)
    if path.suffix.lower() != ".dxf":
        return [(path.stem, read_points(path))]
    from sightwalk.core.formats import dxf

    lines = _joined(_preferred(dxf.read_paths(path), _WALK_LAYER))
    if not lines:
        return [(path.stem, read_viewpoints(path, metres_per_unit, model_states))]
    if len(lines) > MAX_PATHS:
        raise InputError(
            f"{path.name} has {len(lines):,} lines, and at most {MAX_PATHS} become walks. Put the "
            'paths on a layer called "Walk", or in a file of their own.'
        )
    scale = drawing_scale(path, metres_per_unit, model_states)
    is_flat = not any(line[:, 2].any() for _, line in lines)
    factors = scale * np.array([1, 1, np.nan if is_flat else 1])
    return [(path.stem if layer == "0" else layer, line * factors) for layer, line in lines]


def read_viewpoints(
    path: str | Path, metres_per_unit: float = 1.0, model_states: float | None = None
) -> Array:
    """A table's rows, or a drawing's POINT entities."""
    path = Path(path)
    if path.suffix.lower() != ".dxf":
        return read_points(path)
    from sightwalk.core.formats import dxf

    points = np.array([point for _, point in _preferred(dxf.read_markers(path), _VIEW_LAYER)])
    if not len(points):
        raise InputError(
            f"{path.name} has no points in model space. Draw a polyline for a path, or mark "
            "places with POINT, on a visible layer."
        )
    scale = drawing_scale(path, metres_per_unit, model_states)
    return points * scale * np.array([1, 1, 1 if points[:, 2].any() else np.nan])


def _preferred(found: list[tuple[str, Array]], layers: re.Pattern[str]) -> list[tuple[str, Array]]:
    """Those on layers named for the purpose, if any are, so that the plan may be in the file."""
    return [each for each in found if layers.search(each[0])] or found


def _joined(lines: list[tuple[str, Array]]) -> list[tuple[str, Array]]:
    """A single line that starts where the last one ended continues it."""
    paths: list[tuple[str, Array]] = []
    for layer, line in lines:
        if len(line) == 2 and paths and paths[-1][0] == layer and all(paths[-1][1][-1] == line[0]):
            paths[-1] = layer, np.concatenate([paths[-1][1], line[1:]])
        else:
            paths.append((layer, line))
    return paths


def drawing_scale(path: Path, metres_per_unit: float, model_states: float | None) -> float:
    from sightwalk.core.formats.dxf import _load

    stated = _load(path)[2]
    return metres_per_unit if stated is None or stated == model_states else stated
