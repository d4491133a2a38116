"""Names survive whatever code page a file was saved in."""

import ezdxf
import pytest

from sightwalk.core.formats import read_scene
from sightwalk.core.formats.tables import read_table

NAMES = [
    ("cp1252", ["Wände", "Türen"]),
    ("cp1251", ["Стены", "Двери", "Окна"]),
    ("cp1250", ["Stěny", "Dveře"]),
    ("cp932", ["田中", "佐藤", "鈴木"]),
    ("utf-8", ["Türen", "门", "Двери"]),
]
WITH_MARKS = [(encoding, ["Türen", "上", "a"]) for encoding in ("utf-8-sig", "utf-16", "utf-32")]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\n"
FACET = (
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet"
)


def saved(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("plain_rows", [0, 30_000])
@pytest.mark.parametrize(("encoding", "names"), NAMES + WITH_MARKS)
def test_a_table_keeps_its_names_however_late_they_come(tmp_path, encoding, names, plain_rows):
    rows = ["x,layer", *["1.25,Walls"] * plain_rows, *(f"2,{name}" for name in names * 2)]
    path = saved(tmp_path / "plan.csv", "\r\n".join(rows), encoding)
    table = read_table(path, ["x", "layer"], text=["layer"])
    assert table["layer"][plain_rows:].tolist() == names * 2


@pytest.mark.parametrize(("encoding", "names"), NAMES)
def test_obj_and_stl_keep_their_names(tmp_path, encoding, names):
    obj = "g a\n" + TRIANGLE * 10_000 + "".join(f"g {name}\n{TRIANGLE}" for name in names)
    stl = "".join(f"solid {name}\n{FACET}\nendsolid\n" for name in ["a", *names])
    for file, text in (("a.obj", obj), ("a.stl", stl)):
        scene = read_scene(saved(tmp_path / file, text, encoding))
        assert [part.name for part in scene.parts] == ["a", *names]


def test_materials_whose_names_are_equally_long_keep_their_own_opacity(tmp_path):
    saved(tmp_path / "a.mtl", "newmtl Кирпич\rd 1\rnewmtl Стекло\rd 0.2\r", "cp1251")
    obj = f"mtllib a.mtl\nusemtl Кирпич\n{TRIANGLE}usemtl Стекло\n{TRIANGLE}"
    scene = read_scene(saved(tmp_path / "a.obj", obj, "cp1251"))
    assert [(each.material, each.opacity) for each in scene.parts] == [
        ("Кирпич", 1),
        ("Стекло", 0.2),
    ]
    assert not scene.notes


def test_a_robots_map_may_have_comments_in_a_code_page(tmp_path):
    (tmp_path / "a.pgm").write_bytes(b"P5 40 40 255\n" + bytes(80) + b"\xfe" * 1440 + bytes(80))
    text = "# Büro, Auflösung in Metern\nimage: a.pgm\nresolution: 0.25\n"
    assert read_scene(saved(tmp_path / "a.yaml", text, "cp1252")).parts


def test_collada_is_read_in_the_encoding_that_it_states(tmp_path):
    text = """<?xml version="1.0" encoding="shift_jis"?><COLLADA><library_geometries>
    <geometry id="g"><mesh><source id="s"><float_array id="a">0 0 0 1 0 0 0 0 1</float_array>
    <technique_common><accessor source="#a" count="3" stride="3"/></technique_common></source>
    <vertices id="v"><input semantic="POSITION" source="#s"/></vertices><triangles count="1">
    <input semantic="VERTEX" source="#v" offset="0"/><p>0 1 <!-- 角 -->2</p></triangles></mesh>
    </geometry></library_geometries><library_visual_scenes><visual_scene><node name="ドア">
    <instance_geometry url="#g"/></node></visual_scene></library_visual_scenes></COLLADA>"""
    [part] = read_scene(saved(tmp_path / "a.dae", text, "shift_jis")).parts
    assert (part.name, len(part.triangles)) == ("ドア", 1)


@pytest.mark.parametrize(
    ("written", "name"),
    [(r"\U+0414\U+0432ери", "Двери"), (r"A-\M+5C3C5", "A-门"), (r"\U+D842\U+DFB7", "𠮷")],
)
def test_escapes_in_a_drawings_layers_and_blocks_are_letters(tmp_path, written, name):
    document = ezdxf.new("R2000")
    document.layers.add("NAMED").off()
    document.blocks.new("NAMED").add_line((0, 0), (1, 0))
    document.modelspace().add_blockref("NAMED", (0, 0), {"layer": "NAMED"})
    document.saveas(path := tmp_path / "a.dxf")
    path.write_bytes(path.read_bytes().replace(b"NAMED", document.encode(written)))
    [part] = read_scene(path).parts
    assert (part.name, part.layer, part.hidden) == (name, name, True)


@pytest.mark.parametrize(("encoding", "names"), NAMES)
def test_a_drawing_that_states_no_code_page_keeps_its_layers(tmp_path, encoding, names):
    lines = "".join(f"0\nLINE\n8\n{name}\n10\n0\n20\n0\n11\n1\n21\n0\n" for name in names)
    text = f"0\nSECTION\n2\nENTITIES\n{lines}0\nENDSEC\n0\nEOF\n"
    scene = read_scene(saved(tmp_path / "a.dxf", text, encoding))
    assert [part.layer for part in scene.parts] == names
