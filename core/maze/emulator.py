"""A smooth estimate of a noisy simulation, from samples of it: Gaussian-process regression."""

import numpy as np
import scipy

from sightwalk.core.arrays import Array

# Both were chosen by marginal likelihood, on surveys of the twelve mazes.
_REACH = np.array([0.45, 1.0, 1.6])
"""The distance along each axis of the unit cube over which curves stay alike."""
_SPREAD = 19.0
"""How far errors vary over the cube, in percentage points."""


class Emulator:
    """Learns `curves` (n, attempts) at `points` (n, 3), each with its noise's variance."""

    def __init__(self, points: Array, curves: Array, variances: Array) -> None:
        self._points, self._mean = points, curves.mean(axis=0)
        covariance = _likeness(points, points) + np.diag(variances / _SPREAD**2)
        self._weights = scipy.linalg.cho_solve(
            scipy.linalg.cho_factor(covariance), curves - self._mean
        )

    def __call__(self, points: Array) -> Array:
        blocks = np.array_split(points, len(points) // 256 + 1)  # small enough for the cache
        return self._mean + np.vstack([_likeness(b, self._points) @ self._weights for b in blocks])


def _likeness(these: Array, those: Array) -> Array:
    """The Matérn 5/2 kernel."""
    distance = scipy.spatial.distance.cdist(these / _REACH, those / _REACH) * 5**0.5
    return (1 + distance + distance**2 / 3) * np.exp(-distance)
