import csv
import io
import json

import ezdxf
import made
import numpy as np
import pytest
import study_maker
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.maze import fitting
from sightwalk.core.study import save_study


def run(*arguments):
    return CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False)


def table(*arguments):
    header, *rows = csv.reader(io.StringIO(run(*arguments).stdout))
    return dict(zip(header, np.array(rows, float).T, strict=True))


@pytest.fixture
def rooms(tmp_path):
    save_study(path := tmp_path / "Rooms.SIGHTWALK", study_maker.rooms_study())
    return path


@pytest.fixture
def maze(tmp_path):
    save_study(path := tmp_path / "maze.sightwalk", study_maker.maze_study())
    return path


def test_walk_takes_the_walks_and_settings_of_a_study(rooms):
    current = table("walk", rooms)
    assert current["x"][0] == pytest.approx(1, abs=0.1) and current["x"][-1] > 6.4
    assert table("walk", rooms, "--walk", "recorded")["y"].tolist() == [1, 1.5, 2, 2.5, 3]
    assert table("walk", rooms, "--walk", "Recorded", "--stride", 1)["y"].tolist() == [1, 2, 3]
    doubled = table("walk", rooms, "--walk", "Recorded", "--stride", 2, "--scale", 2)
    assert doubled["y"].tolist() == [2, 4, 6]
    assert len(table("walk", rooms, "--steps", 7)["y"]) == 7
    assert 'Choose from "Über", "Recorded"' in run("walk", rooms, "--walk", "x").stderr


def test_role_flags_add_to_the_rules_of_a_study(rooms):
    def pane(*flags):
        return json.loads(run("info", rooms, "--json", *flags).stdout)["roles"]["name"]["pane"]

    assert pane() == pane("--role", "nothing=door") == {"solid": 1}
    assert pane("--role", "pane=door") == {"door": 1}


def test_isovists_see_the_edits_of_a_study(rooms, tmp_path):
    (points := tmp_path / "points.csv").write_text("x,y\n6.3,3.5\n")
    assert table("isovists", rooms, "--points", points)["min_radial"] == pytest.approx([0.25])


def test_tours_and_paths_from_a_drawing(tmp_path):
    model = made.write_obj(tmp_path / "rooms.obj", made.two_rooms(0.9))
    tour = table("walk", model, "--tour")["x"]
    assert tour.min() < 3 and tour.max() > 5
    drawing = ezdxf.new(units=4)
    drawing.modelspace().add_lwpolyline([(1000, 1000), (3000, 3000)])
    drawing.modelspace().add_point((2000, 1500))
    drawing.saveas(path := tmp_path / "path.dxf")
    assert table("walk", model, "--route", path)["y"][-1] == pytest.approx(3, abs=0.6)
    assert table("isovists", model, "--points", path)["y"].tolist() == [1.5]


def test_maze_takes_a_study(maze, rooms):
    flags = ["--runs", 24, "--attempts", 3, "--seed", 5]
    agent = ["--default-sigma", 3, "--features", "percept,heading"]
    assert run("maze", maze).stdout == run("maze", "LRL", *flags, *agent).stdout != ""
    slow = run("maze", "LRL", *flags, "--preset", "slow").stdout
    assert run("maze", maze, "--preset", "slow").stdout == slow
    assert "study of a building" in run("maze", rooms).stderr


def test_fit_takes_the_people_and_the_maze_of_a_study(maze, monkeypatch):
    asked, saved = [], study_maker.maze_study()
    monkeypatch.setattr(fitting, "fit_groups", lambda *given: asked.append(given) or saved.fits)
    assert run("fit", maze, "--json").exit_code == 0
    ((people, agent, by, mazes, seed),) = asked
    assert (people, by, mazes, seed) == (study_maker.PEOPLE, "all", [saved.study.maze], 5)
    assert agent.features == ("percept", "heading")
