import json
import shlex

import made
import pytest
from click.testing import CliRunner
from PIL import Image

from sightwalk.app.cli import main
from sightwalk.core.building import Building, ImportSettings
from sightwalk.core.sources import open_building

METRES = ImportSettings(1.0, "z")


def kinds(building):
    return [doubt.kind for doubt in building.doubts]


def test_clean_buildings_raise_none():
    for solids in (made.two_rooms(), made.straight_stair(), made.shell(20, 12, 7)):
        assert not made.building(solids).doubts
    assert not open_building("sample:savoye").doubts


def test_floor_that_is_cut_off_names_its_doors_and_each_alternative_settles_it(tmp_path):
    building = open_building(made.shut_rooms(tmp_path / "a.obj"), METRES)
    (doubt,) = building.doubts
    assert doubt.kind == "cut_off" and '"Q7" may be doors' in doubt.text and "67%" in doubt.text
    assert building.layout.sealed[building.surface.nearest([doubt.place], 0.1)].all()
    opened, smaller = (Building(building.scene, each.settings) for each in doubt.alternatives)
    assert not opened.doubts and len(opened.regions) == 1 and opened.regions[0] > 45
    assert not smaller.doubts and sum(smaller.regions) == pytest.approx(16, rel=0.1)


def test_a_cupboard_with_no_door_raises_none():
    closet = [made.box(0, 1.6, 1.5, 1.6, 0, 3), made.box(1.5, 1.6, 0, 1.5, 0, 3)]
    building = made.building([*made.shell(8, 4), *closet])
    assert len(building.regions) == 2 and not building.doubts


def test_a_tall_shell_is_a_doubt_unless_it_has_rooms():
    _, *shell = made.shell(12, 9, 8)
    assert kinds(made.building(shell)) == ["shell"]
    walls = [made.box(x, x + 0.1, 0, 7.5, 0, 8) for x in (4, 8)]
    assert not made.building(shell + walls).doubts
    assert not made.building(made.shell(12, 9, 3)[1:]).doubts


def test_commands_print_it_with_flags_that_settle_it(tmp_path):
    model = made.shut_rooms(tmp_path / "a.obj")

    def run(*words):
        return CliRunner().invoke(main, [*words, model, "--up", "z"], catch_exceptions=False)

    (doubt,) = json.loads(run("info", "--json").stdout)["doubts"]
    for flags in (*(each["flags"] for each in doubt["alternatives"]), ["--checked", "cut_off"]):
        assert json.loads(run("info", "--json", *flags).stdout)["doubts"] == []
    said = run("map", "--layer", "area").stderr
    assert f"Check: {doubt['text']}" in said and "--checked cut_off" in said
    assert (
        shlex.split(said.split("as doors: ")[1].splitlines()[0])
        == doubt["alternatives"][0]["flags"]
    )


@pytest.mark.parametrize(
    "line",
    [
        "map MODEL --layer area",
        "walk MODEL --steps 5",
        "correlate MODEL --x area --y drift",
        "compare MODEL MODEL --layer area",
    ],
)
def test_figures_carry_it_in_a_band_of_their_own(tmp_path, line):
    model = made.shut_rooms(tmp_path / "a.obj")
    words = [model if word == "MODEL" else word for word in line.split()]
    for name, flags in (("unsure", []), ("sure", ["--checked", "cut_off"])):
        outputs = [word for kind in ("png", "svg") for word in ("-o", tmp_path / f"{name}.{kind}")]
        CliRunner().invoke(main, [*words, *map(str, outputs), *flags], catch_exceptions=False)
    assert "has no way in" in (tmp_path / "unsure.svg").read_text("utf-8").split("</metadata>")[1]
    assert "Check:" not in (tmp_path / "sure.svg").read_text("utf-8")
    with Image.open(tmp_path / "unsure.png") as unsure, Image.open(tmp_path / "sure.png") as sure:
        assert unsure.width == sure.width and unsure.height > sure.height
