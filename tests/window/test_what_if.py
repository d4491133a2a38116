import threading
from dataclasses import replace

import pytest
import shapely

from sightwalk.app.window.features.model.what_if.tools import Bench
from sightwalk.app.window.results import drawn_plans
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.building.edits import Edit, Edits
from sightwalk.core.isovist import sight_of


def steps(user):
    return user.state.get(Edits).steps


def seen(user, x, y):
    user.wait()
    building = user.workspace.shared(Models).building
    return shapely.Polygon(sight_of(building).isovist((x, y, 0)).polygon).area


def test_a_dragged_wall_snaps_shows_at_once_and_is_undone(rooms):
    before = seen(rooms, 1, 2)
    rooms.press("Draw Wall")
    rooms.drag_plan((2.01, 0.03), (2.04, 3.96))
    assert rooms.colour_at(2, 1) == rooms.workspace.theme.colours.new_wall
    assert rooms.workspace.shared(Models).building is None
    (wall,) = steps(rooms)
    assert wall.length == pytest.approx(4)
    assert seen(rooms, 1, 2) == pytest.approx((wall.start[0] - 0.05) * 4)
    rooms.press("Undo")
    assert seen(rooms, 1, 2) == before


def test_glass_is_seen_through(rooms):
    before = seen(rooms, 1, 2)
    rooms.press("Draw Wall")
    rooms.click(rooms.find("Glass"))
    rooms.drag_plan((2, 0), (2, 4))
    assert [step.kind for step in steps(rooms)] == ["glass"]
    assert seen(rooms, 1, 2) == pytest.approx(before)


def test_a_shut_door_cuts_the_walk_off_until_it_opens(rooms):
    walked = rooms.state.with_waypoints(((1.0, 1.0, 0.0), (7.0, 1.0, 0.0)))
    rooms.workspace.document.edit("Walk", walked)
    route = rooms.workspace.shared(Walks).route
    rooms.press("Shut Door")
    rooms.click_plan(4, 2)
    rooms.wait()
    assert route.value is None
    assert "An edit cuts this walk off" in rooms.message
    rooms.click_plan(4, 2)
    rooms.wait()
    assert not steps(rooms)
    assert route.value.length > 6
    assert "cuts this walk" not in rooms.message


def test_a_walk_follows_an_edit_before_its_plans_are_drawn(rooms, monkeypatch):
    document, walks = rooms.workspace.document, rooms.workspace.shared(Walks)
    document.edit("Walk", rooms.state.with_waypoints(((1.0, 1.0, 0.0), (3.0, 1.0, 0.0))))
    rooms.wait()
    followed, draw = threading.Event(), drawn_plans._sheet
    monkeypatch.setattr(drawn_plans, "_sheet", lambda *plan: (followed.wait(20), draw(*plan))[1])
    document.put("Wall", Edits((Edit("wall", (2, 0), (2, 2.5)),)))
    rooms.qtbot.waitUntil(lambda: walks.experience.value.route.length > 3.5, timeout=20_000)
    route = walks.route.value
    assert rooms.workspace.shared(Models).building is None
    followed.set()
    rooms.wait()
    assert walks.route.value is route
    assert route.building is rooms.workspace.shared(Models).building


def test_erasing_is_previewed_and_a_box_clears_the_rest(rooms):
    rooms.press("Erase")
    rooms.qtbot.mouseMove(rooms.shell.plan, rooms.pixel(1, 1))
    rooms.qtbot.mouseMove(rooms.shell.plan, rooms.pixel(4, 0.8))
    previewed = rooms.workspace.shared(Bench).preview.value.edit
    rooms.click_plan(4, 0.8)
    assert steps(rooms) == (previewed,)
    rooms.drag_plan((3.5, 1.9), (4.5, 3.9))
    assert seen(rooms, 1, 2) == pytest.approx(32, abs=0.5)


def test_openings_are_listed_and_removed(rooms):
    before = seen(rooms, 2, 0.8)
    rooms.press("Cut Opening")
    rooms.click_plan(4, 0.8)
    rooms.drag_plan((4, 2.6), (4, 3.8))
    assert [step.length for step in steps(rooms)] == pytest.approx([0.9, 1.2], abs=0.03)
    assert seen(rooms, 2, 0.8) > before + 3
    listed, second = rooms.find("edits"), steps(rooms)[1]
    rooms.click(listed.viewport(), pos=listed.visualItemRect(listed.item(0)).center())
    rooms.click(rooms.find("Remove Edit"))
    assert steps(rooms) == (second,)
    rooms.click(rooms.find("Remove All Edits"))
    assert seen(rooms, 2, 0.8) == before


def test_a_new_plan_drops_the_edits_and_a_room_is_drawn_by_clicks(rooms):
    rooms.press("Shut Door")
    rooms.click_plan(4, 2)
    rooms.wait()
    rooms.press("New Plan")
    rooms.answer("Don't Save")
    assert not steps(rooms)
    for corner in [(5, 5), (15, 5), (15, 12), (5, 12), (5, 5)]:
        rooms.click_plan(*corner)
        rooms.wait()
        assert not rooms.workspace.shared(Models).model.value.problem
    assert len(steps(rooms)) == 4
    assert seen(rooms, 8, 8) == pytest.approx(9.9 * 6.9, rel=0.03)


def test_edits_follow_a_change_of_scale(rooms):
    rooms.press("Shut Door")
    rooms.click_plan(4, 2)
    before = seen(rooms, 2, 2)
    rooms.workspace.shared(Models).reimport("Scale", lambda now: replace(now, scale=1.5))
    assert seen(rooms, 3, 3) == pytest.approx(before * 1.5**2)


def test_isovists_need_not_wait_for_the_new_plan(rooms):
    models = rooms.workspace.shared(Models)
    rooms.press("Shut Door")
    rooms.click_plan(4, 2)
    rooms.workspace.jobs._running["model"][0].done = lambda model: None  # hold the new model back
    rooms.wait()
    assert models.building is None
    drafted = shapely.Polygon(sight_of(models.sighted).isovist((2, 2, 0)).polygon).area
    assert drafted == pytest.approx(16, abs=0.5)
