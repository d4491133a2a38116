"""The maze lab, as a user would work it."""

from dataclasses import replace

import made
import numpy as np
import pytest
from pyqtgraph import ErrorBarItem
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from sightwalk.app.window.features.maze.fit_panel import FitView
from sightwalk.app.window.features.maze.learning_curves import (
    AttemptList,
    DetourChart,
    ErrorChart,
    JunctionChart,
)
from sightwalk.app.window.features.maze.memory_panel import MindPanel
from sightwalk.app.window.features.walk.playback.player import Player
from sightwalk.app.window.results.lab import Lab
from sightwalk.app.window.results.maps import Maps
from sightwalk.app.window.results.walks import Walks
from sightwalk.core.maze import (
    CELL,
    PRESETS,
    STEPS,
    TWELVE,
    AgentSettings,
    ExperimentSettings,
    centres,
    generate_maze,
    open_maze,
    run_experiment,
    save_maze,
    turn_maze,
    watch_run,
)
from sightwalk.core.maze.lab import Comparisons


@pytest.fixture
def lab(user):
    user.shell.commands["Maze LRRLLR"].trigger()
    user.wait()
    return user


def mean_curve(agent, **batch):
    mazes = [turn_maze(turns) for turns in TWELVE]
    return run_experiment(mazes, agent, ExperimentSettings(**batch)).curve()["error_percent"]


def drawn(user, name):
    user.qtbot.wait(1)  # charts redraw on the next turn of the event loop
    return user.shell.findChild(ErrorChart).lines[name][1]


def turn_to(user, page):
    user.click(user.shell.pages, pos=user.shell.pages.tabRect(page).center())


def test_only_the_panels_that_apply_are_shown(lab, tmp_path):
    def shown():
        names = ("default_sigma", "assumptions", "visitors")
        tools = [name for name in ("Walls", "Waypoints") if lab.shell.commands[name].isVisible()]
        return [name for name in names if lab.find(name).isVisible()] + tools

    assert shown() == ["default_sigma", "Walls"]
    assert lab.shell.size().toTuple() == (1366, 768)
    lab.choose_file("Open", made.write_obj(tmp_path / "rooms.obj", made.two_rooms()))
    assert shown() == ["assumptions", "visitors", "Waypoints"]
    assert not lab.shell.findChild(MindPanel).isVisible()
    lab.press("Undo")
    lab.wait()
    assert shown() == ["default_sigma", "Walls"]
    turn_to(lab, 2)
    lab.type("visitors", "2")
    lab.click(lab.find("map"))
    lab.wait()
    assert lab.workspace.shared(Maps).arrival.is_current


def test_stepping_and_playing_show_the_recorded_run(lab, qtbot):
    run = watch_run(turn_maze("LRRLLR"), AgentSettings(), 6)
    mind, walks, first = (
        lab.shell.findChild(MindPanel),
        lab.workspace.shared(Walks),
        run.attempts[0],
    )
    for index, moment in enumerate(first.moments):
        assert len(drawn(lab, "run")) == 0
        lab.press("Step Forward")
        lab.wait()
        assert lab.view.cursor.value == moment.step * CELL
        assert mind.chances.moment.probabilities == moment.probabilities
        assert mind.traces.rowCount() == len(run.traces(0, index)["activation"])
    crumbs, wrong = walks.agent_route.trail.marks(len(first.cells) - 1)
    assert len(wrong) == round(first.error_percent * 6 / 100)
    assert len(crumbs) == 1 + run.maze.distances()[next(iter(run.maze.goals))[::-1]]
    assert drawn(lab, "run") == pytest.approx([first.error_percent])
    detours = lab.shell.findChild(DetourChart).lines
    assert detours["run"][1] == pytest.approx([first.steps / (len(crumbs) - 1)])
    assert 1 < detours["mean"][1][-1] < detours["mean"][1][0]

    attempts = lab.shell.findChild(AttemptList)
    lab.click(attempts.viewport(), pos=attempts.visualItemRect(attempts.item(4)).center())
    lab.wait()
    assert walks.experience.value.route.points == pytest.approx(run.walk(4))
    assert len(drawn(lab, "run")) == 4
    assert "Attempt&nbsp;5" in lab.shell.findChild(JunctionChart).key.text()
    lab.workspace.shared(Player).speed.set(32.0)
    lab.view.cursor.set(walks.route.value.length - 1)
    lab.press("Play")
    qtbot.waitUntil(lambda: not lab.view.playing.value, timeout=20_000)
    assert drawn(lab, "run") == pytest.approx([each.error_percent for each in run.attempts])


def test_settings_redraw_the_mean_and_curves_are_kept_and_exported(lab, tmp_path):
    lab.click(lab.find("Fast"))
    lab.wait()
    fast = mean_curve(PRESETS["fast"])
    assert drawn(lab, "mean") == pytest.approx(fast)
    lab.click(lab.find("Keep Curve"))
    lab.qtbot.keyClicks(lab.find("memory"), "Min")
    lab.tick("heading")
    lab.wait()
    minerva = replace(PRESETS["fast"], memory="minerva", features=("percept", "depth"))
    assert drawn(lab, "mean") == pytest.approx(mean_curve(minerva))
    assert drawn(lab, "RBMM fast") == pytest.approx(fast)
    assert not lab.find("Fast").isChecked()
    lab.choose_file("Export Curves", tmp_path / "curve.csv")
    saved = np.genfromtxt(tmp_path / "curve.csv", delimiter=",", names=True)
    assert saved["error_percent"] == pytest.approx(drawn(lab, "mean"), abs=0.01)


def test_mazes_are_made_edited_and_saved(user, tmp_path):
    user.press("New Maze")
    user.type("turns", "LXR")
    assert user.find("turns").isVisible()
    user.type("turns", "l r r")
    user.wait()
    assert user.state.maze == turn_maze("LRR")
    user.press("New Maze")
    for name, text in [("columns", "4"), ("rows", "3"), ("maze seed", "7")]:
        user.type(name, text)
    user.click(user.find("Generate"))
    user.wait()
    maze = generate_maze(4, 3, 7)
    assert user.state.maze == maze

    user.press("Walls")
    for way in maze.exits((3, 2)):
        user.click_plan(*(centres((3, 2)) + 0.45 * CELL * np.array(STEPS[way])))
    user.wait()
    assert "cannot be reached" in user.message
    assert not user.shell.commands["Play"].isEnabled()
    for _ in maze.exits((3, 2)):
        user.press("Undo")
    for tool, cell in [("Start", (1, 1)), ("Goal", (3, 0))]:
        user.press(tool)
        user.click_plan(*centres(cell))
    user.wait()
    cells = user.workspace.shared(Lab).run.value.attempts[0].cells
    assert cells[[0, -1]].tolist() == [[1, 1], [3, 0]]
    user.choose_file("Save Maze", tmp_path / "mine.txt")
    edited = replace(maze, name="mine").with_start((1, 1)).with_goals([(3, 0)])
    assert open_maze(tmp_path / "mine.txt") == edited


def test_a_file_with_no_goal_asks_for_one(user, tmp_path):
    save_maze(tmp_path / "bare.txt", generate_maze(3, 3).with_goals([]))
    user.choose_file("Open", tmp_path / "bare.txt")
    assert "no goal" in user.message
    user.click_plan(*centres((2, 1)))
    user.wait()
    assert user.state.maze.goals == {(2, 1)}
    assert user.shell.commands["Play"].isEnabled()
    assert not user.message


def test_subjects_that_cannot_be_split_stay_together(lab, tmp_path):
    (tmp_path / "short.csv").write_text("subject,attempt,error\na,1,50\na,2,30\nb,1,40\nb,2,10")
    lab.choose_file("Load People", tmp_path / "short.csv")
    lab.qtbot.keyClick(lab.find("groups"), Qt.Key.Key_Down)
    assert "no attempt 3" in lab.workspace.shared(Lab).grouping_problem
    assert drawn(lab, "people all") == pytest.approx([45, 20])
    assert not lab.find("Fit Parameters").isEnabled()
    (tmp_path / "mean.csv").write_text("attempt,error\n1,50\n2,30\n3,10")
    lab.choose_file("Load People", tmp_path / "mean.csv")
    assert "names no subjects" in lab.workspace.shared(Lab).grouping_problem
    assert not lab.find("Fit Parameters").isEnabled()
    lab.qtbot.keyClick(lab.find("groups"), Qt.Key.Key_Up)
    assert lab.find("Fit Parameters").isEnabled()


def test_counts_ask_for_the_junctions_and_are_drawn_with_their_spread(lab, tmp_path):
    (tmp_path / "counts.csv").write_text("PID,Trial 1,Trial 2\na,3,1\nb,1,0\nMean,2,0.5")
    lab.choose_file("Load People", tmp_path / "counts.csv")
    dialog = lab.shell.findChild(QInputDialog)
    dialog.setIntValue(4)
    dialog.accept()
    lab.wait()
    assert drawn(lab, "people all") == pytest.approx([50, 12.5])
    assert "Mean" in lab.message
    chart = lab.shell.findChild(ErrorChart)
    (bars,) = (item for item in chart.plotItem.items if isinstance(item, ErrorBarItem))
    assert bars.opts["top"] == pytest.approx(np.std([[75, 25], [25, 0]], axis=0, ddof=1))
    assert "bars: ± SD between walks" in chart.key.text().replace("&nbsp;", " ")


def test_people_are_overlaid_split_and_fitted(lab, tmp_path):
    curves = {name: mean_curve(PRESETS[name], seed=5) for name in ("fast", "slow")}
    rows = [f"{name},{n},{error}" for name in curves for n, error in enumerate(curves[name], 1)]
    (tmp_path / "made.csv").write_text("\n".join(["subject,attempt,error", *rows]))
    (tmp_path / "bad.csv").write_text("a,b\n1,2\n")
    lab.choose_file("Load People", tmp_path / "made.csv")
    lab.choose_file("Load People", tmp_path / "bad.csv")
    assert "bad.csv" in lab.message
    assert lab.state.get(Comparisons).people.has_subjects
    lab.qtbot.keyClick(lab.find("groups"), Qt.Key.Key_Down)
    assert drawn(lab, "people slow") == pytest.approx(curves["slow"])
    lab.qtbot.keyClick(lab.find("groups"), Qt.Key.Key_Up)
    lab.click(lab.find("Fit Parameters"))
    lab.wait()
    fits = lab.workspace.shared(Lab).fits
    (fit,) = fits.value.values()
    assert f"{fit.rmse:.2f}" in lab.shell.findChild(FitView).error.text()
    lab.click(lab.find("Apply Fit"))
    lab.wait()
    assert lab.state.get(AgentSettings) == fit.agent
    assert fits.is_current
    assert drawn(lab, "mean") == pytest.approx(drawn(lab, "people all"), abs=4)

    lab.choose_file("Export Curves", tmp_path / "current.svg")
    assert "RMSE" in (tmp_path / "current.svg").read_text(encoding="utf-8")
    lab.workspace.document.edit("Seed", lab.state.having(ExperimentSettings(seed=1)))
    lab.wait()
    assert not lab.find("Export Fits").isEnabled()
    lab.choose_file("Export Curves", tmp_path / "stale.svg")
    assert "RMSE" not in (tmp_path / "stale.svg").read_text(encoding="utf-8")
    assert "out&nbsp;of&nbsp;date" in lab.shell.findChild(ErrorChart).key.text()
