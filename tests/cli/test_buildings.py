import csv
import io
import json

import made
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from sightwalk.app.cli import main


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def columns(text):
    header, *rows = csv.reader(io.StringIO(text))
    return dict(zip(header, np.array(rows, float).T, strict=True))


@pytest.fixture
def house(tmp_path):
    return made.write_obj(tmp_path / "maison à deux.obj", made.straight_stair())


def test_info(house):
    facts = json.loads(run("info", house, "--json").stdout)
    assert (facts["metres_per_unit"], facts["up"]) == (1, "z")
    assert [storey["elevation"] for storey in facts["storeys"]] == [0, 3]
    assert len(facts["regions"]) == 1
    assert "Storey 1:  at 4.50 m" in run("info", house, "--scale", 1.5, "--up", "Z").stdout


def test_isovists_in_an_empty_room(tmp_path):
    room = made.write_obj(tmp_path / "room.obj", made.shell(8, 4))
    (tmp_path / "points.csv").write_text("X;Y\n4;2\n0,001;1\n")
    table = columns(run("isovists", room, "--points", tmp_path / "points.csv").stdout)
    assert list(table)[:5] == ["x", "y", "z", "area", "perimeter"]
    assert table["x"] == pytest.approx([4, 0.001])
    assert table["area"] == pytest.approx(32)
    assert columns(run("isovists", room, "--spacing", 1).stdout)["perimeter"] == pytest.approx(
        [24] * 32
    )


def test_a_route_climbs_the_stair(house, tmp_path):
    (tmp_path / "route.csv").write_text("x,y,z\n7,4,0\n7,4,3\n")
    table = columns(run("walk", house, "--route", tmp_path / "route.csv").stdout)
    assert ",".join(table).startswith("step,x,y,z,imb,amb,surprise,area,circularity,eccentricity")
    assert table["z"][[0, -1]] == pytest.approx([0, 3])


def test_a_tour_follows_its_seed(house):
    first, again, other = (run("walk", house, "--steps", 20, "--seed", k).stdout for k in (1, 1, 2))
    assert first == again != other
    assert len(columns(first)["step"]) == 20


def test_map_writes_every_output(house, tmp_path):
    outputs = ["-o", tmp_path / "map.png", "-o", tmp_path / "map.csv"]
    assert run("map", house, "--visitors", 4, "--storey", 1, *outputs).stdout == ""
    table = columns((tmp_path / "map.csv").read_text())
    assert ",".join(table).startswith("x,y,z,storey,imb,amb,surprise")
    assert (table["storey"] == 1).all()
    assert table["surprise"] == pytest.approx((table["imb"] + table["amb"]) / 2, abs=1e-4)
    assert Image.open(tmp_path / "map.png").width > 500


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--spacing", "0"], "Spacing must be between"),
        (["--spacing", "nan"], "Spacing must be between"),
        (["--storey", "5"], "no storey 5"),
        (["-o", "map.xyz"], "map.xyz"),
        (["--scale", "0.01"], "scale"),
        (["--scale", "1000"], "limit"),
    ],
)
def test_bad_flags_name_their_cause_and_write_nothing(house, tmp_path, flags, cause):
    result = run("map", house, "-o", tmp_path / "map.csv", *flags)
    assert result.exit_code == 1 and cause in result.stderr
    assert not (tmp_path / "map.csv").exists()


@pytest.mark.parametrize("content", [b"", b"v 0 0 0\nv 1 0 0\nf 1 2 3\n", b"\x89PNG\r\n\x1a\n\0\0"])
def test_a_bad_model_gets_one_message(tmp_path, content):
    (tmp_path / "bad.obj").write_bytes(content)
    result = run("info", tmp_path / "bad.obj")
    assert result.exit_code == 1 and "bad.obj" in result.stderr
