import json

import made
import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

from sightwalk.app.cli import main
from sightwalk.core.building.corrections import parse_length, parse_numbers
from sightwalk.core.errors import InputError
from sightwalk.core.export.plan_drawing import SEALED, draw_plan
from sightwalk.core.study.file import save_study
from sightwalk.core.study.state import Study
from sightwalk.core.surprise import Entrances

PARTED = [*made.shell(8, 4), made.box(4.9, 5.1, 0, 4, 0, 3)]


@pytest.fixture
def run(tmp_path):
    """Runs a command on 8 × 4 m, parted at x = 5."""
    path = made.write_obj(tmp_path / "parted.obj", PARTED)
    return lambda command, *flags: CliRunner().invoke(
        main, [command, str(path), *map(str, flags)], catch_exceptions=False
    )


@pytest.mark.parametrize("places", [(), ((2.0, 2.0, 0.0), (6.0, 2.0, 0.0))])
def test_commands_agree_on_what_the_entrances_of_a_study_lead_to(places, tmp_path):
    path, figure = str(tmp_path / "parted.sightwalk"), tmp_path / "walk.svg"
    save_study(path, Study(scene=made.scene(PARTED)).having(Entrances(places)))
    facts = json.loads(CliRunner().invoke(main, ["info", path, "--json"]).stdout)
    CliRunner().invoke(main, ["walk", path, "--steps", "5", "-o", str(figure)])
    assert len(facts["unreachable"]) == (SEALED in figure.read_text("utf-8")) == (not places)


def test_info_lists_roles_and_what_cannot_be_reached(run):
    facts = json.loads(run("info", "--json").stdout)
    (sealed,) = facts["unreachable"]
    assert sealed["area"] == facts["regions"][1] and 5.1 < sealed["at"][0] < 8
    assert list(facts["roles"]["layer"].values()) == [{"solid": 1}]
    glazed = json.loads(run("info", "--json", "--role", "*=door", "--role", "*=Glass").stdout)
    assert list(glazed["roles"]["layer"].values()) == [{"glass": 1}]
    assert "Cannot be reached" in run("info").stdout


@pytest.mark.parametrize("flags", [("--exclude", "6,2"), ("--crop", "-1,-1,5.05,5")])
def test_a_room_can_be_left_out(run, flags):
    _, *rows = run("isovists", *flags).stdout.splitlines()
    assert 4 < max(float(row.split(",")[0]) for row in rows) < 4.9


def test_scale_from_two_points_and_given_floors(run):
    flags = "--measure", "0,0,3,4=20 ft", "--floors", "0.1"
    facts = json.loads(run("info", "--json", *flags).stdout)
    assert facts["metres_per_unit"] == pytest.approx(4 * 0.3048)
    assert facts["storeys"][0]["elevation"] == 0.1


def test_a_figure_explains_its_hatching():
    for solids, notes in [(made.two_rooms(), []), (PARTED, [SEALED])]:
        axes = Figure().add_subplot()
        draw_plan(axes, made.building(solids).plan(0), np.zeros(2), 0.5)
        assert [text.get_text() for text in axes.texts] == notes
        assert sum(bool(patch.get_hatch()) for patch in axes.patches) == len(notes)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--role wall", "solid, glass"),
        ("--crop 1,2,3", "4 numbers"),
        ("--measure 1,1,1,1=3", "same"),
        ("--measure 0,0,1,1=3 --scale 1", "together"),
        ("--include 50,50", "no floor"),
        ("--floors low", "numbers"),
    ],
)
def test_bad_flags_name_the_cause(run, flags, cause):
    result = run("info", *flags.split())
    assert result.exit_code and cause in result.stderr


def test_numbers_as_people_type_them():
    for text in ("0,2.8", "0, 2.8", "0; 2,8", "0 2.8 m"):
        assert parse_numbers(text) == (0, 2.8)
    for text in ("3.5", "3,5 m", "3500MM"):
        assert parse_length(text) == pytest.approx(3.5)
    for text in ("3,500 mm", "0", "-1", "3 cubits"):
        with pytest.raises(InputError):
            parse_length(text)
