"""Tables of viewpoints, waypoints and observations, from the file to the result."""

import io
import math

import ezdxf
import made
import numpy as np
import pytest
import shapely
from click.testing import CliRunner
from pytest import approx

from sightwalk.app.cli import main
from sightwalk.core.errors import InputError
from sightwalk.core.formats.tables import read_measured
from sightwalk.core.study.walk_files import read_walks


@pytest.fixture
def table(tmp_path):
    def save(text):
        (path := tmp_path / "table.csv").write_text(text, "utf-8")
        return path

    return save


@pytest.fixture
def room(tmp_path):
    return made.write_obj(tmp_path / "room.obj", made.shell(8, 4))


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    return np.genfromtxt(io.StringIO(run(*arguments).stdout), delimiter=",", names=True)


@pytest.mark.parametrize(
    ("command", "flag"),
    [("isovists", "--points"), ("graph", "--points"), ("walk", "--points"), ("walk", "--route")],
)
def test_points_stand_on_their_own_storeys(tmp_path, table, command, flag):
    model = made.write_obj(tmp_path / "house.obj", made.straight_stair())
    found = rows(command, model, flag, table("x,y,Floor\n2,3,0\n2,3,1\n"))
    assert found["z"][[0, -1]] == approx([0, made.STOREY])


def test_an_imported_path_follows_z_then_storey_then_the_storey_on_show(table):
    building = made.building(made.straight_stair())
    [walk] = read_walks(table("x,y,z,storey\n2,3,,0\n4,3,0,1\n6,3,,\n"), building, 1)
    assert [z for _, _, z in walk.waypoints] == approx([0, 0, made.STOREY])
    with pytest.raises(InputError, match=r"table\.csv: there is no storey 2"):
        read_walks(table("x,y,storey\n2,3,1\n4,3,2\n"), building)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,angle,viewangle\n6,2,0,90\n6,2,180,180\n6,2,90,0\n1,3,-45,90\n",
        "x;y;Facing;Field of view (°)\n6;2;0°;90°\n6;2;;\n6;2;90;360\n1;3;315;90\n",
        f"x,y,angle (rad),fov\n6,2,0,90\n6,2,{math.pi},180\n6,2,1,360\n1,3,{-math.pi / 4},90\n",
    ],
)
def test_each_point_has_its_own_wedge(room, table, text):
    flags = "--facing", 180, "--field-of-view", 180, "--3d"
    found = rows("isovists", room, "--points", table(text), *flags)
    assert found["area"] == approx([4, 24, 32, 21])
    assert found["volume"] == approx(3 * found["area"], rel=0.03)
    assert found["field_of_view"].tolist() == [90, 180, 360, 90]


def test_a_drawing_shows_each_points_wedge(room, table, tmp_path):
    points = table("x,y,angle,viewangle\n6,2,720,90\n6,2,180,180\n")
    run("isovists", room, "--points", points, "-o", tmp_path / "out.dxf")
    outlines = ezdxf.readfile(tmp_path / "out.dxf").modelspace().query("LWPOLYLINE")
    drawn = [each.get_points("xy") for each in outlines if "ISOVISTS" in each.dxf.layer]
    assert [shapely.Polygon(each).area for each in drawn] == approx([4, 24])


def test_a_view_angle_beyond_a_full_turn_is_refused(room, table):
    result = run("isovists", room, "--points", table("x,y,angle,viewangle\n6,2,0,400\n"))
    assert result.exit_code and "table.csv has a view angle of 400" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "x;y;count\n2;1;1.200\n3;3;40\n",
        "x;y;count\n2;1;1.234\n3;3;2.351\n",
        "x;y;count\n2;1;1,200\n3;3;40\n",
        "x\ty\tcount\n2\t1\t1.200\n3\t3\t40\n",
    ],
)
def test_a_mark_that_may_part_thousands_is_refused(table, text):
    with pytest.raises(InputError, match=r"line 2 .* could be 1\.2\d\d or 12\d\d"):
        read_measured(table(text), 10)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,count\n2,1,1.125\n3,3,40\n",
        "x;y;count\n2;1;1,125\n3;3;40\n",
        "x;y;count\n2.5;1;1.125\n3;3;40\n",
        "x;y;count\n2.000;1.000;1.125\n3.000;3.000;40.000\n",
        "x\ty\tcount\n2\t1\t1.125\n3\t3\t40.000\n",
    ],
)
def test_three_decimals_are_read_where_the_table_shows_what_they_are(table, text):
    [(_, counts)] = read_measured(table(text), 10)[1]
    assert counts.tolist() == [1.125, 40]
