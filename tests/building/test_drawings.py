import numpy as np
import pytest
import shapely
from made_lines import DOOR, HOUSE, SHELL, arc, box, door, length, length_of, path

from sightwalk.core.building.building import Building
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.interpretation.scenes import scene_from_segments
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats import Part, Scene, read_scene


def building(*lines, unit=1.0, stated=1.0, paper=None, parts=(), **settings):
    drawn = Part("0", lines=np.concatenate(lines) / unit, layer="0")
    scene = Scene("plan", (drawn, *parts), stated, paper_metres_per_unit=paper)
    return Building(scene, ImportSettings(**settings))


def assert_is_the_house(plan):
    assert length_of(plan, Role.SOLID) == pytest.approx(length(HOUSE))
    assert len(plan.regions) == 1
    assert plan.plan(0).floor.area == pytest.approx(59.2, rel=0.04)


@pytest.mark.parametrize(
    "symbol",
    [
        DOOR,
        DOOR[::-1, ::-1],
        door(5, 2, 90, 135),
        arc(5.15, 2, 0.85, 90, 0),
        np.concatenate([arc(5.15, 2, 0.85, 90, 0), box(5.15, 2, 6, 2.04)]),
        np.concatenate([door(5.15, 2, 90, 0, 0.425), door(5.15, 2.85, -90, 0, 0.425)]),
        np.concatenate([DOOR, path((5, 2), (5, 2.85)), path((5.15, 2), (5.15, 2.85))]),
    ],
    ids=["single", "reversed", "ajar", "no leaf", "thick leaf", "double", "thresholds"],
)
def test_doors_block_nothing(symbol):
    assert_is_the_house(building(HOUSE, symbol))


def test_a_door_opens_a_wall_that_is_drawn_through_it():
    assert len(building(SHELL, box(5, 0, 5.15, 6), DOOR).regions) == 1


def test_users_overrule_a_kind():
    plan = building(HOUSE, DOOR, roles=(("kind:swing", "solid"),))
    assert length_of(plan, Role.SOLID) == pytest.approx(length(HOUSE) + length(DOOR))


def test_curved_walls_and_round_columns_block():
    curves = np.concatenate(
        [
            arc(2, 2, 0.3, 0, 360, 32),
            *(arc(2, 4, radius, 0, 90) for radius in (0.9, 1.0)),
            path((9, 2), (9, 4)),
            arc(8, 4, 1, 0, 90),
            path((8, 5), (6, 5)),
        ]
    )
    plan = building(HOUSE, DOOR, curves)
    assert length_of(plan, Role.SOLID) == pytest.approx(length(HOUSE) + length(curves))


TILES = [path((x, 0), (x, 6)) for x in np.arange(0.25, 4.9, 0.3)]
TILES += [path((0, y), (5, y)) for y in np.arange(0.22, 5.9, 0.3)]
LETTERS = [arc(x, 3, 0.12, 30, 330) for x in (2, 2.3, 2.6)]
DIMENSION = [path((0, -1.5), (10, -1.5))]
DIMENSION += [path((x - 0.1, -1.6), (x + 0.1, -1.4)) for x in (0, 10)]
DIMENSION += [path((x, -1.7), (x, -0.3)) for x in (0, 10)]
SHEET = [box(-6, -8, 22, 12), box(12, -8, 22, -4)]
SHEET += [path((12, y), (22, y)) for y in (-7, -6, -5)]


@pytest.mark.parametrize(
    "markup",
    [TILES, LETTERS, DIMENSION, SHEET, SHEET[:1]],
    ids=["tiles", "letters", "dimension", "title block", "border"],
)
def test_markup_blocks_nothing_and_is_not_inside(markup):
    assert_is_the_house(building(HOUSE, DOOR, *markup))


def test_a_coloured_floor_seals_no_room():
    fill = Part("colour", lines=box(0, 0, 5, 6), kind="fill")
    assert_is_the_house(building(HOUSE, DOOR, parts=[fill]))


def test_a_window_is_glass():
    panes = np.concatenate([path((x, 4), (x, 5)) for x in (5, 5.075, 5.15)])
    walls = [box(5, low, 5.15, high) for low, high in ((0, 2), (2.85, 4), (5, 6))]
    assert length_of(building(SHELL, *walls, DOOR, panes), Role.GLASS) == pytest.approx(3)


def test_an_open_front_door_does_not_flood_the_sheet():
    walls = path((4, 0), (0, 0), (0, 6), (10, 6), (10, 0), (4.9, 0))
    floor = building(walls, door(4, 0, 0, -90, 0.9), path((-4, -4), (14, -4))).plan(0).floor
    assert floor.difference(shapely.box(0, 0, 10, 6)).area < 2
    assert floor.area == pytest.approx(60, rel=0.05)


@pytest.mark.parametrize(
    "lines",
    [
        [box(0, 0, 14, 10)],
        [box(0, 0, 1, 1)],
        [box(0, 0, 14, 10), *(arc(x, 5, 0.3, 0, 360, 24) for x in (3, 6, 9))],
        [box(-6, -8, 22, 12), HOUSE],
        [path((0, 0), (4, 0)), path((0, 3), (5, 4))],
        [SHELL, *TILES],
        [box(0, 0, 30, 20), box(0, 0, 2, 1.5), box(2, 0, 4, 1.5), HOUSE + 8],
    ],
)
def test_a_drawing_of_walls_alone_keeps_every_line(lines):
    plan = building(*lines)
    assert plan.metres_per_unit == 1
    assert length_of(plan, Role.SOLID) == pytest.approx(length(np.concatenate(lines)))


def test_a_hall_round_free_standing_rooms_is_no_sheet():
    plan = building(box(0, 0, 30, 20), box(-0.3, -0.3, 30.3, 20.3), HOUSE + 8, DOOR + 8)
    assert plan.plan(0).floor.area > 550


@pytest.mark.parametrize("side", [5, 20, 40, 100])
def test_a_bare_room_with_no_unit_is_in_metres(side):
    assert building(box(0, 0, side, 0.7 * side), stated=None).metres_per_unit == 1


def test_segments_are_all_walls():
    assert not Building(scene_from_segments(np.concatenate([HOUSE, DOOR]))).reading.roles.any()


@pytest.mark.parametrize("unit", [1.0, 0.01, 0.001, 0.0254, 0.3048])
@pytest.mark.parametrize("stated", [None, 1.0, 0.001])
def test_the_unit_is_found_whatever_the_file_says(unit, stated):
    plan = building(HOUSE, DOOR, unit=unit, stated=stated)
    assert plan.metres_per_unit == unit
    assert bool(plan.notes) == (stated != unit)


def test_a_given_scale_wins():
    assert building(HOUSE, DOOR, scale=2.0).metres_per_unit == 2


@pytest.mark.parametrize(("paper", "error"), [(0.00037, 1e-9), (None, 0.1)])
def test_a_picture_is_scaled_by_its_doors_and_light_lines_are_no_walls(paper, error):
    pens = {"2": HOUSE, "0.5": np.concatenate([DOOR, box(1, 1, 3, 3)])}
    parts = [Part("", lines=pens[pen] / 0.037, material=f"stroke #000000 {pen}") for pen in pens]
    plan = Building(Scene("plan", tuple(parts), paper_metres_per_unit=paper, is_picture=True))
    assert plan.metres_per_unit == pytest.approx(0.037, rel=error)
    assert "check it" in plan.notes[0]
    solid = length_of(plan, Role.SOLID) / plan.metres_per_unit
    assert solid == pytest.approx(length(HOUSE) / 0.037)


@pytest.mark.parametrize(
    ("file", "scale"),
    [
        ("reference/hospital.dxf", None),
        ("reference/office20k.dxf", None),
        ("buildings/gallery_dxf/gallery.dxf", 1.0),
    ],
)
def test_reference_plans_stay_solid_and_unmoved(shared, file, scale):
    scene = read_scene(shared / file)
    plan = Building(scene, ImportSettings(scale=scale))
    assert plan.metres_per_unit == 1
    assert not plan.mesh.roles.any()
    assert len(plan.mesh.triangles) == 2 * sum(len(part.lines) for part in scene.parts)


@pytest.mark.parametrize(("name", "scale"), [("floorplan_dxf", 0.0254), ("savoye_svg", 0.02)])
def test_real_drawings_have_their_scale_and_joined_rooms(shared, name, scale):
    plan = Building(read_scene(next((shared / "buildings" / name).iterdir())))
    assert plan.metres_per_unit == pytest.approx(scale)
    assert plan.regions[0] > 0.9 * sum(plan.regions)
