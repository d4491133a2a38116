"""Setting a file right on the Model page."""

import json
import shlex

import made
import numpy as np
import pytest
from click.testing import CliRunner
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from sightwalk.app.cli import main
from sightwalk.app.window.features.model.model_page import PAGE
from sightwalk.app.window.features.model.model_page.roles import RoleList
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.sides import PAGES
from sightwalk.core.building import ImportSettings

PARTITION = made.box(4.9, 5.1, 0, 4, 0, 3)


def write(path, unit=1.0, **objects):
    lines = []
    for name, solids in objects.items():
        lines.append(f"o {name}")
        for triangle in np.concatenate(solids) / unit:
            lines += [f"v {x} {y} {z}" for x, y, z in triangle] + ["f -3 -2 -1"]
    path.write_text("\n".join(lines))
    return path


def model(user):
    user.wait()
    return user.workspace.shared(Models).model.value


def hatched(user):
    user.wait()
    return user.workspace.shared(Models).hatched


def press(user, name):
    assert user.find(name).isVisible()
    user.click(user.find(name))
    user.wait()


@pytest.fixture
def parted(user, tmp_path):
    """On the Model page, at 8 × 4 m that a screen at x = 5 parts in two."""
    path = write(tmp_path / "parted.obj", shell=made.shell(8, 4), screen=[PARTITION])
    user.choose_file("Open", path)
    pages = user.shell.pages
    user.click(pages, pos=pages.tabRect(list(PAGES).index(PAGE)).center())
    user.wait()
    return user


def test_an_entrance_lifts_the_hatch_and_its_note(parted):
    assert hatched(parted) and "hatched" in parted.find("assumptions").text()
    parted.press("Entrances")
    parted.click_plan(6, 1)
    assert not hatched(parted) and "hatched" not in parted.find("assumptions").text()
    parted.press("Undo")
    assert hatched(parted)


def test_a_clicked_part_takes_a_role(parted):
    assert hatched(parted)
    parted.click_plan(4.9, 2)
    parted.wait()
    assert parted.colour_at(4.9, 2) == parted.workspace.theme.colours.other
    for key, lit in [(Qt.Key.Key_Home, [0, 1]), (Qt.Key.Key_End, [1])]:
        parted.qtbot.keyClick(parted.find("group by"), key)
        assert parted.shell.findChild(RoleList).lit.value == lit
    assert parted.find("Solid").isChecked()
    press(parted, "Door")
    assert parted.state.get(ImportSettings).roles == (("name:screen", "door"),)
    assert len(model(parted).regions) == 1
    assert model(parted).sheets[0].doors and not hatched(parted)
    assert not parted.state.walk.waypoints
    press(parted, "Auto")
    assert len(model(parted).regions) == 2
    parted.press("Undo")
    assert len(model(parted).regions) == 1
    assert parted.find("Door").isChecked()
    parted.shell.show_page("Map")
    assert parted.shell.commands["Explore"].isChecked()
    parted.press("Waypoints")
    parted.click_plan(1, 1)
    parted.wait()
    assert len(parted.state.walk.waypoints) == 1


def test_one_rule_covers_all_that_a_search_finds(user, tmp_path):
    posts = {
        f"Post{n}": [made.box(1 + n / 200, 1.1 + n / 200, 1, 1.1, 0, 3)[:4]] for n in range(1200)
    }
    user.choose_file("Open", write(tmp_path / "posts.obj", shell=made.shell(8, 4), **posts))
    user.shell.show_page(PAGE)
    user.type("search", "pOst")
    user.qtbot.keyClick(user.find("parts"), Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    press(user, "Ignored")
    assert len(user.state.get(ImportSettings).roles) == 1
    assert np.bincount(model(user).reading.roles).tolist() == [1, 0, 0, 1200]


def test_nothing_solid_is_no_dead_end(user, tmp_path):
    *body, roof = made.shell(8, 4)
    user.choose_file("Open", write(tmp_path / "doors.obj", door=body, upper_door=[roof]))
    assert user.shell.page == PAGE
    assert "solid" in user.find("problem").text()
    assert not user.shell.commands["Map Building"].isEnabled()
    user.click_plan(0, 2)
    press(user, "Solid")
    assert not user.find("problem").isVisible()
    assert sum(model(user).regions) > 20


@pytest.mark.parametrize("wrong", ["1 mm", "500 m"])
def test_measuring_mends_a_wrong_scale(parted, wrong):
    parted.type("unit", wrong)
    assert model(parted).problem
    unit = model(parted).reading.frame.metres_per_unit
    press(parted, "Measure")
    parted.click_plan(4.91 * unit, 0.01 * unit)
    parted.click_plan(4.89 * unit, 3.99 * unit)
    parted.type("length", "500 cm")
    assert model(parted).building.metres_per_unit == pytest.approx(1.25)
    assert parted.find("scale").currentText() == "Other"


def test_a_crop_follows_the_scale_and_the_flags_give_the_same_building(parted):
    press(parted, "Crop")
    plan, left = parted.shell.plan, Qt.MouseButton.LeftButton
    parted.qtbot.mousePress(plan, left, pos=parted.pixel(5.05, 4.3))
    parted.qtbot.mouseRelease(plan, left, pos=parted.pixel(-0.3, -0.3))
    assert len(model(parted).regions) == 1
    parted.type("unit", "1.5")
    parted.type("eye_height", "1.2")
    parted.wait()
    parted.type("floors", "0.05")
    regions = model(parted).regions
    settings = parted.state.get(ImportSettings)
    assert settings.crop == pytest.approx(1.5 * np.array([-0.3, -0.3, 5.05, 4.3]), abs=0.03)
    assert (settings.scale, settings.eye_height, settings.floors) == (1.5, 1.2, (0.05,))
    press(parted, "Copy Flags")
    flags = shlex.split(QGuiApplication.clipboard().text())
    printed = CliRunner().invoke(main, ["info", parted.state.source, "--json", *flags])
    assert json.loads(printed.stdout)["regions"] == pytest.approx(regions, abs=0.01)
    press(parted, "Reset")
    assert parted.state.get(ImportSettings) == ImportSettings()


def test_a_click_leaves_a_region_out_and_another_brings_it_back(parted):
    both = model(parted).regions
    press(parted, "Regions")
    parted.click_plan(6.5, 2)
    assert model(parted).regions == both[:1]
    parted.click_plan(2, 2)
    parted.wait()
    assert "only region" in parted.message
    parted.click_plan(7, 3)
    assert model(parted).regions == both
    assert parted.state.get(ImportSettings) == ImportSettings()


def test_bad_text_and_cancelling_change_nothing(parted):
    before = parted.state
    parted.type("unit", "wide")
    assert "not a length" in parted.message
    parted.type("unit", "2")
    parted.workspace.jobs.cancel("import")
    parted.wait()
    assert parted.state is before
    assert parted.find("unit").text() == "1 m"


def test_a_crop_that_is_left_half_drawn_is_dropped(parted):
    press(parted, "Crop")
    crop = parted.shell.plan.tool
    parted.qtbot.mousePress(parted.shell.plan, Qt.MouseButton.LeftButton, pos=parted.pixel(1, 1))
    assert crop.corners.value
    parted.shell.commands["Pick a Part"].trigger()
    parted.qtbot.mouseRelease(parted.shell.plan, Qt.MouseButton.LeftButton)
    assert not crop.corners.value


def test_no_room_is_made_while_the_file_makes_no_building(parted):
    parted.workspace.shared(Models).adjust("Change Scale", scale=0.001)
    assert model(parted).problem
    parted.shell.commands["Draw Room"].trigger()
    for corner in ((0.001, 0.001), (0.007, 0.001), (0.007, 0.003)):
        parted.click_plan(*corner)
    before = parted.state
    assert parted.shell.plan.tool.key(Qt.Key.Key_Return)
    assert parted.state is before


@pytest.mark.parametrize(("lowest", "shown"), [(-3, 1), (-50, 0), (50, 0)])
def test_a_model_opens_on_its_ground_floor_or_else_its_lowest(user, tmp_path, lowest, shown):
    solids = [*made.shell(10, 6, 6), made.box(0, 10, 0, 6, 2.8, 3)]
    path = write(tmp_path / "a.obj", house=[np.add(each, (0, 0, lowest)) for each in solids])
    user.choose_file("Open", path)
    assert (len(model(user).storeys), user.view.storey.value) == (2, shown)
