import pytest

from sightwalk.app.window.features.maps.targets.board import TargetBoard
from sightwalk.app.window.results.maps import Maps
from sightwalk.core.isovist.targets import Targets
from sightwalk.core.study import open_study


def test_targets_are_marked_mapped_walked_past_undone_and_saved(rooms, tmp_path):
    board, maps = rooms.workspace.shared(TargetBoard), rooms.workspace.shared(Maps)
    rooms.lay_out((1, 3.5), (6, 3.5))
    rooms.press("Mark Target")
    rooms.click_plan(7, 3)
    rooms.wait()
    rooms.type("target height", "2")
    rooms.find("targets").item(0).setText("Clock")
    rooms.click(rooms.find("Wall"))
    rooms.drag_plan((0.02, 1), (0.02, 3))
    rooms.wait()
    clock, wall = board.targets.targets
    assert clock.name == "Clock" and clock.places[0] == pytest.approx((7, 3, 2), abs=0.03)
    assert [x for x, _, _ in wall.places] == pytest.approx([0, 0])
    assert maps.is_current and set(maps.shown.cells.layers["target_seen"]) >= {0.5, 1}

    rooms.find("targets").setCurrentRow(0)
    rooms.tick("target alone")
    rooms.wait()
    assert set(maps.shown.cells.layers["target_seen"]) == {0, 1}
    rooms.click(rooms.find("First Sight"))
    assert 0 < rooms.view.cursor.value == board.sightings.value["Clock"].first < 4

    rooms.click(rooms.find("Remove Target"))
    assert board.targets == Targets((wall,))
    rooms.press("Undo")
    rooms.choose_file("Save As", tmp_path / "a.sightwalk")
    assert open_study(tmp_path / "a.sightwalk").study.get(Targets) == Targets(
        (clock, wall), "Clock"
    )
