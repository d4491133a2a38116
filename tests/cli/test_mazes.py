"""The data that these tests fit is made by the agent, not by people."""

import json
import subprocess
import sys

import pytest
import study_maker
from click.testing import CliRunner

from sightwalk.app.cli import main
from sightwalk.core.maze.lab import LabSettings
from sightwalk.core.study.file import StudyFile, save_study


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_flags_override_the_preset():
    average = run("maze --runs 120").stdout
    assert average.startswith("attempt,error_percent,sd")
    assert run("maze --runs 120 --preset fast").stdout != average
    flags = "--default-sigma 2.2 --sigma-scalar .3 --utility-scalar .4 --features Depth,percept"
    assert run(f"maze --runs 120 --preset FAST {flags}").stdout == average


def test_outputs(tmp_path):
    first = run(
        "maze generate:4x4:2 --runs 5 --per-run r.csv --by-junction j.csv --save-maze m.txt"
    )
    assert run("maze m.txt --runs 5").stdout == first.stdout
    assert run("maze m.txt --runs 5 --goal 0,3").stdout != first.stdout
    assert len((tmp_path / "r.csv").read_text().splitlines()) == 1 + 5 * 6
    assert (tmp_path / "j.csv").read_text().startswith("attempt,junction,error_percent")
    run("maze --runs 12 --people r.csv -o f.png -o f.svg -o f.pdf")
    for name, start in (("f.png", b"\x89PNG"), ("f.svg", b"<?xml"), ("f.pdf", b"%PDF")):
        assert (tmp_path / name).read_bytes().startswith(start)


def test_fit(tmp_path):
    run("maze --runs 24000 --attempts 4 --default-sigma 1.5 --utility-scalar 0.8 -o $a^$.csv")
    facts = json.loads(run("fit $a^$.csv --json -o fit.csv -o fit.svg").stdout)
    assert facts["rmse"] < 0.5
    assert {"default_sigma", "sigma_scalar", "utility_scalar"} < facts.keys()
    assert f"all,{facts['default_sigma']:g}," in (tmp_path / "fit.csv").read_text()
    assert "fitted to $a^$" in (tmp_path / "fit.svg").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("maze --features smell", "percept"),
        ("maze LR --goal here", "COLUMN,ROW"),
        ("maze --goal 1,1", "needs a layout"),
        ("maze -o a.csv --per-run b.png", ".csv"),
        ("maze -o a.csv --save-maze m.txt", "one layout"),
        ("maze --people p.csv", "figure"),
        ("fit p.csv -o p.csv", "overwritten"),
        ("fit p.csv", "Cannot read"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, line, cause):
    result = run(line)
    assert result.exit_code and cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_help_loads_no_numerics():
    command = [sys.executable, "-X", "importtime", "-m", "sightwalk.app", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "isovists" in result.stdout and "numpy" not in result.stderr


def test_counts_are_drawn_once_the_junctions_are_given(tmp_path):
    (tmp_path / "p.csv").write_text("PID,Trial 1,Trial 2\na,3,1\nb,1,0\nMean,2,0.5")
    assert "--junctions" in run("fit p.csv").stderr
    assert "no attempt 3" in run("fit p.csv --junctions 6 --by learners").stderr
    assert "left out: Mean" in run("maze --runs 12 --people p.csv --junctions 6 -o f.svg").stderr


def test_a_study_that_asks_for_a_split_is_not_pooled(tmp_path):
    study = study_maker.maze_study().study.having(LabSettings(groups="learners"))
    save_study(tmp_path / "lab.sightwalk", StudyFile(study))
    (tmp_path / "p.csv").write_text("attempt,error\n1,50\n2,30\n3,20")
    result = run("fit p.csv lab.sightwalk")
    assert result.exit_code and "names no subjects" in result.stderr


def test_choices_are_written_fitted_compared_and_set_beside_the_agent(tmp_path):
    assert run("maze LRRL --runs 6 --attempts 3 --choices made.csv").exit_code == 0
    header = (tmp_path / "made.csv").read_text().splitlines()[0]
    assert header.startswith("subject,maze,attempt,junction,turn,correct,")
    facts = json.loads(run("fit made.csv --json --models models.csv").stdout)
    assert (facts["method"], facts["choices"]) == ("choices", 6 * 3 * 4)
    assert facts["intervals"]["lapse"][0] <= facts["lapse"] <= facts["intervals"]["lapse"][1]
    assert {each["memory"] for each in facts["models"]} == {"rbmm", "minerva", "none"}
    assert len((tmp_path / "models.csv").read_text().splitlines()) == 1 + len(facts["models"])
    run("maze LRRL --runs 6 --attempts 3 --people made.csv --by-junction both.csv")
    rows = [line.split(",") for line in (tmp_path / "both.csv").read_text().splitlines()[1:]]
    assert len(rows) == 12 and all(row[2] == row[3] and row[4] == "6" for row in rows)
