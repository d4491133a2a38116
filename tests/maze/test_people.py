"""The numbers in these files are arbitrary. None comes from a person."""

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.maze.people import People, read_people


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_people(tmp_path / "data.csv")

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "attempt,error_percent\n1,50\n2,12.5\n",
        "Study B\n\nTrial;Error (%)\n1;50\n\n2;12,5\n",
        "Attempt #\t% error\n1\t50%\n2\t12.5 %\n",
        "attempt,Error rate (fraction)\n1,0.5\n2,0.125\n",
        "Mean error,Attempt no,Subject\n50,1,\n12.5,2,\n",
    ],
)
def test_spellings(read, text):
    people = read(text)
    assert people.rows == (("", 1, 50), ("", 2, 12.5))
    assert not people.has_subjects


def test_small_percentages_need_their_sign(read):
    assert read("attempt,error\n1,0.5%\n2,0\n").curve()["error_percent"].tolist() == [0.5, 0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("attempt,error_percent\n1,0.5\n2,0.25\n", "0.5% or 50%"),
        ("attempt,error\n1,50%\n2,0.25\n", "0.25% or 25%"),
        ("attempt,errors\n1,3\n2,2\n", "counts"),
        ("attempt,error\n0,50\n1,20\n", "from 1"),
        ("attempt,error\n1.5,50\n", "whole numbers"),
        ("attempt,error\n1,150\n", "0 to 100"),
        ("subject,attempt,error\nA,1,50\n,2,20\n", "no subject"),
    ],
)
def test_doubtful_files_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_subjects_count_equally(read):
    curve = read("Participant,attempt,error\nA,1,20\nA,1,40\nB,1,60\nB,3,10\n").curve()
    assert curve["attempt"].tolist() == [1, 3]
    assert curve["error_percent"].tolist() == [45, 10]
    np.testing.assert_allclose(curve["sd"], [np.std([30, 60], ddof=1), np.nan])


def test_split_uses_each_subjects_mean_at_attempt_three():
    rows = (("a", 3, 0.0), ("a", 3, 25.0), ("b", 3, 15.0), ("c", 3, 30.0), ("c", 4, 0.0))
    groups = People("x", rows).split()
    assert {name: list(each.by_subject()) for name, each in groups.items()} == {
        "fast": ["a"],
        "slow": ["b", "c"],
    }
    assert list(People("x", rows[:2]).split()) == ["fast"]
    with pytest.raises(InputError, match="d has no attempt 3"):
        People("x", (*rows, ("d", 1, 50.0))).split()
    with pytest.raises(InputError, match="subject column"):
        People("x", (("", 3, 10.0),)).split()
