import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from sightwalk.app.window.features.maps.why_here.inquiry import Inquiry
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.surprise.explaining import cell_under


@pytest.fixture
def walked(rooms):
    rooms.lay_out((1, 1), (7, 3), (7, 1))
    return rooms


def ask(user):
    user.press("Why Here?")
    user.wait()
    return user.workspace.shared(Inquiry)


def said(user, part):
    text = user.find(f"why {part}")
    assert text.isVisible()
    return text.text()


def test_with_nothing_to_explain_it_says_what_to_do(rooms):
    ask(rooms)
    rooms.click_plan(2, 2)
    rooms.wait()
    assert rooms.shell.commands["Why Here?"].shortcut() == "Y"
    assert "Lay out a walk" in said(rooms, "advice")


def test_a_click_or_the_cursor_picks_a_step(walked, tmp_path):
    inquiry = walked.workspace.shared(Inquiry)
    assert inquiry.answer.value is None
    ask(walked)
    assert "First view" in said(walked, "verdict")
    experience = walked.workspace.shared(Walks).experience.value
    table = experience.table
    walked.click_plan(table["x"][5], table["y"][5])
    walked.wait()
    assert walked.view.cursor.value == experience.walked[5]
    assert f"{table['surprise'][5]:.2f} nats" in said(walked, "verdict")
    walked.view.cursor.set(experience.walked[9] + 0.1)
    walked.wait()
    assert said(walked, "place").startswith("Step 9,")

    why, camera = inquiry.answer.value, lambda: walked.shell.plan.camera
    for point in (why.match.point, why.point):
        walked.click(walked.find("Go There"))
        assert (camera().x, camera().y) == tuple(point[:2])
    walked.choose_file("Export Explanation", tmp_path / "why.png")
    assert (tmp_path / "why.png").read_bytes().startswith(b"\x89PNG")
    walked.press("Explore")
    walked.wait()
    assert inquiry.answer.value is None


@pytest.mark.parametrize("layer", ["surprise", "after_surprise"])
def test_a_cell_is_explained_by_the_map_on_show(walked, layer):
    walked.view.layer.set(layer)
    walked.press("Map Building")
    walked.wait()
    ask(walked)
    walked.click_plan(1.1, 3.1)
    walked.wait()
    mapped = walked.workspace.shared(Maps).shown
    place = walked.shell.plan.camera.to_world(walked.pixel(1.1, 3.1))
    value = mapped.cells.layers[layer][cell_under(mapped.building, mapped.cells.grid, *place, 0)]
    assert f" {value:.2f}" in said(walked, "crowd" if layer == "surprise" else "verdict")
    walked.tick("forgetting")  # the old map stays on show, and so does its explanation
    walked.wait()
    assert f" {value:.2f}" in said(walked, "crowd" if layer == "surprise" else "verdict")
    walked.click_plan(4, -0.4)
    walked.wait()
    assert "no mapped floor" in said(walked, "advice")


def test_choosing_a_shape_lights_the_places_that_recall_it(walked):
    inquiry = ask(walked)
    walked.click(walked.find("Stored Shapes"))
    walked.wait()
    grid, memory = walked.find("stored shapes"), inquiry.mind.value.walk.memory
    assert grid.model().rowCount() == len(memory.imb)
    walked.click(grid.viewport(), pos=grid.visualRect(grid.model().index(0)).center())
    walked.wait()
    points = inquiry.recalls.value.grid.points[inquiry.lit[0]]
    light = walked.workspace.theme.colours.other
    assert np.mean([walked.colour_at(x, y) == light for x, y, _ in points]) > 0.5
    assert "recalls shape 0" in walked.find("recalling places").text()

    matrix = walked.find("association matrix")
    assert (matrix.counts == memory.weights).all()
    walked.click(matrix, pos=QPoint(matrix.width() - 1, 5))
    assert inquiry.unit.value == grid.currentIndex().row() == len(memory.imb) - 1
    walked.qtbot.keyClick(grid, Qt.Key.Key_Left)
    assert inquiry.unit.value == len(memory.imb) - 2
    walked.press("Explore")
    walked.wait()
    assert inquiry.lit is None
