"""Every choice here is the agent's or made up."""

from dataclasses import replace

import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.export import export_table
from sightwalk.core.maze import (
    AgentSettings,
    ExperimentSettings,
    generate_maze,
    run_experiment,
    save_maze,
    turn_maze,
)
from sightwalk.core.maze.choice_table import COLUMNS
from sightwalk.core.maze.people import People, read_people
from sightwalk.core.maze.traversal import Traversal

MAZES = [
    turn_maze("LRRL"),
    replace(generate_maze(5, 4, 1), name="tree"),
    replace(generate_maze(5, 5, 2, 0.5).with_start((2, 2)), name="loops"),
]
PLAIN = """subject,maze,attempt,junction,turn,correct
Al,LR,1,1,right,0
Al,LR,1,2,right,1
Al,LR,2,1,left,1
Al,LR,2,2,right,1
Bo,LR,1,1,right,0
Bo,LR,1,2,left,0
"""


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "choices.csv").write_text(text, "utf-8")
        return read_people(tmp_path / "choices.csv", **options)

    return read


@pytest.mark.parametrize("columns", [COLUMNS, COLUMNS[:6]])
def test_the_agents_choices_come_back_whole(tmp_path, columns):
    runs = run_experiment(MAZES, AgentSettings(), ExperimentSettings(12, 3))
    table = runs.choices()
    assert len(table["turn"]) == runs.turns[0].sum()
    export_table(tmp_path / "runs.csv", {name: table[name] for name in columns})
    save_maze(tmp_path / "tree.maze", MAZES[1])
    people = read_people(tmp_path / "runs.csv", mazes=MAZES[2:] * ("layout" not in columns))
    assert people.traversals == tuple(runs.traversals())
    assert [each.maze for each in people.traversals[:9:3]] == MAZES
    assert [error for *_, error in people.rows] == pytest.approx(runs.error_percent.ravel())
    for name, column in runs.by_junction().items():
        assert people.by_junction()[name] == pytest.approx(column)


def test_times_labels_and_an_unfinished_attempt_survive_sorting(tmp_path):
    wandering = Traversal("=A", "L", 1, "NNWESNEWWWNNW", "", (1.5,), 2, "dim", "old")
    people = People.of("made", [wandering, replace(wandering, attempt=2, path="NNW", times=())])
    export_table(path := tmp_path / "made.csv", {n: c[::-1] for n, c in people.choices().items()})
    assert set(read_people(path).traversals) == set(people.traversals)
    assert people.rows == (("=A", 1, 100),)
    assert list(people.groups("condition")) == ["dim"]


@pytest.mark.parametrize(
    "text",
    [
        "My class\n\n" + PLAIN.upper().replace(",", ";") + "Total;;;;;3\n",
        PLAIN.replace("right", "R").replace("left", "l").replace(",0\n", ",FALSE\n"),
        PLAIN.replace("subject", "Participant ID").replace("attempt", "Trial"),
        PLAIN.replace("Al,LR,1,2", ",,,2").replace("Al,LR,2", ",,2"),
        PLAIN.replace("1,1,right,0\n", "1,1,right,0\n,,,1,left,1\n"),
        PLAIN.replace("LR", "Maze A"),
        "\n".join(line.rsplit(",", 1)[0] for line in PLAIN.splitlines()),
    ],
)
def test_a_table_reads_the_same_however_it_is_typed(read, text):
    people = read(text)
    assert [row[1:] for row in people.rows] == [(1, 50), (2, 0), (1, 100)]
    assert [len(own.traversals) for own in people.by_subject().values()] == [2, 1]
    assert [t.choices[0].turn for t in people.traversals] == ["right", "left", "right"]


def test_a_maze_walked_again_under_another_condition_is_another_visit(read):
    text = PLAIN.replace("Bo,", "dim,Al,").replace("\nAl,", "\nlit,Al,")
    visits = [(t.condition, t.block) for t in read("condition," + text).traversals]
    assert visits == [("lit", 1), ("lit", 1), ("dim", 2)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2,1,left,1", "2,1,left,0", "Al LR attempt 2, from line 4"),
        ("2,1,left,1", "2,1,ahead,1", "from line 4"),
        ("2,1,left,1", "2,1,up,1", 'line 4 has "up" for turn'),
        ("Al,LR,2,1,left,1\n", "", "missing or repeated"),
        ("Bo", "Al", "block column"),
        ("2,1,left", "2,0,left", "Count junctions from 1"),
        ("Bo,LR,1,1,right", "Bo,lab,1,1,ahead", '"lab" is not known'),
    ],
)
def test_a_table_that_contradicts_its_maze_is_refused(read, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(PLAIN.replace(old, new))
