from dataclasses import replace

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, ImportSettings, Role
from sightwalk.core.building.geometry.triangles import areas_of, cropped, extrude
from sightwalk.core.building.interpretation.roles import role_of
from sightwalk.core.errors import InputError
from sightwalk.core.formats.scene import Part, Scene

LEAF = made.box(3.98, 4.02, 1.5, 2.3, 0.01, 2)


def house(*extra, solids=None, stated=None, **settings):
    walls = Part("house", np.concatenate(solids or made.two_rooms(0.8)))
    return Building(Scene("Test", (walls, *extra), stated), ImportSettings(**settings))


@pytest.mark.parametrize(
    ("labels", "role"),
    [
        ({"name": "FrontDoor_02"}, Role.DOOR),
        ({"name": "First floor / Door 2 / Leaf"}, Role.DOOR),
        ({"name": "Innentür"}, Role.DOOR),
        ({"name": "x", "layer": "A-DOOR"}, Role.DOOR),
        ({"name": "x", "kind": "IfcDoor", "opacity": 0.2}, Role.DOOR),
        ({"name": "Outdoor bench"}, Role.SOLID),
        ({"name": "Wall with door"}, Role.SOLID),
        ({"name": "Door 3", "kind": "IfcWall"}, Role.SOLID),
        ({"name": "x", "material": "Translucent_Glass_Blue"}, Role.GLASS),
        ({"name": "Glass wall"}, Role.GLASS),
        ({"name": "x", "kind": "IfcSpace"}, Role.IGNORED),
        ({"name": "Wall", "hidden": True}, Role.IGNORED),
    ],
)
def test_roles_follow_type_opacity_and_name(labels, role):
    assert role_of(Part(triangles=LEAF, **labels)) == role


def test_a_closed_door_with_no_name_seals_nothing():
    handle = Part("Mesh8", made.box(3.92, 4.08, 1.55, 1.7, 1, 1.03))
    building = house(Part("Mesh7", LEAF), handle)
    assert building.regions == house().regions
    assert len(building.plan(0).doors)


def test_a_screen_is_no_door():
    assert house(Part("Mesh7", LEAF - (2, 0, 0))).reading.roles[1] == Role.SOLID


def test_a_door_made_solid_seals_a_room_which_the_plan_shows():
    building = house(
        Part("Door", LEAF), roles=(("*", "glass"), ("HOUSE", "solid"), ("d*", "solid"))
    )
    assert len(building.regions) == 2
    assert building.plan(0).sealed.area == pytest.approx(15.8, rel=0.04)


def test_a_rule_that_fits_nothing_is_noted():
    assert any("layer:sofa" in note for note in house(roles=(("layer:sofa", "glass"),)).notes)


def test_a_cut_out_figure_blocks_nothing():
    angles = np.linspace(0, 2 * np.pi, 90)
    rim = np.column_stack([2 + 0.3 * np.cos(angles), np.full(90, 2), 0.87 + 0.87 * np.sin(angles)])
    fan = np.stack([rim[:-1], rim[1:], np.tile([2, 2, 0.87], (89, 1))], axis=1)
    building = house(Part("Ada", fan[:40], material="a"), Part("Ada", fan[40:], material="b"))
    assert building.regions == house().regions


@pytest.mark.parametrize("degrees", [0, 33])
def test_walls_with_no_floor_get_one(degrees):
    solids = made.two_rooms()
    floorless = made.building(solids[1:5] + solids[6:], degrees)
    assert floorless.elevations == pytest.approx([0])
    assert floorless.regions == pytest.approx(made.building(solids, degrees).regions)


def test_each_storey_of_a_model_with_no_slabs_gets_a_floor_and_ceilings_do_not():
    stair = made.straight_stair()[6:20]
    lower, upper = (
        made.shell(8, 5)[1:5],
        [wall + np.array([0, 0, 3]) for wall in made.shell(8, 5)[1:5]],
    )
    ceiling, roof = made.box(0, 8, 0, 5, 5.5, 5.55), made.box(0, 8, 0, 5, 8, 8.2)
    parapet = [wall + np.array([0, 0, 6]) for wall in made.shell(8, 5, 1.7)[1:5]]
    building = made.building([*lower, *upper, *stair, ceiling, roof, *parapet])
    assert building.elevations == pytest.approx([0, 3])
    assert len(building.regions) == 1


def test_walls_may_be_doubled_sheets():
    outline = np.array([[0, 0], [8, 0], [8, 4], [0, 4], [0, 0]], float)
    walls = extrude(np.stack([outline[:-1], outline[1:]], axis=1), 0, 3)
    assert made.building([walls, walls[:, ::-1]]).regions == pytest.approx([7.6 * 3.6])


def test_a_stray_object_changes_nothing_but_is_noted():
    building = house(Part("lost", made.box(7000, 7001, 0, 1, 0, 1)))
    assert (building.metres_per_unit, building.regions) == (1, house().regions)
    assert building.bounds == pytest.approx(house().bounds)
    assert any("far from the building" in note for note in building.notes)


def test_a_garage_is_no_stray():
    garage = Part("garage", np.concatenate(made.shell(5, 3)) + np.array([25, 0, 0]))
    assert len(house(garage).regions) == 2


def test_a_square_kilometre_of_terrain_is_trimmed():
    terrain = np.array([[[-1, -1, 0], [1, -1, 0], [1, 1, 0]], [[-1, -1, 0], [1, 1, 0], [-1, 1, 0]]])
    building = house(Part("terrain", terrain * 500.0 - (0, 0, 0.1)))
    assert (building.metres_per_unit, building.up) == (1, "z")
    assert building.regions == house().regions


def test_coordinates_may_be_in_the_millions():
    far = made.building(made.two_rooms(), offset=(5e6, -4e6))
    assert far.regions == pytest.approx(made.building(made.two_rooms()).regions, rel=0.02)


@pytest.mark.parametrize(("stated", "real"), [(0.001, 0.0254), (1.0, 0.01), (0.001, 1.0)])
def test_a_stated_unit_that_makes_no_building_is_overruled(stated, real):
    building = house(solids=[solid / real for solid in made.two_rooms()], stated=stated)
    assert building.metres_per_unit == real
    assert "makes no building" in building.notes[-1]


@pytest.mark.parametrize("storeys", [2, 3, 5])
@pytest.mark.parametrize("unit", [1, 0.01, 0.0254])
def test_outer_walls_that_rise_through_all_storeys_do_not_mislead_the_unit(storeys, unit):
    assert house(solids=[each / unit for each in made.block(2, 1, storeys)]).metres_per_unit == unit


def test_a_stated_unit_is_kept_for_a_tall_hall():
    assert house(solids=made.shell(60, 30, 12), stated=1.0).metres_per_unit == 1


def test_a_crawl_space_is_not_a_storey():
    crawl = [solid - (0, 0, 2.05) for solid in made.shell(8, 4, 1.85, roof=False)]
    assert house(solids=made.two_rooms() + crawl).elevations == pytest.approx([0])


def test_a_crop_keeps_what_is_in_it():
    building = house(crop=(-1, -1, 3, 5))
    assert building.bounds[1] == pytest.approx([3, 4.2])
    assert building.regions == pytest.approx([2.8 * 3.6], rel=0.04)
    with pytest.raises(InputError, match="crop"):
        house(crop=(50, 50, 60, 60))


def test_cropping_keeps_area():
    triangles = np.random.default_rng(0).normal(size=(200, 3, 3))
    halves = [
        cropped(triangles, np.array(box))[0] for box in ([[-9, -9], [0.2, 9]], [[0.2, -9], [9, 9]])
    ]
    assert sum(areas_of(half).sum() for half in halves) == pytest.approx(areas_of(triangles).sum())
    assert halves[0][..., 0].max() == pytest.approx(0.2)


def test_regions_can_be_left_out_and_put_in():
    sealed = house(Part("Wall", made.box(3.9, 4.1, 0, 4, 0, 3)))
    one = Building(sealed.scene, ImportSettings(exclude=((6, 2, 0),)))
    assert one.grid(0.5).points[:, 0].max() < 4
    assert one.spare_floor(0).area == pytest.approx(3.9 * 4, rel=0.04)
    roof = Building(sealed.scene, replace(one.settings, include=((6, 2, 3.2),)))
    assert roof.elevations == pytest.approx([0, 3.2])


def test_storeys_can_be_stated():
    building = house(solids=made.straight_stair(), floors=(0.0,))
    assert building.elevations.tolist() == [0]
    assert building.storeys[0].walkable_area == pytest.approx(building.regions[0])


def test_a_model_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit"):
        house(scale=1000).grid(1.0)


def test_a_canopy_does_not_leave_the_rest_of_a_roofless_model_out():
    solids = [*made.shell(20, 15, roof=False), made.box(0, 4, 0, 4, 2.4, 2.5)]
    assert made.building(solids).regions == pytest.approx([19.6 * 14.6])


def test_a_hollow_lantern_on_the_roof_is_no_storey():
    lantern = [solid + np.array([1, 1, 3.4]) for solid in made.shell(4, 4)]
    assert made.building(made.shell(12, 10) + lantern).elevations == pytest.approx([0])


def test_a_laid_floor_ends_at_the_front_door():
    walls = made.shell(8, 4)[2:5] + [made.box(-0.2, 0, a, a + 1.4, 0, 3) for a in (0, 2.6)]
    for offset in np.linspace(0, 0.2, 5):
        building = made.building(walls, offset=(offset, 0))
        assert building.grid(0.1).points[:, 0].min() > building.bounds[0, 0] - 1e-9
