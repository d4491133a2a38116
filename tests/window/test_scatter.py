"""Every "observation" here is computed from a formula. None comes from people."""

import numpy as np
from PySide6.QtCore import Qt
from scipy import stats

from sightwalk.app.window.features.evidence.panel import EvidencePanel
from sightwalk.app.window.features.evidence.results import ScatterState
from sightwalk.app.window.features.evidence.rooms.page import RoomsPage
from sightwalk.core.building.rooms import RoomChanges
from sightwalk.core.study.observations import Observations

LEFT = Qt.MouseButton.LeftButton


def open_plot(user, x, y):
    for axis, name in (("x", x), ("y", y)):
        combo = user.find(f"scatter {axis}")
        combo.activated.emit(combo.findData(name))
    user.press("Scatter Plot")
    user.wait()
    return user.workspace.shared(ScatterState)


def test_brushing_lights_cells_and_pointing_marks_a_point(rooms, qtbot):
    findings, chart = open_plot(rooms, "area", "drift"), rooms.find("scatter")
    plot, lit = findings.plot.value, rooms.workspace.theme.colours.other
    sample = plot.sample
    assert f"r = {stats.pearsonr(sample.x, sample.y)[0]:.2f}".replace("-", "−") in (
        rooms.find("correlation").text()
    )
    qtbot.mousePress(chart, LEFT, pos=chart.pixel(0.3, 1).toPoint())
    qtbot.mouseMove(chart, chart.pixel(0.8, 0.5).toPoint())
    qtbot.mouseRelease(chart, LEFT, pos=chart.pixel(1, 0).toPoint())
    rooms.wait()
    widest, narrowest = (sample.points[of(sample.x), :2] for of in (np.argmax, np.argmin))
    assert rooms.colour_at(*widest) == lit != rooms.colour_at(*narrowest)
    rooms.click(chart)
    rooms.wait()
    assert rooms.colour_at(*widest) != lit
    qtbot.mouseMove(rooms.shell.plan, rooms.pixel(*widest))
    qtbot.waitUntil(lambda: chart.marked == np.argmax(sample.x))


def test_observations_and_drawn_rooms_are_edits(rooms, qtbot, tmp_path):
    findings = open_plot(rooms, "drift", "area")
    rows = "".join(f"{x},{y},{x * y}\n" for x in (1, 3, 5, 7, 40) for y in (1, 2, 3))
    (tmp_path / "formula.csv").write_text("x,y,product\n" + rows)
    rooms.choose_file("Import Observations", tmp_path / "formula.csv")
    assert "3 of 15 points are off" in rooms.message
    assert (findings.axes.x, findings.axes.y, len(findings.plot.value.sample.x)) == (
        "area", "product", 12,
    )  # fmt: skip
    rooms.press("Draw Room")
    for corner in ((0.2, 0.2), (3.8, 0.2), (3.8, 3.8), (0.2, 3.8), (0.2, 0.2)):
        rooms.click_plan(*corner)
    rooms.wait()
    (menu := rooms.find("Columns").menu()).aboutToShow.emit()
    menu.actions()[-1].trigger()
    rooms.wait()
    shown = rooms.workspace.shared(EvidencePanel).findChild(RoomsPage).listing.value
    assert shown.columns["Room"][-1] == "New room"
    assert shown.columns["Pairs"].tolist() in ([0, 6, 6], [6, 0, 6])
    whole = stats.pearsonr(findings.plot.value.sample.x, findings.plot.value.sample.y)[0]
    assert f"{whole:.2f} over the whole building" in rooms.find("rooms help").text()
    rooms.choose_file("Export Room Statistics", tmp_path / "zones.csv")
    spread = stats.tstd([1, 2, 3, 3, 6, 9])
    assert f",product,6,4,3,{spread:.9g},1,9" in (tmp_path / "zones.csv").read_text()
    rooms.click(rooms.find("Restore"))
    assert rooms.state.get(RoomChanges) == RoomChanges()
    history = rooms.workspace.document.history
    history.undo()
    assert len(rooms.state.get(RoomChanges).zones) == 1
    for _ in range(2):
        history.undo()
    rooms.wait()
    assert rooms.state.get(Observations) == Observations()
    assert findings.plot.value.sample.axes.y == "area"
