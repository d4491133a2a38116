from dataclasses import replace

import pytest
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.errors import InputError
from sightwalk.core.export import export_table
from sightwalk.core.maze import open_maze
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People, read_people
from sightwalk.core.maze.traversal import Traversal
from sightwalk.core.study.file import open_study, save_study
from sightwalk.core.study.state import Study

RIGHT, WRONG = "NNWWNNW", "NNEWWWNNW"


def walks(name, seconds, *paths, block=2, condition="A"):
    return [
        Traversal(name, "L", at, path, "", (seconds + at,), block, condition)
        for at, path in enumerate(paths, 1)
    ]


ANA = walks("Ana", 1.5, WRONG, block=1, condition="practice") + walks("Ana", 1.25, WRONG, RIGHT)
OTHER_ANA = walks("ANA", 7.5, WRONG, RIGHT)  # the same turns, at other times
BO = walks("=Bo", 3.0, RIGHT, RIGHT, "NNE", condition="B")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / f"{name}.csv"
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, str):
            path.write_text(content)
        else:
            export_table(path, People.of(name, content).choices())
        return path

    return write


def names(people):
    return [each.name for each in people.subjects()]


def test_practice_is_kept_but_does_not_count(write):
    people = read_people(write("one", ANA + BO))
    assert people == People.of("one", ANA + BO)
    assert (people.practice, people.traversals) == ((ANA[0],), (*ANA[1:], *BO))
    assert people.curve()["error_percent"].tolist() == [50, 0]
    assert list(people.groups("condition")) == ["A", "B"]


def test_namesakes_are_kept_apart_and_copies_count_once(write):
    one, two, notes = write("one", ANA + BO), write("two", OTHER_ANA), []
    merged = read_people([one, two, two, one], tell=notes.append)
    assert names(merged) == ["Ana", "=Bo", "ANA (two)"]
    assert len(merged.rows) == 6
    assert "kept apart: ANA (two)." in " ".join(notes)
    assert "Repeated in one, so counted once: Ana, =Bo." in notes
    both = write("both", [*merged.practice, *merged.traversals])
    assert len(read_people([two, both, one]).rows) == 6
    third = write("elsewhere/two", walks("Ana", 20.0, RIGHT))
    assert names(read_people([one, two, third]))[-1] == "Ana (two 2)"


def test_a_later_export_replaces_an_earlier_but_copies_that_diverge_are_refused(write):
    early, late = write("early", [ANA[0], replace(ANA[1], path="NNE")]), write("late", ANA)
    for files in ([early, late], [late, early]):
        assert read_people(files).subjects() == People.of("", ANA).subjects()
    shared = Traversal("Ana", "LL", 1, "NNWWNNWWSS", "", (1.0, 2.0), 9)
    with pytest.raises(InputError, match="shares attempts"):
        People.of("a", [shared, ANA[1]]).merged(People.of("b", [shared, ANA[2]]))


def test_errors_that_agree_by_luck_are_two_people(write):
    head = "subject,attempt,error %\n"
    one, two = write("one", f"{head}1,1,50\n2,1,33\n"), write("two", f"{head}1,1,50\n2,1,17\n")
    assert names(read_people([one, two])) == ["1", "2", "1 (two)", "2 (two)"]
    assert names(read_people([one, one])) == ["1", "2"]
    means = [write(name, "attempt,error %\n1,50\n2,20\n") for name in ("mean", "copy")]
    assert len(read_people(means).rows) == 2


def test_errors_keep_their_maze_and_condition(write):
    text = (
        "PID;Maze;Condition;Trial;Error %\na;LR;dark;1;50\n;;;2;40\na;RL;Lit;1;30\nb;LR;lit;1;20\n"
    )
    people = read_people(write("labelled", text))
    assert people.table()["maze"].tolist() == ["LR", "LR", "RL", "LR"]
    curves = {n: [*g.curve()["error_percent"]] for n, g in people.groups("condition").items()}
    assert curves == {"dark": [50, 40], "Lit": [25]}


@pytest.mark.parametrize("table", [People.table, People.choices])
def test_a_subject_who_is_left_out_counts_nowhere_and_is_lost_nowhere(tmp_path, table):
    everyone = People.of("all", ANA + BO)
    people = everyone.leaving_out({"=bo": "=felt sick, twice"})
    assert people.traversals == tuple(ANA[1:])
    assert people.leaving_out({"=Bo": ""}) == everyone
    export_table(tmp_path / "out.csv", table(people))
    again = read_people(tmp_path / "out.csv")
    assert (again.rows, again.labels) == (people.rows, people.labels)
    assert [(s.reason, len(s.rows)) for s in again.left_out] == [("=felt sick, twice", 2)]
    assert everyone.merged(again).left_out == people.left_out
    with pytest.raises(InputError, match='no subject "Cy"'):
        people.leaving_out({"Cy": "late"})
    with pytest.raises(InputError, match="no finished attempt that counts"):
        people.leaving_out({"Ana": "late"}).groups("all")


def test_the_command_merges_studies_and_tables(write, tmp_path):
    held = Comparisons(people=People.of("lab", ANA + BO).leaving_out({"=Bo": "ill"}))
    save_study(study := tmp_path / "lab.sightwalk", Study(maze=open_maze("L")).having(held))
    assert open_study(study).study.get(Comparisons) == held
    files = study, write("two", OTHER_ANA), "-o", tmp_path / "all.csv"
    result = CliRunner().invoke(main, ["people", *map(str, files), "--leave-out", "ana", "late"])
    assert result.exit_code == 0, result.output
    merged = read_people(tmp_path / "all.csv")
    reasons = {each.name: each.reason for each in merged.subjects()}
    assert reasons == {"ANA (two)": "", "Ana": "late", "=Bo": "ill"}
    assert merged.subject("Ana").traversals == tuple(ANA)
