from collections import Counter

import numpy as np
import pytest

from sightwalk.assets import make_savoye
from sightwalk.core.building.rooms import rooms_of
from sightwalk.core.formats import read_scene, sample_walk
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import MemorySettings, steps_along, walk_surprise
from sightwalk.core.surprise.moments import repeat_walk

FLOORS = (0.15, 3.45, 6.75)
ROOMS = {
    "service room 1": (5, 13.8, 0),
    "service room 2": (5, 17, 0),
    "laundry": (6, 19.8, 0),
    "chauffeur's flat": (12, 19.8, 0),
    "garage": (13, 12, 0),
    "salon": (12, 3, 1),
    "kitchen": (2.5, 3, 1),
    "kitchen terrace": (1.8, 7.4, 1),
    "guest room": (1.8, 11.5, 1),
    "bathroom": (1.8, 14.85, 1),
    "son's room": (2.5, 18, 1),
    "master suite": (6.5, 17, 1),
    "boudoir": (12.6, 18.5, 1),
    "covered terrace": (16.7, 18, 1),
    "open terrace": (15, 10, 1),
    "solarium": (4.2, 4.3, 2),
}


@pytest.fixture(scope="module")
def villa():
    return open_building("sample:savoye")


def length(route):
    return np.linalg.norm(np.diff(route, axis=0), axis=1).sum()


def test_the_shipped_model_is_what_the_script_makes(tmp_path):
    make_savoye.write(tmp_path)
    made, shipped = read_scene(tmp_path / "savoye.obj"), read_scene("sample:savoye")
    for new, old in zip(made.parts, shipped.parts, strict=True):
        assert (new.name, new.opacity) == (old.name, old.opacity)
        corners = [np.unique(part.triangles.reshape(-1, 3), axis=0) for part in (new, old)]
        np.testing.assert_allclose(*corners, atol=1e-3)


def test_every_solid_is_closed():
    for part in read_scene("sample:savoye").parts:
        corners = [list(map(tuple, triangle)) for triangle in part.triangles.tolist()]
        edges = Counter((corner[n - 1], corner[n]) for corner in corners for n in range(3))
        assert all(edges[b, a] == count for (a, b), count in edges.items()), part.name


def test_the_rooms_and_storeys_are_named(villa):
    rooms = rooms_of(villa)
    assert all(room.is_named for room in rooms)
    found = rooms.at([(x, y, FLOORS[storey]) for x, y, storey in ROOMS.values()])
    others = {
        "master suite": "master bedroom",
        "covered terrace": "terrace",
        "open terrace": "terrace",
    }
    assert [rooms[at].name.lower() for at in found] == [others.get(name, name) for name in ROOMS]
    assert rooms.place((5, 4.9, FLOORS[1])) == "Kitchen door, First floor"


def test_three_storeys_in_one_region(villa):
    assert [storey.elevation for storey in villa.storeys] == pytest.approx(FLOORS, abs=0.02)
    assert len(villa.regions) == 1


@pytest.mark.parametrize("room", ROOMS)
def test_every_room_is_reached_from_the_hall(villa, room):
    x, y, storey = ROOMS[room]
    route = villa.route(np.array([(9.6, 6, FLOORS[0]), (x, y, FLOORS[storey])]))
    assert route[-1] == pytest.approx((x, y, FLOORS[storey]), abs=0.1)


def test_the_stair_is_a_short_cut_to_the_roof(villa):
    route = villa.route(np.array([(4.5, 8.9, FLOORS[0]), (4.5, 9.8, FLOORS[2])]))
    assert route[:, 0].max() < 7.5


def test_with_height_reaching_the_terrace_is_a_moment(villa):
    steps, memory = (
        steps_along(villa.route(sample_walk("sample:savoye")), 0.6),
        MemorySettings(view="volume"),
    )
    moments = repeat_walk(villa, walk_surprise(villa, steps, memory), memory, repeats=8).moments
    door = 12.6, 6.3, FLOORS[1]
    assert min(np.linalg.norm(np.subtract(each.point, door)) for each in moments[:3]) < 1


def test_the_promenade_runs_from_the_door_to_the_roof_without_detours(villa):
    waypoints = sample_walk("sample:savoye")
    route = villa.route(waypoints)
    assert route[[0, -1], 2] == pytest.approx(FLOORS[::2], abs=0.02)
    assert length(route) < 1.05 * length(waypoints)
    assert sample_walk("house.obj") is None
