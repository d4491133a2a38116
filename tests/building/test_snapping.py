import numpy as np
import pytest
import shapely

from sightwalk.core.building.geometry.segments import numbered
from sightwalk.core.building.geometry.snapping import faces_of, snap_rounded

GRID = 0.001


def soup(seed):
    """Lines that cross, overlap and end on each other, give or take a step or two of the grid."""
    random = np.random.default_rng(seed)
    ends = random.integers(0, 6, (40, 2, 2)) / 2
    ends += random.integers(-3, 4, ends.shape) * (random.random(ends.shape) < 0.3) * GRID / 2
    turn = seed % 2 * 0.3
    return ends @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]


@pytest.mark.parametrize("seed", range(40))
def test_lines_meet_only_at_corners_on_the_grid_and_stay_in_place(seed):
    lines = snap_rounded(given := soup(seed), GRID)
    assert np.abs(lines / GRID - np.rint(lines / GRID)).max() < 1e-6
    assert len(numbered(lines)[1]) == len(lines)
    # In whole steps, where the test of crossing is exact.
    assert shapely.multilinestrings(np.rint(lines / GRID)).is_simple
    whole = shapely.union_all(shapely.linestrings(given), grid_size=GRID)
    assert shapely.hausdorff_distance(shapely.multilinestrings(lines), whole, 0.5) < 2 * GRID


def test_a_wall_that_ends_on_a_slanting_one_parts_a_room():
    room = np.array([(0, 0), (7, 1), (7, 4), (0, 3), (0, 0)], float)
    wall = [[(1, 1 / 7 + 1e-9), (1, 3 + 1 / 7 - 1e-9)]]
    lines = np.concatenate([np.stack([room[:-1], room[1:]], axis=1), wall])
    areas = shapely.area(faces_of(snap_rounded(lines, GRID)))
    assert sorted(areas) == pytest.approx([3, 18], abs=0.01)


@pytest.mark.parametrize("lines", [[], [[(1, 1), (1, 1)]], [[(1, 1), (1, 1.0001)]]])
def test_lines_with_no_length_leave_nothing(lines):
    assert not len(faces_of(rounded := snap_rounded(np.reshape(lines, (-1, 2, 2)) * 1.0, GRID)))
    assert rounded.shape == (0, 2, 2)
