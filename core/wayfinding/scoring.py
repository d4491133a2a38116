"""What the stops of many visitors come to, judged with the map that they did not have."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sightwalk.core.arrays import Array
from sightwalk.core.wayfinding.visitor_kernel import CHOICE, GOAL, SIGN
from sightwalk.core.wayfinding.visitors import Newcomers, error_percent

_SLACK = 1.0  # m that a choice may add to the way and still be right


class Marks(NamedTuple):
    """Of some runs that share a goal."""

    runs: Array
    shortest: Array
    metres: Array
    """(runs, attempts)"""
    error_percent: Array
    wrong_turns: Array
    """The stops at which they were made."""
    lost: Array
    """The metres that each wrong turn cost."""
    moves: tuple[Counter[tuple[int, int]], Counter[tuple[int, int]]]
    """How often each pair of stances was walked between, in the first attempt and in the last."""


def marks_of(visitors: Newcomers, runs: Array) -> Marks:
    network, stops = visitors.network, visitors.run(runs)[0].stops
    ways = visitors.ways_to(visitors.goals[runs[0]])
    is_end = stops["kind"] == GOAL
    at_best = stops["walked"] + ways.walked[stops["at"]]

    # A visitor is on course in the bay nearest the goal that it has yet reached. All that it walks
    # until it is next on course is put down to the choice that it made there.
    nearness = network.nearness(ways)
    rank = np.unique(nearness, return_inverse=True)[1][stops["at"]]
    rank -= (np.cumsum(is_end) - is_end) * len(nearness)  # so that each attempt begins anew
    on_course = np.flatnonzero(is_end | (rank == np.minimum.accumulate(rank)))
    lost, made = np.diff(at_best[on_course]), on_course[:-1]
    is_wrong = (lost > _SLACK) & np.isin(stops["kind"][made], (CHOICE, SIGN))

    def moves(attempt: int) -> Counter[tuple[int, int]]:
        own = stops[stops["attempt"] == attempt]
        at, via = (own[name][own["via"] >= 0].tolist() for name in ("at", "via"))
        found = Counter(zip(at, via, strict=True))
        found.update((each, each ^ 1) for each in via)
        for stance in own["at"][own["via"] < 0].tolist():
            found.update(pairwise(ways.path_to(stance)[::-1].tolist()))
        return found

    return Marks(
        runs,
        ways.walked[visitors.starts[runs]],
        at_best[is_end].reshape(len(runs), -1),
        error_percent(stops).reshape(len(runs), -1),
        stops[made[is_wrong]],
        lost[is_wrong],
        (moves(0), moves(visitors.settings.attempts - 1)),
    )
