import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from sightwalk.app.window.results.maps import Maps
from sightwalk.core.building.rooms import RoomChanges


def test_rooms_are_split_renamed_sorted_merged_and_restored(rooms, qtbot, tmp_path):
    rooms.press("Rooms")
    table = rooms.find("rooms")
    model, header = table.model(), table.horizontalHeader()

    def listed():
        rooms.wait()
        cells = ([model.index(row, at).data() for at in (0, 1)] for row in range(model.rowCount()))
        return {name: float(area) for name, area in cells}

    def use(button, *spots):
        rooms.click(rooms.find(button))
        for spot in spots:
            rooms.click_plan(*spot)
        return listed()

    assert listed() == pytest.approx({"Room 1": 15.8, "Room 2": 15.8}, abs=0.15)
    assert use("Split", (1, 1), (1, 3))["Room 3"] == pytest.approx(4, abs=0.15)
    rooms.click(header.viewport(), pos=QPoint(header.sectionViewportPosition(1) + 12, 8))
    assert next(iter(listed())) == "Room 3"
    table.edit(model.index(0, 0))
    qtbot.keyClicks(editor := table.findChild(QLineEdit), "<b>Porch")
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: len(rooms.state.get(RoomChanges).zones) == 2)
    assert next(iter(listed())) == "<b>Porch"
    assert len(use("Merge", (5, 1), (7, 3))) == 3
    assert "another" in rooms.message
    assert use("Merge", (2.5, 1), (0.5, 3))["<b>Porch"] == pytest.approx(15.8, abs=0.15)
    rooms.choose_file("Export Rooms", tmp_path / "rooms.csv")
    assert "\n<b>Porch,0,15." in (tmp_path / "rooms.csv").read_text()
    table.setCurrentIndex(model.index(list(listed()).index("<b>Porch"), 0))
    assert use("Restore").keys() == {"Room 1", "Room 2"}
    rooms.workspace.document.history.undo()
    assert "<b>Porch" in listed()


def test_the_view_out_follows_a_change_of_rooms(rooms):
    rooms.view.layer.set("view_out")
    rooms.press("Map Building")
    rooms.press("Split Room")
    rooms.wait()
    rooms.click_plan(1, 1)
    rooms.click_plan(1, 3)
    rooms.wait()
    assert rooms.state.get(RoomChanges).zones and rooms.workspace.shared(Maps).is_current
