"""Finds a file's unit and up axis, and converts its coordinates to metres with z up."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Scene

UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254, "feet": 0.3048}
_SAMPLED_TRIANGLES = 50_000


@dataclass(frozen=True)
class Frame:
    metres_per_unit: float
    up: str
    notes: tuple[str, ...] = ()

    def to_metres(self, points: Array) -> Array:
        """(..., 3) points of the file, in metres with z up."""
        if self.up == "y":
            return points[..., [0, 2, 1]] * (np.array([1, -1, 1]) * self.metres_per_unit)
        return points * self.metres_per_unit


def unit_name(metres_per_unit: float) -> str:
    for name, size in UNITS.items():
        if np.isclose(size, metres_per_unit):
            return name
    return f"{metres_per_unit:.4g} m per unit"


def find_frame(scene: Scene, settings: ImportSettings) -> Frame:
    if scene.is_drawing:
        return Frame(settings.scale or scene.metres_per_unit or 1.0, "z")
    triangles = np.concatenate([part.triangles for part in scene.parts])
    if len(triangles) > _SAMPLED_TRIANGLES:
        chosen = np.random.default_rng(0).choice(len(triangles), _SAMPLED_TRIANGLES, replace=False)
        triangles = triangles[chosen]
    notes = []
    up = settings.up or scene.up
    if up is None:
        up = _guess_up(triangles)
        notes.append(f"The file does not say which way is up; {up} fits its floors and walls.")
    scale = settings.scale or scene.metres_per_unit
    if scale is None:
        scale = _guess_scale(Frame(1.0, up).to_metres(triangles))
        notes.append(f"The file names no unit; {unit_name(scale)} fit the height of its walls.")
    return Frame(scale, up, tuple(notes))


def _area_vectors(triangles: Array) -> Array:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def _guess_up(triangles: Array) -> str:
    """A building is wider than tall, and its corners gather at a few heights."""
    weights = np.repeat(np.linalg.norm(_area_vectors(triangles), axis=1) ** 0.5, 3) + 1e-30
    corners = triangles.reshape(-1, 3)
    step = np.ptp(corners, axis=0).max() / 2000 or 1.0

    def spread(axis: int) -> float:
        _, level = np.unique(np.round(corners[:, axis] / step), return_inverse=True)
        shares = np.bincount(level, weights) / weights.sum()
        return np.log(np.ptp(corners[:, axis]) + step) - (shares * np.log(shares)).sum()

    return "y" if spread(1) <= spread(2) else "z"


def _guess_scale(triangles: Array) -> float:
    """The unit in which walls are about a storey high and the plan about a building wide."""
    vectors = _area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1)
    upright = np.abs(vectors[:, 2]) < 0.1 * areas
    width = np.ptp(triangles.reshape(-1, 3)[:, :2], axis=0).max() or 1.0
    scales = np.array(list(UNITS.values()))
    misfit = (np.log(width * scales / 20) / 1.1) ** 2
    if upright.any():
        heights = np.ptp(triangles[upright, :, 2], axis=1)
        wall = np.quantile(heights, 0.6, weights=areas[upright], method="inverted_cdf")
        misfit += (np.log(wall * scales / 2.8) / 0.45) ** 2
    return float(scales[misfit.argmin()])
