"""Choices in the maze lab. They are the agent's, not people's."""

import csv

import pytest

from sightwalk.app.window.features.maze.fit_panel import FitView
from sightwalk.app.window.features.maze.learning_curves import JunctionChart
from sightwalk.app.window.results.lab import Lab
from sightwalk.core.export import export_table
from sightwalk.core.maze import PRESETS, AgentSettings, ExperimentSettings, run_experiment
from sightwalk.core.maze.lab import THE_TWELVE
from sightwalk.core.study.file import StudyFile, open_study, save_study


def test_choices_are_drawn_compared_applied_saved_and_exported(user, tmp_path):
    runs = run_experiment(THE_TWELVE[:1], PRESETS["fast"], ExperimentSettings(12, 4))
    export_table(tmp_path / "class.csv", runs.choices())
    user.shell.commands["Maze LRRLLR"].trigger()
    user.wait()
    user.click(user.find("Keep Curve"))
    user.choose_file("Load People", tmp_path / "class.csv")
    user.tick("compare")
    user.click(user.find("Fit Parameters"))
    user.wait()
    fits, view = user.workspace.shared(Lab).fits, user.shell.findChild(FitView)
    assert "288 choices" in view.error.text() and "Best by AIC: RBMM" in view.verdict.text()
    user.click(user.find("Apply Fit"))
    user.wait()
    assert user.state.get(AgentSettings) == fits.value["all"].agent and fits.is_current
    first = runs.by_junction()["error_percent"][:6]
    assert user.shell.findChild(JunctionChart).lines["people all"][1] == pytest.approx(first)

    def exported(command):
        user.choose_file(command, path := tmp_path / f"{command}.csv")
        return list(csv.DictReader(path.read_text("utf-8").splitlines()))

    curves, junctions = exported("Export Curves"), exported("Export Junction Errors")
    people = [float(row["people all"]) for row in curves[:4]]
    assert people == pytest.approx(runs.curve()["error_percent"])
    assert float(curves[1]["kept 1: RBMM average on the twelve"]) == pytest.approx(36.7, abs=2)
    assert curves[0]["memory"].startswith("RBMM") and curves[5]["people all"] == ""
    assert [float(row["people_error_percent"]) for row in junctions[:6]] == pytest.approx(first)
    user.choose_file("Export Curves", tmp_path / "chart.svg")
    drawn = (tmp_path / "chart.svg").read_text("utf-8")
    assert "RBMM average" in drawn and "Best by AIC" in drawn

    save_study(tmp_path / "lab.sightwalk", StudyFile(user.state, fits=fits.value))
    again, fit = open_study(tmp_path / "lab.sightwalk").fits["all"], fits.value["all"]
    assert (again.people, again.rivals, again.intervals) == (fit.people, fit.rivals, fit.intervals)
