import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit

from sightwalk.app.window.features.views.cutaway.view import OrbitView
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.theme import DARK
from sightwalk.core.study.looks import MapStyle


def show(user, index=1):
    tabs = user.shell.views.tabBar()
    user.click(tabs, pos=tabs.tabRect(index).center())
    return settled(user)


def settled(user):
    view = user.shell.findChild(OrbitView)
    user.qtbot.waitUntil(lambda: user.workspace.jobs.is_idle and view.is_drawn, timeout=240_000)
    return view


def colour_at(view, place):
    return view.grab().toImage().pixelColor(view.frame.point_of(place).toPoint())


def drag(user, view, button, by):
    user.qtbot.mousePress(view, button, pos=QPoint(200, 200))
    user.qtbot.mouseMove(view, QPoint(200, 200) + by)
    user.qtbot.mouseRelease(view, button, pos=QPoint(200, 200) + by)
    settled(user)


def test_orbit_pan_zoom_and_reset(rooms):
    view, middle = show(rooms), (4.0, 2.0, 0.5)
    first, before = view.orbit.value, view.frame.point_of(middle)
    drag(rooms, view, Qt.MouseButton.RightButton, QPoint(60, 20))
    spot = view.frame.point_of(middle)
    assert (spot - before).toTuple() == pytest.approx((60, 20), abs=1.5)
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QApplication.sendEvent(
        view, QWheelEvent(spot, QPointF(), QPoint(), QPoint(0, 360), *none, False)
    )
    assert settled(rooms).frame.wish.orbit.zoom > 1.5
    assert view.frame.point_of(middle).toTuple() == pytest.approx(spot.toTuple(), abs=2)
    drag(rooms, view, Qt.MouseButton.LeftButton, QPoint(80, 30))
    assert view.frame.wish.orbit.heading < first.heading
    assert view.frame.wish.orbit.dip > first.dip
    rooms.click(rooms.find("Reset View"))
    assert settled(rooms).frame.wish.orbit == first
    rooms.qtbot.keyClicks(view, "+")
    assert view.orbit.value.zoom == pytest.approx(1.4)


def test_it_follows_the_map_its_style_and_the_theme(rooms):
    view, place = show(rooms), (2.0, 2.6, 0.0)
    bare = colour_at(view, place)
    rooms.workspace.shared(Maps).request()
    mapped = colour_at(settled(rooms), place)
    assert mapped.saturation() > 80 > bare.saturation()
    rooms.workspace.document.edit("Style", rooms.state.having(MapStyle(colour_map="gray")))
    assert colour_at(settled(rooms), place).saturation() == 0
    rooms.workspace.theme.use(DARK)
    assert settled(rooms).grab().toImage().pixelColor(2, 2).name() == DARK.paper


def test_the_visitor_follows_the_cursor_and_a_hidden_view_rests(rooms):
    walk = rooms.state.with_waypoints(((1.0, 2.0, 0.0), (7.0, 2.0, 0.0)))
    rooms.workspace.document.edit("Walk", walk)
    view = show(rooms)
    frame, picture = view.frame, view.grab().toImage()
    rooms.view.cursor.set(5.0)
    assert settled(rooms).frame is frame
    assert view.grab().toImage() != picture
    rooms.click(rooms.find("Auto-orbit"))
    rooms.qtbot.waitUntil(lambda: view.frame.wish.orbit.heading > frame.wish.orbit.heading)
    frame, orbit = show(rooms, 0).frame, view.orbit.value
    rooms.workspace.theme.use(DARK)
    rooms.qtbot.wait(200)
    assert (view.frame, view.orbit.value) == (frame, orbit)


def test_the_slider_parts_the_storeys_and_the_picture_is_saved(user, tmp_path):
    user.shell.open_requested.emit("sample:savoye")
    view, slider = show(user), user.find("storeys apart")

    def rise():
        return (view.frame.point_of((5, 5, 0.2)) - view.frame.point_of((5, 5, 6.8))).y()

    apart = rise()
    for _ in range(7):
        user.click(slider, pos=QPoint(2, slider.height() // 2))
    settled(user)
    assert 0 < rise() < 0.6 * apart
    user.click(user.find("Save Cutaway"))
    dialog = next(each for each in user.shell.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "cut.png"))
    user.click(dialog.findChild(QDialogButtonBox).buttons()[0])
    settled(user)
    assert QImage(str(tmp_path / "cut.png")).width() == 2400
