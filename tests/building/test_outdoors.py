"""Standing outside, mapping open ground, and limiting what is mapped."""

import json
from dataclasses import replace

import made
import numpy as np
import pytest
import shapely
from click.testing import CliRunner
from pytest import approx

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.building.cell_lookup import viewpoint_near
from sightwalk.core.building.corrections import as_flags
from sightwalk.core.building.edits import WALL, Edit
from sightwalk.core.building.interpretation.scenes import scene_from_geometry
from sightwalk.core.design_pairs import pair_of
from sightwalk.core.errors import InputError
from sightwalk.core.isovist import sight_of
from sightwalk.core.study.designs import Option
from sightwalk.core.views.walking import step

PLAIN = ImportSettings(1.0, "z")
LAWN = made.box(-12, 20, -12, 16, -0.3, -0.1)
STEPS = [made.box(0.5, 2.5, -0.5 - 0.3 * k, -0.2 - 0.3 * k, -1, -0.2 * (k + 1)) for k in range(3)]


def house():
    """8 × 4 m inside, with a doorway from x = 1 to 2 in its south wall."""
    floor, west, east, _, *rest = made.shell(8, 4)
    south = made.box(-0.2, 1, -0.2, 0, 0, 3), made.box(2, 8.2, -0.2, 0, 0, 3)
    return [floor, west, east, *south, made.box(1, 2, -0.2, 0, 2.1, 3), *rest]


def drawn(*lines):
    lines = lines or [[(2, 0), (8, 0), (8, 4), (0, 4), (0, 0), (1, 0)]]
    return scene_from_geometry([shapely.LineString(line) for line in lines])


SCENES = {
    "drawing": (drawn(), 0.0),
    "no ground": (made.scene(house()), 0.0),
    "no floor": (made.scene(house()[1:]), 0.0),
    "lawn": (made.scene([*house(), LAWN]), -0.1),
    "steps": (made.scene([*house(), *STEPS]), -0.6),
}


@pytest.mark.parametrize("kind", SCENES)
def test_one_walks_from_the_street_in_at_the_door(kind):
    scene, ground = SCENES[kind]
    building = Building(scene, PLAIN)
    assert building.regions == approx([7.6 * 3.6], rel=0.1)
    assert building.place(6, 25) == approx([6, 25, ground])
    assert viewpoint_near(building, 6, -0.7, 0) == approx((6, -0.7, ground))
    route = building.route([(6, 25), (6, 2)])
    assert route[[0, -1]] == approx(np.array([[6, 25, ground], [6, 2, 0]]), abs=0.08)
    walls = shapely.box(0, 0, 8, 4).exterior
    (x, y), *others = shapely.get_coordinates(walls & shapely.LineString(route[:, :2]))
    assert 1 < x < 2 and y == approx(0) and not others
    assert np.abs(np.diff(route[:, 2])).max() < 0.32


def test_the_ground_follows_a_building_turned_and_far_from_zero():
    far = 23.0, (530_000.0, 184_000.0)
    building, ends = made.building(house(), *far), made.moved([(6, -9, 0), (6, 2, 0)], *far)
    assert building.route(ends)[[0, -1]] == approx(ends, rel=0, abs=0.08)


def test_outside_one_sees_to_the_horizon_and_the_walls():
    rays = sight_of(Building(drawn())).rays([(1.5, -20, 0), (5, -20, 0)])
    assert rays[:, 90::180] == approx(np.array([[24, 8], [20, 8]]))


def test_far_off_is_still_outside_the_model():
    building = Building(drawn())
    with pytest.raises(InputError, match="outside the model"):
        sw.isovist(building, (4000, 2000))
    with pytest.raises(InputError, match="nowhere to stand"):
        building.route([(4, 2), (4, 50)])


def test_a_building_with_no_door_says_so():
    building = made.building(made.shell(8, 4))
    with pytest.raises(InputError, match=r"Waypoint 1 .* is outside, and no door"):
        building.route([(4, -5), (4, 2)])
    assert building.route([(4, -0.7), (4, 2)])[0, 1] > 0


def test_indoor_legs_keep_indoors_though_the_way_round_is_shorter():
    outer = [(4.5, 0), (8, 0), (8, 20), (0, 20), (0, 0), (2.5, 0)]
    building = Building(drawn(outer, [(3.5, 0), (3.5, 18)], [(3.3, 0), (3.7, 0)]))
    _, _, across = building.legs([(2, -6), (2, 1), (5, 1)])
    assert across[:, 1].max() > 18
    assert across == approx(building.legs([(2, 1), (5, 1)])[1])


def test_rooms_that_open_only_to_the_street_are_joined_by_it():
    building = Building(drawn([(2, 0), (6, 0)], [(7, 0), (8, 0), (8, 4), (0, 4), (0, 0), (1, 0)],
                              [(4, 0), (4, 4)]))  # fmt: skip
    assert building.route([(2, 2), (6, 2)])[:, 1].min() < -0.2


def test_steps_by_hand_lead_out_of_the_door():
    building = made.building(house())
    assert step(building, (1.5, 1, 0), 0, -6, building.site) == approx((1.5, -5, 0), abs=0.05)


def test_visitors_from_the_street_start_at_the_door():
    building = Building(drawn([(2, 0), (8, 0), (8, 4), (0, 4), (0, 0), (1, 0)], [(4, 1), (4, 4)]))
    street, door = (
        sw.map_of(building, entrances=[place], spacing=0.5, visitors=20).layers["surprise"]
        for place in ((6, 4.7), (1.5, 0))
    )
    assert np.corrcoef(street, door)[0, 1] > 0.9


def test_walking_distance_counts_from_an_origin_in_the_street():
    cells = sw.map_of(Building(drawn()), "walking_distance", origin=[(1.5, -10)], spacing=1).table()
    ahead = np.isclose(cells["x"], 1.5)
    assert cells["walking_distance"][ahead] == approx(cells["y"][ahead] + 10, abs=0.05)


@pytest.mark.parametrize("kind", SCENES)
def test_outdoors_maps_the_open_ground_and_sight_crosses_it(kind):
    scene, ground = SCENES[kind]
    building = Building(scene, replace(PLAIN, outdoors=True))
    width, depth = {"drawing": (28, 24), "lawn": (32, 28)}.get(kind, (28.4, 24.4))
    assert building.regions == approx([width * depth - 13], rel=0.015)
    assert len(building.storeys) == 1 and not building.doubts
    assert sight_of(building).rays((-9, -6, ground))[0, 0] == approx((width + 8) / 2 + 9, abs=0.2)
    assert len(building.grid(1.0).points) == approx(round(width) * round(depth), abs=2)


def test_an_edit_keeps_the_open_ground():
    building = Building(drawn(), ImportSettings(outdoors=True))
    edited = building.edited(Edit(WALL, (0, -5), (8, -5)))
    assert building.regions[0] - edited.regions[0] == approx(5, abs=2)


@pytest.mark.parametrize("scene", [drawn(), made.scene(made.two_rooms())], ids=["drawn", "model"])
def test_a_limit_maps_less_and_changes_no_value(scene):
    whole, part = (
        sw.map_of(Building(scene, replace(PLAIN, within=box)), "area", spacing=0.5).table()
        for box in (None, (-1, -1, 3, 2))
    )
    kept = (whole["x"] < 3) & (whole["y"] < 2)
    assert kept.sum() == 24
    for name in ("x", "y", "area"):
        assert part[name] == approx(whole[name][kept])


def test_a_limit_must_hold_floor():
    with pytest.raises(InputError, match="limit holds no floor"):
        _ = Building(drawn(), ImportSettings(within=(20, 20, 30, 30))).regions
    with pytest.raises(InputError, match="A limit is left"):
        ImportSettings(within=(3, 0, 1, 1))


def test_the_flags_reach_commands_batches_and_both_designs(tmp_path):
    path = str(made.write_obj(tmp_path / "house.obj", house()))
    flags = as_flags(replace(PLAIN, outdoors=True, streets=False, within=(0, -5, 8, -1)))
    facts = json.loads(CliRunner().invoke(main, ["info", path, "--json", *flags]).stdout)
    assert facts["regions"] == approx([32])

    quick = ["--layer", "area", "--spacing", "1", "--scale", "1", "--up", "z"]
    CliRunner().invoke(
        main, ["batch", "map", path, "--outdoors", *quick, "-o", str(tmp_path / "b")]
    )
    (cells,) = [each for each in (tmp_path / "b").rglob("*.csv") if each.stem != "summary"]
    assert len(cells.read_text().splitlines()) == approx(28 * 24, abs=20)

    first = Building(drawn(), ImportSettings(outdoors=True, within=(0, -5, 8, -1)))
    _, second = pair_of(first, Option(), Option(scene=made.scene(house()), settings=PLAIN))
    assert second.building.regions == approx([32])


def test_the_ground_lies_at_the_foot_of_a_tall_flight():
    flight = [made.box(0.5, 2.5, -0.5 - 0.3 * k, -0.2 - 0.3 * k, -3, -0.2 * k) for k in range(11)]
    assert made.building(house() + flight).route([(6, -9), (6, 2)])[0, 2] == approx(-2)
