import subprocess
import sys

import killed_experiment
import pytest
from killed_experiment import PATHS, enter, walk
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from sightwalk.app.window.features.files.studies.recovery import recovery_folder
from sightwalk.core.maze.lab import Comparisons
from sightwalk.core.maze.people import read_people
from sightwalk.core.maze.protocol import MazeProtocol
from sightwalk.core.study.file import open_study


@pytest.fixture
def before_the_crash(preferences):
    """Each attempt as the killed window last held it."""
    command, pipe = [sys.executable, killed_experiment.__file__], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        lines = []
        while line := process.stdout.readline().strip():
            lines.append(line)
        assert process.poll() is None
        process.kill()
    return lines


def test_a_killed_experiment_loses_no_choice_and_carries_on(before_the_crash, user, tmp_path):
    def until(is_done):
        user.qtbot.waitUntil(is_done, timeout=240_000)

    def people():
        return user.state.get(Comparisons).people

    until(lambda: user.question is not None)
    if "unsaved work" in user.question.text():  # a slow machine has had time to autosave
        user.answer("Recover")
        until(lambda: user.question is not None)
    assert user.question.text() == "Recover the maze attempts of S1, S2?"
    user.answer("Recover")
    kept = [each for subject in people().subjects() for each in subject.traversals]
    assert [*map(repr, kept)] == before_the_crash
    assert [(each.subject, each.maze_name, each.condition) for each in kept[::2]] == [
        *(("S1", "LL", "practice"), ("S1", "L", "A"), ("S1", "R", "B")),
        *(("S2", "L", "practice"), ("S2", "R", "B")),
    ]
    assert [each.path for each in kept] == [
        *PATHS["LL"],
        *PATHS["L"],
        *PATHS["R"],
        *PATHS["L"],
        "NNW",
    ]
    assert all(len(each.times) == len(each.choices) and min(each.times) >= 0 for each in kept)

    user.press("Run an Experiment")
    user.click(user.find("protocol").go)
    screen = user.find("trial")
    assert user.shell.isFullScreen()
    assert "S2 has not finished" in screen.text.text()
    screen.name.setText("s1")
    user.click(screen.go)
    assert "S1 already" in screen.problem.text()
    screen.name.clear()
    screen.form.number.setValue(2)
    for path in (PATHS["R"][0][3:], PATHS["R"][1], *PATHS["LL"]):
        enter(screen, until)
        assert user.shell.focusWidget() is screen.eye
        shown = [each.text() for each in screen.findChildren(QLabel) if each.isVisible()]
        assert not {*PATHS, "A", "B"} & set(" ".join([*shown, user.shell.windowTitle()]).split())
        walk(screen, path)
    for _ in range(2):
        user.qtbot.keyClick(screen.go, Qt.Key.Key_Escape)  # a subject cannot slip out by it
        user.click(screen.go)
    assert screen.form.number.value() == 3
    user.click(screen.stop)
    assert not user.shell.isFullScreen()
    assert [error for _, _, error in people().by_subject()["S2"].rows] == [100, 0, 50, 0]

    user.click(user.find("Leave Subjects Out"))
    user.qtbot.keyClicks(reason := user.find("subjects").reasons["S1"], "a pilot")
    user.qtbot.keyClick(reason, Qt.Key.Key_Return)
    assert user.find("people summary").text().endswith("1 subject. Left out: S1.")
    user.click(user.find("Export Their Choices"))
    user.name_file(tmp_path / "choices.csv")
    whole = people()
    assert read_people(tmp_path / "choices.csv").traversals == whole.traversals
    user.click(user.find("Add People"))
    user.name_file(tmp_path / "choices.csv")
    assert people() == whole
    assert "counted once: S2, S1" in user.message

    assert len([*recovery_folder().glob("*.journal")]) == 3
    user.choose_file("Save", tmp_path / "lab.sightwalk")
    saved = open_study(tmp_path / "lab.sightwalk").study
    assert saved.get(Comparisons).people == whole
    assert saved.get(MazeProtocol).subjects == ((1, "S1"), (2, "S2"))
    assert not [*recovery_folder().glob("*.journal")]
