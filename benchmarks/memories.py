"""The RBMM beside Minerva 2 on tasks from the study of memory, for docs/validation.md.

python benchmarks/memories.py [--subjects N] [--write]

A task gives two values for each effect, and the effect is that the second is the greater.
"""

import argparse
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from pages import number, rewrite, table

import sightwalk as sw
from sightwalk.core.tracks.scores import estimate

MEMORIES = {
    "Minerva 2": sw.Minerva2,
    **{f"RBMM, σ {sigma:g}": partial(sw.RBMM, default_sigma=sigma) for sigma in (1, 2.2, 4)},
}
SIZE, NAME, PATTERN = 20, 10, 13
CATEGORIES = (3, 6, 9)
REPEATS = 10
Memory = sw.RBMM | sw.Minerva2
Effects = dict[str, tuple[float, float]]


class Subjects:
    """Simulated people with one kind of memory. The same seed gives every kind the same items."""

    def __init__(self, kind: Callable[..., Memory], count: int, seed: int) -> None:
        self.kind, self.count, self.random = kind, count, np.random.default_rng(seed)

    def items(self, count: int, size: int = SIZE) -> np.ndarray:
        """With no zeros, which the two memories read differently."""
        return self.random.choice([-1.0, 1.0], (count, size))

    def distorted(self, patterns: np.ndarray, flips: int) -> np.ndarray:
        signs = np.where(np.arange(PATTERN) < flips, -1, 1) * np.ones_like(patterns)
        return patterns * self.random.permuted(signs, axis=1)

    def study(self, events: np.ndarray, rate: float) -> Memory:
        seed = int(self.random.integers(2**31))
        memory = self.kind(events.shape[1], learning_rate=rate, seed=seed)
        for event in events:
            memory.encode(event)
        return memory

    def intensities(self, times: list[int], tested: Iterable[int], rate: float = 0.5) -> np.ndarray:
        """Item k is studied `times[k]` times. A row for each `tested` frequency, of four items."""
        picked = np.concatenate([np.flatnonzero(np.equal(times, each))[:4] for each in tested])
        found = []
        for _ in range(self.count):
            items = self.items(len(times))
            memory = self.study(items.repeat(times, axis=0), rate)
            found.append([memory.probe(item).intensity for item in items[picked]])
        return np.transpose(found).reshape(-1, 4 * self.count)


def frequency_judgement(subjects: Subjects) -> Effects:
    one, two, four, five = subjects.intensities([1, 2, 3, 4, 5] * 4, (1, 2, 4, 5))
    return {
        "Intensity rises with frequency: once, five times": (one.mean(), five.mean()),
        "So does its SD": (one.std(), five.std()),
        "Low frequencies are told apart better: d′ of 4 and 5, of 1 and 2": (
            _d_prime(four, five),
            _d_prime(one, two),
        ),
    }


def prototypes(subjects: Subjects) -> Effects:
    rows = [_categories(subjects) for _ in range(subjects.count)]
    mean = {name: np.mean([row[name] for row in rows], axis=0) for name in rows[0]}
    (old, new, prototype), later = mean["now"].mean(axis=1), mean["later"].mean(axis=1)
    return {
        "A name recalls the unseen prototype: likeness to examples, to it": tuple(mean["recall"]),
        "Old examples are classed better: new, old": (new, old),
        "Typical ones are classed better: new, prototype": (new, prototype),
        "Large categories draw new examples: of 3, of 9": tuple(mean["now"][1, [0, -1]]),
        "Prototypes outlast examples: loss for prototypes, for old": (
            prototype - later[2],
            old - later[0],
        ),
    }


def _categories(subjects: Subjects) -> dict[str, np.ndarray]:
    names, patterns = subjects.items(3, NAME), subjects.items(3, PATTERN)
    owner = np.repeat(range(3), CATEGORIES)
    examples = subjects.distorted(patterns[owner], 4)
    tests = examples[np.cumsum(CATEGORIES) - 1], subjects.distorted(patterns, 4), patterns
    now, later = (subjects.study(np.hstack([names[owner], examples]), rate) for rate in (1, 0.25))

    def echo(memory: Memory, name: np.ndarray, pattern: np.ndarray) -> np.ndarray:
        return np.nan_to_num(memory.probe([*name, *pattern]).content)

    def right(memory: Memory, pattern: np.ndarray, category: int) -> float:
        match = names @ echo(memory, np.full(NAME, np.nan), pattern)[:NAME]
        best = np.isclose(match, match.max(), rtol=1e-9, atol=0)
        return best[category] / best.sum()

    recalled = echo(now, names[1], np.full(PATTERN, np.nan))[NAME:]
    recalled /= np.linalg.norm(recalled) * PATTERN**0.5
    return {
        "recall": np.array([(examples[owner == 1] @ recalled).mean(), patterns[1] @ recalled]),
        **{
            when: np.array([[right(memory, each[k], k) for k in range(3)] for each in tests])
            for when, memory in (("now", now), ("later", later))
        },
    }


def recognition(subjects: Subjects) -> Effects:
    unseen = [0] * 4
    short = subjects.intensities(unseen + [1] * 16, (0, 1))
    long = subjects.intensities(unseen + [1] * 64, (0, 1))
    new, weak, strong = subjects.intensities(unseen + [1, 4] * 8, (0, 1, 4))
    (faded,) = subjects.intensities(unseen + [1] * 16, (0,), rate=0.25)
    return {
        "List length: d′ among 64 items, among 16": (_d_prime(*long), _d_prime(*short)),
        "Old items vary more: SD of new, of old": (new.std(), strong.std()),
        "Fault: repeating other items harms recognition. d′ with, without": (
            _d_prime(new, weak),
            _d_prime(*short),
        ),
        "Fault: the z-ROC flattens with study. Slope for four times, for once": (
            new.std() / strong.std(),
            new.std() / weak.std(),
        ),
        "Fault: poor learning makes new items familiar. Intensity at L 0.5, at 0.25": (
            short[0].mean(),
            faded.mean(),
        ),
    }


def _d_prime(low: np.ndarray, high: np.ndarray) -> float:
    return (high.mean() - low.mean()) / np.sqrt((low.var() + high.var()) / 2)


def measure(task: Callable[[Subjects], Effects], kind: Callable[..., Memory], count: int) -> dict:
    """Each effect's two means, and whether the 95% interval of their difference is above 0."""
    repeats = [task(Subjects(kind, count // REPEATS, seed)) for seed in range(REPEATS)]
    pairs = {name: np.array([each[name] for each in repeats]) for name in repeats[0]}
    return {
        name: (*pair.mean(axis=0), estimate(pair[:, 1] - pair[:, 0]).low > 0)
        for name, pair in pairs.items()
    }


def critique(kind: Callable[..., Memory]) -> dict[str, str]:
    """The faults that chapter 3 of the thesis finds in Minerva 2."""
    subjects = Subjects(kind, 1, 0)
    event, outlier, probe = (np.where(np.arange(SIZE) < flips, -1.0, 1.0) for flips in (0, 5, 4))
    both = subjects.study(np.array([event, -event]), 1).probe(event).intensity
    alone = subjects.study(event[None], 1).probe(event).intensity
    gaps = np.tile(event, (10, 1))
    gaps[1:, 0] = np.nan
    content = subjects.study(gaps, 1).probe(event).content
    try:
        graded = number(subjects.study(event[None] / 2, 1).probe(event / 2).content[0], ".2f")
    except sw.InputError:
        graded = "Refused"
    memory = subjects.study(np.array([*[event] * 5, outlier]), 1)
    for _ in range(100):
        probe = memory.probe(probe).content
        probe /= np.abs(probe).max()
    return {
        "Intensity left when an event's opposite is stored too": f"{both / alone:.0%}",
        "Echo of a 1 that nine traces in ten forgot": number(content[0] / content.max(), ".2f"),
        "Echo of a stored 0.5": graded,
        "Re-probing from beside a lone trace, near five alike, ends at": (
            "The lone one" if probe[0] < 0 else "The five"
        ),
    }


def main(subjects: int, write: bool) -> None:
    tables = []
    for task in (frequency_judgement, prototypes, recognition):
        columns = [measure(task, kind, subjects) for kind in MEMORIES.values()]
        rows = [[name, *(_cell(*each[name]) for each in columns)] for name in columns[0]]
        tables.append(table([task.__name__.replace("_", " ").capitalize(), *MEMORIES], rows))
    columns = [critique(kind) for kind in MEMORIES.values()]
    rows = [[name, *(each[name] for each in columns)] for name in columns[0]]
    tables.append(table(["The thesis's critique", *MEMORIES], rows))
    if write:
        rewrite(tables)


def _cell(first: float, second: float, holds: bool) -> str:
    return f"{'Yes' if holds else 'No'}: {number(first, '.2f')}, {number(second, '.2f')}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subjects", type=int, default=500, help="for each task and memory")
    parser.add_argument("--write", action="store_true", help="replace the page's tables")
    main(**vars(parser.parse_args()))
