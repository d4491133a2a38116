"""Paths, viewpoints and outlines from a DXF drawing, as (n, 3) metres.

A height that the file does not give is NaN. A DXF is in the model's unit, `metres_per_unit`,
unless it states its own. If it states what the model's file states, `model_states`, it shares any
correction of that.
"""

import re
from pathlib import Path

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.errors import InputError

_Layered = list[tuple[str, Array]]
"""Runs of (n, 3) points, each with its layer or name."""

MAX_PATHS = 50
_WALK_LAYER = re.compile(r"(?<![a-z])(walk|path|route|tour)s?(?![a-z])", re.IGNORECASE)
_VIEW_LAYER = re.compile(r"view|isovist", re.IGNORECASE)


def read_paths(
    path: str | Path, metres_per_unit: float = 1.0, model_states: float | None = None
) -> _Layered:
    """Named paths: each polyline of a drawing or, with none, its points."""
    path = Path(path)
    lines, points, scale = _drawn(path, metres_per_unit, model_states)
    lines = _joined(_preferred(lines, _WALK_LAYER))
    if not lines:
        return [(path.stem, _viewpoints(path, points, scale))]
    if len(lines) > MAX_PATHS:
        raise InputError(
            f"{path.name} has {len(lines):,} lines, and at most {MAX_PATHS} become walks. Put the "
            'paths on a layer called "Walk", or in a file of their own.'
        )
    lines = _in_metres(lines, scale)
    return [(path.stem if layer == "0" else layer, line) for layer, line in lines]


def read_viewpoints(
    path: str | Path, metres_per_unit: float = 1.0, model_states: float | None = None
) -> Array:
    """A drawing's POINT entities."""
    path = Path(path)
    _, points, scale = _drawn(path, metres_per_unit, model_states)
    return _viewpoints(path, points, scale)


def read_outlines(path: Path, metres_per_unit: float, model_states: float | None) -> _Layered:
    """The layer and the corners of each closed polyline of a drawing."""
    lines, _, scale = _drawn(path, metres_per_unit, model_states)
    closed = [
        (layer, line[:-1])
        for layer, line in lines
        if len(line) > 3 and np.allclose(line[0], line[-1], rtol=0, atol=1e-6)
    ]
    return _in_metres(closed, scale)


def _drawn(
    path: Path, metres_per_unit: float, model_states: float | None
) -> tuple[_Layered, _Layered, float]:
    """A drawing's lines and points, and the metres in its unit."""
    from sightwalk.core.formats.dxf import read_marks  # slow to import

    lines, points, stated = read_marks(path)
    return lines, points, metres_per_unit if stated is None or stated == model_states else stated


def _in_metres(lines: _Layered, scale: float) -> _Layered:
    is_flat = not any(line[:, 2].any() for _, line in lines)
    factors = scale * np.array([1, 1, np.nan if is_flat else 1])
    return [(layer, line * factors) for layer, line in lines]


def _viewpoints(path: Path, marked: _Layered, scale: float) -> Array:
    points = [point for _, point in _in_metres(_preferred(marked, _VIEW_LAYER), scale)]
    if not points:
        raise InputError(
            f"{path.name} has no points in model space. Draw a polyline for a path, or mark "
            "places with POINT, on a visible layer."
        )
    return np.concatenate(points)


def _preferred(found: _Layered, layers: re.Pattern[str]) -> _Layered:
    """Those on layers named for the purpose, if any are, so that the plan may be in the file."""
    return [each for each in found if layers.search(each[0])] or found


def _joined(lines: _Layered) -> _Layered:
    """A single line that starts where the last one ended continues it."""
    paths: _Layered = []
    for layer, line in lines:
        if len(line) == 2 and paths and paths[-1][0] == layer and all(paths[-1][1][-1] == line[0]):
            paths[-1] = layer, np.concatenate([paths[-1][1], line[1:]])
        else:
            paths.append((layer, line))
    return paths
