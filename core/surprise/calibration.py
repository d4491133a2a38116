"""The IMB's thresholds from the views of a walk: the paper's equations 4 to 6."""

from dataclasses import replace

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.errors import InputError
from sightwalk.core.memory import MemorySettings
from sightwalk.core.surprise.remembered import DEFAULT_MEMORY, checked_steps
from sightwalk.core.surprise.views import empty_memory, headings_along, views_at
from sightwalk.core.work import in_parallel

MOST_VIEWS = 1000  # the work grows with the square
_LEAST_SPREAD = 1e-4  # below this, distances are single precision's rounding


def calibrate(
    building: Building,
    points: Array,
    memory: MemorySettings = DEFAULT_MEMORY,
    headings: Array | None = None,
) -> MemorySettings:
    """`memory` with the IMB's thresholds and the greatest radius set from (n, 3) steps."""
    points = checked_steps(points)
    sample = np.linspace(0, len(points) - 1, min(len(points), MOST_VIEWS)).round().astype(int)
    facing = (headings_along(points) if headings is None else headings)[sample]
    distances = shape_distances(views_at(building, points[sample], memory, facing).shapes, memory)
    sums, spreads = distances.sum(axis=1), distances.std(axis=1)
    if len(points) < 3 or spreads.max() < _LEAST_SPREAD:
        raise InputError(
            "The walk has too few different views to calibrate from. "
            "Take a longer one, through several rooms."
        )
    best, average = np.clip(np.percentile(sums, [95, 50]) / sums.max(), 0.001, 0.999).tolist()
    return replace(
        memory,
        imb_best=round(best, 3),
        imb_average=round(average, 3),
        max_radius=round(float(spreads.min() / spreads.max()), 3),
    )


def calibration_summary(memory: MemorySettings) -> str:
    return (
        f"Calibrated: IMB best match {memory.imb_best:g}, average match {memory.imb_average:g}, "
        f"greatest radius {memory.max_radius:g}."
    )


def shape_distances(shapes: Array, memory: MemorySettings = DEFAULT_MEMORY) -> Array:
    """(n, n) distances between encoded shapes."""

    def to_earlier(row: int) -> Array:
        block = empty_memory(memory).imb
        block.present(shapes[row : row + 1])
        return block.score(shapes[:row])["distance"]

    distances = np.zeros((len(shapes), len(shapes)))
    for row, found in enumerate(in_parallel("Calibrating", to_earlier, range(len(shapes)))):
        distances[row, :row] = found
    return distances + distances.T
