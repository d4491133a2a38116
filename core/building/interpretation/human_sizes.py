"""How like a building a surveyed model is at each scale. Scores are log likelihoods, in nats."""

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.building.interpretation.survey import Survey

# Share, then the usual height and width in metres, each with the spread of its logarithm.
_SPACES = (
    (0.40, 2.75, 0.14, 3.8, 0.6),  # rooms
    (0.08, 2.8, 0.18, 1.7, 0.35),  # corridors
    (0.14, 3.7, 0.22, 10.0, 0.8),  # public rooms
    (0.05, 3.3, 0.2, 25.0, 0.5),  # open floors
    (0.14, 8.0, 0.4, 22.0, 0.55),  # halls
    (0.08, 8.0, 0.35, 8.0, 0.5),  # houses with no floors inside
    (0.07, 22.0, 0.6, 30.0, 0.7),  # atria, arenas and the blocks of a town
    (0.04, 1.4, 0.8, 1.2, 1.1),  # cupboards, lofts and reveals
)
_ANY = 1e-3
"""The density of what is nothing usual, so that no one measurement decides."""


def _usual(metres: Array, typical: float, spread: float) -> Array:
    """1 at the typical length, falling as a bell in its logarithm."""
    return np.exp(-0.5 * (np.log((metres + 1e-300) / typical) / spread) ** 2)


def _density(metres: Array, typical: float, spread: float) -> Array:
    return _usual(metres, typical, spread) / (spread * np.sqrt(2 * np.pi))


def likeness(survey: Survey, scales: Array) -> Array:
    """The score of each of `scales`, in metres per unit."""
    column = scales[:, None]
    width, breadth, height = survey.size[:, None] * scales
    # A site can make a plan of any width, so too wide a plan counts for little.
    score = -0.5 * np.minimum(np.log((width + 1e-300) / 30) / 1.3, 2.5) ** 2
    if len(survey.heights):
        fits_a_person = np.clip(np.minimum(height / 2, breadth / 1.6), 1e-9, 1)
        score += 2 * _rooms(survey, column) - 8 * np.log(fits_a_person) ** 2
    if len(survey.thicknesses):
        thick = survey.thicknesses * column
        usual = 0.85 * _density(thick, 0.22, 0.65) + 0.15 * _density(thick, 0.04, 1.2)
        score += np.log(usual / 0.3 + 0.06).mean(axis=1) * min(len(thick.T) / 60, 1.2)
    wide, high = survey.doorways.T[:, None] * column
    doors = _usual(high, 2.1, 0.08) * np.maximum(_usual(wide, 0.9, 0.2), _usual(wide, 1.5, 0.2) / 2)
    steps = _usual(survey.risers * column, 0.175, 0.14)
    heads = _usual(survey.heads * column, 2.15, 0.12)
    score += _found(doors, 1, 4.5) + _found(steps, 2, 4.5) + _found(heads, 4, 2.5)
    return score


def _rooms(survey: Survey, column: Array) -> Array:
    # Most samples repeat another's room, so each size is scored once.
    sizes = np.round(np.log(np.column_stack([survey.heights, survey.widths]) + 1e-300) * 25) / 25
    sizes, which = np.unique(np.exp(sizes), axis=0, return_inverse=True)
    heights, widths = sizes[:, :2] * column[..., None], sizes[:, 2] * column
    density = sum(
        share
        * _density(heights, high, spread).mean(axis=2)
        * np.where(np.isfinite(widths), _density(widths, wide, other_spread), 0.2)
        for share, high, spread, wide, other_spread in _SPACES
    )
    return np.log(density + _ANY) @ np.bincount(which, survey.counts)


def _found(matches: Array, enough: float, most: float) -> Array:
    """A few doors or steps of the right size are strong evidence, but chance makes one."""
    count = matches.sum(axis=1)
    return most * count / (count + enough + 0.03 * matches.shape[1])


def uprightness(survey: Survey) -> float:
    """Walls stand upright and enclose, floors lie under ceilings, corners share few heights."""
    faults = 5 * survey.leaning + 4 * survey.unenclosed + 2 * survey.floorless
    slenderness = survey.size[2] / (survey.size[1] + 1e-300)
    faults += 1.5 * np.log(np.clip(slenderness, 1, 20))
    return -faults - 0.7 * survey.scatter


def roundness(survey: Survey, scale: float) -> float:
    """People draw in whole centimetres or half inches, which a wrong unit seldom gives."""
    lengths = survey.levels * scale
    lengths = lengths[(lengths > 0.04) & (lengths < 40)]
    counts = lengths / np.array([[0.01], [0.0127]])
    is_round = np.abs(counts - np.round(counts)) < 0.01
    count = int(is_round.sum(axis=1).max())
    return min(count, 3) * count / max(len(lengths), 1)
