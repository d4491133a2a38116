import threading

import pytest
from PySide6.QtCore import Qt

from sightwalk.app.window.features.maps.explore.readings import Pointed
from sightwalk.app.window.features.maps.readout import Measures
from sightwalk.app.window.results.isovists import Lookouts
from sightwalk.core.isovist import Section
from sightwalk.core.study.looks import Pins

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


@pytest.fixture
def explorer(rooms):
    rooms.press("Explore")
    return rooms


def point(user, x, y):
    user.qtbot.mouseMove(user.shell.plan, user.pixel(x, y))
    user.qtbot.waitUntil(lambda: user.view.pointer.value == pytest.approx((x, y), abs=0.05))
    user.wait()


def drag(user, start, end):
    user.drag_plan(start, end)
    user.wait()


def pins(user):
    return [(round(x, 1), round(y, 1)) for x, y, _ in user.state.get(Pins).places]


def test_the_isovist_and_its_measures_follow_the_pointer(explorer, monkeypatch):
    threads, look = set(), Section.batches
    monkeypatch.setattr(
        Section, "batches", lambda *given: threads.add(threading.current_thread()) or look(*given)
    )
    bare = explorer.colour_at(1, 3)
    point(explorer, 3, 0.5)
    _, seen = explorer.shell.findChild(Measures).subject
    assert seen.measures["min_radial"] == pytest.approx(0.5, abs=0.02)
    assert explorer.shell.findChild(Pointed).text.endswith("m² in view")
    assert explorer.colour_at(1, 3) != bare
    point(explorer, 4.3, 0.3)
    assert explorer.colour_at(1, 3) == bare
    assert threads
    assert threading.main_thread() not in threads

    explorer.press("Waypoints")
    point(explorer, 3, 0.5)
    assert explorer.workspace.shared(Lookouts).pointed.value is None


def test_pins_are_made_moved_and_removed_and_all_of_it_is_undone(explorer):
    before, bare = explorer.state, explorer.colour_at(1, 3)
    explorer.click_plan(2, 1)
    explorer.click_plan(6, 1)
    point(explorer, 4.3, 0.3)
    assert pins(explorer) == [(2, 1), (6, 1)]
    assert explorer.colour_at(1, 3) != bare

    camera = explorer.shell.plan.camera
    drag(explorer, (2, 1), (3, 3))
    assert pins(explorer) == [(3, 3), (6, 1)]
    assert explorer.shell.plan.camera == camera
    explorer.qtbot.mouseClick(explorer.shell.plan, RIGHT, pos=explorer.pixel(3, 3))
    assert pins(explorer) == [(6, 1)]
    point(explorer, 6, 1)
    explorer.qtbot.keyClick(explorer.shell.plan, Qt.Key.Key_Delete)
    assert pins(explorer) == []

    for expected in ([(6, 1)], [(3, 3), (6, 1)], [(2, 1), (6, 1)], [(2, 1)], []):
        explorer.press("Undo")
        assert pins(explorer) == expected
    assert explorer.state == before


def test_dragging_the_floor_pans_and_a_pin_stays_on_the_floor(explorer):
    explorer.shell.plan.zoom(0.5)
    explorer.click_plan(2, 1)
    drag(explorer, (2, 1), (-35, 1))
    assert "nowhere to stand" in explorer.message
    x = explorer.shell.plan.camera.x
    drag(explorer, (6, 1), (5, 1))
    assert explorer.shell.plan.camera.x == pytest.approx(x + 1, abs=0.05)
    assert pins(explorer) == [(2, 1)]
