import math

import ezdxf
import numpy as np
import pytest
from ezdxf.render import forms
from ezdxf.xclip import XClip

from sightwalk.core.errors import InputError
from sightwalk.core.formats import dxf, read_scene

SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]
MIRRORED = {"extrusion": (0, 0, -1)}


@pytest.fixture
def doc():
    return ezdxf.new(setup=["linetypes"], units=6)


@pytest.fixture
def model(doc):
    return doc.modelspace()


@pytest.fixture
def saved(doc, tmp_path):
    def save(fmt="asc"):
        doc.saveas(tmp_path / "план 1.dxf", fmt=fmt)
        return tmp_path / "план 1.dxf"

    return save


def lines(path):
    return np.concatenate([part.lines for part in read_scene(path).parts if not part.hidden])


def length(path):
    return np.linalg.norm(np.diff(lines(path), axis=1), axis=2).sum()


def in_order(segments):
    ends = [sorted(map(tuple, segment)) for segment in np.round(segments, 6).tolist()]
    return np.array(sorted(ends))


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_curves_have_their_lengths(model, saved, fmt):
    model.add_circle((0, 0), 2)
    model.add_arc((0, 0), 2, 315, 45)
    model.add_ellipse((0, 0), (0, 2), 0.5)
    model.add_polyline2d([(0, 0, -1), (2, 0, 0)], format="xyb", close=True)
    model.add_open_spline([(0, 0), (0.5, 0), (1, 1)], degree=2)
    expected = 6 * math.pi + 9.68845 + 2 + 1.47894
    assert length(saved(fmt)) == pytest.approx(expected, rel=3e-4)


def test_blocks_agree_with_the_librarys_own_explosion(doc, model, saved):
    doc.blocks.new("Leaf", base_point=(1, 2)).add_line((1, 2), (3, 5))
    doc.blocks.new("Door", base_point=(-1, 0)).add_blockref("Leaf", (2, 1), {"xscale": -2})
    insert = model.add_blockref("Door", (7, 8), {"rotation": 30, "yscale": 3, **MIRRORED})
    insert.grid(size=(2, 3), spacing=(10, 20))
    expected = [
        [line.dxf.start.xyz[:2], line.dxf.end.xyz[:2]]
        for copy in insert.multi_insert()
        for leaf in copy.virtual_entities()
        for line in leaf.virtual_entities()
    ]
    np.testing.assert_allclose(in_order(lines(saved())), in_order(expected), atol=2e-6)
    assert read_scene(saved()).parts[0].name == "Door / Leaf"


def test_layers_and_line_types_pass_into_blocks(doc, model, saved):
    doc.layers.add("Off").off()
    doc.layers.add("Frozen").freeze()
    doc.layers.add("Above", linetype="DASHED")
    block = doc.blocks.new("B")
    block.add_line((0, 0), (1, 0))
    block.add_line((0, 0), (2, 0), {"layer": "Own", "linetype": "ByBlock"})
    for layer in ("OFF", "Frozen", "Above"):
        model.add_blockref("B", (0, 0), {"layer": layer})
    model.add_line((0, 0), (1, 1), {"invisible": 1})
    doc.paperspace().add_line((0, 0), (9, 9), {"layer": "Sheet"})
    assert {(p.layer, p.kind, p.hidden) for p in read_scene(saved()).parts} == {
        ("Off", "", True),
        ("Own", "", False),
        ("Frozen", "", True),
        ("Own", "", True),
        ("Above", "dashed", False),
        ("Own", "dashed", False),
        ("0", "", True),
    }


def test_kinds(model, saved):
    model.add_hatch().paths.add_polyline_path(SQUARE)
    hatch = model.add_hatch()
    hatch.set_pattern_fill("ANSI31")
    hatch.paths.add_polyline_path(SQUARE)
    model.add_solid([(0, 0), (1, 0), (0, 1), (1, 1)])
    model.add_linear_dim((0, 5), (0, 4), (4, 4)).render()
    model.add_text("Hall")
    scene = read_scene(saved())
    counts = {part.kind: len(part.lines) for part in scene.parts}
    assert counts.pop("dimension") >= 3
    assert counts == {"fill": 8, "hatch": 4}
    assert not scene.notes


def test_a_multiline_has_both_faces(model, saved):
    model.add_mline([(0, 0), (5, 0)], dxfattribs={"scale_factor": 0.2, "justification": 1})
    np.testing.assert_allclose(in_order(lines(saved())), [[[0, y], [5, y]] for y in (-0.1, 0.1)])


def test_a_clipped_block(doc, model, saved):
    doc.blocks.new("B").add_line((-5, 1), (9, 1))
    XClip(model.add_blockref("B", (10, 0))).set_block_clipping_path([(0, 0), (4, 4)])
    np.testing.assert_allclose(lines(saved()), [[[10, 1], [14, 1]]])


@pytest.mark.parametrize("render", ["render_mesh", "render_polyface", "render_3dfaces"])
def test_faces_make_a_model(model, saved, render):
    getattr(forms.cube().scale(4, 5, 3), render)(model)
    scene = read_scene(saved())
    a, b, c = scene.parts[0].triangles.transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(94)
    assert scene.up == "z"


def test_a_3d_chair_leaves_a_plan_a_plan(model, saved):
    model.add_lwpolyline(np.multiply(SQUARE, 5), close=True)
    forms.cube().translate(5, 5, 0).render_mesh(model)
    assert length(saved()) == pytest.approx(84)


def test_paths_and_markers(model, saved):
    model.add_polyline3d([(0, 0, 0), (1, 0, 3), (1, 1, 3)], dxfattribs={"layer": "Walk"})
    model.add_point((1, 2, 3), {"layer": "Views"})
    [(layer, path)], [(views, [point])], _ = dxf.read_marks(saved())
    assert (layer, path.tolist()) == ("Walk", [[0, 0, 0], [1, 0, 3], [1, 1, 3]])
    assert (views, point.tolist()) == ("Views", [1, 2, 3])


def test_what_cannot_be_read_is_named(doc, model, saved):
    model.new_entity("3DSOLID", {}).sab = b"ACIS BinaryFile"
    with pytest.raises(InputError, match="ACIS"):
        read_scene(saved())
    model.add_circle((0, 0), 5)
    doc.add_xref_def("site.dwg", "Site")
    model.add_blockref("Site", (0, 0))
    solids, reference = read_scene(saved()).notes
    assert "ACIS" in solids
    assert '"Site"' in reference


def test_endless_and_huge_blocks_are_refused(doc, model, saved):
    block = doc.blocks.new("B")
    block.add_line((0, 0), (1, 1))
    model.add_blockref("B", (0, 0)).grid(size=(30000, 30000), spacing=(1, 1))
    with pytest.raises(InputError, match="limit"):
        read_scene(saved())
    block.add_blockref("B", (0, 0))
    with pytest.raises(InputError, match="holds itself"):
        read_scene(saved())


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_bad_files(model, saved, fmt):
    model.add_line((0, 0), (1, 1))
    path = saved(fmt)
    whole = path.read_bytes()
    after_tables = whole.index(b"ENDSEC", whole.index(b"TABLES")) + 7
    for data, cause in [
        (b"", "empty"),
        (b"AC1032\0\0\0", "DWG"),
        (b"%PDF-1.7", "not a DXF"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:after_tables], "cut short"),
    ]:
        path.write_bytes(data)
        with pytest.raises(InputError, match=cause):
            read_scene(path)


@pytest.mark.parametrize("end", ["0\nEOF\n", ""])
def test_a_bare_list_of_entities_states_no_unit(tmp_path, end):
    entities = "0\nSECTION\n2\nENTITIES\n0\nLINE\n10\n1\n20\n2\n11\n3\n21\n4\n0\nENDSEC\n"
    (tmp_path / "a.dxf").write_text(entities + end)
    assert lines(tmp_path / "a.dxf").tolist() == [[[1, 2], [3, 4]]]
    assert read_scene(tmp_path / "a.dxf").metres_per_unit is None


@pytest.mark.parametrize("plan", ["hospital", "office20k"])
def test_reference_plans(shared, plan):
    table = np.loadtxt(shared / f"reference/{plan}_segments.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(lines(shared / f"reference/{plan}.dxf").reshape(-1, 4), table)


def test_a_file_that_has_lost_its_layout(shared):
    found = length(shared / "buildings/gallery_dxf/gallery.dxf")
    assert found == pytest.approx(length(shared / "reference/gallery_segments.csv"), rel=1e-4)


def test_a_wide_polyline_is_also_a_filled_band(model, saved):
    model.add_lwpolyline(SQUARE, close=True, dxfattribs={"const_width": 0.5})
    middle, band = sorted(read_scene(saved()).parts, key=lambda part: part.kind)
    assert (len(middle.lines), band.kind) == (4, "fill")
    assert np.unique(band.lines).tolist() == [-0.25, 0.25, 3.75, 4.25]


def test_one_damaged_entity_is_named_and_the_rest_is_read(model, saved):
    model.add_lwpolyline(SQUARE)
    model.add_open_spline(SQUARE).knots = [0, 1]
    assert length(saved()) == 12
    assert "damaged SPLINE" in read_scene(saved()).notes[0]


def test_a_large_file_reads_the_same_in_its_own_process(model, saved, monkeypatch):
    model.add_circle((1, 2), 3)
    here = lines(saved())
    monkeypatch.setattr(dxf, "_ISOLATED_BYTES", 0)
    np.testing.assert_array_equal(lines(saved()), here)
