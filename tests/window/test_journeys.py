import made
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from sightwalk.app.window.features.maze.learning_curves import DetourChart, ErrorChart
from sightwalk.app.window.features.maze.memory_panel import MindPanel
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.results.rooms import FoundRooms
from sightwalk.app.window.results.stroll import Stroll
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.wayfinding import Journeys, Signs, watch_visitor, wayfinding_of


@pytest.fixture
def offices(user, tmp_path):
    """Four offices of 4 × 4 m along a corridor at y < 2, and a fifth, at x > 16, with no door."""
    walls = [made.box(x - 0.05, x + 0.05, 2, 6, 0, made.STOREY) for x in (4, 8, 12, 16)]
    spans = (0, 1.5), (2.5, 5.5), (6.5, 9.5), (10.5, 13.5), (14.5, 20)
    walls += [made.box(*span, 1.95, 2.05, 0, made.STOREY) for span in spans]
    path = made.write_obj(tmp_path / "offices.obj", [*made.shell(20, 6), *walls])
    user.choose_file("Open", path)
    user.press("Wayfinding")
    user.type("runs", "40")
    user.wait()
    return user


def choose_journey(user, start, goal):
    for place in (start, goal):
        user.click_plan(*place)
        user.wait()


def test_a_clicked_journey_plays_as_the_core_walks_it(offices):
    user, walks = offices, offices.workspace.shared(Walks)
    choose_journey(user, (1, 5), (15, 5))
    (journey,) = user.state.get(Journeys).journeys
    assert np.array([journey.start, journey.goal])[:, :2] == pytest.approx(
        np.array([(1, 5), (15, 5)]), abs=0.2
    )
    building, mind = user.workspace.shared(Models).building, user.shell.findChild(MindPanel)
    visit = watch_visitor(building, user.state)
    first = visit.attempts[0]
    for stop in (each for each in first.stops if each.kind != "only way" and each.step):
        user.press("Step Forward")
        user.wait()
        assert user.workspace.shared(Stroll).pose.place == pytest.approx(first.path[stop.step])
        assert list(mind.chances.moment.probabilities.values()) == stop.chances.tolist()
    user.view.attempt.set(2)
    user.wait()
    user.qtbot.wait(1)
    assert np.array_equal(walks.route.value.points, visit.attempts[2].path)
    mean = wayfinding_of(building, user.state).curve()
    for chart, measure in ((ErrorChart, "error_percent"), (DetourChart, "detour")):
        lines = user.shell.findChild(chart).lines
        assert lines["rbmm"][1] == pytest.approx(mean[measure])
        assert lines["none"][1][-1] > lines["rbmm"][1][-1]
        assert lines["run"][1][:2] == pytest.approx(
            [getattr(a, measure) for a in visit.attempts[:2]]
        )
    assert mind.isVisible() and user.shell.commands["Export Movie"].isEnabled()
    least = user.shell.minimumSizeHint()
    assert least.width() <= 1366 and least.height() <= 700
    for side in user.shell.sides.values():
        assert side.findChild(QScrollArea).horizontalScrollBar().maximum() == 0

    user.lay_out((1, 1), (9, 1))
    assert not mind.isVisible() and user.shell.page == "Walk"
    assert walks.route.value.length == pytest.approx(8, abs=0.3)


def test_journeys_and_signs_are_edited_undone_and_mapped(offices):
    user = offices
    rooms = user.workspace.shared(FoundRooms).rooms.value
    first, last = (rooms[each] for each in rooms.at(np.array([(1, 5, 0), (15, 5, 0)])))
    user.choose("journey start", first.name)
    user.choose("journey goal", last.name)
    user.wait()
    assert user.state.get(Journeys).journeys[0].goal == pytest.approx(last.centre)

    user.click(user.find("Place Signs"))
    user.click_plan(5, 1)
    user.wait()
    user.drag_plan((5, 1), (10, 1))
    user.wait()
    assert [round(x) for x, _, _ in user.state.get(Signs).places] == [10]
    user.qtbot.mouseClick(user.shell.plan, Qt.MouseButton.RightButton, pos=user.pixel(10, 1))
    for expected in ([], [10], [5]):
        assert [round(x) for x, _, _ in user.state.get(Signs).places] == expected
        user.press("Undo")

    user.click(user.find("Add Journey"))
    choose_journey(user, (6, 5), (18, 5))
    assert len(user.state.get(Journeys).journeys) == 2
    assert user.workspace.shared(Walks).route.value is None
    assert user.message.startswith("No doorway")
    assert user.find("journey problem").text() == user.message
    assert not user.shell.commands["Export Movie"].isEnabled()
    user.click(user.find("Remove Journey"))

    user.click(user.find("Map Wrong Turns"))
    user.wait()
    building, listed = user.workspace.shared(Models).building, user.find("worst")
    before = wayfinding_of(building, user.state)
    worst = before.worst()
    assert listed.isVisible() and listed.count() == len(worst["rank"])
    assert worst["place"][0] in listed.item(0).text()
    listed.setCurrentRow(0)
    user.click(user.find("Put a Sign"))
    user.wait()
    assert user.state.get(Signs).places == (tuple(worst[axis][0] for axis in "xyz"),)
    after = wayfinding_of(building, user.state)
    assert after.metres.mean() < before.metres.mean()
    assert listed.count() == len(after.worst()["rank"])

    user.workspace.shared(Models).open("LR")
    user.wait()
    assert user.shell.findChild(MindPanel).isVisible() and user.shell.page == "Agent"
    assert user.shell.width() == 1366
