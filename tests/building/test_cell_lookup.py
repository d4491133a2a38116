from itertools import pairwise

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, scene_from_segments
from sightwalk.core.building.cell_lookup import cells_at, viewpoint_near


@pytest.mark.parametrize(
    ("foot", "lean"),
    [
        (3.03, 0.5),
        (4.0, 0),
        (4.025, 0),
        (2, 1),
        (4.01, 0.01),
    ],
)
def test_every_point_takes_a_cell_on_its_own_side_of_a_thin_wall(foot, lean):
    corners = [[0, 0], [8, 0], [8, 4], [0, 4], [0, 0]]
    building = Building(
        scene_from_segments([*pairwise(corners), ([foot, 0], [foot + 4 * lean, 4])])
    )
    random = np.random.default_rng(1)
    xs, ys = random.uniform(-0.3, 8.3, 900), random.uniform(-0.3, 4.3, 500)
    x, y = np.meshgrid(xs, ys)
    inside = (abs(x - 4) < 4) & (abs(y - 2) < 2)
    for spacing in (0.1, 0.25, 1.0):
        grid = building.grid(spacing)
        left = grid.points[:, 0] < foot + lean * grid.points[:, 1]
        cells = cells_at(building, grid, 0, xs, ys)
        assert (left[cells] == (x < foot + lean * y))[cells >= 0].all()
        assert (cells[~inside] < 0).all()
        assert (cells[inside] >= 0).mean() > 0.999
    assert cells_at(building, grid, 0, np.array([-1e9]), np.array([1e9])).item() == -1


def test_a_viewpoint_is_the_very_point_unless_that_is_inside_a_wall():
    building = made.building(made.two_rooms())
    assert viewpoint_near(building, 3.93, 0.7, 0) == pytest.approx((3.93, 0.7, 0))
    assert viewpoint_near(building, 3.97, 0.7, 0)[0] < 3.95
