"""What a plan shows of a building, which way up, and at what scale."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Affine2D

from sightwalk.core.arrays import Array
from sightwalk.core.building import Building
from sightwalk.core.export.settings import MM_PER_INCH, USUAL_PAGE, FigureSettings

INCHES_PER_METRE = 1000 / MM_PER_INCH
_RATIOS = sorted(
    {1, 2, 5, 10, 20, 25, 50, 75}
    | {
        step * 10**power
        for step in (100, 125, 150, 200, 250, 300, 400, 500, 750)
        for power in range(4)
    }
)
"""Those of architects' and surveyors' rules."""
_SURROUNDS = 2.5  # metres round the mapped floor
_NO_POINTS = np.empty((0, 2))


@dataclass(frozen=True, eq=False)
class Framing:
    """Whatever the turn, one draws in the building's metres less `origin`."""

    origin: Array
    turn: float
    """Degrees anticlockwise."""
    middle: Array
    size: Array
    """Metres across and up the page."""
    north: float | None
    """Degrees clockwise from the top of the page, if it is known."""

    @classmethod
    def of(
        cls,
        building: Building,
        page: FigureSettings = USUAL_PAGE,
        bounds: Array | None = None,
        points: Array = _NO_POINTS,
    ) -> Self:
        """The mapped floor and its walls, or else the corners `bounds`, with (n, 2) `points`."""
        bounds = building.focus if bounds is None else bounds
        origin, turn = bounds[0], squaring_turn(building) if page.square else 0.0
        turned = Affine2D().translate(*-origin).rotate_deg(turn).transform
        shown = turned(bounds[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]])
        if turn and np.array_equal(bounds, building.focus):
            floor = turned(building.surface.points[building.layout.mapped, :2])
            low, high, hull = floor.min(axis=0), floor.max(axis=0), turned(building.hull)
            near = np.clip([low - _SURROUNDS, high + _SURROUNDS], hull.min(0), hull.max(0))
            shown = np.vstack([near, low, high])
        shown = np.vstack([shown, turned(points)])
        size = np.ptp(shown, axis=0)
        north = north_of(building) if page.north is None else page.north
        return cls(
            origin,
            turn,
            shown.min(axis=0) + size / 2,
            size + 0.03 * max(size.max(), 1.0),
            None if north is None else (north - turn) % 360,
        )

    def fit(self, axes: Axes, inches_per_metre: float) -> None:
        """Centre the plan in new `axes` of any size, at exactly this scale."""
        half = np.divide(axes.bbox.size, 2 * axes.figure.dpi)
        across, up = np.transpose(self.middle + np.outer([-1, 1], half / inches_per_metre))
        axes.set(xlim=tuple(across), ylim=tuple(up))
        axes.set_axis_off()
        if self.turn:  # so that all that is drawn later turns too
            axes.transData = Affine2D().rotate_deg(self.turn) + axes.transData


def scale_of(axes: Axes) -> float:
    """Inches of the page to a metre."""
    return math.dist(*axes.transData.transform([(0, 0), (1, 0)])) / axes.figure.dpi


def usual_ratio(inches_per_metre: float) -> int:
    """The 100 of 1:100: the largest customary scale that is no larger than this."""
    least = INCHES_PER_METRE / inches_per_metre * (1 - 1e-9)
    return next((ratio for ratio in _RATIOS if ratio >= least), math.ceil(least))


def north_of(building: Building) -> float | None:
    """Degrees clockwise from +y, if the file says."""
    scene = building.scene
    if (place := scene.georeference) and (place.in_degrees or place.crs):
        return 0.0
    return scene.north if building.up == "z" else None


def squaring_turn(building: Building) -> float:
    """The least turn, in degrees anticlockwise, that sets most walls level or upright."""
    original = building.original  # so that all options lie alike
    heights = original.elevations + original.settings.eye_height
    runs = np.diff(np.concatenate([original.section(z) for z in heights]), axis=1)[:, 0]
    lengths, angles = np.hypot(*runs.T), np.degrees(np.arctan2(runs[:, 1], runs[:, 0]))
    if not lengths.sum():
        return 0.0
    votes = np.bincount(np.rint(angles).astype(int) % 90, lengths, 90)
    peak = int((2 * votes + np.roll(votes, 1) + np.roll(votes, -1)).argmax())
    off = (angles - peak + 45) % 90 - 45
    near = np.abs(off) <= 1.5
    angle = peak + np.quantile(off[near], 0.5, weights=lengths[near], method="inverted_cdf")
    return round(float(45 - (angle + 45) % 90), 3) + 0.0
