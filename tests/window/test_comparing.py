import made
import pytest
from PySide6.QtCore import QPoint, Qt

from sightwalk.app.window.features.maps.comparison.panes import Link
from sightwalk.app.window.features.maps.landmarks import Landmarks
from sightwalk.app.window.results.comparisons import Comparer
from sightwalk.app.window.results.paired_views import PairedViews
from sightwalk.core.building.edits import Edit, Edits


def turn_to_compare(user):
    views = user.shell.views
    place = views.tabBar().tabRect(views.indexOf(user.find("Compare")))
    user.click(views.tabBar(), pos=place.center())
    user.wait()


def test_a_click_goes_to_a_landmark(user, tmp_path):
    user.choose_file("Open", made.write_obj(tmp_path / "a.obj", made.straight_stair()))
    user.press("Map Building")
    user.wait()
    places, ranking = user.find("landmarks"), user.workspace.shared(Landmarks).ranking.value
    row, place = next(each for each in enumerate(ranking.places) if each[1].storey == 1)
    places.scrollToItem(places.item(row))
    user.click(places.viewport(), pos=places.visualItemRect(places.item(row)).center())
    camera = user.shell.plan.camera
    assert (camera.x, camera.y, user.view.storey.value) == (*place.point[:2], 1)
    for name in ("places.csv", "places.png"):
        user.choose_file("Export Landmarks", tmp_path / name)
    assert len((tmp_path / "places.csv").read_text().splitlines()) == 1 + len(ranking.places)
    assert (tmp_path / "places.png").exists()


def test_edits_are_compared_in_linked_panes(rooms, qtbot, tmp_path):
    comparer, link = rooms.workspace.shared(Comparer), rooms.workspace.shared(Link)
    rooms.view.layer.set("area")
    turn_to_compare(rooms)
    assert "only one design" in rooms.find("compare notice").text()
    wall = Edits((Edit("wall", (2, 0), (2, 4), 0.1, 0.0),))
    rooms.workspace.document.edit("Wall", rooms.state.having(wall))
    rooms.wait()
    pane = rooms.find("compare b")
    qtbot.mouseMove(pane, link.camera.to_screen(1, 1).toPoint())
    qtbot.waitUntil(lambda: link.readings.is_current)
    assert link.readings.value[1] == "7.8 m²"
    assert link.readings.value[2].startswith("−")
    before = link.camera
    qtbot.mousePress(pane, Qt.MouseButton.LeftButton, pos=QPoint(50, 50))
    qtbot.mouseMove(pane, QPoint(90, 50))
    qtbot.mouseRelease(pane, Qt.MouseButton.LeftButton, pos=QPoint(90, 50))
    assert link.camera.x == pytest.approx(before.x - 40 / before.scale)
    rooms.choose_file("Export Comparison", tmp_path / "change.csv")
    assert "area_a,area_b,change" in (tmp_path / "change.csv").read_text()
    rooms.press("Undo")
    rooms.wait()
    assert comparer.comparison is None

    walked = rooms.state.having(wall).with_waypoints(((5, 1, 0), (7, 3, 0)))
    rooms.workspace.document.edit("Walk", walked)
    rooms.view.layer.set("after_surprise")
    rooms.wait()
    assert comparer.comparison.summary("after_surprise").higher > 0


def test_a_second_file_is_undone_saved_and_cancelled(rooms, tmp_path):
    comparer, jobs = rooms.workspace.shared(Comparer), rooms.workspace.jobs
    far = [made.moved(solid, offset=(90, 0)) for solid in made.shell(8, 4)]
    rooms.choose_file("Compare with File", made.write_obj(tmp_path / "b.obj", made.shell(8, 4)))
    rooms.choose_file("Compare with File", made.write_obj(tmp_path / "far.obj", far))
    assert "do not overlap" in rooms.find("compare notice").text()
    rooms.press("Undo")
    rooms.wait()
    change = comparer.comparison.summary("surprise").mean_change
    assert change < 0  # B has no doorway to surprise anyone
    rooms.choose_file("Save", tmp_path / "both.sightwalk")
    (tmp_path / "b.obj").unlink()
    rooms.choose_file("Open", tmp_path / "both.sightwalk")
    assert comparer.comparison.summary("surprise").mean_change == change

    rooms.view.layer.set("area")
    jobs.cancel(comparer.result.slot)
    rooms.wait()
    assert comparer.comparison is None
    rooms.click(rooms.find("Compare Again"))
    rooms.wait()
    assert comparer.comparison.summary("area").mean_b == pytest.approx(32)


def test_options_are_made_switched_and_compared(rooms, qtbot):
    comparer, paired = map(rooms.workspace.shared, (Comparer, PairedViews))
    listed, colours = rooms.find("options"), rooms.workspace.theme.colours
    assert not listed.isVisible()
    rooms.view.layer.set("area")
    rooms.press("Draw Wall")
    rooms.drag_plan((2, 0), (2, 2))
    rooms.wait()
    rooms.press("Duplicate Option")
    rooms.press("Rename Option")
    qtbot.keyClicks(editor := listed.indexWidget(listed.currentIndex()), "Open")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: rooms.state.get(Edits).name == "Open")
    rooms.wait()
    rooms.press("Erase")
    rooms.drag_plan((3.5, 0.3), (4.5, 1.4))
    rooms.wait()
    rooms.press("Explore")
    assert (rooms.colour_at(2, 1), rooms.colour_at(4, 0.8)) == (
        colours.new_wall,
        colours.demolished,
    )
    rooms.click(listed.viewport(), pos=listed.visualItemRect(listed.item(1)).center())
    assert (rooms.state.get(Edits).name, len(rooms.state.get(Edits).steps)) == ("Option 1", 1)
    rooms.press("Delete Option")
    assert (listed.count(), rooms.state.get(Edits)) == (2, Edits())
    rooms.press("Undo")

    rooms.workspace.document.edit("Walk", rooms.state.with_waypoints(((3, 1, 0), (7, 1, 0))))
    turn_to_compare(rooms)
    rooms.choose("design A", "Open")
    rooms.click(rooms.find("compare Rooms"))
    rooms.wait()
    assert comparer.comparison.headings[:2] == ("A: Open", "B: Option 1")
    assert rooms.find("compare rooms").model().rowCount() == len(comparer.rooms.value["room"]) > 0
    assert (comparer.rooms.value["isovist_area_change"] < 0).all()
    rooms.click(rooms.find("compare Eye and Walk"))
    rooms.wait()
    assert (paired.views.value[0] != paired.views.value[1]).any()
    rooms.click(rooms.find("compare curves").viewport())
    assert paired.pose.place[0] in paired.walks["x"][paired.walks["design"] == "b"]
