"""A file's unit and up axis, which convert its coordinates to metres with z up."""

from dataclasses import dataclass

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.doubt import Doubt

UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254, "feet": 0.3048}


@dataclass(frozen=True)
class Frame:
    metres_per_unit: float
    up: str
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()

    def to_metres(self, points: Array) -> Array:
        """(..., 3) points of the file, in metres with z up."""
        if self.up == "y":
            return points.take([0, 2, 1], axis=-1) * (np.array([1, -1, 1]) * self.metres_per_unit)
        return points * self.metres_per_unit


def unit_name(metres_per_unit: float) -> str:
    for name, size in UNITS.items():
        if np.isclose(size, metres_per_unit):
            return name
    return f"{metres_per_unit:.4g} m per unit"
