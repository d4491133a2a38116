"""Every choice here is the agent's or made up."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.maze import (
    PRESETS,
    AgentSettings,
    ExperimentSettings,
    generate_maze,
    run_experiment,
    turn_maze,
    watch_run,
)
from sightwalk.core.maze.fitting import fit_agent, fit_groups, why_not_choices
from sightwalk.core.maze.lab import THE_TWELVE
from sightwalk.core.maze.likelihood import Likelihood
from sightwalk.core.maze.people import People
from sightwalk.core.maze.replay import Replay
from sightwalk.core.maze.rivals import compare_rivals
from sightwalk.core.maze.split_chance import split_chance, split_verdict
from sightwalk.core.maze.traversal import Traversal, layout_of
from sightwalk.core.work import Cancelled, Watcher, watching

AVERAGE = AgentSettings()
AGENTS = [
    AVERAGE,
    replace(PRESETS["fast"], lapse=0.2),
    AgentSettings(trace_link=0.6, contrast=0.7),
    AgentSettings(memory="minerva"),
    AgentSettings(memory="none"),
    AgentSettings(features=("depth", "isovist")),
]
MAZES = [
    *THE_TWELVE[:2],
    generate_maze(7, 6, 1),
    generate_maze(6, 6, 2, 0.3),
    generate_maze(5, 5, 0, 1).with_start((2, 2)),
]


def made_by(agent, subjects, walks, seed=1, mazes=THE_TWELVE[:2]):
    runs = run_experiment(mazes, agent, ExperimentSettings(subjects * walks, seed=seed))
    made = [
        replace(t, subject=f"{seed}.{int(t.subject) // walks}", block=int(t.subject))
        for t in runs.traversals()
    ]
    return People.of("agent", made)


def chances(maze, *paths, agent=AVERAGE):
    made = [Traversal("", maze.name, n, path, layout_of(maze)) for n, path in enumerate(paths, 1)]
    return Replay(made).chances(agent)


@pytest.mark.parametrize("agent", AGENTS)
def test_replaying_the_agent_gives_the_chances_that_it_had(agent):
    runs = run_experiment(MAZES, agent, ExperimentSettings(2 * len(MAZES), 4))
    had = [
        moment.probabilities[moment.action]
        for run, maze in enumerate(MAZES * 2)
        for attempt in watch_run(maze, agent, 4, run=run).attempts
        for moment in attempt.moments
        if moment.probabilities
    ]
    found = Replay(list(runs.traversals())).chances(agent)
    assert np.sort(found) == pytest.approx(np.sort(had))


def test_a_dead_end_seen_from_afar_and_retraced_steps_change_nothing():
    maze, left = turn_maze("L"), "WWNNW"
    plain = chances(maze, "NNEENNEWSSWW" + left, "NN" + left)
    assert plain[0] == 0.5 < plain[1] < 1
    for path in ("NNEW", "NNEENSWW", "NSNNEWEEWWSNWE"):
        assert chances(maze, path + left, "NN" + left) == pytest.approx(plain)


def test_a_right_turn_that_is_given_up_and_taken_again_is_rewarded_again():
    maze, left = turn_maze("L"), "WWNNW"
    dithering = chances(maze, "NNWEEENNEWSSWW" + left, "NN" + left)
    assert dithering[1] > chances(maze, "NNEW" + left, "NN" + left)[1]


def test_links_learn_a_sequence_of_turns_where_every_junction_looks_the_same():
    maze, blind = turn_maze("LRLRLR"), AgentSettings(features=("percept",))
    walks = run_experiment([maze], AVERAGE, ExperimentSettings(10)).traversals()
    faultless = [next(each.path for each in walks if each.error_percent == 0)] * 5
    plain, linked = (
        chances(maze, *faultless, agent=replace(blind, trace_link=link))[-5:] for link in (0, 0.9)
    )
    assert plain == pytest.approx(0.5, abs=0.05)
    assert linked.min() > 0.6


def test_comparing_models_keeps_the_rbmms_extensions():
    agent = AgentSettings(trace_link=0.5)
    rivals, likelihood, best = compare_rivals(Replay(made_by(agent, 1, 1).traversals), agent, "")
    assert likelihood.agent_at(best).trace_link == 0.5
    for rival in rivals:
        assert rival.facts(rival)["trace_link"] == (0.5 if rival.agent.memory == "rbmm" else None)


def test_a_fold_is_scored_by_a_fit_to_the_other_subjects():
    truth = AgentSettings(memory="minerva", lapse=0.3)
    made = made_by(truth, 4, 3).traversals
    likelihood = Likelihood(Replay(made), truth, "")
    fitted, own = likelihood.by_fold(likelihood.best(), 2)
    others = Likelihood(Replay([t for t in made if t.subject in ("1.1", "1.3")]), truth, "")
    best = others.best()
    last = Replay([t for t in made if t.subject == "1.2"]).chances(others.agent_at(best))
    assert fitted[[0, 2]] == pytest.approx(best.log_likelihood)
    assert own[2] == pytest.approx(np.log(last).sum(), abs=0.05)


def test_an_agent_that_always_lapses_guesses():
    runs = run_experiment(THE_TWELVE, AgentSettings(lapse=1), ExperimentSettings(120))
    blind = run_experiment(THE_TWELVE, AgentSettings(memory="none"), ExperimentSettings(120))
    assert (runs.error_percent == blind.error_percent).all()


def test_parameters_come_back_from_choices():
    truth = AgentSettings(lapse=0.1)
    fit = fit_agent(people := made_by(truth, 25, 4), AVERAGE)
    assert (fit.method, fit.choices) == ("choices", 25 * 4 * 36)
    for name, (low, high) in fit.intervals.items():
        assert low < getattr(fit.agent, name) < high < low + 0.8
        assert getattr(fit.agent, name) == pytest.approx(getattr(truth, name), abs=0.2)
    replay = Replay(people.traversals)
    assert fit.log_likelihood == pytest.approx(np.log(replay.chances(fit.agent)).sum(), abs=0.3)
    assert fit.log_likelihood > np.log(replay.chances(truth)).sum()
    assert fit.rmse < 3


def test_an_interval_ends_where_the_likelihood_has_fallen_enough():
    replay = Replay(made_by(AgentSettings(lapse=0.2), 1, 30).traversals)
    likelihood = Likelihood(replay, AVERAGE, "")
    best, intervals = likelihood.intervals(likelihood.best())
    agent = likelihood.agent_at(best)
    for name, ends in intervals.items():
        # With the others held still it falls at least as far as the profile does.
        for end in set(ends) - {0, 1}:
            height = np.log(replay.chances(replace(agent, **{name: end}))).sum()
            assert best.log_likelihood - height > 1.7


def test_subjects_who_disagree_widen_the_interval():
    mixed = made_by(PRESETS["fast"], 2, 12).traversals
    mixed += made_by(AgentSettings(lapse=0.8), 2, 12, seed=2).traversals
    pooled = [replace(t, subject="", block=t.block + 99 * (t.subject > "2")) for t in mixed]
    widths = []
    for traversals in (mixed, pooled):
        likelihood = Likelihood(Replay(traversals), AVERAGE, "")
        widths.append(np.ptp(likelihood.intervals(likelihood.best())[1]["lapse"]))
    assert widths[0] > 2 * widths[1]


def test_the_model_that_made_the_choices_wins():
    truth = PRESETS["fast"]
    fit = fit_groups(made_by(truth, 3, 16), AVERAGE, compare=True)["all"]
    best, held = fit.rivals[0], max(fit.rivals, key=lambda each: each.held_out)
    assert (best.agent.memory, best.agent.features) == (truth.memory, truth.features)
    assert held is best and best.held_out < best.log_likelihood + 1e-6
    assert fit.agent.features == truth.features
    (none,) = (rival for rival in fit.rivals if rival.agent.memory == "none")
    assert none.aic == pytest.approx(2 * fit.choices * math.log(2))
    assert none.held_out == pytest.approx(none.log_likelihood)


def test_minervas_lapses_are_found():
    truth = AgentSettings(memory="minerva", lapse=0.3)
    likelihood = Likelihood(Replay(made_by(truth, 1, 200).traversals), truth, "")
    assert likelihood.agent_at(likelihood.best()).lapse == pytest.approx(0.3, abs=0.1)


def test_a_split_is_called_real_only_when_learners_differ():
    runs = run_experiment(THE_TWELVE[:2], AVERAGE, ExperimentSettings(2000))
    alike = [split_chance(made_by(AVERAGE, 10, 2, seed), runs, 0) for seed in range(1, 13)]
    assert 0.25 < np.mean(alike) < 0.8
    assert "no more than chance" in split_verdict(max(alike))
    rows = made_by(PRESETS["fast"], 8, 4).rows + made_by(PRESETS["slow"], 8, 4, seed=2).rows
    assert split_chance(People("curves alone", rows), runs, 0) < 0.01


def test_refusals_progress_and_cancelling():
    people = made_by(AVERAGE, 2, 1)
    with pytest.raises(InputError, match="attempt 3 at LLRLRR but no 2"):
        fit_agent(People.of("gap", [t for t in people.traversals if t.attempt != 2]), AVERAGE)
    with pytest.raises(InputError, match="errors, but no choices"):
        fit_groups(People("curves", people.rows), AVERAGE, compare=True)
    with pytest.raises(InputError, match="learning rate of 1"):
        fit_groups(people, AgentSettings(learning_rate=0.5), method="choices")
    assert "only some" in why_not_choices(people.merged(People("Al", (("", 1, 50.0),))), AVERAGE)
    watcher = Watcher(lambda stage, done: done > 0.2 and watcher.cancel.set())
    with watching(watcher), pytest.raises(Cancelled):
        fit_agent(people, AVERAGE)
