"""Every curve here is made by the agent, not by people."""

from dataclasses import replace

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.maze import PRESETS, TWELVE, ExperimentSettings, run_experiment, turn_maze
from sightwalk.core.maze.curve_search import share_of_runs
from sightwalk.core.maze.fitting import fit_agent
from sightwalk.core.maze.people import People
from sightwalk.core.work import Cancelled, Watcher, watching

TRUTH = replace(PRESETS["fast"], default_sigma=3.1, sigma_scalar=0.5, utility_scalar=0.2)


def simulated(agent, subjects, walks, attempts=6, seed=77):
    experiment = ExperimentSettings(runs=subjects * walks, attempts=attempts, seed=seed)
    errors = run_experiment([turn_maze(turns) for turns in TWELVE], agent, experiment).error_percent
    means = errors.reshape(subjects, walks, attempts).mean(axis=1)
    return People("agent", tuple((str(s), a + 1, e) for (s, a), e in np.ndenumerate(means)))


def test_known_parameters_are_recovered_and_noisy_data_says_less():
    people = simulated(TRUTH, 1, 24_000)
    fit = fit_agent(people, PRESETS["fast"])
    noisy = fit_agent(simulated(TRUTH, 5, 2), PRESETS["fast"])
    again = simulated(fit.agent, 1, 24_000, seed=78).curve()["error_percent"]
    assert fit.rmse < 0.5
    assert np.sqrt(np.mean((again - people.curve()["error_percent"]) ** 2)) < 0.5
    for name, (low, high) in fit.intervals.items():
        assert low <= getattr(TRUTH, name) <= high
        assert low <= getattr(fit.agent, name) <= high
        assert np.ptp(noisy.intervals[name]) >= high - low
    assert np.ptp(fit.intervals["utility_scalar"]) < 0.5
    assert noisy.limits_reached("sigma_scalar")


def test_two_attempts_pin_nothing_down():
    fit = fit_agent(simulated(TRUTH, 1, 120, attempts=2), TRUTH)
    assert all("not pinned down" in fit.describe(name) for name in fit.intervals)


def test_refusals_and_cancelling():
    people = simulated(TRUTH, 1, 12)
    with pytest.raises(InputError, match="rbmm"):
        fit_agent(people, replace(TRUTH, memory="minerva"))
    with pytest.raises(InputError, match="only attempt 1"):
        fit_agent(simulated(TRUTH, 1, 12, attempts=1), TRUTH)
    watcher = Watcher(lambda stage, done: watcher.cancel.set())
    with watching(watcher), pytest.raises(Cancelled):
        fit_agent(people, TRUTH)


def test_only_long_runs_are_made_fewer_times():
    blind, maze = replace(TRUTH, memory="none"), [turn_maze("LRRLLR")]
    shares = [share_of_runs(maze, blind, ExperimentSettings(attempts=n)) for n in (6, 20, 40)]
    assert shares[0] == 1 > shares[1] == pytest.approx(4 * shares[2])
