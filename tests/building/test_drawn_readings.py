"""The walls and the unit of a drawing are those that make the best building."""

from collections import Counter

import made_drawings
import numpy as np
import pytest
from made_lines import DOOR, HOUSE, SHELL, arc, box, door, length, length_of, path

from sightwalk.core.building.building import Building
from sightwalk.core.building.interpretation.drawings import sort_drawing
from sightwalk.core.building.interpretation.roles import Role
from sightwalk.core.building.settings import ImportSettings
from sightwalk.core.formats import Part, Scene
from sightwalk.core.sources import open_building

PARTITION = HOUSE[len(SHELL) :]
TURN = np.array([[0.8, 0.6], [-0.6, 0.8]])
CLUTTER = {
    "outlines": [box(0, 0, 5, 6), box(5.15, 0, 10, 6)],
    "tiles": [path((x, 0), (x, 6)) for x in np.arange(0.9, 10, 1.1)]
    + [path((0, y), (10, y)) for y in np.arange(0.9, 6, 1.1)],
    "grid": [path((x, -3), (x, 9)) for x in (2.5, 7.5)] + [path((-3, 4), (13, 4))],
    "tree": [arc(17, 3, 4, 0, 360, 48)],
    "contour": [arc(5, -20, 24, 60, 120, 40)],
    "table": [box(1.5, 2, 3.1, 3)],
}


def scene(layers, stated=1.0, unit=1.0):
    parts = (Part(name, lines=lines @ TURN / unit, layer=name) for name, lines in layers.items())
    return Scene("plan", tuple(parts), stated)


def assert_blocks_only(plan, walls, regions=1):
    assert length_of(plan, Role.GLASS) == 0
    assert length_of(plan, Role.SOLID) == pytest.approx(length(walls))
    assert len(plan.regions) == regions


def test_generated_drawings_are_read_right_or_doubted():
    found = Counter(made_drawings.outcome(seed) for seed in range(40))
    assert found[True, False] + found[True, True] >= 38
    assert found[False, False] <= 1
    assert found[True, True] <= 2


@pytest.mark.parametrize("walls", ["Walls", "K7"])
@pytest.mark.parametrize("kind", CLUTTER)
def test_clutter_under_any_name_is_no_wall(kind, walls):
    plan = Building(scene({"Q2": np.concatenate(CLUTTER[kind]), walls: HOUSE}))
    assert_blocks_only(plan, HOUSE)
    assert '"Q2"' in plan.notes[0]
    assert not plan.doubts


@pytest.mark.parametrize("kind", CLUTTER)
def test_clutter_on_the_walls_own_layer_is_no_wall(kind):
    assert_blocks_only(Building(scene({"0": np.concatenate([HOUSE, DOOR, *CLUTTER[kind]])})), HOUSE)


def test_a_rule_brings_clutter_back():
    drawn = scene({"Q2": CLUTTER["table"][0], "Walls": HOUSE})
    plan = Building(drawn, ImportSettings(roles=(("layer:Q2", "solid"),)))
    assert length_of(plan, Role.SOLID) == pytest.approx(length(HOUSE) + 5.2)
    assert not plan.notes


@pytest.mark.parametrize("shell", [SHELL, SHELL[:4]], ids=["thick", "one line"])
def test_outer_walls_on_layer_0_stand_beside_new_walls(shell):
    plan = Building(scene({"0": shell, "New walls": PARTITION}))
    assert_blocks_only(plan, np.concatenate([shell, PARTITION]))


@pytest.mark.parametrize(
    "inner", [box(5, 0, 5.15, 6), path((5, 0), (5, 6))], ids=["thick", "one line"]
)
def test_sealed_rooms_keep_their_walls(inner):
    plan = Building(scene({"Walls": SHELL, "Q2": inner}))
    assert_blocks_only(plan, np.concatenate([SHELL, inner]), regions=2)


def test_a_hall_keeps_its_columns():
    columns = np.concatenate([arc(x, y, 0.25, 0, 360, 24) for x in (2.5, 5, 7.5) for y in (2, 4)])
    plan = Building(scene({"Walls": SHELL, "Q2": columns}))
    assert_blocks_only(plan, np.concatenate([SHELL, columns]))


def test_the_outer_face_of_a_house_shaped_like_paper_is_no_frame():
    walls = np.concatenate(
        [box(-0.2, -0.2, 10.2, 7.2), box(0, 0, 4.9, 7), box(5.05, 0, 10, 7), door(4.9, 2, 90, 180)]
    )
    parts, _ = sort_drawing(scene({"0": walls}), ImportSettings())
    assert "border" not in {part.kind for part in parts}


def test_a_thin_line_across_a_doorway_is_a_door_under_any_name():
    assert_blocks_only(Building(scene({"K7": HOUSE, "Q2": path((5.07, 2), (5.07, 2.85))})), HOUSE)


@pytest.mark.parametrize(
    "leaf",
    [path((5.07, 2), (5.07, 2.9)), box(5.05, 2, 5.1, 2.9), path((5.15, 2), (5.8, 2.6))],
    ids=["line", "shut", "ajar"],
)
def test_a_leaf_opens_an_unbroken_wall(leaf):
    walls = np.concatenate([SHELL, box(5, 0, 5.15, 6)])
    assert len(Building(scene({"Walls": walls, "Doors": leaf})).regions) == 1


def test_a_leaf_that_stands_beside_a_wall_does_not_open_it():
    walls = np.concatenate([SHELL, box(5, 0, 5.15, 6)])
    assert len(Building(scene({"Walls": walls, "Doors": path((5.25, 2), (5.25, 3))})).regions) == 2


def test_a_close_choice_is_a_doubt_that_its_alternative_settles():
    drawn = scene({"0": np.concatenate([HOUSE, DOOR, box(-6, -5, 24, 11)])})
    (doubt,) = sort_drawing(drawn, ImportSettings())[1].doubts
    settled = Building(drawn, doubt.alternatives[0].settings)
    assert doubt.kind == "walls"
    assert not sort_drawing(drawn, settled.settings)[1].doubts
    assert settled.reading.roles.max() == Role.DOOR


@pytest.mark.parametrize(("unit", "stated"), [(0.2, 0.001), (0.05, None), (100, 1), (1e-6, 0.001)])
def test_paper_scales_and_drawings_1000_times_too_large(unit, stated):
    drawn = scene({"Walls": HOUSE, "Doors": DOOR}, stated, unit)
    assert Building(drawn).metres_per_unit == unit


def test_a_scale_that_is_no_usual_unit_is_a_doubt():
    drawn = scene({"Walls": HOUSE, "Doors": DOOR}, None, 3.3)
    frame = sort_drawing(drawn, ImportSettings())[1]
    assert frame.metres_per_unit == pytest.approx(3.3, rel=0.1)
    assert [doubt.kind for doubt in frame.doubts] == ["unit"]
    assert not sort_drawing(drawn, ImportSettings(scale=3.3))[1].doubts


def test_degrees_are_narrowed_to_their_latitude():
    lines = HOUSE / (111_195 * np.array([0.5, 1])) + (10.7, 60)
    plan = Building(Scene("plan", (Part("Walls", lines=lines),)))
    assert np.ptp(plan.bounds, axis=0) == pytest.approx([10.4, 6.4], rel=1e-3)
    assert "degrees" in plan.doubts[0].text


@pytest.mark.parametrize(
    ("folder", "scale", "area", "joined"),
    [("ukhouse_dxf", 0.001, 172, 1), ("cucea_dxf", 0.01, 2260, 0.96)],
)
def test_real_drawings_with_clutter(shared, folder, scale, area, joined):
    plan = open_building(next((shared / "buildings" / folder).glob("*.dxf")))
    assert (plan.metres_per_unit, plan.doubts) == (scale, ())
    assert sum(plan.regions) == pytest.approx(area, rel=0.05)
    assert plan.regions[0] >= joined * sum(plan.regions)


@pytest.mark.parametrize("unit", [1, 0.01, 0.3048])
def test_columns_tell_the_unit_of_a_bare_hall(unit):
    columns = [arc(x, y, 0.25, 0, 360, 12) for x in range(6, 70, 6) for y in range(6, 50, 6)]
    drawn = scene({"0": np.concatenate([box(0, 0, 72, 54), *columns])}, None, unit)
    assert sort_drawing(drawn, ImportSettings())[1].metres_per_unit == unit


def test_a_house_among_trees_is_no_town():
    trees = [arc(x, y, 4, 0, 360, 32) for x in (-9, 19) for y in (-9, 3, 15)]
    assert_blocks_only(Building(scene({"K7": HOUSE, "Q2": np.concatenate(trees)})), HOUSE)
