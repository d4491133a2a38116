import pytest

from sightwalk.core.export import export_table
from sightwalk.core.maze import TWELVE, AgentSettings, centres, open_maze, turn_maze, watch_run
from sightwalk.core.maze.people import People, read_people
from sightwalk.core.maze.person import Trial, unseen_maze
from sightwalk.core.maze.protocol import MazeVisit
from sightwalk.core.maze.traversal import choices_in, error_of

GENERAL = [f"generate:7x6:{seed}:{loops}" for seed in range(5) for loops in (0, 0.2, 1)]


@pytest.mark.parametrize("source", [*TWELVE, *GENERAL])
def test_replaying_the_agent_gives_its_errors(source):
    maze = open_maze(source)
    if source in GENERAL:
        maze = maze.with_start((2, 1))  # where turning round is a choice
    run, trial = watch_run(maze, AgentSettings(), 6, seed=3), Trial(MazeVisit(maze, 1))
    for attempt in run.attempts:
        trial.begin_attempt()
        for x, y in centres(attempt.cells):
            trial.move_to(x, y)
        assert trial.cells == list(map(tuple, attempt.cells.tolist()))
    assert trial.errors == pytest.approx([attempt.error_percent for attempt in run.attempts])
    assert trial.is_over


def error_percent(maze, cells):
    return error_of(choices_in(maze, cells))


def test_retracing_a_right_turn_is_an_error_only_with_a_wrong_one():
    maze = turn_maze("L")
    stem = [(3, 0), (3, 1), (3, 2)]
    left = [(2, 2), (1, 2), (1, 3), (1, 4), (0, 4)]
    assert error_percent(maze, [*stem, (2, 2), (3, 2), (3, 1), (3, 2), *left]) == 0
    assert error_percent(maze, [*stem, (2, 2), (3, 2), (4, 2), (3, 2), *left]) == 100
    assert error_percent(maze, [*stem, *[(4, 2), (3, 2)] * 3, *left]) == 100


def test_leaning_is_no_turn_and_the_goal_shows_only_after_the_last():
    trial = Trial(MazeVisit(turn_maze("L"), 1))
    for x, y in [(7, 3), (7, 5), (8.3, 5), (7, 5)]:
        trial.move_to(x, y)
        assert trial.goal_ahead() is None
    trial.move_to(5, 5)
    assert trial.goal_ahead() == (0, 4)
    trial.move_to(1, 9)
    trial.move_to(3, 9)
    assert trial.errors == [0]


def test_the_unseen_maze_is_unseen():
    twelve = [turn_maze(turns) for turns in TWELVE]
    assert unseen_maze(twelve[1:]) == twelve[0]
    assert unseen_maze(twelve) in twelve


@pytest.mark.parametrize("name", ["=1+1", "007", "NA", 'Zoë; "Z", jr'])
def test_walks_join_other_data_and_survive_an_export(tmp_path, name):
    walked = ((name, 1, 100 / 3), (name, 2, 0.0))
    older = People("study", (("b", 1, 9.0), *walked), walked)  # as the first release saved it
    people = People("class", (("", 1, 50.0), ("", 2, 20.0))).keeping(older)
    export_table(path := tmp_path / "people.csv", people.table())
    assert "\n=" not in path.read_text()
    again = read_people(path)
    assert [each.lstrip("'") for each in again.by_subject()] == ["class", name]
    assert again.samples() == pytest.approx(people.samples())
    assert again.keeping(older).rows == people.rows
    assert People("other", (("a", 1, 5.0),)).keeping(older).rows == (("a", 1, 5.0), *walked)
