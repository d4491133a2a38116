from dataclasses import replace

import numpy as np
import pytest
from plain_agent import LEFT, RIGHT, plain_run

from sightwalk.core.errors import InputError
from sightwalk.core.maze import (
    PRESETS,
    STEPS,
    TWELVE,
    AgentSettings,
    ExperimentSettings,
    generate_maze,
    run_experiment,
    turn_maze,
    watch_run,
)
from sightwalk.core.work import set_threads, thread_count

MAZES = [turn_maze(turns) for turns in TWELVE]
AVERAGE = AgentSettings()
EXTENDED = AgentSettings(trace_link=0.6, contrast=0.7)
AGENTS = [
    AVERAGE,
    replace(EXTENDED, learning_rate=0.8),
    AgentSettings(memory="minerva"),
    AgentSettings(memory="minerva", learning_rate=0.6),
    AgentSettings(memory="none"),
    AgentSettings(learning_rate=0.6, choice="greatest"),
    AgentSettings(features=("isovist", "heading"), sigma_scalar=1, utility_scalar=1),
]


@pytest.mark.parametrize(
    ("preset", "reference"),
    [
        ("average", [50.0, 36.7, 24.9, 18.3, 14.3, 12.0]),
        ("fast", [50.0, 24.2, 13.5, 9.2, 7.2, 6.0]),
        ("slow", [50.0, 43.8, 32.2, 24.2, 18.9, 15.7]),
    ],
)
def test_the_presets_give_the_reference_curves(preset, reference):
    result = run_experiment(MAZES, PRESETS[preset], ExperimentSettings(runs=60_000))
    assert result.curve()["error_percent"] == pytest.approx(reference, abs=0.5)


@pytest.mark.parametrize("agent", [*PRESETS.values(), EXTENDED], ids=lambda agent: agent.name)
@pytest.mark.parametrize("turns", ["LRRLLR", "L", "RRRRRLLLLLRL"])
def test_a_turn_maze_is_walked_as_in_figure_10(agent, turns):
    run = watch_run(turn_maze(turns), agent, 6, seed=3)
    choices = iter([m for attempt in run.attempts for m in attempt.moments if m.probabilities])

    def choose(left):
        moment = next(choices)
        assert moment.probabilities == pytest.approx({"left": left, "right": 1 - left})
        return LEFT if moment.action == "left" else RIGHT

    errors, utility, radius = plain_run(turns, agent, 6, choose)
    assert [attempt.error_percent for attempt in run.attempts] == pytest.approx(errors)
    traces = run.traces(5, -1)
    assert traces["utility"] == pytest.approx(utility[:-1])
    assert traces["radius"] == pytest.approx(radius[:-1])


@pytest.mark.parametrize("agent", AGENTS)
def test_a_watched_run_is_that_run_of_the_batch_and_a_real_walk(agent):
    crossroads = generate_maze(5, 5, loops=1).with_start((2, 2))
    mazes = [MAZES[0], generate_maze(7, 5, 1), generate_maze(6, 6, 2, 0.3), crossroads]
    batch = run_experiment(mazes, agent, ExperimentSettings(24, 4, seed=5))
    for number in range(24):
        maze = mazes[number % 4]
        run = watch_run(maze, agent, 4, 5, number)
        assert [attempt.steps for attempt in run.attempts] == batch.steps[number].tolist()
        for attempt, error in zip(run.attempts, batch.error_percent[number], strict=True):
            cells = list(map(tuple, attempt.cells.tolist()))
            assert cells[0] == maze.start and cells[-1] in maze.goals
            for cell, step in zip(cells, np.diff(cells, axis=0), strict=False):
                assert STEPS.index(tuple(step)) in maze.exits(cell)
            wrong = [moment.wrong for moment in attempt.moments if moment.probabilities]
            assert error == pytest.approx(100 * np.mean(wrong))
        for index, moment in enumerate(run.attempts[2].moments[:3]):
            assert run.traces(2, index)["activation"].sum() == pytest.approx(moment.intensity)


@pytest.mark.parametrize("loops", [0, 0.15])
def test_memory_shortens_the_way_through_generated_mazes(loops):
    mazes = [generate_maze(8, 8, seed, loops) for seed in range(100, 120)]
    learner, guesser = (
        run_experiment(mazes, agent, ExperimentSettings(400, 10)).steps[:, -1].mean()
        for agent in (AVERAGE, AgentSettings(memory="none"))
    )
    assert learner < 0.7 * guesser


def test_minerva_holds_only_the_turns_that_led_to_the_goal():
    run = watch_run(turn_maze("LRRL"), AgentSettings(memory="minerva"), 3)
    assert run.traces(2, 0)["action"].tolist() == ["left", "right", "right", "left"] * 2


def test_forgetting_slows_learning():
    perfect, forgetful = (
        run_experiment(MAZES, replace(AVERAGE, learning_rate=rate), ExperimentSettings())
        for rate in (1, 0.5)
    )
    assert (perfect.steps[:, 0] == forgetful.steps[:, 0]).all()
    assert forgetful.error_percent[:, 2].mean() > perfect.error_percent[:, 2].mean() + 5


def test_the_tables_agree_whatever_the_thread_count():
    threads, results = thread_count(), []
    for count in (1, 3):
        set_threads(count)
        results.append(run_experiment(MAZES, AVERAGE, ExperimentSettings(100)))
    set_threads(threads)
    assert (results[0].steps == results[1].steps).all()
    curve, runs = results[0].curve()["error_percent"], results[0].per_run()
    assert results[0].by_junction()["error_percent"].reshape(6, 6).mean(1) == pytest.approx(curve)
    assert runs["error_percent"][runs["attempt"] == 2].mean() == pytest.approx(curve[1])
    assert runs["maze"][runs["run"] == 13][0] == TWELVE[1]


def test_a_corridor_without_junctions_has_no_errors():
    column, row = MAZES[0].start
    result = run_experiment(
        [MAZES[0].with_goals([(column, row + 1)])], AVERAGE, ExperimentSettings(1)
    )
    assert (result.steps == 1).all() and (result.error_percent == 0).all()


@pytest.mark.parametrize(
    ("mazes", "experiment", "message"),
    [
        ([], ExperimentSettings(), "needs a maze"),
        ([MAZES[0].toggled(MAZES[0].start, 1)], ExperimentSettings(), "cannot be reached"),
        ([generate_maze(32, 32)], ExperimentSettings(1_000_000), "at most .* runs"),
        ([generate_maze(32, 32)], ExperimentSettings(1, 100), "fewer attempts: at most"),
        ([generate_maze(50, 50, loops=1)], ExperimentSettings(1), "junctions"),
    ],
)
def test_what_cannot_be_run_is_refused(mazes, experiment, message):
    with pytest.raises(InputError, match=message):
        run_experiment(mazes, AVERAGE, experiment)


@pytest.mark.parametrize("choice", ["chance", "greatest"])
def test_minerva_follows_the_rule_of_choice(choice):
    run = watch_run(turn_maze("LRRLLR"), AgentSettings(memory="minerva", choice=choice), 2)
    # Junctions differ only in depth: by 4 components a step, up to 20, among 24 + 22.
    steps = abs(np.arange(6)[:, None] - np.arange(6))
    activations = (1 - 2 * np.minimum(4 * steps, 20) / 46) ** 3
    left = activations @ [turn == "L" for turn in "LRRLLR"] / activations.sum(axis=1)
    chances = [m.probabilities["left"] for m in run.attempts[1].moments if m.probabilities]
    assert chances == pytest.approx(left if choice == "chance" else left.round())
