"""How well and how fast the agent is fitted, mostly to data that it made itself.

python benchmarks/fitting.py speed [LABYRINTH]  a class of 20, and the mice in that folder
python benchmarks/fitting.py recovery [SETS]    parameters from 600 runs' choices
python benchmarks/fitting.py classes [CLASSES]  intervals, and the feature set that wins
python benchmarks/fitting.py splits [CLASSES]   how often a fast and slow split is called real
python benchmarks/fitting.py curves [CURVES]    intervals from a class's curves alone

A class is 20 subjects who each walk four of the twelve mazes six times. LABYRINTH holds
labyrinth.maze, nodes.csv, bouts.csv and first50.csv, from Rosenberg et al. (2021).
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from labyrinth import mice

from sightwalk.core.maze import (
    PRESETS,
    AgentSettings,
    ExperimentSettings,
    open_maze,
    run_experiment,
)
from sightwalk.core.maze.fitting import Fit, fit_agent, fit_groups
from sightwalk.core.maze.lab import THE_TWELVE
from sightwalk.core.maze.likelihood import FITTED, Likelihood
from sightwalk.core.maze.people import People, read_people
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.settings import PARAMETERS

TRUTHS = [replace(agent, lapse=lapse) for lapse in (0.05, 0.0) for agent in PRESETS.values()]


def made_by(agent: AgentSettings, seed: int, subjects: int = 20, mazes: int = 4) -> People:
    runs = run_experiment(THE_TWELVE, agent, ExperimentSettings(subjects * mazes, seed=1000 + seed))
    return People.of(
        "made by the agent",
        (replace(t, subject=f"{seed}.{int(t.subject) // mazes}") for t in runs.traversals()),
    )


def speed(folder: str = "") -> None:
    def timed(name: str, people: People, **options: object) -> None:
        wall, cpu = time.perf_counter(), time.process_time()
        fit = fit_groups(people, AgentSettings(), **options)["all"]
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{name}: {wall:.1f} s ({cpu:.1f} s CPU), RMSE {fit.rmse:.1f}", fit.rivals_verdict)
        print(*(f"  {each} {fit.describe(each)}" for each in fit.intervals), sep="\n", flush=True)

    fit_agent(made_by(AgentSettings(), 1, 1), AgentSettings())  # compiles
    timed("A class's choices", people := made_by(AgentSettings(), 0))
    timed("A class's choices, comparing models", people, compare=True)
    timed("A class's curves", People(people.name, people.rows))
    if folder:
        timed("The mice's choices", mice(Path(folder)))
        maze = open_maze(Path(folder, "labyrinth.maze"))
        timed("The mice's curves", read_people(Path(folder, "first50.csv")), mazes=[maze])


def recovery(sets: str = "6") -> None:
    gaps = []
    for seed in range(int(sets)):
        truth = TRUTHS[seed % len(TRUTHS)]
        likelihood = Likelihood(Replay(made_by(truth, seed, 600, 1).traversals), truth, "")
        found = likelihood.agent_at(likelihood.best())
        gaps.append([abs(getattr(found, name) - getattr(truth, name)) for name in FITTED])
        if max(gaps[-1]) > 0.15:
            print(f"{truth.name} came back as {found.name}")
    for name, each in zip(FITTED, np.transpose(gaps), strict=True):
        print(f"{name}: off by {each.mean():.3f} on average, and {each.max():.3f} at most")


def _covered(fit: Fit, truth: AgentSettings) -> list[bool]:
    return [low <= getattr(truth, name) <= high for name, (low, high) in fit.intervals.items()]


def _shares(names: tuple[str, ...], rows: list[list[bool]], count: str) -> None:
    """At the end, and now and then on the way."""
    if len(rows) == int(count) or len(rows) % 30 == 0:
        for name, share in zip(names, np.mean(rows, axis=0), strict=True):
            print(f"{name}: {share:.1%} of {len(rows)}", flush=True)


def classes(count: str = "6") -> None:
    rows = []
    for seed in range(int(count)):
        truth = TRUTHS[seed % len(TRUTHS)]
        people = made_by(truth, seed)
        fit = fit_groups(people, truth, compare=True)["all"]
        winners = fit.rivals[0].agent, max(fit.rivals, key=lambda each: each.held_out).agent
        right = [(each.memory, each.features) == ("rbmm", truth.features) for each in winners]
        rows.append([*_covered(fit if right[0] else fit_agent(people, truth), truth), *right])
        names = (f"The interval holds {name}" for name in FITTED)
        _shares(
            (*names, "The right model by AIC", "The right model on held-out subjects"), rows, count
        )


def splits(count: str = "6") -> None:
    rows = []
    for seed in range(int(count)):
        fast, slow = made_by(PRESETS["fast"], seed, 8), made_by(PRESETS["slow"], seed + 5000, 12)
        both = People.of("mixed", fast.traversals + slow.traversals)
        fits = [
            next(iter(fit_groups(people, AgentSettings(), "learners").values()))
            for people in (made_by(AgentSettings(), seed), both)
        ]
        rows.append([fit.split_verdict.count("wider than") > 0 for fit in fits])
        _shares(
            ("Called real among identical learners", "Among 8 fast and 12 slow ones"), rows, count
        )


def curves(count: str = "6") -> None:
    random, rows = np.random.default_rng(1), []
    for seed in range(int(count)):
        values = np.exp(random.uniform(np.log(0.5), np.log(10))), *random.random(2)
        base = PRESETS["fast" if seed % 2 else "average"]
        truth = replace(base, **dict(zip(PARAMETERS, np.round(values, 2).tolist(), strict=True)))
        rows.append(_covered(fit_groups(made_by(truth, seed), base, method="curves")["all"], truth))
        _shares(tuple(f"The interval holds {name}" for name in PARAMETERS), rows, count)


if __name__ == "__main__":
    task, *given = sys.argv[1:] or ["speed"]
    {each.__name__: each for each in (speed, recovery, classes, splits, curves)}[task](*given)
