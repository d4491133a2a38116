"""The unit, up axis and doorways of 3D models."""

from dataclasses import replace

import made
import numpy as np
import pytest
import varied_models

from sightwalk.core.building import Building, ImportSettings, Role
from sightwalk.core.building.geometry.probes import probe
from sightwalk.core.building.interpretation.reading import interpret
from sightwalk.core.formats import read_scene
from sightwalk.core.formats.scene import Part, Scene
from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import building_of
from sightwalk.core.study.saved_guesses import Resolved, held_to
from sightwalk.core.study.state import Study


def frame_of(solids, unit=1.0, degrees=0, settings=None, **stated):
    scene = made.scene([solid / unit for solid in solids], degrees)
    return interpret(replace(scene, **stated), settings or ImportSettings()).frame


def test_probes_measure_a_turned_room():
    room = made.moved(np.concatenate(made.shell(8, 4, roof=False)), 30)
    found = probe(room, made.moved([[1, 1.5, 1]], 30), made.moved([[1, 0, 0]], 30)[:, :2])
    np.testing.assert_allclose(found[0], [[7, 1], [2.5, 1.5], [np.inf, 1]])


def test_varied_models_are_read_right_or_doubted():
    is_right, is_doubted = np.array([varied_models.outcome(seed) for seed in range(120)]).T
    assert is_right.mean() >= 0.95
    assert (is_right | is_doubted).mean() >= 0.98
    assert is_doubted[is_right].mean() < 0.05


@pytest.mark.parametrize("degrees", [0, 10, 90, 135])
@pytest.mark.parametrize("size", [(20, 12, 7), (40, 2, 3), (60, 30, 12), (30, 18, 9), (5, 4, 2.5)])
def test_bare_halls_and_corridors_are_in_metres(size, degrees):
    frame = frame_of(made.shell(*size), degrees=degrees)
    assert (frame.metres_per_unit, frame.up, frame.doubts) == (1, "z", ())


def test_a_stated_unit_holds_for_an_arena_and_a_town():
    random = np.random.default_rng(0)
    town = [
        made.box(70 * i, 70 * i + 50, 70 * j, 70 * j + 50, 0, random.uniform(15, 60))
        for i, j in np.ndindex(6, 6)
    ]
    for solids in (made.shell(120, 80, 35), town):
        frame = frame_of(solids, metres_per_unit=1.0, up="z")
        assert (frame.metres_per_unit, frame.doubts) == (1, ())


@pytest.mark.parametrize("stated", [1.0, 0.0254, 0.001])
def test_a_model_drawn_a_thousand_times_too_large(stated):
    frame = frame_of(made.two_rooms(), stated / 1000, metres_per_unit=stated)
    assert (frame.metres_per_unit, frame.doubts) == (pytest.approx(stated / 1000), ())


@pytest.mark.parametrize("unit", [0.1, 37.0])
def test_no_usual_unit_is_a_doubt_with_a_fitted_scale(unit):
    frame = frame_of(made.block(3, 2, 2), unit)
    assert frame.metres_per_unit == pytest.approx(unit, rel=0.15)
    assert [doubt.kind for doubt in frame.doubts] == ["unit"]
    assert not frame_of(made.block(3, 2, 2), unit, settings=ImportSettings(scale=unit)).doubts


def test_a_model_on_its_side_keeps_its_stated_axis_and_one_click_rights_it():
    solids = made.block(3, 2, 1)
    frame = frame_of(solids, 1, 20, metres_per_unit=1.0, up="y")
    (doubt,) = frame.doubts
    assert (frame.up, doubt.kind) == ("y", "up")
    righted = frame_of(solids, 1, 20, doubt.alternatives[0].settings, up="y")
    assert (righted.metres_per_unit, righted.up, righted.doubts) == (1, "z", ())


@pytest.mark.parametrize(
    ("folder", "up", "least", "most"), [("robie_obj", "y", 35, 60), ("tayre_stl", "z", 0.18, 0.31)]
)
def test_real_shells_in_no_usual_unit_are_doubted(shared, folder, up, least, most):
    scene = read_scene(next((shared / "buildings" / folder).glob(f"*.{folder[-3:]}")))
    frame = interpret(scene, ImportSettings()).frame
    (doubt,) = frame.doubts
    offered = [frame.metres_per_unit, *(each.settings.scale for each in doubt.alternatives)]
    assert (frame.up, doubt.kind) == (up, "unit")
    assert any(least < scale < most for scale in offered)


def rooms_with(leaf, name="Door", degrees=0, walls=None):
    walls = walls or [*made.shell(8, 4), made.box(3.9, 4.1, 0, 4, 0, 3)]
    parts = Part("Walls", np.concatenate(walls)), Part(name, leaf)
    turned = [replace(part, triangles=made.moved(part.triangles, degrees)) for part in parts]
    return Scene("Test", tuple(turned))


@pytest.mark.parametrize("degrees", [0, 33])
@pytest.mark.parametrize("faces", [(3.86, 3.9), (4.1, 4.14), (3.98, 4.02), (3.88, 4.12)])
def test_a_leaf_on_an_unbroken_wall_is_a_doorway(faces, degrees):
    building = Building(rooms_with(made.box(*faces, 1.5, 2.4, 0, 2.1), degrees=degrees))
    holed = [made.box(3.9, 4.1, *span, 0, 3) for span in ((0, 1.5), (2.4, 4))]
    meant = made.building([*made.shell(8, 4), *holed], degrees)
    assert building.regions == pytest.approx(meant.regions, rel=0.01)
    eye = made.moved([[2, 1, 0]], degrees)
    seen, wanted = (sight_of(each).measures(eye)["area"] for each in (building, meant))
    assert seen == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("faces", "name"), [((3.8, 3.84), "Door"), ((3.86, 3.9), "Mirror"), ((3.3, 3.9), "Door")]
)
def test_an_open_leaf_a_board_or_a_wardrobe_makes_no_hole(faces, name):
    assert len(Building(rooms_with(made.box(*faces, 1.5, 2.4, 0, 2.1), name)).regions) == 2


def test_the_back_of_an_open_cupboard_makes_no_hole():
    sides = [made.box(3.35, 3.9, y, y + 0.02, 0, 2) for y in (1.48, 2.3)]
    cupboard = np.concatenate([made.box(3.88, 3.9, 1.5, 2.3, 0, 2), *sides])
    assert len(Building(rooms_with(cupboard)).regions) == 2


def test_a_leaf_folded_back_beside_its_doorway_makes_no_second_one():
    scene = rooms_with(made.box(3.91, 3.95, 2.3, 3.1, 0, 2), walls=made.two_rooms(0.8))
    assert Building(scene).reading.roles.tolist() == [Role.SOLID, Role.DOOR]


def test_a_study_saved_with_the_wall_unbroken_keeps_it():
    study = Study("rooms.obj", rooms_with(made.box(3.86, 3.9, 1.5, 2.4, 0, 2.1)))
    assert len(building_of(held_to(study, Resolved(1.0, "z", ("solid", "door")))).regions) == 2
