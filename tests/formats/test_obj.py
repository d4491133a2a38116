import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene

SQUARE = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n"
PANE = f"mtllib panes.mtl\n{SQUARE}usemtl pane\nf 1 2 3 4\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="model.obj", beside=()):
        for file, content in {name: text, **dict(beside)}.items():
            (tmp_path / file).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        return read_scene(tmp_path / name)

    return write_and_read


def area(scene):
    a, b, c = np.concatenate([part.triangles for part in scene.parts]).transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def one_face(points):
    vertices = "".join(f"v {x!r} {y!r} {z!r}\n" for x, y, z in points.tolist())
    return vertices + "f " + " ".join(str(n + 1) for n in range(len(points))) + "\n"


@given(st.integers(4, 300), st.integers(0, 1000))
def test_concave_faces_keep_their_area_in_any_plane(tmp_path_factory, corners, seed):
    random = np.random.default_rng(seed)
    turns = np.exp(2j * np.pi * np.arange(corners) / corners) * random.uniform(1, 9, corners)
    flat = np.column_stack([turns.real, turns.imag, np.zeros(corners)])
    path = tmp_path_factory.mktemp("star") / "star.obj"
    path.write_text(one_face(Rotation.random(None, random).apply(flat) + 5e6))
    assert area(read_scene(path)) == pytest.approx(shapely.Polygon(flat).area)


def test_a_face_with_a_slit_keeps_its_hole(read):
    ring = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (1, 3), (3, 3), (3, 1), (1, 1)]
    assert area(read(one_face(np.array([(x, 0.0, y) for x, y in ring])))) == pytest.approx(12)


def test_coordinates_in_the_millions_keep_every_digit(read):
    points = np.random.default_rng(0).uniform(5e6, 6e6, (3, 3))
    assert (read(one_face(points)).parts[0].triangles[0] == points).all()


@pytest.mark.parametrize(
    "text",
    [
        SQUARE.replace("\n", "\r\n") + "f 1 2 3 4\r\n",
        SQUARE.replace("\n", "\r") + "f 1 2 3 4\r",
        "\ufeff" + SQUARE + "f 1 2 3 4",
        SQUARE.replace(" ", "\t ").replace("v", "  v") + "f 1 2 3 4 # a square\n",
        SQUARE.replace("\n", " 0.5 0.5 0.5\n") + "f -4 -3 -2 -1\n",
        SQUARE.replace("2", "2,0") + "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\nf 1//1 3//1 4//1\n",
        SQUARE + "f 1 2 \\\n3 4\nl 1 3\n",
    ],
)
def test_spellings_of_one_square(read, text):
    assert area(read(text, "Maison à côté.OBJ")) == pytest.approx(4)


def test_parts_are_named_by_object_and_group(read):
    scene = read(
        SQUARE + "f 1 2 3\no Entrée\ng Door #1\nusemtl chêne clair\nf 1 2 3\n"
        "usemtl brass\nf 1 2 3\nusemtl chêne clair\nf 1 3 4\no Roof\nf 1 2 3\n"
    )
    assert [(part.name, part.material, len(part.triangles)) for part in scene.parts] == [
        ("model", "", 1),
        ("Entrée Door #1", "chêne clair", 2),
        ("Entrée Door #1", "brass", 1),
        ("Roof", "chêne clair", 1),
    ]


def test_a_group_lasts_through_the_objects_named_after_it(read):
    lines = ["g Doors", "o a", "f 1 2 3", "o b", "f 1 2 3", "g Walls", "o c", "f 1 2 3", ""]
    names = [part.name for part in read(SQUARE + "\n".join(lines)).parts]
    assert names == ["Doors / a", "Doors / b", "Walls / c"]


@pytest.mark.parametrize(
    ("statements", "opacity"),
    [("Tr 1.000000", 1), ("Tr 0.3\nnewmtl c\nTr 1", 0.3), ("Tr 1\nnewmtl c\nTr 0", 0)],
)
def test_a_file_tells_which_way_its_tr_runs(read, statements, opacity):
    scene = read(PANE, beside={"panes.mtl": f"newmtl pane\n{statements}\n"})
    assert scene.parts[0].opacity == opacity


@pytest.mark.parametrize(
    ("statements", "opacity"),
    [("d 0.3", 0.3), ("Tr 0.75", 0.25), ("d 1\r\nTr 1", 1), ("\td 0,5", 0.5), ("map_d a.png", 1)],
)
def test_opacity(read, statements, opacity):
    scene = read(PANE, beside={"panes.mtl": f"newmtl pane\r\n{statements}\r\nnewmtl b\nd 0.1\n"})
    assert (scene.parts[0].opacity, scene.notes) == (opacity, ())


@pytest.mark.parametrize("library", ["mes vitres é.mtl", r"C:\Users\me\mes vitres é.mtl"])
def test_material_file_names(read, library):
    beside = {"mes vitres é.mtl": "newmtl pane\nd 0.3"}
    scene = read(PANE.replace("panes.mtl", library), beside=beside)
    assert (scene.parts[0].opacity, scene.notes) == (0.3, ())


def test_a_renamed_material_file_is_found_and_noted(read):
    scene = read(PANE, beside={"a.mtl": "newmtl brick\n", "b.MTL": "newmtl pane\nd 0.3"})
    assert scene.parts[0].opacity == 0.3
    assert "b.MTL was used" in scene.notes[0]


def test_a_missing_material_file_is_noted(read):
    scene = read(PANE, beside={"other.mtl": "newmtl brick\nd 0.2"})
    assert scene.parts[0].opacity == 1
    assert "panes.mtl is missing" in scene.notes[0]


@pytest.mark.parametrize(
    ("header", "metres"),
    [("# File units = inches", 0.0254), ("# File units = millimeters", 0.001), ("# Rhino", None)],
)
def test_units_comment(read, header, metres):
    scene = read(f"{header}\n{SQUARE}f 1 2 3 4\n")
    assert (scene.metres_per_unit, scene.up) == (metres, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\nv 1 2 3\n", "not a Wavefront OBJ"),
        ("<html>Not found</html>", "not a Wavefront OBJ"),
        (SQUARE, "no faces"),
        (SQUARE + "f 1 2", "line 5.*incomplete"),
        (SQUARE + "f 1/1/1 2/2/2 3/", "line 5.*stops"),
        (SQUARE + "f 1 2 3\n" + 3 * SQUARE + "v 1 2 3.1", "line 18.*stops"),
        (SQUARE + "f 1 2 3\nf 1 2 9\n", "line 6.*vertex 9"),
        (4 * SQUARE + "f 1 2 3", "line 17.*stops"),
        (SQUARE + "f 0 1 2\n", "vertex 0"),
        (SQUARE + "f 1 2 x\n", "line 5.*numbers"),
        (SQUARE + "v nan 0 0\nf 1 2 3\n", "line 5.*numbers"),
    ],
)
def test_bad_files_name_their_fault(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("ending", ["f 1 2 3", "f 1 2 3\nv 1 2 3.1"])
def test_a_loose_last_vertex_and_no_final_line_break(read, ending):
    assert area(read(SQUARE + ending)) == 2


def test_sources_that_are_no_model(tmp_path):
    for source, message in [
        (tmp_path, "folder"),
        (tmp_path / "absent.obj", "Cannot read"),
        (tmp_path / "letter.docx", r"\.obj"),
        ("sample:absent", "sample:savoye"),
    ]:
        with pytest.raises(InputError, match=message):
            read_scene(source)


def test_sketchup_faces_cover_the_area_of_their_outlines(shared):
    path = shared / "buildings/su_block_obj/apartment.obj"
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    vertices = np.array([row[1:] for row in rows if row[0] == "v"], float)
    rings = [vertices[[int(c.split("/")[0]) - 1 for c in row[1:]]] for row in rows if row[0] == "f"]
    shoelace = sum(np.linalg.norm(np.cross(r, np.roll(r, -1, 0)).sum(0)) / 2 for r in rings)
    assert area(read_scene(path)) == pytest.approx(shoelace, rel=1e-6)
