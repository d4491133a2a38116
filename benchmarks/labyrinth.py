"""The agent against mice, for docs/validation.md: python benchmarks/labyrinth.py FOLDER [--write].

FOLDER holds labyrinth.maze, nodes.csv and bouts.csv, as that page describes. The data is that of
Rosenberg, Zhang, Perona and Meister (2021), eLife 10, e66175. The fits take a few minutes.
"""

import argparse
import csv
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pages import number, rewrite, shown, table
from rejected_rules import ChangedReplay

from sightwalk.core.maze import AgentSettings, ExperimentSettings, open_maze, run_experiment
from sightwalk.core.maze.likelihood import Likelihood
from sightwalk.core.maze.people import People
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.rivals import FOLDS
from sightwalk.core.maze.traversal import (
    Traversal,
    explore,
    is_junction,
    layout_of,
    path_of,
    turn_between,
)

SPANS = ((1, 1), (2, 2), (3, 5), (6, 10), (11, 20), (21, 30), (31, 50))
RUNS, TRACED_RUNS = 400, 100
PLAIN = AgentSettings(features=("percept", "depth", "heading"))
LINKS, CONTRASTS = (0.4, 0.75), (0.5, 1.0)


class Tried(NamedTuple):
    held_out: np.ndarray
    """Each mouse's log likelihood, under a fit to others."""
    agent: AgentSettings | None = None
    """Fitted to all of them."""


def mice(folder: Path, attempts: int = 50) -> People:
    """The thirsty mice's first runs from the entrance to the water."""

    def rows(name: str) -> list[dict[str, str]]:
        return list(csv.DictReader((folder / name).read_text("utf-8").splitlines()))

    maze = open_maze(folder / "labyrinth.maze")
    places = {row["node"]: (int(row["column"]), int(row["row"])) for row in rows("nodes.csv")}
    made: Counter[str] = Counter()
    found = []
    for row in rows("bouts.csv"):
        who, nodes = row["subject"], [maze.start, *map(places.get, row["nodes"].split())]
        if row["rewarded"] == "1" and made[who] < attempts and maze.goals & set(nodes):
            cells = [maze.start]
            for here, there in pairwise(nodes[: nodes.index(*maze.goals) + 1]):
                count = int(np.abs(np.subtract(there, here)).sum()) + 1
                cells += map(
                    tuple, np.linspace(here, there, count)[1:].round().astype(int).tolist()
                )
            made[who] += 1
            found.append(Traversal(who, maze.name, made[who], path_of(cells), layout_of(maze)))
    return People.of("mice", found)


def tried(versions: Iterable[tuple[Replay, AgentSettings]]) -> Tried:
    """Each fold is scored by the version that fits the other folds best."""
    fits, folds = [], []
    for replay, agent in versions:
        best = (likelihood := Likelihood(replay, agent, "")).best()
        fits.append((best.log_likelihood, likelihood.agent_at(best)))
        folds.append(likelihood.by_fold(best, FOLDS))
    fitted, own = np.swapaxes(folds, 0, 1)
    return Tried(np.choose(fitted.argmax(axis=0), own), max(fits, key=lambda fit: fit[0])[1])


def alternating(people: People) -> Tried:
    """A habit with no learning: one chance of turning the other way than at the junction before."""
    names = sorted({each.subject for each in people.traversals})
    counts = np.zeros((len(names), 3))  # other way, same way, no junction before
    for each in people.traversals:
        last_turn = {each.maze.start: -1}
        for _, here, there, untried in explore(each.maze, each.cells):
            before, turn = last_turn[here.cell], turn_between(here, there)
            last_turn[there.cell] = turn if is_junction(each.maze, here.cell) else before
            if len(untried) > 1:
                counts[names.index(each.subject), 2 if before < 0 else int(turn == before)] += 1
    other, same, _ = counts.sum(axis=0)
    print(f"The mice alternate at {other / (other + same):.0%} of their choices.\n")
    fold, held_out = np.arange(len(names)) % FOLDS, np.empty(len(names))
    for mouse, own in enumerate(counts):
        others = counts[fold != fold[mouse], :2].sum(axis=0)
        held_out[mouse] = own @ np.log([*others / others.sum(), 0.5])
    return Tried(held_out)


def models(people: People) -> dict[str, Tried]:
    replay = Replay(made := people.traversals)
    # Unchanged, the copy that tries the rejected rules must be the product's own.
    np.testing.assert_allclose(ChangedReplay(made).chances(PLAIN), replay.chances(PLAIN))

    def agents(*each: AgentSettings) -> Tried:
        return tried((replay, agent) for agent in each)

    def changed(name: str, *values: float) -> Tried:
        return tried((ChangedReplay(made, **{name: value}), PLAIN) for value in values)

    return {
        "Guessing": Tried(-np.bincount(replay.subject, np.log(replay.options))),
        "Alternating turns, with no memory": alternating(people),
        "Minerva 2": agents(replace(PLAIN, memory="minerva")),
        "RBMM without heading": agents(AgentSettings()),
        "RBMM": agents(PLAIN),
        "(i) Success widens radii": changed("widening", 0.001, 0.005),
        "(ii) Trace link": agents(*(replace(PLAIN, trace_link=link) for link in LINKS)),
        "(viii) Reward only at the goal": changed("discount", 0.5, 1),
        "(viii) Contrast": agents(*(replace(PLAIN, contrast=each) for each in CONTRASTS)),
        "Trace link and contrast": agents(
            *(replace(PLAIN, trace_link=link, contrast=CONTRASTS[-1]) for link in LINKS)
        ),
    }


def route_errors(traversals: Sequence[Traversal]) -> list[str]:
    """At each junction of the route, how often the first turn taken there was wrong."""
    maze, cells = traversals[0].maze, traversals[0].cells
    before = {there.cell: here.cell for _, here, there, _ in explore(maze, cells)}
    onward, cell = {}, cells[-1]
    while cell in before:
        onward[before[cell]] = cell
        cell = before[cell]
    wrong: Counter[int] = Counter()
    for each in traversals:
        for choice in each.choices:
            if choice.cell in onward:
                wrong[choice.junction] += each.cells[choice.step + 1] != onward[choice.cell]
    return [f"{100 * wrong[junction] / len(traversals):.0f}" for junction in sorted(wrong)]


def main(folder: Path, quick: bool, write: bool) -> None:
    people = mice(folder)
    agents, tables = {"`average`, not fitted": AgentSettings()}, []
    if not quick:
        found = models(people)
        rows = []
        for name, (held_out, _) in found.items():
            gain = held_out - found["RBMM"].held_out
            lead = [shown(gain, "+.1f"), str((gain > 0).sum())] if gain.any() else ["", ""]
            rows.append([name, number(held_out.sum(), ",.0f"), *lead])
        header = ["Model", "Held-out log likelihood", "Gain for each mouse", "Mice that gain"]
        tables.append(table(header, rows))
        print(
            *(f"{name}: {each.agent.name}" for name, each in found.items() if each.agent), sep="\n"
        )
        agents |= {"Fitted": found["RBMM"].agent}
        agents |= {"Fitted, with trace link and contrast": found["Trace link and contrast"].agent}

    real = people.curve()["error_percent"]
    curves, routes = {"Mice": real}, [["Mice", *route_errors(people.traversals)]]
    for name, agent in agents.items():
        experiment = ExperimentSettings(RUNS, len(real))
        runs = run_experiment([people.traversals[0].maze], agent, experiment)
        curves[name] = runs.curve()["error_percent"]
        traced = list(islice(runs.traversals(), TRACED_RUNS * len(real)))
        routes.append([name, *route_errors(traced)])
    rows = [
        [
            name,
            *(f"{curve[first - 1 : last].mean():.0f}" for first, last in SPANS),
            f"{np.sqrt(np.mean((curve - real) ** 2)):.1f}" * (name != "Mice"),
        ]
        for name, curve in curves.items()
    ]
    spans = [f"{first}–{last}" if last > first else str(first) for first, last in SPANS]
    print()
    tables.append(table(["Error by attempt, %", *spans, "RMSE"], rows))
    junctions = map(str, range(1, len(routes[0])))
    tables.append(table(["Wrong first turns by junction, %", *junctions], routes))
    errors = people.samples()
    noise = np.sqrt(np.mean(errors.var(axis=0, ddof=1)) / len(errors))
    print(f"The mice's sampling noise is {noise:.1f}, and a flat line's RMSE {real.std():.1f}.")
    if write:
        rewrite(tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--quick", action="store_true", help="fit nothing")
    either.add_argument("--write", action="store_true", help="replace the page's tables")
    main(**vars(parser.parse_args()))
