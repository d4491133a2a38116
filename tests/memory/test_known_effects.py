"""The tasks of benchmarks/memories.py, against closed forms and the effects that they report."""

import importlib
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from sightwalk.core.memory import RBMM, Minerva2

BROAD = partial(RBMM, default_sigma=2.2)


@pytest.fixture
def tasks(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("memories")


def test_intensity_by_frequency_has_its_closed_form(tasks):
    times, frequencies = [0, 1, 5] * 4, np.array([0, 1, 5])
    minerva, rbmm = (
        tasks.Subjects(kind, 40, 0).intensities(times, frequencies) for kind in (Minerva2, BROAD)
    )
    # Half of 20 components are stored: the mean of (stored / 20)³ is 0.14375. Other items cancel.
    assert minerva.mean(axis=1) == pytest.approx(0.14375 * frequencies, abs=0.05)
    # An item's own traces lie at distance 0. Of another's components, a quarter each add 4.
    stray = (0.75 + 0.25 * np.exp(-4 / 2.2**2)) ** 20
    expected = 0.5 * (frequencies + stray * (sum(times) - frequencies))
    assert rbmm.mean(axis=1) == pytest.approx(expected, abs=0.08)
    assert minerva[2].std() > 1.3 * minerva[0].std()
    assert rbmm[2].std() < 1.15 * rbmm[0].std()


@pytest.mark.parametrize("kind", [Minerva2, BROAD])
def test_both_memories_show_the_prototype_effects(tasks, kind):
    for name, (first, second) in tasks.prototypes(tasks.Subjects(kind, 60, 0)).items():
        assert second > first, name


@pytest.mark.parametrize("kind", [Minerva2, BROAD])
def test_longer_lists_and_stronger_neighbours_harm_recognition_in_both(tasks, kind):
    effects = tasks.recognition(tasks.Subjects(kind, 25, 0))
    length, _, strength, _, poor_learning = effects.values()
    assert length[1] > 1.2 * length[0] and strength[1] > 1.2 * strength[0]
    assert (poor_learning[1] > poor_learning[0] + 0.5) == (kind is BROAD)


def test_the_rbmm_mends_the_critique_but_drifts_if_its_traces_are_broad(tasks):
    assert [*tasks.critique(Minerva2).values()] == ["0%", "0.11", "Refused", "The five"]
    assert [*tasks.critique(RBMM).values()] == ["100%", "1.00", "0.50", "The lone one"]
    assert [*tasks.critique(BROAD).values()] == ["100%", "1.00", "0.50", "The five"]
