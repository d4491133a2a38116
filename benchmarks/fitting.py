"""Time fits to curves that the agent made with random parameters, and check their intervals.

python benchmarks/fitting.py [CURVES [SUBJECTS]]. With SUBJECTS, each walks four mazes, so the
data is as noisy as a small study's. Otherwise it is the mean of 24,000 runs.
"""

import sys
import time
from dataclasses import replace

import numpy as np

from sightwalk.core.maze import PRESETS, TWELVE, ExperimentSettings, run_experiment, turn_maze
from sightwalk.core.maze.fitting import PARAMETERS, fit_agent
from sightwalk.core.maze.people import People


def main(curves: int = 12, subjects: int = 0) -> None:
    mazes, random = [turn_maze(turns) for turns in TWELVE], np.random.default_rng(1)
    for index in range(curves):
        base = PRESETS["fast" if index % 2 else "average"]
        values = np.exp(random.uniform(np.log(0.5), np.log(10))), *random.random(2)
        truth = dict(zip(PARAMETERS, np.round(values, 2).tolist(), strict=True))
        experiment = ExperimentSettings(runs=4 * subjects or 24_000, seed=1000 + index)
        errors = run_experiment(mazes, replace(base, **truth), experiment).error_percent
        means = errors.reshape(subjects or 1, -1, experiment.attempts).mean(axis=1)
        rows = tuple((str(row), at + 1, error) for (row, at), error in np.ndenumerate(means))
        wall, cpu = time.perf_counter(), time.process_time()
        fit = fit_agent(People("made by the agent", rows), base)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        held = sum(low <= truth[name] <= high for name, (low, high) in fit.intervals.items())
        print(
            f"{'+'.join(base.features):22}{list(truth.values())!s:20} RMSE {fit.rmse:.2f}  "
            f"{wall:.1f} s ({cpu:.1f} s CPU)  {held}/3 within {list(fit.intervals.values())}",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
