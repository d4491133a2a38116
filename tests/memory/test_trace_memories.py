import numpy as np
import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.memory import RBMM, Minerva2


def filled(memory, events):
    for event in events:
        memory.encode(event)
    return memory


def test_the_echo_follows_the_formulas_with_nil_components():
    random = np.random.default_rng(0)
    events = random.uniform(-1, 1, (50, 7)).round(1)
    memory = filled(RBMM(7, default_sigma=0.8, learning_rate=0.7), events)
    traces, probe = memory.traces, np.array([0.3, np.nan, 0, -1, 0.5, 0.1, 1])
    known = ~np.isnan(traces)
    assert known.mean() == pytest.approx(0.7, abs=0.08)
    assert (traces[known] == events[known]).all()
    likeness = np.exp(-np.nansum((traces - probe) ** 2, axis=1) / 0.8**2)
    active = np.where(likeness / 2 < 1e-4, 0, likeness / 2)
    assert 0 < np.count_nonzero(active) < 50
    echo = memory.probe(probe)
    assert echo.activations == pytest.approx(active)
    assert echo.intensity == pytest.approx(active.sum())
    assert echo.content == pytest.approx(active @ np.nan_to_num(traces) / (active @ known))
    assert memory.familiarity(probe) == pytest.approx(likeness[likeness >= 1e-4].sum())
    assert [memory.following(0), memory.following(49)] == [1, None]


def test_an_empty_memory_knows_nothing():
    memory = RBMM(2, "ab")
    assert np.isnan(memory.probe([0, None]).content).all()
    assert memory.chances([0, 0]) == {"a": 0.5, "b": 0.5}
    assert Minerva2(2).reprobe([1, 1]).tolist() == [0, 0]


def test_feedback_reaches_the_active_traces_that_share_the_action():
    memory = RBMM(1, "ab", default_sigma=0.5, sigma_scalar=0.2, utility_scalar=0.4)
    for place, action in [(-1, "a"), (0.5, "a"), (1, "b"), (1, "a")]:
        memory.encode([place], action)
    memory.probe([-1])
    memory.feedback(False)
    assert memory.utilities == pytest.approx([0.5, 0.5 * (1 - 0.2 / np.e), 0.5, 0.4])
    assert memory.radii == pytest.approx([0.5, 0.4, 0.5, 0.4])
    echo, radii = memory.probe([1]), memory.radii
    memory.encode([1], "b")
    memory.feedback(True)
    assert memory.utilities[[2, 4]] == pytest.approx(0.6)
    assert memory.radii == pytest.approx([*radii, echo.activations @ radii / echo.intensity])


def test_a_trace_that_forgot_its_action_is_not_updated():
    memory = RBMM(1, "ab", learning_rate=0)
    memory.encode([1], "a")
    memory.feedback(False)
    assert memory.utilities == [0.5]
    assert memory.chances([1]) == {"a": 0.5, "b": 0.5}


def test_recommending_by_chance_and_by_the_greatest():
    memory = RBMM(1, "abc")
    for action in "aaabcc":
        memory.encode([0], action)
    draws = [memory.recommend([0], among="ab") for _ in range(1000)]
    assert draws.count("a") == pytest.approx(750, abs=50)
    assert {memory.recommend([0], greatest=True) for _ in range(20)} == {"a"}


def test_it_learns_a_task_that_is_no_maze():
    memory, random = RBMM(2, [True, False], default_sigma=0.5), np.random.default_rng(1)
    right = []
    for point in random.uniform(-1, 1, (500, 2)):
        answer = memory.recommend(point, greatest=True)
        right.append(answer == (point.prod() > 0))
        memory.encode(point, answer)
        memory.feedback(right[-1])
    assert np.mean(right[-150:]) > 0.75


def test_minerva_follows_its_formulas():
    random = np.random.default_rng(0)
    memory = filled(Minerva2(9, learning_rate=0.8), random.integers(-1, 2, (40, 9)))
    traces, probe = memory.traces, random.integers(-1, 2, 9)
    active = (traces @ probe / ((traces != 0) | (probe != 0)).sum(axis=1)) ** 3
    echo = memory.probe(probe)
    assert echo.intensity == pytest.approx(active.sum())
    assert echo.content == pytest.approx(active @ traces)


def test_opposite_traces_mislead_only_minerva():
    event = np.array([1, -1, 1, 1, -1, 1])
    assert filled(Minerva2(6), [-event]).probe(event).content == pytest.approx(event)
    assert filled(Minerva2(6), [event, -event]).probe(event).intensity == 0
    assert filled(RBMM(6), [-event]).probe(event).intensity == 0
    assert filled(RBMM(6), [event, -event]).familiarity(event) == 1


def test_only_minerva_drifts_from_the_nearest_trace_to_a_cluster():
    cluster, outlier, probe = (np.where(np.arange(20) < flips, -1, 1) for flips in (0, 5, 4))
    events = [cluster] * 5 + [outlier]
    assert (np.sign(filled(Minerva2(20), events).reprobe(probe)) == cluster).all()
    memory = filled(RBMM(20), events)
    for _ in range(5):
        probe = memory.probe(probe).content
        assert probe == pytest.approx(outlier, abs=0.01)


def test_only_minerva_cannot_match_a_zero():
    assert filled(Minerva2(2), [[0, 0]]).probe([0, 0]).intensity == 0
    assert filled(RBMM(2), [[0, 0]]).familiarity([0, 0]) == 1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: RBMM(2).probe([1]), "2 components"),
        (lambda: RBMM(2).probe([1, np.inf]), "between -1 and 1"),
        (lambda: RBMM(2).probe("ab"), "numbers"),
        (lambda: RBMM(2, "ab").encode([1, 1], "c"), "not among"),
        (lambda: RBMM(2, "ab").feedback(True), "awaits"),
        (lambda: RBMM(2).recommend([0, 0]), "no action"),
        (lambda: RBMM(2, default_sigma=0), "sigma"),
        (lambda: Minerva2(2, learning_rate=2), "learning rate"),
        (lambda: Minerva2(1).encode([0.5]), "only -1, 0 and 1"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()
