"""A DWG reads as the same drawing does from DXF."""

import ezdxf
import numpy as np
import pytest
import shapely

from sightwalk.core.errors import InputError
from sightwalk.core.formats import dwg, read_scene

# It needs bcryptprimitives.dll, which Windows has and Wine 8 lacks.
ezdwg = pytest.importorskip("ezdwg", exc_type=ImportError)


def draw(document):
    """The two libraries write with the same calls."""
    space, door = document.modelspace(), document.blocks.new("Door", base_point=(1, 0, 0))
    pair = document.blocks.new("Pair")
    door.add_arc((1, 0), 0.9, 0, 90)
    pair.add_blockref("Door", (2, 0))
    space.add_line((0, 0), (10, 0))
    space.add_circle((3, 3), 0.5)
    space.add_ellipse((20, 3, 0), (2, 1, 0), 0.5, 0.5, 2)
    space.add_solid([(0, 8, 0), (1, 8, 0), (0, 9, 0), (1, 9, 0)])
    space.add_polyline2d([(0, 16), (4, 16), (4, 18)])
    space.add_polyline3d([(0, 12, 0), (4, 12, 0), (4, 14, 0)])
    return space


def assert_alike(scene, expected):
    def shapes(each):
        return {(p.name, p.layer, p.kind, p.hidden): p.lines for p in each.parts}

    assert shapes(scene).keys() == shapes(expected).keys()
    for key, lines in shapes(expected).items():
        pair = shapely.multilinestrings(lines), shapely.multilinestrings(shapes(scene)[key])
        assert shapely.hausdorff_distance(*pair) < 1e-6, key


@pytest.fixture
def drawing(tmp_path):
    space = draw(document := ezdwg.new())
    document.layers |= {"Doors": {}, "Old": {"frozen": True}}
    space.add_line((0, 1), (10, 1), layer="Old")
    space.add_blockref("Pair", (5, 5), rotation=30, xscale=-2, layer="Doors")
    space.add_lwpolyline([(0, 20), (4, 20), (4, 24)], bulges=[0, 0.5, 0], closed=True)
    space.add_spline_fit([(0, 30, 0), (2, 32, 0), (5, 31, 0)])
    space.add_hatch([[(10, 10), (12, 10), (12, 13)]])
    space.add_text("Hall", (1, 2), height=0.25)
    document.paperspace().add_line((0, 0), (99, 99))
    document.save(path := tmp_path / "plan é.dwg")
    return path


def test_blocks_curves_hatches_and_text_are_as_in_dxf(tmp_path, drawing):
    space = draw(document := ezdxf.new())
    document.layers.add("Old").freeze()
    space.add_line((0, 1), (10, 1), {"layer": "Old"})
    space.add_blockref("Pair", (5, 5), {"rotation": 30, "xscale": -2, "layer": "Doors"})
    space.add_lwpolyline([(0, 20, 0), (4, 20, 0.5), (4, 24, 0)], "xyb", close=True)
    space.add_spline([(0, 30, 0), (2, 32, 0), (5, 31, 0)])
    space.add_hatch().paths.add_polyline_path([(10, 10), (12, 10), (12, 13)])
    space.add_text("Hall", height=0.25).set_placement((1, 2))
    document.saveas(tmp_path / "plan.dxf")
    scene, expected = read_scene(drawing), read_scene(tmp_path / "plan.dxf")
    assert_alike(scene, expected)
    assert (scene.captions, scene.notes) == (expected.captions, ())


def test_bad_files_say_what_is_wrong(drawing):
    whole = drawing.read_bytes()
    for data, words in (
        (b"", "empty"),
        (b"<html>", "not a DWG"),
        (b"  0\nSECTION\n", "DXF file under another name"),
        (b"AC1009" + whole[6:], "version"),
        (b"AC1018" + bytes(18) + b"\1" + bytes(200), "password"),
        (whole[: len(whole) // 2], "cut short or damaged"),
    ):
        drawing.write_bytes(data)
        with pytest.raises(InputError, match=words):
            read_scene(drawing)


def test_a_real_drawing_fills_its_a1_sheet(shared):
    scene = dwg.parse(next((shared / "buildings/ordino_dwg").glob("*.dwg")))
    corners = np.concatenate([part.lines for part in scene.parts]).reshape(-1, 2)
    assert np.ptp(corners, axis=0) == pytest.approx([0.841, 0.594], abs=0.002)
    assert {"Walls", "Doors", "Stairs"} <= {part.layer for part in scene.parts if not part.hidden}
    assert not scene.notes
