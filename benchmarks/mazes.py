"""The maze agent against plain NumPy, on one core and by CPU time, and what memory saves it.

python benchmarks/mazes.py [MAZE ...]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from sightwalk.core.maze import (
    PRESETS,
    TWELVE,
    AgentSettings,
    ExperimentSettings,
    generate_maze,
    open_maze,
    run_experiment,
    turn_maze,
)
from sightwalk.core.work import set_threads

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from plain_agent import plain_run

RUNS = 60_000
PLAIN_RUNS = 360


def rate(work: Callable[[], object], runs: int) -> float:
    start = time.process_time()
    work()
    return runs / (time.process_time() - start)


def plain_runs(agent: AgentSettings) -> None:
    random = np.random.default_rng(0)
    for run in range(PLAIN_RUNS):
        plain_run(TWELVE[run % 12], agent, 6, lambda left: int(random.random() >= left))


def main() -> None:
    set_threads(1)
    twelve = [turn_maze(turns) for turns in TWELVE]
    run_experiment(twelve, AgentSettings(), ExperimentSettings(12))
    print("| Preset | Six-attempt runs /s | NumPy /s | Ratio |\n|---|---|---|---|")
    for name, agent in PRESETS.items():
        ours = rate(partial(run_experiment, twelve, agent, ExperimentSettings(RUNS)), RUNS)
        plain = rate(partial(plain_runs, agent), PLAIN_RUNS)
        print(f"| {name} | {ours:,.0f} | {plain:,.0f} | {ours / plain:.0f}× |")

    print("\n| 20 mazes of 8×8, steps at attempt 10 | None | RBMM | Minerva 2 |\n|---|---|---|---|")
    for loops, choice in product((0, 0.15), ("chance", "greatest")):
        mazes = [generate_maze(8, 8, seed, loops) for seed in range(20)]
        agents = [AgentSettings(memory, choice=choice) for memory in ("none", "rbmm", "minerva")]
        steps = [
            run_experiment(mazes, each, ExperimentSettings(4000, 10)).steps[:, -1]
            for each in agents
        ]
        print(
            f"| loops {loops}, {choice} | "
            + " | ".join(f"{each.mean():.1f}" for each in steps)
            + " |"
        )

    print("\n| Maze | Six-attempt runs /s |\n|---|---|")
    for maze in map(open_maze, sys.argv[1:] or ["generate:16x16", "generate:32x32"]):
        work = partial(run_experiment, [maze], AgentSettings(), ExperimentSettings(100))
        print(f"| {maze.name} | {rate(work, 100):,.0f} |")


if __name__ == "__main__":
    main()
