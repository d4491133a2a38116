import threading

import made
import numpy as np
import pytest
import shapely
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from sightwalk.app.window.plan.shapes import areas
from sightwalk.app.window.results import drawn_plans
from sightwalk.app.window.results.models import Models
from sightwalk.app.window.theme import DARK, LIGHT
from sightwalk.core.rounding import round_length


@pytest.mark.parametrize("colours", [LIGHT, DARK], ids=["light", "dark"])
def test_walls_and_floor_are_drawn_in_place_far_from_the_origin(user, tmp_path, colours):
    x, y = 500_000, 5_000_000
    solids = [made.moved(solid, offset=(x, y)) for solid in made.two_rooms()]
    user.workspace.theme.use(colours)
    user.choose_file("Open", made.write_obj(tmp_path / "far.obj", solids))
    assert user.colour_at(x + 2, y + 2) == colours.floor
    assert user.colour_at(x + 4, y + 3) == colours.wall
    assert user.colour_at(x + 4, y + 1.85) != colours.wall


def test_dragging_pans_and_adds_no_waypoint(rooms, qtbot):
    plan, start = rooms.shell.plan, rooms.pixel(2, 2)
    end = start + QPoint(70, -40)
    qtbot.mousePress(plan, Qt.MouseButton.LeftButton, pos=start)
    qtbot.mouseMove(plan, end)
    qtbot.mouseRelease(plan, Qt.MouseButton.LeftButton, pos=end)
    rooms.wait()
    assert rooms.pixel(2, 2) == end
    assert not rooms.state.walk.waypoints
    rooms.press("Fit")
    assert rooms.pixel(2, 2) == start


def test_the_wheel_zooms_about_the_pointer(rooms):
    plan, spot = rooms.shell.plan, QPointF(200, 150)
    before = plan.camera
    unpressed = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    phase = Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(spot, spot, QPoint(), QPoint(0, 240), *unpressed, phase, False)
    QApplication.sendEvent(plan, turn)
    assert plan.camera.scale > before.scale
    assert plan.camera.to_world(spot) == pytest.approx(before.to_world(spot))


def test_scale_bars_have_round_lengths():
    assert [round_length(most) for most in (0.07, 1, 4.9, 730)] == pytest.approx([0.05, 1, 2, 500])


def test_a_wall_too_intricate_to_fill_at_once_is_covered_exactly():
    rooms = [shapely.box(i + 0.1, j + 0.1, i + 0.9, j + 0.9) for i in range(30) for j in range(30)]
    wall = shapely.box(0, 0, 30, 30).difference(shapely.MultiPolygon(rooms))
    paths = areas(wall)
    assert len(paths) > 1
    for x, y in np.random.default_rng(0).uniform(-1, 31, (300, 2)):
        filled = any(path.contains(QPointF(x, y)) for path in paths)
        assert filled == shapely.contains_xy(wall, x, y)


def test_a_large_building_shows_its_ground_floor_before_the_others_are_drawn(
    user, tmp_path, monkeypatch, qtbot
):
    draw, go_on = drawn_plans._sheet, threading.Event()
    monkeypatch.setattr(drawn_plans, "DRAWN_AT_ONCE", 0)
    monkeypatch.setattr(
        drawn_plans,
        "_sheet",
        lambda of, storey: (not storey or go_on.wait(60)) and draw(of, storey),
    )
    models, colours = user.workspace.shared(Models), user.workspace.theme.colours
    models.open(str(made.write_obj(tmp_path / "block.obj", made.block(2, 1, 3))))
    try:
        qtbot.waitUntil(lambda: bool(models.sheet) and user.shell.plan.is_drawn, timeout=240_000)
        assert user.colour_at(5, 2) == colours.wall
        user.view.storey.set(2)
        qtbot.waitUntil(lambda: user.colour_at(5, 2) == colours.paper)
    finally:
        go_on.set()
    user.wait()
    assert user.colour_at(5, 2) == colours.wall
    assert all(models.model.value.sheets)
