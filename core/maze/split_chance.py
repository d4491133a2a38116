"""Would identical learners fall into fast and slow groups as far apart, by luck alone?"""

from collections import Counter

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.maze.experiment import Experiment
from sightwalk.core.maze.layout import Maze
from sightwalk.core.maze.people import FAST_ATTEMPT, FAST_BELOW, People

CLASSES, _SIGNIFICANT = 999, 0.05


def split_chance(people: People, runs: Experiment, seed: int) -> float:
    """The share of classes, drawn from one agent's `runs`, that split at least as widely."""
    random, columns = np.random.default_rng(seed), people.attempts - 1
    errors = runs.error_percent[:, columns]
    pools: dict[Maze | None, list[int]] = {None: list(range(len(errors)))}
    for run, index in enumerate(runs.maze.tolist()):
        pools.setdefault(runs.mazes[index], []).append(run)
    classes = []
    for own in people.by_subject().values():
        total, count = np.zeros((CLASSES, len(columns))), np.zeros(len(columns))
        for maze, attempts in _walks(own):
            made, pool = np.isin(people.attempts, attempts), pools.get(maze, pools[None])
            total += errors[random.choice(pool, CLASSES)] * made
            count += made
        classes.append(total / np.where(count, count, np.nan))
    by_luck = _width(np.stack(classes, axis=1), people.attempts)
    found = _width(people.samples()[None], people.attempts)[0]
    return float(1 + (by_luck >= found - 1e-9).sum()) / (1 + CLASSES)


def split_verdict(chance: float) -> str:
    share = f"{chance:.0%}" if chance >= 0.01 else "under 1%"
    finding = "wider than" if chance <= _SIGNIFICANT else "no more than"
    return (
        f"The fast and slow split is {finding} chance would give: identical learners split as "
        f"widely in {share} of simulated classes."
    )


def _walks(subject: People) -> list[tuple[Maze | None, list[int]]]:
    """The maze of each, if it is known, and the attempts that were made."""
    walks: dict[object, tuple[Maze | None, list[int]]] = {}
    if subject.has_choices:
        for each in filter(lambda each: each.is_finished, subject.traversals):
            walks.setdefault(each.visit, (each.maze, []))[1].append(each.attempt)
    else:
        for attempt, count in Counter(row[1] for row in subject.rows).items():
            for walk in range(count):
                walks.setdefault(walk, (None, []))[1].append(attempt)
    return list(walks.values())


def _width(curves: Array, attempts: Array) -> Array:
    """For (classes, subjects, attempts): the gap in the groups' later errors, weighed by size."""
    slow = curves[..., attempts.tolist().index(FAST_ATTEMPT)] >= FAST_BELOW
    later = curves[..., attempts > 1]
    excess = np.nanmean(later - np.nanmean(later, axis=1, keepdims=True), axis=2)
    excess -= excess.mean(axis=1, keepdims=True)
    pairs = slow.sum(axis=1) * (~slow).sum(axis=1)
    return (excess * slow).sum(axis=1) / np.sqrt(np.maximum(pairs, 1))
