"""Text in drawings, with its place and height."""

import ezdxf
import pytest
from ezdxf.enums import TextEntityAlignment

from sightwalk.core.formats import read_scene
from sightwalk.core.formats.isolated import read_isolated


def placed(scene):
    return sorted(
        (c.text, round(c.x, 6), round(c.y, 6), round(c.height, 6)) for c in scene.captions
    )


@pytest.mark.parametrize("isolated", [False, True])
def test_dxf_text_is_found_in_blocks_and_attributes_unless_hidden(tmp_path, isolated):
    doc = ezdxf.new()
    doc.layers.add("Old").freeze()
    space, tag = doc.modelspace(), doc.blocks.new("Tag")
    space.add_line((0, 0), (10, 0))
    space.add_text("Hall", height=0.2).set_placement((1, 2), align=TextEntityAlignment.CENTER)
    space.add_mtext(r"{\fArial|b1;First}\Pfloor", {"insert": (3, 4), "char_height": 0.5})
    space.add_text("Gone", dxfattribs={"layer": "Old"})
    tag.add_text("Room", height=0.1).set_placement((1, 0))
    tag.add_attdef("NUMBER", text="unfilled")
    use = space.add_blockref("Tag", (5, 5), {"rotation": 90, "xscale": 2, "yscale": 2})
    use.add_attrib("NUMBER", "101", (6, 6), {"height": 0.3})
    use.add_attrib("COST", "secret", (6, 7)).is_invisible = True
    space.add_blockref("Tag", (9, 9), {"layer": "Old"}).add_attrib("NUMBER", "102")
    doc.saveas(path := tmp_path / "plan.dxf")
    scene = read_isolated("sightwalk.core.formats.dxf", path) if isolated else read_scene(path)
    assert placed(scene) == [
        ("101", 6, 6, 0.3),
        ("First floor", 3, 4, 0.5),
        ("Hall", 1, 2, 0.2),
        ("Room", 5, 7, 0.2),
    ]
    assert sum(len(part.lines) for part in scene.parts) == 1
