"""From a file to an exported map, as a user would go."""

import subprocess
import sys

import made
import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from sightwalk.app.window.features.model.storeys import StoreyList
from sightwalk.app.window.features.walk.playback.curves import Curves
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.building import ImportSettings
from sightwalk.core.sources import open_building
from sightwalk.core.surprise import MapSettings, MemorySettings, arrival_map, walk_surprise


def read(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def test_open_walk_map_and_export(user, qtbot, tmp_path):
    model = made.write_obj(tmp_path / "house.obj", made.straight_stair())
    user.choose_file("Open", model)
    assert "metres, z up" in user.find("assumptions").text()

    storeys, walks = user.shell.findChild(StoreyList), user.workspace.shared(Walks)
    user.press("Waypoints")
    user.click_plan(1, 4)
    user.click(storeys.viewport(), pos=storeys.visualItemRect(storeys.item(0)).center())
    user.click_plan(7, 4)
    user.wait()
    assert np.array(user.state.walk.waypoints) == pytest.approx(
        np.array([[1, 4, 0], [7, 4, 3]]), abs=0.1
    )

    user.press("Play")
    qtbot.waitUntil(lambda: user.view.cursor.value > 0.3)
    user.press("Play")
    user.wait()
    assert not user.view.playing.value
    assert user.view.storey.value == 0
    here = walks.route.value.at(user.view.cursor.value)
    assert walks.glimpse.value.isovist.viewpoint == pytest.approx(here[:2], abs=0.01)

    curves = user.shell.findChild(Curves).viewport()
    user.click(curves, pos=QPoint(curves.width() - 20, 30))
    assert user.view.storey.value == 1

    user.type("visitors", "4")
    user.wait()
    bare = user.colour_at(2, 3)
    user.click(user.find("map"))
    user.wait()
    assert user.colour_at(2, 3) != bare
    qtbot.keyClicks(user.find("layer"), "AMB")
    assert user.view.layer.value == "amb"

    for command, name in [("Map", "map"), ("Map", "map.csv"), ("Walk", "walk.csv")]:
        user.choose_file(f"Export {command}", tmp_path / name)
        assert user.message.startswith(f"Saved {tmp_path / name}")
    assert QImage(str(tmp_path / "map.png")).width() > 500
    building = open_building(model)
    expected = arrival_map(building, MapSettings(visitors=4)).layers["surprise"]
    assert read(tmp_path / "map.csv")["surprise"] == pytest.approx(expected, abs=1e-3)
    walk = read(tmp_path / "walk.csv")
    assert walk["z"][[0, -1]] == pytest.approx([0, 3], abs=0.01)
    assert walk["imb"] == pytest.approx(
        user.shell.findChild(Curves).curves["imb"].getData()[1], abs=1e-3
    )


def test_the_sample_is_ready_to_play(user):
    user.shell.commands["Villa Savoye"].trigger()
    user.wait()
    assert set(user.workspace.shared(Walks).route.value.storeys) == {0, 1, 2}
    assert user.shell.commands["Play"].isEnabled()
    assert not user.shell.commands["Undo"].isEnabled()
    assert user.shell.size().toTuple() == (1366, 768)


def test_the_frame_needs_no_heavy_import():
    code = "import sys, sightwalk.app.window.shell; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


MARKUP = "&lt;b&gt;" if sys.platform == "win32" else "<b>"  # Windows allows no < in a file's name


@pytest.mark.parametrize(
    ("name", "content"),
    [("empty.obj", b""), ("cut.obj", b"v 0 0 0\nv 1 0 0\nf 1 2 9"), (f"{MARKUP}x.doc", b"\0\1")],
)
def test_a_bad_file_leaves_the_model_open(rooms, tmp_path, name, content):
    before = rooms.state
    (tmp_path / name).write_bytes(content)
    rooms.choose_file("Open", tmp_path / name)
    assert name in rooms.message
    assert rooms.shell.messages.label.textFormat() == Qt.TextFormat.PlainText
    assert QApplication.activeModalWidget() is None
    assert rooms.state is before
    assert rooms.workspace.shared(Models).building is not None


def test_an_unreachable_waypoint_is_refused_and_quick_clicks_are_kept(user, tmp_path):
    sealed = [*made.shell(8, 4), made.box(3.9, 4.1, 0, 4, 0, 3)]
    user.choose_file("Open", made.write_obj(tmp_path / "sealed.obj", sealed))
    user.press("Waypoints")
    for x, y in [(1, 1), (6, 2), (3, 3)]:
        user.click_plan(x, y)
    user.wait()
    assert "cannot be reached" in user.message
    assert [round(x) for x, _, _ in user.state.walk.waypoints] == [1, 3]


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # older Qt has no other constructor
def test_a_drop_opens_a_model_and_undo_brings_back_the_last(rooms, tmp_path):
    rooms.press("Waypoints")
    rooms.click_plan(1, 1)
    rooms.wait()
    before = rooms.state
    data = QMimeData()
    model = made.write_obj(tmp_path / "hall.obj", made.shell(9, 6))
    data.setUrls([QUrl.fromLocalFile(tmp_path / "hall.mtl"), QUrl.fromLocalFile(model)])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(rooms.shell, QDragEnterEvent(QPoint(600, 300), *how))
    QApplication.sendEvent(rooms.shell, QDropEvent(QPointF(600, 300), *how))
    rooms.answer("Don't Save")
    assert "hall" in rooms.shell.windowTitle()
    assert not rooms.state.walk.waypoints
    rooms.press("Undo")
    rooms.wait()
    assert rooms.state is before
    assert rooms.workspace.shared(Walks).route.value.building.scene is before.scene


def test_forgetting_changes_the_walk_and_dates_the_map(rooms):
    arrival, walks = rooms.workspace.shared(Maps).arrival, rooms.workspace.shared(Walks)
    rooms.press("Waypoints")
    rooms.click_plan(1, 1)
    rooms.click_plan(7, 3)
    rooms.press("Map Building")
    rooms.wait()
    rooms.tick("forgetting")
    rooms.wait()
    assert rooms.find("forget").value() == 0.05
    table = walks.experience.value.table
    points = np.column_stack([table[axis] for axis in "xyz"])
    expected = walk_surprise(walks.route.value.building, points, MemorySettings(forget=0.05))
    assert table["imb"] == pytest.approx(expected["imb"])
    assert rooms.find("map").text() == "Update Map"
    assert not rooms.shell.commands["Export Map"].isEnabled()
    rooms.press("Undo")
    assert not rooms.find("forgetting").isChecked()
    assert arrival.is_current


def test_mapping_can_be_cancelled(rooms):
    rooms.click(rooms.find("map"))
    assert rooms.find("map").text() == "Cancel"
    rooms.click(rooms.find("map"))
    rooms.wait()
    assert rooms.workspace.shared(Maps).arrival.value is None
    assert rooms.find("map").text() == "Map Building"


def test_waypoints_outlast_import_settings(rooms):
    rooms.press("Waypoints")
    rooms.click_plan(1, 1)
    rooms.wait()
    waypoints = rooms.state.walk.waypoints
    rooms.type("eye_height", "1.2")
    rooms.wait()
    assert rooms.workspace.shared(Walks).route.value.building.settings.eye_height == 1.2
    assert rooms.state.walk.waypoints == waypoints
    rooms.qtbot.keyClicks(rooms.find("scale"), "milli")
    rooms.wait()
    assert rooms.find("problem").isVisible()
    rooms.qtbot.keyClick(rooms.find("scale"), Qt.Key.Key_Home)
    rooms.wait()
    assert rooms.state.get(ImportSettings).scale is None
    assert np.array(rooms.state.walk.waypoints) == pytest.approx(np.array(waypoints))


def test_settings_that_contradict_each_other_are_refused(rooms):
    rooms.type("imb_average", "0.95")
    assert "IMB" in rooms.message
    assert rooms.find("imb_average").value() == MemorySettings().imb_average
