"""Finds a file's unit and up axis, and converts its coordinates to metres with z up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Doubt
from sightwalk.core.building.floors.standing_places import cast_down
from sightwalk.core.building.geometry.lattice import Lattice
from sightwalk.core.building.geometry.triangles import area_vectors, box_of
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats.scene import Scene

UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254, "feet": 0.3048}
_SAMPLED_TRIANGLES = 50_000


@dataclass(frozen=True)
class Frame:
    metres_per_unit: float
    up: str
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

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


def find_frame(triangles: Array, scene: Scene, settings: ImportSettings) -> Frame:
    """The frame of a model, from its solid `triangles` in the file's own units."""
    notes, free_run = [], cache(partial(_free_run, triangles))
    up = settings.up or scene.up
    if up is None:
        up = _guess_up(triangles, scene.usual_up, free_run)
        notes.append(f"The file does not say which way is up; {up} fits its floors and walls.")
    if settings.scale:
        return Frame(settings.scale, up, tuple(notes))
    sample, stated = Frame(1.0, up).to_metres(_sample(triangles)), scene.metres_per_unit
    size, room = np.ptp(sample.reshape(-1, 3), axis=0), _wall_height(sample)
    if room:  # an outer wall may rise through many storeys
        room = min(room, free_run("xyz".index(up)))

    def is_plausible(scale: float) -> bool:
        """Whether a person could stand in it, and is not a speck in it. Flat ground always is."""
        return not room or (
            size[:2].max() * scale > 2 and size[2] * scale > 1.2 and room * scale < 25
        )

    if stated and is_plausible(stated):
        return Frame(stated, up, tuple(notes))
    scale = _guess_scale(size[:2].max() or 1.0, room)
    if not is_plausible(scale):
        scale = stated or scale
        notes.append(f"No usual unit makes a building of this; {unit_name(scale)} are assumed.")
    elif stated:
        notes.append(
            f"The file says {unit_name(stated)}, which makes no building of it; "
            f"{unit_name(scale)} fit the height of its walls."
        )
    else:
        notes.append(f"The file names no unit; {unit_name(scale)} fit the height of its walls.")
    return Frame(scale, up, tuple(notes))


def _wall_height(triangles: Array) -> float | None:
    vectors = area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1)
    upright = np.abs(vectors[:, 2]) < 0.1 * areas
    if not upright.any():
        return None
    heights = np.ptp(triangles[upright, :, 2], axis=1)
    return float(np.quantile(heights, 0.6, weights=areas[upright], method="inverted_cdf"))


def _sample(triangles: Array) -> Array:
    if len(triangles) <= _SAMPLED_TRIANGLES:
        return triangles
    return triangles[np.random.default_rng(0).choice(len(triangles), _SAMPLED_TRIANGLES, False)]


def _guess_up(triangles: Array, usual: str | None, free_run: Callable[[int], float]) -> str:
    """Rooms are wider than high, corners gather at a few heights, and walls stand upright."""
    sample = _sample(triangles)
    vectors = area_vectors(sample)
    areas = np.linalg.norm(vectors, axis=1) + 1e-30

    def misfit(axis: int) -> float:
        along = np.abs(vectors[:, axis]) / areas
        leaning = np.average((along > 0.02) & (along < 0.998), weights=areas)
        scatter = _scatter(sample[:, :, axis].ravel(), np.repeat(areas**0.5, 3))
        return 2 * np.log(free_run(axis)) + 0.5 * scatter + 4 * leaning

    return "y" if misfit(1) - (usual == "y") <= misfit(2) - (usual == "z") else "z"


def _scatter(values: Array, weights: Array) -> float:
    """The entropy of coordinates, in nats."""
    _, level = np.unique(np.round(values / (np.ptp(values) / 500 or 1.0)), return_inverse=True)
    shares = np.bincount(level, weights) / weights.sum()
    return float(-(shares * np.log(shares)).sum())


def _free_run(triangles: Array, axis: int) -> float:
    """The typical length of empty space along an axis, within the model's bounding box."""
    low, high = box_of(triangles)
    size = high - low
    if not size.all():
        return float(size[axis]) + 1e-30
    in_unit_box = np.empty_like(triangles)
    for place, own in enumerate(np.roll([1, 2, 0], -axis)):
        in_unit_box[..., place] = (triangles[..., own] - low[own]) / size[own]
    probes = Lattice(0.0113, 0.0137, 1 / 40, 40, 40)
    column, along, _ = cast_down(in_unit_box, probes)
    stops = np.sort(np.concatenate([column + along, np.arange(probes.size + 1)]))
    runs = np.diff(stops) + 1e-12
    return float(np.exp(np.average(np.log(runs), weights=runs)) * size[axis])


def _guess_scale(width: float, room: float | None) -> float:
    """The unit in which rooms are about a storey high and the plan about a building wide."""
    scales = np.array(list(UNITS.values()))
    # Terrain can make a plan of any width, so too wide a plan counts for little.
    misfit = np.minimum(np.log(width * scales / 20) / 1.1, 2.5) ** 2
    if room:
        misfit += (np.log(room * scales / 2.8) / 0.45) ** 2
    return float(scales[misfit.argmin()])
