import made
import numpy as np
import pytest

from sightwalk.core.building import CellMap
from sightwalk.core.surprise import MapSettings, arrival_map
from sightwalk.core.surprise.landmarks import rank_places


def hill(grid, x, y, height):
    return height * np.exp(-((grid.points[:, :2] - (x, y)) ** 2).sum(axis=1) / 2)


def ranked(grid, values):
    return rank_places(CellMap(grid, {"surprise": values}))


@pytest.fixture(scope="module")
def hall():
    return made.building(made.shell(24, 6)).grid(0.25)


def test_hills_are_ranked_through_noise(hall):
    noise = np.random.default_rng(0).normal(0, 0.2, len(hall.points))
    values = hill(hall, 4, 3, 3) + hill(hall, 12, 3, 9) + hill(hall, 20, 3, 6) + noise
    found = ranked(hall, values).landmarks
    assert [each.point[0] for each in found] == pytest.approx([12, 20, 4], abs=0.3)
    # A blur of 0.5 m leaves 1 / (1 + 0.5²) of a hill that is 1 m wide.
    assert [each.prominence for each in found] == pytest.approx([7.2, 4.8, 2.4], abs=0.3)


@pytest.mark.parametrize("spread", [0, 1])
def test_noise_and_flat_floor_have_no_places(hall, spread):
    assert not ranked(hall, np.random.default_rng(1).normal(5, spread, len(hall.points))).places


def test_a_wall_parts_one_hill_into_two():
    for solids, count in ((made.shell(8, 4), 1), (made.two_rooms(), 2)):
        grid = made.building(solids).grid(0.25)
        assert len(ranked(grid, hill(grid, 4, 3.9, 5)).landmarks) == count


def test_stretches_are_ranked_by_length():
    grid = made.building(made.shell(80, 1.5)).grid(0.25)
    x = grid.points[:, 0]
    low = (x < 9) | ((x > 30) & (x < 50)) | ((x > 60) & (x < 62))
    found = ranked(grid, np.where(low, 0.0, 2.0)).stretches
    assert [each.length for each in found] == pytest.approx([20, 9], abs=2)
    assert found[0].point[0] == pytest.approx(40, abs=0.5)


def test_mirrored_rooms_have_mirrored_landmarks_for_any_seed():
    building = made.building(made.two_rooms())
    first, second = (
        np.array([each.point for each in rank_places(arrival_map(building, settings)).landmarks])
        for settings in (MapSettings(seed=0), MapSettings(seed=1))
    )
    assert len(first) == len(second) >= 2
    for other in (second, second * (-1, 1, 1) + (8, 0, 0)):
        assert np.linalg.norm(first[:, None] - other, axis=2).min(axis=1).max() < 0.6
