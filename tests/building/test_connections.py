import threading
from concurrent.futures import ThreadPoolExecutor

import made
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sightwalk.core.errors import InputError

turns = st.floats(0, 360)
offsets = st.tuples(st.floats(-3, 3), st.floats(-3, 3))
spacings = st.floats(0.1, 1.0)


def assert_joined(building, spacing):
    assert len(building.regions) == 1
    assert not building.grid(spacing).graph.components().any()


@given(turns, offsets, spacings)
def test_a_narrow_door_joins_two_rooms(degrees, offset, spacing):
    building = made.building(made.two_rooms(0.7), degrees, offset)
    assert_joined(building, spacing)
    route = building.route(made.moved([[1, 3.5, 0], [7, 3.5, 0]], degrees, offset))
    route = made.moved(route - (*offset, 0), -degrees)
    in_doorway = route[np.abs(route[:, 0] - 4) < 0.08, 1]
    assert len(in_doorway) and ((in_doorway > 1.6) & (in_doorway < 2.1)).all()


@pytest.mark.parametrize("stair", [made.straight_stair, made.spiral_stair])
@given(turns, offsets, spacings)
def test_a_stair_joins_two_storeys(stair, degrees, offset, spacing):
    building = made.building(stair(), degrees, offset)
    assert building.elevations == pytest.approx([0, 3])
    assert_joined(building, spacing)
    route = building.route(made.moved([[7, 4, 0], [7, 4, 3]], degrees, offset))
    assert route[[0, -1], 2] == pytest.approx([0, 3])
    assert np.abs(np.diff(route[:, 2])).max() < 0.45


@pytest.mark.parametrize("roof", [True, False])
@given(turns, offsets, spacings)
def test_nobody_climbs_onto_a_table(roof, degrees, offset, spacing):
    furniture = [made.box(2, 5, 2, 4, 0.7, 0.75), made.box(1.5, 2, 2.5, 3, 0, 0.45)]
    building = made.building(made.shell(8, 6, roof=roof) + furniture, degrees, offset)
    assert building.grid(spacing).points[:, 2] == pytest.approx(0)
    assert_joined(building, spacing)


def test_a_slit_is_no_door():
    building = made.building(made.two_rooms(0.3))
    assert len(building.regions) == 2
    with pytest.raises(InputError, match=r"Waypoint 2 .* cannot be reached from waypoint 1"):
        building.route([[1, 1, 0], [7, 1, 0]])


def test_a_waypoint_off_the_floor_is_named():
    with pytest.raises(InputError, match=r"Waypoint 2 at \(30.00, 1.00"):
        made.building(made.two_rooms()).route([[1, 1], [30, 1]])


def test_glass_stops_walking_but_not_sight():
    building = made.building(made.shell(8, 4), glass=[made.box(3.99, 4.01, 0, 4, 0, 3)])
    assert len(building.regions) == 2
    assert not (np.abs(building.section(1.6)[:, :, 0] - 4) < 0.1).all(axis=1).any()


def test_a_doorway_with_no_floor_under_it_is_crossed():
    solids = made.two_rooms(0.8)
    solids[0] = np.concatenate([made.box(0, 3.9, 0, 4, -0.2, 0), made.box(4.1, 8, 0, 4, -0.2, 0)])
    assert_joined(made.building(solids, 20), 0.25)


def test_a_route_across_an_open_room_is_straight():
    route = made.building(made.shell(14, 10)).route([[2.05, 2.05], [12.05, 6.05]])
    assert np.linalg.norm(np.diff(route, axis=0), axis=1).sum() == pytest.approx(np.hypot(10, 4))


def test_a_long_way_round_is_as_good_as_a_short_one():
    """The wall makes the search cover the whole floor."""
    building = made.building([*made.shell(60, 40), made.box(29.9, 30.1, 0, 36, 0, 3)])
    route = building.route([[20.05, 2.05], [40.05, 2.05]])
    walked = np.linalg.norm(np.diff(route, axis=0), axis=1).sum()
    assert 2 * np.hypot(10, 34) < walked < 2 * np.hypot(10, 34) + 5  # it keeps 1.5 m from the wall


def test_threads_that_ask_for_one_grid_at_once_share_it():
    building, together = made.building(made.two_rooms()), threading.Barrier(4)

    def ask(_):
        together.wait()
        return building.grid(0.5)

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, range(4))
    assert all(each is first for each in others)
