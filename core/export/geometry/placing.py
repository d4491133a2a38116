"""Where results must be written, so that a program that opens the source shows them on it."""

from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.formats.scene import X_TO_Y


class Placing(NamedTuple):
    matrix: Array
    """(3, 3): `points @ matrix` takes metres with z up to the export's coordinates."""
    metres_per_unit: float
    """The unit to declare. It is the source's even if that is wrong, or importers would rescale."""
    up: str

    @property
    def units_per_metre(self) -> float:
        return float(np.linalg.norm(self.matrix[0]))


def on_source(building: Building) -> Placing:
    """The source's own numbers, under its own label."""
    matrix, unit, up = _as_read(building)
    if building.scene.had_x_up:
        return Placing(matrix @ X_TO_Y[:3, :3], unit, "x")
    return Placing(matrix, unit, up)


def in_gltf(building: Building) -> Placing:
    """The source as its label describes it, in the y-up metres that glTF prescribes."""
    matrix, unit, up = _as_read(building)
    to_y_up = np.linalg.inv(Frame(1.0, "y").to_metres(np.eye(3)))
    return Placing(Frame(unit, up).to_metres(matrix) @ to_y_up, 1.0, "y")


def _as_read(building: Building) -> Placing:
    scene, frame = building.scene, building.frame
    # A sheet's unit is a size on paper, which says nothing of the building.
    stated = None if scene.paper_metres_per_unit else scene.metres_per_unit
    matrix = np.linalg.inv(frame.to_metres(np.eye(3)))
    return Placing(matrix, stated or frame.metres_per_unit, scene.up or frame.up)
