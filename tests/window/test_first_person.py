import math

import made
import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.isovist import SightSettings
from sightwalk.core.study import open_study
from sightwalk.core.study.state import Walk
from sightwalk.core.views import Pose

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def settle(user, eye):
    user.qtbot.waitUntil(lambda: eye.picture is not None and eye.is_drawn, timeout=120_000)
    user.wait()


def enlarge(user, *waypoints):
    user.workspace.shared(Walks).add(Walk(waypoints=waypoints))
    user.wait()
    user.shell.views.setCurrentWidget(eye := user.find("Eye"))
    settle(user, eye)
    return eye


def hold(user, eye, key, until):
    user.qtbot.keyPress(eye, key)
    user.qtbot.waitUntil(until, timeout=20_000)
    user.qtbot.keyRelease(eye, key)
    settle(user, eye)


def scroll(eye, notches):
    at, keys = QPointF(50, 50), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(at, at, QPoint(), turn, *keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(eye, event)


def test_the_eye_follows_the_cursor_and_the_wheel_moves_it(rooms):
    eye, inset = enlarge(rooms, (1.0, 1.8, 0.0), (7.0, 1.8, 0.0)), rooms.find("Eye inset")
    before, hidden = eye.picture, inset.pose
    scroll(eye, 5)
    settle(rooms, eye)
    assert rooms.view.cursor.value == pytest.approx(3)
    assert (*eye.pose.place, eye.pose.heading) == pytest.approx((4, 1.8, 0, 0), abs=0.15)
    assert eye.picture != before
    assert inset.pose == hidden

    rooms.qtbot.mousePress(eye, LEFT, pos=QPoint(100, 100))
    rooms.qtbot.mouseMove(eye, QPoint(200, 140))
    rooms.qtbot.mouseRelease(eye, LEFT, pos=QPoint(200, 140))
    assert eye.pose.heading > 0.15
    assert eye.pose.pitch > 0
    assert rooms.workspace.shared(Stroll).own is None


def test_keys_climb_a_stair_and_the_recording_becomes_a_walk(user, tmp_path):
    user.choose_file("Open", made.write_obj(tmp_path / "stair.obj", made.straight_stair()))
    eye, tool = enlarge(user, (1.0, 0.45, 0.0), (1.7, 0.45, 0.0)), user.shell.plan.tool
    user.press("Record a Walk")
    hold(user, eye, Key.Key_W, lambda: eye.pose.place[0] > 5.7)
    assert user.shell.plan.tool is tool
    assert user.view.storey.value == 1
    isovist = user.workspace.shared(Stroll).isovist.value
    assert shapely.Polygon(isovist.polygon).area == pytest.approx(40)
    user.press("Record a Walk")
    settle(user, eye)
    points = np.array(user.state.walk.waypoints)
    assert user.state.walk.exact
    assert points[[0, -1], 2] == pytest.approx([0, 3])
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() < 0.7
    user.workspace.document.history.undo()
    assert len(user.state.walks) == 1


def test_standing_in_the_plan_aims_the_inset_and_a_wall_stops_the_keys(rooms):
    eye = rooms.find("Eye inset")
    settle(rooms, eye)
    rooms.press("Stand Here")
    rooms.drag_plan((2, 3.2), (2, 3.9))
    assert (*eye.pose.place, eye.pose.heading) == pytest.approx((2, 3.2, 0, math.pi / 2), abs=0.12)
    hold(rooms, eye, Key.Key_Up, lambda: eye.pose.place[1] > 3.7)
    assert eye.pose.place[1] < 3.9
    hold(rooms, eye, Key.Key_Left, lambda: eye.pose.heading > 2)
    rooms.press("Eye in the Plan")
    assert not eye.isVisible()
    assert not rooms.workspace.shared(Stroll).field.value


def test_the_inset_makes_way_for_the_scatter_plot_until_it_is_asked_for(rooms):
    inset = rooms.find("Eye inset")
    for command, is_shown in (
        ("Scatter Plot", False),
        ("Scatter Plot", True),
        ("Scatter Plot", False),
        ("Eye in the Plan", True),
    ):
        rooms.shell.commands[command].trigger()
        assert inset.isVisible() == is_shown
    rooms.wait()


def test_a_recording_in_progress_is_work_that_opening_asks_about(rooms, tmp_path):
    stroll = rooms.workspace.shared(Stroll)
    stroll.jump(Pose((1.0, 2.0, 0.0)))
    rooms.press("Record a Walk")
    stroll.move(Pose((1.5, 2.0, 0.0)))
    rooms.choose_file("Open", made.write_obj(tmp_path / "hall.obj", made.shell(8, 4)))
    rooms.answer("Save")
    rooms.name_file(tmp_path / "a.sightwalk")
    assert rooms.state.subject.name == "hall"
    assert open_study(tmp_path / "a.sightwalk").study.walk.waypoints == ((1, 2, 0), (1.5, 2, 0))


def test_off_the_walk_the_plan_shows_only_ones_own_isovist_within_the_range(rooms):
    stroll, floor = rooms.workspace.shared(Stroll), rooms.colour_at(0.6, 0.6)
    rooms.workspace.shared(Walks).add(Walk(waypoints=((1.5, 2.0, 0.0), (3.0, 2.0, 0.0))))
    rooms.wait()
    assert rooms.colour_at(0.6, 0.6) != floor
    stroll.move(Pose((6.0, 2.0, 0.0)))
    rooms.workspace.document.edit("Range", rooms.state.having(SightSettings(sight_range=1.8)))
    rooms.wait()
    assert rooms.colour_at(0.6, 0.6) == rooms.colour_at(1.0, 2.6) == floor
    area = shapely.Polygon(stroll.isovist.value.polygon).area
    assert area == pytest.approx(math.pi * 1.8**2, rel=0.01)
