"""DAE, glTF, STL and PLY."""

import base64
import json

import DracoPy
import made
import meshopt
import model_writers as write
import numpy as np
import pytest
import shapely
from model_writers import VERTEX_INPUT, area, bounds
from numpy.testing import assert_allclose, assert_array_equal

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene
from sightwalk.core.isovist import sight_of
from sightwalk.core.sources import open_building

BOX = made.box(0, 1, 0, 2, 0, 3)
ELL = np.array([(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)], float)
WRITERS = {
    "dae": ("dae", write.dae),
    "obj": ("obj", write.obj),
    "glb": ("glb", lambda t: write.glb(*write.gltf_tree(t[..., [0, 2, 1]] * (1, 1, -1)))),
    "binary stl": ("stl", write.binary_stl),
    "text stl": ("STL", write.text_stl),
    "ply": ("ply", lambda t: write.ply(t.reshape(-1, 3), np.arange(3 * len(t)).reshape(-1, 3))),
}


@pytest.fixture
def save(tmp_path):
    def save_as(extension, data):
        path = tmp_path / f"дом 1.{extension}"
        path.write_bytes(data)
        return path

    return save_as


@pytest.fixture
def read(save):
    return lambda extension, data: read_scene(save(extension, data))


@pytest.mark.parametrize(
    ("kind", "metres", "away"),
    [(kind, metres, 0) for kind in WRITERS for metres in (1, 0.001, 0.0254)]
    + [("obj", 1, 5e6), ("dae", 1, 5e6), ("dae", 0.001, 5e6)],
)
def test_one_building_gives_the_same_isovists(save, kind, metres, away):
    def areas(building, offset):
        eyes = made.moved([(1, 1, 0), (3, 1.9, 0), (6.5, 3, 0)], 20, offset)
        isovists = map(sight_of(building).isovist, eyes)
        return [shapely.Polygon(each.polygon - each.viewpoint).area for each in isovists]

    triangles = made.moved(np.concatenate(made.two_rooms()), 20, (away, away)) / metres
    extension, writer = WRITERS[kind]
    data = writer(triangles, metres=metres) if kind == "dae" else writer(triangles)
    expected = areas(made.building(made.two_rooms(), 20), (0, 0))
    assert all(15.8 < each < 32 for each in expected)
    assert_allclose(areas(open_building(save(extension, data)), (away, away)), expected, rtol=1e-4)


@pytest.mark.parametrize("kind", sorted(WRITERS.keys() - {"obj"}))
def test_bad_files_are_refused(read, kind):
    extension, writer = WRITERS[kind]
    whole = writer(BOX)
    cuts = [whole[:length] for length in range(7, len(whole) - 25, 23)]
    for data in (b"", b"<html>Not found</html>", b"\x89PNG\r\n" + bytes(range(256)), *cuts):
        with pytest.raises(InputError, match=r"дом 1.*Export"):
            read(extension, data)
    with pytest.raises(InputError, match="not numbers"):
        read(extension, writer(BOX + np.nan))


@pytest.mark.parametrize("extension", ["obj", "dae", "glb", "stl", "ply", "ifc", "skp"])
def test_a_file_past_the_limit_is_not_read(save, extension):
    path = save(extension, b"")
    with path.open("wb") as stream:
        stream.truncate(1_100_000_000)
    with pytest.raises(InputError, match="1,100 MB, and the limit"):
        read_scene(path)


def test_dae_instances(read):
    use = '<instance_node url="#leaf"/>'
    nodes = (
        '<node name="Door 3"><translate>10 0 0</translate><rotate>0 0 1 90</rotate>'
        f'<scale>2 1 1</scale>{use}</node><node name="instance_1">'
        f"<matrix>-1 0 0 0 0 1 0 5 0 0 1 0 0 0 0 1</matrix>{use}</node>"
    )
    turned, mirrored = read("dae", write.dae(BOX, nodes=nodes)).parts
    assert (turned.name, mirrored.name, turned.material) == ("Door 3 / Leaf", "Leaf", "Paint")
    assert_allclose(bounds(turned), [(8, 0, 0), (10, 2, 3)], atol=1e-12)
    assert_allclose(bounds(mirrored), [(-1, 5, 0), (0, 7, 3)])


@pytest.mark.parametrize(
    ("tag", "body", "expected"),
    [
        ("polylist", "<vcount>6</vcount><p>0 1 2 3 4 5</p>", 3),
        ("polylist", '<input offset="1"/><vcount>3</vcount><p>5 9 0 9 4 9</p>', 2),
        ("polygons", "<p>0 1 2 3 4 5</p>", 3),
        ("polygons", "<ph><p>0 1 2 3 4 5</p><h>6 7 8</h></ph>", 3 - 0.125),
        ("trifans", "<p>5 0 1 2 3 4</p>", 3),
        ("tristrips", "<p>0 1 5 2</p>", 1.5),
    ],
)
def test_dae_polygons(read, tag, body, expected):
    points = [*ELL, (0.25, 0.25, 0), (0.75, 0.25, 0), (0.25, 0.75, 0)]
    scene = read("dae", write.dae(points, f"<{tag}>{VERTEX_INPUT}{body}</{tag}>"))
    assert area(*scene.parts) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("mode", "colour", "factor", "opacity"),
    [
        ("A_ONE", "1 1 1 0.4", 1, 0.4),
        ("A_ONE", "1 1 1 1", 0.3, 0.3),
        ("A_ONE", "1 1 1 1", 0, 1),
        ("RGB_ZERO", "0.7 0.7 0.7 1", 1, 0.3),
        ("RGB_ZERO", "0 0 0 1", 1, 1),
        ("A_ZERO", "0 0 0 0.8", 1, 0.2),
    ],
)
def test_dae_transparency(read, mode, colour, factor, opacity):
    effect = (
        f'<transparent opaque="{mode}"><color>{colour}</color></transparent>'
        f"<transparency><float>{factor}</float></transparency>"
    )
    assert read("dae", write.dae(BOX, effect=effect)).parts[0].opacity == pytest.approx(opacity)


def test_dae_with_x_up_stands_upright(read):
    scene = read("dae", write.dae(BOX, up="X_UP", metres=0.3048))
    assert (scene.up, scene.metres_per_unit) == ("y", 0.3048)
    assert_array_equal(bounds(*scene.parts), [(-2, 0, 0), (0, 1, 3)])


def test_gltf_transforms(read):
    tree, data = write.gltf_tree(BOX)
    tree["nodes"] = [
        {"mesh": 0, "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "scale": [2, 1, 1]},
        {"children": [0], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5e6, 0, 0, 1]},
        {"mesh": 0, "translation": [0, 0, 1], "name": "Door"},
    ]
    far, near = read("glb", write.glb(tree, data)).parts
    assert_allclose(bounds(far), [(5e6 - 2, 0, 0), (5e6, 2, 3)], rtol=0, atol=1e-8)
    assert (near.name, bounds(near)[1, 2]) == ("Door", 4)


def test_gltf_nesting_that_never_ends_or_multiplies(read):
    tree, data = write.gltf_tree(BOX)
    tree["nodes"] += [{"children": [k, k]} for k in range(40)]
    with pytest.raises(InputError, match="limit of 20,000,000 triangles"):
        read("glb", write.glb(tree, data))
    tree["nodes"][0]["children"] = [3]
    with pytest.raises(InputError, match="contains itself"):
        read("glb", write.glb(tree, data))


@pytest.mark.parametrize(
    ("material", "opacity"),
    [
        ({}, 1),
        ({"alphaMode": "BLEND"}, 0.25),
        ({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.9}}}, 0.1),
    ],
)
def test_gltf_opacity(read, material, opacity):
    tree, data = write.gltf_tree(BOX)
    tree["materials"] = [{"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.25]}, **material}]
    tree["meshes"][0]["primitives"][0]["material"] = 0
    assert read("glb", write.glb(tree, data)).parts[0].opacity == pytest.approx(opacity)


def test_gltf_quantised_strided_and_sparse(read):
    tree, _ = write.gltf_tree(BOX)
    data = bytes([0, 0, 0, 9, 255, 0, 0, 9, 0, 0, 0, 9]) + bytes([2, 0, 51, 0])
    tree["bufferViews"] = [
        {"buffer": 0, "byteLength": 12, "byteStride": 4},
        {"buffer": 0, "byteLength": 4, "byteOffset": 12},
    ]
    sparse = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5121},
        "values": {"bufferView": 1, "byteOffset": 1},
    }
    tree["accessors"][0] |= {
        "componentType": 5121,
        "count": 3,
        "normalized": True,
        "sparse": sparse,
    }
    (part,) = read("glb", write.glb(tree, data)).parts
    assert_allclose(part.triangles, [[(0, 0, 0), (1, 0, 0), (0, 0.2, 0)]])


def test_gltf_meshopt(read):
    tree, _ = write.gltf_tree(BOX)
    data = meshopt.encode_gltf_buffer(BOX.reshape(-1, 3).astype("f4"), "ATTRIBUTES")
    packed = {"buffer": 0, "byteLength": len(data), "byteStride": 12, "count": 36}
    extensions = {"EXT_meshopt_compression": {**packed, "mode": "ATTRIBUTES"}}
    tree["bufferViews"][0] |= {"buffer": 1, "extensions": extensions}
    assert_array_equal(read("glb", write.glb(tree, data)).parts[0].triangles, BOX)
    with pytest.raises(InputError, match="cannot be unpacked"):
        read("glb", write.glb(tree, bytes(len(data))))


def test_gltf_draco(read):
    tree, _ = write.gltf_tree(BOX)
    data = DracoPy.encode(BOX.reshape(-1, 3), np.arange(36).reshape(-1, 3))
    tree["bufferViews"][0]["byteLength"] = len(data)
    tree["meshes"][0]["primitives"][0]["extensions"] = {
        "KHR_draco_mesh_compression": {"bufferView": 0}
    }
    assert area(*read("glb", write.glb(tree, data)).parts) == pytest.approx(22, rel=1e-3)
    with pytest.raises(InputError, match="cannot be unpacked"):
        read("glb", write.glb(tree, bytes(len(data))))


def test_gltf_draco_with_normalized_positions(read):
    tree, _ = write.gltf_tree(BOX)
    unit_box = (BOX.mean(axis=(0, 1)) < BOX).reshape(-1, 3)
    data = DracoPy.encode(unit_box * 65535.0, np.arange(36).reshape(-1, 3))
    tree["bufferViews"][0]["byteLength"] = len(data)
    primitive = tree["meshes"][0]["primitives"][0]
    primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": 0}}
    tree["accessors"][primitive["attributes"]["POSITION"]].update(
        componentType=5123, normalized=True
    )
    assert area(*read("glb", write.glb(tree, data)).parts) == pytest.approx(6, rel=1e-3)


def test_gltf_buffers_inside_beside_and_missing(read, save):
    tree, data = write.gltf_tree(BOX)

    def with_uri(uri):
        tree["buffers"][0]["uri"] = uri
        return read("gltf", json.dumps(tree).encode()).parts[0].triangles

    assert_array_equal(with_uri("data:;base64," + base64.b64encode(data).decode()), BOX)
    with pytest.raises(InputError, match=r"1\.bin, which is not in its folder"):
        with_uri("дом%201.bin")
    save("bin", data)
    assert_array_equal(with_uri("дом%201.bin"), BOX)


def test_text_stl_with_several_solids(read):
    text = write.text_stl(BOX, "Wall") + write.text_stl(BOX + 1, "Door").upper()
    wall, door = read("stl", text.replace(b"\n", b"\r\n")).parts
    assert (wall.name, door.name) == ("Wall", "DOOR")
    assert_array_equal(door.triangles, BOX + 1)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_with_mixed_and_concave_faces(read, encoding):
    faces = [[0, 1, 2, 3, 4, 5], [5, 0, 4], [5, 0, 4], [5, 0, 1, 2]]
    assert area(*read("ply", write.ply(ELL, faces, encoding)).parts) == 3 + 2 + 2 + 1.5
    with pytest.raises(InputError, match="only points"):
        read("ply", write.ply(ELL, [], encoding))


@pytest.mark.parametrize(
    ("file", "triangles"),
    [
        ("willow_dae/willowgarage_visual.dae", 13839),
        ("dream_glb/dream-apartment.glb", 177934),
        ("ics_glb/floorplan.glb", 12062),
        ("tayre_stl/house.stl", 1850),
    ],
)
def test_real_files_have_the_triangles_that_other_readers_find(shared, file, triangles):
    parts = read_scene(shared / "buildings" / file).parts
    assert sum(len(part.triangles) for part in parts) == triangles
