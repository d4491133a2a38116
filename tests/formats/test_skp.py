import numpy as np
import openskp
import pytest
import skppy
from model_writers import area, bounds
from numpy.testing import assert_allclose

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene, skp
from sightwalk.core.formats.assembly import assemble

SQUARE = np.array([(0, 0, 0), (10, 0, 0), (10, 10, 0), (0, 10, 0)], float)


def square(side=10, offset=(0, 0, 0)):
    return [tuple(point) for point in (SQUARE * side / 10 + offset).tolist()]


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    model = openskp.create()
    tint = model.add_material("Tint", (0, 0, 255), opacity=0.25)
    off = model.add_layer("Off", hidden=True)
    with model.add_component_definition("Pane") as pane:
        pane.add_face(square())
    with model.add_component_definition("Person", always_faces_camera=True) as person:
        person.add_face(square(2))
    turn = (0, -1, 0, 1, 0, 0, 0, 0, 1)
    model.add_instance(pane, "Turned", (100, 0, 0), turn, material=tint)
    model.add_instance(pane, "Hidden", hidden=True)
    model.add_instance(pane, "Tagged", layer=off)
    model.add_instance(person)
    model.add_face(square(20), holes=[square(5, (5, 5, 0))])
    model.add_face(square(3, (0, 0, 50)), layer=off)
    path = tmp_path_factory.mktemp("skp") / "дом 1.skp"
    model.save(str(path))
    return path


def check(parts):
    named = {part.name: part for part in parts}
    turned = named["Turned / Pane"]
    assert_allclose(bounds(turned), [(90, 0, 0), (100, 10, 0)])
    assert (turned.material, turned.hidden) == ("Tint", False)
    assert turned.opacity == pytest.approx(0.25, abs=0.01)
    assert named["Person"].kind == "cutout"
    assert area(*parts) == 3 * 100 + 4 + 375 + 9
    return named


def test_instances_paint_tags_holes_and_figures(house):
    scene = read_scene(house)
    assert (scene.metres_per_unit, scene.up, scene.notes) == (0.0254, "z", ())
    named = check(scene.parts)
    assert named["Hidden / Pane"].hidden
    assert (named["Tagged / Pane"].layer, named["Tagged / Pane"].hidden) == ("Off", True)
    loose = {(part.layer, part.hidden): area(part) for part in scene.parts if part.name == "дом 1"}
    assert loose == {("", False): 375, ("Off", True): 9}


def test_the_second_library_agrees_on_shapes_and_paint(house):
    check(assemble(house, skp._with_skppy(house)))


@pytest.mark.parametrize("load", [skp._with_openskp, skp._with_skppy])
def test_a_hidden_folder_hides_the_tags_within_it(tmp_path, load):
    model = skppy.new_model()
    tags = [model.add_layer(name) for name in ("Shown", "Nested")]
    for height, tag in enumerate(tags):
        model.entities.add_face(square(offset=(0, 0, height))).layer_id = tag.id
    inner = skppy.LayerFolder("Inner", child_layer_ids=[tags[1].id])
    model.layer_folders += [
        skppy.LayerFolder("Open", child_layer_ids=[tags[0].id]),
        skppy.LayerFolder("Options", visible=False, child_folders=[inner]),
    ]
    skppy.save(model, tmp_path / "a.skp")
    parts = assemble(tmp_path / "a.skp", load(tmp_path / "a.skp"))
    assert {part.layer: part.hidden for part in parts} == {"Shown": False, "Nested": True}


def test_bad_files(house, tmp_path):
    whole, path = house.read_bytes(), tmp_path / "bad.skp"
    for data, message in [(b"", "empty"), (b"text", "not in the"), (whole[:-3000], "cut short")]:
        path.write_bytes(data)
        with pytest.raises(InputError, match=message):
            read_scene(path)


def test_a_real_house_that_is_mostly_hidden(shared):
    parts = read_scene(shared / "buildings/joncom_skp/house.skp").parts
    assert sum(len(part.triangles) for part in parts) == 1260
    assert sum(len(part.triangles) for part in parts if not part.hidden) == 91
