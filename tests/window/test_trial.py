from dataclasses import replace
from unittest.mock import Mock

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QFileDialog, QLabel, QLineEdit

from sightwalk.app.window.features.maze.person_trial import recorder
from sightwalk.app.window.features.maze.person_trial.trial import CRUMB, GOAL
from sightwalk.app.window.results.studies import Studies
from sightwalk.core.maze import TWELVE, AgentSettings, centres, watch_run
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import People, read_people

Key = Qt.Key


def begin(user, source, name, is_open=False):
    user.shell.open_requested.emit(source)
    user.wait()
    user.press("Take the Agent's Place")
    screen = user.find("trial")
    if is_open:
        user.tick("open maze")
    user.qtbot.keyClicks(screen.name, name)
    user.qtbot.keyClick(screen.name, Key.Key_Return)
    user.qtbot.waitUntil(lambda: screen.eye.picture is not None, timeout=240_000)
    return screen


def visit(screen, cells):
    for x, y in centres(cells).tolist():
        screen.eye.show_pose(screen.eye.building, screen.eye.pose._replace(place=(x, y, 0.0)))
        screen.eye.moved.emit()


def test_six_attempts_join_the_loaded_data_and_are_saved_and_exported(user, tmp_path):
    screen = begin(user, "LRRLLR", "=Ann")
    loaded = People("class", (("a", 1, 50.0), ("a", 2, 20.0)))
    user.workspace.document.edit("Load", user.state.having(Comparisons(people=loaded)))
    assert screen.trial.maze.name in set(TWELVE) - {"LRRLLR"}
    run = watch_run(screen.trial.maze, AgentSettings(), 6)
    for attempt in run.attempts:
        assert "LRRLLR" not in user.shell.windowTitle()
        visit(screen, attempt.cells)
        assert not screen.eye.isVisible()
        user.click(screen.go)
    assert not screen.isVisible()
    assert "LRRLLR" in user.shell.windowTitle()
    rows = tuple(("=Ann", n, each.error_percent) for n, each in enumerate(run.attempts, 1))
    people = user.state.get(Comparisons).people
    assert people.rows == loaded.rows + rows

    user.click(user.find("Export People"))
    dialog = next(each for each in user.shell.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "people.csv"))
    user.click(dialog.findChild(QDialogButtonBox).buttons()[0])
    user.wait()
    np.testing.assert_allclose(read_people(tmp_path / "people.csv").samples(), people.samples())
    (other := tmp_path / "other.csv").write_text("subject,attempt,error %\nb,1,40\n")
    user.choose_file("Load People", other)
    assert user.state.get(Comparisons).people.rows == (("b", 1, 40.0), *rows)

    kept = user.state.get(Comparisons)
    user.choose_file("Save", tmp_path / "lab.sightwalk")
    user.workspace.document.edit("Forget", replace(user.state, groups=frozenset()))
    user.workspace.shared(Studies).open(str(tmp_path / "lab.sightwalk"))
    user.wait()
    assert user.state.get(Comparisons) == kept


def test_walking_with_the_keys_drops_crumbs_and_nothing_else_answers(user):
    screen = begin(user, "L", "Bo", is_open=True)
    assert user.shell.childAt(user.shell.plan.mapTo(user.shell, user.pixel(7, 5))) is screen.eye
    assert screen.geometry() == user.shell.rect()
    user.qtbot.keyPress(screen.eye, Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    user.qtbot.waitUntil(lambda: len(screen.trial.cells) == 3, timeout=20_000)
    assert screen.trial.cells == [(3, 0), (3, 1), (3, 2)]
    assert {mark.colour for mark in screen.eye.marks} == {CRUMB}
    user.qtbot.keyRelease(screen.eye, Key.Key_Up)
    user.qtbot.keyClick(screen.eye, Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    assert not user.shell.findChildren(QFileDialog)
    visit(screen, [(2, 2)])
    assert screen.eye.marks[-1].colour == GOAL
    user.qtbot.keyClick(screen.eye, Key.Key_Escape)
    user.click(screen.stop)
    (stopped,) = user.state.get(Comparisons).people.traversals
    assert (stopped.path, len(stopped.times), stopped.is_finished) == ("NNW", 1, False)
    assert not user.state.get(Comparisons).people.rows
    user.wait()  # with no curve to draw
    assert user.shell.plan.isEnabled()


def test_stopping_or_closing_keeps_the_finished_attempts(user, monkeypatch):
    screen = begin(user, "L", "Bo", is_open=True)
    with monkeypatch.context() as patch:
        patch.setattr(recorder, "write_journal", Mock(side_effect=OSError(28, "Disk full")))
        visit(screen, [(5, 2)])
    assert any("Disk full" in each.text() for each in screen.findChildren(QLabel))
    visit(screen, [(0, 4)])
    user.qtbot.keyClick(screen.go, Key.Key_Return)
    assert screen.progress.text() == "Attempt 2 of 6"
    visit(screen, [(5, 2)])
    assert not user.shell.close()  # it asks about the unsaved attempt
    assert user.state.get(Comparisons).people.rows == (("Bo", 1, 100.0),)


def test_a_crossroads_looks_the_same_whichever_way_one_faces(user, tmp_path):
    (tmp_path / "cross.txt").write_text("##G##\n##.##\n..S..\n##.##\n##.##\n")
    eye, pictures = begin(user, str(tmp_path / "cross.txt"), "Bo", is_open=True).eye, []
    for quarter in range(4):
        eye.show_pose(eye.building, eye.pose._replace(heading=quarter * np.pi / 2 + 0.3))
        user.qtbot.waitUntil(lambda: eye.is_drawn, timeout=60_000)
        pictures.append(np.array(eye.picture.constBits(), int))
    assert (np.ptp(pictures, axis=0) > 2).mean() < 0.002
