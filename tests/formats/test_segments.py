import pytest

from sightwalk.core.errors import InputError
from sightwalk.core.formats import read_scene


def scene_of(tmp_path, text):
    (tmp_path / "plan.csv").write_text(text)
    return read_scene(tmp_path / "plan.csv")


@pytest.mark.parametrize(
    "text",
    [
        "x1,y1,x2,y2\n1,2,3,4.5",
        "x0,y0,x1,y1\n1,2,3,4.5\n7,7,7,7",
        "Ref\tx1\ty1\tx2\ty2\tConnectivity\n0\t1\t2\t3\t4.5\t9",
        "Walls\n\nEnd X;End Y;Start X;Start Y\n3;4,5;1;2",
        "x_from,y_from,x_to,y_to\n1,2,3,4.5",
        "p1.x,p1.y,p2.x,p2.y\n1,2,3,4.5",
    ],
)
def test_the_usual_headings(tmp_path, text):
    scene = scene_of(tmp_path, text)
    assert scene.parts[0].lines.tolist() == [[[1, 2], [3, 4.5]]]
    assert scene.metres_per_unit is None


def test_layers_and_the_files_own_unit(tmp_path):
    text = "x1 (mm),y1 (mm),x2 (mm),y2 (mm),Layer\n0,0,900,0,Door\n0,0,0,50,Wall\n0,0,1,1,DOOR"
    scene = scene_of(tmp_path, text)
    assert scene.metres_per_unit == 0.001
    assert [(part.layer, len(part.lines)) for part in scene.parts] == [("Door", 2), ("Wall", 1)]
    assert scene.parts[0].lines.max() == 900


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("x,y\n1,2", "x1,y1,x2,y2"),
        ("x1,y1,x2,y2\n1,2,3", "line 2 has no value for y2"),
        ("x1,y1,x2,y2\n1,2,1,2", "ends where it starts"),
        ("x1 (m),y1 (m),x2 (ft),y2 (ft)\n1,2,3,4", "different units"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        scene_of(tmp_path, text)
