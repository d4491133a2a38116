"""Floor that no stair leads to is a room or not by its make-up."""

import made
import numpy as np
import pytest

from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.sources import open_building

TURNS = [(0, (0, 0)), (33, (4e5, -7e3))]


def kinds(building):
    return [doubt.kind for doubt in building.doubts]


def raised(solids, *shift):
    return [solid + np.array(shift) for solid in solids]


def house():
    """8 × 4 m, with a front door."""
    solids = made.shell(8, 4)
    solids[1] = made.box(-0.2, 0, 1, 4, 0, 3)
    return solids


BLOCK = [made.box(-9, 17, -9, 13, -4, -0.2)]
ROUND_A_PIT = [
    made.box(*sides, -3, -0.15)
    for sides in (
        (-9, 17, -9, -0.2),
        (-9, 17, 4.2, 13),
        (-9, -0.2, -0.2, 4.2),
        (8.2, 17, -0.2, 4.2),
    )
]


@pytest.mark.parametrize(("degrees", "offset"), TURNS)
@pytest.mark.parametrize("datum", [0, 412.5])
@pytest.mark.parametrize("earth", [BLOCK, ROUND_A_PIT, [BLOCK[0][:, ::-1], BLOCK[0]]])
def test_the_inside_of_the_earth_is_no_room(earth, datum, degrees, offset):
    building = made.building(raised(house() + earth, 0, 0, datum), degrees, offset)
    assert building.elevations == pytest.approx([datum])
    assert building.regions == pytest.approx([7.6 * 3.6], rel=0.03)
    assert not building.doubts


def test_a_hillside_that_thins_out_is_no_room_either():
    hill = made.box(-9, 17, -9, 13, -4, -0.2)
    toe = made.box(17, 30, -9, 13, -4, -0.2)
    toe[(toe[..., 0] == 30) & (toe[..., 2] > -1), 2] = -3.9
    apart = [solid[(solid[..., 0] != 17).any(axis=1)] for solid in (hill, toe)]
    building = made.building(house() + apart)
    assert building.elevations == pytest.approx([0])
    assert not building.doubts


def test_walls_may_stand_on_the_earth_itself():
    building = made.building(raised(house()[1:] + raised(BLOCK, 0, 0, 0.2), 0, 0, 50))
    assert building.elevations == pytest.approx([50])


def test_a_basement_that_no_stair_reaches_is_no_earth():
    cellar = raised(made.shell(8, 4, 2.6, roof=False), 0, 0, -2.8)
    building = made.building(house() + ROUND_A_PIT + cellar)
    assert building.elevations == pytest.approx([-2.8, 0])
    assert len(building.regions) == 2


def test_blank_storeys_of_mere_sheets_are_no_earth():
    building = made.building([made.box(0, 20, 0, 12, 0, 3), made.box(3, 15, 2, 10, 3, 6)[2:]])
    assert building.elevations == pytest.approx([0, 3])


@pytest.mark.parametrize(("degrees", "offset"), TURNS)
@pytest.mark.parametrize("thickness", [0, 0.05])
def test_the_void_above_a_ceiling_is_no_room(thickness, degrees, offset):
    ceiling = made.box(0, 12, 0, 8, 2.7, 2.7 + thickness)
    building = made.building([*made.shell(12, 8, 5), ceiling], degrees, offset)
    assert building.regions == pytest.approx([11.6 * 7.6], rel=0.01)
    assert not building.doubts


def test_a_void_as_tall_as_a_room_is_a_doubt_that_one_click_maps():
    building = made.building([*made.shell(12, 8, 6), made.box(0, 12, 0, 8, 2.98, 3)])
    (doubt,) = building.doubts
    assert (doubt.kind, doubt.place[2], len(building.storeys)) == ("left_out", 3, 1)
    mapped = Building(building.scene, doubt.alternatives[0].settings)
    assert mapped.elevations == pytest.approx([0, 3])
    assert kinds(mapped) == ["unreached"]
    assert not Building(building.scene, ImportSettings(1, "z", exclude=(doubt.place,))).doubts


@pytest.mark.parametrize(("degrees", "offset"), TURNS)
@pytest.mark.parametrize("deck", [(24, 30, 0, 20), (26, 30, 0, 5), (10, 16, 8, 12)])
def test_a_mezzanine_is_a_storey(deck, degrees, offset):
    building = made.building([*made.shell(30, 20, 7), made.box(*deck, 3.3, 3.5)], degrees, offset)
    assert building.elevations == pytest.approx([0, 3.5])
    assert building.regions[1] == pytest.approx(np.ptp(deck[:2]) * np.ptp(deck[2:]), rel=0.12)
    assert kinds(building) == ["unreached"]


def test_the_roof_of_a_room_in_a_hall_is_left_out_with_a_doubt():
    building = made.building(made.shell(30, 20, 7) + raised(house()[1:], 10, 8, 0))
    assert building.elevations == pytest.approx([0])
    assert kinds(building) == ["left_out"]


def test_a_small_upper_floor_is_a_storey_and_the_roof_round_it_is_not():
    solids = made.shell(30, 20) + raised(made.shell(8, 6), 4, 4, 3.2)
    building = made.building(solids)
    assert building.elevations == pytest.approx([0, 3.2])
    assert building.regions == pytest.approx([29.6 * 19.6, 7.6 * 5.6])
    plain = Building(building.scene, ImportSettings(1, "z", plain_floors=True))
    assert plain.elevations == pytest.approx([0])


def test_the_institute_is_mapped_without_its_earth(shared):
    building = open_building(next((shared / "buildings" / "institute_ifc").glob("*.ifc")))
    assert building.elevations == pytest.approx([-3, 0, 3, 6, 9], abs=0.05)
    assert building.regions[0] == pytest.approx(1360, rel=0.02)
    assert not building.doubts
