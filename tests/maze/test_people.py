"""The numbers in these files are arbitrary. None comes from a person."""

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.export.curve_figure import curve_figure
from sightwalk.core.maze import AgentSettings, ExperimentSettings, run_experiment, turn_maze
from sightwalk.core.maze.error_units import JunctionsNeeded
from sightwalk.core.maze.people import People, read_people


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_people(tmp_path / "data.csv", **options)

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
        ("subject,attempt,error\nA,1,50\nA,2,20\n,1,40\n", "line 4 has no subject"),
        ("subject,attempt,error\nA,1,50\n,2,20\n,1,40\n,2,30\n", "line 4 has no subject"),
        ("subject,attempt,error\nA,1,50\nB,1,20\n,2,40\nB,2,30\n", "line 4 has no subject"),
        ("Proband,attempt,error\n1,1,50\n1,2,20\n2,1,40\n2,2,30\n", '"Proband" may name'),
        ("subject,attempt,error %\nA,1,50\nA,2,17\nB,1,0.5\nB,2,0\n", "mix .* fractions"),
        ("subject,attempt,error %\nA,1,50\nA,2,17\nB,1,3\nB,2,1\n", "mix .* counts"),
        ("subject,attempt,error\nA,1,50\nA,2,17\nB,1,50\nB,2,0.17\n", "mix .* fractions"),
        ("attempt,error\n1,3/6\n2,1/6\n1,3\n2,1\n", "mix .* counts"),
        ("attempt,error (fraction)\n1,0.5\n2,3\n", "no fraction"),
        ("name,Error 1,T1,Error 2,T2\nA,50,31,20,24\n", "column alike"),
        ("attempt,wrong turns\n1,20\n2,14\n", "number of junctions"),
    ],
)
def test_doubtful_files_are_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_subjects_count_equally(read):
    curve = read("Participant,attempt,error\nA,1,20\nA,1,40\nB,1,60\nB,3,10\n").curve()
    assert curve["attempt"].tolist() == [1, 3]
    assert curve["error_percent"].tolist() == [45, 10]
    # Weights of 1/4, 1/4 and 1/2, and the unbiased estimate for such weights.
    variance = (25**2 / 4 + 5**2 / 4 + 15**2 / 2) / (1 - 3 / 8)
    np.testing.assert_allclose(curve["sd"], [variance**0.5, np.nan])


def test_the_agents_walks_have_the_agents_spread_when_people_make_four_each():
    runs = run_experiment([turn_maze("LRRLLR")], AgentSettings(), ExperimentSettings(80))
    rows = tuple((str(run // 4), a + 1, e) for (run, a), e in np.ndenumerate(runs.error_percent))
    people = People("agent", rows)
    assert people.curve()["sd"] == pytest.approx(runs.curve()["sd"])
    legend = curve_figure(runs, people, {}).axes[0].get_legend()
    assert [text.get_text().endswith("SD between walks)") for text in legend.texts] == [True] * 2


WALKS = {"Ana": (3, 2, 0), "Max": (2, 1, 1), "SE": (1, 3, 2), "Di": (4, 0, 1)}
ROWS = tuple((who, n, 25.0 * e) for who, own in WALKS.items() for n, e in enumerate(own, 1))


def down(header, line):
    return "\n".join([header, *(line(*row) for row in ROWS), ""])


def across(header, cell):
    return "\n".join([header, *(",".join([who, *map(cell, WALKS[who])]) for who in WALKS), ""])


@pytest.mark.parametrize(
    "text",
    [
        *(
            down(f"{heading},Trial,Error %", "{},{},{}".format)
            for heading in ("PID", "Subj. ID", "participant_code", "PROLIFIC_PID", "")
        ),
        down("id,name,attempt,error", lambda *row: f"{ROWS.index(row)},%s,%s,%s" % row),
        down("name,attempt,error", lambda who, n, e: f"{who * (n == 1)},Trial {n},{e}"),
        down("name,attempt,error", lambda who, n, e: f"{who},{n},{e / 25:.0f}/4"),
        down("name,try,errors,junctions", lambda who, n, e: f"{who},{n},{e / 25:.0f},4"),
        across("Name,Attempt 1,Attempt 2,Attempt 3,Mean", lambda e: f"{25 * e}%"),
        across("Name,1,2,3", lambda e: f"{25 * e}") + "Average,62.5,37.5,25\n",
        across(",T1,T2,T3", "{} of 4".format),
    ],
)
def test_layouts_give_the_same_people(read, text):
    assert read(text).rows == ROWS


def test_counts_need_the_number_of_junctions(read):
    counts = across("Name,Trial 1,Trial 2,Trial 3", str)
    assert read(counts, junctions=4).rows == ROWS
    with pytest.raises(JunctionsNeeded, match=r"data\.csv"):
        read(counts)
    with pytest.raises(InputError, match=r"line 5 .* more wrong turns"):
        read(counts, junctions=3)
    with pytest.raises(InputError, match="not counts"):
        read("attempt,error %\n1,5\n2,4\n", junctions=6)


@pytest.mark.parametrize(
    "summaries",
    [
        {"Mean": np.mean, "SD": lambda errors: 7},
        {"SD": np.std},
        {"Std. Dev.": np.std, "Median": np.median, "Min": np.min, "N": len},
    ],
)
def test_summaries_are_left_out_and_named_but_not_people_with_such_names(read, summaries):
    text, notes = "name,attempt,error\n", []
    people = [row for row in ROWS if row[0] != "SE"]
    text += "".join("{},{},{}\n".format(*row) for row in people)
    for name, statistic in summaries.items():
        for n in (1, 2, 3):
            text += f"{name},{n},{statistic([e for _, at, e in people if at == n]):.1f}\n"
    assert read(text, tell=notes.append).rows == tuple(people)
    assert notes[0].endswith(f"left out: {', '.join(sorted(summaries))}.")


def test_nobody_is_joined_or_dropped_in_silence(read):
    notes = []
    text = "name,pid,attempt,error\nAl,1,1,50\nAL,1,2,20\nAl,2,1,40\nAl,2,2,30\nBo,3,1,NA\n"
    assert list(read(text, tell=notes.append).by_subject()) == ["1", "2"]
    assert notes == ["Read: AL as Al.", "No errors, so left out: 3."]
    text = "name,surname,attempt,error\nAl,Li,1,50\nAl,Wu,1,40\n"
    assert list(read(text).by_subject()) == ["Al Li", "Al Wu"]


def test_split_uses_each_subjects_mean_at_attempt_three():
    rows = (("a", 3, 0.0), ("a", 3, 25.0), ("b", 3, 15.0), ("c", 3, 30.0), ("c", 4, 0.0))
    groups = People("x", rows).split()
    assert {name: list(each.by_subject()) for name, each in groups.items()} == {
        "fast": ["a"],
        "slow": ["b", "c"],
    }
    assert list(People("x", rows[:2]).split()) == ["fast"]
    assert "nobody is slow" in People("x", rows[:2]).split()["fast"].name
    with pytest.raises(InputError, match="d has no attempt 3"):
        People("x", (*rows, ("d", 1, 50.0))).split()
    with pytest.raises(InputError, match="subject column"):
        People("x", (("", 3, 10.0),)).split()
