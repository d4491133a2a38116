import io
import math

import made
import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from sightwalk.app.cli import main
from sightwalk.core.isovist import ALL_MEASURES
from sightwalk.core.surprise.views import headings_along


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def columns(text):
    rows = np.genfromtxt(io.StringIO(text), delimiter=",", names=True)
    return {name: rows[name] for name in rows.dtype.names}


def test_the_view_is_a_flag_of_walks_and_maps(room, tmp_path):
    tall = columns(run("walk", *room, "--view", "volume").stdout)
    assert tall["volume"] == approx([32 * made.STOREY] * 3, rel=0.02)
    ahead = columns(run("walk", *room, "--view", "ahead", "--view-angle", 180).stdout)
    assert ahead["area"] == approx([24, 16, 8], rel=0.02)
    assert columns(run("walk", *room, "--view-angle", 180).stdout)["area"] == approx(ahead["area"])
    assert "--view ahead" in run("walk", *room, "--view", "volume", "--view-angle", 90).stderr
    flags = room[0], "--spacing", 1, "--visitors", 2, "--view"
    maps = [run("map", *flags, view).stdout for view in ("around", "ahead", "volume")]
    assert len(set(maps)) == 3 and maps[0] == run("map", *flags[:-1]).stdout
    (tmp_path / "hall.csv").write_text("x1,y1,x2,y2\n0,0,8,0\n8,0,8,4\n8,4,0,4\n0,4,0,0")
    drawn = run("walk", tmp_path / "hall.csv", *room[1:], "--view", "volume")
    assert "no heights" in drawn.stderr


@pytest.fixture
def room(tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n6,2\n4,2\n2,2\n")
    model = made.write_obj(tmp_path / "room.obj", made.shell(8, 4))
    return model, "--points", tmp_path / "points.csv"


def test_isovists_with_limits_and_in_3d(room):
    table = columns(run("isovists", *room, "--field-of-view", 180, "--facing", 180, "--3d").stdout)
    assert list(table) == [*"xyz", *ALL_MEASURES, "volume", "sky_share", "floor_share"]
    assert table["area"] == approx([24, 16, 8])
    assert table["volume"] == approx([72, 48, 24], rel=0.02)
    assert columns(run("isovists", *room, "--range", 1).stdout)["area"] == approx(math.pi, 1e-5)
    grid = columns(run("isovists", room[0], "--spacing", 1, "--3d").stdout)
    assert grid["volume"] == approx([96] * 32, rel=0.03)


def test_a_walk_faces_ahead_and_adds_up_what_it_sees(room):
    table = columns(run("walk", *room, "--measures", "--3d", "--field-of-view", 180).stdout)
    assert list(table)[:7] == ["step", *"xyz", "imb", "amb", "surprise"]
    assert table["area"] == approx([24, 16, 8])
    assert table["area_seen"] == approx([24, 24, 24], rel=1e-4)
    assert table["volume"] == approx([72, 48, 24], rel=0.02)
    discs = columns(run("walk", *room, "--measures", "--range", 0.9).stdout)
    assert discs["area_seen"] == approx(0.81 * math.pi * np.arange(1, 4), rel=1e-3)
    assert "Add --measures" in run("walk", *room, "--range", 1).stderr


def test_a_walk_reads_the_graph(room):
    table = columns(run("walk", *room, "--graph", "--spacing", 1).stdout)
    assert table["connectivity"] == approx([31] * 3)
    assert table["step_depth"] == approx([0, 1, 1])
    assert table["walking_distance"] == approx([0, 2, 4], abs=0.3)


def test_a_step_that_goes_nowhere_keeps_its_heading():
    steps = np.array([(0, 0, 0), (0, 0, 0), (0, 1, 0), (0, 1, 1), (1, 1, 1)], float)
    assert headings_along(steps) == approx([90, 90, 90, 0, 0])
    assert headings_along(steps[:2], 30) == approx([30, 30])


def test_correlate_takes_the_range_by_the_same_flag(room, tmp_path):
    pairs = tmp_path / "pairs.csv"
    run("correlate", room[0], "--x", "area", "--y", "drift", "--range", 1, "-o", pairs)
    assert columns(pairs.read_text("utf-8-sig"))["area"].max() == approx(math.pi, rel=0.01)
