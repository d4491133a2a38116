"""The parameters that make people's choices most likely. docs/maze-model.md gives the method.

A point is the logarithm of the default sigma, the two scalars and the lapse rate.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import scipy

from sightwalk.core.arrays import Array
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.settings import PARAMETERS, AgentSettings
from sightwalk.core.work import checkpoint

FITTED = (*PARAMETERS, "lapse")
LEAST_LAPSE = 0.001
"""At none, one slip by a held-out subject would rule a model out."""
_SIGMA = dict(AgentSettings.specs())["default_sigma"]
_LOW = np.array([math.log(_SIGMA.low), 0, 0, LEAST_LAPSE])
_HIGH = np.array([math.log(_SIGMA.high), 1, 1, 1])
_LAPSE = 3
_SURVEY = tuple(product(np.log([0.6, 1.2, 1.8, 2.6, 4, 7]), (0.05, 0.35, 0.8), (0.15, 0.7)))
_STARTS, _MOST_STEPS, _SETTLED = 3, 30, 0.01
_NUDGE = 1e-8
"""Too small to straddle one of the jumps that the least activation puts in the likelihood."""
_FALL_95 = 3.841 / 2


class ScoredPoint(NamedTuple):
    point: Array
    log_likelihood: float
    by_subject: Array


class Likelihood:
    """Of the choices in `replay`, for agents that differ from `agent` only in FITTED."""

    def __init__(self, replay: Replay, agent: AgentSettings, stage: str) -> None:
        self._replay, self._agent, self._guess = replay, agent, 1 / replay.options
        self._own = np.array(
            [math.log(agent.default_sigma), agent.sigma_scalar, agent.utility_scalar, 0]
        )
        self._stage, self._progress = stage, (stage, 0.0)
        self._known: dict[tuple[float, ...], Array] = {}
        self._counted: Array | slice = slice(None)
        self._tried: list[ScoredPoint] = []

    def agent_at(self, estimate: ScoredPoint) -> AgentSettings:
        return self._agent_with(_values(estimate.point).round(3).tolist())

    def best(self) -> ScoredPoint:
        if self._agent.memory != "rbmm":
            return self._at(self._own)
        survey = []
        for done, point in enumerate(_SURVEY):
            self._progress = self._stage, 0.5 * done / len(_SURVEY)
            survey.append(self._at(np.array([*point, 0])))
        # There may be several peaks, which differ most in sigma.
        survey.sort(key=lambda each: each.log_likelihood)
        starts = sorted({each.point[0]: each for each in survey}.values(), key=lambda e: -e[1])
        for done, start in enumerate(starts[:_STARTS]):
            self._progress = self._stage, 0.5 + 0.5 * done / _STARTS
            self._climb(start)
        best = max(self._tried, key=lambda each: each.log_likelihood)
        return self._climb(self._stride(best, self._spread(best), (3, 1.5, 0.7)))

    def held_out(self, best: ScoredPoint, folds: int) -> float:
        """The log likelihood of each fold's subjects, under a fit to the others, summed."""
        return float(self.by_fold(best, folds)[1].sum())

    def by_fold(self, best: ScoredPoint, folds: int) -> tuple[Array, Array]:
        """For each subject, two log likelihoods under the fit that left out their fold.

        The first is of the subjects who were fitted, and the second is their own.
        """
        subject, tried = self._replay.subject, self._tried
        fitted, own = np.zeros((2, len(best.by_subject)))
        for fold in range(folds):
            self._progress = f"{self._stage}: held-out subjects", fold / folds
            self._counted, self._tried = (counted := subject % folds != fold), []
            start = self._at(best.point)
            point, fitted[fold::folds], _ = (
                self._climb(start) if self._agent.memory == "rbmm" else start
            )
            self._counted = ~counted
            own += np.bincount(subject[~counted], np.log(self._with_lapses(point)), len(own))
        self._counted, self._tried = slice(None), tried
        return fitted, own

    def intervals(self, best: ScoredPoint) -> tuple[ScoredPoint, dict[str, tuple[float, float]]]:
        """95% profile intervals, with the best estimate, which tracing them may improve."""
        while True:
            ends = np.empty((2, len(FITTED)))
            for done, (axis, side) in enumerate(product(range(len(FITTED)), range(2))):
                self._progress = f"{self._stage}: intervals", done / ends.size
                ends[side, axis] = self._end(best, axis, (_LOW, _HIGH)[side][axis])
            found = max(self._tried, key=lambda each: each.log_likelihood)
            if found.log_likelihood < best.log_likelihood + 0.2:
                break
            best = self._climb(found)
        # Another peak may be nearly as high.
        near = [point for point, height, _ in self._tried if best[1] - height <= _FALL_95]
        ends = np.sort([*ends, *near], axis=0)[[0, -1]]
        low = np.floor(100 * _values(ends[0]) + 1e-6) / 100
        high = np.ceil(100 * _values(ends[1]) - 1e-6) / 100
        return best, dict(zip(FITTED, zip(low.tolist(), high.tolist(), strict=True), strict=True))

    def _agent_with(self, values: list[Any]) -> AgentSettings:
        return replace(self._agent, **dict(zip(FITTED, values, strict=True)))

    def _chances(self, point: Array) -> Array:
        """Of the counted choices, with no lapses."""
        if (key := tuple(_values(point)[:_LAPSE].tolist())) not in self._known:
            checkpoint(*self._progress)
            if len(self._known) * len(self._guess) > 10**7:
                self._known.clear()
            self._known[key] = self._replay.chances(self._agent_with([*key, 0.0]))
        return self._known[key][self._counted]

    def _with_lapses(self, point: Array) -> Array:
        lapse = point[_LAPSE]
        return (1 - lapse) * self._chances(point) + lapse * self._guess[self._counted]

    def _at(self, point: Array, fixed: int = -1) -> ScoredPoint:
        """With the best lapse rate, unless that is `fixed`. It needs no further replay."""
        point = point.clip(_LOW, _HIGH)
        if fixed != _LAPSE:
            chances = self._chances(point)
            gain = self._guess[self._counted] - chances

            def slope(lapse: float) -> float:
                return float((gain / (chances + lapse * gain)).sum())

            if slope(LEAST_LAPSE) <= 0 or slope(1) >= 0:
                point[_LAPSE] = LEAST_LAPSE if slope(LEAST_LAPSE) <= 0 else 1
            else:
                point[_LAPSE] = scipy.optimize.brentq(slope, LEAST_LAPSE, 1, xtol=1e-5)
        each = np.bincount(self._replay.subject[self._counted], np.log(self._with_lapses(point)))
        self._tried.append(ScoredPoint(point, float(each.sum()), each))
        return self._tried[-1]

    def _scores(self, point: Array, axes: Array) -> Array:
        """(choices, axes) the slope of each choice's log likelihood."""
        here = np.log(self._with_lapses(point))
        nudges = np.diag(np.where(point + _NUDGE < _HIGH, _NUDGE, -_NUDGE))[axes]
        slopes = [(np.log(self._with_lapses(point + n)) - here) / n.sum() for n in nudges]
        return np.column_stack(slopes)

    def _climb(
        self, at: ScoredPoint, fixed: int = -1, settled: float = _SETTLED, enough: float = math.inf
    ) -> ScoredPoint:
        """Damped Newton steps, with the scores' outer product for the curvature (BHHH)."""
        axes, damping = np.flatnonzero(np.arange(len(FITTED)) != fixed), 0.1
        for _ in range(_MOST_STEPS):
            if at.log_likelihood > enough:
                break
            scores = self._scores(at.point, axes)
            slope, curvature = scores.sum(axis=0), scores.T @ scores
            room = (_LOW - at.point)[axes], (_HIGH - at.point)[axes]
            while True:
                root = np.linalg.cholesky(curvature + damping * np.eye(len(axes)))
                target = np.linalg.solve(root, slope)
                step = scipy.optimize.lsq_linear(root.T, target, room, "bvls").x
                if (hoped := slope @ step - step @ curvature @ step / 2) < settled:
                    return at
                point = at.point.copy()
                point[axes] += step
                ahead = self._at(point, fixed)
                gain = ahead.log_likelihood - at.log_likelihood
                stiff = damping + step @ curvature @ step / (step @ step)
                damping = damping / 4 + 0.01 if gain > hoped / 4 else 3 * stiff
                if gain > 0:
                    break
            at = ahead
            if gain < settled:
                break
        return at

    def _spread(self, at: ScoredPoint) -> Array:
        """The parameters' covariance, roughly. It is kept to their ranges if the data is silent."""
        scores = self._scores(at.point, np.arange(len(FITTED)))
        return np.linalg.inv(scores.T @ scores + 4 * np.eye(len(FITTED)))

    def _stride(
        self, at: ScoredPoint, spread: Array, sizes: Sequence[float], fixed: int = -1
    ) -> ScoredPoint:
        """Steps of so many standard errors along each main axis, over jumps that stop a climb."""
        if fixed >= 0:
            spread = spread - np.outer(spread[fixed], spread[fixed]) / spread[fixed, fixed]
        free = [axis for axis in range(_LAPSE) if axis != fixed]
        variances, ways = np.linalg.eigh(spread[np.ix_(free, free)])
        steps = np.zeros((len(free), len(FITTED)))
        steps[:, free] = (ways * np.sqrt(variances.clip(0))).T[::-1]
        for size, step, sign in product(sizes, steps, (1, -1)):
            while (ahead := self._at(at.point + sign * size * step, fixed))[1] > at[1] + _SETTLED:
                at = ahead
        return at

    def _distance(self, best: ScoredPoint, other: ScoredPoint) -> float:
        """Grows in line with the gap between two points, and is 1 at the end of an interval.

        That is where the likelihood has fallen far enough, and subjects agree that it has.
        """
        falls = best.by_subject - other.by_subject
        fall, count = max(falls.sum(), 0.0), len(falls)
        distance = math.sqrt(fall / _FALL_95)
        if count > 1 and (spread := math.sqrt(count) * falls.std(ddof=1)):
            distance = min(distance, 2 * fall / (scipy.special.stdtrit(count - 1, 0.975) * spread))
        return distance

    def _end(self, best: ScoredPoint, axis: int, limit: float) -> float:
        """Where the best that the others can do is too poor, on the way to `limit`."""
        spread = (whole := self._spread(best))[axis]
        start, floor = best.point[axis], best.log_likelihood - _FALL_95
        reach = math.copysign(math.sqrt(2 * _FALL_95 * spread[axis]), limit - start)
        point = best.point + reach * spread / spread[axis]
        inside, low, outside = best.point, 0.0, None
        for _ in range(6):
            if abs(inside[axis] - limit) < 1e-9:
                return limit
            enough = floor if (point[axis] - limit) * reach >= 0 else math.inf
            plain = np.where(np.arange(len(FITTED)) == axis, point, inside)
            first = max(self._at(point, axis), self._at(plain, axis), key=lambda each: each[1])
            found = self._climb(first, axis, 5 * _SETTLED, enough)
            if self._distance(best, found) > 0.9:
                found = self._stride(found, whole, (1.2,), axis)
            root = self._distance(best, found)
            if root > 1:
                outside = found.point, root
            else:
                inside, low = found.point, root
            if outside:
                point = inside + (outside[0] - inside) * (1 - low) / (outside[1] - low)
            else:
                point = best.point + (inside - best.point) / max(low, 0.3)
            if abs(root - 1) < 0.08 or (outside and abs(outside[0] - inside)[axis] < 0.005):
                return float(point.clip(_LOW, _HIGH)[axis])
        return float(outside[0][axis]) if outside else limit


def _values(point: Array) -> Array:
    return np.array([min(max(math.exp(point[0]), _SIGMA.low), _SIGMA.high), *point[1:]])
