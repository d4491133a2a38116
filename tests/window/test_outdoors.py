"""Choosing what is mapped on the Model page, and walking in from the street."""

import pytest
from PySide6.QtCore import Qt

from sightwalk.app.window.features.model.model_page import PAGE
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.building import ImportSettings
from sightwalk.core.study.state import Walk


@pytest.fixture
def at_house(user, tmp_path):
    path = tmp_path / "house.csv"
    path.write_text("x1,y1,x2,y2\n2,0,8,0\n8,0,8,4\n8,4,0,4\n0,4,0,0\n0,0,1,0\n")
    user.choose_file("Open", path)
    user.wait()
    return user


def mapped(user):
    user.wait()
    return sum(user.workspace.shared(Models).model.value.regions)


def test_the_outdoors_are_mapped_and_a_box_limits_the_map(at_house):
    user, indoors = at_house, mapped(at_house)
    user.shell.show_page(PAGE)
    user.choose("mapped", "Indoors and outdoors")
    assert mapped(user) == pytest.approx(28 * 24, rel=0.03)
    user.click(user.find("Regions"))
    user.drag_plan((-1, -1), (9, -4))
    assert mapped(user) == pytest.approx(30, rel=0.05)
    user.click(user.find("Find Regions Automatically"))
    user.choose("mapped", "Automatic")
    assert mapped(user) == indoors
    assert user.state.get(ImportSettings) == ImportSettings()


def test_a_walk_starts_in_the_street(at_house):
    at_house.shell.plan.frame((-5, 13, -8, 8))
    at_house.lay_out((6, -5), (6, 2))
    assert [y for _, y, _ in at_house.state.walks[-1].waypoints] == pytest.approx([-5, 2], abs=0.1)
    assert "reached" not in at_house.message


def test_the_eye_walks_out_of_the_door(at_house, qtbot):
    at_house.workspace.shared(Walks).add(Walk(waypoints=((1.5, 1.0, 0.0), (1.5, 0.5, 0.0))))
    at_house.wait()
    at_house.shell.views.setCurrentWidget(eye := at_house.find("Eye"))
    qtbot.waitUntil(lambda: eye.picture is not None, timeout=120_000)
    qtbot.keyPress(eye, Qt.Key.Key_Up)
    qtbot.waitUntil(lambda: eye.pose.place[1] < -1, timeout=30_000)
    qtbot.keyRelease(eye, Qt.Key.Key_Up)
    assert eye.pose.place[0] == pytest.approx(1.5, abs=0.5)
