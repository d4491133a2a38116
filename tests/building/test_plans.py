import made
import numpy as np
import pytest
import shapely

from sightwalk.core.building.plans.plan import wall_fill
from sightwalk.core.building.plans.stairs import cut_flights

STAIR = 15 * 0.25 * 0.9  # m² in plan


@pytest.mark.parametrize("degrees", [0, 30])
def test_a_stair_is_drawn_by_its_treads_on_both_storeys(degrees):
    building = made.building(made.straight_stair(), degrees)
    below, above = building.plan(0), building.plan(1)
    for plan in (below, above):
        # The top tread is level with the floor above.
        assert plan.flights.area == pytest.approx(STAIR, rel=0.2)
        lengths = np.linalg.norm(plan.treads[:, 0] - plan.treads[:, 1], axis=1)
        nosings = plan.treads[np.abs(lengths - 0.9) < 0.1].mean(axis=1)
        assert len(shapely.get_parts(shapely.multipoints(nosings).buffer(0.05))) >= 14
    assert below.walls.intersection(below.flights).area < 0.05
    assert below.walls.area == pytest.approx(8.4 * 5.4 - 40, rel=0.03)


def test_a_spiral_stair_keeps_only_its_post_filled():
    plan = made.building(made.spiral_stair()).plan(0)
    assert plan.flights.area == pytest.approx(0.75 * np.pi * 0.9**2, rel=0.25)
    assert plan.walls.intersection(plan.flights).area < 0.05


def test_level_rooms_have_no_flights():
    plan = made.building(made.two_rooms()).plan(0)
    assert plan.flights.is_empty and not len(plan.treads)


def test_a_wall_with_open_ends_is_filled_but_not_a_strip_of_floor():
    lines = np.array([[(0, 0), (5, 0)], [(0, 0.2), (5, 0.2)], [(0, 3), (5, 3)]], float)
    assert wall_fill(lines, shapely.box(0, 0.2, 5, 3)).area == pytest.approx(1.0, rel=0.04)
    assert wall_fill(lines, shapely.box(0, 0, 5, 3)).is_empty


@pytest.mark.parametrize("degrees", [0, 30])
def test_thick_walls_beside_a_stair_and_under_its_landing_stay_filled(degrees):
    solids = [*made.straight_stair(), made.box(5.5, 6.1, 0, 4, 0, 2.8)]
    solids[3] = made.box(-0.2, 8.2, -0.5, 0, 0, 6)
    plan = made.building(solids, degrees).plan(0)
    in_walls = made.moved([(1, -0.25, 0), (4.5, -0.25, 0), (5.8, 1.5, 0), (5.8, 3.5, 0)], degrees)
    assert shapely.contains_xy(plan.walls, in_walls[:, :2]).all()
    assert plan.walls.intersection(plan.flights).area < 0.1


def test_a_ramp_that_is_one_solid_with_a_thick_wall_is_cut_from_it():
    ramp, wall = shapely.box(0, 0, 4, 1), shapely.box(-4, -0.5, 8, 0)
    x = np.arange(0.05, 4, 0.1)
    places = np.column_stack([x, np.full(len(x), 0.5), 1.6 + x / 4])
    assert cut_flights(ramp | wall, ramp, places, 1.6).area == pytest.approx(4, rel=0.01)
