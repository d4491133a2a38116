"""Fitting the agent's three parameters to people's curve. docs/maze-model.md gives the method.

The search works in a unit cube, whose axes span the parameters' whole ranges.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import scipy

from sightwalk.core.arrays import Array
from sightwalk.core.maze.emulator import Emulator
from sightwalk.core.maze.experiment import Experiment, run_experiment
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.people import People
from sightwalk.core.maze.settings import PARAMETERS, AgentSettings, ExperimentSettings
from sightwalk.core.work import Watcher, in_parallel, watching

_SPECS = {name: spec for name, spec in AgentSettings.specs() if name in PARAMETERS}
_LOW = np.array([_SPECS[name].low for name in PARAMETERS])
_HIGH = np.array([_SPECS[name].high for name in PARAMETERS])

_SURVEY_SIDES, _SURVEY_RUNS = (10, 4, 4), 240
_ROUNDS = ((32, 600, 1.0), (20, 1_500, 0.5), (10, 3_600, 0.25))
"""How many points, the runs at each, and how far from the best fit they may lie, as an RMSE."""
_FINALISTS, _FINAL_RUNS, _FRESH_RUNS = 3, 7_200, 36_000
_USUAL_CHOICES, _PILOT_RUNS = 44, 8
"""Runs that make more choices than this are made fewer times."""
_GRID_SIDES = (41, 21, 21)
_RUN_SD = 20.0
"""About how far one run's error lies from the mean, in percentage points."""
_EMULATOR_SD = 0.5
_NORMAL_95 = 1.96


_Sample = tuple[Array, Array, float]
"""A point in the cube, the mean curve simulated there, and the variance of that mean."""


def share_of_runs(
    mazes: Sequence[Maze], agent: AgentSettings, experiment: ExperimentSettings
) -> float:
    """What can be afforded of the usual number. A run costs the square of its choices."""
    pilot = replace(experiment, runs=max(len(mazes), _PILOT_RUNS))
    choices = run_experiment(mazes, agent, pilot).turns[0].sum() / pilot.runs
    return float(min((_USUAL_CHOICES / max(choices, 1)) ** 2, 1))


class CurveSearch:
    def __init__(
        self, mazes: Sequence[Maze], agent: AgentSettings, experiment: ExperimentSettings
    ) -> None:
        self.mazes, self.agent, self.experiment = mazes, agent, experiment
        usual = replace(agent, **{name: getattr(AgentSettings(), name) for name in PARAMETERS})
        self._share = share_of_runs(mazes, usual, experiment)
        points = _lattice(_SURVEY_SIDES)
        self._survey = self._sample("Surveying the parameters", points, _SURVEY_RUNS, 0)

    def fit(self, people: People) -> tuple[Experiment, dict[str, tuple[float, float]]]:
        """Fresh runs of the agent that fits best, and the intervals."""
        stage, samples, grid = f"Fitting {people.name}", list(self._survey), _lattice(_GRID_SIDES)
        target, columns = people.curve()["error_percent"], people.attempts - 1
        random = np.random.default_rng(self.experiment.seed)

        def emulator() -> Emulator:
            points, curves, variances = map(np.array, zip(*samples, strict=True))
            return Emulator(points, curves[:, columns], variances)

        def misfit(curves: Array) -> Array:
            return ((curves - target) ** 2).sum(axis=-1)

        for count, runs, slack in _ROUNDS:
            # Look harder wherever the curve may fit, however far apart those places are.
            errors = misfit(emulator()(grid))
            near = np.flatnonzero(errors <= errors.min() + len(target) * slack**2)
            if len(near) < count:
                near = np.argsort(errors)[:count]
            chosen = random.choice(near, count, replace=False)
            samples += self._sample(stage, grid[chosen], runs, len(samples))

        start = grid[misfit(emulator()(grid)).argmin()]
        common, finalists = len(samples), []
        for _ in range(_FINALISTS):
            # The finalists share their random numbers, so that luck does not pick the winner.
            start = _descend(emulator(), target, start)
            curve = self._runs(start, _FINAL_RUNS, common).curve()["error_percent"]
            samples.append((start, curve, _RUN_SD**2 * _FINALISTS / self._count(_FINAL_RUNS)))
            finalists.append((misfit(curve[columns]), start))
        best = min(finalists, key=lambda finalist: finalist[0])[1]

        fresh = self._runs(best, _FRESH_RUNS, common + 1)
        error = float(misfit(fresh.curve()["error_percent"][columns]))
        candidates = np.vstack([grid, best])
        errors = misfit(emulator()(candidates))
        doubt = _EMULATOR_SD**2 + _RUN_SD**2 * (1 / self._count(_FINAL_RUNS) - 1 / _FINAL_RUNS)
        allowance = _allowance(people, error) + _NORMAL_95**2 * doubt
        return fresh, _intervals(candidates[errors <= errors[-1] + allowance])

    def _agent(self, point: Array) -> AgentSettings:
        first, second, third = _parameters(point).round(3).tolist()
        return replace(self.agent, default_sigma=first, sigma_scalar=second, utility_scalar=third)

    def _count(self, usual: int) -> int:
        return math.ceil(usual * self._share / len(self.mazes)) * len(self.mazes)

    def _runs(self, point: Array, runs: int, stream: int) -> Experiment:
        """Each `stream` has random numbers of its own."""
        seed = np.random.SeedSequence([self.experiment.seed, stream]).generate_state(1)[0] >> 1
        experiment = replace(self.experiment, runs=self._count(runs), seed=int(seed))
        return run_experiment(self.mazes, self._agent(point), experiment)

    def _sample(self, stage: str, points: Array, runs: int, stream: int) -> list[_Sample]:
        def sample(index: int) -> _Sample:
            with watching(Watcher()):  # progress counts points, not the runs within one
                curve = self._runs(points[index], runs, stream + index).curve()
            return points[index], curve["error_percent"], _RUN_SD**2 / self._count(runs)

        return list(in_parallel(stage, sample, range(len(points))))


def _parameters(points: Array) -> Array:
    """The cube's axes are bent, to give more room to where the curve changes fastest."""
    shares = np.array(points, float)
    shares[..., 0] = np.expm1(2.5 * shares[..., 0]) / np.expm1(2.5)
    shares[..., 1:] **= 1.5
    return _LOW + shares * (_HIGH - _LOW)


def _lattice(sides: Sequence[int]) -> Array:
    return np.array(list(product(*(np.linspace(0, 1, side) for side in sides))))


def _descend(emulator: Emulator, target: Array, start: Array) -> Array:
    def residuals(point: Array) -> Array:
        # A slight pull to the start keeps the search from sliding far along a level valley.
        return np.r_[emulator(point[None])[0] - target, point - start]

    return scipy.optimize.least_squares(residuals, start, bounds=(0, 1), max_nfev=30).x


def _allowance(people: People, error: float) -> float:
    """How far the sum of squared errors may rise before the data speaks against it, at 95%."""
    samples = people.samples()
    counts = np.isfinite(samples).sum(axis=0)
    spare = len(counts) - len(PARAMETERS)
    repeated = counts > 1
    if repeated.any():
        # A person's errors go together, so take the noise along its widest direction.
        deviations = np.nan_to_num(samples - np.nanmean(samples, axis=0))[:, repeated]
        scaled = deviations / np.sqrt(counts * (counts - 1))[repeated]
        noise = (scipy.special.stdtrit(len(samples) - 1, 0.975) * np.linalg.norm(scaled, 2)) ** 2
        noise = max(noise, _NORMAL_95**2 * error / max(spare, 1))
    elif spare > 0:
        noise = scipy.special.stdtrit(spare, 0.975) ** 2 * error / spare
    else:
        return math.inf
    return float(noise)


def _intervals(plausible: Array) -> dict[str, tuple[float, float]]:
    """The extent of the plausible points, out to the next line of the grid."""
    step = 1 / (np.array(_GRID_SIDES) - 1)
    low = np.floor(100 * _parameters(np.maximum(plausible.min(axis=0) - step, 0)) + 1e-6) / 100
    high = np.ceil(100 * _parameters(np.minimum(plausible.max(axis=0) + step, 1)) - 1e-6) / 100
    return dict(zip(PARAMETERS, zip(low.tolist(), high.tolist(), strict=True), strict=True))
