import made
import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from sightwalk.app.window.features.walk.path import walk_colouring
from sightwalk.app.window.features.walk.playback.curves import MOST_POINTS, Curves, peaks_of
from sightwalk.app.window.features.walk.playback.timeline import Timeline
from sightwalk.app.window.features.walk.walk_list import WalkList
from sightwalk.app.window.results.retraced import Retraced
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def places(user):
    return [(round(x), round(y)) for x, y, _ in user.state.walk.waypoints]


def hold(user, start, *way):
    user.qtbot.mousePress(user.shell.plan, LEFT, pos=user.pixel(*start))
    for place in way:
        user.qtbot.mouseMove(user.shell.plan, user.pixel(*place))
    user.wait()


def let_go(user, place):
    user.qtbot.mouseRelease(user.shell.plan, LEFT, pos=user.pixel(*place))
    user.wait()


def test_waypoints_are_dragged_inserted_and_deleted_in_one_undo_step_each(rooms, qtbot):
    timeline, plan = rooms.shell.findChild(Timeline), rooms.shell.plan
    assert timeline.hint.isVisible()
    assert not timeline.curves.isVisible()
    rooms.lay_out((1, 1), (1, 3), (7, 3))
    assert timeline.curves.isVisible()
    history, before = rooms.workspace.document.history, rooms.state
    steps = history.index()

    hold(rooms, (7, 3), (7, 2), (6, 1))
    assert plan.tool.trial.value.legs.points[-1] == pytest.approx([6, 1, 0], abs=0.1)
    assert rooms.state is before
    let_go(rooms, (6, 1))
    assert places(rooms) == [(1, 1), (1, 3), (6, 1)]

    route = rooms.workspace.shared(Walks).route
    hold(rooms, route.value.at(1)[:2], (2, 1), (3, 1))
    let_go(rooms, (3, 1))
    assert places(rooms) == [(1, 1), (3, 1), (1, 3), (6, 1)]
    qtbot.keyClick(plan, Qt.Key.Key_Delete)
    rooms.wait()
    assert places(rooms) == [(1, 1), (1, 3), (6, 1)]

    rooms.click_plan(*route.value.at(route.value.length - 1)[:2])
    rooms.wait()
    assert [x for x, _ in places(rooms)] == [1, 1, 5, 6]
    qtbot.mouseClick(plan, RIGHT, pos=rooms.pixel(1, 3))
    assert [x for x, _ in places(rooms)] == [1, 5, 6]
    assert history.index() == steps + 5
    history.setIndex(steps)
    assert rooms.state is before


def test_a_drag_off_the_floor_or_with_escape_changes_nothing(rooms, qtbot):
    rooms.lay_out((1, 1), (7, 3))
    before = rooms.state
    hold(rooms, (7, 3), (6, 1))
    qtbot.keyClick(rooms.shell.plan, Qt.Key.Key_Escape)
    let_go(rooms, (6, 1))
    hold(rooms, (7, 3), (7, 9))
    let_go(rooms, (7, 9))
    assert "outside, and no door" in rooms.message
    assert rooms.state is before


def test_the_visitor_is_dragged_up_the_stair_and_the_plan_follows(user, tmp_path):
    user.choose_file("Open", made.write_obj(tmp_path / "house.obj", made.straight_stair()))
    (tmp_path / "up.csv").write_text("x,y,z\n1,4,0\n7,4,3\n")
    user.choose_file("Import Path", tmp_path / "up.csv")
    assert (user.state.walk.name, user.state.walk.exact) == ("up", False)
    user.press("Explore")
    route, before = user.workspace.shared(Walks).route.value, user.state
    way = [route.at(metres)[:2] for metres in np.arange(0, route.length - 1, 0.4)]
    hold(user, *way)
    let_go(user, way[-1])
    assert user.view.cursor.value == pytest.approx(0.4 * (len(way) - 1), abs=0.3)
    assert user.view.storey.value == 1
    assert user.state is before
    curves = user.shell.findChild(Curves).viewport()
    user.click(curves, pos=QPoint(60, 30))
    assert user.view.storey.value == 0


def test_walks_are_named_copied_picked_and_deleted(rooms, qtbot):
    listed = rooms.shell.findChild(WalkList)
    rooms.press("Tour Every Room")
    rooms.wait()
    assert sorted(places(rooms)) == [(2, 2), (6, 2)]
    assert rooms.message == "The tour visits 2 rooms."
    rooms.press("Rename Walk")
    editor = listed.findChild(QLineEdit)
    qtbot.keyClicks(editor, "<b>wed</b>")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: rooms.state.walk.name == "<b>wed</b>")
    rooms.press("Duplicate Walk")
    rooms.press("New Walk")
    rooms.click_plan(1, 1)
    rooms.wait()
    assert [walk.name for walk in rooms.state.walks] == ["<b>wed</b>", "<b>wed</b> copy", "Walk"]
    assert len(rooms.workspace.shared(Walks).others.value) == 2
    rooms.click(listed.viewport(), pos=listed.visualItemRect(listed.item(0)).center())
    rooms.wait()
    rooms.tick("routed")
    rooms.wait()
    assert [walk.exact for walk in rooms.state.walks] == [True, False, False]
    for _ in range(3):
        rooms.press("Delete Walk")
    assert [walk.waypoints for walk in rooms.state.walks] == [()]


def test_the_band_follows_the_single_walk_and_a_moment_faces_what_changed(rooms):
    single, retraced = rooms.workspace.shared(Walks).experience, rooms.workspace.shared(Retraced)
    had_band = []
    single.changed.connect(lambda: had_band.append(retraced.shown is not None))
    rooms.lay_out((1, 1), (7, 3))
    assert had_band and not any(had_band)
    timeline, moment = rooms.shell.findChild(Timeline), retraced.shown.moments[0]
    assert timeline.curves.band.getData()[1].max() == retraced.shown["surprise_high"].max()
    rooms.find("moments").setCurrentRow(0)
    pose, wanted = rooms.workspace.shared(Stroll).pose, moment.change.pose
    assert pose.place == pytest.approx(wanted.place, abs=0.15)
    assert pose.heading == pytest.approx(wanted.heading)
    for layer in ("amb", "surprise"):
        rooms.view.layer.set(layer)
        rooms.wait()
        shown = [name for name, curve in timeline.curves.curves.items() if curve.isVisible()]
        assert shown == [walk_colouring(rooms.workspace)[1]] == [layer] == [retraced.shown.layer]


def test_a_long_curve_keeps_its_peaks():
    values = np.random.default_rng(0).random(50_001)
    drawn = peaks_of(values)
    assert len(drawn) <= MOST_POINTS
    assert values.argmax() in drawn


def test_of_two_moments_whose_numbers_would_overlap_the_greater_shows(rooms):
    rooms.lay_out((1, 1), (7, 3))
    curves, first = rooms.shell.findChild(Curves), rooms.workspace.shared(Retraced).shown.moments[0]
    others = [first._replace(rank=n, metres=first.metres + x) for n, x in ((2, 0.01), (3, -1.5))]
    curves._mark((first, *others), "surprise", first.high)
    curves._thin_marks()
    assert [mark.isVisible() for mark in curves.marks] == [True, False, True]
