"""What a file is called gives its geometry no role."""

import numpy as np
import pytest
import trimesh

from sightwalk.core.building import ImportSettings
from sightwalk.core.building.interpretation.preview import lenient_reading
from sightwalk.core.building.interpretation.roles import ROLE_NAMES
from sightwalk.core.formats import read_scene

BOX = trimesh.creation.box((8, 6, 3))
NAMES = ["house no windows", "Front-Door study 2", "glass", "IfcSpace"]


def roles(path):
    reading = lenient_reading(read_scene(path), ImportSettings(scale=1, up="z"))
    return [ROLE_NAMES[role] for role in reading.roles]


def obj(path, *headings):
    body = "".join(f"v {x} {y} {z}\n" for x, y, z in BOX.vertices)
    body += "".join(f"f {a} {b} {c}\n" for a, b, c in np.array(BOX.faces) - len(BOX.vertices))
    path.write_text("".join(f"{heading}\n{body}" for heading in headings))
    return path


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("extension", ["stl", "ply", "obj", "glb", "dae"])
def test_a_model_of_one_piece_is_solid(tmp_path, name, extension):
    BOX.export(path := tmp_path / f"{name}.{extension}")
    assert roles(path) == ["solid"]


@pytest.mark.parametrize("file", ["house no windows", "renamed"])
@pytest.mark.parametrize("written", ["house_no_windows", r"C:\work\house no windows.stl"])
def test_nor_does_the_name_count_that_an_exporter_gave_the_whole(tmp_path, file, written):
    facets = trimesh.exchange.stl.export_stl_ascii(BOX).partition("\n")[2]
    (path := tmp_path / f"{file}.stl").write_text(f"solid {written}\n{facets}")
    assert roles(path) == ["solid"]


@pytest.mark.parametrize("name", [*NAMES, "windows", "doors", "a"])
def test_named_groups_keep_their_roles_beside_an_unnamed_one(tmp_path, name):
    path = obj(tmp_path / f"{name}.obj", "", "g windows", "g doors", "g glass", "g Door A")
    assert roles(path) == ["solid", "glass", "door", "glass", "door"]


def test_an_object_called_after_the_file_leaves_the_roles_to_its_groups(tmp_path):
    headings = "o House_no_windows.001", "g Table", "g Window 1", "o Lawn"
    path = obj(tmp_path / "house no windows.obj", *headings)
    assert roles(path) == ["solid", "solid", "glass", "solid"]


def test_nodes_called_after_the_file(tmp_path):
    scene = trimesh.Scene({"house_no_windows": BOX, "Door": BOX.copy(), "Lawn": BOX.copy()})
    scene.export(path := tmp_path / "house no windows.glb")
    assert sorted(roles(path)) == ["door", "solid", "solid"]


@pytest.mark.parametrize("name", ["house no windows", "plan with furniture"])
def test_a_drawings_outer_group_called_after_the_file(tmp_path, name):
    (path := tmp_path / f"{name}.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg"><g id="{name}" fill="none" stroke="black">'
        '<rect width="8" height="6"/><g id="doors"><path d="M4 0V1"/></g></g></svg>'
    )
    assert roles(path) == ["solid", "door"]


def test_names_count_however_their_letters_are_composed(tmp_path):
    (path := tmp_path / "plan.csv").write_text(
        "x1,y1,x2,y2,layer\n0,0,8,0,Walls\n0,1,1,1,Ｄｏｏｒｓ\n", "utf-8"
    )
    assert roles(path) == ["solid", "door"]
