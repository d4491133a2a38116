import numpy as np

from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.surprise import Entrances, MemorySettings, arrival_map


def lay_walk(user, *waypoints):
    user.workspace.document.edit("Walk", user.state.with_waypoints(waypoints))
    user.wait()


def test_entrances_are_clicked_and_the_map_says_when_it_has_settled(rooms):
    maps, button = rooms.workspace.shared(Maps), rooms.find("map")
    rooms.shell.show_page("Map")
    rooms.click(rooms.find("Choose Entrances"))
    for spot in ((1, 1), (7, 3), (1, 1)):
        rooms.click_plan(*spot)
        rooms.wait()
    entrances = rooms.state.get(Entrances)
    np.testing.assert_allclose(entrances.places, [(7, 3, 0)], atol=0.15)
    rooms.click(button)
    rooms.wait()
    expected = arrival_map(maps.shown.building, entrances=entrances)
    np.testing.assert_equal(maps.shown.cells.layers, expected.layers)
    assert f"agree at {expected.facts['agreement']:.2f}" in rooms.find("map state").text()
    assert not button.isEnabled()
    rooms.click(rooms.find("Anywhere"))
    assert (button.isEnabled(), button.text()) == (True, "Update Map")


def test_the_map_after_a_walk_follows_the_walk_and_is_saved(rooms, tmp_path):
    maps = rooms.workspace.shared(Maps)
    rooms.view.layer.set("after_surprise")
    rooms.press("Map Building")
    assert "Lay out a walk" in rooms.find("map state").text()
    lay_walk(rooms, (1, 1, 0), (7, 3, 0))
    rooms.press("Map Building")
    rooms.wait()
    before = maps.shown.cells
    assert before.facts["steps"] == len(rooms.workspace.shared(Walks).experience.value.walked)
    rooms.choose_file("Save", tmp_path / "a.sightwalk")
    lay_walk(rooms, (1, 1, 0), (2, 3, 0))
    assert (maps.is_current, maps.records()) == (False, ())
    rooms.press("Undo")
    rooms.choose_file("Open", tmp_path / "a.sightwalk")
    assert maps.is_current
    np.testing.assert_allclose(maps.shown.cells.layers["after_imb"], before.layers["after_imb"])


def test_a_walk_calibrates_the_memory_and_gives_a_sheet(rooms, tmp_path):
    rooms.shell.show_page("Memory")
    assert not rooms.find("Calibrate from Walk").isEnabled()
    lay_walk(rooms, (1, 1, 0), (7, 3, 0))
    rooms.click(rooms.find("Calibrate from Walk"))
    rooms.wait()
    assert rooms.state.get(MemorySettings).imb_average != MemorySettings().imb_average
    rooms.choose_file("Export Results Sheet", tmp_path / "sheet.png")
    assert (tmp_path / "sheet.png").read_bytes().startswith(b"\x89PNG")
