"""Design options: in a study, in its file, on the command line and in Python."""

import csv
from pathlib import Path

import made
import numpy as np
import pytest
import study_maker
from click.testing import CliRunner

import sightwalk as sw
from sightwalk.app.cli import main
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.building.interpretation.units import Frame
from sightwalk.core.study import designs
from sightwalk.core.study.designs import Option, options_of, paired
from sightwalk.core.study.saved_guesses import reframed
from sightwalk.core.study.state import Study

WALL, SCREEN = Edit("wall", (4, 0), (4, 4)), Edit("wall", (4, 0), (4, 3))
TWO = designs.begun(designs.begun(Study(), Edits((WALL,))), Edits((SCREEN,), "Screen"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(options):
    return [each.name for each in options]


def run(words):
    return CliRunner().invoke(main, words.split())


def column(result, name):
    assert result.exit_code == 0, result.output
    return [row[name] for row in csv.DictReader(result.stdout.splitlines())]


def test_each_option_keeps_its_own_edits():
    study = designs.switched(TWO.having(TWO.get(Edits).adding(WALL)), "1")
    assert study.get(Edits) == Edits((WALL,), "Option 1")
    assert designs.switched(study, "existing").get(Edits) == Edits()
    assert designs.switched(study, "SCREEN").get(Edits).steps == (SCREEN, WALL)
    doubled = reframed(study, Frame(1.0, "z"), Frame(2.0, "z"))
    assert [each.edits.steps[0].end for each in options_of(doubled)[1:]] == [(8, 8), (8, 6)]


def test_names_stay_apart_and_the_pair_follows_them():
    assert names(paired(TWO)) == ["Existing", "Screen"]
    study = designs.comparing(TWO, "Screen", "Option 1")
    study = designs.changed(study, "Option 1", Edits((WALL,), "screen"))
    assert names(paired(study)) == ["Screen", "screen 2"]
    study = designs.without(study, "Screen")
    assert names(options_of(study)) == names(paired(study)) == ["Existing", "screen 2"]
    assert study.get(Edits) == Edits()
    with pytest.raises(sw.InputError, match="cannot be deleted"):
        designs.without(study, "Existing")


def test_the_first_format_has_its_edits_and_second_design_as_options():
    document, arrays = study_maker.members(Path(__file__).parent / "format1-rooms.sightwalk")
    edits = document["groups"]["edits"]
    second = {"name": "b.obj", "scene": {**document["scene"], "parts": []}, "edits": edits}
    document["groups"]["second_design"] = second
    study = sw.open_study(study_maker.write_members(Path("a.sightwalk"), document, arrays)).study
    a, b = paired(study)
    assert (a.name, b.name) == ("Edited design", "b.obj, edited")
    assert a.edits.steps == b.edits.steps != () and b.scene and not a.scene
    sw.save_study("b.sightwalk", designs.switched(study, "Existing"))
    assert sw.open_building("b.sightwalk", option="Edited design").edits.steps == a.edits.steps


def test_commands_make_name_and_compare_options():
    made.write_obj(Path("a.obj"), made.shell(8, 4))
    made.write_obj(Path("long.obj"), made.shell(9, 4))
    assert run("option a.obj Half --edit wall=4,0,4,4 -o a.sightwalk").exit_code == 0
    change = "option a.sightwalk {} -o a.sightwalk".format
    run(change("Door --copy half --edit opening=4,2"))
    run(change("Long --file long.obj"))
    listed = run(change("Door --rename Open --show"))
    assert column(listed, "option") == ["Existing", "Half", "Open", "Long"]
    assert (column(listed, "edits"), column(listed, "on_show")) == (list("0120"), list("0010"))
    before = Path("a.sightwalk").read_bytes()
    assert "no wall at (2, 2)" in run(change("Open --edit erase=2,2")).stderr
    assert "would lose its options" in run("option a.obj New -o a.sightwalk").stderr
    assert Path("a.sightwalk").read_bytes() == before

    for name, area in (("half", 15.8), ("existing", 32), ("long", 36)):
        areas = column(run(f"isovists a.sightwalk --spacing 1 --option {name}"), "area")
        assert np.array(areas, float) == pytest.approx(area)
    compare = "compare a.sightwalk --layer area --spacing 1 "
    assert "Mean: 15.8 to 36 m²" in run(compare + "--pair half long").stderr
    assert "Mean: 32 to 15.8 m²" in run(compare + "--option half").stderr
    assert '"Existing", "Half"' in run("info a.sightwalk --option none").stderr
    assert "Only a study" in run("info a.obj --option half").stderr
    assert column(run(change("Half --delete")), "option") == ["Existing", "Open", "Long"]


def test_a_pair_has_two_walks_and_two_views():
    hall = sw.Building(made.scene(made.shell(8, 4)))
    sw.save_study("a.sightwalk", hall, options=[hall.edited(SCREEN, name="$5 screen$")])
    screened = sw.open_building("a.sightwalk", option="$5 screen$")
    comparison = sw.compare(screened.original, screened, "area", spacing=0.5)
    walks = comparison.walks([(1, 1), (7, 1)], stride=0.5)
    for side, building in zip("ab", (screened.original, screened), strict=True):
        alone = sw.walk_surprise(building, sw.steps_along(building.route([(1, 1), (7, 1)]), 0.5))
        np.testing.assert_array_equal(walks["surprise"][walks["design"] == side], alone["surprise"])
    assert walks["metres"][walks["design"] == "a"][-1] == pytest.approx(6, abs=0.5)
    assert walks["metres"][-1] > 2 * np.hypot(3, 2) - 0.5

    def differ(*where):
        return not np.array_equal(*comparison.eye_views(*where, size=(32, 18)))

    assert differ() and differ((1, 1), 0) and not differ((1, 1), 180)
    walled = sw.compare(hall, hall.edited(WALL, name="Wall"), "area", spacing=1)
    with pytest.raises(sw.InputError, match="Wall: An edit cuts this walk off"):
        walled.walks([(1, 1), (7, 1)])

    run("compare a.sightwalk --layer area --steps 5 --curves c.svg --eye-view e.svg --dpi 50")
    for figure in ("c.svg", "e.svg"):
        assert ">B: $5 screen$" in Path(figure).read_text("utf-8")


def test_an_option_from_another_file_is_not_scaled():
    other = Option(Edits((WALL,), "Other"), made.scene(made.shell(9, 4)))
    study = reframed(designs.added(Study(), other), Frame(1.0, "z"), Frame(2.0, "z"))
    assert options_of(study)[1] == other
