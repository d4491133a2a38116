from itertools import pairwise

import made
import numpy as np
import pytest
import shapely

from sightwalk.core.building import Building, CellMap, ImportSettings, scene_from_segments
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene


def test_a_room_is_mapped_to_within_a_body_of_its_walls():
    (storey,) = made.building(made.shell(8, 4)).storeys
    assert storey.elevation == 0
    assert storey.walkable_area == pytest.approx(7.6 * 3.6)


def test_floors_may_face_down():
    flipped = [solid[:, ::-1] for solid in made.straight_stair()]
    assert made.building(flipped).storeys == made.building(made.straight_stair()).storeys


def test_the_inside_of_a_pier_is_not_a_room():
    building = made.building([*made.shell(10, 8), made.box(3, 6, 3, 6, 0, 3)])
    assert len(building.regions) == 1


def test_lawn_and_eaves_are_walked_but_not_mapped():
    house = made.two_rooms()
    house[1] = made.box(-0.2, 0, 1, 4, 0, 3)  # leaves a front door
    site = [made.box(-10, 18, -10, 14, -0.3, -0.05), made.box(-1, 9, -1, 5, 3.2, 3.3)]
    building = made.building(house + site)
    x, y, z = building.grid(0.25).points.T
    assert z.max() == 0 and x.max() < 8 and y.max() < 4 and x.min() > -1.1
    assert len(building.regions) == 1
    assert building.route([[-2, 0.5], [7, 2]])[0, 0] == pytest.approx(-2, abs=0.1)


def test_a_terrace_is_mapped():
    solids = made.straight_stair()
    solids[5] = made.box(-0.2, 4, -0.2, 5.2, 6, 6.2)  # half the roof
    x, _, z = made.building(solids).grid(0.25).points.T
    assert x[z == 3].max() > 7.5


@pytest.mark.parametrize("scale", [1, 0.01, 0.001, 0.0254, 0.3048])
@pytest.mark.parametrize("up", ["y", "z"])
def test_unit_and_up_axis_are_found(scale, up):
    triangles = np.concatenate(made.two_rooms()) / scale
    if up == "y":
        triangles = triangles[..., [0, 2, 1]] * (1, 1, -1)
    building = Building(Scene("Test", (Part("all", triangles),)))
    assert (building.metres_per_unit, building.up) == (scale, up)
    assert building.bounds == pytest.approx(np.array([[-0.2, -0.2], [8.2, 4.2]]))


def test_settings_override_what_is_found():
    building = Building(made.scene(made.two_rooms()), ImportSettings(scale=2.0, up="z"))
    assert building.bounds[1] == pytest.approx([16.4, 8.4])


def test_a_model_too_small_to_stand_in_says_so():
    building = Building(made.scene(made.two_rooms()), ImportSettings(scale=0.1, up="z"))
    with pytest.raises(InputError, match="scale"):
        building.grid(0.25)


def test_colour_stays_on_its_side_of_a_wall():
    corners = [[0, 0], [8, 0], [8, 4], [0, 4], [0, 0]]
    walls = [*pairwise(corners), ([3.03, 0], [5.03, 4])]
    building = Building(scene_from_segments(walls))
    for spacing in (0.25, 1.0):
        grid = building.grid(spacing)
        left = grid.points[:, 0] < 3.03 + grid.points[:, 1] / 2
        image, (x0, x1, y0, y1) = CellMap(grid, {"left": left * 1.0}).image("left", 0)
        y, x = (np.indices(image.shape) + 0.5) * (x1 - x0) / image.shape[1]
        painted = np.isfinite(image)
        assert (image[painted] == (x + x0 < 3.03 + (y + y0) / 2)[painted]).all()
        assert painted.mean() * (x1 - x0) * (y1 - y0) == pytest.approx(32, rel=0.02)


def test_the_plan_fills_walls_and_not_rooms():
    plan = made.building(made.two_rooms(), 30).plan(0)
    assert plan.walls.area == pytest.approx(8.4 * 4.4 - 32 + 0.1 * 3.3, rel=0.02)
    assert shapely.area(plan.floor) == pytest.approx(32, rel=0.04)
