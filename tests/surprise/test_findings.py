"""The paper's four findings, over many tours."""

import made
import numpy as np
import pytest

from sightwalk.core.sources import building_of, open_scene
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import MemorySettings, random_tour, walk_surprise
from sightwalk.core.surprise.calibration import calibrate


def opened(source):
    return building_of(Study(scene=open_scene(str(source))))


@pytest.fixture(scope="module")
def thirds():
    """(tours, 3) mean surprise in the sample villa, by block and rate of forgetting."""
    villa = opened("sample:savoye")
    tours, found = [random_tour(villa, 300, seed=seed) for seed in range(24)], {}
    for rate in (0, 0.05):
        walks = [walk_surprise(villa, tour, MemorySettings(forget=rate)) for tour in tours]
        for block in ("imb", "amb"):
            found[block, rate] = np.array([w[block].reshape(3, -1).mean(axis=1) for w in walks])
    return found


def clearly_positive(differences):
    return differences.mean() > 2 * differences.std(ddof=1) / len(differences) ** 0.5


def test_surprise_falls_with_experience(thirds):
    for block in ("imb", "amb"):
        assert clearly_positive(thirds[block, 0][:, 0] - thirds[block, 0][:, 2])


def test_forgetting_stops_the_fall(thirds):
    first, _, last = thirds["imb", 0.05].mean(axis=0)
    assert last > 0.95 * first
    for block in ("imb", "amb"):
        assert clearly_positive(thirds[block, 0.05][:, 2] - 1.5 * thirds[block, 0][:, 2])


def test_the_amb_stays_low(thirds):
    for rate in (0, 0.05):
        assert (thirds["amb", rate].mean(axis=0) < 0.15 * thirds["imb", rate].mean(axis=0)).all()


def test_doorways_beat_a_monotonous_passage(tmp_path):
    """A corridor 2 m wide, with six like rooms whose doorways are at x = 2.5, 7.5 and so on."""
    solids = made.shell(30, 6)
    for x in range(0, 30, 5):
        for part in ((x, x + 2, 2, 2.2), (x + 3, x + 5, 2, 2.2), (x + 4.9, x + 5.1, 2.2, 6)):
            solids.append(made.box(*part, 0, made.STOREY))
    building, gains = opened(made.write_obj(tmp_path / "corridor.obj", solids)), []
    for seed in range(16):
        walk = walk_surprise(building, random_tour(building, 200, seed=seed))
        from_door = np.abs(walk["x"] % 5 - 2.5)
        doorway = walk["surprise"][np.abs(walk["y"] - 2.1) < 0.4]
        passage = walk["surprise"][(walk["y"] < 1.5) & (from_door > 1.5)]
        gains.append(doorway.mean() - 2 * passage.mean())
    assert clearly_positive(np.array(gains))


def test_calibration_on_the_real_villa_is_in_the_reference_ranges(shared):
    villa = opened(shared / "buildings/savoye_obj/villa-savoye.obj")
    found = [calibrate(villa, random_tour(villa, 300, seed=seed)) for seed in range(5)]
    ranges = {"imb_best": (0.64, 0.88), "imb_average": (0.4, 0.6), "max_radius": (0.24, 0.39)}
    for name, (low, high) in ranges.items():
        assert low <= np.median([getattr(each, name) for each in found]) <= high
