"""Storeys are the heights at which level floor gathers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.floors.surface import NODE_AREA

_LEAST_SEPARATION = 1.2
_BIN = 0.02
_BINS_IN_A_FLOOR = 5


@dataclass(frozen=True)
class Storey:
    elevation: float
    walkable_area: float
    name: str = ""


def find_elevations(z: Array, level: Array) -> Array:
    """Rising floor heights, from the heights of surface nodes and which of them are level."""
    z = z[level] if level.any() else z
    bins = ((z - z.min()) / _BIN + 0.5).astype(np.int64)
    counts = np.bincount(bins)
    half = _BINS_IN_A_FLOOR // 2
    area = np.convolve(counts, np.ones(_BINS_IN_A_FLOOR))[half:-half] * NODE_AREA
    # More than a landing, and in a large building more than a large landing.
    least = max(min(10.0, 0.25 * area.max()), min(40.0, 0.05 * area.max()))
    apart = round(_LEAST_SEPARATION / _BIN)
    elevations = []
    while area.max() >= least:
        low = max(int(area.argmax()) - half, 0)
        peak = low + int(counts[low : low + _BINS_IN_A_FLOOR].argmax())
        elevations.append(round(float(np.median(z[bins == peak])), 6))
        area[max(peak - apart, 0) : peak + apart] = 0
    return np.sort(elevations)


def storey_names(elevations: Array, stated: Sequence[tuple[float, str]]) -> tuple[str, ...]:
    """The name that is stated at the nearest height, in metres, or else a plain one."""
    names = [f"Storey {index}" for index in range(len(elevations))]
    claims = [(np.abs(elevations - z), " ".join(name.split())) for z, name in stated]
    for apart, name in sorted(claims, key=lambda claim: -claim[0].min()):
        if name and apart.min() < _LEAST_SEPARATION:
            names[apart.argmin()] = name
    return tuple(names)


def nearest_storey(elevations: Array, z: Array) -> Array:
    """A ramp or stair changes storey half way up."""
    return np.searchsorted((elevations[1:] + elevations[:-1]) / 2, z)
