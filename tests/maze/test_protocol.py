from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.maze import TWELVE, centres, open_maze
from sightwalk.core.maze.journal import read_journal, write_journal
from sightwalk.core.maze.person import Trial
from sightwalk.core.maze.protocol import MazeProtocol, MazeVisit


def test_the_preset_is_a_practice_maze_and_four_in_alternating_conditions():
    protocol = MazeProtocol()
    protocol.check()
    sequences = [protocol.sequence(number) for number in range(1, 25)]
    for each in sequences:
        assert len({visit.maze for visit in each}) == 5
    orders = Counter(" ".join(visit.condition for visit in each) for each in sequences[:10])
    assert orders == {"practice A B A B": 5, "practice B A B A": 5}
    early = Counter((v.maze.name, v.condition) for each in sequences[:12] for v in each[1:])
    assert early == {(turns, condition): 2 for turns in TWELVE for condition in "AB"}
    crossed = {(v.maze.name, v.block, v.condition) for each in sequences for v in each[1:]}
    assert len(crossed) == 12 * 4 * 2


@pytest.mark.parametrize("size", [1, 2, 3, 5, 6])
def test_each_maze_takes_each_place_and_follows_each_other_equally_often(size):
    protocol = MazeProtocol(0, size, mazes=MazeProtocol().mazes[:size], conditions=())
    rows = [[v.maze.name for v in protocol.sequence(n + 1)] for n in range(protocol.cycle)]
    places = Counter(each for row in rows for each in enumerate(row))
    pairs = Counter(each for row in rows for each in pairwise(row))
    assert (len(places), len(pairs)) == (size**2, size * (size - 1))
    assert len({*places.values(), *pairs.values()}) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scored": 12}, "13 different mazes"),
        ({"conditions": ("Practice",)}, "marks the practice"),
        ({"mazes": (("L", ""),) * 5}, "one name"),
    ],
)
def test_a_protocol_that_cannot_run_says_why(change, message):
    with pytest.raises(InputError, match=message):
        replace(MazeProtocol(), **change).check()


def test_a_journal_cut_anywhere_keeps_its_whole_lines_and_the_trial_carries_on(tmp_path):
    visit, path = MazeVisit(open_maze("L"), 2, "A"), tmp_path / "a.journal"
    trial, states = Trial(visit, "Zoë"), []
    write_journal(path, [MazeProtocol(mazes=(), instructions="")])
    for second, cell in enumerate([(3, 1), (3, 2), (4, 2), (3, 2)]):
        trial.move_to(*centres(cell), float(second))
        write_journal(path, [trial.latest])
        states.append((path.stat().st_size, trial.latest))
    assert (trial.latest.path, trial.latest.times) == ("NNEW", (2.0,))
    whole = path.read_bytes()
    for size in range(0, len(whole) + 1, 3):
        path.write_bytes(whole[:size])
        assert [*read_journal(path)[1]] == [each for end, each in states if end <= size][-1:]
    again = Trial(visit, "Zoë", 1, [trial.latest])
    again.move_to(*centres((0, 4)), 9.0)
    assert again.latest == replace(trial.latest, path="NNEWWWNNW")
    assert (again.errors, again.is_over) == ([100], True)
